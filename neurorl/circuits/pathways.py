"""The two ways in which cortex can drive the actor: directly, or through Go and NoGo pathways.

Go (D1) and NoGo (D2) populations, one of each for every action, fire in proportion to weights that cannot be
negative. Bursts strengthen the winner's Go synapses and weaken its NoGo synapses, each in proportion to
its weight, and dips do the reverse. Tonic dopamine raises the gain of Go and lowers that of NoGo.
"""

from collections.abc import Callable
from typing import NamedTuple

from brian2 import NeuronGroup

from neurorl.circuits.anatomy import PATHWAYS, STRIATAL_NOISE, TAU_SYNAPSE
from neurorl.circuits.critic import add_cortical_synapses
from neurorl.circuits.plasticity import add_plastic_synapses
from neurorl.circuits.population import add_population
from neurorl.circuits.wiring import Wiring, link

POST = "post : 1 (linked)"
TRANSMIT = "cortical_post += w*beta_post*beat_time/tau_synapse"
PROPORTIONAL = "w = clip(w*(1 + {change}), 0, unbounded)"

# The output nuclei of the basal ganglia, as one graded unit for each action. Receptors follow dopamine slowly,
# and only between outcomes.
OUTPUT = """
dreceptor/dt = choosing*(dopamine/usual_dopamine - receptor)/tau_receptor : 1
release = beta*(receptor*go - (2 - receptor)*nogo)/gain : 1 (constant over dt)
beta : 1 (shared)
dopamine : Hz (linked)
go : Hz (linked)
nogo : Hz (linked)
gain : Hz (linked)
"""


class Pathway(NamedTuple):
    cell: str  # defines an actor cell's input, `cortical`
    connect: Callable[[Wiring, NeuronGroup], None]


def _direct(net: Wiring, cells: NeuronGroup) -> None:
    synapses = add_plastic_synapses(net, "actor", cells, net.sizes.actions, POST, "", TRANSMIT)
    if "actor" in net.parts:  # a user's rule may need every spike, so what the second volley leaves must decay
        net.gates = [(runner, gate) for runner, gate in net.gates if runner is not cells.state_updater]
    else:
        net.needed_while("racing", synapses.transmit)
    link(net["actor_sites"], net["actor_channels"], post="post")


def _opponent(net: Wiring, cells: NeuronGroup) -> None:
    sizes, inputs = net.sizes, "drive = tonic : Hz\ngain : Hz (shared)"
    output = net.group("basal_output", sizes.actions, OUTPUT)
    for name in PATHWAYS:
        add_population(net, name, sizes.value_cells, inputs, STRIATAL_NOISE, TAU_SYNAPSE, True, sizes.actions)
        add_cortical_synapses(net, name, name, POST, PROPORTIONAL)
        link(net[f"{name}_sites"], net["actor_channels"], post="post")
        link(output, net[f"{name}_pool"], **{name: "output"})
    link(output, net["go_pool"], gain="gain")
    link(output, net["dopamine_pool"], "agent", dopamine="output")
    link(cells, output, "channel", cortical="release")


ROUTES = {
    "direct": Pathway("dcortical/dt = -cortical/tau_synapse : 1\nbeta : 1 (shared)\n", _direct),
    "opal": Pathway("cortical : 1 (linked)\n", _opponent),
}
