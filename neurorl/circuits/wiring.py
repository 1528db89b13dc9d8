"""Shorthand for the Brian2 objects that every part is made of."""

from typing import Any

import brian2
import numpy as np
from brian2 import Hz, NeuronGroup, Synapses, ms

from neurorl.circuits import anatomy
from neurorl.circuits.anatomy import Sizes
from neurorl.circuits.parts import parts_by_place

# What happens within one time step, in order.
SCHEDULE = [
    "rhythm", "consolidate", "log", "world", "start", "normalise", "groups", "thresholds", "synapses", "resets",
    "end",
]  # fmt: skip

CONSTANTS = {
    "tau_synapse": anatomy.TAU_SYNAPSE * ms,
    "tau_membrane": anatomy.TAU_MEMBRANE * ms,
    "tau_balance": anatomy.TAU_BALANCE * ms,
    "tau_dendrite": anatomy.TAU_DENDRITE * ms,
    "tau_lateral": anatomy.TAU_LATERAL * ms,
    "reset_jitter": anatomy.RESET_JITTER,
    "lateral_inhibition": anatomy.LATERAL_INHIBITION,
    "tau_receptor": anatomy.TAU_RECEPTOR * ms,
    "usual_dopamine": anatomy.DOPAMINE_RATE * Hz,
    "beat_time": anatomy.BEAT * ms,
    "tag_time": (anatomy.CHOICE - anatomy.TAG) * ms,
    "unbounded": 1e300,  # inf is undefined under the compiler's fast arithmetic
}


class Wiring:
    """A network under construction, holding one block of agents side by side."""

    def __init__(self, sizes: Sizes) -> None:
        self.sizes, self.parts = sizes, parts_by_place(sizes.parts)
        self.network = brian2.Network(name="network")
        self.network.schedule = SCHEDULE
        self.tick = brian2.Clock(sizes.dt * ms, name="tick")
        self.beat = brian2.Clock(anatomy.BEAT * ms, name="beat")
        self.bar = brian2.Clock(anatomy.BAR * ms, name="bar")
        self.gates: list[tuple[Any, str]] = []

    def __getitem__(self, name: str) -> Any:
        return self.network[name]

    def add(self, part: Any) -> Any:
        self.network.add(part)
        return part

    def table(self, name: str) -> brian2.TimedArray:
        """An array to look things up in, as name(0*second, index). It is filled when the network runs."""
        return brian2.TimedArray(np.zeros((1, self.sizes.table)), dt=1 * brian2.second, name=name)

    def needed_while(self, gate: str, *runners: Any) -> None:
        """Promise that `runners` change nothing that matters while a gate of the rhythm is shut."""
        if self.sizes.plasticity != "stepwise":  # which stands for plain Brian2, and takes no shortcut
            self.gates += [(runner, f"rhythm.{gate}") for runner in runners]

    def group(
        self, name: str, each: int, equations: str, constants: dict[str, Any] | None = None, **options: Any
    ) -> NeuronGroup:
        """A group with `each` units for every agent. It can use any gate of the rhythm by name."""
        options = {
            "clock": self.tick,
            "method": "euler",
            "namespace": CONSTANTS | (constants or {}),
        } | options
        if "spikes" in self.sizes.record and "threshold" in options:
            # A group with linked variables cannot be sliced, so the spikes to record are an event of their own.
            chosen = " or ".join(f"agent == {agent}" for agent in self.sizes.recorded)
            options["events"] = options.get("events", {}) | {"recorded": f"({options['threshold']}) and ({chosen})"}
        equations += "\nagent : integer (constant)"
        group = self.add(NeuronGroup(self.sizes.agents * each, equations, name=name, **options))
        group.agent = np.arange(len(group)) // each
        for gate in self["rhythm"].equations.names:
            group.variables.add_reference(gate, self["rhythm"], index="0")
        return group

    def synapses(
        self, name: str, source: Any, target: Any, model: str = "", constants: dict[str, Any] | None = None,
        **options: Any,
    ) -> Synapses:  # fmt: skip
        """Connect each source to the units that it belongs to, when both are cut into equal parts.

        There are as many parts as the smaller group has units, or as `parts` says.
        """
        parts = options.pop("parts", min(len(source), len(target)))
        options = {
            "clock": self.tick,
            "method": "euler",
            "namespace": CONSTANTS | (constants or {}),
        } | options
        synapses = self.add(Synapses(source, target, model, name=name, **options))
        sources, targets = len(source) // parts, len(target) // parts
        synapses.connect(j=f"{targets}*(i // {sources}) + k for k in range({targets})", namespace={})
        return synapses


def link(group: Any, source: Any, index: str | None = None, **names: str) -> None:
    """Let `group` read variables of `source`, as own name = source's name, through an index variable."""
    if index:
        group.variables[index].read_only = True  # so that Brian2 remembers it, and the engine can find its runs
    for own, theirs in names.items():
        setattr(group, own, brian2.linked_var(source, theirs, index=index))


def schedule(runner: Any, when: str, order: int) -> None:
    runner.when, runner.order = when, order
