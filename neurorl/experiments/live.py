"""Can the spiking network balance a pole?

Gymnasium's CartPole is stepped from Python while the networks run. They see its four numbers through 81 place
cells, as the linear actor-critic does. Neither solves the task, which asks for 475 steps: the cells are coarse.

Source: a random policy on the same environment, which lasts about 22 steps.
"""

from collections.abc import Iterator
from typing import Any

from matplotlib.figure import Figure

from neurorl.analysis.comparison import compare
from neurorl.experiments.claims import Claim, Data, Effort, at_least
from neurorl.experiments.comparing import agrees, draw_curves, tables_of
from neurorl.plots.style import finish, new_figure
from neurorl.plots.tables import curves_of

LEARNING: dict[str, Any] = {"gamma": 0.95, "lam": 0.8, "alpha_actor": 0.1, "actor_rule": "gradient"}


def run(effort: Effort) -> Data:
    return tables_of({"CartPole": compare("gym:CartPole-v1", episodes=60, **LEARNING, **effort.options(16, 64))})


def claims(data: Data) -> Iterator[Claim]:
    for model, curve in curves_of(data["curves"], "model"):
        ratio = curve["mean"].tail(10).mean() / data["agreement"]["chance"].iloc[0]
        yield at_least("Late episodes' length, over a random policy's", model, ratio, 4)
    yield from agrees(data, "CartPole", share=0.7)


def draw(data: Data) -> Figure:
    figure = new_figure(6.5, 3.8)
    draw_curves(axes := figure.subplots(), data, "CartPole")
    finish(axes, "CartPole", "Episode", "Steps balanced", legend=True)
    return figure
