"""Gridworlds. States number the cells that are not walls, row by row."""

from typing import Any

import numpy as np

from neurorl import checks
from neurorl.errors import InputError
from neurorl.tasks.maps import parse_map
from neurorl.tasks.task import Task

MOVES = np.array([(-1, 0), (0, 1), (1, 0), (0, -1)])  # up, right, down, left
STEPS_PER_STATE = 10


def from_map(
    text: str,
    /,
    goal_reward: float = 1.0,
    pit_reward: float = -1.0,
    cliff_reward: float = -100.0,
    step_cost: float = 0.0,
    slip: float = 0.0,
    time_limit: int | None = None,
) -> Task:
    """A gridworld from a text map."""
    cells = parse_map(text)
    kind = cells[cells != "#"]
    layout = np.full(cells.shape, -1)
    layout[cells != "#"] = states = np.arange(len(kind))
    places = np.argwhere(layout >= 0)
    starts = kind == ("S" if "S" in kind else ".")
    if not starts.any():
        raise InputError("the map has no cell to start from")

    # Each move is listed with the two sideways slips that it may become.
    checks.number("slip", slip, 0, 1)
    turns, chances = ([0, 1, 3], [1 - slip, slip / 2, slip / 2]) if slip else ([0], [1.0])
    aim = places[:, None, None] + MOVES[(np.arange(4)[:, None] + turns) % 4] + 1
    entered = np.pad(layout, 1, constant_values=-1)[aim[..., 0], aim[..., 1]]
    entered = np.where(entered < 0, states[:, None, None], entered)
    probability = np.broadcast_to(chances, entered.shape)

    fell = kind[entered] == "C"
    if fell.any() and (kind == "S").sum() != 1:
        raise InputError("a map with a cliff needs exactly one S to return to")
    reward = (
        checks.number("goal_reward", goal_reward) * (kind[entered] == "G")
        + checks.number("pit_reward", pit_reward) * (kind[entered] == "P")
        + checks.number("cliff_reward", cliff_reward) * fell
        - checks.number("step_cost", step_cost, 0) * ~fell
    )
    terminal = np.isin(kind, ["G", "P"])
    task = Task(
        "map",
        probability[None],
        np.where(fell, starts.argmax(), entered)[None],
        reward[None],
        starts / starts.sum(),
        terminal,
        time_limit=STEPS_PER_STATE * len(kind) if time_limit is None else time_limit,
        layout=layout,
    )
    if terminal.any() and len(task.dead_ends):
        row, column = places[task.dead_ends[0]] + 1
        raise InputError(f"an episode can never end: row {row}, column {column} has no path to a goal or pit")
    return task


def gridworld(size: int = 5, **options: Any) -> Task:
    """An open square with a goal in the bottom right corner, and random starts."""
    rows = ["." * checks.integer("size", size, 2, 500)] * size
    return from_map("\n".join(rows)[:-1] + "G", **options)


def cliff(goal_reward: float = 0.0, step_cost: float = 1.0, **options: Any) -> Task:
    """Cliff walking, 4 x 12: a step costs 1, and a fall costs 100 and leads back to the start."""
    rows = ["." * 12] * 3 + ["S" + "C" * 10 + "G"]
    return from_map("\n".join(rows), goal_reward=goal_reward, step_cost=step_cost, **options)
