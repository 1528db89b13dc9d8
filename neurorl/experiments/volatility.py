"""Should a changeable world be learned faster?

In the gambling task the better machine swaps every 17 trials or so, or every 34. The learning rate that earns
most is higher when swaps are frequent. A Bayesian learner that infers how often chances change finds that by
itself if it knows that the odds are 70 to 30. If it must also infer the odds, it does not: in 135 trials, fast
swaps look much like two even machines. Its rate is how far an estimate moves for each unit of error.

Source: the lecture's gambling task. Both learners update both machines, as exactly one pays on each trial.
Rescorla-Wagner chooses greedily.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.figure import Figure

from neurorl.analysis.performance import Score
from neurorl.experiments.claims import Claim, Data, Effort, at_least, near
from neurorl.plots.style import COLOURS, band, finish, new_figure
from neurorl.plots.tables import curves_of, summary_of
from neurorl.simulation import simulate
from neurorl.tasks.bandits import GAMBLING_BLOCKS, gambling

ALPHAS = np.arange(1, 15) / 20
STYLES = {"high": "-", "low": "--"}
KNOWLEDGE: dict[str, dict[str, Any]] = {"knows the odds": {"chance": 0.7}, "infers the odds": {}}
BIN = 15


def _learning_rates(result: xr.Dataset) -> xr.DataArray:
    """From trials whose choice is repeated, so that the next error reveals the new estimate."""
    estimate, action = result["reward"] - result["delta"], result["action"]
    moved, delta = estimate.shift(step=-1) - estimate, result["delta"].where(action.shift(step=-1) == action)
    sums = xr.Dataset({"moved": moved * delta, "error": delta**2}).coarsen(step=BIN).sum()
    return sums["moved"] / sums["error"]


def run(effort: Effort) -> Data:
    earned, rates, options = [], [], effort.options(4000, 40_000)
    for volatility in GAMBLING_BLOCKS:
        task = gambling(volatility)
        for alpha in ALPHAS:
            result = simulate(task, "rescorla-wagner", alpha=alpha, alpha_unchosen=alpha, beta=1e6, q0=0.5, **options)
            scores = xr.DataArray(Score(task).by_agent(result), dims="agent").expand_dims(alpha=[alpha])
            earned.append(summary_of(scores).assign(volatility=volatility))
        for learner, known in KNOWLEDGE.items():
            result = simulate(task, "volatility", beta=20, opposed=True, **known | options)
            inferred = summary_of(_learning_rates(result).dropna("agent"))
            rates.append(inferred.assign(volatility=volatility, learner=learner))
    return {"earned": pd.concat(earned), "rates": pd.concat(rates)}


def claims(data: Data) -> Iterator[Claim]:
    best = data["earned"].pivot(index="alpha", columns="volatility", values="mean").idxmax()
    late = data["rates"].query("step > 60").pivot_table("mean", "learner", "volatility")
    known, unknown = (late["high"] / late["low"])[list(KNOWLEDGE)]
    yield at_least("Best learning rate, high less low volatility", "rescorla-wagner", best["high"] - best["low"], 0.04)
    yield at_least("Learning rate after 60 trials, high / low volatility: odds known", "volatility", known, 1.05)
    yield near("The same with the odds unknown: no effect", "volatility", unknown, 1, 0.07)


def draw(data: Data) -> Figure:
    figure = new_figure(12, 3.8)
    left, *others = figure.subplots(1, 3)
    for volatility, curve in curves_of(data["earned"], "volatility"):
        band(left, curve, "alpha", COLOURS["rescorla-wagner"], f"{volatility} volatility", linestyle=STYLES[volatility])
        left.plot(*curve.iloc[curve["mean"].argmax()][["alpha", "mean"]], "kv")
    finish(left, "Rescorla-Wagner; the best rate is marked", "Learning rate", "Reward per trial", legend=True)
    for axes, learner in zip(others, KNOWLEDGE, strict=True):
        for volatility, curve in curves_of(data["rates"], "volatility", learner=learner):
            band(axes, curve, "step", COLOURS["volatility"], f"{volatility} volatility", linestyle=STYLES[volatility])
        finish(axes, f"A Bayesian learner that {learner}", "Trial", "Learning rate", legend=True)
    return figure
