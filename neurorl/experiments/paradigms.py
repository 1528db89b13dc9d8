"""Which model shows which conditioning paradigm?

Rescorla-Wagner sees a trial as one compound, so it cannot show second-order conditioning (B turns into
an inhibitor instead), and it never changes an absent cue, so it cannot show backward blocking. TD and the
networks know the order of cues and show the first. The Kalman filter tracks how the cues' weights covary
and shows the second. No model here shows both.

Source: the closed forms of the Rescorla-Wagner rule, at alpha 0.2. In overshadowing, B has salience 0.5.
Curves that coincide are drawn inside one another.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from neurorl.conditioning import MODELS, condition
from neurorl.experiments.claims import Claim, Data, Effort, at_least, at_most
from neurorl.plots.style import COLOURS, GUIDE, band, finish, new_figure
from neurorl.plots.tables import curves_of, summary_of


class Paradigm(NamedTuple):
    design: str
    effect: Callable[[pd.DataFrame], float]  # from mean strengths [trial, cue]
    least: float  # the effect that counts as shown
    missed_by: tuple[str, ...] = ()
    salience_b: float | None = None
    drawn: str = "AB"


PARADIGMS = {
    "Acquisition": Paradigm("40 A+", lambda v: v.A[40], 0.9),
    "Extinction": Paradigm("40 A+; 40 A-", lambda v: v.A[40] - v.A[80], 0.9),
    "Partial reinforcement": Paradigm("150 A+(p=0.5)", lambda v: 0.5 - abs(v.A[30:].mean() - 0.5), 0.45),
    # Without the first phase, B would reach 0.5.
    "Blocking": Paradigm("40 A+; 40 AB+", lambda v: 0.5 - v.B[80], 0.4),
    "Overshadowing": Paradigm("40 AB+", lambda v: min(1 - v.A[40], v.A[40] - v.B[40]), 0.2, salience_b=0.5),
    "Conditioned inhibition": Paradigm("60 A+, 60 AB-", lambda v: -v.B[120], 0.8),
    "Overexpectation": Paradigm("30 A+, 30 B+; 30 AB+", lambda v: v.A[60] - v.A[90], 0.4, drawn="A"),
    "Second-order conditioning": Paradigm(
        "40 A+; 8 B>A-", lambda v: v.B[48], 0.1, ("rescorla-wagner", "kalman"), drawn="B"
    ),
    "Backward blocking": Paradigm(
        "20 AB+; 30 A+", lambda v: v.B[20] - v.B[50], 0.1, ("rescorla-wagner", "td", "rate", "spiking")
    ),
}
N = np.arange(1, 41)
# Paradigm, cue, the trial before the first, and the strengths from then on.
CLOSED_FORMS = [
    ("Acquisition", "A", 0, 1 - 0.8**N),
    ("Extinction", "A", 40, (1 - 0.8**40) * 0.8**N),
    ("Blocking", "B", 40, 0.8**40 * (1 - 0.6**N) / 2),
    ("Overshadowing", "B", 0, (1 - 0.7**N) / 3),
    ("Overexpectation", "A", 60, 0.5 + (0.5 - 0.8**30) * 0.6 ** N[:30]),
]
WIDTHS = {"rescorla-wagner": 6.0, "td": 3.8, "rate": 2.4, "spiking": 1.0, "kalman": 1.4}


def run(effort: Effort) -> Data:
    tables = []
    for name, paradigm in PARADIGMS.items():
        settings: dict[str, Any] = {"salience_B": paradigm.salience_b} if paradigm.salience_b else {}
        for model in MODELS:
            strength = condition(paradigm.design, model, **effort.options(), **settings)["strength"]
            tables.append(summary_of(strength).assign(paradigm=name, model=model))
    return {"strengths": pd.concat(tables)}


def _means(data: Data, paradigm: str, model: str) -> pd.DataFrame:
    table = data["strengths"]
    return table[(table["paradigm"] == paradigm) & (table["model"] == model)].pivot_table("mean", "trial", "cue")


def claims(data: Data) -> Iterator[Claim]:
    for name, paradigm in PARADIGMS.items():
        for model in MODELS:
            verb, bound = ("missed", at_most) if model in paradigm.missed_by else ("shown", at_least)
            yield bound(f"{name} is {verb}", model, paradigm.effect(_means(data, name, model)), paradigm.least)
    for name, cue, start, expected in CLOSED_FORMS:
        gap = abs(_means(data, name, "rescorla-wagner")[cue].to_numpy()[start:] - expected).max()
        yield at_most(f"{name}: gap to the closed form", "rescorla-wagner", gap, 1e-9)
    for model, margin in (("rate", 0.02), ("spiking", 0.06)):
        # With cues in sequence, the networks' twin is TD; otherwise TD and Rescorla-Wagner are the same.
        twins = {name: "td" if ">" in paradigm.design else "rescorla-wagner" for name, paradigm in PARADIGMS.items()}
        gap = max(
            (_means(data, name, model) - _means(data, name, twin)).abs().max().max() for name, twin in twins.items()
        )
        yield at_most("Largest gap to the algorithm, for any cue and trial", model, gap, margin)


def draw(data: Data) -> Figure:
    figure = new_figure(11, 11)
    top, bottom = figure.subfigures(2, 1, squeeze=False, height_ratios=[3.3, 1]).flat
    for axes, (name, paradigm) in zip(top.subplots(3, 3).flat, PARADIGMS.items(), strict=True):
        for model, width in WIDTHS.items():
            for cue, curve in curves_of(data["strengths"], "cue", paradigm=name, model=model):
                if cue not in paradigm.drawn:
                    continue
                band(axes, curve, "trial", COLOURS[model], linewidth=width)
                if model == "td":
                    end = curve.iloc[-1]
                    axes.annotate(cue, (end["trial"], end["mean"]), (6, 2), textcoords="offset points")
        axes.axhline(0, **GUIDE)
        finish(axes, f"{name}\n{paradigm.design}", "Trial", "Strength (reward units)")
    keys = [Line2D([], [], color=COLOURS[model], linewidth=width) for model, width in WIDTHS.items()]
    top.legend(keys, WIDTHS, loc="outside upper center", ncols=5, frameon=False)

    axes = bottom.subplots()
    shown = [[p.effect(_means(data, name, model)) >= p.least for model in MODELS] for name, p in PARADIGMS.items()]
    table = axes.table(
        [["shows" if yes else "misses" for yes in row] for row in shown],
        [["#DDEEE6" if yes else "white" for yes in row] for row in shown],
        rowLabels=list(PARADIGMS), colLabels=list(MODELS), cellLoc="center", bbox=Bbox([[0.25, 0], [0.95, 0.95]]),
    )  # fmt: skip
    for cell in table.get_celld().values():
        cell.set_edgecolor("0.8")
    axes.set_axis_off()
    return figure
