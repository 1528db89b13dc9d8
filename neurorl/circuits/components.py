"""The dopamine circuit and the three-factor synapse, for use in an ordinary Brian2 script.

Without the task's rhythm, both run continuously. Importing this module imports Brian2.
"""

from typing import Any, NamedTuple

from brian2 import Hz, NeuronGroup, Quantity, Synapses, ms

from neurorl.circuits import anatomy
from neurorl.circuits.critic import add_pallidum
from neurorl.circuits.dopamine import add_dopamine
from neurorl.circuits.plasticity import THREE_FACTORS
from neurorl.circuits.wiring import Wiring

OPEN_GATES = "phase = 0 : integer (shared)\n" + "\n".join(
    f"{gate} = {level} : 1 (shared)" for gate, level in (("comparing", 1), ("revealing", 1), ("clearing", 0))
)
VALUE_INPUT = "doutput/dt = -output/tau_synapse : Hz\ntonic : Hz (shared)\ngain : Hz (shared)"
AFFERENT = "output_post += 1/(cells*tau_synapse)"
TRACES = """
dx/dt = -x/tau_trace : 1 (clock-driven)
dpost/dt = -post/tau_trace : 1 (clock-driven)
tag = post/tau_trace : Hz
teaching = eta*(released - baseline) : Hz
"""


class DopamineCircuit(NamedTuple):
    objects: list[Any]  # to add to a Network
    neurons: NeuronGroup
    pool: NeuronGroup  # its `output` is the dopamine concentration, in Hz per neuron
    world: NeuronGroup  # set its `reward` for as long as one is given


def dopamine_circuit(
    value_neurons: Any, tonic: Quantity, gain: Quantity, gamma: float = 0.9, sensitivity: Quantity = 12 * Hz
) -> DopamineCircuit:
    """Dopamine neurons that fire at 6 Hz + sensitivity (reward(t) + gamma V(t) - V(t - 144 ms)).

    `value_neurons` is any spiking group whose cells fire at tonic + gain V on average.
    """
    cells = {name: anatomy.CIRCUIT[name].default for name in ("value_cells", "dopamine_cells", "actor_cells")}
    net = Wiring(anatomy.Sizes(True, 1, 0, 0, 0, 1.0, 0, **cells, world="none"))
    net.add(NeuronGroup(1, OPEN_GATES, clock=net.tick, name="rhythm"))
    world = net.group("world", 1, "reward : 1")
    value, delayed = (net.group(name, 1, VALUE_INPUT) for name in ("value_pool", "delayed_value"))
    options: dict[str, Any] = {"constants": {"cells": len(value_neurons)}, "on_pre": AFFERENT}
    net.synapses("value_afferents", value_neurons, value, **options)
    net.synapses("delayed_afferents", value_neurons, delayed, delay=anatomy.CHOICE * ms, **options)
    add_pallidum(net)
    add_dopamine(net, delayed)
    value.output = delayed.output = tonic
    value.set_states({"tonic": tonic, "gain": gain})
    net["pallidum_pool"].set_states({"tonic": anatomy.LOWEST_RATE * Hz + 2 * gain, "gamma": gamma})
    pool = net["dopamine_pool"]
    pool.set_states({"tonic": anatomy.DOPAMINE_RATE * Hz, "sensitivity": sensitivity / gain, "delayed_weight": 1})
    return DopamineCircuit(list(net.network.objects), net["dopamine"], pool, world)


def three_factor_synapses(
    source: Any, target: Any, dopamine: DopamineCircuit, on_pre: str, *, eta: float = 0.1,
    tau_eligibility: Quantity = 1000 * ms, tau_trace: Quantity = 20 * ms, **connection: Any,
) -> Synapses:  # fmt: skip
    """Connected synapses whose eligibility grows with the product of two spike traces, and whose weight `w`
    changes at eta eligibility (dopamine - baseline). `connection` goes to Synapses.connect.
    """
    constants = {
        "eta": eta,
        "fade": 1 / tau_eligibility,
        "tau_trace": tau_trace,
        "baseline": anatomy.DOPAMINE_RATE * Hz,
    }
    equations = THREE_FACTORS.format(x="x", changed="w") + TRACES
    synapses = Synapses(
        source, target, equations, f"{on_pre}\nx += 1", on_post="post += 1", method="euler", namespace=constants
    )
    synapses.connect(**connection)
    synapses.variables.add_reference("released", dopamine.pool, "output", index="0")
    return synapses
