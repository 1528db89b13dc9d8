"""The actor: a population in the dorsal striatum for each action, racing to fire first.

A cell fires with an intensity proportional to exp(u), so the first spike is a softmax draw. Graded
inhibitory interneurons do the rest. One for the whole actor divides all intensities by their sum and
subtracts its logarithm, so only differences between preferences matter. One for each action, its
channel, is driven by that action's spikes and inhibits the others, which holds the winner.
"""

import numpy as np
from brian2 import NeuronGroup, TimedArray

from neurorl.circuits.pathways import ROUTES
from neurorl.circuits.wiring import Wiring, link, schedule

CELL = """
du/dt = (cortical - u)/tau_dendrite : 1
intensity : 1
channel : integer (constant)
inhibition : 1 (linked)
"""

# Escape noise: a cell fires when its integrated intensity has used up an exponential draw.
SPIKING_CELL = "dreserve/dt = -gain*intensity : 1\ngain : Hz (linked)"
EXPONENTIAL = "-log(1 - rand())"
# A rate unit cannot escape, so it gets Gumbel input instead; the largest sum is a softmax draw too.
RATE_CELL = "noise : 1"
REDRAW = f"noise += closing*(-log({EXPONENTIAL} + 1e-300) - noise)"

CHANNEL = """
dactivity/dt = rate - activity/tau_lateral : 1
dcount/dt = rate : 1
dlatency/dt = int(count - count_at_cue < 0.999) : second  # until the first spike, or its worth of rate
dpolicy/dt = deliberating*(share - policy)/(2*ms) : 1
count_at_cue : 1
inhibition : 1
intensity : 1
share : 1
gain : Hz
post : 1
barred : 1
credit : 1 (shared)
gradient : 1 (shared)
feedback : 1 (linked)
total : 1 (linked)
all_activity : 1 (linked)
"""
INHIBIT = "inhibition = feedback + lateral_inhibition*(all_activity - activity) + 1e9*barred"
# `policy` is a channel's share before the race; by the time of tagging, the winner's share is 1.
SHARE = """
share = intensity/total
gain = urgency/total
post = share*(1 - credit*policy) - gradient*policy
"""

POOL = """
dfeedback/dt = log(total)/dt : 1
total : 1
all_activity : 1
"""
POOLING = """
total_post = intensity_pre : 1 (summed)
all_activity_post = activity_pre : 1 (summed)
"""
REGISTER = """
vote_post = (i % actions)*int(share_pre > 0.5) : 1 (summed)
reaction_time_post = latency_pre*int(share_pre > 0.5) : second (summed)
"""


def add_actor(net: Wiring) -> None:
    sizes = net.sizes
    pool = net.group("actor_pool", 1, POOL)
    rate = "rate = 0*Hz : Hz" if sizes.spiking else "rate = urgency*share : Hz"
    channels = net.group("actor_channels", sizes.actions, CHANNEL + rate)
    link(channels, pool, "agent", feedback="feedback", total="total", all_activity="all_activity")
    cells, potential = _add_cells(net, channels)

    gather = net.synapses("actor_gather", cells, channels, "intensity_post = intensity_pre : 1 (summed)")
    pooling = net.synapses("actor_pooling", channels, pool, POOLING)
    excite = f"intensity = exp(clip({potential} - inhibition, -600, 600))"
    # The whole loop runs within one time step, so a spike inhibits its rivals from the very next.
    loop = [
        pooling.summed_updaters["all_activity_post"],
        channels.run_regularly(INHIBIT, name="actor_inhibit"),
        cells.run_regularly(excite, name="actor_excite"),
        gather.summed_updaters["intensity_post"],
        pooling.summed_updaters["total_post"],
        channels.run_regularly(SHARE, name="actor_share"),
    ]
    for order, runner in enumerate(loop):
        schedule(runner, "normalise", order)
    net.needed_while("racing", *loop, pool.state_updater, cells.state_updater, *cells.thresholder.values())
    restart = "count_at_cue += closing*(count - count_at_cue); latency -= closing*latency"
    channels.run_regularly(restart, clock=net.bar, when="world", name="actor_restart")

    register = net.synapses("actor_register", channels, net["world"], REGISTER, {"actions": sizes.actions})
    for updater in register.summed_updaters.values():
        schedule(updater, "world", 0)

    ROUTES[sizes.actor].connect(net, cells)


def add_barring(net: Wiring) -> TimedArray:
    """Actions that a state does not offer are inhibited."""
    channels, table = net["actor_channels"], net.table("is_allowed")
    channels.namespace.update(is_allowed=table, actions=net.sizes.actions)
    channels.variables.add_reference("state", net["world"], index="agent")
    look = "barred = 1 - is_allowed(0*second, state*actions + i % actions)"
    net.needed_while("closing", channels.run_regularly(look, clock=net.bar, when="world", order=5, name="actor_bar"))
    return table


def _add_cells(net: Wiring, channels: NeuronGroup) -> tuple[NeuronGroup, str]:
    """Return the cells, and the expression for their potential."""
    sizes = net.sizes
    each, equations = sizes.actions * sizes.actor_cells, CELL + ROUTES[sizes.actor].cell
    if sizes.spiking:
        reset = f"reserve += {EXPONENTIAL}"
        cells = net.group("actor", each, equations + SPIKING_CELL, threshold="reserve < 0", reset=reset)
        cells.set_states({"reserve": EXPONENTIAL})
        net.synapses("actor_collaterals", cells, channels, on_pre="activity_post += 1; count_post += 1")
    else:
        cells = net.group("actor", each, equations + RATE_CELL)
        cells.run_regularly(REDRAW, clock=net.bar, when="world", name="actor_noise")
    cells.channel = np.arange(len(cells)) // sizes.actor_cells
    link(cells, channels, "channel", inhibition="inhibition", **({"gain": "gain"} if sizes.spiking else {}))
    return cells, "u" if sizes.spiking else "u + (1 - deliberating)*noise"
