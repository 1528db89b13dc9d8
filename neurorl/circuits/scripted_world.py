"""A script running inside the network, in place of a task: it shows features and delivers reward."""

from brian2 import TimedArray

from neurorl.circuits.anatomy import SCRIPT_COLUMNS
from neurorl.circuits.wiring import Wiring
from neurorl.circuits.world import add_events
from neurorl.engine.reporting import report_progress

EQUATIONS = """
step : integer
shown : integer  # the row of features that the cortex sees
fresh : 1
reward : 1
done : 1
step_limit : 1 (shared)
"""
BEGIN = """
step += 1
fresh = terminal
row = (i*int(step_limit) + clip(step, 0, int(step_limit) - 1))*columns
{read}
plastic *= int(step < step_limit)
shown = int(before)
"""
ACT = """
reward = payout
shown = int(after)
done = report_progress(clip((step + 0.5)/step_limit, 0, 1), i, N)
"""


def add_scripted_world(net: Wiring) -> list[TimedArray]:
    """The world also holds every column of the script for this step, under the column's name."""
    script = net.table("script")
    read = "\n".join(f"{name} = script(0*second, row + {k})" for k, name in enumerate(SCRIPT_COLUMNS))
    constants = {"script": script, "columns": len(SCRIPT_COLUMNS), "report_progress": report_progress}
    equations = EQUATIONS + "\n".join(f"{name} : 1" for name in SCRIPT_COLUMNS)
    world = add_events(net, equations, constants, BEGIN.format(read=read), ACT)
    world.step = world.before = world.after = world.shown = -1
    world.terminal = 1
    return [script]
