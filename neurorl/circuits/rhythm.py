"""The rhythm that paces every step: gates that open and close at fixed times of the cycle."""

from brian2 import NeuronGroup

from neurorl.circuits.anatomy import BEAT, BEATS, CHOICE, CYCLE, RACE, TAG, URGENCY, VOLLEY, WARM_UP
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
    "racing": (0, CHOICE + BEAT),  # outlasts the race by a beat, in which its spikes are cleared
}
# These come once in each phase, counted from its start.
REPEATED = {"switching": (0, BEAT), "seeing": (0, VOLLEY + BEAT), "clearing": (-BEAT, 0)}


def _during(start: int, end: int) -> str:
    return f"int(phase >= {start % CYCLE} and phase < {start % CYCLE + end - start})"


def add_rhythm(net: Wiring) -> None:
    declarations = [
        "phase : integer",
        "due : integer",
        "common_gap : 1",
        "urgency : Hz",
        *(f"{gate} : 1" for gate in WINDOWS | REPEATED),
    ]
    equations = "\n".join(f"{line} (shared)" for line in declarations)
    rhythm = net.add(NeuronGroup(1, equations, clock=net.beat, name="rhythm"))
    rhythm.phase = CYCLE - WARM_UP - BEAT
    steps = [
        f"phase = (phase + {BEAT}) % {CYCLE}",
        *(f"{gate} = {_during(start, end)}" for gate, (start, end) in WINDOWS.items()),
        *(f"{gate} = {_during(a, b)} + {_during(CHOICE + a, CHOICE + b)}" for gate, (a, b) in REPEATED.items()),
        # Which of a feature's cortical cells has its turn, and how strong the feature must be to take it.
        f"due = int(cueing + revealing > 0)*((phase // {BEAT}) % {net.sizes.cortical_cells} + 2) - 1",
        f"common_gap = ((7*(phase // {BEAT} - int(phase >= {CHOICE})*{CHOICE // BEAT})) % {BEATS} + 0.5)/{BEATS}",
        f"urgency = choosing*{URGENCY}*Hz*clip((phase - {RACE - BEAT / 2})/{VOLLEY + BEAT - RACE}, 0, 1)",
    ]
    rhythm.run_regularly("\n".join(steps), when="rhythm", name="rhythm_gates")
