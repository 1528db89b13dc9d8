"""Learners of immediate reward. In a task with several states, each state is a bandit of its own."""

from typing import Any

import numpy as np

from neurorl.parameters import LEARNING, Parameter
from neurorl.tabular.choice import EPSILON_GREEDY, SOFTMAX, by_value, choose
from neurorl.tabular.compiling import compiled
from neurorl.tabular.learner import Learner, Step, Transition

Q = 0
COUNT = LAST = 1  # a learner has one or the other
PERSEVERATION = {"perseveration": Parameter(0.0, "log odds added to the last choice")}


@compiled
def remember_choice(last: np.ndarray, action: int) -> None:
    for a in range(len(last)):
        last[a] = a == action


def rescorla_wagner(m: np.ndarray, p: Any, t: Transition, step: Step) -> float:
    """Q(a) += alpha (r - Q(a)). The others take the opposite outcome, mirrored about q0, and decay to q0."""
    q = m[Q, t.state]
    delta = t.reward - q[t.action]
    q[t.action] += (p.alpha_loss if delta < 0 and p.alpha_loss >= 0 else p.alpha) * delta
    for a in range(len(q) if p.alpha_unchosen or p.forgetting else 0):
        if a != t.action:
            q[a] += p.alpha_unchosen * step.allowed[t.state, a] * (2 * p.q0 - t.reward - q[a])
            q[a] += p.forgetting * (p.q0 - q[a])
    if p.perseveration:
        remember_choice(m[LAST, t.state], t.action)
    return delta


def sticky_softmax(m: np.ndarray, p: Any, s: int, step: Step) -> None:
    for a in range(len(step.policy)):
        step.policy[a] = p.beta * m[Q, s, a] + p.perseveration * m[LAST, s, a]
    choose(step.policy, 1.0, p.epsilon, s, step)


def sample_average(m: np.ndarray, p: Any, t: Transition, step: Step) -> float:
    """Q(a) += (r - Q(a)) / N(a)."""
    delta = t.reward - m[Q, t.state, t.action]
    m[COUNT, t.state, t.action] += 1
    m[Q, t.state, t.action] += delta / m[COUNT, t.state, t.action]
    return delta


def upper_confidence(m: np.ndarray, p: Any, s: int, step: Step) -> None:
    """Choose by Q(a) + c sqrt(ln t / N(a)); an untried action comes first."""
    trials = 1.0
    for count in m[COUNT, s]:
        trials += count
    log_trials = np.log(trials)
    for a in range(len(step.policy)):
        step.policy[a] = m[Q, s, a] + p.bonus * np.sqrt(log_trials / m[COUNT, s, a]) if m[COUNT, s, a] else 1e300
    choose(step.policy, p.beta, p.epsilon, s, step)


def win_stay_lose_shift(m: np.ndarray, p: Any, t: Transition, step: Step) -> float:
    """A win is a reward above q0. The chosen action is marked 1 after a win and -1 after a loss."""
    remember_choice(m[LAST, t.state], t.action)
    m[LAST, t.state, t.action] = 1 if t.reward > p.q0 else -1
    return t.reward - p.q0


def stay_or_shift(m: np.ndarray, p: Any, s: int, step: Step) -> None:
    allowed, last, n = step.allowed[s], -1, 0
    for a in range(len(allowed)):
        n += allowed[a]
        last = a if m[LAST, s, a] and allowed[a] else last
    stay = 1 / n if last < 0 or n == 1 else p.win_stay if m[LAST, s, last] > 0 else 1 - p.lose_shift
    for a in range(len(allowed)):
        step.policy[a] = allowed[a] * (stay if a == last or last < 0 else (1 - stay) / max(n - 1, 1))


Q0 = {"q0": LEARNING["q0"]}
RESCORLA_WAGNER = Learner(
    "a constant step toward the reward, with softmax choice",
    {
        "alpha": LEARNING["alpha"],
        **SOFTMAX,
        "alpha_loss": Parameter(np.nan, "learning rate after a negative error; alpha if not set", 0, 1),
        "alpha_unchosen": Parameter(0.0, "learning rate of unchosen actions, toward 2 q0 - reward", 0, 1),
        "forgetting": Parameter(0.0, "decay of unchosen actions toward q0", 0, 1),
        **PERSEVERATION,
        **Q0,
    },
    sticky_softmax,
    rescorla_wagner,
    tables=2,
)
SAMPLE_AVERAGE = Learner("the mean reward of each action", EPSILON_GREEDY | Q0, by_value, sample_average, tables=2)
UCB = Learner(
    "sample averages with an upper confidence bound",
    {"bonus": Parameter(2.0, "c, the weight of uncertainty", 0), **EPSILON_GREEDY, "epsilon": SOFTMAX["epsilon"], **Q0},
    upper_confidence,
    sample_average,
    tables=2,
)
WIN_STAY_LOSE_SHIFT = Learner(
    "repeat a choice after a reward above q0, and switch otherwise",
    {
        "win_stay": Parameter(0.9, "probability of staying after a win", 0, 1),
        "lose_shift": Parameter(0.9, "probability of switching after a loss", 0, 1),
        **Q0,
    },
    stay_or_shift,
    win_stay_lose_shift,
    tables=2,
)
