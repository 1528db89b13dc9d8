"""The rhythm that paces every step: gates that open and close at fixed times of the cycle."""

from brian2 import NeuronGroup

from neurorl.circuits.anatomy import BEAT, CHOICE, CYCLE, RACE, TAG, URGENCY, VOLLEY, WARM_UP
from neurorl.circuits.wiring import Wiring

WINDOWS = {
    "closing": (0, BEAT),  # the last step is consolidated and logged
    "choosing": (0, CHOICE),
    "cueing": (0, VOLLEY),
    "deliberating": (0, RACE),
    "fading": (0, TAG),
    "tagging": (TAG, CHOICE),
    "acting": (CHOICE, CHOICE + BEAT),
    "revealing": (CHOICE, CHOICE + VOLLEY),
    "comparing": (CHOICE, 2 * CHOICE),
    # These two outlast the activity that they cover by a beat, in which it is cleared.
    "racing": (0, CHOICE + BEAT),
    "seeing": (0, CHOICE + VOLLEY + BEAT),
}


def add_rhythm(net: Wiring) -> None:
    declarations = ["phase : integer", "urgency : Hz", *(f"{gate} : 1" for gate in [*WINDOWS, "switching"])]
    equations = "\n".join(f"{line} (shared)" for line in declarations)
    rhythm = net.add(NeuronGroup(1, equations, clock=net.beat, name="rhythm"))
    rhythm.phase = CYCLE - WARM_UP - BEAT
    steps = [
        f"phase = (phase + {BEAT}) % {CYCLE}",
        *(f"{gate} = int(phase >= {start} and phase < {end})" for gate, (start, end) in WINDOWS.items()),
        "switching = closing + acting",
        f"urgency = choosing*{URGENCY}*Hz*clip((phase - {RACE - BEAT / 2})/{VOLLEY + BEAT - RACE}, 0, 1)",
    ]
    rhythm.run_regularly("\n".join(steps), when="rhythm", name="rhythm_gates")
