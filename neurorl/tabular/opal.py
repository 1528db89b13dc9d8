"""Opponent actor learning: Go and NoGo weights that learn in opposite directions from one critic of states."""

from typing import Any

import numpy as np

from neurorl.parameters import OPAL
from neurorl.tabular.actor_critic import VALUE, state_value
from neurorl.tabular.choice import choose
from neurorl.tabular.learner import Learner, Step, Transition
from neurorl.tabular.rules import rescaled, td_error

GO, NOGO = 1, 2


def balanced(m: np.ndarray, p: Any) -> None:
    m[VALUE], m[GO], m[NOGO] = p.q0, 1, 1


def go_less_nogo(m: np.ndarray, p: Any, s: int, step: Step) -> None:
    """Choose by beta ((1 + tonic) G - (1 - tonic) N)."""
    for a in range(len(step.policy)):
        step.policy[a] = (1 + p.tonic) * m[GO, s, a] - (1 - p.tonic) * m[NOGO, s, a]
    choose(step.policy, p.beta, 0.0, s, step)


def opponent_learning(m: np.ndarray, p: Any, t: Transition, step: Step) -> float:
    """G += alpha_actor G delta and N -= alpha_actor N delta, and neither goes below 0."""
    delta = td_error(m[VALUE, t.state, 0], t.reward, m[VALUE, t.next_state, 0], p.gamma, t.terminal)
    delta = rescaled(delta, p.burst_gain, p.dip_gain)
    m[VALUE, t.state, 0] += p.alpha * delta
    m[GO, t.state, t.action] *= max(0.0, 1 + p.alpha_actor * delta)
    m[NOGO, t.state, t.action] *= max(0.0, 1 - p.alpha_actor * delta)
    return delta


OPPONENT_ACTORS = Learner(
    "opponent actors: Go and NoGo weights, balanced by tonic dopamine", OPAL, go_less_nogo, opponent_learning, 3,
    balanced, state_value,
    {"critic_weights": np.s_[VALUE, :, 0], "go_weights": np.s_[GO, :, :], "nogo_weights": np.s_[NOGO, :, :]},
)  # fmt: skip
