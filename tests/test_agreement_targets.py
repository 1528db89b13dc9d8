"""The figures of docs/validation.md, with enough agents to resolve each target. `make validate` prints them."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from scipy.special import softmax

import neurorl
from neurorl.analysis.agreement import agreement
from neurorl.analysis.performance import Score, share_of_gain

pytestmark = pytest.mark.slow
ADAPTIVE = Path(__file__).parents[1] / "models" / "adaptive_neurons.py"

# Task, its options, agents, steps.
REWARDED = [
    ("bandit", {}, 256, 300),
    ("gambling", {"volatility": "high"}, 4096, 135),
    ("gambling", {"volatility": "low"}, 4096, 135),
    ("gridworld", {}, 128, 2500),
    ("gym:FrozenLake-v1", {"is_slippery": False}, 128, 5000),
    ("gym:FrozenLake-v1", {"is_slippery": True}, 48, 40_000),
    *(("random-mdp", {"task_seed": task_seed}, 96, 1000) for task_seed in (11, 12, 13)),
]
PUNISHED = [("gridworld", {"step_cost": 1, "goal_reward": 0}, 64, 1500), ("cliff", {}, 64, 2500)]


def measured_share(model, name, options, agents, steps, seed):
    task = neurorl.make_task(name, **options)
    score, chance = Score(task), Score(task).of_policy(steps)
    tabular = neurorl.simulate(task, agents=20_000_000 // steps, steps=steps, seed=seed, progress=False)
    reference = score.by_agent(tabular)
    del tabular
    run = neurorl.simulate(task, model, agents=agents * (1 + (model == "rate")), steps=steps, seed=seed, progress=False)
    share, margin = share_of_gain(score.by_agent(run), reference, chance)
    signals = ", ".join(f"{k} {v:.4f}" for k, v in agreement(run, neurorl.replay(run), task).items())
    scores = f"{score.by_agent(run).mean():.4g} (tabular {reference.mean():.4g}, chance {chance:.4g})"
    print(f"\n{model} {name} {options}: share {share:.3f} +/- {margin:.3f}, score {scores}, {signals}")
    return share


@pytest.mark.parametrize("case", REWARDED, ids=str)
def test_share_of_the_algorithms_gain(network, case, seed):
    assert abs(measured_share(network, *case, seed) - 1) <= {"spiking": 0.1, "rate": 0.05}[network]


@pytest.mark.parametrize("case", PUNISHED, ids=str)
def test_share_with_only_punishments(network, case, seed):
    assert measured_share(network, *case, seed) >= {"spiking": 0.85, "rate": 0.95}[network]


PARTS = {
    "adaptive value cells": ("gridworld", {"parts": [runpy.run_path(ADAPTIVE)["adaptive"]]}),
    "Go and NoGo": ("selection", {"actor": "opal", "q0": 0.5}),
    "track": ("track", {"lam": 0.8, "alpha_actor": 3, "steps": 1000}),
    "water maze": ("water-maze", {"lam": 0.8, "alpha_actor": 3}),
    "CartPole": ("gym:CartPole-v1", {"gamma": 0.95, "lam": 0.8, "alpha_actor": 0.1, "actor_rule": "gradient"}),
}


@pytest.mark.parametrize("name", PARTS)
def test_share_with_other_parts(name, seed):
    task, settings = PARTS[name]
    comparison = neurorl.compare(task, agents=64, seed=seed, progress=False, **settings)
    print(f"\n{name}: {comparison}")
    assert (comparison.table.share.dropna() >= 0.85).all()


def test_more_value_cells_resolve_a_wider_range_of_values(seed):
    task = neurorl.make_task("gridworld", step_cost=1, goal_reward=0)
    run = neurorl.simulate(task, "spiking", value_cells=256, dopamine_cells=128, seed=seed, progress=False)
    print(f"\nstep costs, 256 value cells: {(found := agreement(run, neurorl.replay(run), task))}")
    assert found["value_rms"] <= 0.04


def test_worst_departure_from_softmax(network, seed):
    rng, worst = np.random.default_rng(seed), 0.0
    for arms in (2, 3, 5, 10):
        for spread, offset in ((1, 0), (2, -1000), (4, 1000)):
            preferences = rng.permutation(np.r_[0, rng.random(arms - 2), 1]) * spread + offset
            start = np.zeros(2), np.tile(preferences, (2, 1))
            run = neurorl.simulate(
                "bandit", network, arms=arms, steps=2000, seed=seed, alpha_actor=0, start_from=start, progress=False
            )
            frequency = np.bincount(run.action.values.ravel(), minlength=arms) / run.action.size
            worst = max(worst, abs(frequency - softmax(preferences)).sum() / 2)
    print(f"\n{network}: total variation at most {worst:.4f}")
    assert worst <= {"spiking": 0.03, "rate": 0.02}[network]
