"""What is each state worth, exactly?

Two cells of the top row jump down the grid and pay 10 and 5. Policy evaluation gives the values of the
random policy. Value iteration and policy iteration give the optimal ones, here and on Gymnasium's tables.

Source: Sutton and Barto's grid with two jumps at gamma 0.9, and Gymnasium's environments at gamma 0.99,
with expected values that were computed independently.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from neurorl.experiments.claims import Claim, Data, Effort, at_most, near
from neurorl.plots.grids import value_map
from neurorl.plots.style import finish, new_figure
from neurorl.plots.tables import selected
from neurorl.results import to_table
from neurorl.solution import METHODS, evaluate, solve

TOP_ROW = {
    "policy-evaluation": (3.309, 8.789, 4.428, 5.322, 1.492),
    **dict.fromkeys(METHODS, (21.977, 24.419, 21.977, 19.419, 17.477)),
}
START_VALUES = {"FrozenLake-v1": 0.542026, "FrozenLake8x8-v1": 0.414640, "Taxi-v4": 6.327464}


def run(effort: Effort) -> Data:
    grids = {"policy-evaluation": evaluate("jump-grid")} | {m: solve("jump-grid", method=m) for m in METHODS}
    solved = {(name, m): solve(f"gym:{name}", gamma=0.99, method=m) for name in START_VALUES for m in METHODS}
    starts = [(*key, float(s["value"] @ s["start"])) for key, s in solved.items()]
    return {
        "grid": pd.concat(to_table(solution).assign(method=method) for method, solution in grids.items()),
        "lake": to_table(solved["FrozenLake8x8-v1", "value-iteration"]),
        "starts": pd.DataFrame(starts, columns=["task", "method", "value"]),
    }


def claims(data: Data) -> Iterator[Claim]:
    for method, row in TOP_ROW.items():
        worst = abs(selected(data["grid"], method=method, row=0)["value"] - list(row)).max()
        yield at_most(f"Largest gap from a top row of {', '.join(map(str, row))}", method, worst, 0.0005)
    for task, method, value in data["starts"].to_numpy():
        yield near(f"Optimal start value of {task}", method, value, START_VALUES[task], 5e-7)


def draw(data: Data) -> Figure:
    figure = new_figure(12, 4)
    panels = {
        "Random policy": selected(data["grid"], method="policy-evaluation"),
        "Optimal policy": selected(data["grid"], method="value-iteration"),
        "FrozenLake 8x8, optimal (grey: terminal)": data["lake"],
    }
    for axes, (title, table) in zip(figure.subplots(1, 3), panels.items(), strict=True):
        values = table["value"].mask(table["terminal"]).to_numpy().reshape(table["row"].max() + 1, -1)
        figure.colorbar(value_map(axes, values), label="Value (reward units)", shrink=0.8)
        for (row, column), value in np.ndenumerate(values if len(values) == 5 else []):
            light = value > (values.min() + values.max()) / 2
            axes.text(column, row, f"{value:.1f}", ha="center", va="center", color="k" if light else "w")
        finish(axes, title, "Column", "Row")
    return figure
