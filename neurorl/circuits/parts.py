"""Parts of the circuit that users write themselves, as Brian2 equations.

A part is only text, so it is part of the key of a cached build and is saved with the result.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import TypeAlias

from neurorl import checks
from neurorl.circuits.anatomy import POOLS
from neurorl.errors import InputError


def _require(part: object, equations: str, name: str, pattern: str) -> None:
    if not re.search(pattern, equations, re.MULTILINE):
        raise InputError(f"the equations of a {type(part).__name__} need {name}")


@dataclass(frozen=True)
class Neuron:
    """Spiking cells for the value neurons, the pallidum or the dopamine neurons.

    The equations read `drive`, a number that should reach threshold between 0.01 and 10. How the circuit's input
    maps to it comes from the cell's measured response curve. `initial` maps variables to expressions.
    """

    population: str
    equations: str
    threshold: str
    reset: str
    initial: Mapping[str, str] = field(default_factory=dict)
    refractory: float = 0.0  # ms
    method: str = "euler"

    def __post_init__(self) -> None:
        checks.one_of("population", self.population, POOLS)
        _require(self, self.equations, "to read drive", r"\bdrive\b")


@dataclass(frozen=True)
class Plasticity:
    """A rule for the synapses from cortex to the critic or the actor, integrated at every synapse and time step.

    The equations define `dw/dt` and `eligibility`. They may read `teaching`, which is dopamine less its baseline,
    scaled to integrate to the learning rate times the error; and the built-in rule's `fade`, `tag` and `x_pre`.
    """

    synapses: str
    equations: str
    on_pre: str = ""
    on_post: str = ""

    def __post_init__(self) -> None:
        checks.one_of("set of synapses", self.synapses, ("critic", "actor"))
        _require(self, self.equations, "to define dw/dt", r"^\s*dw\s*/\s*dt")
        _require(self, self.equations, "a variable named eligibility", r"^\s*(deligibility\s*/|eligibility\s*:)")


@dataclass(frozen=True)
class Teaching:
    """What drives dopamine neurons. The equations define `signal`, in reward units.

    They may read `outcome` (r), `prediction` (V of the last state) and `future` (gamma V of the next).
    """

    equations: str = "signal = outcome + future - prediction : 1"

    def __post_init__(self) -> None:
        _require(self, self.equations, "to define signal", r"^\s*(dsignal\s*/|signal\s*=)")


Part: TypeAlias = Neuron | Plasticity | Teaching
KINDS = {kind.__name__: kind for kind in (Neuron, Plasticity, Teaching)}


def place_of(part: Part) -> str:
    return part.population if isinstance(part, Neuron) else part.synapses if isinstance(part, Plasticity) else "signal"


def needs_spikes(part: Part) -> bool:
    return isinstance(part, Neuron) or (isinstance(part, Plasticity) and bool(part.on_post))


def parts_text(parts: Sequence[Part]) -> str:
    for part in parts:
        if not isinstance(part, Part):
            raise InputError(f"{part!r} is not a part; use Neuron, Plasticity or Teaching")
    placed = {place_of(part): [type(part).__name__, asdict(part)] for part in parts}
    if len(placed) < len(parts):
        raise InputError("two parts take the same place in the circuit")
    return json.dumps(placed, sort_keys=True)


def parts_by_place(text: str) -> dict[str, Part]:
    return {place: KINDS[kind](**fields) for place, (kind, fields) in json.loads(text).items()}
