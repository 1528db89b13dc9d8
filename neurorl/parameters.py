"""The parameters that the tabular, rate and spiking models share, and the shape of a run."""

import os
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

import numpy as np

from neurorl import checks

# An action's share of the update is chosen * (1 - credit * pi) - gradient * pi. Values: (credit, gradient).
ACTOR_RULES = {"plain": (0.0, 0.0), "credit": (1.0, 0.0), "gradient": (0.0, 1.0)}
MAX_AGENTS = 1_000_000
MAX_STEPS = 1_000_000_000
STEPS_PER_EPISODE = 10_000


def setting(default: Any, meaning: str) -> Any:
    return field(default=default, metadata={"meaning": meaning})


def take(kind: Any, settings: dict[str, Any]) -> Any:
    """Build a parameter class from the settings that belong to it, and remove them."""
    return kind(**{f.name: settings.pop(f.name) for f in fields(kind) if f.name in settings})


@dataclass(frozen=True)
class Learning:
    alpha: float = setting(0.2, "learning rate of values")
    alpha_actor: float = setting(1.0, "learning rate of action preferences")
    actor_rule: str = setting("plain", "plain, credit or gradient")
    gamma: float = setting(0.9, "discount per step")
    lam: float = setting(0.0, "decay of eligibility per step, on top of gamma")
    beta: float = setting(1.0, "inverse temperature of the softmax")
    q0: float = setting(0.0, "initial value of every state")

    def __post_init__(self) -> None:
        for name in ("alpha", "gamma", "lam"):
            checks.number(name, getattr(self, name), 0, 1)
        for name in ("alpha_actor", "beta"):
            checks.number(name, getattr(self, name), 0)
        checks.number("q0", self.q0)
        checks.one_of("actor_rule", self.actor_rule, ACTOR_RULES)


class Weights(NamedTuple):
    """What agents have learned: values [agent, s] in reward units, and preferences [agent, s, a]."""

    critic: np.ndarray
    actor: np.ndarray


@dataclass(frozen=True)
class Run:
    """Agents stop after `episodes` if that is given, and `steps` is then the most that they may take."""

    agents: int
    steps: int
    episodes: int | None = None
    seed: int = 0
    workers: int | None = None
    progress: bool | None = None

    def __post_init__(self) -> None:
        checks.integer("agents", self.agents, 1, MAX_AGENTS)
        checks.integer("steps", self.steps, 1, MAX_STEPS)
        checks.integer("seed", self.seed, 0, 2**63 - 1)
        if self.workers is not None:
            checks.integer("workers", self.workers, 1, 4096)

    @property
    def cores(self) -> int:
        allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self.workers or allowed or 1

    def blocks(self, size: int) -> list[tuple[slice, np.random.SeedSequence]]:
        """Fixed groups of agents with a random stream each, so that `workers` cannot change a result."""
        starts = range(0, self.agents, size)
        seeds = np.random.SeedSequence(int(self.seed)).spawn(len(starts))
        return [(slice(i, min(i + size, self.agents)), seed) for i, seed in zip(starts, seeds, strict=True)]
