"""The one result type: flattening it to a table, saving and loading it."""

import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from neurorl import checks
from neurorl.errors import InputError
from neurorl.exporting import write_nwb
from neurorl.files import check_writable, replacing, write_csv
from neurorl.labelling import FORMAT_VERSION

CRITERIA = ("nll", "aic", "bic", "cv_nll")


def to_table(result: xr.Dataset) -> pd.DataFrame:
    """A tidy table. A row is a transition of a run, a cue after a trial, a solved state, or a subject's fit."""
    if result.attrs["kind"] == "fit":
        return _fit_table(result)
    if result.attrs["kind"] == "sweep":
        return result.to_dataframe(result["score"].dims).reset_index()
    if result.attrs["kind"] == "conditioning":
        columns = {"value": result["strength"], "phase": result["phase"]}
        columns["trial_type"] = result["label"][result["trial_type"]]
        columns |= {"asymmetry": result["asymmetry"]} if "asymmetry" in result else {}
        return xr.Dataset(columns).to_dataframe(dim_order=("agent", "trial", "cue")).reset_index()
    index = ("agent", "step") if result.attrs["kind"] == "run" else ("state",)
    names = [name for name, variable in result.data_vars.items() if variable.dims == index]
    table = result[names].to_dataframe(dim_order=index).reset_index()
    return table[table["episode"] >= 0].reset_index(drop=True) if "episode" in table else table


def _fit_table(fit: xr.Dataset) -> pd.DataFrame:
    """A row for each subject and model, and one with its reason for whatever was not fitted."""
    columns = {"n_trials": fit["n_trials"]}
    for name in fit["parameter"].values:
        one = fit.sel(parameter=name, drop=True)
        if one["estimate"].notnull().any():
            columns[name] = one["estimate"]
        if one["free"].any():
            columns |= {f"{name}_{end}": one[end] for end in ("low", "high")}
    columns |= {name: fit[name] for name in (*CRITERIA, "flags") if name in fit}
    table = xr.Dataset(columns).to_dataframe(("subject", "model")).reset_index()
    refused = [
        {"subject": name, "model": model, "n_trials": 0, "flags": f"not fitted: {reason}"}
        for name, reason in json.loads(fit.attrs["refused"]).items() for model in fit["model"].values
    ]  # fmt: skip
    return pd.concat([table, pd.DataFrame(refused)], ignore_index=True) if refused else table


def check_result_path(path: Path) -> None:
    if path.suffix.lower() not in (".nc", ".csv", ".nwb"):
        raise InputError(f"{path} must end in .nc (the whole result), .csv (a tidy table) or .nwb (spikes)")
    if path.suffix.lower() == ".nwb":
        checks.installed("writing NWB", "pynwb", "nwb")
    check_writable(path)


def save(result: xr.Dataset, path: str | os.PathLike[str]) -> None:
    """Write the whole result to .nc, its table to .csv, or its spikes to .nwb.

    A failed write leaves an existing file as it was.
    """
    path = Path(path)
    check_result_path(path)
    with replacing(path) as draft:
        if path.suffix.lower() == ".csv":
            write_csv(to_table(result), draft)
        elif path.suffix.lower() == ".nwb":
            write_nwb(result, draft)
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
    if "spike_time" in result and "population_cells" not in result:  # optional in format 1, as is the delay
        highest = [
            result["spike_neuron"].values[result["spike_population"] == k].max(initial=-1)
            for k in range(result.sizes["population"])
        ]
        result = result.assign(population_cells=("population", np.add(highest, 1))).assign_attrs(outcome_delay=0.144)
    return result
