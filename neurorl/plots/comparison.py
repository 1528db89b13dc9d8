"""The figure of a comparison."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import MaxNLocator

from neurorl.analysis.agreement import paired
from neurorl.analysis.comparison import Comparison
from neurorl.analysis.performance import Score
from neurorl.plots.grids import value_map
from neurorl.plots.style import COLOURS, GUIDE, band, finish, new_figure, points
from neurorl.plots.tables import summary_of
from neurorl.tasks.task import Task

MAX_POINTS = 20_000


def plot_comparison(comparison: Comparison) -> Figure:
    task = comparison.task
    figure = new_figure(11, 6.6 if isinstance(task, Task) else 3.6)
    heights = [1.1, 1] if isinstance(task, Task) else [1]
    top, *bottom = figure.subfigures(len(heights), 1, squeeze=False, height_ratios=heights).flat
    curves, *scatters = top.subplots(1, 3, width_ratios=[1.6, 1, 1])
    _learning_curves(curves, comparison)
    for axes, model in zip(scatters, comparison.replays, strict=True):
        _dopamine(axes, comparison, model)
    if isinstance(task, Task):
        values = {model: task.values(result["critic_weights"].values) for model, result in comparison.results.items()}
        if task.layout is None:
            _value_profiles(bottom[0].subplots(), task, values)
        else:
            _value_maps(bottom[0], task, values, task.layout)
    return figure


def _learning_curves(axes: Axes, comparison: Comparison) -> None:
    score = Score(comparison.task)
    for model, result in comparison.results.items():
        band(axes, summary_of(score.curve(result)), "position", COLOURS[model], model)
    if known := np.isfinite(comparison.optimum):
        axes.axhline(comparison.optimum, linestyle="--", label="optimum", **GUIDE)
    axes.axhline(comparison.chance, linestyle=":", label="chance", **GUIDE)
    if score.per_episode and known:  # a random walk can cost hundreds of times the shortest path
        axes.set_yscale("symlog", linthresh=abs(comparison.optimum) / 2 or 1, linscale=0.2)
    unit = "Episode" if "episodes" in result.attrs else "Step"
    finish(axes, f"{comparison.task.name}: mean and 95% interval", unit, score.name.capitalize(), legend=True)


def _dopamine(axes: Axes, comparison: Comparison, model: str) -> None:
    error, dopamine = paired(comparison.results[model], comparison.replays[model], "delta")
    shown = np.random.default_rng(0).choice(len(error), min(len(error), MAX_POINTS), replace=False)
    axes.scatter(error[shown], dopamine[shown], s=3, alpha=0.25, color=COLOURS[model], lw=0, rasterized=True)
    axes.axline((0, 0), slope=1, **GUIDE)
    row = comparison.table.loc[model]
    title = f"{model}: r = {row['dopamine_r']:.3f}, slope {row['dopamine_slope']:.2f}"
    finish(axes, title, "Replayed TD error (reward units)", "Dopamine signal (reward units)")


def _value_maps(figure: SubFigure, task: Task, learned: dict[str, np.ndarray], layout: np.ndarray) -> None:
    visited = (layout >= 0) & (task.reachable & ~task.terminal)[layout]
    maps = {model: np.where(visited, values.mean(0)[layout], np.nan) for model, values in learned.items()}
    low, high = np.nanmin(list(maps.values())), np.nanmax(list(maps.values()))
    panels = figure.subplots(1, len(maps))
    for axes, (model, values) in zip(panels, maps.items(), strict=True):
        image = value_map(axes, values, vmin=low, vmax=high)
        axes.plot(*np.nonzero((layout >= 0) & task.terminal[layout])[::-1], "x", color="0.3")
        finish(axes, f"{model}: mean final value", "Column (x marks a terminal state)", "Row")
    figure.colorbar(image, ax=panels, label="Value (reward units)", shrink=0.85)


def _value_profiles(axes: Axes, task: Task, learned: dict[str, np.ndarray]) -> None:
    states = np.flatnonzero(task.reachable & ~task.terminal)
    for shift, (model, values) in enumerate(learned.items(), -1):
        points(axes, states + 0.15 * shift, values[:, states].T, COLOURS[model], model)
    axes.set_xlim(states[0] - 1, states[-1] + 1)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    finish(axes, "Final values: mean and 95% interval", "State", "Value (reward units)", legend=True)
