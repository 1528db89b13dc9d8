"""Is a delayed reward worth less at the cue?

The response to the cue falls with the delay, by a factor gamma for each step of 0.4 s. TD discounts
exponentially. Real responses have been reported to fall hyperbolically, and to return at a long-delayed
reward as timing blurs (recalled from Kobayashi and Schultz 2008; unverified); a serial compound times perfectly.

Source: the fixed point of TD, where the error at the cue is gamma to the power of the delay.
"""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

from neurorl.experiments.claims import Claim, Data, Effort, near
from neurorl.experiments.probing import follows_td, probe_dopamine, response
from neurorl.plots.rasters import raster_columns, with_summary
from neurorl.plots.style import COLOURS, GUIDE, finish, points

GAMMA = 0.85
DELAYS = dict(zip("ABCD", (1, 2, 4, 8), strict=True))
PROBES = {f"Delay {0.4 * steps:g} s": f"{cue}+(at={steps})" for cue, steps in DELAYS.items()}


def run(effort: Effort) -> Data:
    training = ", ".join(f"30 {kind}" for kind in PROBES.values())
    return probe_dopamine(training, PROBES, effort, gamma=GAMMA, lam=0.9, alpha=0.3)


def claims(data: Data) -> Iterator[Claim]:
    for probe, steps in zip(PROBES, DELAYS.values(), strict=True):
        yield near(f"{probe}: error at the cue", "spiking", response(data, probe, 0).mean(), GAMMA**steps, 0.03)
    yield follows_td(data)


def draw(data: Data) -> Figure:
    figure, rasters, (axes,) = with_summary(1)
    raster_columns(rasters, data, PROBES)
    axes.plot(0.4 * np.linspace(0, 8.5), GAMMA ** np.linspace(0, 8.5), label="theory", **GUIDE)
    for model in ("td", "spiking"):
        samples = [response(data, probe, 0, model) for probe in PROBES]
        points(axes, 0.4 * np.array(list(DELAYS.values())), samples, COLOURS[model], model)
    finish(axes, "At the cue", "Delay (s)", "Error (reward units)", legend=True)
    return figure
