"""A dopamine actor-critic as a table, a rate network and a spiking network."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from neurorl.errors import InputError, SimulationError

if TYPE_CHECKING:
    from neurorl.analysis.comparison import compare
    from neurorl.analysis.performance import by_episode
    from neurorl.analysis.replay import replay
    from neurorl.circuits.interventions import Lesion, Rescale, Silence, Stimulate
    from neurorl.conditioning import condition
    from neurorl.experiments.gallery import figures
    from neurorl.results import load, save, to_table
    from neurorl.simulation import simulate
    from neurorl.solution import evaluate, solve
    from neurorl.tabular.catalogue import rule
    from neurorl.tasks import Task, make_task

__version__ = "0.1.0"
__all__ = [
    "InputError", "Lesion", "Rescale", "Silence", "SimulationError", "Stimulate", "Task", "by_episode", "compare",
    "condition", "evaluate", "figures", "load", "make_task", "replay", "rule", "save", "simulate", "solve", "to_table",
]  # fmt: skip

# Loaded on first use, so that `import neurorl` and `neurorl --help` are instant.
_HOMES = {
    **dict.fromkeys(("Lesion", "Rescale", "Silence", "Stimulate"), "circuits.interventions"),
    "Task": "tasks",
    "by_episode": "analysis.performance",
    "condition": "conditioning",
    "figures": "experiments.gallery",
    "compare": "analysis.comparison",
    "evaluate": "solution",
    "load": "results",
    "make_task": "tasks",
    "replay": "analysis.replay",
    "rule": "tabular.catalogue",
    "save": "results",
    "simulate": "simulation",
    "solve": "solution",
    "to_table": "results",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'neurorl' has no attribute {name!r}")
    return getattr(import_module(f"neurorl.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
