"""The whole circuit, put together. The rate and spiking models differ only in their cells."""

from typing import Any

from neurorl.circuits.actor import add_actor, add_barring
from neurorl.circuits.anatomy import Sizes
from neurorl.circuits.cortex import add_feature_cortex, add_sensing_cortex, add_state_cortex
from neurorl.circuits.critic import add_critic_synapses, add_pallidum, add_value_cells
from neurorl.circuits.dopamine import add_delay_line, add_dopamine
from neurorl.circuits.electrodes import add_log, add_recordings
from neurorl.circuits.live_world import add_live_world
from neurorl.circuits.rhythm import add_rhythm
from neurorl.circuits.scripted_world import add_scripted_world
from neurorl.circuits.wiring import Wiring
from neurorl.circuits.world import add_world
from neurorl.engine.blueprint import Assembly


def build(spec: dict[str, Any]) -> Assembly:
    net = Wiring(Sizes(**spec))
    add_rhythm(net)
    tables = []
    if net.sizes.world == "live":
        add_live_world(net)
        add_sensing_cortex(net)
    else:
        tables += add_world(net) if net.sizes.world == "table" else add_scripted_world(net)
        if net.sizes.graded:
            tables.append(add_feature_cortex(net))
        else:
            add_state_cortex(net)
    add_value_cells(net)
    add_pallidum(net)
    add_dopamine(net, add_delay_line(net))
    add_critic_synapses(net)
    if net.sizes.actions:
        add_actor(net)
    if net.sizes.world == "table":
        tables.append(add_barring(net))
    weights = [f"{name}_synapses.w" for name in net.sizes.weight_shapes]
    return Assembly(net.network, tables, [*weights, *add_log(net), *add_recordings(net)], net.gates)
