"""Bandit learners that keep a posterior. Table 0 is always its mean."""

from typing import Any

import numpy as np

from neurorl.parameters import KALMAN, Parameter
from neurorl.tabular.bandits import COUNT, sample_average
from neurorl.tabular.choice import SOFTMAX, by_value, choose
from neurorl.tabular.compiling import compiled
from neurorl.tabular.learner import Learner, Step, Transition
from neurorl.tabular.rules import kalman_gain

MEAN = 0
VARIANCE = 1


def uniform_prior(m: np.ndarray, p: Any) -> None:
    """The posterior is Beta(count mean, count (1 - mean)), so it learns as a sample average does."""
    m[MEAN], m[COUNT] = 0.5, 2


def thompson_sample(m: np.ndarray, p: Any, s: int, step: Step) -> None:
    for a in range(len(step.policy)):
        wins = m[COUNT, s, a] * m[MEAN, s, a]
        step.policy[a] = step.rng.beta(wins, m[COUNT, s, a] - wins)
    choose(step.policy, np.inf, 0.0, s, step)


def gaussian_prior(m: np.ndarray, p: Any) -> None:
    m[MEAN], m[VARIANCE] = p.q0, p.prior_variance + p.diffusion


def kalman(m: np.ndarray, p: Any, t: Transition, step: Step) -> float:
    """The gain follows the chosen action's uncertainty. Then all actions drift, and grow less certain."""
    mean, variance = m[MEAN, t.state], m[VARIANCE, t.state]
    delta, gain = t.reward - mean[t.action], kalman_gain(variance[t.action], variance[t.action], p.noise_variance)
    mean[t.action] += gain * delta
    variance[t.action] *= 1 - gain
    for a in range(len(variance)):
        variance[a] += p.diffusion
    return delta


def with_uncertainty(m: np.ndarray, p: Any, s: int, step: Step) -> None:
    for a in range(len(step.policy)):
        weight = p.bonus + (step.rng.standard_normal() if p.thompson else 0.0)
        step.policy[a] = m[MEAN, s, a] + weight * np.sqrt(m[VARIANCE, s, a])
    choose(step.policy, np.inf if p.thompson else p.beta, p.epsilon, s, step)


# On each trial an action's chance of reward is drawn afresh with an unknown probability, the hazard,
# which all actions share. Inference is exact on this grid.
HAZARDS = np.geomspace(0.002, 0.5, 9)
CHANCES = (np.arange(10) + 0.5) / 10
BELIEF = 1  # in each hazard; column 0 of the next len(HAZARDS) tables
CONDITIONAL = BELIEF + len(HAZARDS)  # of each chance given each hazard; a table for each pair
VOLATILITY_TABLES = CONDITIONAL + len(HAZARDS) * len(CHANCES)


def flat_grid(m: np.ndarray, p: Any) -> None:
    m[MEAN], m[BELIEF:CONDITIONAL], m[CONDITIONAL:] = 0.5, 1 / len(HAZARDS), 1 / len(CHANCES)


@compiled
def _chance(k: int, p: Any) -> float:
    return CHANCES[k] if np.isnan(p.chance) else p.chance if k % 2 else 1 - p.chance


@compiled
def _observe(belief: np.ndarray, p: Any, reward: float) -> float:
    """Bayes' rule on the grid of chances. Returns the probability that the reward had."""
    evidence = 0.0
    for k in range(len(belief)):
        belief[k] *= reward * _chance(k, p) + (1 - reward) * (1 - _chance(k, p))
        evidence += belief[k]
    for k in range(len(belief)):
        belief[k] /= evidence
    return evidence


def infer_volatility(m: np.ndarray, p: Any, t: Transition, step: Step) -> float:
    s, n, total = t.state, len(CHANCES), 0.0
    delta = t.reward - m[MEAN, s, t.action]
    for h in range(len(HAZARDS)):
        beliefs = m[CONDITIONAL + h * n : CONDITIONAL + (h + 1) * n, s]
        m[BELIEF + h, s, 0] *= _observe(beliefs[:, t.action], p, t.reward)
        total += m[BELIEF + h, s, 0]
        for a in range(m.shape[2] if p.opposed else 0):
            if a != t.action:
                _observe(beliefs[:, a], p, 1 - t.reward)
    for h in range(len(HAZARDS)):
        m[BELIEF + h, s, 0] /= total
    for a in range(m.shape[2]):
        m[MEAN, s, a] = 0
        for h in range(len(HAZARDS)):
            for k in range(n):
                at = CONDITIONAL + h * n + k, s, a
                m[at] += HAZARDS[h] * (1 / n - m[at])
                m[MEAN, s, a] += m[BELIEF + h, s, 0] * m[at] * _chance(k, p)
    return delta


THOMPSON = Learner(
    "Thompson sampling for rewards of 0 or 1",
    {},
    thompson_sample,
    sample_average,
    2,
    uniform_prior,
    needs="probabilities",
)
KALMAN_BANDIT = Learner(
    "a Kalman filter on each action's mean reward",
    KALMAN
    | SOFTMAX
    | {
        "bonus": Parameter(0.0, "standard deviations added to each value when choosing"),
        "thompson": Parameter(False, "choose by sampling the posterior, in place of the softmax"),
    },
    with_uncertainty,
    kalman,
    2,
    gaussian_prior,
)
VOLATILITY = Learner(
    "infers how often the chances of reward change",
    SOFTMAX
    | {
        "chance": Parameter(np.nan, "each action pays with this chance or its complement; any if not set", 0.5, 0.999),
        "opposed": Parameter(False, "the unchosen action would have paid exactly when the chosen one did not"),
    },
    by_value,
    infer_volatility,
    VOLATILITY_TABLES,
    flat_grid,
    needs="probabilities",
)
