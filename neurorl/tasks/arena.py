"""Stepping a Gymnasium environment for each of many agents, and keeping what happened."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete, flatten

from neurorl.errors import InputError, SimulationError
from neurorl.experience import DTYPES, check_room, require_episodes
from neurorl.parameters import Run


class Arena:
    """Agents that have finished their episodes go on moving, but are no longer `playing`."""

    def __init__(self, environments: list[gymnasium.Env], run: Run, seeds: Any) -> None:
        self.environments, self.run = environments, run
        self.space: Any = environments[0].observation_space
        if not isinstance(actions := environments[0].action_space, Discrete):
            raise InputError(f"models need discrete actions, not {actions}")
        self.n_actions, self.first_action = int(actions.n), int(actions.start)
        self.episode, self.rows = np.zeros(len(environments), np.int32), list[dict[str, np.ndarray]]()
        self._see([env.reset(seed=int(seed)) for env, seed in zip(environments, seeds, strict=True)])
        check_room(run.agents, run.episodes or run.steps, 2 + self.observation.shape[1] // 4)

    @property
    def playing(self) -> np.ndarray:
        return (self.episode < (self.run.episodes or np.inf)) & (len(self.rows) < self.run.steps)

    @property
    def progress(self) -> float:
        return min(1.0, max(len(self.rows) / self.run.steps, self.episode.min() / (self.run.episodes or np.inf)))

    def step(self, actions: np.ndarray) -> dict[str, np.ndarray]:
        """One row of the log. States are -1 where observations are not state numbers."""
        row = {"episode": self.episode, "state": self.state, "observation": self.observation, "playing": self.playing}
        results = [env.step(int(a) + self.first_action) for env, a in zip(self.environments, actions, strict=True)]
        after, reward, terminal, timeout, _ = zip(*results, strict=True)
        row["next_state"], row["next_observation"] = self._coded(after)
        told = {"action": actions, "reward": reward, "terminal": terminal, "timeout": np.greater(timeout, terminal)}
        row |= {name: np.array(values, DTYPES[name]) for name, values in told.items()}
        if not (np.isfinite(row["reward"]).all() and np.isfinite(row["next_observation"]).all()):
            raise SimulationError("the environment gave a reward or an observation that is not finite")
        ended = row["terminal"] | row["timeout"]
        pairs = zip(self.environments, ended, results, strict=True)
        self._see([env.reset() if over else (result[0], result[4]) for env, over, result in pairs])
        self.episode = self.episode + ended
        self.rows.append(row)
        return row

    def log(self) -> dict[str, np.ndarray]:
        """Every row, as arrays [agent, step, ...]. The environments are closed."""
        for env in self.environments:
            env.close()
        require_episodes(self.run, self.episode)
        return stacked(self.rows)

    def _see(self, now: list[tuple[Any, dict[str, Any]]]) -> None:
        self.state, self.observation = self._coded([observation for observation, _ in now])
        self.allowed = np.array([info.get("action_mask", [1] * self.n_actions) for _, info in now], bool)

    def _coded(self, observations: Any) -> tuple[np.ndarray, np.ndarray]:
        numbers = observations if isinstance(self.space, Discrete) else [-1] * len(observations)
        return np.array(numbers, np.int32), np.array([flatten(self.space, x) for x in observations], np.float32)


def stacked(rows: list[dict[str, np.ndarray]]) -> dict[str, np.ndarray]:
    return {name: np.stack([row[name] for row in rows], 1) for name in rows[0]}
