"""What a tabular learner is: tables, a policy and a learning rule."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from neurorl.parameters import Parameter


class Transition(NamedTuple):
    state: int
    action: int
    reward: float
    next_state: int
    next_action: int  # only for learners that look ahead
    terminal: bool
    ended: bool  # by termination or by a time-out


class Step(NamedTuple):
    """What a rule may consult besides the transition."""

    policy: np.ndarray  # the probabilities with which the last action was chosen
    allowed: np.ndarray  # [s, a]
    rng: np.random.Generator
    features: np.ndarray  # [s, feature], for graded learners
    salience: float


def start_at_q0(m: np.ndarray, p: Any) -> None:
    m[0] = p.q0


def value_under_policy(m: np.ndarray, s: int, step: Step) -> float:
    total = 0.0
    for a in range(len(step.policy)):
        total += step.policy[a] * m[0, s, a]
    return total


@dataclass(frozen=True, eq=False)
class Learner:
    """An agent's memory `m` is an array [table, s, a] that begins as zeros, and `p` has each parameter as a number.

    start(m, p) sets what does not begin at zero.
    policy(m, p, s, step) fills step.policy with the probability of each action in s.
    value(m, s, step) is the value of s, just after that.
    learn(m, p, transition, step) updates m and returns the prediction error.

    They are plain Python that Numba can compile, and they make no new arrays.
    """

    summary: str
    parameters: Mapping[str, Parameter]
    policy: Callable[..., None]
    learn: Callable[..., float]
    tables: int | Callable[[Any], int] = 1
    start: Callable[..., None] = start_at_q0
    value: Callable[..., float] = value_under_policy
    # What results keep, and can start from: the place of each in `m`.
    kept: Mapping[str, Any] = field(default_factory=lambda: {"q": np.s_[0, :, :]})
    looks_ahead: bool = False  # the next action is chosen before learning
    needs: str | None = None  # "episodes", "two stages", or "probabilities" for rewards within 0 and 1
    graded: bool = False  # the rows of `m` are features, not states
    built_in: bool = True

    def numbers(self, settings: Mapping[str, Any]) -> np.ndarray:
        """The settings as one record, in which a named option is its position in the list of options."""
        values = tuple(parameter.as_number(settings[name]) for name, parameter in self.parameters.items())
        # The last field is there because a record cannot be empty.
        return np.array([(*values, 0)], [(name, float) for name in [*self.parameters, "_"]])

    def blank(self, settings: Mapping[str, Any], tables: int, states: int, actions: int) -> np.ndarray:
        """One agent's memory before it has learned anything."""
        memory = np.zeros((tables, states, actions))
        self.start(memory, self.numbers(settings).view(np.recarray)[0])
        return memory
