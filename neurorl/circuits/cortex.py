"""Cortex: a few cells for each state or feature, which fire in turn, one on every beat, while it is shown.

The volley is regular because the striatum reads a weight from a single one: twenty Poisson spikes
would scale every value by a random 22%.
"""

import numpy as np
from brian2 import NeuronGroup, TimedArray, second

from neurorl.circuits.anatomy import BEAT, CHOICE, VOLLEY
from neurorl.circuits.population import INTERVENTION, connect_pulses
from neurorl.circuits.wiring import Wiring, link, schedule

BEATS = VOLLEY // BEAT
EQUATIONS = """
address : integer (constant)
shown : integer (linked)
x : 1  # presynaptic tag: the feature's strength times its salience, after this cycle's choice phase
remaining : 1  # cycles until this cell's eligibility is negligible
horizon : 1 (shared)
"""
TURN = f"(phase // {BEAT}) % cells"

# A feature of strength 1 fills all beats of a volley; a weaker one leaves evenly spread gaps.
FEATURES = f"""
strength : 1
salience : 1 (constant)
level = spared*(1 - pulse*muted)*bursts*strength + pulse*injected*cells*beat_time/second : 1
gap = ((7*(phase // {BEAT} - int(phase >= {CHOICE})*{CHOICE // BEAT})) % {BEATS} + 0.5)/{BEATS} : 1
"""
LOOK = "strength = int(shown >= 0)*features(0*second, clip(shown, 0, shown*shown)*width + address // cells)"


def add_state_cortex(net: Wiring) -> None:
    cortex = _add_cells(net, "", {}, f"address == shown*cells + {TURN}", "1")
    net.needed_while("seeing", cortex.thresholder["spike"])


def add_feature_cortex(net: Wiring) -> TimedArray:
    features = TimedArray(np.zeros((1, net.sizes.table)), dt=1 * second, name="features")
    constants = {"features": features, "width": net.sizes.states}
    cortex = _add_cells(
        net, FEATURES + INTERVENTION, constants, f"address % cells == {TURN} and level > gap", "salience"
    )
    connect_pulses(net, cortex, "cortex")
    look = cortex.run_regularly(LOOK, clock=net.bar, when="world", order=3, name="cortex_look")
    net.needed_while("switching", look)
    net.needed_while("seeing", cortex.thresholder["spike"])
    return features


def _add_cells(net: Wiring, equations: str, constants: dict, due: str, salience: str) -> NeuronGroup:
    cells = net.sizes.cortical_cells
    cortex = net.group(
        "cortex",
        net.sizes.states * cells,
        EQUATIONS + equations,
        constants | {"cells": cells, "tag_per_spike": cells / BEATS},
        threshold=f"cueing + revealing > 0 and {due}",
        reset=f"x += choosing*{salience}*tag_per_spike; remaining = clip(choosing*horizon, remaining, unbounded)",
        events={"eligible": "closing > 0 and remaining > 0"},
        clock=net.beat,
    )
    cortex.address = np.arange(len(cortex)) % (net.sizes.states * cells)
    link(cortex, net["world"], "agent", shown="shown")
    cortex.set_event_schedule("eligible", when="consolidate", order=0)
    cortex.run_on_event("eligible", "x = 0; remaining -= 1")
    schedule(cortex.resetter["eligible"], "consolidate", 2)
    net.needed_while("closing", cortex.thresholder["eligible"], cortex.resetter["eligible"])
    return cortex
