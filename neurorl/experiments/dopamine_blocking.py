"""Do blocking and conditioned inhibition appear in the dopamine response?

X was rewarded beside a cue that already predicted the reward, and Y beside one that did not. Shown alone,
X causes nothing, while Y causes a burst and then a dip when no reward follows. The inhibitor I, which
cancelled the reward of C, causes a dip. TD also predicts a burst when I ends, as nothing bad has
happened; that follows from treating inhibition as negative value, and is the model's prediction.

Source: the fixed point of TD, where the cues are worth 0, 1/2, 1 and -1 rewards, discounted by gamma squared.
"""

from collections.abc import Iterator

from matplotlib.figure import Figure

from neurorl.experiments.claims import Claim, Data, Effort, near
from neurorl.experiments.probing import follows_td, probe_dopamine, response
from neurorl.plots.rasters import raster_columns
from neurorl.plots.style import new_figure

WORTH = {"Blocked X": 0, "Control Y": 0.5, "Excitor C": 1, "Inhibitor I": -1}
PROBES = {name: f"{name[-1]}-(at=2)" for name in WORTH}
TRAINING = "30 A+(at=2), 30 B-(at=2); 25 AX+(at=2), 25 BY+(at=2), 60 C+(at=2), 60 CI-(at=2)"


def run(effort: Effort) -> Data:
    return probe_dopamine(TRAINING, PROBES, effort, alpha=0.3)


def claims(data: Data) -> Iterator[Claim]:
    for name, worth in WORTH.items():
        yield near(f"{name}: error at the cue", "spiking", response(data, name, 0).mean(), 0.81 * worth, 0.05)
    yield follows_td(data)


def draw(data: Data) -> Figure:
    raster_columns(figure := new_figure(11, 5.5), data, PROBES)
    return figure
