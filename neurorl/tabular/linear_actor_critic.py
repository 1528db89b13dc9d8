"""The actor-critic on graded features: values and preferences are weighted sums. Rows of memory are features."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from neurorl.tabular.actor_critic import ACTOR_TRACE, CRITIC_TRACE, PREFERENCE, VALUE
from neurorl.tabular.choice import choose
from neurorl.tabular.compiling import compiled
from neurorl.tabular.learner import Learner, Step, Transition
from neurorl.tabular.rules import actor_share, td_error
from neurorl.tabular.traces import NEGLIGIBLE


@compiled
def _value(m: np.ndarray, features: np.ndarray) -> float:
    total = 0.0
    for k in range(len(features)):
        total += features[k] * m[VALUE, k, 0]
    return total


def linear_value(m: np.ndarray, s: int, step: Step) -> float:
    return _value(m, step.features[s])


def linear_softmax(m: np.ndarray, p: Any, s: int, step: Step) -> None:
    step.policy[:] = 0
    for k in range(m.shape[1]):
        for a in range(m.shape[2] if step.features[s, k] else 0):
            step.policy[a] += step.features[s, k] * m[PREFERENCE, k, a]
    choose(step.policy, p.beta, 0.0, s, step)


def linear_actor_critic(m: np.ndarray, p: Any, t: Transition, step: Step) -> float:
    before, after = _value(m, step.features[t.state]), _value(m, step.features[t.next_state])
    delta, decay = td_error(before, t.reward, after, p.gamma, t.terminal), 0.0 if t.ended else p.gamma * p.lam
    for k in range(m.shape[1]):
        tag = step.salience * step.features[t.state, k]
        m[CRITIC_TRACE, k, 0] += tag
        if m[CRITIC_TRACE, k, 0] > NEGLIGIBLE:
            m[VALUE, k, 0] += p.alpha * delta * m[CRITIC_TRACE, k, 0]
            m[CRITIC_TRACE, k, 0] *= decay
            for a in range(m.shape[2]):
                m[ACTOR_TRACE, k, a] += tag * actor_share(a == t.action, step.policy[a], p.actor_rule)
                m[PREFERENCE, k, a] += p.alpha_actor * delta * m[ACTOR_TRACE, k, a]
                m[ACTOR_TRACE, k, a] *= decay
    return delta


@cache
def on_features(learner: Learner) -> Learner:
    """The linear form of the actor-critic or of a special case of it."""
    return replace(learner, policy=linear_softmax, value=linear_value, learn=linear_actor_critic, graded=True)
