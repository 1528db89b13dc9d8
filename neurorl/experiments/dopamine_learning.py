"""How does the response get from the reward to the cue?

With lambda 0 it moves backward a step at a time, as a spreading bump. With lambda 1 it fades at the reward
and grows at the cue, with nothing in between. Either way the value ends as the discounted reward.
The network's error is counted from dopamine spikes, and its value from the spikes of value neurons.

Source: TD(lambda) with a complete serial compound. With lambda 0 the error k steps before the reward is a
binomial probability that peaks near trial k / alpha; with lambda 1 it is 0.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from neurorl.conditioning import condition
from neurorl.experiments.claims import Claim, Data, Effort, at_most, near
from neurorl.plots.style import COLOURS, band, finish, new_figure
from neurorl.plots.tables import curves_of, selected, summary_of

ALPHA, GAMMA, DELAY, TRIALS = 0.2, 0.95, 6, 80
MODELS = ("td", "spiking")


def run(effort: Effort) -> Data:
    tables = []
    for lam in (0, 1):
        for model in MODELS:
            design = f"{TRIALS} A+(at={DELAY})"
            result = condition(design, model, alpha=ALPHA, gamma=GAMMA, lam=lam, iti=2, **effort.options())
            when = {"trial": result["episode"].values[0] + 1, "moment": result["moment"].values[0]}
            for signal in ("delta", "value"):
                tables.append(summary_of(result[signal]).assign(**when, signal=signal, lam=lam, model=model))
    table = pd.concat(tables)
    # An error belongs to the end of its step, and a value to the start.
    table["moment"] -= table["signal"] == "value"
    return {"signals": table.assign(time=0.4 * table["moment"])}


def _grid(data: Data, signal: str, lam: int, model: str) -> pd.DataFrame:
    return selected(data["signals"], signal=signal, lam=lam, model=model).pivot_table("mean", "trial", "moment")


def claims(data: Data) -> Iterator[Claim]:
    between = np.arange(1, DELAY)
    for model in MODELS:
        errors = _grid(data, "delta", 0, model)[between]
        centres = errors.mul(errors.index, axis=0).sum() / errors.sum()
        yield near(
            "Lambda 0: trials for the bump to move one step back",
            model,
            -np.polyfit(between, centres, 1)[0],
            1 / ALPHA,
            1,
        )
        errors = _grid(data, "delta", 1, model)
        yield at_most("Lambda 1: largest error between cue and reward", model, errors[between].abs().max().max(), 0.04)
        yield near("Lambda 1: error at the cue on trial 2", model, errors[0][2], ALPHA * GAMMA**DELAY, 0.03)
        for lam in (0, 1):
            gap = abs(_grid(data, "value", lam, model).loc[TRIALS, 0:] - GAMMA ** np.arange(DELAY)[::-1]).max()
            yield at_most(f"Lambda {lam}: gap of the final value to the discounted reward", model, gap, 0.03)


def draw(data: Data) -> Figure:
    figure = new_figure(12, 6.2)
    panels = figure.subplots(2, 4)
    for lam, row in enumerate(panels):
        for axes, model in zip(row, MODELS, strict=False):
            errors = _grid(data, "delta", lam, model)
            image = axes.pcolormesh(
                0.4 * errors.columns, errors.index, errors, cmap="magma", vmin=0, vmax=1, rasterized=True
            )
            finish(axes, f"{model}, lambda {lam}", "Time from cue (s)", "Trial")
        for axes, signal, name in zip(row[2:], ("delta", "value"), ("Error", "Value"), strict=True):
            for model, width in zip(MODELS, (3, 1.2), strict=True):
                for trial, curve in curves_of(data["signals"], "trial", signal=signal, lam=lam, model=model):
                    if style := {1: ":", 12: "--", TRIALS: "-"}.get(trial):
                        label = f"{model}, trial {trial}" if model == "spiking" or trial == TRIALS else None
                        band(axes, curve, "time", COLOURS[model], label, linewidth=width, linestyle=style)
            finish(axes, f"{name}, lambda {lam}", "Time from cue (s)", f"{name} (reward units)")
    figure.colorbar(image, ax=panels[:, :2], label="Error (reward units)", shrink=0.6)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper right", ncols=4, frameon=False)
    return figure
