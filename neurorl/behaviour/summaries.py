"""Tidy tables from a fit."""

import pandas as pd
import xarray as xr

from neurorl import checks
from neurorl.errors import InputError
from neurorl.results import CRITERIA


def _criteria(fit: xr.Dataset) -> list[str]:
    if fit.attrs.get("kind") != "fit":
        raise InputError("this needs the result of a fit")
    return [name for name in CRITERIA if name in fit]


def compare_models(fit: xr.Dataset) -> pd.DataFrame:
    """Each criterion summed over subjects, and how many subjects each model suits best. The lowest BIC comes first.

    `bic_margin` is half the 95% interval, over subjects, of a model's difference from the first.
    """
    table = fit[_criteria(fit)].sum("subject").assign(parameters=fit["free"].sum("parameter")).to_dataframe()
    differences = (fit["bic"] - fit["bic"].sel(model=table["bic"].idxmin())).to_pandas()
    table["bic_margin"] = 1.96 * differences.sem(axis=1) * fit.sizes["subject"]
    for name in _criteria(fit)[2:]:
        table[f"best_by_{name}"] = (
            fit[name].idxmin("model").to_series().value_counts().reindex(table.index, fill_value=0)
        )
    return table.sort_values("bic")


def regressors(fit: xr.Dataset) -> pd.DataFrame:
    """A row for each choice and model, with the value before it, the prediction error and its probability."""
    _criteria(fit)
    names = [name for name, variable in fit.data_vars.items() if "choice" in variable.dims]
    table = fit[names].to_dataframe(("model", "choice")).reset_index()
    table["subject"], table["choice"] = fit["subject"].values[table["chooser"]], fit["arm"].values[table["action"]]
    first = ["subject", "model", "block", "trial", "state", "choice", "reward"]
    return table[[*first, "value", "delta", "p_choice"]]


def one_fit(fit: xr.Dataset, subject: object = None, model: str | None = None) -> xr.Dataset:
    """One subject under one model; by default the first of each."""
    _criteria(fit)
    subjects, models = fit["subject"].values.tolist(), fit["model"].values.tolist()
    who = subjects.index(checks.one_of("subject", subjects[0] if subject is None else str(subject), subjects))
    chosen = fit.isel(subject=who, choice=fit["chooser"].values == who)
    return chosen.sel(model=checks.one_of("fitted model", model or models[0], models))
