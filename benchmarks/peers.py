"""neurorl and its peers on the same circuit and task, each in a process of its own on one core, with warm caches.

Start-up is the time of a run of one step. Speed comes from what a long run takes on top of that.
"""

import os
import sys
from pathlib import Path

from timing import measure

AGENTS = 16
OURS = "neurorl.simulate('gridworld', '{}', agents=agents, steps=steps, workers=1, progress=False, {}).reward.values"
# A module, the expression that gives rewards [agent, step], and the steps of a long run.
CONTENDERS = {
    "neurorl, spiking": ("neurorl", OURS.format("spiking", ""), 25_000),
    "neurorl, rate": ("neurorl", OURS.format("rate", ""), 25_000),
    "plain Brian2, C++ standalone": ("neurorl", OURS.format("spiking", "plasticity='stepwise'"), 60),
    "plain Brian2, Cython": ("peer_cython", "peer_cython.rewards(agents, steps)", 30),
    "BrainPy as users write it": ("peer_brainpy", "peer_brainpy.rewards(agents, steps, False)", 2500),
    "BrainPy with our shortcuts": ("peer_brainpy", "peer_brainpy.rewards(agents, steps, True)", 25_000),
}
ONE_CORE = {
    "env": os.environ | {"PYTHONPATH": str(Path(__file__).parent.absolute()), "JAX_PLATFORMS": "cpu"},
    "preexec_fn": lambda: os.sched_setaffinity(0, [max(os.sched_getaffinity(0))]),
}


def run(module, expression, steps):
    program = f"import {module}; agents, steps = {AGENTS}, {steps}; print(({expression})[:, -500:].mean())"
    return measure(["-c", program], **ONE_CORE)


print("Late reward per step shows learning: chance is 0.011, and the algorithm reaches about 0.22.")
print(f"{'':30} {'steps/s':>8} {'ours / it':>10} {'start-up':>9} {'memory':>8} {'late reward':>12}")
ours = None
for name, (module, expression, steps) in CONTENDERS.items():
    if ours and not all(word in name for word in sys.argv[1:]):
        continue
    start_up = min(run(module, expression, 1)[0] for _ in range(2))
    seconds, memory, printed = run(module, expression, steps)
    speed = AGENTS * (steps - 1) / (seconds - start_up)
    ours, late = ours or speed, f"{float(printed.split()[-1]):.3f}" if steps > 1000 else "-"
    print(f"{name:30} {speed:8,.0f} {ours / speed:9.2f}x {start_up:7.1f} s {memory:5.0f} MB {late:>12}", flush=True)
