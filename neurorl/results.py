"""The one result type: flattening it to a table, saving and loading it."""

import os
from pathlib import Path

import pandas as pd
import xarray as xr

from neurorl.behaviour.summaries import fit_table
from neurorl.errors import InputError
from neurorl.files import check_writable, replacing, write_csv
from neurorl.labelling import FORMAT_VERSION


def to_table(result: xr.Dataset) -> pd.DataFrame:
    """A tidy table. A row is a transition of a run, a cue after a trial, a solved state, or a subject's fit."""
    if result.attrs["kind"] == "fit":
        return fit_table(result)
    if result.attrs["kind"] == "conditioning":
        columns = {"value": result["strength"], "phase": result["phase"]}
        columns["trial_type"] = result["label"][result["trial_type"]]
        columns |= {"asymmetry": result["asymmetry"]} if "asymmetry" in result else {}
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
