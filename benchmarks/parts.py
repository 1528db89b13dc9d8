"""What each part of the circuit costs, on one core: per step, and per neuron update or synaptic event.

Work is neurons x time steps, plus the events at plastic synapses: two volleys and one consolidation a step.
"""

import runpy
from pathlib import Path

from timing import best_seconds

import neurorl
from neurorl.circuits import anatomy
from neurorl.circuits.runner import Setup

AGENTS, MODELS = 8, Path(__file__).parents[1] / "models"
CASES = {
    "base circuit": ("gridworld", [], {}),
    "adaptive value cells": ("gridworld", [runpy.run_path(MODELS / "adaptive_neurons.py")["adaptive"]], {}),
    "raw reward": ("gridworld", [runpy.run_path(MODELS / "raw_reward.py")["raw_reward"]], {}),
    "Go and NoGo": ("selection", [], {"actor": "opal"}),
    "track": ("track", [], {}),
    "water maze": ("water-maze", [], {}),
    "live CartPole": ("gym:CartPole-v1", [], {}),
    "STDP at every actor synapse": ("gridworld", [runpy.run_path(MODELS / "dopamine_stdp.py")["stdp"](1000)], {}),
}


def microseconds(run, steps):
    return 1e6 * (best_seconds(lambda: run(steps), 2) - best_seconds(lambda: run(1), 2)) / (AGENTS * (steps - 1))


def work(sizes, active):
    neurons = sum(cells for name, cells in sizes.populations.items() if name != "cortex")
    targets = sum(shape[3] * shape[4] for shape in sizes.weight_shapes.values())
    return neurons * anatomy.CYCLE + active * targets * (2 * anatomy.BEATS + sizes.cortical_cells)


base, options = None, {"agents": AGENTS, "workers": 1, "progress": False}
for name, (spec, parts, settings) in CASES.items():
    setup = Setup.of(spec, settings)
    features = getattr(setup.task, "features", None)

    def run(steps, task=setup.task, parts=parts, settings=settings):
        neurorl.simulate(task, "spiking", steps=steps, parts=parts, **settings | options)

    each = microseconds(run, 100 if "STDP" in name else 1000)
    cost = each / work(setup.sizes("spiking", parts), 1 if features is None else features.sum(1).mean())
    base = base or cost
    print(f"{name:28} {each:6.0f} us a step, {cost / base:5.1f}x the base circuit's cost per unit of work", flush=True)

each = microseconds(lambda n: neurorl.condition(f"{n} A+(p=0.5)", "spiking", asymmetry=0.8, **options), 1000)
cost = each / (128 * anatomy.CYCLE + 32 * (anatomy.BEATS + anatomy.CORTICAL_CELLS))
print(f"{'distributional channel':28} {each:6.0f} us a step, {cost / base:5.1f}x")
