"""The whole circuit, put together. The rate and spiking models differ only in their cells."""

from typing import Any

from neurorl.circuits.actor import add_actor
from neurorl.circuits.anatomy import Sizes
from neurorl.circuits.cortex import add_cortex
from neurorl.circuits.critic import add_critic, add_critic_synapses
from neurorl.circuits.dopamine import add_dopamine
from neurorl.circuits.electrodes import add_log, add_recordings
from neurorl.circuits.rhythm import add_rhythm
from neurorl.circuits.wiring import Wiring
from neurorl.circuits.world import add_world
from neurorl.engine.blueprint import Assembly


def build(spec: dict[str, Any]) -> Assembly:
    net = Wiring(Sizes(**spec))
    add_rhythm(net)
    tables = add_world(net)
    add_cortex(net)
    add_critic(net)
    add_dopamine(net)
    add_critic_synapses(net)
    add_actor(net)
    outputs = ["critic_synapses.w", "actor_synapses.w", *add_log(net), *add_recordings(net)]
    return Assembly(net.network, tables, outputs, net.gates)
