"""Can values of positions alone learn tic-tac-toe?

Afterstate values start at 0.5 and are learned by playing against itself, with exploratory moves. The chances
of each result are then worked out exactly, over every game that can follow, with half the games as X and half as O.

Source: the lecture's example. Perfect play is a draw, so no agent can beat minimax.
"""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from neurorl.experiments.claims import Claim, Data, Effort, at_least, at_most
from neurorl.plots.style import COLOURS, band, finish, new_figure
from neurorl.plots.tables import selected, summary_of
from neurorl.tabular.tictactoe import train

GAMES = (100, 1000, 3000, 10_000, 30_000, 100_000, 2_000_000)
OPPONENTS = ("random", "minimax")


def run(effort: Effort) -> Data:
    rows = []
    for agent in range(effort.options(4, 32)["agents"]):
        for games in GAMES:
            player = train("self", games, seed=(effort.seed * 1000 + agent) % 2**63)
            rows += [
                {"agent": agent, "games": games, "opponent": opponent, "side": side}
                | player.outcomes(opponent, first=side == "X")
                for opponent in OPPONENTS for side in "XO"
            ]  # fmt: skip
    return {"results": pd.DataFrame(rows)}


def claims(data: Data) -> Iterator[Claim]:
    random, minimax = (selected(data["results"], games=GAMES[-1], opponent=opponent) for opponent in OPPONENTS)
    yield at_most("Chance of losing to minimax, worst agent and side", "td", minimax["loss"].max(), 0)
    yield at_least("Chance of beating a random player", "td", random["win"].mean(), 0.9)
    yield at_least("The same as X, worst agent", "td", selected(random, side="X")["win"].min(), 0.9)


def draw(data: Data) -> Figure:
    figure = new_figure(10, 3.8)
    means = data["results"].groupby(["opponent", "games", "agent"])[["win", "draw", "loss"]].mean().to_xarray()
    for axes, opponent in zip(figure.subplots(1, 2, sharey=True), OPPONENTS, strict=True):
        for style, outcome in zip(("-", "--", ":"), means, strict=True):
            curve = summary_of(means[outcome].sel(opponent=opponent))
            band(axes, curve, "games", COLOURS["td"], outcome, linestyle=style)
        axes.set_xscale("log")
        finish(axes, f"Against {opponent}", "Games of training", "Probability", legend=True)
    return figure
