"""How probable people's choices are under a model, from the same policy and rule that simulate it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from neurorl.behaviour.choices import Choices
from neurorl.behaviour.models import Model
from neurorl.errors import InputError
from neurorl.tabular.compiling import specialised
from neurorl.tabular.loops import Observed, score

SIGNALS = ("value", "delta", "p_choice", "p_first_arm")
ALL_FOLDS = -1


@dataclass(frozen=True)
class Likelihood:
    model: Model
    observed: Observed
    shape: tuple[int, int, int]
    unit: np.ndarray  # [subject]: the SD of rewards

    def __call__(self, subjects: np.ndarray, positions: np.ndarray, left_out: int = ALL_FOLDS) -> np.ndarray:
        """The negative log likelihood of each subject at its position, without the choices of one fold."""
        return self.at(subjects, self.model.values(positions, self.unit[subjects]), left_out)

    def at(
        self, subjects: np.ndarray, values: dict[str, np.ndarray], left_out: int = ALL_FOLDS, signals: Any = None
    ) -> np.ndarray:
        """`signals` [step, SIGNALS] is filled in if it is given."""
        numbers = self.model.learner.numbers(self.model.settings).repeat(len(subjects))
        for name, value in values.items():
            numbers[name] = value
        nll, signals = np.empty(len(subjects)), np.empty((0, len(SIGNALS))) if signals is None else signals
        specialised(score, self.model.learner)(
            self.observed, np.array(subjects, np.int64), numbers, left_out, np.empty(self.shape),
            np.empty(self.shape[2]), np.ones(self.shape[1:], bool), _UNUSED, "q" in self.model.learner.kept,
            nll, signals,
        )  # fmt: skip
        return nll


_UNUSED = np.random.default_rng(0)  # no model that can be fitted draws from it


def likelihood(model: Model, choices: Choices, folds: int = 0) -> Likelihood:
    """A fold is one of so many consecutive parts of each subject's trials."""
    steps, learner = choices.steps, model.learner
    if learner.needs == "two stages" and not choices.two_step:
        raise InputError(f"{model.name} needs two-step data, with a second_choice column")
    if choices.two_step and "gamma" not in learner.parameters and learner.needs != "two stages" and learner.built_in:
        raise InputError(f"{model.name} cannot learn across two steps; use hybrid, sarsa or actor-critic")
    if learner.needs == "probabilities" and not steps["reward"].dropna().between(0, 1).all():
        raise InputError(f"{model.name} needs rewards between 0 and 1")
    trial = steps["terminal"].shift(fill_value=True).groupby(steps["subject"]).cumsum()
    fold = (trial - 1) * folds // trial.groupby(steps["subject"]).transform("max")
    table = steps.assign(fold=fold).astype(dict.fromkeys(Observed._fields[1:7], np.int32))
    first = np.searchsorted(steps["subject"], np.arange(len(choices.subjects) + 1))
    observed = Observed._make([first, *(np.array(table[name]) for name in Observed._fields[1:-1]), choices.offers])
    rewards = steps["reward"][steps["terminal"]].groupby(steps["subject"])
    unit = rewards.std(ddof=0).where(rewards.max() > rewards.min(), rewards.max().abs()).replace(0, 1).to_numpy()
    assert isinstance(learner.tables, int)
    return Likelihood(model, observed, (learner.tables, choices.n_states, len(choices.arms)), unit)
