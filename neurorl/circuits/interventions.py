"""Stimulating, silencing, lesioning and rescaling populations.

They are one mechanism. A population's input is split into its tonic part and the change from that, and

    rate = spared (1 - muted) (tonic + bursts [change]+ + dips [change]-) + injected

where + and - go by the sign of the change summed over a phase, and `muted` and `injected` act
only in a pulse, which starts with an event of the trial.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any

import numpy as np

from neurorl import checks
from neurorl.circuits.anatomy import BEAT, CHOICE, CYCLE, POOLS, VOLLEY
from neurorl.errors import InputError
from neurorl.tasks.script import Session

TARGETS = ("cortex", *POOLS)
PULSE = ("injected", "muted", "until")


@dataclass(frozen=True)
class Intervention:
    population: str

    def __post_init__(self) -> None:
        checks.one_of("population", self.population, TARGETS)


@dataclass(frozen=True)
class Lesion(Intervention):
    """Remove a fraction of a population's activity, for the whole run."""

    fraction: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.number("fraction", self.fraction, 0, 1)


@dataclass(frozen=True)
class Rescale(Intervention):
    """Scale a population's rises above its tonic rate, and its falls below it, for the whole run."""

    bursts: float = 1.0
    dips: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.number("bursts", self.bursts, 0, 100)
        checks.number("dips", self.dips, 0, 100)


@dataclass(frozen=True)
class Pulse(Intervention):
    """`at` is "reward" (its time, delivered or not), "cue" (the first onset), "between" trials, or a time.

    `phase` (from 1) and `trial` (a trial type as the design writes it) narrow down the trials.
    """

    at: str | int = "reward"
    phase: int | None = None
    trial: str | None = None
    duration: int = VOLLEY  # ms

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.at, str):
            checks.one_of("event", self.at, ("reward", "cue", "between"))
        else:
            checks.integer("at", self.at, -1000)
        if checks.integer("duration", self.duration, BEAT, CYCLE - CHOICE) % BEAT:
            raise InputError(f"duration must be a multiple of {BEAT} ms, not {self.duration}")

    def steps(self, session: Session) -> np.ndarray:
        """Where the pulse falls, as a mask [agent, step]."""
        types = session.design.types
        events: dict[str, list[Any]] = {
            "reward": [kind.reward_time for kind in types],
            "cue": [min((onset for onset, _ in kind.cues.values()), default=np.nan) for kind in types],
            "between": [-1] * len(types),
        }
        times = events.get(str(self.at), [self.at] * len(types))
        label = self.trial and str(self.trial).replace(" ", "")
        chosen = [self.phase in (None, kind.phase) and label in (None, kind.label) for kind in types]
        mask = session.of_steps(chosen) & (session.moment == session.of_steps(times))
        if not mask.any():
            raise InputError(f"{self} matches no step; an event at a cue needs iti >= 1, and between trials iti >= 2")
        return mask


@dataclass(frozen=True)
class Silence(Pulse):
    """Stop a population's firing during a pulse."""


@dataclass(frozen=True)
class Stimulate(Pulse):
    """Add to a population's firing rate during a pulse."""

    rate: float = 12.0  # Hz

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.number("rate", self.rate, 0, 200)


KINDS = {"stimulate": Stimulate, "silence": Silence, "lesion": Lesion, "rescale": Rescale}


def intervention(kind: str, population: str, options: dict[str, Any]) -> Intervention:
    build = KINDS[checks.one_of("intervention", kind.lower(), KINDS)]
    for name in options:
        checks.one_of(f"option of {kind}", name, [field.name for field in fields(build)[1:]])
    return build(population.lower(), **options)


def interventions_text(interventions: Sequence[Intervention]) -> str:
    return json.dumps([{"kind": type(one).__name__.lower(), **asdict(one)} for one in interventions], default=float)


def lasting_inputs(interventions: Sequence[Intervention], scripted: bool) -> dict[str, float]:
    targets = TARGETS if scripted else POOLS
    factors = {(target, name): 1.0 for target in targets for name in ("spared", "bursts", "dips")}
    for one in interventions:
        if not isinstance(one, Intervention):
            raise InputError(f"{one!r} is not an intervention; use Stimulate, Silence, Lesion or Rescale")
        if not scripted and (isinstance(one, Pulse) or one.population not in targets):
            raise InputError(f"{one} needs a conditioning design; other tasks can lesion or rescale {', '.join(POOLS)}")
        if isinstance(one, Lesion):
            factors[one.population, "spared"] *= 1 - one.fraction
        if isinstance(one, Rescale):
            factors[one.population, "bursts"] *= one.bursts
            factors[one.population, "dips"] *= one.dips
    return {f"{group_of(target)}.{name}": factor for (target, name), factor in factors.items()}


def pulse_columns(interventions: Sequence[Intervention], session: Session) -> dict[str, np.ndarray]:
    """The script's columns "POPULATION_injected" and so on, each [agent, step]."""
    columns: dict[str, np.ndarray] = {}
    for one in (one for one in interventions if isinstance(one, Pulse)):
        mask = one.steps(session)
        injected, muted, until = (columns.setdefault(f"{one.population}_{name}", 0.0 * mask) for name in PULSE)
        if not np.isin(until[mask], (0, CHOICE + one.duration)).all():
            raise InputError(f"two pulses of different durations meet on {one.population}")
        until[mask] = CHOICE + one.duration
        if isinstance(one, Stimulate):
            injected[mask] += one.rate
        else:
            muted[mask] = 1
    return columns


def group_of(target: str) -> str:
    return target if target == "cortex" else f"{target}_pool"
