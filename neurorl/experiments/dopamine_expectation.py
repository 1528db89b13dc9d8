"""Does expectation subtract from the response, whatever the size of the reward?

A cue that predicts a mixture of seven reward sizes lowers the response to each by the same amount, the mean
reward. Real neurons differ in three ways. Their response grows less than in proportion to size. They dip at
small uncued rewards, as if some reward were always expected. And the cue lowers their response most for
middle sizes (by 3 Hz, against under 0.5 Hz for the smallest and the largest).

Source: the TD error r - E[r]. The sizes, their frequencies and the comparison are from the 40 identified
mouse neurons analysed by Dabney et al. (2020).
"""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

from neurorl.experiments.claims import Claim, Data, Effort, at_most, near
from neurorl.experiments.probing import follows_td, probe_dopamine, response
from neurorl.plots.rasters import raster_columns, with_summary
from neurorl.plots.style import COLOURS, GUIDE, finish, points

PERCENT = {0.1: 7, 0.3: 9, 1.2: 15, 2.5: 15, 5: 31, 10: 15, 20: 8}
SIZES = np.array(list(PERCENT))
MEAN = float(np.average(SIZES, weights=list(PERCENT.values())))
CUES = {"Uncued": "", "Cued": "A"}
PROBES = {f"{name}, size {size:g}": f"{cue}+(r={size},at=2)" for size in PERCENT for name, cue in CUES.items()}


def run(effort: Effort) -> Data:
    training = ", ".join(f"{2 * percent} A+(r={size},at=2)" for size, percent in PERCENT.items())
    return probe_dopamine(training, PROBES, effort, alpha=0.03, lam=0.9)


def _responses(data: Data, name: str, model: str = "spiking") -> np.ndarray:
    return np.array([response(data, f"{name}, size {size:g}", 2, model) for size in SIZES])


def claims(data: Data) -> Iterator[Claim]:
    shift = (_responses(data, "Uncued") - _responses(data, "Cued")).mean(1)
    yield near("What the cue subtracts", "spiking", shift.mean(), MEAN, 0.6)
    yield at_most("Range of that over the seven sizes, as a share of it", "spiking", np.ptp(shift) / shift.mean(), 0.1)
    yield follows_td(data, margin=0.03 * 20)


def draw(data: Data) -> Figure:
    figure, rasters, (axes,) = with_summary(1)
    raster_columns(rasters, data, {name: kind for name, kind in PROBES.items() if name.endswith((" 0.1", " 20"))})
    for name, offset in (("Uncued", 0), ("Cued", MEAN)):
        axes.plot(SIZES, SIZES - offset, label=None if offset else "theory", **GUIDE)
        axes.annotate(name, (15, 15 - offset), (-3, 3), textcoords="offset points", ha="right")
        for model in ("td", "spiking"):
            points(axes, SIZES, _responses(data, name, model), COLOURS[model], None if offset else model)
    finish(axes, "At the reward", "Reward size", "Error (reward units)", legend=True)
    return figure
