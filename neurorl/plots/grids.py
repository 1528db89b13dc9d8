"""Maps of gridworlds."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator

from neurorl.tasks.task import Task


def value_map(axes: Axes, values: np.ndarray, colours: str = "viridis", **limits: Any) -> AxesImage:
    """Cells [row, column]; those that are NaN are grey."""
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    return axes.imshow(values, colormaps[colours].with_extremes(bad="0.85"), **limits)


def floor_plan(axes: Axes, task: Task) -> None:
    """Cells that no agent can stand on are dark; starts and terminal states are marked."""
    assert task.layout is not None
    inside = task.layout >= 0
    value_map(axes, ~(inside & task.reachable[task.layout]), "Greys", vmin=-0.1, vmax=1.6)
    for mark, states in (("S", task.start > 0), ("G", task.terminal)):
        for row, column in np.argwhere(inside & states[task.layout]):
            axes.text(column, row, mark, ha="center", va="center", weight="bold")


def draw_learned(axes: Axes, table: pd.DataFrame, paths: pd.DataFrame | None = None) -> AxesImage:
    """A `learned_map` as colours and arrows, with `last_paths` over it."""
    values = np.full((table["row"].max() + 1, table["column"].max() + 1), np.nan)
    values[table["row"], table["column"]] = table["value"]
    image, every = value_map(axes, values), 1 + max(values.shape) // 16
    shown = table[(table["row"] % every == 0) & (table["column"] % every == 0)].dropna()
    arrows = (shown[name] for name in ("column", "row", "right", "down"))
    axes.quiver(*arrows, angles="xy", scale_units="xy", scale=1.3 / every, pivot="middle", color="w", width=0.005)
    for _, path in () if paths is None else paths.groupby("agent"):
        axes.plot(path["column"], path["row"], color="#FF7744", linewidth=1.2, marker="o", markevery=[0], markersize=4)
    return image
