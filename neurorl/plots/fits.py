"""Figures of fitted choices."""

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from natsort import natsorted

from neurorl.behaviour.summaries import one_fit
from neurorl.plots.style import COLOURS, GUIDE, finish, new_figure

WINDOW = 9
MODEL = COLOURS["rescorla-wagner"]


def plot_subject(
    fit: xr.Dataset, subject: object = None, model: str | None = None, surface: xr.DataArray | None = None
) -> Figure:
    """One subject's choices beside the model's, its values and errors, and a `likelihood_surface` if one is given."""
    person, figure = one_fit(fit, subject, model), new_figure(8 if surface is None else 12, 5.5)
    panels = figure.subplot_mosaic("a;b" if surface is None else "aac;bbc")
    trials = subject_trials(person)
    draw_choices(panels["a"], trials, f"{person['subject'].item()}: {person['model'].item()}", fit["arm"].values[0])
    draw_signals(panels["b"], trials)
    if surface is not None:
        draw_surface(panels["c"], surface.to_pandas())
    return figure


def plot_groups(fit: xr.Dataset, model: str | None = None) -> Figure:
    """Each free parameter, for the subjects of each group or volatility."""
    one = fit.sel(model=one_fit(fit, None, model)["model"].item())
    names = one["parameter"].values[one["free"].values]
    figure = new_figure(1 + 3 * max(1, len(names)), 3.6)
    for axes, name in zip(figure.subplots(1, max(1, len(names)), squeeze=False).flat, names, strict=False):
        draw_groups(axes, one["group"].values, one["estimate"].sel(parameter=name).values, str(name))
    return figure


def subject_trials(person: xr.Dataset) -> pd.DataFrame:
    return person[["action", "probability", "p_first_arm", "value", "delta"]].reset_coords(drop=True).to_dataframe()


def draw_choices(axes: Axes, trials: pd.DataFrame, title: str, arm: str) -> None:
    x, chosen = 1 + np.arange(len(trials)), 1.0 * (trials["action"] == 0)
    axes.plot(x, chosen, "|", color="k", label="choice")
    axes.plot(x, chosen.rolling(WINDOW, center=True, min_periods=1).mean(), "k", label=f"mean of {WINDOW} choices")
    axes.plot(x, trials["p_first_arm"], color=MODEL, label="fitted probability", zorder=1)
    if trials["probability"].notna().any():
        axes.step(x, trials["probability"], "--", where="mid", label="true chance of reward", **GUIDE)
    axes.set_ylim(-0.06, 1.3)
    axes.set_yticks([0, 0.5, 1])
    finish(axes, title, "Choice number", "Arm " + str(arm).replace("$", r"\$"))
    axes.legend(frameon=False, fontsize=8, ncols=4, loc="upper center")


def draw_signals(axes: Axes, trials: pd.DataFrame) -> None:
    x = 1 + np.arange(len(trials))
    axes.vlines(x, 0, trials["delta"], color="0.6", label="prediction error")
    axes.plot(x, trials["value"], color=MODEL, label="value")
    axes.margins(y=0.2)
    finish(axes, "Regressors", "Choice number", "Reward units")
    axes.legend(frameon=False, fontsize=8, ncols=2, loc="upper center")


def draw_surface(axes: Axes, nll: pd.DataFrame) -> None:
    excess = nll.T - nll.min(axis=None)
    filled = axes.contourf(nll.index, nll.columns, excess, [0, 1, 3, 6, 10, 20, 40], cmap="viridis_r", extend="max")
    axes.plot(*nll.stack().idxmin(), "k+", clip_on=False)
    if nll.columns.max() > 100 * nll.columns[1] > 0:
        axes.set_yscale("asinh", linear_width=5 * nll.columns[1])
        axes.set_ylim(0)
    axes.figure.colorbar(filled, ax=axes, label="Log likelihood below the best (nats)")
    finish(axes, "Parameter search", str(nll.index.name), str(nll.columns.name))


def draw_groups(axes: Axes, groups: np.ndarray, values: np.ndarray, name: str) -> None:
    labels = natsorted(set(groups))
    for k, label in enumerate(labels):
        own = values[groups == label]
        axes.plot(k + np.linspace(-0.15, 0.15, len(own)), own, "o", color=MODEL, markersize=4)
        axes.hlines(np.median(own), k - 0.3, k + 0.3, color="k")
    axes.set_xticks(range(len(labels)), [label or "all" for label in labels], parse_math=False)
    finish(axes, "Subjects and their median", "Group", name)
