"""How does the response depend on the probability of reward?

The response to the cue rises with the probability, and that to the reward falls. TD predicts nothing in
between on average. Real neurons have been reported to ramp up before an uncertain reward (recalled from
Fiorillo, Tobler and Schultz 2003; unverified), which this circuit does not.

Source: the fixed point of TD, where the errors are gamma squared times p at the cue and 1 - p at the reward.
"""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

from neurorl.experiments.claims import Claim, Data, Effort, near
from neurorl.experiments.probing import follows_td, probe_dopamine, response
from neurorl.plots.rasters import raster_columns, with_summary
from neurorl.plots.style import COLOURS, GUIDE, finish, points

CHANCES = dict(zip("ABCDE", (0, 0.25, 0.5, 0.75, 1), strict=True))
PROBES = {f"p = {p}": f"{cue}+(at=2)" for cue, p in CHANCES.items()}
P = np.array(list(CHANCES.values()))
THEORY = {"cue": (0, 0.81 * P), "reward": (2, 1 - P)}


def run(effort: Effort) -> Data:
    training = ", ".join(f"70 {cue}+(p={p},at=2)" for cue, p in CHANCES.items())
    return probe_dopamine(training, PROBES, effort, alpha=0.08, lam=0.8)


def claims(data: Data) -> Iterator[Claim]:
    for event, (moment, expected) in THEORY.items():
        slope = np.polyfit(P, [response(data, probe, moment).mean() for probe in PROBES], 1)[0]
        yield near(
            f"Slope of the response to the {event} over probability", "spiking", slope, expected[-1] - expected[0], 0.08
        )
    yield follows_td(data)


def draw(data: Data) -> Figure:
    figure, rasters, panels = with_summary(2)
    raster_columns(rasters, data, PROBES)
    for axes, (event, (moment, expected)) in zip(panels, THEORY.items(), strict=True):
        axes.plot(P, expected, label="theory", **GUIDE)
        for model in ("td", "spiking"):
            points(axes, P, [response(data, probe, moment, model) for probe in PROBES], COLOURS[model], model)
        finish(axes, f"At the {event}", "Probability of reward", "Error (reward units)", legend=True)
    return figure
