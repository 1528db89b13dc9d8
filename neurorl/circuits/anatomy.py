"""The one set of circuit constants, and the sizes of a network. Times are in ms and rates in Hz."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from neurorl.parameters import Parameter

# Brian2's C++ scheduler compares clocks to 1e-14 s, so after a minute two clocks only coincide if their
# ratio is a power of two. Every clock here is 1 ms times such a power.
TIME_STEPS = (2.0, 1.0, 0.5, 0.25, 0.125)
BEAT = 4  # cortex and gates
SAMPLE = 8  # recorded rates
BAR = 16  # the task and the background input

# One step of the task is one cycle, in two phases.
CYCLE = 400
CHOICE = 144  # the state is shown and an action wins; then the next state and the reward are shown
VOLLEY = 80  # each is shown for this long, which leaves the populations time to settle
RACE = 48  # the actor's dendrites have reached their plateau, and its cells may fire
TAG = 104  # old eligibility has faded and the winner is settled; synapses are tagged until CHOICE
WARM_UP = CYCLE - BAR  # blank time before the first step, so that tonic firing is steady

BEATS = VOLLEY // BEAT  # so many spikes make a volley, and a graded feature has so many levels
CORTICAL_CELLS = 10  # for each state
TAU_SYNAPSE = 4
TAU_MEMBRANE = 20
TAU_BALANCE = 4  # an interneuron cancels its population's excess spikes this fast
RESET_JITTER = 0.2  # in thresholds; keeps cells out of step

LOWEST_RATE = 15  # of value cells and pallidum at the edge of the task's range, as headroom
RATE_SPAN = 100  # what the task's range of values adds to that
STRIATAL_NOISE = 0.3  # background input, in thresholds

DOPAMINE_RATE = 6
LONGEST_PAUSE = 180  # what the task's largest error causes, if it is negative
DOPAMINE_NOISE = 0.4
TAU_DOPAMINE = 20  # reuptake
TAU_FORGET = 10  # the fastest that eligibility fades: with lam = 0, and between episodes

TAU_DENDRITE = 8
URGENCY = 400  # of the winning action's cells together, reached at the end of the volley
LATERAL_INHIBITION = 20  # per spike of a rival, in natural-log units of firing intensity
TAU_LATERAL = 25
RESTING_PREFERENCE = 100  # common to all actions, so that cortical synapses start well above 0

PATHWAY_RATE = 5  # tonic rate of Go and NoGo cells
PATHWAY_GAIN = 50  # and what a weight of 1 adds to it
TAU_RECEPTOR = 2000

MAX_BLOCK_SYNAPSES = 2_000_000
BYTES_PER_SYNAPSE = 120  # with Brian2's index tables, and the copies that carry weights in and out

POOLS = ("value", "pallidum", "dopamine")
PATHWAYS = ("go", "nogo")
POPULATIONS = ("cortex", *POOLS, "actor", *PATHWAYS)
SENSES = ("payout", "ended", "playing", "progress")
SCRIPT_COLUMNS = (
    "before", "payout", "after", "terminal", "plastic",
    *(f"{target}_{name}" for target in ("cortex", *POOLS) for name in ("injected", "muted", "until")),
)  # fmt: skip


CIRCUIT = {
    "dt": Parameter(1.0, "time step in ms: 2, 1, 0.5, 0.25 or 0.125", options=TIME_STEPS),
    "value_cells": Parameter(32, "spiking value neurons, and as many in the pallidum", 1),
    "dopamine_cells": Parameter(64, "spiking dopamine neurons", 1),
    "actor_cells": Parameter(8, "spiking neurons for each action", 1),
    "actor": Parameter("direct", "opal drives the actor through Go and NoGo pathways", options=("direct", "opal")),
    "dopamine_rate": Parameter(float(DOPAMINE_RATE), "baseline of dopamine neurons in Hz; their gain stays", 0, 50),
    "long_pauses": Parameter(True, "false clips negative errors where dopamine neurons fall silent"),
    "clamp_dopamine": Parameter(False, "hold dopamine neurons at their tonic rate"),
    "delayed_pathway": Parameter(True, "false cuts the delayed inhibition of dopamine neurons"),
    "plasticity": Parameter(
        "cyclewise", "stepwise integrates every synapse at every time step (slow)", options=("cyclewise", "stepwise")
    ),
}
CRITIC = {name: parameter for name, parameter in CIRCUIT.items() if not name.startswith("actor")}


class Circuit(NamedTuple):
    """The checked values of CIRCUIT."""

    dt: float
    value_cells: int
    dopamine_cells: int
    actor_cells: int
    actor: str
    dopamine_rate: float
    long_pauses: bool
    clamp_dopamine: bool
    delayed_pathway: bool
    plasticity: str

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Circuit":
        return cls(**{name: settings.get(name, parameter.default) for name, parameter in CIRCUIT.items()})


@dataclass(frozen=True)
class Sizes:
    """Everything that is compiled into a network. All else is set when it runs."""

    spiking: bool
    agents: int
    features: int  # of the cortex; one for each state unless they are graded
    actions: int  # 0 for the critic alone, following a script
    table: int  # room for the task's outcomes and for its schedule
    dt: float
    cortical_cells: int
    value_cells: int
    dopamine_cells: int
    actor_cells: int
    plasticity: str = "cyclewise"
    actor: str = "direct"
    world: str = "table"  # or a script, or live
    states: int = 0  # of a table
    graded: bool = False
    parts: str = "{}"  # see parts.py
    record: tuple[str, ...] = ()
    recorded: tuple[int, ...] = ()  # agents, counted within the block

    @property
    def synapses(self) -> int:
        return sum(map(math.prod, self.weight_shapes.values()))

    @property
    def neurons(self) -> int:
        return self.agents * sum(self.populations.values())

    @property
    def weight_shapes(self) -> dict[str, tuple[int, ...]]:
        """Plastic synapses lie in the order [agent, state, cortical cell, population, its cell]."""
        source = self.agents, self.features, self.cortical_cells
        shapes = {"critic": (*source, 1, self.value_cells)}
        if self.actor == "opal":
            shapes |= dict.fromkeys(PATHWAYS, (*source, self.actions, self.value_cells))
        else:
            shapes["actor"] = (*source, self.actions, self.actor_cells)
        return {name: shape for name, shape in shapes.items() if all(shape)}

    @property
    def populations(self) -> dict[str, int]:
        """Each population's cells in one agent."""
        pathway = self.actions * self.value_cells * (self.actor == "opal")
        cells = self.features * self.cortical_cells, self.value_cells, self.value_cells, self.dopamine_cells
        sizes = dict(zip(POPULATIONS, (*cells, self.actions * self.actor_cells, pathway, pathway), strict=True))
        return {name: size for name, size in sizes.items() if size}
