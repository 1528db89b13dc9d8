"""Does a spiking dopamine circuit do what the actor-critic algorithm does?

On the left, dopamine neurons burst at an unexpected reward, then at the cue that predicts it, and pause when it
is omitted. On the right, the same circuit learns a 5x5 gridworld as fast as the algorithm.

Source: the tabular actor-critic, with the same parameters.
"""

from collections.abc import Iterator

from matplotlib.figure import Figure

from neurorl.analysis.comparison import compare
from neurorl.experiments import dopamine_schultz
from neurorl.experiments.claims import Claim, Data, Effort
from neurorl.experiments.comparing import agrees, draw_curves, tables_of
from neurorl.plots.rasters import raster_columns
from neurorl.plots.style import finish, new_figure


def run(effort: Effort) -> Data:
    return dopamine_schultz.run(effort) | tables_of({"Gridworld": compare("gridworld", **effort.options(32))})


def claims(data: Data) -> Iterator[Claim]:
    yield from agrees(data, "Gridworld", share=0.8)


def draw(data: Data) -> Figure:
    figure = new_figure(13, 5.8)
    left, right = figure.subfigures(1, 2, squeeze=False, width_ratios=[2, 1]).flat
    raster_columns(left, data, dopamine_schultz.PROBES)
    draw_curves(axes := right.subplots(), data, "Gridworld")
    finish(axes, "Learning a gridworld\n", "Step", "Reward per step", legend="center left")
    return figure
