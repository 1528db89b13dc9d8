"""One look for every figure."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from neurorl.analysis.performance import mean_and_margin

# From the Okabe-Ito palette, which stays distinct with any common colour blindness.
COLOURS = {"actor-critic": "#000000", "rate": "#0072B2", "spiking": "#D55E00"}
GUIDE: dict[str, Any] = {"color": "0.45", "linewidth": 0.9, "zorder": 1}


def finish(axes: Axes, title: str, x: str, y: str) -> None:
    axes.set_title(title, loc="left", fontsize=10, parse_math=False)
    axes.set(xlabel=x, ylabel=y)
    axes.spines[["top", "right"]].set_visible(False)


def band(axes: Axes, x: np.ndarray, samples: np.ndarray, model: str) -> None:
    """The mean of samples [agent, x], with its 95% confidence band."""
    mean, margin = mean_and_margin(samples)
    axes.plot(x, mean, color=COLOURS[model], label=model, linewidth=1.4)
    axes.fill_between(x, mean - margin, mean + margin, color=COLOURS[model], alpha=0.2, linewidth=0)
