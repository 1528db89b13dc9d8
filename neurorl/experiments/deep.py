"""Does the actor-critic still work with deep networks in place of tables?

A policy network and a value network learn the gridworld from state numbers, and CartPole from four real
numbers, with the same settings. This figure needs the optional extra for the deep actor-critic.

Source: the exact optimum of the gridworld, and CartPole-v1's own threshold for success, a return of 475.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from neurorl.analysis.performance import Score
from neurorl.experiments.claims import Claim, Data, Effort, at_least
from neurorl.plots.style import COLOURS, GUIDE, band, finish, new_figure
from neurorl.plots.tables import curves_of, summary_of
from neurorl.simulation import DEEP_MODEL, simulate
from neurorl.tasks.grids import gridworld

NEEDS = "jax"
SOLVED, LAST_EPISODES, GRID_STEPS = 475, 20, 10_000


def run(effort: Effort) -> Data:
    options, score = effort.options(8, 32), Score(gridworld())
    grid = simulate(score.task, DEEP_MODEL, steps=GRID_STEPS, **options)
    pole = simulate("gym:CartPole-v1", DEEP_MODEL, **options)
    ends = pd.DataFrame(np.argwhere((pole["terminal"] | pole["timeout"]).values), columns=["agent", "step"])
    ends["return"] = ends.groupby("agent")["step"].diff().fillna(ends["step"] + 1)  # every step pays 1
    bounds = {"chance": score.of_policy(GRID_STEPS), "optimum": score.of_policy(GRID_STEPS, 0.9)}
    return {"grid": summary_of(score.curve(grid)).assign(**bounds), "pole": ends}


def claims(data: Data) -> Iterator[Claim]:
    late = data["grid"].tail(5).mean()
    gain = (late["mean"] - late["chance"]) / (late["optimum"] - late["chance"])
    yield at_least("Gridworld: share of the optimal gain over chance, at the end", DEEP_MODEL, gain, 0.85)
    returns = data["pole"].groupby("agent").tail(LAST_EPISODES).groupby("agent")["return"].mean()
    claim = f"CartPole: share of agents whose last {LAST_EPISODES} episodes return {SOLVED} on average"
    yield at_least(claim, DEEP_MODEL, (returns >= SOLVED).mean(), 0.6)


def draw(data: Data) -> Figure:
    figure = new_figure(10, 3.8)
    left, right = figure.subplots(1, 2)
    band(left, data["grid"], "position", COLOURS[DEEP_MODEL], DEEP_MODEL)
    for name, style in (("optimum", "--"), ("chance", ":")):
        left.axhline(data["grid"][name].iloc[0], linestyle=style, label=name, **GUIDE)
    for _, ends in curves_of(data["pole"], "agent"):
        right.plot(ends["step"], ends["return"].rolling(10).mean(), color=COLOURS[DEEP_MODEL], alpha=0.6, lw=1)
    right.axhline(SOLVED, linestyle="--", label="solved", **GUIDE)
    finish(left, "Gridworld", "Step", "Reward per step", legend=True)
    finish(right, "CartPole: a line for each agent", "Step", "Mean return of 10 episodes", legend=True)
    return figure
