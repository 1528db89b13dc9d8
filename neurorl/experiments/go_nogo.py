"""Does dopamine decide whether we learn from gains or from losses?

Agents learn three pairs that pay on 80/20, 70/30 and 60/40% of trials. They then meet new pairs with no feedback:
the best option A, or the worst B, beside a middling one. Low dopamine stands for Parkinson's disease, with
smaller bursts, and high dopamine for medication, with shallower dips. Low favours avoiding B, and high choosing A.

Training is exploratory, at beta 0.3, and the test is at beta 1. With beta 1 throughout, B is soon too rarely
tried to be learned, and low dopamine only removes a bias toward A.

This is the model's prediction. The result in patients (Frank 2004) has failed to replicate (Grogan 2017).

Source: opponent actor learning, here with a critic of states, as the circuit has.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.figure import Figure

from neurorl.analysis.comparison import compare
from neurorl.experiments.claims import Claim, Data, Effort, at_least, at_most, near
from neurorl.experiments.comparing import agrees, draw_curves, tables_of
from neurorl.plots.style import COLOURS, GUIDE, finish, new_figure, points
from neurorl.plots.tables import curves_of, selected
from neurorl.simulation import NETWORKS, simulate
from neurorl.tasks.bandits import selection

LEVELS: dict[str, dict[str, Any]] = {
    "Low dopamine": {"tonic": -0.7, "burst_gain": 0.7},
    "Usual": {},
    "High dopamine": {"tonic": 0.7, "dip_gain": 0.7},
}
LEARNING: dict[str, Any] = {"alpha": 0.3, "beta": 0.3, "q0": 0.5}
# Rounds of new pairs. Each option is in one pair of a round, as in training.
ROUNDS = (([0, 2], [1, 3], [4, 5]), ([0, 3], [1, 2], [4, 5]), ([0, 4], [1, 5], [2, 3]), ([0, 5], [1, 4], [2, 3]))


def _transfer(trained: xr.Dataset, settings: dict[str, Any], options: dict[str, Any]) -> pd.DataFrame:
    """Each option keeps the weights that it earned, whichever pair it is offered in."""
    model, own = trained.attrs["model"], {"s": xr.DataArray(np.arange(6) // 2, dims="a")}
    pathways = [trained[name].isel(own).values[:, None].repeat(4, 1) for name in ("go_weights", "nogo_weights")]
    settings = settings | {"alpha": 0, "alpha_actor": 0} | ({"actor": "opal"} if model in NETWORKS else {})
    rounds = []
    for k, pairs in enumerate(ROUNDS):
        allowed = np.array([np.isin(np.arange(6), pair) for pair in (*pairs, [])])
        chance = np.broadcast_to([1.0, 0.0], (1, 4, 6, 2))
        task = replace(selection(), probability=chance, next_state=np.full(chance.shape, 3), allowed=allowed)
        start = np.zeros(4), *pathways
        size: dict[str, Any] = {"steps": 75, "seed": options["seed"] + k, "agents": None}
        run = simulate(task, model, start_from=start, **settings | options | size)
        rounds.append(run[["state", "action"]].to_dataframe())
    steps = pd.concat(rounds).query("state < 2")
    correct = steps.eval("(state == 0 and action == 0) or (state == 1 and action != 1)")
    return (
        correct.groupby(["agent", steps["state"]])
        .mean()
        .unstack()
        .set_axis(["choose_a", "avoid_b"], axis=1)
        .reset_index()
    )


def run(effort: Effort) -> Data:
    options = effort.options(48, 256)
    comparisons = {
        level: compare("selection", actor="opal", **LEARNING | own | options) for level, own in LEVELS.items()
    }
    tests = [
        _transfer(result, LEVELS[level], options).assign(level=level, model=model)
        for level, one in comparisons.items() for model, result in one.results.items()
    ]  # fmt: skip
    return tables_of(comparisons) | {"tests": pd.concat(tests).eval("bias = choose_a - avoid_b")}


def claims(data: Data) -> Iterator[Claim]:
    for model, tests in curves_of(data["tests"], "model"):
        bias = tests.groupby("level")["bias"].mean()
        yield at_most("Low dopamine: choosing A less avoiding B", model, bias["Low dopamine"], -0.03)
        yield near("Usual dopamine: the same", model, bias["Usual"], 0, 0.07)
        yield at_least("High dopamine: the same", model, bias["High dopamine"], 0.03)
    for level in LEVELS:
        yield from agrees(data, level)


def draw(data: Data) -> Figure:
    figure = new_figure(12, 3.8)
    curves, *panels = figure.subplots(1, 3)
    draw_curves(curves, data, "Usual")
    finish(curves, "Training, with usual dopamine", "Trial", "Reward per trial", legend="lower right")
    for shift, (model, tests) in enumerate(curves_of(data["tests"], "model"), -1):
        points(
            panels[1],
            np.arange(3) + 0.12 * shift,
            [selected(tests, level=x)["bias"] for x in LEVELS],
            COLOURS[model],
            model,
        )
    spiking = (
        selected(data["tests"], model="spiking")
        .groupby("level", sort=False)[["choose_a", "avoid_b"]]
        .agg(["mean", "sem"])
    )
    for shift, (name, label, hatch) in enumerate((("choose_a", "choose A", ""), ("avoid_b", "avoid B", "///"))):
        look = {"color": COLOURS["spiking"] + "80", "hatch": hatch, "label": label, "yerr": 1.96 * spiking[name, "sem"]}
        panels[0].bar(np.arange(3) + 0.36 * shift - 0.18, spiking[name, "mean"], 0.36, **look)
    panels[0].set_ylim(0.5, 1.05)
    panels[1].axhline(0, **GUIDE)
    for axes, title, y in zip(
        panels, ("Spiking networks, new pairs", "Bias"), ("Share correct", "Choose A less avoid B"), strict=True
    ):
        axes.set_xticks(range(3), list(LEVELS))
        finish(axes, title, "", y, legend=True)
    return figure
