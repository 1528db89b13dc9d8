"""The critic: value neurons of the ventral striatum, and the pallidum that they inhibit."""

from neurorl.circuits.anatomy import STRIATAL_NOISE, TAU_SYNAPSE
from neurorl.circuits.plasticity import ADDITIVE, add_plastic_synapses
from neurorl.circuits.population import add_population
from neurorl.circuits.wiring import Wiring, link

# While a state is shown, value cells fire at tonic + gain*V. A weight is V plus a resting part, which
# feed-forward inhibition takes away again: so values can be negative while cortex only excites.
VALUE = """
drive = tonic - feedforward : Hz
dfeedforward/dt = -feedforward/tau_synapse : Hz
gain : Hz (shared)
"""
FEEDFORWARD = "feedforward_post += tonic_post*beat_time/tau_synapse"
TRANSMIT = """
cortical_post += w*gain*beat_time/tau_synapse
mean_cortical += w*gain*beat_time/tau_synapse/cells
"""

# Punishment excites the pallidum, so that it too reaches dopamine neurons as inhibition.
PALLIDUM = """
drive = tonic - gamma*(value_output - value_tonic) + revealing*gain*clip(-reward, 0, unbounded) : Hz
gamma : 1 (shared)
value_output : Hz (linked)
value_tonic : Hz (linked)
gain : Hz (linked)
reward : 1 (linked)
"""


def add_value_cells(net: Wiring) -> None:
    cells = net.sizes.value_cells
    add_population(net, "value", cells, VALUE, STRIATAL_NOISE, TAU_SYNAPSE, cortical=True)
    net.synapses("value_feedforward", net["cortex"], net["value_pool"], on_pre=FEEDFORWARD)


def add_pallidum(net: Wiring) -> None:
    add_population(net, "pallidum", net.sizes.value_cells, PALLIDUM, STRIATAL_NOISE, TAU_SYNAPSE)
    link(net["pallidum_pool"], net["value_pool"], value_output="output", value_tonic="tonic", gain="gain")
    link(net["pallidum_pool"], net["world"], reward="reward")


def add_critic_synapses(net: Wiring) -> None:
    # Value cells fire tonically, so their postsynaptic factor is saturated: it is always 1.
    add_cortical_synapses(net, "critic", "value", "post = 1 : 1", ADDITIVE)


def add_cortical_synapses(net: Wiring, name: str, population: str, post: str, update: str) -> None:
    """Plastic synapses that raise a population's rate by its gain times their weight."""
    pool, model = net[f"{population}_pool"], "gain : Hz (linked)\nmean_cortical : Hz (linked)"
    synapses = add_plastic_synapses(
        net, name, net[population], len(pool) // net.sizes.agents, post, model, TRANSMIT, update
    )
    link(synapses, pool, gain="gain")
    link(synapses, pool, "site", mean_cortical="cortical")
