"""The task, running inside the network. It shows states, registers the winner and delivers reward."""

from typing import Any

from brian2 import NeuronGroup, TimedArray

from neurorl.circuits.wiring import Wiring, schedule
from neurorl.engine.reporting import report_progress

TABLES = ("start_bounds", "is_terminal", "epoch_of", "outcome_bounds", "outcome_state", "outcome_reward")

EQUATIONS = """
step : integer
episode : integer
age : integer
state : integer
action : integer
next_state : integer
reward : 1
terminal : integer
ended : integer
fresh : 1  # this step begins an episode
plastic : 1
playing : integer
shown : integer  # the state that the cortex sees, or -1
pick : integer
vote : 1
reaction_time : second
done : 1
spare : 1 (constant)  # fills the last block, and holds no one up
first_epoch : 1 (constant)
step_limit : 1 (shared)
episode_limit : 1 (shared)
time_limit : 1 (shared)
period : 1 (shared)
width : 1 (shared)
reward_sd : 1 (shared)
"""

BEGIN = """
{draw_start}
state = ended*pick + (1 - ended)*next_state
age = (1 - ended)*(age + 1)
fresh = ended
episode += ended
step += 1
playing = int(step < step_limit and episode < episode_limit)
shown = playing*(state + 1) - 1
"""

ACT = """
action = int(vote + 0.5)
epoch = int(first_epoch + epoch_of(0*second, (step + int(period)) % int(period)))
row = ((epoch*states + state)*actions + action)*int(width)
{draw_outcome}
next_state = int(outcome_state(0*second, row + pick))
reward = playing*(outcome_reward(0*second, row + pick) + reward_sd*randn())
terminal = int(is_terminal(0*second, next_state))
ended = int(terminal == 1 or age + 1 == time_limit or playing == 0)
shown = playing*(1 - terminal)*(next_state + 1) - 1
done = report_progress(spare + clip((step + 0.5)/step_limit, clip((episode + 0.5)/episode_limit, 0, 1), 1), i, N)
"""


def add_world(net: Wiring) -> list[TimedArray]:
    sizes = net.sizes
    tables = {name: net.table(name) for name in TABLES}
    constants = {"states": sizes.states, "actions": sizes.actions, "report_progress": report_progress}
    begin = BEGIN.format(draw_start=_draw("start_bounds", "0", "states", sizes.states))
    act = ACT.format(draw_outcome=_draw("outcome_bounds", "row", "int(width)", sizes.table // sizes.states))
    world = add_events(net, EQUATIONS, tables | constants, begin, act)
    world.step = world.episode = world.shown = -1
    world.ended = world.plastic = 1
    return list(tables.values())


def add_events(net: Wiring, equations: str, constants: dict[str, Any], begin: str, act: str) -> NeuronGroup:
    """A world does two things a cycle: it begins a step, and after the choice phase it acts it out."""
    events = {"begin": "closing > 0", "act": "acting > 0"}
    world = net.group("world", 1, equations, constants, events=events, clock=net.bar)
    for event, statements in (("begin", begin), ("act", act)):
        world.set_event_schedule(event, when="world", order=1)
        world.run_on_event(event, statements)
        schedule(world.resetter[event], "world", 4)
    return world


def _draw(bounds: str, offset: str, count: str, most: int) -> str:
    """Binary search for the last lower bound at or under a uniform draw. Brian2 has no loops, so unrolled."""
    lines = ["draw = rand()", "pick = 0"]
    for power in reversed(range((most - 1).bit_length())):
        lines.append(f"probe = clip(pick + {2**power}, 0, {count} - 1)")
        lines.append(f"pick += (probe - pick)*int({bounds}(0*second, {offset} + probe) <= draw)")
    return "\n".join(lines)
