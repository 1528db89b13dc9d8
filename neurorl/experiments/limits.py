"""Where does the network stop matching the algorithm?

Fewer cells make dopamine noisier, though learning hardly suffers. A low baseline leaves little room for negative
errors. If dopamine neurons simply fall silent, those errors are clipped: punishments then teach agents to do worse
than chance, and rewards teach less. A higher baseline removes the failure, and so do pauses that last longer for
deeper errors, as long as there is any baseline at all.

Source: the tabular actor-critic on the same gridworlds. The failure under punishment was reported for another
spiking actor-critic by Potjans, Diesmann and Morrison 2011. Gain is the same at every baseline.
"""

from collections.abc import Iterator
from itertools import product
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from neurorl.analysis.agreement import agreement
from neurorl.analysis.performance import Score, share_of_gain
from neurorl.analysis.replay import replay
from neurorl.experiments.claims import Claim, Data, Effort, at_least, at_most
from neurorl.plots.style import COLOURS, GUIDE, finish, new_figure
from neurorl.plots.tables import curves_of
from neurorl.simulation import simulate
from neurorl.tasks.grids import gridworld

TASKS = {"rewards": gridworld(), "punishments": gridworld(goal_reward=0, step_cost=1)}
BASELINES, CELLS, STEPS = (0.0, 0.5, 1.5, 3.0, 6.0), (8, 24, 64), 1500


def run(effort: Effort) -> Data:
    options, rows = effort.options(16, 64), []
    circuits: list[dict[str, Any]] = [
        *({"dopamine_rate": rate, "long_pauses": pauses} for rate, pauses in product(BASELINES, (True, False))),
        *({"dopamine_cells": cells, "value_cells": cells // 2} for cells in CELLS[:-1]),
    ]
    for sign, task in TASKS.items():
        score = Score(task)
        reference = score.by_agent(simulate(task, steps=STEPS, **effort.options(256, 1024)))
        for circuit in circuits:
            result = simulate(task, "spiking", steps=STEPS, **circuit, **options)
            share, margin = share_of_gain(score.by_agent(result), reference, score.of_policy(STEPS))
            varied = {name: result.attrs[name] for name in ("dopamine_rate", "long_pauses", "dopamine_cells")}
            rows.append(
                {"sign": sign, **varied, "share": share, "margin": margin, **agreement(result, replay(result), task)}
            )
    return {"agreement": pd.DataFrame(rows)}


def claims(data: Data) -> Iterator[Claim]:
    table = data["agreement"].set_index(["sign", "dopamine_cells", "dopamine_rate", "long_pauses"])
    share, r = table["share"], table["dopamine_r"]
    yield at_most("Punishments, 1.5 Hz, clipped: share of the gain", "spiking", share["punishments", 64, 1.5, 0], 0)
    yield at_least("Punishments, 1.5 Hz, long pauses: the same", "spiking", share["punishments", 64, 1.5, 1], 0.85)
    yield at_least("Punishments, 6 Hz, clipped: the same", "spiking", share["punishments", 64, 6, 0], 0.85)
    yield at_least("Punishments, 6 Hz, long pauses: the same", "spiking", share["punishments", 64, 6, 1], 0.85)
    yield at_least(
        "Rewards: fall in r from 64 to 8 dopamine cells", "spiking", r["rewards", 64, 6, 1] - r["rewards", 8, 6, 1], 0.1
    )


def draw(data: Data) -> Figure:
    figure, table = new_figure(12, 6.5), data["agreement"]
    panels = figure.subplots(2, 3, sharey="row")
    by_size = table.query("dopamine_rate == 6 and long_pauses == 1").sort_values("dopamine_cells")
    columns = [(by_size, "dopamine_cells", "sign", "Population size")] + [
        (rows, "dopamine_rate", "long_pauses", f"Only {sign}")
        for sign, rows in curves_of(table, "sign", dopamine_cells=64)
    ]
    for (top, bottom), (rows, x, by, title) in zip(panels.T, columns, strict=True):
        for style, (key, own) in zip(("o-", "s--"), curves_of(rows, by), strict=True):
            look = {
                "color": COLOURS["spiking"],
                "label": {1: "long pauses", 0: "clipped"}.get(key, key),
                "markersize": 4,
            }
            top.errorbar(own[x], own["share"], own["margin"], fmt=style, **look)
            bottom.plot(own[x], own["dopamine_r"], style, **look)
        top.axhline(1, **GUIDE)
        finish(top, title, "", "Share of the algorithm's gain", legend="lower right")
        finish(
            bottom,
            "",
            "Baseline (Hz)" if by != "sign" else "Dopamine cells (twice the value cells)",
            "Dopamine against the error, r",
        )
    for axes in panels.flat:
        axes.label_outer()
    return figure
