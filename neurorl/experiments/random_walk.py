"""Does TD predict better than Monte Carlo?

A walk starts in the middle of five states and pays 1 if it leaves on the right. Both methods start from 0.5.
TD's error is smaller than Monte Carlo's at the best of the step sizes shown for each.

Source: Sutton and Barto's random walk, whose true values are 1/6 to 5/6.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.figure import Figure

from neurorl.experiments.claims import Claim, Data, Effort, at_most
from neurorl.plots.style import COLOURS, GUIDE, band, finish, new_figure
from neurorl.plots.tables import curves_of, selected, summary_of
from neurorl.simulation import simulate

TRUTH = np.arange(1, 6) / 6
ALPHAS = {"td": (0.05, 0.1, 0.15), "monte-carlo-prediction": (0.01, 0.02, 0.04)}
EPISODES = (1, 3, 6, 10, 15, 25, 40, 60, 80, 100)


def _values(model: str, alpha: float, episodes: int, effort: Effort) -> xr.DataArray:
    settings: dict[str, Any] = {"alpha": alpha, "gamma": 1, "q0": 0.5} | ({} if model == "td" else {"visits": "every"})
    result = simulate("random-walk", model, episodes=episodes, **effort.options(200, 2000), **settings)
    return result["critic_weights"][:, 1:-1].assign_coords(s=np.arange(1, 6))


def run(effort: Effort) -> Data:
    errors = [
        summary_of((((_values(model, alpha, n, effort) - TRUTH) ** 2).mean("s") ** 0.5).expand_dims(episodes=[n]))
        .assign(model=model, alpha=alpha)
        for model, alphas in ALPHAS.items() for alpha in alphas for n in EPISODES
    ]  # fmt: skip
    values = [summary_of(_values(model, 0.005, 4000, effort)).assign(model=model) for model in ALPHAS]
    return {"errors": pd.concat(errors), "values": pd.concat(values)}


def claims(data: Data) -> Iterator[Claim]:
    for model, values in curves_of(data["values"], "model"):
        yield at_most("Largest gap from the true values", model, abs(values["mean"] - TRUTH).max(), 0.015)
    for episodes in (25, 100):
        best = selected(data["errors"], episodes=episodes).groupby("model")["mean"].min()
        ratio = best["td"] / best["monte-carlo-prediction"]
        yield at_most(f"Error after {episodes} episodes, as a share of Monte Carlo's", "td", ratio, 0.7)


def draw(data: Data) -> Figure:
    figure = new_figure(11, 4)
    left, right = figure.subplots(1, 2)
    left.plot(range(1, 6), TRUTH, "o", markersize=9, fillstyle="none", label="true", **GUIDE)
    for width, model in zip((3.5, 1.4), ALPHAS, strict=True):
        band(left, selected(data["values"], model=model), "s", COLOURS[model], model, linewidth=width)
        for style, (alpha, curve) in zip(
            ("-", "--", ":"), curves_of(data["errors"], "alpha", model=model), strict=True
        ):
            band(right, curve, "episodes", COLOURS[model], f"{model}, alpha {alpha}", linestyle=style)
    left.set_xticks(range(1, 6))
    finish(left, "After 4,000 episodes at alpha 0.005", "State", "Value (reward units)", legend=True)
    finish(right, "Learning", "Episodes", "RMS error (reward units)", legend=True)
    return figure
