"""Can dopamine neurons learn a whole distribution of rewards?

Each channel has its own value and dopamine neurons, and scales positive and negative errors differently.
An optimistic channel needs a large reward before it fires above baseline. The reversal points are
expectiles, and together they give back the distribution.

Source: the exact expectiles of a task with seven reward sizes, from the recordings analysed by Dabney and
others 2020. The algorithm is expectile TD.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure
from scipy.stats import spearmanr, wasserstein_distance

from neurorl.analysis.expectiles import decode_expectiles, expectiles, reversal_points
from neurorl.conditioning import condition
from neurorl.experiments.claims import Claim, Data, Effort, at_least, at_most
from neurorl.plots.style import COLOURS, GUIDE, finish, new_figure, points
from neurorl.plots.tables import curves_of

SIZES, COUNTS = np.array([0.1, 0.3, 1.2, 2.5, 5, 10, 20]), np.array([67, 90, 148, 154, 313, 151, 77])
ASYMMETRIES = np.linspace(0.04, 0.96, 16).round(3)
CANDIDATES = np.linspace(0, 22, 45)


def run(effort: Effort) -> Data:
    design = ", ".join(f"{count} A+(r={size})" for count, size in zip(COUNTS, SIZES, strict=True))
    reversals, responses = [], []
    for model in ("td", "spiking"):
        result = condition(design, model, asymmetry=ASYMMETRIES.tolist(), alpha=0.03, **effort.options(4, 32))
        reversals.append(
            pd.DataFrame({"asymmetry": result["asymmetry"], "point": reversal_points(result), "model": model})
        )
        steps = result[["reward", "delta", "asymmetry"]].isel(step=slice(500, None)).to_dataframe()
        responses.append(steps.groupby(["asymmetry", "reward"], as_index=False)["delta"].mean().assign(model=model))
    return {"reversals": pd.concat(reversals), "responses": pd.concat(responses)}


def _decoded(reversals: pd.DataFrame) -> np.ndarray:
    return decode_expectiles(ASYMMETRIES, reversals.groupby("asymmetry")["point"].mean(), CANDIDATES)


def claims(data: Data) -> Iterator[Claim]:
    exact = expectiles(SIZES, COUNTS / 1000, ASYMMETRIES)
    for model, rows in curves_of(data["reversals"], "model"):
        yield at_least(
            "Rank correlation of reversal point and asymmetry",
            model,
            spearmanr(rows["asymmetry"], rows["point"])[0],
            0.9,
        )
        worst = abs(rows.groupby("asymmetry")["point"].mean() - exact).max() / np.ptp(SIZES)
        yield at_most("Largest gap from the exact expectile, as a share of the range", model, worst, 0.1)
        distance = wasserstein_distance(CANDIDATES, SIZES, _decoded(rows), COUNTS)
        yield at_most(
            "Earth mover's distance of the decoded distribution; the mean alone has 3.5", model, distance, 1.2
        )
    errors = data["responses"].pivot_table("delta", ["asymmetry", "reward"], "model")
    yield at_most(
        "Largest gap between dopamine and expectile TD's error",
        "spiking",
        abs(errors["td"] - errors["spiking"]).max(),
        0.5,
    )


def draw(data: Data) -> Figure:
    figure = new_figure(12, 3.8)
    responses, reversals, decoded = figure.subplots(1, 3)
    for tau, rows in list(curves_of(data["responses"], "asymmetry", model="spiking"))[::5]:
        responses.plot(
            rows["reward"], rows["delta"], "o-", color=colormaps["cividis"](tau), label=f"asymmetry {tau:.2f}", ms=3
        )
    responses.axhline(0, **GUIDE)
    reversals.plot(ASYMMETRIES, expectiles(SIZES, COUNTS / 1000, ASYMMETRIES), label="exact expectile", **GUIDE)
    decoded.stairs(np.r_[0, COUNTS.cumsum() / 1000], np.r_[0, SIZES, 22], baseline=None, label="true", **GUIDE)
    for model, rows in curves_of(data["reversals"], "model"):
        points(reversals, ASYMMETRIES, [own["point"] for _, own in rows.groupby("asymmetry")], COLOURS[model], model)
        decoded.step(CANDIDATES, _decoded(rows).cumsum(), where="post", color=COLOURS[model], label=model)
    finish(responses, "Spiking channels", "Reward", "Dopamine signal (reward units)", legend=True)
    finish(reversals, "Reversal points", "Asymmetry", "Reward", legend=True)
    finish(decoded, "Decoded distribution", "Reward", "Cumulative probability", legend=True)
    return figure
