"""One-step control: Sarsa, expected Sarsa and Q-learning. They differ in what they take the next state to be worth."""

from typing import Any

import numpy as np

from neurorl.parameters import LEARNING
from neurorl.tabular.choice import EPSILON_GREEDY, best, by_value, choose
from neurorl.tabular.compiling import compiled
from neurorl.tabular.learner import Learner, Step, Transition, value_under_policy
from neurorl.tabular.rules import td_error

CONTROL = {name: LEARNING[name] for name in ("alpha", "gamma", "q0")} | EPSILON_GREEDY
_value_under_policy = compiled(value_under_policy)


@compiled
def backup(q: np.ndarray, p: Any, t: Transition, next_value: float) -> float:
    """Q(s, a) += alpha (r + gamma next_value - Q(s, a))."""
    delta = td_error(q[t.state, t.action], t.reward, next_value, p.gamma, t.terminal)
    q[t.state, t.action] += p.alpha * delta
    return delta


def sarsa(m: np.ndarray, p: Any, t: Transition, step: Step) -> float:
    return backup(m[0], p, t, m[0, t.next_state, t.next_action])


def expected_sarsa(m: np.ndarray, p: Any, t: Transition, step: Step) -> float:
    choose(m[0, t.next_state], p.beta, p.epsilon, t.next_state, step)
    return backup(m[0], p, t, _value_under_policy(m, t.next_state, step))


def q_learning(m: np.ndarray, p: Any, t: Transition, step: Step) -> float:
    return backup(m[0], p, t, best(m[0, t.next_state], step.allowed[t.next_state]))


def greedy_value(m: np.ndarray, s: int, step: Step) -> float:
    return best(m[0, s], step.allowed[s])


SARSA = Learner("on-policy TD control", CONTROL, by_value, sarsa, looks_ahead=True)
EXPECTED_SARSA = Learner("Sarsa with the mean over next actions", CONTROL, by_value, expected_sarsa)
Q_LEARNING = Learner("off-policy TD control", CONTROL, by_value, q_learning, value=greedy_value)
