"""Dopamine spikes on probe trials: a raster, a histogram and the TD error, in a column for each probe."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from neurorl.analysis.performance import mean_and_margin
from neurorl.plots.style import COLOURS, GUIDE, finish, new_figure, points
from neurorl.plots.tables import curves_of, selected
from neurorl.tasks.designs import parse_design

STEP, BIN = 0.4, 0.04  # s


def with_summary(panels: int) -> tuple[Figure, SubFigure, list[Axes]]:
    """A figure with room for rasters, and panels at their side."""
    figure = new_figure(13, 5.5)
    left, right = figure.subfigures(1, 2, squeeze=False, width_ratios=[3.4, 1]).flat
    return figure, left, list(right.subplots(panels, squeeze=False).flat)


def raster_columns(figure: Figure | SubFigure, data: dict[str, pd.DataFrame], probes: dict[str, str]) -> None:
    panels = figure.subplots(3, len(probes), sharex=True, sharey="row", height_ratios=[1.3, 1, 1])
    for column, (name, kind) in zip(panels.T, probes.items(), strict=True):
        raster, histogram, error = column
        spikes, trial = selected(data["spikes"], probe=name), parse_design(kind).types[0]
        first = selected(spikes, repeat=0)
        raster.scatter(first["time"], first["neuron"], s=2.5, color=COLOURS["spiking"], linewidths=0, rasterized=True)
        _histogram(histogram, spikes)
        for model in ("td", "spiking"):
            moments = dict(iter(curves_of(data["errors"], "moment", probe=name, model=model)))
            samples = [steps["delta"].to_numpy() for steps in moments.values()]
            points(error, STEP * np.array(list(moments)), samples, COLOURS[model], model)
        error.axhline(0, **GUIDE)
        error.margins(y=0.15)
        events = {"cue": 0.0} if trial.cues else {}
        events["reward" if trial.reward else "no reward"] = STEP * trial.reward_time
        for event, time in events.items():
            side = "right" if event == "cue" else "left"
            raster.text(time, 1.01, event, transform=raster.get_xaxis_transform(), ha=side, fontsize=8, color="0.3")
            for axes in column:
                axes.axvline(time, linestyle=":", **GUIDE)
        labels = ("Dopamine neuron (one trial)", "Rate (Hz)", "Error (reward units)")
        for axes, label in zip(column, labels, strict=True):
            finish(axes, f"{name}\n" * (axes is raster), "Time (s)", label)
            axes.label_outer()
    figure.legend(*error.get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)


def _histogram(axes: Axes, spikes: pd.DataFrame) -> None:
    """The mean over neurons and repeats, with its 95% interval over repeats."""
    edges = BIN * np.arange(np.ceil(spikes["time"].min() / BIN), np.floor(spikes["time"].max() / BIN) + 1)
    counts = np.array([np.histogram(trial["time"] + 1e-6, edges)[0] for _, trial in spikes.groupby("repeat")])
    mean, margin = mean_and_margin(counts / (BIN * (spikes["neuron"].max() + 1)))
    axes.stairs(mean, edges, fill=True, color=COLOURS["spiking"], alpha=0.75)
    axes.vlines(edges[1:] - BIN / 2, np.maximum(0, mean - margin), mean + margin, color="0.2", linewidth=0.4)
