"""Any task as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np

from neurorl.errors import InputError
from neurorl.tasks.task import Task, cumulative


class TaskEnvironment(gymnasium.Env):
    """Observations are state numbers. The schedule runs on across episodes, and restarts with a new seed.

    An action outside the `action_mask` of `info` leaves the agent where it is, and pays nothing.
    """

    def __init__(self, task: Task, agent: int = 0) -> None:
        self.task, self.first_epoch = task, task.first_epochs(slice(agent, agent + 1))[0]
        self.observation_space = gymnasium.spaces.Discrete(task.n_states)
        self.action_space = gymnasium.spaces.Discrete(task.n_actions)
        self.starts, self.thresholds = cumulative(task.start), cumulative(task.probability)
        self.state = self.age = self.steps = 0

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self.state, self.age, self.steps = self._draw(self.starts), 0, self.steps if seed is None else 0
        return self.state, self._info()

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        task = self.task
        if not 0 <= action < task.n_actions:
            raise InputError(f"action {action} is not one of the {task.n_actions} of {task.name}")
        at = self.first_epoch + task.schedule[self.steps % len(task.schedule)], self.state, action
        outcome = self._draw(self.thresholds[at])
        reward = task.reward[at][outcome] + (task.reward_sd and self.np_random.normal(0, task.reward_sd))
        self.state, self.age, self.steps = int(task.next_state[at][outcome]), self.age + 1, self.steps + 1
        terminal = bool(task.terminal[self.state])
        return self.state, float(reward), terminal, self.age == task.time_limit and not terminal, self._info()

    def _draw(self, thresholds: np.ndarray) -> int:
        return int(thresholds.searchsorted(self.np_random.random(), side="right"))

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self.task.allowed[self.state].astype(np.int8)}
