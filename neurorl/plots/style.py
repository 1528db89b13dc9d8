"""One look for every figure."""

from collections.abc import Iterable
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neurorl.analysis.performance import mean_and_margin

# From the palettes of Okabe and Ito and of Paul Tol, which are made for colour-blind readers.
COLOURS = {
    "actor-critic": "#000000",
    "opal": "#555599",
    "rate": "#0072B2",
    "spiking": "#D55E00",
    "rescorla-wagner": "#88CCAA",
    "td": "#444444",
    "kalman": "#CC79A7",
    "sample-average": "#332288",
    "ucb": "#999933",
    "gradient-bandit": "#44AA99",
    "monte-carlo-prediction": "#E69F00",
    "sarsa": "#56B4E9",
    "expected-sarsa": "#009E73",
    "q-learning": "#882255",
    "dyna-q": "#117733",
    "model-based": "#AA4499",
    "hybrid": "#6699CC",
    "volatility": "#997700",
    "deep-actor-critic": "#004488",
}
GUIDE: dict[str, Any] = {"color": "0.55", "linewidth": 0.9, "zorder": 1}


class ShownFigure(Figure):
    """Notebooks display it without pyplot."""

    def _repr_png_(self) -> bytes:
        self.savefig(image := BytesIO(), format="png")
        return image.getvalue()


def new_figure(width: float, height: float) -> Figure:
    return ShownFigure(figsize=(width, height), layout="constrained")


def finish(axes: Axes, title: str, x: str, y: str, legend: bool | str = False) -> None:
    axes.set_title(title, loc="left", fontsize=10, parse_math=False)
    axes.set(xlabel=x, ylabel=y)
    axes.spines[["top", "right"]].set_visible(False)
    if legend:
        axes.legend(frameon=False, fontsize=9, loc="best" if legend is True else legend)  # type: ignore[call-overload]


def band(axes: Axes, curve: pd.DataFrame, x: str, colour: Any, label: str | None = None, **line: Any) -> None:
    """A curve's `mean` over its column x, with its `margin` as a band."""
    mean, margin = curve["mean"], curve["margin"]
    axes.plot(curve[x], mean, **{"color": colour, "label": label, "linewidth": 1.4} | line)
    axes.fill_between(curve[x], mean - margin, mean + margin, color=colour, alpha=0.2, linewidth=0)


def points(axes: Axes, x: Any, samples: Iterable[np.ndarray], colour: Any, label: str | None = None) -> None:
    """The mean of the agents at each x, with its 95% interval. TD's are rings, for a network's to lie in."""
    mean, margin = np.array([mean_and_margin(np.asarray(agents)) for agents in samples]).T
    look = {"markersize": 9, "fillstyle": "none"} if colour == COLOURS["td"] else {"markersize": 4}
    axes.errorbar(x, mean, margin, fmt="o", color=colour, label=label, **look)
