"""`plot`: the obvious figure of any result or task."""

import os
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neurorl.analysis.comparison import Comparison
from neurorl.analysis.maps import last_paths, learned_map
from neurorl.errors import InputError
from neurorl.plots.comparison import plot_comparison
from neurorl.plots.fits import plot_groups
from neurorl.plots.grids import draw_learned, floor_plan, value_map
from neurorl.plots.style import COLOURS, band, finish, new_figure
from neurorl.plots.tables import curves_of, summary_of
from neurorl.results import load
from neurorl.tasks.task import Task

CURVE_POINTS, RASTER_STEPS, MAX_PANELS = 50, 12, 24


def plot(thing: Any) -> Figure:
    """Draw a result, the path of a saved one, a comparison or a task."""
    thing = load(thing) if isinstance(thing, str | os.PathLike) else thing
    if isinstance(thing, Comparison):
        return plot_comparison(thing)
    if isinstance(thing, Task):
        return _task(thing)
    kinds = {"run": _run, "conditioning": _run, "solution": _solution, "fit": plot_groups, "sweep": _sweep}
    if getattr(thing, "attrs", {}).get("kind") not in kinds:
        raise InputError("only a neurorl result, a comparison or a task with tables can be plotted")
    return kinds[thing.attrs["kind"]](thing)  # type: ignore[operator]


def _run(result: xr.Dataset) -> Figure:
    first = _strengths if "strength" in result else _errors if result.attrs["task"] == "choices" else _rewards
    mapped = "layout" in result and ("q" in result or "critic_weights" in result)
    panels = [first, *[_map] * mapped, *[_raster] * ("spike_time" in result)]
    figure = new_figure(1 + 4.5 * len(panels), 3.8)
    for axes, draw in zip(figure.subplots(1, len(panels), squeeze=False).flat, panels, strict=True):
        draw(axes, result)
    return figure


def _title(result: xr.Dataset) -> str:
    return f"{result.attrs['model']} on {result.attrs['task'][:50]}"


def _rewards(axes: Axes, result: xr.Dataset) -> None:
    reward = result["reward"].isel(step=slice(int(result["reward"].count("step").min())))
    binned = reward.coarsen(step=max(1, reward.sizes["step"] // CURVE_POINTS), boundary="trim").mean()
    band(axes, summary_of(binned), "step", COLOURS.get(result.attrs["model"], "k"))
    finish(axes, _title(result), "Step", "Reward per step")


def _errors(axes: Axes, result: xr.Dataset) -> None:
    band(axes, summary_of(result["delta"]), "step", COLOURS[result.attrs["model"]])
    finish(axes, f"{result.attrs['model']} as {result.attrs['subject']}", "Choice", "Dopamine signal (reward units)")


def _strengths(axes: Axes, result: xr.Dataset) -> None:
    for k, (cue, curve) in enumerate(curves_of(summary_of(result["strength"]), "cue")):
        band(axes, curve, "trial", COLOURS[result.attrs["model"]], cue, linestyle=("-", "--", ":", "-.")[k % 4])
    finish(axes, _title(result), "Trial", "Strength (reward units)", legend=result.sizes["cue"] > 0)


def _map(axes: Axes, result: xr.Dataset) -> None:
    axes.figure.colorbar(draw_learned(axes, learned_map(result), last_paths(result, 3)), label="Value (reward units)")
    finish(axes, "Value, policy and last paths", "Column", "Row")


def _raster(axes: Axes, result: xr.Dataset) -> None:
    agent = int(result["recorded_agent"][0])
    spikes = result[["spike_time", "spike_neuron", "spike_population", "spike_agent"]].to_dataframe()
    spikes = spikes[
        (spikes["spike_agent"] == agent) & (result["population"].values == "dopamine")[spikes["spike_population"]]
    ]
    steps = result["reward"].sel(agent=agent).dropna("step")[-RASTER_STEPS:]
    spikes = spikes[spikes["spike_time"] >= int(steps["step"][0]) * result.attrs["step_duration"]]
    axes.scatter(spikes["spike_time"], spikes["spike_neuron"], s=2, color=COLOURS["spiking"], linewidths=0)
    finish(axes, f"Agent {agent}'s last steps", "Time (s)", "Dopamine neuron")


def _solution(result: xr.Dataset) -> Figure:
    axes = (figure := new_figure(5.5, 4)).subplots()
    title, value = (
        f"{result.attrs['task']}: {result.attrs['policy']} policy",
        result["value"].where(~result["terminal"]),
    )
    if "row" in result:
        grid = np.full((int(result["row"].max()) + 1, int(result["column"].max()) + 1), np.nan)
        grid[result["row"], result["column"]] = value
        figure.colorbar(value_map(axes, grid), label="Value (reward units)")
        finish(axes, title, "Column", "Row")
    else:
        axes.plot(value, "k.")
        finish(axes, title, "State", "Value (reward units)")
    return figure


def _task(task: Task) -> Figure:
    axes = (figure := new_figure(5.5, 4)).subplots()
    if task.layout is not None:
        floor_plan(axes, task)
        finish(axes, task.name, "Column", "Row")
        return figure
    means, live = (task.probability * task.reward).sum(-1), np.flatnonzero(~task.terminal)
    if len(live) == 1:
        axes.plot(
            means[task.epochs(1, task.default_steps)[0], live[0]], label=[f"action {a}" for a in range(task.n_actions)]
        )
        finish(axes, task.name, "Step", "Mean reward", legend=task.n_actions <= 10)
    else:
        figure.colorbar(value_map(axes, np.where(task.allowed, means[0], np.nan).T, aspect="auto"), label="Mean reward")
        finish(axes, task.name, "State", "Action")
    return figure


def _sweep(result: xr.Dataset) -> Figure:
    """Heat maps over the last two things that vary, with a panel for each combination of the others."""
    means = result["score"].mean("agent")
    dims = sorted(means.dims[1:], key=lambda dim: means.sizes[dim] > 1)
    *others, y, x = [*dims[:-2], "task", *dims[-2:]] if len(dims) > 1 else ["task", *dims]
    places = list(product(*(range(means.sizes[dim]) for dim in others)))
    if len(places) > MAX_PANELS:
        raise InputError(f"this sweep would need {len(places)} panels; select part of it with .sel to plot")
    columns = min(len(places), 3)
    figure = new_figure(1 + 4 * columns, 3.4 * -(-len(places) // columns))
    for k, place in enumerate(places, 1):
        at, axes = dict(zip(others, place, strict=True)), figure.add_subplot(-(-len(places) // columns), columns, k)
        table = pd.DataFrame(means.isel(at).transpose(y, x).to_pandas())
        label = " or ".join(np.unique(result["measure"].isel(at))).capitalize()
        figure.colorbar(axes.imshow(table, origin="lower", aspect="auto"), label=label)
        axes.set_xticks(range(table.shape[1]), map(str, table.columns), parse_math=False)
        axes.set_yticks(range(table.shape[0]), map(str, table.index), parse_math=False)
        names = [
            str(means[dim].values[i]) if dim in ("task", "model") else f"{dim} {means[dim].values[i]}"
            for dim, i in at.items()
        ]
        finish(axes, ", ".join(names), str(x), str(y))
    return figure
