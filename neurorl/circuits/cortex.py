"""Cortex: a few cells for each state, which fire in turn, one on every beat, while their state is shown.

The volley is regular because the striatum reads a weight from a single one: twenty Poisson spikes
would scale every value by a random 22%.
"""

import numpy as np

from neurorl.circuits.anatomy import BEAT, VOLLEY
from neurorl.circuits.wiring import Wiring, link, schedule

EQUATIONS = """
address : integer (constant)
shown : integer (linked)
x : 1  # presynaptic tag: 1 after a whole volley in this cycle's choice phase
remaining : 1  # cycles until this cell's eligibility is negligible
horizon : 1 (shared)
"""


def add_cortex(net: Wiring) -> None:
    cells = net.sizes.cortical_cells
    cortex = net.group(
        "cortex",
        net.sizes.states * cells,
        EQUATIONS,
        {"cells": cells, "tag_per_spike": cells * BEAT / VOLLEY},
        threshold=f"cueing + revealing > 0 and address == shown*cells + (phase // {BEAT}) % cells",
        reset="x += choosing*tag_per_spike; remaining = clip(choosing*horizon, remaining, unbounded)",
        events={"eligible": "closing > 0 and remaining > 0"},
        clock=net.beat,
    )
    cortex.address = np.arange(len(cortex)) % (net.sizes.states * cells)
    link(cortex, net["world"], "agent", shown="shown")
    cortex.set_event_schedule("eligible", when="consolidate", order=0)
    cortex.run_on_event("eligible", "x = 0; remaining -= 1")
    schedule(cortex.resetter["eligible"], "consolidate", 2)
    net.needed_while("seeing", cortex.thresholder["spike"])
    net.needed_while("closing", cortex.thresholder["eligible"], cortex.resetter["eligible"])
