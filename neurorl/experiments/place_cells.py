"""Can the circuit find its way by place cells alone?

Agents know where they are only through overlapping place fields, and share what they learn among nearby places.
On a track, value falls off with distance from the reward as discounting says. In a water maze, agents learn
to swim around a wall to a hidden platform. The algorithm is the linear actor-critic on the same place cells.
Values are a little jagged, since a place cell has 20 levels of activity.

Source: the exact optimal values of the track, at gamma 0.9.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from neurorl.analysis.comparison import compare
from neurorl.analysis.maps import by_state, last_paths, learned_map
from neurorl.experiments.claims import Claim, Data, Effort, at_most
from neurorl.experiments.comparing import agrees, draw_curves, tables_of
from neurorl.plots.grids import draw_learned
from neurorl.plots.style import COLOURS, GUIDE, band, finish, new_figure
from neurorl.plots.tables import curves_of, summary_of
from neurorl.solution import solve

LEARNING: dict[str, Any] = {"alpha_actor": 3, "lam": 0.8}


def run(effort: Effort) -> Data:
    track = compare("track", steps=2000, **LEARNING, **effort.options(16))
    maze = compare("water-maze", **LEARNING, **effort.options(32))
    exact = solve("track")["value"].values[:-1]
    columns = {"exact": exact, "place": np.linspace(0, 1, len(exact))}
    values = [
        summary_of(by_state(result, "critic_weights")[:, :-1]).assign(model=model, **columns)
        for model, result in track.results.items()
    ]
    spiking = maze.results["spiking"]
    maps = {"values": pd.concat(values), "map": learned_map(spiking), "paths": last_paths(spiking)}
    return tables_of({"Track": track, "Water maze": maze}) | maps


def claims(data: Data) -> Iterator[Claim]:
    for model, values in curves_of(data["values"], "model"):
        gap = np.sqrt(((values["mean"] - values["exact"]) ** 2).mean())
        yield at_most("Track: RMS gap between learned and exact values", model, gap, 0.06)
    for case in ("Track", "Water maze"):
        yield from agrees(data, case)


def draw(data: Data) -> Figure:
    figure = new_figure(13, 4.2)
    track, curves, maze = figure.subplots(1, 3)
    for width, (model, values) in zip((4, 2.5, 1.2), curves_of(data["values"], "model"), strict=True):
        band(track, values, "place", COLOURS[model], model, linewidth=width)
    track.plot(values["place"], values["exact"], "--", label="exact", **GUIDE | {"zorder": 3})
    finish(track, "Linear track", "Position (track lengths)", "Value (reward units)", legend=True)
    draw_curves(curves, data, "Water maze")
    finish(curves, "Water maze", "Step", "Reward per step", legend="center right")
    figure.colorbar(draw_learned(maze, data["map"], data["paths"]), label="Value (reward units)", shrink=0.8)
    finish(maze, "Spiking: value, policy and last paths", "Position (48ths of the pool)", "")
    return figure
