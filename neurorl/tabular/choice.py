"""From a state's action values or preferences to the probability of each allowed action."""

import numpy as np

from neurorl.tabular.compiling import compiled
from neurorl.tabular.learner import Step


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
def softmax(values: np.ndarray, beta: float, s: int, step: Step) -> None:
    """pi(a) is proportional to exp(beta * value(a))."""
    top = best(values, step.allowed[s])
    for a in range(len(values)):
        step.policy[a] = np.exp(beta * (values[a] - top)) if step.allowed[s, a] else 0.0
    normalise(step.policy, step.policy)
