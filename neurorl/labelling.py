"""Building the one result type: labelled arrays, with parameters, seed and versions attached."""

import json
from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

import neurorl
from neurorl.errors import SimulationError
from neurorl.experience import Outcome, Tables
from neurorl.parameters import Run
from neurorl.tasks.catalogue import Problem
from neurorl.tasks.task import Task

FORMAT_VERSION = 1
# What fills the steps after an agent's last episode, by kind of array.
PADDING = {"i": -1, "f": np.nan, "b": False}
UNITS = {
    "reaction_time": "s", "spike_time": "s", "time": "s", "rate": "Hz", "actor_rate": "Hz", "dopamine": "Hz",
}  # fmt: skip
# What a result keeps of a task that its name cannot bring back.
TASK_TABLES = {
    **dict.fromkeys(("probability", "next_state", "reward"), ("epoch", "s", "a", "outcome")),
    **dict.fromkeys(("start", "terminal"), ("s",)),
    **dict.fromkeys(("reward_sd", "variants"), ()),
    "schedule": ("tick",),
    "features": ("s", "task_feature"),
}
# The attributes that describe a run, as opposed to those that it was given.
FACTS = (
    "kind", "task_options", "time_limit", "salience", "lowest_value", "highest_value", "largest_error", "out_of_range",
    "backend", "step_duration", "parts", "interventions", "recorded", "channels", "subject", "tables",
    "outcome_delay",
)  # fmt: skip
_version = cache(version)


def provenance(kind: str, task: str, options: dict[str, Any], **settings: Any) -> dict[str, Any]:
    """Attributes that netCDF can hold: it has neither booleans nor None."""
    return {
        "format_version": FORMAT_VERSION,
        "kind": kind,
        "task": task,
        "task_options": json.dumps(options, default=lambda array: array.tolist()),
        **{k: int(v) if isinstance(v, bool) else v for k, v in settings.items() if v is not None},
        "neurorl_version": neurorl.__version__,
        **{f"{library}_version": _version(library) for library in ("numpy", "numba", "brian2")},
    }


def require_finite(*weights: np.ndarray) -> None:
    if not all(np.isfinite(table).all() for table in weights):
        raise SimulationError("learning diverged: the weights are no longer finite; lower alpha or lam")


def labelled(variables: dict[str, Any], attributes: dict[str, Any]) -> xr.Dataset:
    """A result, from variables given as (dimensions, data)."""
    agents, steps = variables["state"][1].shape
    result = xr.Dataset(variables, {"agent": pd.RangeIndex(agents), "step": pd.RangeIndex(steps)}, attributes)
    for name in UNITS.keys() & result.variables.keys():
        result[name].attrs["units"] = UNITS[name]
    return result


def _step_variables(steps: dict[str, np.ndarray], taken: np.ndarray) -> dict[str, Any]:
    """Label arrays of [agent, step], and pad them after each agent's last step."""
    length = steps["state"].shape[1]
    if taken.min() < length:
        unused = np.arange(length) >= taken[:, None]
        for array in steps.values():
            array[unused] = PADDING[array.dtype.kind]
    variables = {name: (("agent", "step", "input")[: array.ndim], array) for name, array in steps.items()}
    return variables | {"n_steps": ("agent", taken)}


def _table_variables(initial: dict[str, np.ndarray], final: dict[str, np.ndarray], row: str) -> dict[str, Any]:
    """Label what agents learned, [agent, row] or [agent, row, a], and what they started from."""
    require_finite(*final.values())
    tables = final | {f"initial_{name}": table for name, table in initial.items()}
    return {name: (("agent", row, "a")[: table.ndim], table) for name, table in tables.items()}


def run_result(
    task: Problem, model: str, run: Run, used: dict[str, Any], outcome: Outcome, initial: Tables, graded: bool
) -> xr.Dataset:
    """With `graded`, the model saw the task's features. The result keeps what replaying and drawing it need."""
    variables = _step_variables(outcome.steps, outcome.taken) | outcome.variables
    variables |= _table_variables(initial, outcome.tables, "feature" if graded else "s")
    if isinstance(task, Task):
        variables |= {"allowed": (("s", "a"), task.allowed)} if not task.allowed.all() else {}
        if task.layout is not None:
            variables |= {"layout": (("row", "column"), task.layout), "terminal_state": ("s", task.terminal)}
        if not task.by_name:
            own = {name: getattr(task, name) for name in TASK_TABLES}
            variables |= {
                f"task_{name}": (TASK_TABLES[name], table) for name, table in own.items() if table is not None
            }
        variables |= {"features": (("s", "feature"), task.features)} if graded else {}
    elif graded:
        variables |= {name: (("feature", "input"), array) for name, array in task.survey.cells._asdict().items()}
    facts = {"model": model, "seed": run.seed, "episodes": run.episodes, "time_limit": task.time_limit}
    facts |= {"tables": " ".join(initial)}
    facts |= {"salience": task.salience} if graded else {}
    return labelled(variables, provenance("run", task.name, task.options, **facts | used | outcome.attributes))


def stored_task(result: xr.Dataset) -> Task:
    tables: dict[str, Any] = {
        name: result[f"task_{name}"].values[()] for name in TASK_TABLES if f"task_{name}" in result
    }
    tables |= {name: result[name].values for name in ("allowed", "layout") if name in result}
    return Task(result.attrs["task"], time_limit=result.attrs.get("time_limit"), **tables)


@xr.register_dataset_accessor("neurorl")
class Accessor:
    """Lets a result draw itself, as result.neurorl.plot()."""

    def __init__(self, result: xr.Dataset) -> None:
        self.result = result

    def plot(self) -> Any:
        return neurorl.plot(self.result)
