import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import neurorl
from neurorl.analysis.performance import Score
from neurorl.tasks import from_map, random_mdp


@pytest.mark.parametrize(
    ("name", "expected"), [("FrozenLake-v1", 0.542026), ("FrozenLake8x8-v1", 0.414640), ("Taxi-v4", 6.327464)]
)
def test_optimal_start_values_of_gymnasium(name, expected):
    solution = neurorl.solve(f"gym:{name}", gamma=0.99)
    assert float(solution.value @ solution.start) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("size", [5, 40])
def test_gridworld_value_is_the_discounted_distance(size):
    solution = neurorl.solve("gridworld", size=size)
    distance = 2 * (size - 1) - solution.row - solution.column
    np.testing.assert_allclose(solution.value[:-1], 0.9 ** (distance[:-1] - 1), rtol=1e-9)
    assert set(solution.action.values[:-1]) <= {1, 2}


def test_undiscounted_values():
    assert float(neurorl.solve("cliff", gamma=1).value[36]) == -13
    walk = neurorl.evaluate(from_map("P..S..G", pit_reward=0), gamma=1)
    assert walk.value.values[1:-1] == pytest.approx(np.arange(1, 6) / 6)


@given(st.integers(0, 1000), st.sampled_from([0, 0.5, 0.9, 0.99999]))
def test_value_iteration_finds_the_best_of_all_policies(task_seed, gamma):
    task = random_mdp(states=4, actions=2, task_seed=task_seed)
    policies = (np.eye(2)[list(actions)] for actions in itertools.product(range(2), repeat=4))
    best = np.max([neurorl.evaluate(task, policy, gamma=gamma).value for policy in policies], 0)
    np.testing.assert_allclose(neurorl.solve(task, gamma=gamma).value, best, rtol=1e-6, atol=1e-9)


def test_large_evaluation_satisfies_the_bellman_equation():
    solution = neurorl.evaluate("random-mdp", states=5000)
    np.testing.assert_allclose(solution.q.mean("a"), solution.value, atol=1e-9)


def test_chance_and_optimum():
    bandit, grid, cliff = (Score(neurorl.make_task(name)) for name in ("gambling", "gridworld", "cliff"))
    assert (bandit.of_policy(135), bandit.of_policy(135, 0.9)) == pytest.approx((0.5, 0.7))
    assert grid.of_policy(1000, 0.9) == pytest.approx(24 / 100)  # 24 starts are 100 steps from the goal in all
    assert cliff.of_policy(1000, 0.9) == pytest.approx(-13)
