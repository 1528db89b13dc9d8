"""Bandits. A trial is an episode of one step, from state 0 to the terminal state 1."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from neurorl import checks
from neurorl.errors import InputError
from neurorl.tasks.task import MAX_REWARD, Task

MAX_ARMS = 1000
GAMBLING_BLOCKS = {"high": (17, 15, 19, 18, 15, 17, 19, 15), "low": (35, 30, 35, 35)}


def bandit(
    arms: int | None = None,
    means: Sequence[float] | None = None,
    kind: str = "bernoulli",
    reward_sd: float | None = None,
    reverse_every: int | None = None,
    drift: float = 0.0,
    task_seed: int = 0,
) -> Task:
    """A k-armed bandit, Bernoulli or Gaussian, whose means may reverse or drift."""
    binary = checks.one_of("kind", kind, ("bernoulli", "gaussian")) == "bernoulli"
    if binary and reward_sd is not None:
        raise InputError("reward_sd needs kind=gaussian")
    table = _means(arms, means, *((0, 1) if binary else (-MAX_REWARD, MAX_REWARD)))[None]
    schedule = np.zeros(1, int)
    if reverse_every is not None and drift:
        raise InputError("give reverse_every or drift, not both")
    if reverse_every is not None:
        table = np.vstack([table, table[:, ::-1]])
        schedule = np.repeat([0, 1], checks.integer("reverse_every", reverse_every, 1, 1_000_000))
    if checks.number("drift", drift, 0):
        rng = np.random.default_rng(checks.integer("task_seed", task_seed, 0))
        table, schedule = drifting(table[0], drift, rng, (0, 1) if binary else None)
    if binary:
        return bernoulli("bandit", table, schedule=schedule, default_steps=300)
    return one_step_trials(
        "bandit",
        np.ones((*table.shape, 1)),
        table[..., None],
        reward_sd=1.0 if reward_sd is None else reward_sd,
        schedule=schedule,
        default_steps=300,
    )


def gambling(volatility: str = "high") -> Task:
    """Two slot machines that pay on 70% and 30% of trials and swap in blocks, for 135 trials."""
    blocks = GAMBLING_BLOCKS[checks.one_of("volatility", volatility, GAMBLING_BLOCKS)]
    schedule = np.repeat(np.arange(len(blocks)) % 2, blocks)
    table = np.array([[0.7, 0.3], [0.3, 0.7]])
    return bernoulli("gambling", table, schedule=schedule, default_steps=len(schedule))


def selection() -> Task:
    """The probabilistic selection task: pairs of actions that pay on 80/20, 70/30 and 60/40% of trials."""
    chance = np.broadcast_to([0.8, 0.2, 0.7, 0.3, 0.6, 0.4], (1, 4, 6))
    probability, pair = np.stack([1 - chance, chance], -1), np.arange(4)
    return Task(
        "selection", probability, np.full(probability.shape, 3), np.broadcast_to([0.0, 1.0], probability.shape),
        (pair < 3) / 3, pair == 3, allowed=pair[:, None] == np.arange(6) // 2, default_steps=300,
    )  # fmt: skip


def drifting(
    first: np.ndarray, sd: float, rng: np.random.Generator, bounds: tuple[float, float] | None, trials: int = 2000
) -> tuple[np.ndarray, np.ndarray]:
    """A Gaussian random walk [trial, ...] that reflects at its bounds, and a schedule through it."""
    walk = np.concatenate([first[None], rng.normal(0, sd, (trials - 1, *first.shape))]).cumsum(0)
    if bounds:
        low, high = bounds
        walk = high - abs(high - low - (walk - low) % (2 * (high - low)))
    return walk, np.r_[0:trials, trials - 2 : 0 : -1]  # longer runs retrace the walk, so that it never jumps


def _means(arms: int | None, means: Sequence[float] | None, low: float, high: float) -> np.ndarray:
    if means is None:
        return np.linspace(0.2, 0.8, checks.integer("arms", 2 if arms is None else arms, 2, MAX_ARMS))
    if not isinstance(means, list | tuple | np.ndarray) or not 2 <= len(means) <= MAX_ARMS:
        raise InputError(f"means must list 2 to {MAX_ARMS} numbers, as in means=0.2,0.8, not {means!r}")
    if arms not in (None, len(means)):
        raise InputError(f"arms is {arms}, but means lists {len(means)}")
    return np.array([checks.number("each of means", mean, low, high) for mean in means])


def bernoulli(name: str, chance: np.ndarray, paid: Any = (0.0, 1.0), **rest: Any) -> Task:
    """Arms that pay the second of two rewards with a `chance` [epoch, arm]."""
    return one_step_trials(name, np.stack([1 - chance, chance], -1), np.array(paid), **rest)


def one_step_trials(name: str, probability: np.ndarray, reward: np.ndarray, **rest: Any) -> Task:
    """Tables come as [epoch, arm, outcome]."""
    probability, reward = (np.stack([t, t], 1) for t in np.broadcast_arrays(probability, reward))
    next_state = np.ones(probability.shape, int)
    return Task(name, probability, next_state, reward, np.array([1, 0]), np.array([False, True]), **rest)
