"""The softmax actor-critic with accumulating TD(lambda) traces."""

from typing import Any

import numpy as np

from neurorl.parameters import LEARNING
from neurorl.tabular.choice import choose, normalise
from neurorl.tabular.compiling import compiled
from neurorl.tabular.learner import Learner, Step, Transition
from neurorl.tabular.rules import actor_share, td_error
from neurorl.tabular.traces import NEGLIGIBLE, count_listed, enlist, strike

# VALUE and CRITIC_TRACE use column 0. ODDS keeps each state's softmax weights between visits, since
# most steps change only one of them; they are worked out again if any is extreme, or if the offer changes.
VALUE, PREFERENCE, ODDS, CRITIC_TRACE, ACTOR_TRACE, LISTED = range(TABLES := 6)
STATE_TABLES = {"critic_weights": np.s_[VALUE, :, 0], "actor_weights": np.s_[PREFERENCE, :, :]}
SAFE_ODDS = 1e100


def preference_softmax(m: np.ndarray, p: Any, s: int, step: Step) -> None:
    total, current = 0.0, True
    for a in range(len(step.policy)):
        total += m[ODDS, s, a]
        current &= (m[ODDS, s, a] > 1 / SAFE_ODDS) == step.allowed[s, a]
    if current and total < SAFE_ODDS:
        normalise(m[ODDS, s], step.policy)
        return
    choose(m[PREFERENCE, s], p.beta, 0.0, s, step)
    for a in range(len(step.policy)):
        m[ODDS, s, a] = step.policy[a]


def actor_critic(m: np.ndarray, p: Any, t: Transition, step: Step) -> float:
    s, value = t.state, m[VALUE, t.state, 0]
    delta = td_error(value, t.reward, m[VALUE, t.next_state, 0], p.gamma, t.terminal)
    if p.lam == 0 and p.actor_rule < 2:  # the same as below, when only one value and one preference are eligible
        change = p.alpha_actor * delta * actor_share(True, step.policy[t.action], p.actor_rule)
        m[VALUE, s, 0] += p.alpha * delta
        m[PREFERENCE, s, t.action] += change
        m[ODDS, s, t.action] *= np.exp(p.beta * change)
        return delta

    enlist(m[LISTED], s)
    m[CRITIC_TRACE, s, 0] += 1
    for a in range(len(step.policy)):
        m[ACTOR_TRACE, s, a] += actor_share(a == t.action, step.policy[a], p.actor_rule)
    _update_eligible(m, p, delta, 0.0 if t.ended else p.gamma * p.lam)
    return delta


@compiled
def _update_eligible(m: np.ndarray, p: Any, delta: float, decay: float) -> None:
    count = count_listed(m[LISTED])
    for k in range(count - 1, -1, -1):
        s = int(m[LISTED, k, 0]) - 1
        kept = decay if decay * m[CRITIC_TRACE, s, 0] > NEGLIGIBLE else 0.0
        m[VALUE, s, 0] += p.alpha * delta * m[CRITIC_TRACE, s, 0]
        m[CRITIC_TRACE, s, 0] *= kept
        for a in range(m.shape[2]):
            m[PREFERENCE, s, a] += p.alpha_actor * delta * m[ACTOR_TRACE, s, a]
            m[ACTOR_TRACE, s, a] *= kept
            m[ODDS, s, a] = 0
        if not kept:
            count = strike(m[LISTED], k, count)


def state_value(m: np.ndarray, s: int, step: Step) -> float:
    return m[VALUE, s, 0]


ACTOR_CRITIC = Learner(
    "the softmax actor-critic with TD(lambda)", LEARNING, preference_softmax, actor_critic, TABLES,
    value=state_value, kept=STATE_TABLES,
)  # fmt: skip
