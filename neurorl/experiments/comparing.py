"""The circuit experiments' common method: a comparison as tidy tables, and its claims and curves."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes

from neurorl.analysis.comparison import Comparison
from neurorl.analysis.performance import Score
from neurorl.experiments.claims import Claim, Data, at_least, near
from neurorl.plots.style import COLOURS, GUIDE, band
from neurorl.plots.tables import curves_of, selected, summary_of


def tables_of(comparisons: dict[str, Comparison]) -> Data:
    """`agreement` and `curves`, with each comparison's name in the column `case`."""
    agreement, curves = [], []
    for case, one in comparisons.items():
        agreement.append(one.table.reset_index().assign(case=case, chance=one.chance, optimum=one.optimum))
        curves += [summary_of(Score(one.task).curve(run)).assign(case=case, model=m) for m, run in one.results.items()]
    return {"agreement": pd.concat(agreement), "curves": pd.concat(curves)}


def agrees(data: Data, case: str, share: float = 0.85) -> Iterator[Claim]:
    for row in selected(data["agreement"], case=case).dropna(subset="dopamine_r").itertuples():
        yield at_least(f"{case}: dopamine against the replayed error, r", row.model, row.dopamine_r, 0.85)
        yield near(f"{case}: its slope", row.model, row.dopamine_slope, 1, 0.1)
        yield at_least(f"{case}: share of the algorithm's gain over chance", row.model, row.share, share)


def draw_curves(axes: Axes, data: Data, case: str) -> None:
    for model, curve in curves_of(data["curves"], "model", case=case):
        band(axes, curve, "position", COLOURS[model], model)
    for name, level in selected(data["agreement"], case=case).iloc[0][["optimum", "chance"]].dropna().items():
        axes.axhline(level, linestyle=":" if name == "chance" else "--", label=name, **GUIDE)
