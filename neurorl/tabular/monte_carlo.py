"""Monte Carlo prediction and control: estimates move toward whole returns, when an episode ends.

Returns are summed forward, so no episode is stored. The visits to one state in an episode are applied
together, toward their mean return. An episode that times out is completed with the current estimate.
The error is 0 until the last step of an episode, where it is that of the episode's first state.
"""

from typing import Any

import numpy as np

from neurorl.parameters import LEARNING, Parameter
from neurorl.tabular.actor_critic import PREFERENCE, STATE_TABLES, state_value
from neurorl.tabular.choice import EPSILON_GREEDY, best, by_value, choose
from neurorl.tabular.compiling import compiled
from neurorl.tabular.learner import Learner, Step, Transition
from neurorl.tabular.traces import count_listed, enlist

ESTIMATE, _, COUNT, VISITS, DISCOUNT, RETURNS, LISTED, FIRST = range(TABLES := 8)
PARAMETERS = {
    "alpha": Parameter(0.0, "constant step size; 0 averages all returns", 0, 1),
    "visits": Parameter("first", "first or every", options=("first", "every")),
    "gamma": LEARNING["gamma"],
    "q0": LEARNING["q0"],
}


@compiled
def _accumulate(m: np.ndarray, p: Any, t: Transition, column: int, columns: int, remainder: float) -> float:
    if not m[LISTED, 0, 0]:
        m[FIRST, 0, 0] = column
    enlist(m[LISTED], t.state)
    if p.visits or not m[VISITS, t.state, column]:
        m[VISITS, t.state, column] += 1
        m[DISCOUNT, t.state, column] += 1
    reward, delta = t.reward + (p.gamma * remainder if t.ended and not t.terminal else 0.0), 0.0
    for k in range(count_listed(m[LISTED])):
        s = int(m[LISTED, k, 0]) - 1
        for a in range(columns):
            m[RETURNS, s, a] += m[DISCOUNT, s, a] * reward
            m[DISCOUNT, s, a] *= p.gamma
            visits = m[VISITS, s, a]
            if t.ended and visits > 0:
                error = m[RETURNS, s, a] / visits - m[ESTIMATE, s, a]
                m[COUNT, s, a] += visits
                m[ESTIMATE, s, a] += (1 - (1 - p.alpha) ** visits if p.alpha else visits / m[COUNT, s, a]) * error
                m[VISITS, s, a] = m[DISCOUNT, s, a] = m[RETURNS, s, a] = 0
                if k == 0 and a == m[FIRST, 0, 0]:
                    delta = error
        if t.ended:
            m[LISTED, k, 0] = 0
    return delta


def predict(m: np.ndarray, p: Any, t: Transition, step: Step) -> float:
    return _accumulate(m, p, t, 0, 1, m[ESTIMATE, t.next_state, 0])


def control(m: np.ndarray, p: Any, t: Transition, step: Step) -> float:
    return _accumulate(m, p, t, t.action, m.shape[2], best(m[ESTIMATE, t.next_state], step.allowed[t.next_state]))


def fixed_policy(m: np.ndarray, p: Any, s: int, step: Step) -> None:
    choose(m[PREFERENCE, s], 1.0, 0.0, s, step)


PREDICTION = Learner(
    "Monte Carlo values of a fixed policy", PARAMETERS, fixed_policy, predict, TABLES,
    value=state_value, kept=STATE_TABLES, needs="episodes",
)  # fmt: skip
CONTROL = Learner(
    "on-policy Monte Carlo control", PARAMETERS | EPSILON_GREEDY, by_value, control, TABLES, needs="episodes"
)
