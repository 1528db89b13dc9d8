"""A world outside the network: each choice is told to Python, which answers with what the agent senses."""

import numpy as np

from neurorl.circuits.anatomy import SENSES
from neurorl.circuits.wiring import Wiring, link, schedule
from neurorl.circuits.world import add_events
from neurorl.engine.conversing import hear, tell
from neurorl.engine.reporting import report_progress

EQUATIONS = """
reward : 1
fresh : 1
plastic : 1
vote : 1
reaction_time : second
done : 1
"""
BEGIN = "fresh = ended; plastic = playing"
ACT = "reward = payout; done = report_progress(progress, i, N)"


def add_live_world(net: Wiring) -> None:
    """The answer in the warm-up cycle shows the first state."""
    sensed = "\n".join(f"{name} : 1 (linked)\n{name}_at : integer (constant)" for name in SENSES)
    world = add_events(net, EQUATIONS + sensed, {"report_progress": report_progress}, BEGIN, ACT)
    row, options = len(SENSES) + 2 * net.sizes.features, {"events": {"act": "acting > 0"}, "clock": net.bar}
    motor = net.group("motor", 1, "vote : 1 (linked)\ntold : 1", {"tell": tell}, **options)
    senses = net.group("senses", row, "heard : 1", {"hear": hear}, **options)
    for order, (group, statement) in enumerate(((motor, "told = tell(vote, i, N)"), (senses, "heard = hear(i)")), 2):
        group.set_event_schedule("act", when="world", order=1)
        group.run_on_event("act", statement)
        schedule(group.resetter["act"], "world", order)
    link(motor, world, vote="vote")
    for column, name in enumerate(SENSES):
        setattr(world, f"{name}_at", np.arange(len(world)) * row + column)
        link(world, senses, f"{name}_at", **{name: "heard"})
