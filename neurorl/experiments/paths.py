"""The grid experiments' common method: learning curves by episode, and the paths that greedy agents take."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from neurorl.analysis.performance import by_episode
from neurorl.experiments.claims import Data, Effort
from neurorl.plots.tables import summary_of
from neurorl.simulation import simulate
from neurorl.tasks.task import Task

LONGEST_PATH = 100


def learn_paths(task: Task, learners: dict[str, dict[str, Any]], episodes: int, effort: Effort) -> Data:
    """`learners` maps names to a model and its settings. A path that goes in circles is cut off at 100 steps."""
    assert task.layout is not None
    places, tables = np.argwhere(task.layout >= 0), []
    for name, settings in learners.items():
        result = simulate(task, episodes=episodes, **effort.options(300, 1000), **settings)
        states = _greedy_states(task, result["q"].values)
        lengths = (~task.terminal[states]).sum(1)
        typical = np.argsort(lengths)[len(lengths) // 2]
        episodes_of = by_episode(result)
        parts = {
            **{measure: summary_of(episodes_of[measure]) for measure in ("steps", "return")},
            "greedy": pd.DataFrame({"length": lengths}),
            "path": pd.DataFrame(places[states[typical, : lengths[typical] + 1]], columns=["row", "column"]),
        }
        tables.append({title: part.assign(learner=name) for title, part in parts.items()})
    return {title: pd.concat(table[title] for table in tables) for title in tables[0]}


def _greedy_states(task: Task, q: np.ndarray) -> np.ndarray:
    states = [np.full(len(q), task.start.argmax())]
    while len(states) < LONGEST_PATH:
        states.append(task.next_state[0, states[-1], q[np.arange(len(q)), states[-1]].argmax(1), 0])
    return np.array(states).T


def draw_path(axes: Axes, path: pd.DataFrame, colour: str, label: str, shift: float = 0.0) -> None:
    axes.plot(path["column"] + shift, path["row"] + shift, color=colour, label=f"{label}: {len(path) - 1} steps", lw=2)
