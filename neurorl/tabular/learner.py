"""What a tabular learner is: named tables, a policy and a learning rule."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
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

    policy: np.ndarray  # the probabilities with which the action was chosen
    allowed: np.ndarray  # [s, a]
    rng: np.random.Generator


@dataclass(frozen=True, eq=False)
class Learner:
    """An agent's memory `m` is an array [table, s, a], and `p` has each parameter as a number.

    policy(m, p, s, step) fills step.policy with the probability of each action in s.
    learn(m, p, transition, step) updates m, and returns the state's value before that and the error.
    Both are plain Python that Numba can compile, and they make no new arrays.
    """

    summary: str
    parameters: Mapping[str, Parameter]
    tables: tuple[str, ...]
    policy: Callable[..., None]
    learn: Callable[..., tuple[float, float]]
    looks_ahead: bool = False  # the next action is chosen before learning

    def numbers(self, settings: Mapping[str, Any]) -> np.ndarray:
        """The settings as one record, in which a named option is its position in the list of options."""
        values = tuple(parameter.as_number(settings[name]) for name, parameter in self.parameters.items())
        return np.array([values], [(name, float) for name in self.parameters])
