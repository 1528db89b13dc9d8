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
from neurorl.behaviour.summaries import fit_table
from neurorl.errors import InputError, SimulationError
from neurorl.files import check_writable, replacing, write_csv

FORMAT_VERSION = 1
# What fills the steps after an agent's last episode, by kind of array.
PADDING = {"i": -1, "f": np.nan, "b": False}
UNITS = {
    "reaction_time": "s", "spike_time": "s", "time": "s", "rate": "Hz", "actor_rate": "Hz", "dopamine": "Hz",
}  # fmt: skip


def provenance(kind: str, task: str, options: dict[str, Any], **settings: Any) -> dict[str, Any]:
    """Attributes that netCDF can hold: it has neither booleans nor None."""
    return {
        "format_version": FORMAT_VERSION,
        "kind": kind,
        "task": task,
        "task_options": json.dumps(options, default=lambda array: array.tolist()),
        **{k: int(v) if isinstance(v, bool) else v for k, v in settings.items() if v is not None},
        "neurorl_version": __version__,
        **{f"{library}_version": version(library) for library in ("numpy", "numba", "brian2")},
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


def step_variables(steps: dict[str, np.ndarray], taken: np.ndarray) -> dict[str, Any]:
    """Label arrays of [agent, step], and pad them after each agent's last step."""
    length = steps["state"].shape[1]
    if taken.min() < length:
        unused = np.arange(length) >= taken[:, None]
        for array in steps.values():
            array[unused] = PADDING[array.dtype.kind]
    return {name: (("agent", "step"), array) for name, array in steps.items()} | {"n_steps": ("agent", taken)}


def table_variables(initial: dict[str, np.ndarray], final: dict[str, np.ndarray]) -> dict[str, Any]:
    """Label what agents learned, [agent, s] or [agent, s, a], and what they started from."""
    require_finite(*final.values())
    tables = final | {f"initial_{name}": table for name, table in initial.items()}
    return {name: (("agent", "s", "a")[: table.ndim], table) for name, table in tables.items()}


def to_table(result: xr.Dataset) -> pd.DataFrame:
    """A tidy table. A row is a transition of a run, a cue after a trial, a solved state, or a subject's fit."""
    if result.attrs["kind"] == "fit":
        return fit_table(result)
    if result.attrs["kind"] == "conditioning":
        columns = {"value": result["strength"], "phase": result["phase"]}
        columns["trial_type"] = result["label"][result["trial_type"]]
        return xr.Dataset(columns).to_dataframe(dim_order=("agent", "trial", "cue")).reset_index()
    index = ("agent", "step") if result.attrs["kind"] == "run" else ("state",)
    names = [name for name, variable in result.data_vars.items() if variable.dims == index]
    table = result[names].to_dataframe(dim_order=index).reset_index()
    return table[table["episode"] >= 0].reset_index(drop=True) if "episode" in table else table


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
            write_csv(to_table(result), draft)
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
