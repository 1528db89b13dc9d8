"""Small tasks from Sutton and Barto's textbook, and the two-step task."""

from dataclasses import replace
from typing import Any

import numpy as np

from neurorl import checks
from neurorl.tasks.bandits import drifting, one_step_trials
from neurorl.tasks.grids import from_map
from neurorl.tasks.task import Task, check_size

# These have no time limit in the book; this one is never reached in practice.
PATIENCE = 1_000_000
DYNA_MAZE = ".......#G\n..#....#.\nS.#....#.\n..#......\n.....#...\n........."
WIND = np.array([0, 0, 0, 1, 1, 1, 2, 2, 1, 0])


def jump_grid() -> Task:
    """A continuing 5x5 grid. Two cells jump down and pay 10 and 5; leaving the grid costs 1."""
    grid = from_map("\n".join(["....."] * 5))
    next_state = grid.next_state.copy()
    reward = -1.0 * (next_state == np.arange(25)[:, None, None])
    for cell, landing, pay in ((1, 21, 10), (3, 13, 5)):
        next_state[0, cell], reward[0, cell] = landing, pay
    return replace(grid, next_state=next_state, reward=reward, time_limit=None)


def windy(time_limit: int = PATIENCE) -> Task:
    """A 7 x 10 grid with an upward wind in its middle columns; a step costs 1."""
    rows = ["." * 10] * 3
    grid = from_map("\n".join([*rows, "S......G..", *rows]), goal_reward=0, step_cost=1, time_limit=time_limit)
    row, column = np.divmod(np.arange(70), 10)
    lifted = np.clip(row[:, None] + [-1, 0, 1, 0] - WIND[column, None], 0, 6)
    return replace(grid, next_state=(10 * lifted + np.clip(column[:, None] + [0, 1, 0, -1], 0, 9))[None, ..., None])


def dyna_maze(time_limit: int = PATIENCE, **options: Any) -> Task:
    """A 6 x 9 maze that pays 1 at the goal."""
    return from_map(DYNA_MAZE, time_limit=time_limit, **options)


def random_walk(states: int = 5) -> Task:
    """A row of states between two ends, starting in the middle. Only the right end pays."""
    cells = np.arange(checks.integer("states", states, 1, 100_000) + 2)
    next_state = np.clip(cells[:, None] + [-1, 1], 0, states + 1)[None, ..., None]
    start, terminal = cells == (states + 1) // 2, np.isin(cells, [0, states + 1])
    return Task("random-walk", np.ones(next_state.shape), next_state, next_state == states + 1, start, terminal)


def testbed(arms: int = 10, problems: int = 2000, task_seed: int = 0) -> Task:
    """Gaussian bandits with means drawn from N(0, 1). Each agent gets the next problem."""
    check_size(checks.integer("problems", problems, 1), 2, checks.integer("arms", arms, 2), 1)
    means = np.random.default_rng(checks.integer("task_seed", task_seed, 0)).normal(size=(problems, arms, 1))
    return one_step_trials("testbed", np.ones(1), means, reward_sd=1.0, variants=problems, default_steps=1000)


def two_step(common: float = 0.7, drift: float = 0.025, walks: int = 16, task_seed: int = 0) -> Task:
    """A first choice mostly leads to one of two states, whose two actions pay with chances that drift."""
    checks.number("common", common, 0, 1)
    rng = np.random.default_rng(checks.integer("task_seed", task_seed, 0))
    first = rng.uniform(0.25, 0.75, (checks.integer("walks", walks, 1, 1000), 2, 2))
    chances, schedule = drifting(first, checks.number("drift", drift, 0), rng, (0.25, 0.75), trials=400)
    chances = np.moveaxis(chances, 1, 0).reshape(-1, 2, 2)
    probability, next_state, reward = np.zeros((3, len(chances), 4, 2, 2))
    probability[:, 0], next_state[:, 0] = [common, 1 - common], [[1, 2], [2, 1]]
    probability[:, 1:3], next_state[:, 1:], reward[:, 1:3] = np.stack([1 - chances, chances], -1), 3, [0, 1]
    start, terminal = np.arange(4) == 0, np.arange(4) == 3
    return Task(
        "two-step", probability, next_state, reward, start, terminal, schedule=schedule.repeat(2), variants=walks,
        default_steps=400,
    )  # fmt: skip
