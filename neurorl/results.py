"""The one result type: building it, flattening it to a table, saving and loading it."""

import json
import os
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from neurorl import __version__
from neurorl.errors import InputError, SimulationError
from neurorl.experience import Outcome
from neurorl.files import check_writable, replacing
from neurorl.parameters import Weights
from neurorl.tasks.task import Task

FORMAT_VERSION = 1
# What fills the steps after an agent's last episode, by kind of array.
PADDING = {"i": -1, "f": np.nan, "b": False}
UNITS = {
    "reaction_time": "s", "spike_time": "s", "time": "s", "rate": "Hz", "actor_rate": "Hz", "dopamine": "Hz",
}  # fmt: skip


def provenance(kind: str, task: Task, **settings: Any) -> dict[str, Any]:
    """Attributes that netCDF can hold: it has neither booleans nor None."""
    return {
        "format_version": FORMAT_VERSION,
        "kind": kind,
        "task": task.name,
        "task_options": json.dumps(task.options, default=lambda array: array.tolist()),
        **{k: int(v) if isinstance(v, bool) else v for k, v in settings.items() if v is not None},
        "neurorl_version": __version__,
        **{f"{library}_version": version(library) for library in ("numpy", "numba", "brian2")},
    }


def assemble(outcome: Outcome, initial: Weights, attributes: dict[str, Any]) -> xr.Dataset:
    agents, length = outcome.steps["state"].shape
    if not all(np.isfinite(weights).all() for weights in outcome.weights):
        raise SimulationError("learning diverged: the weights are no longer finite; lower alpha or lam")
    if outcome.taken.min() < length:
        unused = np.arange(length) >= outcome.taken[:, None]
        for array in outcome.steps.values():
            array[unused] = PADDING[array.dtype.kind]
    result = xr.Dataset(
        {
            **{name: (("agent", "step"), array) for name, array in outcome.steps.items()},
            "n_steps": ("agent", outcome.taken),
            "critic_weights": (("agent", "s"), outcome.weights.critic),
            "actor_weights": (("agent", "s", "a"), outcome.weights.actor),
            "initial_critic_weights": (("agent", "s"), initial.critic),
            "initial_actor_weights": (("agent", "s", "a"), initial.actor),
            **outcome.recordings,
        },
        coords={"agent": pd.RangeIndex(agents), "step": pd.RangeIndex(length)},
        attrs=attributes | outcome.attributes,
    )
    for name in UNITS.keys() & result.variables.keys():
        result[name].attrs["units"] = UNITS[name]
    return result


def to_table(result: xr.Dataset) -> pd.DataFrame:
    """A tidy table: a row for each transition of a run, or for each state of a solution."""
    index = ("agent", "step") if result.attrs["kind"] == "run" else ("state",)
    columns = [name for name, variable in result.data_vars.items() if variable.dims == index]
    table = result[columns].to_dataframe(dim_order=index).reset_index()
    return table[table["state"] >= 0].reset_index(drop=True)


def check_result_path(path: Path) -> None:
    if path.suffix.lower() not in (".nc", ".csv"):
        raise InputError(f"{path} must end in .nc (the whole result) or .csv (a tidy table)")
    check_writable(path)


def save(result: xr.Dataset, path: str | os.PathLike[str]) -> None:
    """Write the whole result to .nc, or its table to .csv. A failed write leaves an existing file as it was."""
    path = Path(path)
    check_result_path(path)
    with replacing(path) as draft:
        if path.suffix.lower() == ".csv":
            to_table(result).to_csv(draft, index=False)
        else:
            result.to_netcdf(draft, engine="h5netcdf")


def load(path: str | os.PathLike[str]) -> xr.Dataset:
    """Read a result that `save` wrote as .nc."""
    try:
        result = xr.load_dataset(Path(path), engine="h5netcdf", decode_timedelta=False)
    except (OSError, ValueError) as error:
        cause = "it is not a netCDF file" if Path(path).is_file() else "there is no such file"
        raise InputError(f"cannot read {path} as a result: {cause}") from error
    if "format_version" not in result.attrs:
        raise InputError(f"{path} is not a neurorl result")
    if result.attrs["format_version"] > FORMAT_VERSION:
        raise InputError(f"{path} has format {result.attrs['format_version']}; upgrade neurorl to read it")
    return result
