"""The tabular learners by name, and users' own."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

import numpy as np
from numba import njit, typeof, types
from numba.core.errors import NumbaError

from neurorl import checks
from neurorl.errors import InputError
from neurorl.files import named_in_file
from neurorl.parameters import LEARNING, Parameter, take
from neurorl.tabular import bandits, bayesian, monte_carlo, planning, td_control
from neurorl.tabular.actor_critic import ACTOR_CRITIC
from neurorl.tabular.choice import SOFTMAX, by_value
from neurorl.tabular.learner import Learner, Step, Transition
from neurorl.tabular.linear_actor_critic import on_features
from neurorl.tabular.opal import OPPONENT_ACTORS
from neurorl.tasks.catalogue import Problem
from neurorl.tasks.task import Task


def _actor_critic_with(summary: str, **fixed: Any) -> Learner:
    """A special case of the actor-critic."""
    pinned = {name: LEARNING[name]._replace(default=value, pinned=True) for name, value in fixed.items()}
    return replace(ACTOR_CRITIC, summary=summary, parameters=LEARNING | pinned)


LEARNERS = {
    "actor-critic": ACTOR_CRITIC,
    "opal": OPPONENT_ACTORS,
    "td": _actor_critic_with("TD(lambda) values of a fixed policy", alpha_actor=0.0, actor_rule="plain", beta=1.0),
    "monte-carlo-prediction": monte_carlo.PREDICTION,
    "monte-carlo": monte_carlo.CONTROL,
    "sarsa": td_control.SARSA,
    "expected-sarsa": td_control.EXPECTED_SARSA,
    "q-learning": td_control.Q_LEARNING,
    "dyna-q": planning.DYNA_Q,
    "model-based": planning.MODEL_BASED,
    "hybrid": planning.HYBRID,
    "rescorla-wagner": bandits.RESCORLA_WAGNER,
    "sample-average": bandits.SAMPLE_AVERAGE,
    "ucb": bandits.UCB,
    "gradient-bandit": _actor_critic_with("preferences, with a running baseline", actor_rule="gradient", lam=0.0),
    "win-stay-lose-shift": bandits.WIN_STAY_LOSE_SHIFT,
    "thompson": bayesian.THOMPSON,
    "kalman": bayesian.KALMAN_BANDIT,
    "volatility": bayesian.VOLATILITY,
}


def rule(**parameters: float | tuple[float, float, float]) -> Callable[[Callable[..., float]], Learner]:
    """Turn `function(q, p, t)` into a model with softmax choice, to simulate or to fit.

    The function updates the table q[s, a] from the transition t, and returns its prediction error. `p` has
    the parameters named here: each is a default, or (default, low, high) to let a fit estimate it.
    """
    own = {}
    for name, spec in parameters.items():
        default, *bounds = (checks.number(name, x) for x in (spec if isinstance(spec, tuple) else [spec]))
        if len(bounds) not in (0, 2):
            raise InputError(f"{name} must be a default or (default, low, high), not {spec}")
        own[name] = Parameter(default, "", *bounds)  # type: ignore[arg-type]
        own[name].check(name, default)

    def learner(function: Callable[..., float]) -> Learner:
        update = njit(boundscheck=True)(function)

        def learn(m: np.ndarray, p: Any, t: Transition, step: Step) -> float:
            return float(update(m[0], p, t))

        made = Learner(function.__name__, SOFTMAX | {"q0": LEARNING["q0"]} | own, by_value, learn, built_in=False)
        example = np.zeros((1, 1)), made.numbers(take(made.parameters, {}))[0], Transition(0, 0, 0.0, 0, 0, True, True)
        try:
            update.compile(tuple(map(typeof, example)))
        except KeyError as error:
            raise InputError(f"the rule {function.__name__} has no parameter {error}") from error
        except NumbaError as error:
            raise InputError(f"Numba cannot compile the rule {function.__name__}: {error}") from error
        if update.nopython_signatures[0].return_type not in types.number_domain:
            raise InputError(f"the rule {function.__name__} must return its prediction error")
        return made

    return learner


def find_learner(model: str | Learner, other_names: Collection[str] = ()) -> tuple[str, Learner]:
    """A learner and its name, from a name, a rule, or "FILE.py:NAME", which runs that Python file."""
    if isinstance(model, Learner):
        return model.summary, model
    if ".py:" in str(model):
        return str(model).rpartition(":")[2], named_in_file(model, Learner, "rule")
    return checks.one_of("model", model, [*LEARNERS, *other_names]), LEARNERS[model]


def take_settings(learner: Learner, settings: dict[str, Any]) -> dict[str, Any]:
    if "beta" in settings and "epsilon" in learner.parameters:
        settings.setdefault("epsilon", 0.0)  # asking for a softmax should give a softmax
    return take(learner.parameters, settings)


def suited(name: str, learner: Learner, task: Problem) -> Learner:
    """The form of a learner for this task. Only the actor-critic uses features; the others see state numbers."""
    if task.graded and learner.learn is ACTOR_CRITIC.learn:
        return on_features(learner)
    if not isinstance(task, Task):
        raise InputError(f"{task.name} has no transition table; use actor-critic, rate, spiking or deep-actor-critic")
    if learner.needs == "episodes" and task.time_limit is None and not task.terminal.any():
        raise InputError(f"{name} learns when an episode ends, and {task.name} has none that do")
    if learner.needs == "probabilities" and (task.reward_sd or task.reward.min() < 0 or task.reward.max() > 1):
        raise InputError(f"{name} needs rewards between 0 and 1; for others use kalman")
    if learner.needs == "two stages" and (task.terminal.tolist() != [False] * 3 + [True] or task.n_actions != 2):
        raise InputError(f"{name} needs the two-step task")
    return learner
