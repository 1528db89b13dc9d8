"""Cortex: a few cells for each state or feature, which fire in turn, one on every beat, while it is shown.

The volley is regular because the striatum reads a weight from a single one: twenty Poisson spikes
would scale every value by a random 22%.
"""

import numpy as np
from brian2 import NeuronGroup, TimedArray

from neurorl.circuits.anatomy import BEATS
from neurorl.circuits.population import INTERVENTION, connect_pulses
from neurorl.circuits.wiring import Wiring, link, schedule

EQUATIONS = """
feature : integer (constant)
turn : integer (constant)  # counts from 1
slot : integer  # its turn while its feature is shown, and otherwise 0
x : 1  # presynaptic tag: the feature's strength times its salience, after this cycle's choice phase
remaining : 1  # cycles until this cell's eligibility is negligible
horizon : 1 (shared)
"""
SHOWN = "shown : integer (linked)\n"
STATE_SPIKE = "x += choosing*tag_per_spike; remaining = clip(choosing*horizon, remaining, unbounded)"

# A feature of strength 1 fills all beats of a volley; a weaker one leaves evenly spread gaps, out of step with
# its neighbours'. Its cells share the spikes unevenly, so their tag is the strength that drives them all.
GRADED = """
strength : 1
salience : 1 (constant)
stagger : 1 (constant)
gap = common_gap + stagger - int(common_gap + stagger > 1) : 1
"""
STEADY = "level = strength : 1\n"
PULSED = "level = spared*(1 - pulse*muted)*bursts*strength + pulse*injected*cells*beat_time/second : 1" + INTERVENTION
GRADED_LOOK = f"""
slot = turn
x += closing*salience*floor({BEATS}*clip(level, 0, 1) + 0.5)/{BEATS}
remaining = clip(closing*horizon*int(level > 0), remaining, unbounded)
"""
FROM_TABLE = "strength = int(shown >= 0)*features(0*second, clip(shown, 0, shown*shown)*width + feature)"
SENSED = "before : 1 (linked)\nafter : 1 (linked)\nsense_before : integer (constant)\nsense_after : integer (constant)"


def add_state_cortex(net: Wiring) -> None:
    cortex = _add_cells(net, SHOWN, {}, "slot = turn*int(feature == shown)", "slot == due", reset=STATE_SPIKE)
    link(cortex, net["world"], "agent", shown="shown")


def add_feature_cortex(net: Wiring) -> TimedArray:
    """The features of each state come from a table."""
    features, scripted = net.table("features"), net.sizes.world == "script"
    constants = {"features": features, "width": net.sizes.features}
    cortex = _add_graded(net, SHOWN + (PULSED if scripted else STEADY), constants, FROM_TABLE)
    link(cortex, net["world"], "agent", shown="shown")
    if scripted:
        connect_pulses(net, cortex, "cortex")
    return features


def add_sensing_cortex(net: Wiring) -> None:
    """The features of the outcome, and then those of the next choice, end each agent's row of senses."""
    cortex = _add_graded(net, STEADY + SENSED, {}, "strength = choosing*before + (1 - choosing)*after")
    features, row = net.sizes.features, len(net["senses"]) // net.sizes.agents
    agent, feature = np.divmod(np.arange(len(cortex)) // net.sizes.cortical_cells, features)
    for name, back in (("after", 2 * features), ("before", features)):
        setattr(cortex, f"sense_{name}", (agent + 1) * row - back + feature)
        link(cortex, net["senses"], f"sense_{name}", **{name: "heard"})


def _add_graded(net: Wiring, equations: str, constants: dict, look: str) -> NeuronGroup:
    cortex = _add_cells(net, GRADED + equations, constants, look + GRADED_LOOK, "slot == due and level > gap")
    cortex.stagger = np.arange(len(cortex)) // net.sizes.cortical_cells % net.sizes.features * 9 % BEATS / BEATS
    return cortex


def _add_cells(net: Wiring, equations: str, constants: dict, look: str, threshold: str, **reset: str) -> NeuronGroup:
    cells, features = net.sizes.cortical_cells, net.sizes.features
    cortex = net.group(
        "cortex",
        features * cells,
        EQUATIONS + equations,
        constants | {"cells": cells, "tag_per_spike": cells / BEATS},
        threshold=threshold,
        events={"eligible": "closing > 0 and remaining > 0"},
        clock=net.beat,
        **reset,
    )
    cortex.feature, cortex.turn = np.arange(len(cortex)) // cells % features, 1 + np.arange(len(cortex)) % cells
    cortex.set_event_schedule("eligible", when="consolidate", order=0)
    cortex.run_on_event("eligible", "x = 0; remaining -= 1")
    schedule(cortex.resetter["eligible"], "consolidate", 2)
    net.needed_while("closing", cortex.thresholder["eligible"], cortex.resetter["eligible"])
    net.needed_while("switching", cortex.run_regularly(look, clock=net.bar, when="world", order=5, name="cortex_look"))
    net.needed_while("seeing", cortex.thresholder["spike"])
    return cortex
