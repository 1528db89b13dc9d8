"""How much should a bandit player explore?

A greedy player settles on a poor arm. Random exploration, an optimistic start, an upper confidence bound,
gradient ascent and Thompson sampling each find the best arm more often.

Source: Sutton and Barto's 10-armed testbed of 2,000 problems, where epsilon 0, 0.01 and 0.1 choose the best
arm on about 36%, 61% and 81% of steps 901 to 1000.
"""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from neurorl.experiments.claims import Claim, Data, Effort, at_least, near
from neurorl.plots.style import COLOURS, band, finish, new_figure
from neurorl.plots.tables import selected, summary_of
from neurorl.simulation import simulate
from neurorl.tasks.textbook import testbed

EXPECTED = {0: 0.36, 0.01: 0.61, 0.1: 0.81}
PLAYERS: dict[str, tuple[str, dict[str, Any]]] = {
    **{f"epsilon {epsilon}": ("sample-average", {"epsilon": epsilon}) for epsilon in EXPECTED},
    "optimistic start of 5, step 0.1": ("q-learning", {"alpha": 0.1, "q0": 5, "epsilon": 0}),
    "upper confidence bound, c 2": ("ucb", {}),
    "gradient, step 0.1": ("gradient-bandit", {"alpha": 0.1, "alpha_actor": 0.1}),
    "Thompson sampling": ("kalman", {"thompson": True, "diffusion": 0}),
}


def run(effort: Effort) -> Data:
    options = effort.options(2000, 10_000)
    task, curves = testbed(problems=options["agents"], task_seed=effort.seed), []
    best = task.reward[:, 0, :, 0].argmax(1)[:, None]
    for player, (model, settings) in PLAYERS.items():
        chosen = simulate(task, model, **options, **settings)["action"]
        curves.append(summary_of(chosen == best).assign(player=player))
    return {"best_arm": pd.concat(curves)}


def claims(data: Data) -> Iterator[Claim]:
    late = data["best_arm"].query("step >= 900").groupby("player")["mean"].mean()
    for epsilon, share in EXPECTED.items():
        yield near(f"Best arm at epsilon {epsilon}", "sample-average", late[f"epsilon {epsilon}"], share, 0.04)
    for player, (model, _) in list(PLAYERS.items())[len(EXPECTED) :]:
        yield at_least(f"Gain over greedy: {player}", model, late[player] - late["epsilon 0"], 0.3)


def draw(data: Data) -> Figure:
    figure = new_figure(11, 4)
    left, right = figure.subplots(1, 2, sharey=True)
    for k, (player, (model, _)) in enumerate(PLAYERS.items()):
        axes, style = (left, (":", "--", "-")[k]) if k < len(EXPECTED) else (right, "-")
        band(axes, selected(data["best_arm"], player=player), "step", COLOURS[model], player, linestyle=style)
    finish(left, "Sample averages", "Step", "Share of choices of the best arm", legend=True)
    finish(right, "Other ways to explore", "Step", "", legend=True)
    return figure
