"""Dopamine neurons, whose synapses add up to r + gamma V(s') - V(s) around a tonic rate.

Reward excites them. The value of the next state disinhibits them through the pallidum. The value of
the state before inhibits them directly, through a slow pathway that takes one choice phase. Their
`output` is the dopamine concentration: each spike adds to it, and reuptake clears it.
"""

import numpy as np
from brian2 import NeuronGroup

from neurorl.circuits.anatomy import CHOICE, DOPAMINE_NOISE, TAU_DOPAMINE
from neurorl.circuits.parts import Teaching
from neurorl.circuits.population import add_population
from neurorl.circuits.wiring import Wiring, link

# Punishment arrives through the pallidum, together with the next state's value. Taking the two apart changes
# nothing in their sum, and lets a user's signal use either.
INPUTS = """
drive = tonic + sensitivity*gain*signal : Hz
outcome = revealing*reward : 1
future = comparing*(pallidum_tonic - pallidum_output)/gain + revealing*clip(-reward, 0, unbounded) : 1
prediction = comparing*delayed_weight*(delayed_value - value_tonic)/gain : 1
sensitivity : 1 (shared)
delayed_weight : 1 (shared)
reward : 1 (linked)
gain : Hz (linked)
pallidum_output : Hz (linked)
pallidum_tonic : Hz (linked)
delayed_value : Hz (linked)
value_tonic : Hz (linked)
"""

# Brian2 delays only spikes. A ring of stored samples delays spikes and rates alike.
DELAY_LINE = """
output : Hz
slot : integer
stored : Hz (linked)
value_output : Hz (linked)
"""


def add_dopamine(net: Wiring, delayed: NeuronGroup) -> None:
    """The `output` of `delayed` is that of the value neurons, one choice phase ago."""
    inputs = INPUTS + net.parts.get("signal", Teaching()).equations
    add_population(net, "dopamine", net.sizes.dopamine_cells, inputs, DOPAMINE_NOISE, TAU_DOPAMINE)
    pool = net["dopamine_pool"]
    link(pool, net["world"], reward="reward")
    link(pool, net["value_pool"], gain="gain", value_tonic="tonic")
    link(pool, net["pallidum_pool"], pallidum_output="output", pallidum_tonic="tonic")
    link(pool, delayed, delayed_value="output")


def add_delay_line(net: Wiring) -> NeuronGroup:
    length = round(CHOICE / net.sizes.dt)
    ring = net.group("delay_ring", length, "stored : Hz")
    line = net.group("delay_line", 1, DELAY_LINE, {"room": len(ring)}, events={"turn": "True"})
    line.slot = np.arange(len(line))
    link(line, ring, "slot", stored="stored")
    link(line, net["value_pool"], value_output="output")
    # On the NumPy target, only an event can write to a linked variable.
    line.set_event_schedule("turn", when="world")
    line.run_on_event("turn", "output = stored; stored = value_output", when="world", order=1)
    line.run_regularly("slot += N - room*int(slot + N >= room)", when="end", name="delay_advance")
    return line
