"""A population that turns its input into a firing rate, linearly: its cells, and one interneuron.

The interneuron is graded and inhibitory. It integrates the difference between the population's input
and its spikes and feeds that back, so spike counts are far more exact than those of independent
cells, whatever their response curve. Input below zero is remembered as a longer pause.

Fixed pathways are all-to-all with equal weights, so each is evaluated once for a population, from the
sum `output` of its source's synaptic currents.
"""

import numpy as np
from brian2 import NeuronGroup, ms

from neurorl.circuits.anatomy import CHOICE
from neurorl.circuits.interventions import PULSE
from neurorl.circuits.wiring import Wiring, link

INTERNEURON = """
change = drive + {cortical} - tonic : Hz
rescaled = bursts*clip(change, 0*Hz, unbounded*Hz) + dips*clip(change, -unbounded*Hz, 0*Hz) : Hz
target = spared*(1 - pulse*muted)*(tonic + rescaled) + pulse*injected*Hz : Hz
current = target - {cortical} + balance : Hz (constant over dt)  # what every cell of the population receives
dbalance/dt = (target - rate)/tau_balance : Hz
tonic : Hz (shared)
doutput/dt = (rate - output)/tau_output : Hz
dcount/dt = rate : 1  # spikes per cell so far
"""
# See interventions.py.
INTERVENTION = f"""
pulse = int(phase >= {CHOICE} and phase < until) : 1
spared : 1 (shared)
bursts : 1 (shared)
dips : 1 (shared)
injected : 1 (linked)
muted : 1 (linked)
until : 1 (linked)
"""
NO_PULSES = INTERVENTION.replace("(linked)", "(shared)")
# A spike is an impulse in `rate`.
ON_SPIKE = "balance_post -= 1/(cells*tau_balance); output_post += 1/(cells*tau_output); count_post += 1.0/cells"

SPIKING_CELL = """
dv/dt = (background - v)/tau_membrane + current + {cortical} : 1  # rest is 0 and threshold is 1
background : 1
"""
RATE_CELL = "rate = clip(current + {cortical}, 0*Hz, unbounded*Hz) : Hz (constant over dt)"
CORTICAL_INPUT = "\ndcortical/dt = -cortical/tau_synapse : Hz"


def add_population(
    net: Wiring, name: str, cells: int, inputs: str, noise: float, tau_output: float, cortical: bool = False
) -> None:
    """Add the cells `name` and their interneuron `name_pool`. `inputs` must define `drive`.

    With `cortical`, each cell also has an input of its own, and the interneuron has their mean.
    """
    constants = {"cells": cells, "noise": noise, "tau_output": tau_output * ms}

    def complete(equations: str) -> str:
        return equations.format(cortical="cortical" if cortical else "0*Hz") + CORTICAL_INPUT * cortical

    spiking = net.sizes.spiking
    source = "rate = 0*Hz : Hz" if spiking else "rate : Hz (linked)"
    intervention = NO_PULSES if net.sizes.actions else INTERVENTION
    pool = net.group(f"{name}_pool", 1, complete(INTERNEURON + source) + intervention + inputs, constants)
    if not net.sizes.actions:
        connect_pulses(net, pool, name)
    equations = complete(SPIKING_CELL if spiking else RATE_CELL) + "\ncurrent : Hz (linked)"
    if spiking:
        reset = "v -= 1 + reset_jitter*(2*rand() - 1)"
        group = net.group(name, cells, equations, constants, threshold="v > 1", reset=reset, order=1)
        group.v = np.arange(len(group)) % cells / cells
        group.run_regularly("background = noise*(2*rand() - 1)", clock=net.bar, name=f"{name}_background")
        net.synapses(f"{name}_collaterals", group, pool, constants=constants, on_pre=ON_SPIKE)
    else:
        group = net.group(name, cells, equations, constants, order=1)
        link(pool, group, rate="rate")
    link(group, pool, "agent", current="current")


def connect_pulses(net: Wiring, group: NeuronGroup, name: str) -> None:
    link(group, net["world"], "agent", **{variable: f"{name}_{variable}" for variable in PULSE})
