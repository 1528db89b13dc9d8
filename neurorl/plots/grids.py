"""Maps of gridworlds."""

from typing import Any

import numpy as np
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
