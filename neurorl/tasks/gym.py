"""Gymnasium's environments as tasks."""

import inspect
import warnings
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import load_env_creator

from neurorl import checks
from neurorl.errors import InputError
from neurorl.tasks.live import LiveTask
from neurorl.tasks.task import Task

OWN_OPTIONS = {"time_limit": None, "place_cells": 100}


def gym_options(env_id: str) -> dict[str, Any]:
    """An environment's options and their defaults."""
    creator: Any = gymnasium.spec(checks.one_of("Gymnasium environment", env_id, gymnasium.registry)).entry_point
    try:
        parameters = inspect.signature(load_env_creator(creator) if isinstance(creator, str) else creator).parameters
    except (ImportError, gymnasium.error.Error) as error:
        raise InputError(f"cannot load gym:{env_id}: {error}") from error
    return {name: p.default for name, p in parameters.items() if name != "render_mode"} | OWN_OPTIONS


def make_environment(env_id: str, /, time_limit: int | None = None, **options: Any) -> gymnasium.Env:
    for name, default in gym_options(env_id).items():
        if name in options and isinstance(default, bool):  # or any word would count as true
            checks.flag(name, options[name])
    limit = None if time_limit is None else checks.integer("time_limit", time_limit, 1)
    try:
        with warnings.catch_warnings(action="ignore"):
            return gymnasium.make(env_id, limit, disable_env_checker=True, **options)
    except Exception as error:  # environments do not check their options, and fail in any way
        raise InputError(f"cannot make gym:{env_id} with {options}: {error!r}") from error


def from_gym(env_id: str, /, place_cells: int = 100, **options: Any) -> Task | LiveTask:
    """A Gymnasium environment with its own keyword options. One without a transition table is stepped live."""
    made = make_environment(env_id, **options)
    env: Any = made.unwrapped
    if not hasattr(env, "P") or not hasattr(env, "initial_state_distrib"):
        if not isinstance(made.action_space, gymnasium.spaces.Discrete):
            raise InputError(f"gym:{env_id} has the actions {made.action_space}; models need discrete ones")
        make, limit = partial(make_environment, env_id, **options), getattr(made.spec, "max_episode_steps", None)
        cells = checks.integer("place_cells", place_cells, 3, 10_000)
        return LiveTask(f"gym:{env_id}", options, make, int(made.action_space.n), limit, cells)
    if getattr(env, "fickle_passenger", False):
        raise InputError("fickle_passenger acts outside Taxi's transition table")

    n_states, n_actions = len(env.P), len(env.P[0])
    width = max(len(outcomes) for row in env.P.values() for outcomes in row.values())
    table = np.zeros((n_states, n_actions, width, 4))
    for s, row in env.P.items():
        for a, outcomes in row.items():
            table[s, a, : len(outcomes)] = outcomes
    probability, next_state, reward, ends = np.moveaxis(table, -1, 0)
    terminal = np.isin(np.arange(n_states), next_state[(ends > 0) & (probability > 0)])
    shape = env.desc.shape if hasattr(env, "desc") else getattr(env, "shape", ())
    task = Task(
        f"gym:{env_id}",
        probability[None],
        next_state[None],
        reward[None],
        env.initial_state_distrib,
        terminal,
        time_limit=made.spec.max_episode_steps if made.spec else None,
        layout=np.arange(n_states).reshape(shape) if len(shape) == 2 and np.prod(shape) == n_states else None,
    )
    # Gymnasium marks transitions as final and we mark states; the two must agree wherever agents go.
    disagree = (terminal[next_state.astype(int)] != (ends > 0)) & (probability > 0)
    if disagree[task.reachable & ~terminal].any():
        raise InputError(f"gym:{env_id} has a state that ends some episodes and not others")
    return task
