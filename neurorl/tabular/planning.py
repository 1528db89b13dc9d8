"""Learners with a model of the task."""

from typing import Any

import numpy as np

from neurorl.parameters import LEARNING, Parameter
from neurorl.tabular.bandits import PERSEVERATION, remember_choice
from neurorl.tabular.choice import EPSILON_GREEDY, SOFTMAX, best, by_value, choose
from neurorl.tabular.compiling import compiled
from neurorl.tabular.learner import Learner, Step, Transition
from neurorl.tabular.rules import td_error
from neurorl.tabular.td_control import CONTROL, backup, greedy_value
from neurorl.tasks.task import Task

# TRIED lists the pairs of state and action seen so far, and SIZE[0, 0] says how many there are.
# Successors take two tables each from SUCCESSORS on: the state (or END), and how often it followed.
Q, COUNT, REWARD, TRIED, SIZE, SUCCESSORS = range(6)
END = -1


@compiled
def _note(m: np.ndarray, t: Transition) -> None:
    if not m[COUNT, t.state, t.action]:
        m[TRIED][divmod(int(m[SIZE, 0, 0]), m.shape[2])] = t.state * m.shape[2] + t.action
        m[SIZE, 0, 0] += 1
    m[COUNT, t.state, t.action] += 1


@compiled
def _tried(m: np.ndarray, k: int) -> tuple[int, int]:
    return divmod(int(m[TRIED][divmod(k, m.shape[2])]), m.shape[2])


@compiled
def _worth(m: np.ndarray, successor: float, step: Step) -> float:
    return 0.0 if successor == END else best(m[Q, int(successor)], step.allowed[int(successor)])


def dyna_q(m: np.ndarray, p: Any, t: Transition, step: Step) -> float:
    """Q-learning on the real step, and then on the last outcomes of random earlier ones."""
    _note(m, t)
    m[REWARD, t.state, t.action] = t.reward
    m[SUCCESSORS, t.state, t.action] = END if t.terminal else t.next_state
    delta = backup(m[Q], p, t, _worth(m, m[SUCCESSORS, t.state, t.action], step))
    for _ in range(int(p.planning)):
        s, a = _tried(m, int(step.rng.random() * m[SIZE, 0, 0]))
        recalled = Transition(s, a, m[REWARD, s, a], 0, 0, False, False)
        backup(m[Q], p, recalled, _worth(m, m[SUCCESSORS, s, a], step))
    return delta


def model_based(m: np.ndarray, p: Any, t: Transition, step: Step) -> float:
    """Count successors, track mean rewards, and run sweeps of value iteration on that model."""
    s, a, successor = t.state, t.action, END if t.terminal else t.next_state
    delta = td_error(m[Q, s, a], t.reward, _worth(m, successor, step), p.gamma, t.terminal)
    _note(m, t)
    m[REWARD, s, a] += max(p.alpha, 1 / m[COUNT, s, a]) * (t.reward - m[REWARD, s, a])
    slot = SUCCESSORS
    while m[slot + 1, s, a] and m[slot, s, a] != successor:
        slot += 2
    m[slot, s, a] = successor
    m[slot + 1, s, a] += 1
    for _ in range(int(p.sweeps)):
        for k in range(int(m[SIZE, 0, 0]) - 1, -1, -1):  # newest first, since values flow backward
            s, a = _tried(m, k)
            slot, ahead = SUCCESSORS, 0.0
            while slot < len(m) and m[slot + 1, s, a]:
                ahead += m[slot + 1, s, a] * _worth(m, m[slot, s, a], step)
                slot += 2
            m[Q, s, a] = m[REWARD, s, a] + p.gamma * ahead / m[COUNT, s, a]
    return delta


def _room_for_successors(task: Task) -> int:
    successors = np.sort(np.moveaxis(task.next_state, 0, -1).reshape(task.n_states * task.n_actions, -1))
    return SUCCESSORS + 2 * int(1 + np.count_nonzero(np.diff(successors), axis=1).max())


LAST = 1  # the hybrid's last first-stage choice


def hybrid_choice(m: np.ndarray, p: Any, s: int, step: Step) -> None:
    """In state 0, mix cached values with those planned from the known transitions: action a mostly leads to 1 + a."""
    for a in range(2):
        value = m[Q, s, a]
        if s == 0:
            planned = p.common * _worth(m, 1 + a, step) + (1 - p.common) * _worth(m, 2 - a, step)
            value += p.w * (planned - value)
        step.policy[a] = p.beta * value + p.perseveration * m[LAST, s, a]
    choose(step.policy, 1.0, p.epsilon, s, step)


def hybrid(m: np.ndarray, p: Any, t: Transition, step: Step) -> float:
    """Sarsa(lambda) over the two stages, without discounting."""
    delta = td_error(m[Q, t.state, t.action], t.reward, m[Q, t.next_state, t.next_action], 1.0, t.terminal)
    m[Q, t.state, t.action] += p.alpha * delta
    if t.state == 0:
        remember_choice(m[LAST, 0], t.action)
    else:
        for a in range(2):
            m[Q, 0, a] += p.alpha * p.lam * delta * m[LAST, 0, a]
    return delta


DYNA_Q = Learner(
    "Q-learning that also replays remembered steps",
    CONTROL | {"planning": Parameter(5, "replayed steps for each real one", 0, 1_000_000)},
    by_value,
    dyna_q,
    SUCCESSORS + 1,
    value=greedy_value,
)
MODEL_BASED = Learner(
    "learns transitions and rewards, and plans by value iteration",
    CONTROL
    | {"alpha": Parameter(0.0, "least learning rate of rewards; 0 averages them all", 0, 1)}
    | {"sweeps": Parameter(2, "sweeps of value iteration after each step", 1, 10_000)}
    | EPSILON_GREEDY,
    by_value,
    model_based,
    _room_for_successors,
    value=greedy_value,
)
HYBRID = Learner(
    "the two-step task's mixture of model-free and model-based choice",
    {
        "alpha": LEARNING["alpha"]._replace(default=0.5),
        "w": Parameter(0.5, "weight of model-based values: 0 is model-free", 0, 1),
        "lam": LEARNING["lam"]._replace(default=1.0),
        **SOFTMAX,
        **PERSEVERATION,
        "common": Parameter(0.7, "the probability of a common transition, as the agent believes it", 0, 1),
        "q0": LEARNING["q0"],
    },
    hybrid_choice,
    hybrid,
    tables=2,
    looks_ahead=True,
    needs="two stages",
)
