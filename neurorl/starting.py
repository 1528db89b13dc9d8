"""The tables that agents start from."""

import os
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from neurorl import checks
from neurorl.errors import InputError
from neurorl.experience import Tables
from neurorl.results import load
from neurorl.tasks.task import Task

StartLike = xr.Dataset | str | os.PathLike[str] | tuple[Any, ...]
NEVER = -1000.0  # a preference whose exponential is 0


def saved_tables(source: StartLike | None, blank: Tables) -> Tables:
    """The tables named in `blank`, from a result, its path, or a tuple of arrays. Each gets an agent axis."""
    if source is None:
        return {}
    if not isinstance(source, tuple):
        result = source if isinstance(source, xr.Dataset) else load(source)
        if missing := [name for name in blank if name not in result]:
            raise InputError(f"start_from has no {missing[0]}: it must be a run of a model that learns that")
        source = tuple(result[name] for name in blank)
    if len(source) != len(blank):
        raise InputError(f"start_from must hold these tables, in order: {', '.join(blank)}")
    tables = {name: np.array(x, float, ndmin=blank[name].ndim + 1) for name, x in zip(blank, source, strict=True)}
    for name, table in tables.items():
        if table.shape[1:] != blank[name].shape:
            raise InputError(f"start_from has {name} of shape {table.shape[1:]}; this task needs {blank[name].shape}")
        if not np.isfinite(table).all():
            raise InputError(f"start_from has {name} that are not finite")
    return tables


def preferences_for(task: Task, policy: ArrayLike) -> np.ndarray:
    table = task.checked_policy(policy)
    return np.log(table, where=table > 0, out=np.full(table.shape, NEVER))[None]


def initial_tables(agents: int, blank: Tables, saved: Tables, terminal: np.ndarray | None) -> Tables:
    """Read-only views [agent, ...]. Where rows are states, terminal ones start, and stay, at 0."""
    size = 32.0 * agents * sum(table.size for table in blank.values())
    checks.fits_in_memory(f"the tables of {agents:,} agents", size, "use fewer agents")
    tables = {}
    for name, default in blank.items():
        table = saved.get(name, default[None]).copy()
        if len(table) not in (1, agents):
            raise InputError(f"start_from holds {len(table)} agents, but this run has {agents}")
        table[:, [] if terminal is None else terminal] = 0
        tables[name] = np.broadcast_to(table, (agents, *default.shape))
    return tables
