"""The range of values and errors that a task can produce, which sets the network's gains."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from neurorl.experience import Tables
from neurorl.labelling import require_finite
from neurorl.parameters import Learning, Run
from neurorl.tabular import solvers
from neurorl.tasks.live import LiveTask
from neurorl.tasks.script import Script
from neurorl.tasks.task import Task

SAMPLED_EPOCHS = 16
SCALING_AGENTS = 4
REWARD_DEVIATIONS = 3


@dataclass(frozen=True)
class Scale:
    """In reward units. Only these three numbers reach the network; no solved value does."""

    lowest_value: float
    highest_value: float
    largest_error: float


def reward_scale(task: Task, gamma: float, initial_values: np.ndarray) -> Scale:
    """Bound the one-step targets and errors of an agent that starts out, acts at random or acts best."""
    initial = [initial_values.min(0), initial_values.max(0)]
    pairs = [(table, table) for table in initial]  # the values of a state, and those of the next
    epochs = np.unique(np.linspace(0, task.n_epochs - 1, SAMPLED_EPOCHS).astype(int))
    for epoch in epochs:
        random = solvers.evaluate_policy(task, solvers.random_policy(task), gamma, epoch)
        best = solvers.value_iteration(task, gamma, epoch)
        # States are learned unevenly, so a well-known one can lie next to one that is still untouched.
        pairs += [(random, random), (best, best), *((best, x) for x in initial), *((x, best) for x in initial)]

    live = task.reachable & ~task.terminal
    possible = (task.probability[epochs] > 0) & (live[:, None] & task.allowed)[..., None]
    state = np.nonzero(possible)[1]
    reward, next_state = task.reward[epochs][possible], task.next_state[epochs][possible]
    spread = REWARD_DEVIATIONS * task.reward_sd
    lowest, highest, error = min(0, task.reward.min()), max(0, task.reward.max()), 0.0  # also of unsampled epochs
    for value, next_value in pairs:
        target = reward + gamma * next_value[next_state]
        lowest = min(lowest, value[live].min(), target.min() - spread)
        highest = max(highest, value[live].max(), target.max() + spread)
        error = max(error, abs(target - value[state]).max() + spread)
    return _bounded(lowest, highest, error)


def script_scale(script: Script, initial: np.ndarray, learning: Learning) -> Scale:
    """Cues add up, so the range is that which the algorithm itself would pass through."""
    from neurorl.tabular.linear import linear_td  # only scripts need Numba, which is slow to import

    twin = linear_td(script, initial, np.zeros((0, initial.shape[1])), learning.alpha, learning.gamma, learning.lam)
    require_finite(twin.weights)
    return observed_scale(twin.value, twin.delta, script.reward)


def live_scale(task: LiveTask, settings: dict[str, Any], run: Run, initial: Tables) -> Scale:
    """With no table to solve, the range is that which a few agents of the algorithm pass through."""
    from neurorl.tabular.actor_critic import ACTOR_CRITIC
    from neurorl.tabular.linear_actor_critic import on_features
    from neurorl.tabular.live import run_live

    few = replace(run, agents=SCALING_AGENTS, workers=1)
    starts = {name: table[np.arange(few.agents) % run.agents] for name, table in initial.items()}
    twin = run_live(task, on_features(ACTOR_CRITIC), settings, few, starts)
    require_finite(*twin.tables.values())
    return observed_scale(*(twin.steps[name] for name in ("value", "delta", "reward")))


def observed_scale(value: np.ndarray, delta: np.ndarray, reward: np.ndarray) -> Scale:
    seen = np.r_[0, value.min(), value.max(), reward.min(), reward.max()]
    return _bounded(seen.min(), seen.max(), abs(delta).max())


def _bounded(lowest: float, highest: float, error: float) -> Scale:
    if highest == lowest:  # nothing ever pays, and any scale will do
        return Scale(0.0, 1.0, 1.0)
    # An error cannot be read more finely than the values that it is made from.
    return Scale(float(lowest), float(highest), float(max(error, (highest - lowest) / 10)))
