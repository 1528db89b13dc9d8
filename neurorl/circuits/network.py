"""The whole circuit, put together. The rate and spiking models differ only in their cells."""

from typing import Any

from neurorl.circuits.actor import add_actor
from neurorl.circuits.anatomy import Sizes
from neurorl.circuits.cortex import add_feature_cortex, add_state_cortex
from neurorl.circuits.critic import add_critic, add_critic_synapses
from neurorl.circuits.dopamine import add_dopamine
from neurorl.circuits.electrodes import add_log, add_recordings
from neurorl.circuits.rhythm import add_rhythm
from neurorl.circuits.scripted_world import add_scripted_world
from neurorl.circuits.wiring import Wiring
from neurorl.circuits.world import add_world
from neurorl.engine.blueprint import Assembly


def build(spec: dict[str, Any]) -> Assembly:
    net = Wiring(Sizes(**spec))
    add_rhythm(net)
    if net.sizes.actions:
        tables = add_world(net)
        add_state_cortex(net)
    else:
        tables = [*add_scripted_world(net), add_feature_cortex(net)]
    add_critic(net)
    add_dopamine(net)
    add_critic_synapses(net)
    if net.sizes.actions:
        add_actor(net)
    weights = [f"{name}_synapses.w" for name in net.sizes.weight_shapes]
    return Assembly(net.network, tables, [*weights, *add_log(net), *add_recordings(net)], net.gates)
