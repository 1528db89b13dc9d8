"""The fast evaluation of the three-factor rule against its differential equations, on scripted spikes."""

from dataclasses import replace

import brian2
import numpy as np
import pytest
from brian2 import ms

from neurorl.circuits import anatomy
from neurorl.circuits.cortex import add_state_cortex
from neurorl.circuits.plasticity import add_plastic_synapses
from neurorl.circuits.rhythm import add_rhythm
from neurorl.circuits.wiring import Wiring

STATES = [-1, 0, 1, 1, 2, 0, 2]  # the first cycle warms up
FRESH = [1, 1, 0, 0, 0, 1, 0]
DURATION = anatomy.WARM_UP + (len(STATES) - 1) * anatomy.CYCLE
ETA, DISCOUNTING, FORGETTING, PER_SPIKE = 0.7, 4.0, 100.0, 10.0
DOPAMINE_SPIKES = np.sort(np.random.default_rng(0).choice(DURATION, 150, replace=False))
POST = np.random.default_rng(1).uniform(-1, 1, (DURATION // 8 + 1, 2))
SIZES = anatomy.Sizes(
    spiking=True, agents=1, features=3, actions=2, table=1, dt=1.0, cortical_cells=10, value_cells=1, dopamine_cells=1,
    actor_cells=1, plasticity="",
)  # fmt: skip


def simulated(plasticity):
    brian2.prefs.codegen.target = "numpy"
    net = Wiring(replace(SIZES, plasticity=plasticity))
    add_rhythm(net)
    script = {name: brian2.TimedArray(x, dt=anatomy.CYCLE * ms) for name, x in (("states", STATES), ("new", FRESH))}
    world = net.group("world", 1, "shown : integer\nfresh : 1\nplastic : 1", script, clock=net.bar)
    world.run_regularly("shown = int(states(t + 16*ms)); fresh = new(t + 16*ms)", when="world")
    world.plastic = 1
    add_state_cortex(net)
    net["cortex"].horizon = 100
    spikes = net.add(brian2.SpikeGeneratorGroup(1, 0 * DOPAMINE_SPIKES, DOPAMINE_SPIKES * ms, clock=net.tick))
    dopamine = net.group("dopamine_pool", 1, "doutput/dt = -output/(20*ms) : Hz\ntonic : Hz (shared)")
    dopamine.tonic = anatomy.DOPAMINE_RATE * brian2.Hz
    net.synapses("release", spikes, dopamine, on_pre=f"output_post += {PER_SPIKE}*Hz")
    cells = net.group("cells", 2, "received : 1")
    synapses = add_plastic_synapses(net, "test", cells, 2, "post : 1", "", "received_post += w")
    sites = net["test_sites"]
    sites.namespace["scripted"] = brian2.TimedArray(POST, dt=8 * ms)
    sites.run_regularly("post = scripted(t, i)", when="world")
    sites.set_states({"eta": ETA, "discounting": DISCOUNTING, "forgetting": FORGETTING}, units=False)
    net.network.run((DURATION + 1) * ms, namespace={})
    return synapses.w[:].reshape(3, 10, 2).copy(), cells.received[:].copy()


def integrated():
    """The equations in the docstring of plasticity.py, one millisecond at a time."""
    e, w, dopamine = np.zeros((3, 2)), np.zeros((3, 2)), 0.0
    for t in range(DURATION):
        cycle, phase = divmod(t + anatomy.CYCLE - anatomy.WARM_UP, anatomy.CYCLE)
        x = np.arange(3)[:, None] == STATES[cycle]
        fade = (phase < anatomy.TAG) * (FORGETTING if FRESH[cycle] else DISCOUNTING)
        tagging = (anatomy.TAG <= phase < anatomy.CHOICE) / (anatomy.CHOICE - anatomy.TAG)
        w += 1e-3 * ETA * e * (dopamine - anatomy.DOPAMINE_RATE)
        e += -1e-3 * fade * e + tagging * x * POST[t // 8]
        dopamine += -dopamine / 20 + PER_SPIKE * (t in DOPAMINE_SPIKES)
    return w


def test_both_evaluations_solve_the_equations():
    expected = integrated()
    assert abs(expected).min() > 1e-3
    (fast, fast_input), (plain, plain_input) = simulated("cyclewise"), simulated("stepwise")
    for weights in (fast, plain):
        np.testing.assert_allclose(weights, np.broadcast_to(expected[:, None], weights.shape), atol=1e-10)
    assert fast_input == pytest.approx(plain_input) and abs(fast_input).min() > 0
