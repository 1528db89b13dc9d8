"""Does an agent know how its choices lead to outcomes?

A first choice usually leads to one second state, and rarely to the other. A model-free agent repeats a
rewarded choice either way. A model-based one switches after a reward that followed a rare transition.
The spiking network behaves as its algorithm does: it is model-free.

Source: the two-step task, with common transitions on 70% of trials (recalled from Daw and others 2011;
unverified). An effect is half the sum of signed stay probabilities.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.figure import Figure

from neurorl.experiments.claims import Claim, Data, Effort, at_least, near
from neurorl.plots.style import COLOURS, GUIDE, finish, new_figure, points
from neurorl.plots.tables import curves_of
from neurorl.simulation import simulate

CRITIC = {"alpha": 0.3, "lam": 1.0, "gamma": 1.0}
AGENTS: dict[str, tuple[str, dict[str, Any]]] = {
    "Model-free": ("hybrid", {"w": 0}),
    "Hybrid": ("hybrid", {"w": 0.5}),
    "Model-based": ("hybrid", {"w": 1}),
    "Actor-critic": ("actor-critic", CRITIC),
    "Spiking": ("spiking", CRITIC),
}
CASES = ("rewarded\ncommon", "rewarded\nrare", "none\ncommon", "none\nrare")
EFFECTS = {"reward": np.array([1, 1, -1, -1]) / 2, "reward x transition": np.array([1, -1, -1, 1]) / 2}


def _stays(result: xr.Dataset) -> pd.DataFrame:
    first, second, reward = (result[name].values for name in ("action", "next_state", "reward"))
    first, rare = first[:, ::2], second[:, ::2] != 1 + first[:, ::2]
    case, stay = (2 * (reward[:, 1::2] == 0) + rare)[:, :-1], first[:, 1:] == first[:, :-1]
    shares = np.transpose([stay.mean(1, where=case == k) for k in range(len(CASES))])
    return pd.DataFrame(shares).rename_axis(index="agent", columns="case").stack().rename("stay").reset_index()


def run(effort: Effort) -> Data:
    tables = []
    for name, (model, settings) in AGENTS.items():
        options = effort.options(64, 512) if model == "spiking" else effort.options(1024, 8192)
        tables.append(_stays(simulate("two-step", model, **options, **settings)).assign(player=name))
    return {"stays": pd.concat(tables)}


def claims(data: Data) -> Iterator[Claim]:
    means = data["stays"].pivot_table("stay", "player", "case")
    reward, interaction = (means @ signs for signs in EFFECTS.values())
    yield at_least("Model-free: effect of reward", "hybrid", reward["Model-free"], 0.15)
    yield near("Model-free: reward x transition", "hybrid", interaction["Model-free"], 0, 0.04)
    yield near("Model-based: effect of reward", "hybrid", reward["Model-based"], 0, 0.02)
    yield at_least("Model-based: reward x transition", "hybrid", interaction["Model-based"], 0.08)
    yield at_least("The smaller of the two effects", "hybrid", min(reward["Hybrid"], interaction["Hybrid"]), 0.04)
    yield at_least("Effect of reward", "spiking", reward["Spiking"], 0.04)
    yield near("Effect of reward, less the algorithm's", "spiking", reward["Spiking"] - reward["Actor-critic"], 0, 0.03)
    yield near("Reward x transition", "spiking", interaction["Spiking"], 0, 0.04)


def draw(data: Data) -> Figure:
    figure = new_figure(13, 3.6)
    for axes, (name, (model, _)) in zip(figure.subplots(1, len(AGENTS), sharey=True), AGENTS.items(), strict=True):
        samples = [table["stay"].to_numpy() for _, table in curves_of(data["stays"], "case", player=name)]
        axes.bar(range(4), np.mean(samples, 1) - 0.5, bottom=0.5, color=COLOURS[model], alpha=0.35)
        points(axes, range(4), samples, COLOURS[model])
        axes.axhline(0.5, **GUIDE)
        axes.set_xticks(range(4), CASES, fontsize=7.5)
        finish(axes, name, "Last trial", "Probability of repeating the first choice")
        axes.label_outer()
    return figure
