"""Measuring a network. Nothing here feeds back into it."""

import numpy as np
from brian2 import Clock, EventMonitor, StateMonitor, ms

from neurorl.circuits.anatomy import CYCLE, POOLS, SAMPLE
from neurorl.circuits.wiring import Wiring, link

TRANSITION = {
    **dict.fromkeys(("playing", "episode", "state", "action", "next_state", "terminal", "ended"), "integer"),
    "reward": "1",
}
COUNTS = """
value_count : 1 (linked)
dopamine_count : 1 (linked)
value_midway : 1
dopamine_midway : 1
"""
MARK = """
value_midway += acting*(value_count - value_midway)
dopamine_midway += acting*(dopamine_count - dopamine_midway)
"""


def add_log(net: Wiring) -> list[str]:
    """As each cycle closes, log its transition and the spike counts at the ends of its two phases."""
    transition = TRANSITION.copy() if net.sizes.world == "table" else {}  # Python knows those of the other worlds
    transition |= {"reaction_time": "second"} if net.sizes.actions else {}
    equations = COUNTS + "\n".join(f"{name} : {unit} (linked)" for name, unit in transition.items())
    electrode = net.group("electrode", 1, equations, events={"closed": "closing > 0"}, clock=net.bar)
    link(electrode, net["world"], **{name: name for name in transition})
    link(electrode, net["value_pool"], value_count="count")
    link(electrode, net["dopamine_pool"], dopamine_count="count")
    electrode.run_regularly(MARK, when="log", name="electrode_mark")
    electrode.set_event_schedule("closed", when="log", order=1)
    variables = [*transition, "value_count", "dopamine_count", "value_midway", "dopamine_midway"]
    net.add(EventMonitor(electrode, "closed", variables, record=False, when="log", order=2, name="log"))
    return [f"log.{name}" for name in variables]


def add_recordings(net: Wiring) -> list[str]:
    sizes, outputs = net.sizes, []
    agents = np.array(sizes.recorded, int)

    def sample(group: str, variable: str, units: np.ndarray, clock: Clock) -> None:
        name = f"{group}_{variable}_samples"
        net.add(StateMonitor(net[group], variable, units.ravel(), clock=clock, when="log", name=name))
        outputs.append(f"{name}.{variable}")

    if "spikes" in sizes.record:
        for name in sizes.populations:
            net[name].set_event_schedule("recorded", when="thresholds")
            net.add(EventMonitor(net[name], "recorded", name=f"{name}_spikes"))
            outputs += [f"{name}_spikes.i", f"{name}_spikes.t"]
    often = Clock(SAMPLE * ms, name="sampling")
    if "rates" in sizes.record:
        for name in POOLS:
            sample(f"{name}_pool", "count", agents, often)
    if "rates" in sizes.record and sizes.actions:
        sample("actor_channels", "count", agents[:, None] * sizes.actions + np.arange(sizes.actions), often)
    if "dopamine" in sizes.record:
        sample("dopamine_pool", "output", agents, often)
    # This clock ticks a little after each cycle closes, while weights stand still.
    stepwise = Clock(CYCLE * ms, name="cycle")
    for what, variable in (("weights", "w"), ("eligibility", "eligibility")):
        for name, shape in sizes.weight_shapes.items() if what in sizes.record else ():
            # The synapses from one state to one population move together, so one stands for all.
            first = np.arange(np.prod(shape)).reshape(shape)[agents][:, :, 0, :, 0]
            sample(f"{name}_synapses", variable, first, stepwise)
    if sizes.world == "script":  # a script's result is what every agent has learned after each trial
        first = np.arange(0, sizes.synapses, sizes.cortical_cells * sizes.value_cells)
        net.add(StateMonitor(net["critic_synapses"], "w", first, clock=stepwise, when="log", name="history"))
        outputs.append("history.w")
    return outputs
