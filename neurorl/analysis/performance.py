"""How well agents do on a task, beside a random and an optimal policy."""

from dataclasses import dataclass

import numpy as np
import xarray as xr
from scipy.special import stdtrit

from neurorl.tabular import solvers
from neurorl.tasks.catalogue import Problem
from neurorl.tasks.task import Task

CURVE_POINTS = 45


@dataclass(frozen=True)
class Score:
    """Reward per step; or return per episode, where nothing pays and the aim is to finish, and in live tasks.

    With tables, each step counts with the mean reward of the chosen action, which removes the luck of the payout.
    """

    task: Problem

    @property
    def per_episode(self) -> bool:
        return not isinstance(self.task, Task) or bool(self.task.episodic and self.task.reward.max() <= 0)

    @property
    def name(self) -> str:
        return "return per episode" if self.per_episode else "reward per step"

    def by_agent(self, result: xr.Dataset) -> np.ndarray:
        reward, amount = self._terms(result)
        return reward.sum(1) / amount.sum(1)

    def curve(self, result: xr.Dataset) -> xr.DataArray:
        """Scores [agent, position], in bins of steps, or of episodes if the run was given those."""
        reward, amount = self._terms(result)
        length = result.attrs.get("episodes", result.sizes["step"])
        position = np.maximum(result["episode"].values, 0) if "episodes" in result.attrs else np.arange(length)
        n_bins = min(length, CURVE_POINTS)
        bins = (np.arange(len(reward))[:, None] * n_bins + position.astype(int) * n_bins // length).ravel()
        scores = np.bincount(bins, reward.ravel()) / np.bincount(bins, amount.ravel())
        middles = (np.arange(n_bins) + 0.5) * length / n_bins - 0.5
        return xr.DataArray(scores.reshape(-1, n_bins), {"position": middles}, ("agent", "position"))

    def of_policy(self, steps: int, gamma: float | None = None) -> float:
        """The exact score of the random policy, or with `gamma` that of the optimal one."""
        if not isinstance(task := self.task, Task):
            return task.survey.chance if gamma is None else np.nan
        epochs, uses = np.unique(task.epochs(task.variants, steps), return_counts=True)
        scores = []
        for epoch in epochs:
            policy = solvers.random_policy(task)
            if gamma is not None:
                value = solvers.value_iteration(task, gamma, epoch)
                policy = solvers.greedy_policy(solvers.action_values(task, value, gamma, epoch))
            total, length = solvers.episode_totals(task, policy, min(steps, task.time_limit or steps), epoch)
            scores.append(total if self.per_episode else total / length)
        return float(np.average(scores, weights=uses))

    def _terms(self, result: xr.Dataset) -> tuple[np.ndarray, np.ndarray]:
        """Each step's reward, and how much of a step or an episode it is."""
        task, taken, reward = self.task, result["episode"].values >= 0, np.nan_to_num(result["reward"].values)
        if isinstance(task, Task):
            at = task.epochs(*taken.shape), result["state"].values, result["action"].values
            reward = (task.probability * task.reward).sum(-1)[at] * taken
        if not self.per_episode:
            return reward, taken
        episode = np.maximum(result["episode"].values, 0).astype(int)
        episode += np.arange(len(episode))[:, None] * (episode.max() + 1)
        return reward, taken / np.bincount(episode.ravel(), taken.ravel())[episode]


def by_episode(result: xr.Dataset) -> xr.Dataset:
    """The `steps` and the `return` of each [agent, episode], up to the last that every agent finished."""
    episode = result["episode"].values
    count = int((result["terminal"] | result["timeout"]).sum("step").min())
    kept = (episode >= 0) & (episode < count)
    slots, shape = np.nonzero(kept)[0] * count + episode[kept], (len(episode), count)
    sums = {"steps": np.bincount(slots), "return": np.bincount(slots, result["reward"].values[kept])}
    variables = {name: (("agent", "episode"), total.reshape(shape)) for name, total in sums.items()}
    return xr.Dataset(variables, {"agent": result["agent"], "episode": np.arange(count)})


def mean_and_margin(samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean over agents (axis 0), and half the width of its 95% confidence interval."""
    n, mean = len(samples), samples.mean(0)
    if n < 2:
        return mean, np.full_like(mean, np.nan)
    return mean, stdtrit(n - 1, 0.975) * samples.std(0, ddof=1) / np.sqrt(n)


def share_of_gain(scores: np.ndarray, reference: np.ndarray, chance: float) -> tuple[float, float]:
    """Gain over chance as a share of the reference's, with its margin. NaN if the reference gains nothing."""
    (gain, margin), (whole, whole_margin) = (mean_and_margin(x - chance) for x in (scores, reference))
    if not whole > max(float(whole_margin), 1e-9 * abs(chance)):
        return np.nan, np.nan
    return float(gain / whole), float(np.hypot(margin, whole_margin * gain / whole) / whole)
