"""Exact values of a task: the optimal ones, or those of a given policy."""

from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from neurorl import checks
from neurorl.labelling import provenance
from neurorl.parameters import LEARNING
from neurorl.recipes import takes_recipes
from neurorl.tabular import solvers
from neurorl.tasks.catalogue import TaskLike, option_names, resolve
from neurorl.tasks.task import Task

GAMMA = LEARNING["gamma"].default
METHODS = {"value-iteration": solvers.value_iteration, "policy-iteration": solvers.policy_iteration}


@takes_recipes(lambda task, name: name in ("gamma", *option_names(task)))
def solve(
    task: TaskLike, *, gamma: float = GAMMA, step: int = 0, method: str = "value-iteration", **options: Any
) -> xr.Dataset:
    """Optimal values and actions. `step` picks the tables of a task that changes."""
    task, epoch = _prepare(task, gamma, step, options)
    value = METHODS[checks.one_of("method", method, METHODS)](task, gamma, epoch)
    return _solution(task, value, gamma, epoch, "optimal", step)


def evaluate(
    task: TaskLike,
    policy: ArrayLike | None = None,
    *,
    gamma: float = GAMMA,
    step: int = 0,
    **options: Any,
) -> xr.Dataset:
    """Exact values of a policy, given as probabilities [s, a]. The default is the random policy."""
    task, epoch = _prepare(task, gamma, step, options)
    table = solvers.random_policy(task) if policy is None else task.checked_policy(policy)
    value = solvers.evaluate_policy(task, table, gamma, epoch)
    return _solution(task, value, gamma, epoch, "random" if policy is None else "given", step)


def _prepare(spec: TaskLike, gamma: float, step: int, options: dict[str, Any]) -> tuple[Task, int]:
    checks.number("gamma", gamma, 0, 1)
    task = resolve(spec, options, ["gamma", "step", "method"])
    task.check_discount(gamma)
    return task, task.schedule[checks.integer("step", step, 0) % len(task.schedule)]


def _solution(task: Task, value: np.ndarray, gamma: float, epoch: int, policy: str, step: int) -> xr.Dataset:
    q = solvers.action_values(task, value, gamma, epoch)
    result = xr.Dataset(
        {
            "value": ("state", value),
            "action": ("state", solvers.greedy_policy(q).argmax(1)),
            "terminal": ("state", task.terminal),
            "start": ("state", task.start),
            "q": (("state", "a"), np.where(task.allowed, q, np.nan)),
        },
        coords={"state": np.arange(task.n_states)},
        attrs=provenance("solution", task.name, task.options, gamma=gamma, policy=policy, step=step),
    )
    if task.layout is not None:
        row, column = np.nonzero(task.layout >= 0)
        result = result.assign(row=("state", row), column=("state", column))
    return result
