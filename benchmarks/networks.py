"""The spiking network against plain Brian2, on one core, from a warm cache, start-up included.

Plain Brian2 is the same circuit in C++ standalone with every plastic synapse updated at every time step.
"""

from timing import best_seconds

import neurorl

AGENTS = 16


def steps_per_second(task, model, steps, **settings):
    def work():
        neurorl.simulate(task, model, agents=AGENTS, steps=steps, workers=1, progress=False, **settings)

    return AGENTS * steps / best_seconds(work, repeats=2)


for task in ("gridworld", "gym:FrozenLake8x8-v1"):
    plain = steps_per_second(task, "spiking", 20, plasticity="stepwise")
    print(f"{task}: plain Brian2 {plain:,.0f} steps/s")
    for model in ("spiking", "rate"):
        speed = steps_per_second(task, model, 1000)
        print(f"  {model}: {speed:,.0f} steps/s, {0.4 * speed:,.0f}x real time, {speed / plain:.0f}x plain")
