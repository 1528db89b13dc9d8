"""A population that turns its input into a firing rate, linearly: its cells, and one interneuron.

The interneuron is graded and inhibitory. It integrates the difference between the population's input
and its spikes and feeds that back, so spike counts are far more exact than those of independent
cells, whatever their response curve. Input below zero is remembered as a longer pause.

Fixed pathways are all-to-all with equal weights, so each is evaluated once for a population, from the
sum `output` of its source's synaptic currents.
"""

from typing import Any

import numpy as np
from brian2 import NeuronGroup, ms

from neurorl.circuits.anatomy import CHOICE
from neurorl.circuits.cells import CALIBRATED, LEAKY, cell_options
from neurorl.circuits.interventions import PULSE
from neurorl.circuits.parts import Neuron
from neurorl.circuits.wiring import CONSTANTS, Wiring, link

INTERNEURON = """
change = drive + {cortical} - tonic : Hz
wanted = spared*(1 - pulse*muted)*(tonic + rescaled) + pulse*injected*Hz : Hz
target = clip(wanted, (forgetful - 1)*unbounded*Hz, unbounded*Hz) : Hz
current = target - {cortical} + balance : Hz (constant over dt)  # what every cell of the population receives
dbalance/dt = (target - rate)/tau_balance : Hz
tonic : Hz (shared)
forgetful : 1 (shared)  # 1 if input below zero is lost
doutput/dt = (rate - output)/tau_output : Hz
dcount/dt = rate : 1  # spikes per cell so far
"""
# See interventions.py. A phase's input counts as a burst or a dip by its sum, so that noise is not rectified.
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
RESCALING = """
dexcess/dt = change - clearing*excess/dt : 1
risen = (clip(excess + change*dt, 0, unbounded) - clip(excess, 0, unbounded))/dt : Hz
rescaled = bursts*(1 + skew)*risen + dips*(1 - skew)*(change - risen) : Hz
skew : 1
"""
# A spike is an impulse in `rate`.
ON_SPIKE = "balance_post -= 1/(cells*tau_balance); output_post += 1/(cells*tau_output); count_post += 1.0/cells"

RECEIVED = "(current + {cortical} + background/tau_membrane)"
RATE_CELL = "rate = clip(current + {cortical}, 0*Hz, unbounded*Hz) : Hz (constant over dt)"
CORTICAL_INPUT = "\ndcortical/dt = -cortical/tau_synapse : Hz"


def add_population(
    net: Wiring,
    name: str,
    cells: int,
    inputs: str,
    noise: float,
    tau_output: float,
    cortical: bool = False,
    each: int = 1,
) -> None:
    """Add `each` populations of cells `name` for every agent, and their interneurons `name_pool`.

    `inputs` must define `drive`. With `cortical`, each cell also has an input of its own, and the interneuron
    has their mean.
    """
    constants: dict[str, Any] = {"cells": cells, "noise": noise, "tau_output": tau_output * ms}

    def complete(equations: str) -> str:
        return equations.replace("{cortical}", "cortical" if cortical else "0*Hz") + CORTICAL_INPUT * cortical

    spiking, scripted = net.sizes.spiking, net.sizes.world == "script"
    source = "rate = 0*Hz : Hz" if spiking else "rate : Hz (linked)"
    intervention = (INTERVENTION if scripted else NO_PULSES) + RESCALING
    pool = net.group(f"{name}_pool", each, complete(INTERNEURON + source) + intervention + inputs, constants)
    pool.spared = pool.bursts = pool.dips = 1
    if scripted:
        connect_pulses(net, pool, name)
    common = "\ncurrent : Hz (linked)\npool : integer (constant)"
    if spiking:
        neuron = net.parts.get(name, LEAKY)
        assert isinstance(neuron, Neuron)
        own = (
            LEAKY.equations.replace("drive", RECEIVED)
            if neuron is LEAKY
            else CALIBRATED.format(RECEIVED) + neuron.equations
        )
        equations = complete(own + "\nbackground : 1") + common
        group = net.group(name, each * cells, equations, constants, order=1, **cell_options(neuron))
        for variable, expression in neuron.initial.items():
            getattr(group, variable).set_item(slice(None), expression, namespace=CONSTANTS | constants)
        group.run_regularly("background = noise*(2*rand() - 1)", clock=net.bar, name=f"{name}_background")
        net.synapses(f"{name}_collaterals", group, pool, constants=constants, on_pre=ON_SPIKE)
    else:
        group = net.group(name, each, complete(RATE_CELL) + common, constants, order=1)
        link(pool, group, rate="rate")
    group.pool = np.arange(len(group)) // cells
    link(group, pool, "pool", current="current")


def connect_pulses(net: Wiring, group: NeuronGroup, name: str) -> None:
    link(group, net["world"], "agent", **{variable: f"{name}_{variable}" for variable in PULSE})
