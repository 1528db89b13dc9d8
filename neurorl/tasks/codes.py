"""How a cue's time since onset becomes features."""

import numpy as np

CODES = ("serial", "presence", "microstimulus")
MICROSTIMULI = 10
MEMORY_DECAY = 0.85  # per step
FIELD_WIDTH = 0.08


def encode(code: str, longest: int, elapsed: np.ndarray, present: np.ndarray) -> np.ndarray:
    """Features [moment, feature] of one cue, which is present for at most `longest` steps.

    presence: one feature while the cue is on.
    serial: the complete serial compound, with a feature for each step that the cue has been on.
    microstimulus: Gaussian fields on a fading memory of the onset, so later times are weaker and blurred.
    """
    if code == "presence":
        return present[:, None].astype(float)
    if code == "serial":
        return (present[:, None] & (elapsed[:, None] == np.arange(longest))).astype(float)

    def fields(memory: np.ndarray) -> np.ndarray:
        centres = np.arange(MICROSTIMULI, 0, -1) / MICROSTIMULI
        return memory * np.exp(-((memory - centres) ** 2) / (2 * FIELD_WIDTH**2))

    memory = (elapsed >= 0) * MEMORY_DECAY ** np.maximum(elapsed, 0)
    return fields(memory[:, None]) / np.linalg.norm(fields(np.ones(1)))  # so alpha means the same in every code
