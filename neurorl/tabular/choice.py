"""From a state's action values or preferences to the probability of each allowed action."""

from typing import Any

import numpy as np

from neurorl.parameters import Parameter
from neurorl.tabular.compiling import compiled
from neurorl.tabular.learner import Step

EPSILON_GREEDY = {
    "epsilon": Parameter(0.1, "share of choices made at random (default 0 if beta is set)", 0, 1),
    "beta": Parameter(np.inf, "inverse temperature of a softmax; greedy if not set", 0),
}
SOFTMAX = {
    "epsilon": Parameter(0.0, "share of choices made at random: the lapse rate", 0, 1),
    "beta": Parameter(5.0, "inverse temperature of the softmax", 0),
}


@compiled
def best(values: np.ndarray, allowed: np.ndarray) -> float:
    top = -np.inf
    for a in range(len(values)):
        top = max(top, values[a] if allowed[a] else -np.inf)
    return top


@compiled
def normalise(weights: np.ndarray, policy: np.ndarray) -> None:
    total = 0.0
    for weight in weights:
        total += weight
    scale = 1 / total
    for a in range(len(policy)):
        policy[a] = weights[a] * scale


@compiled
def choose(values: np.ndarray, beta: float, epsilon: float, s: int, step: Step) -> None:
    """pi = (1 - epsilon) softmax(beta values) + epsilon / n. An infinite beta is greedy, and shares ties equally.

    `values` may be step.policy itself.
    """
    allowed, policy = step.allowed[s], step.policy
    top, total, n = best(values, allowed), 0.0, 0
    for a in range(len(policy)):
        if beta == np.inf:
            policy[a] = (values[a] == top) & allowed[a]
        else:
            policy[a] = np.exp(beta * (values[a] - top)) if allowed[a] and values[a] != top else allowed[a]
        total += policy[a]
        n += allowed[a]
    scale, floor = (1 - epsilon) / total, epsilon / n
    for a in range(len(policy)):
        policy[a] = scale * policy[a] + floor * allowed[a]


def by_value(m: np.ndarray, p: Any, s: int, step: Step) -> None:
    choose(m[0, s], p.beta, p.epsilon, s, step)
