"""Does stimulating or silencing dopamine neurons teach, as a prediction error would?

Stimulation at the time of reward unblocks a blocked cue and slows extinction. The same stimulation between
trials does neither, because no synapse is eligible then. Silencing the neurons for 120 ms at a predicted
reward lowers the cue's strength, as a negative error does.

Source: Rescorla-Wagner with the added or removed spikes as error. An error of 1 is 1.08 spikes a neuron, so
6 Hz for 80 ms is worth 0.44. The designs follow optogenetic experiments recalled from Steinberg et al. (2013)
and Chang et al. (2016); unverified.
"""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from neurorl.circuits.interventions import Silence, Stimulate
from neurorl.conditioning import condition
from neurorl.experiments.claims import Claim, Data, Effort, near
from neurorl.plots.style import COLOURS, GUIDE, band, finish, new_figure
from neurorl.plots.tables import curves_of, selected, summary_of

PULSE = 6 * 0.08 / 1.08
TRAINING = 30
# Design, the cue to watch, and the intervention.
EXPERIMENTS = {
    "Blocking, stimulated": ("30 A+; 20 AB+", "B", Stimulate),
    "Extinction, stimulated": ("30 A+; 20 A-", "A", Stimulate),
    "Reward, silenced": ("30 A+; 5 A+", "A", Silence),
}
STYLES: dict[str, dict[str, Any]] = {
    "no pulse": {"linewidth": 5, "alpha": 0.3},
    "pulse between trials": {"linestyle": "--"},
    "pulse at the reward": {},
}
# The cue's final strength without an effect, and with one.
EXPECTED = [(0, PULSE / 2), (0.8**20, PULSE + (1 - PULSE) * 0.8**20), (1, 1 - 5 * 0.2 * 1.5 * PULSE)]


def run(effort: Effort) -> Data:
    tables = []
    for name, (design, cue, kind) in EXPERIMENTS.items():
        for group, at in zip(STYLES, (None, "between", "reward"), strict=True):
            size = {"rate": 6} if kind is Stimulate else {"duration": 120}
            pulses = [kind("dopamine", at, phase=2, **size)] if at else []
            result = condition(design, "spiking", interventions=pulses, iti=2, **effort.options())
            tables.append(summary_of(result["strength"].sel(cue=cue)).assign(experiment=name, group=group))
    return {"strengths": pd.concat(tables)}


def claims(data: Data) -> Iterator[Claim]:
    for name, (untouched, taught) in zip(EXPERIMENTS, EXPECTED, strict=True):
        for group, expected in zip(STYLES, (untouched, untouched, taught), strict=True):
            final = selected(data["strengths"], experiment=name, group=group)["mean"].iloc[-1]
            yield near(f"{name}, {group}: final strength", "spiking", final, expected, 0.06)


def draw(data: Data) -> Figure:
    figure = new_figure(11, 3.6)
    for axes, (name, (design, cue, _)) in zip(figure.subplots(1, 3), EXPERIMENTS.items(), strict=True):
        for group, curve in curves_of(data["strengths"], "group", experiment=name):
            band(axes, curve, "trial", COLOURS["spiking"], group, **STYLES[group])
        axes.axvline(TRAINING + 0.5, **GUIDE)
        finish(axes, f"{name}\n{design}", "Trial", f"Strength of {cue} (reward units)")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False)
    return figure
