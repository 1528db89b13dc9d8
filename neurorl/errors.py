"""The two ways in which neurorl fails."""


class InputError(ValueError):
    """A task, parameter or path is wrong. The message names the cause."""


class SimulationError(RuntimeError):
    """A build or run failed, was cut short or stopped being finite. There is no partial result."""
