"""What happens when the reward comes early or late?

A late reward causes a pause at the usual time and a burst when it comes. An early one causes a burst, and
then a pause at the usual time, because the cue's clock runs on. Here TD and real neurons differ: they have
been reported not to pause after an early reward (recalled from Hollerman and Schultz 1998; unverified).

Source: TD with a complete serial compound, whose errors are 1 at a surprising reward and -1 at a missing one.
"""

from collections.abc import Iterator

from matplotlib.figure import Figure

from neurorl.experiments.claims import Claim, Data, Effort, near
from neurorl.experiments.probing import follows_td, probe_dopamine, response
from neurorl.plots.rasters import raster_columns
from neurorl.plots.style import new_figure

TIMES = {"Early": 2, "On time": 4, "Late": 6}
PROBES = {name: f"A+(A=0:6,at={at})" for name, at in TIMES.items()}


def run(effort: Effort) -> Data:
    return probe_dopamine(f"50 {PROBES['On time']}", PROBES, effort, alpha=0.3)


def claims(data: Data) -> Iterator[Claim]:
    yield near("On time: error at the reward", "spiking", response(data, "On time", 4).mean(), 0, 0.05)
    for name in ("Early", "Late"):
        yield near(f"{name}: error at the reward", "spiking", response(data, name, TIMES[name]).mean(), 1, 0.05)
        yield near(f"{name}: error at the usual time", "spiking", response(data, name, 4).mean(), -1, 0.05)
    yield follows_td(data)


def draw(data: Data) -> Figure:
    raster_columns(figure := new_figure(11, 5.5), data, PROBES)
    return figure
