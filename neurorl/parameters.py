"""The parameters that the tabular, rate and spiking models share, and the shape of a run."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from neurorl import checks
from neurorl.errors import InputError
from neurorl.spreading import Workers, checked_workers

DEFAULT_AGENTS = 16
MAX_AGENTS = 1_000_000
MAX_STEPS = 1_000_000_000
STEPS_PER_EPISODE = 10_000


class Parameter(NamedTuple):
    """A number within bounds, a whole number or a flag if its default is one, or one of some options."""

    default: Any
    meaning: str
    low: float = -1e12
    high: float = 1e12
    options: tuple[Any, ...] = ()
    pinned: bool = False  # this model is defined by the default

    def check(self, name: str, value: Any) -> Any:
        if self.pinned and value != self.default:
            raise InputError(f"this model has {name}={self.default}; for other values use actor-critic")
        if self.options:
            return checks.one_of(name, value, self.options)
        if isinstance(self.default, bool):
            return checks.flag(name, value)
        if isinstance(self.default, int):
            return checks.integer(name, value, int(self.low), int(self.high))
        return checks.number(name, value, self.low, self.high)

    def as_number(self, value: Any) -> float:
        return self.options.index(value) if self.options else float(value)


def take(parameters: Mapping[str, Parameter], settings: dict[str, Any]) -> dict[str, Any]:
    """Remove these parameters from `settings`, check them, and fill in the defaults."""
    return {
        name: p.check(name, settings.pop(name)) if name in settings else p.default for name, p in parameters.items()
    }


LEARNING = {
    "alpha": Parameter(0.2, "learning rate of values", 0, 1),
    "alpha_actor": Parameter(1.0, "learning rate of action preferences", 0),
    "actor_rule": Parameter("plain", "plain, credit or gradient", options=("plain", "credit", "gradient")),
    "gamma": Parameter(0.9, "discount per step", 0, 1),
    "lam": Parameter(0.0, "decay of eligibility per step, on top of gamma", 0, 1),
    "beta": Parameter(1.0, "inverse temperature of the softmax", 0),
    "q0": Parameter(0.0, "initial value"),
}
KALMAN = {
    "prior_variance": Parameter(1.0, "uncertainty of each value at the start", 0),
    "diffusion": Parameter(0.01, "variance that each value gains on every trial", 0),
    "noise_variance": Parameter(1.0, "variance of a reward about its mean", 1e-12),
    "q0": LEARNING["q0"],
}


OPAL = {
    "alpha": LEARNING["alpha"]._replace(default=0.1),
    "alpha_actor": LEARNING["alpha_actor"]._replace(default=0.1),
    **{name: LEARNING[name] for name in ("gamma", "beta", "q0")},
    "tonic": Parameter(0.0, "tonic dopamine above the usual level, as a share of it", -0.9, 0.9),
    "burst_gain": Parameter(1.0, "scales positive errors", 0, 10),
    "dip_gain": Parameter(1.0, "scales negative errors", 0, 10),
}
DEFAULTS = {name: parameter.default for name, parameter in (OPAL | LEARNING).items()}


class Learning(NamedTuple):
    """The checked values of LEARNING or of OPAL, with defaults for the rest."""

    alpha: float
    alpha_actor: float
    actor_rule: str
    gamma: float
    lam: float
    beta: float
    q0: float
    tonic: float
    burst_gain: float
    dip_gain: float

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Learning":
        return cls(**{name: settings.get(name, default) for name, default in DEFAULTS.items()})


@dataclass(frozen=True)
class Run:
    """Agents stop after `episodes` if that is given, and `steps` is then the most that they may take."""

    agents: int
    steps: int
    episodes: int | None = None
    seed: int = 0
    workers: Workers = None
    progress: bool | None = None

    def __post_init__(self) -> None:
        checks.integer("agents", self.agents, 1, MAX_AGENTS)
        checks.integer("steps", self.steps, 1, MAX_STEPS)
        checks.integer("seed", self.seed, 0, 2**63 - 1)
        object.__setattr__(self, "workers", checked_workers(self.workers))

    def __getstate__(self) -> dict[str, Any]:
        """On a cluster's worker, a run has one core and no cluster."""
        return vars(self) | {"workers": 1}

    def blocks(self, size: int) -> list[tuple[slice, np.random.SeedSequence]]:
        """Fixed groups of agents with a random stream each, so that `workers` cannot change a result."""
        starts = range(0, self.agents, size)
        seeds = np.random.SeedSequence(int(self.seed)).spawn(len(starts))
        return [(slice(i, min(i + size, self.agents)), seed) for i, seed in zip(starts, seeds, strict=True)]
