"""Tidy tables of curves, which figures are drawn from."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
import xarray as xr

from neurorl.analysis.performance import mean_and_margin


def summary_of(samples: xr.DataArray) -> pd.DataFrame:
    """The `mean` over agents and the `margin` of its 95% interval, with a column for each other dimension."""
    samples = samples.transpose("agent", ...)
    like = samples.isel(agent=0, drop=True)
    mean, margin = (like.copy(data=values) for values in mean_and_margin(samples.values))
    return xr.Dataset({"mean": mean, "margin": margin}).to_dataframe().reset_index()


def selected(table: pd.DataFrame, **values: Any) -> pd.DataFrame:
    for column, value in values.items():
        table = table[table[column].to_numpy() == value]
    return table


def curves_of(table: pd.DataFrame, by: str, **values: Any) -> Iterable[tuple[Any, pd.DataFrame]]:
    return selected(table, **values).groupby(by, sort=False)
