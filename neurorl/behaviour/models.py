"""A model to fit: a learner, the parameters that are free, and where to look for them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from neurorl import checks
from neurorl.errors import InputError
from neurorl.parameters import Parameter, take
from neurorl.tabular.catalogue import find_learner
from neurorl.tabular.learner import Learner


class Range(NamedTuple):
    """Searched evenly near 0 and by ratios beyond `knee`, in units of the rewards' SD to the `power`."""

    low: float
    high: float
    typical: tuple[float, float]  # of simulated subjects
    knee: float = 1e6
    power: int = 0

    def at(self, position: np.ndarray, unit: np.ndarray | float) -> np.ndarray:
        low, high = np.arcsinh(np.array([self.low, self.high]) / self.knee)
        inside = self.knee * np.sinh(low + position * (high - low))
        return np.where(position >= 1, self.high, inside.clip(self.low, self.high)) * unit**self.power

    def position(self, value: np.ndarray, unit: np.ndarray) -> np.ndarray:
        low, high = np.arcsinh(np.array([self.low, self.high]) / self.knee)
        return ((np.arcsinh(value / unit**self.power / self.knee) - low) / (high - low)).clip(0, 1)


RATE, SHARE = Range(0, 1, (0.05, 0.8), 0.02), Range(0, 1, (0.1, 0.9))
RANGES = {
    **dict.fromkeys(("alpha", "alpha_loss", "alpha_unchosen", "forgetting"), RATE),
    **dict.fromkeys(("w", "lam", "gamma", "common"), SHARE),
    **dict.fromkeys(("win_stay", "lose_shift"), Range(0, 1, (0.55, 0.95))),
    **dict.fromkeys(("diffusion", "prior_variance"), Range(0, 1000, (0.01, 1), 0.001)),
    "beta": Range(0, 50, (0.75, 3.25), 0.2, -1),
    "alpha_actor": Range(0, 50, (0.1, 1), 0.01, -1),
    "tonic": Range(-0.9, 0.9, (-0.6, 0.6)),
    "epsilon": Range(0, 1, (0, 0.2), 0.05),
    "perseveration": Range(-20, 20, (-0.5, 1), 0.5),
    "bonus": Range(-100, 100, (0, 1), 0.5, 1),
    "q0": Range(-100, 100, (0, 2), 1, 1),
}
FREE = {
    **dict.fromkeys(("rescorla-wagner", "td", "q-learning", "sarsa", "expected-sarsa"), ("alpha", "beta")),
    **dict.fromkeys(("actor-critic", "gradient-bandit"), ("alpha", "alpha_actor")),
    **dict.fromkeys(("sample-average", "volatility"), ("beta",)),
    "opal": ("alpha", "alpha_actor", "tonic"),
    "ucb": ("bonus", "beta"),
    "kalman": ("diffusion", "beta"),
    "win-stay-lose-shift": ("win_stay", "lose_shift"),
    "hybrid": ("alpha", "beta", "w", "lam", "perseveration"),
}
ALIASES = {"loss": "alpha_loss", "unchosen": "alpha_unchosen", "lapse": "epsilon"}
ModelLike = str | Learner


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    learner: Learner
    settings: dict[str, Any]  # every parameter; the values of free ones are not used
    free: dict[str, Range]
    optional: tuple[str, ...] = ()  # free, though not by default

    def values(self, positions: np.ndarray, unit: np.ndarray) -> dict[str, np.ndarray]:
        """From positions [point, free parameter] between 0 and 1."""
        return {name: span.at(x, unit) for (name, span), x in zip(self.free.items(), positions.T, strict=True)}

    def nested(self) -> Iterator["Model"]:
        """The simpler models that differ from this one in one parameter."""
        held = [(name, self.settings[name]) for name in self.optional] + [("w", 0.0), ("w", 1.0)] * ("w" in self.free)
        for name, value in held:
            yield replace(
                self,
                settings=self.settings | {name: value},
                free={other: span for other, span in self.free.items() if other != name},
                optional=tuple(other for other in self.optional if other != name),
            )


def parse_models(models: ModelLike | Sequence[ModelLike], settings: Mapping[str, Any]) -> list[Model]:
    """A setting is fixed in every model that has it."""
    parsed = [_parse(model, settings) for model in ([models] if isinstance(models, str | Learner) else models)]
    if not parsed or len({model.name for model in parsed}) < len(parsed):
        raise InputError("give at least one model, and each model once")
    for name in settings:
        checks.one_of("parameter", name, {name: None for model in parsed for name in model.settings})
    return parsed


def _parse(spec: ModelLike, settings: Mapping[str, Any]) -> Model:
    """A name with options: +forgetting frees a parameter, and +w=0 fixes one."""
    base, *options = re.split(r"\s*\+\s*(?![^+]*\.py:)", spec) if isinstance(spec, str) else [spec]
    if isinstance(base, str) and ".py:" not in base:
        checks.one_of("model to fit", base, FREE)
    name, learner = find_learner("rescorla-wagner" if base == "td" else base)  # TD(0) on trials of one step
    parameters = learner.parameters
    spans = {key: span for key, parameter in parameters.items() if (span := _range(key, parameter))}
    fixed, optional = {key: value for key, value in settings.items() if key in parameters}, []
    for option, _, value in (str(option).partition("=") for option in options):
        option = checks.one_of(f"option of {name}", ALIASES.get(option, option), parameters if value else spans)
        if value:
            fixed[option] = checks.from_text(value)
        else:
            optional.append(option)
    usual = FREE[name] if learner.built_in else ["beta", *(key for key in spans if not parameters[key].meaning)]
    free = {key: spans[key] for key in [*usual, *optional] if key not in fixed}
    if fixed.get("thompson"):
        raise InputError("a fit needs choice probabilities, which thompson=true only samples")
    used = take(parameters, {"epsilon": 0.0} | fixed)
    label = spec if isinstance(spec, str) else name
    return Model(label, learner, used, free, tuple(key for key in free if key not in usual))


def _range(name: str, parameter: Parameter) -> Range | None:
    if parameter.meaning:
        return None if parameter.pinned else RANGES.get(name)
    low, high = parameter.low, parameter.high  # a parameter of a user's rule
    if (low, high) == (Parameter(0, "").low, Parameter(0, "").high):
        return None
    return Range(low, high, (0.9 * low + 0.1 * high, 0.1 * low + 0.9 * high), high / 50 if low == 0 else 1e6)
