"""Do the dopamine neurons signal an unpredicted, a predicted and an omitted reward as real ones do?

An unpredicted reward causes a burst. After learning the burst is at the cue, the reward causes none, and
its omission causes a pause at the time that it was due. Real bursts are sharper: they peak near 50 Hz and
begin with a part that does not depend on reward size. Here a burst is a steady rise for 80 ms, and the
fine ripple in the histograms is the circuit's own pacing.

Source: the three panels of Schultz, Dayan and Montague (1997); the bounds are this project's reading of
that pattern, not numbers from the paper. The peak rate is from the mouse neurons of Dabney et al. (2020).
"""

from collections.abc import Iterator

from matplotlib.figure import Figure

from neurorl.experiments.claims import Claim, Data, Effort, at_least, at_most, near
from neurorl.experiments.probing import firing_rate, follows_td, probe_dopamine, response
from neurorl.plots.rasters import raster_columns
from neurorl.plots.style import new_figure

PROBES = {"Unpredicted reward": "+(at=3)", "Predicted reward": "A+(at=3)", "Omitted reward": "A-(at=3)"}
UNPREDICTED, PREDICTED, OMITTED = PROBES
REWARD = 1.2  # s


def run(effort: Effort) -> Data:
    return probe_dopamine("60 A+(at=3)", PROBES | {"Rest": "-(at=15)"}, effort, gamma=0.98)


def claims(data: Data) -> Iterator[Claim]:
    baseline = firing_rate(data, "Rest", 0, 6)
    rest = data["spikes"][data["spikes"]["probe"] == "Rest"]
    intervals = rest.groupby(["repeat", "neuron"])["time"].diff()
    burst, dip = (
        firing_rate(data, UNPREDICTED, REWARD, REWARD + 0.08),
        firing_rate(data, OMITTED, REWARD + 0.02, REWARD + 0.16),
    )
    first = response(data, UNPREDICTED, 3).mean()
    yield near("Baseline (Hz)", "spiking", baseline, 6, 2)
    yield at_least("Irregular firing: CV of intervals", "spiking", intervals.std() / intervals.mean(), 0.5)
    yield at_least("Burst at an unpredicted reward, over baseline", "spiking", burst / baseline, 3)
    yield at_least("Burst at the cue, over baseline", "spiking", firing_rate(data, PREDICTED, 0, 0.08) / baseline, 2.5)
    yield at_most(
        "Response to a predicted reward, over the first",
        "spiking",
        abs(response(data, PREDICTED, 3).mean()) / first,
        0.2,
    )
    yield at_most("Rate at an omitted reward, over baseline", "spiking", dip / baseline, 0.3)
    yield follows_td(data)


def draw(data: Data) -> Figure:
    raster_columns(figure := new_figure(11, 5.5), data, PROBES)
    return figure
