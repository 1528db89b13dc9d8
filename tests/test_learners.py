"""The textbook's learners, against the exact solvers and against hand calculations."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

import neurorl
from neurorl import InputError, simulate
from neurorl.cli import commands
from neurorl.tabular import tictactoe
from neurorl.tabular.catalogue import LEARNERS
from neurorl.tasks import from_matrices

seeds = st.integers(0, 10_000)


def episodic_mdp(seed, states=4, actions=3):
    """Every action ends the episode with probability 0.3 or more, and each state forbids one action."""
    rng = np.random.default_rng(seed)
    P = 0.7 * rng.dirichlet(np.ones(states + 1), (states + 1, actions))
    P[..., -1] += 0.3
    allowed = np.arange(actions) != rng.integers(actions, size=(states + 1, 1))
    terminal = np.arange(states + 1) == states
    return from_matrices(P, rng.uniform(-1, 1, (states + 1, actions, 1)) + 0 * P, ~terminal / states, terminal, allowed)


def gap(learned, exact):
    return np.nanmax(abs(learned.mean("agent").values - exact.values)[:-1])


@given(draw=seeds)
@pytest.mark.parametrize(
    "model, settings",
    [("q-learning", {"alpha": 0.01}), ("model-based", {})],
)
def test_off_policy_learners_find_the_optimal_values(model, settings, draw):
    task = episodic_mdp(draw)
    run = simulate(task, model, steps=20_000, epsilon=1, seed=draw, **settings)
    assert gap(run.q, neurorl.solve(task).q) < 0.05


@given(draw=seeds)
@pytest.mark.parametrize("model", ["sarsa", "expected-sarsa", "monte-carlo"])
def test_on_policy_learners_find_the_values_of_the_policy_they_follow(model, draw):
    task = episodic_mdp(draw)
    run = simulate(task, model, steps=20_000, epsilon=1, alpha=0.01, seed=draw)
    assert gap(run.q, neurorl.evaluate(task).q) < 0.07
    assert task.allowed[run.state, run.action].all()


@given(draw=seeds)
@pytest.mark.parametrize(
    "model, settings",
    [
        *(("td", {"alpha": 0.005, "lam": lam}) for lam in (0, 0.8)),
        *(("monte-carlo-prediction", {"visits": visits}) for visits in ("first", "every")),
    ],
)
def test_prediction_finds_the_values_of_a_given_policy(model, settings, draw):
    task = episodic_mdp(draw)
    policy = task.allowed * np.random.default_rng(draw).random(task.allowed.shape)
    policy /= policy.sum(1, keepdims=True)
    run = simulate(task, model, policy=policy, steps=20_000, seed=draw, **settings)
    assert gap(run.critic_weights, neurorl.evaluate(task, policy).value) < 0.05


@given(draw=seeds)
def test_both_solvers_agree(draw):
    task = episodic_mdp(draw)
    by_policy = neurorl.solve(task, method="policy-iteration")
    np.testing.assert_allclose(by_policy.value, neurorl.solve(task).value, atol=1e-9)
    np.testing.assert_allclose(by_policy.value, by_policy.q.max("a"), atol=1e-9)  # Bellman's equation


def test_dyna_finds_the_optimal_values_of_a_deterministic_grid(seed):
    run = simulate("gridworld", "dyna-q", epsilon=1, planning=20, steps=2000, seed=seed)
    assert gap(run.q, neurorl.solve("gridworld").q) < 0.01


@pytest.mark.parametrize("visits", ["first", "every"])
def test_monte_carlo_averages_the_returns_of_its_visits(visits, seed):
    run = simulate("random-walk", "monte-carlo-prediction", agents=1, episodes=30, visits=visits, seed=seed)
    steps = neurorl.to_table(run)
    steps["return"] = steps.groupby("episode").reward.transform(lambda r: r.sum() * 0.9 ** np.arange(len(r))[::-1])
    counted = steps.drop_duplicates(["episode", "state"]) if visits == "first" else steps
    means = counted.groupby("state")["return"].mean()
    np.testing.assert_allclose(run.critic_weights[0, means.index], means)


@pytest.mark.parametrize(
    "settings, expected",
    [
        ({"epsilon": 0}, [0.5, 0.5, 0]),
        ({"epsilon": 0.3}, [0.45, 0.45, 0.1]),
        ({"beta": 2}, softmax([2, 2, 0])),
    ],
)
def test_choice_rules_share_ties(settings, expected, seed):
    start = (np.array([[1.0, 1, 0], [0, 0, 0]]),)
    run = simulate("bandit", "q-learning", arms=3, alpha=0, steps=5000, start_from=start, seed=seed, **settings)
    np.testing.assert_allclose(np.bincount(run.action.values.ravel(), minlength=3) / 80_000, expected, atol=0.01)


def test_bandit_estimates_equal_their_closed_forms(seed):
    def estimate_and_rewards(model, **settings):
        run = simulate("bandit", model, agents=1, steps=60, seed=seed, **settings)
        return float(run.q[0, 0, 1]), run.reward.values[run.action.values == 1]

    q, r = estimate_and_rewards("sample-average", epsilon=1)
    assert q == pytest.approx(r.mean())
    q, r = estimate_and_rewards("rescorla-wagner", alpha=0.3, beta=0)
    assert q == pytest.approx(0.3 * 0.7 ** np.arange(len(r)) @ r[::-1])
    q, r = estimate_and_rewards("thompson")
    assert q == pytest.approx((1 + r.sum()) / (2 + len(r)))
    q, r = estimate_and_rewards("kalman", beta=0, diffusion=0, prior_variance=2, noise_variance=0.5)
    assert q == pytest.approx(r.sum() / 0.5 / (1 / 2 + len(r) / 0.5))


def test_ucb_chooses_the_highest_bound(seed):
    run = simulate("testbed", "ucb", agents=1, steps=200, seed=seed).isel(agent=0)
    chosen = np.eye(10)[run.action]
    counts, sums = chosen.cumsum(0)[9:-1], (chosen * run.reward.values[:, None]).cumsum(0)[9:-1]
    bounds = sums / counts + 2 * np.sqrt(np.log(1 + counts.sum(1, keepdims=True)) / counts)
    assert (bounds.argmax(1) == run.action[10:]).all()


@pytest.mark.parametrize("model", ["thompson", "volatility", "win-stay-lose-shift"])
def test_other_bandit_learners_prefer_the_better_arm(model, seed):
    assert simulate("bandit", model, agents=100, seed=seed).action.mean() > 0.7  # chance is 0.5


def test_a_users_rule_equals_the_built_in_one_and_is_checked():
    @neurorl.rule(rate=(0.3, 0, 1))
    def delta_rule(q, p, t):
        delta = t.reward - q[t.state, t.action]
        q[t.state, t.action] += p.rate * delta
        return delta

    own, built_in = simulate("gambling", delta_rule), simulate("gambling", "rescorla-wagner", alpha=0.3)
    np.testing.assert_allclose(own.delta, built_in.delta)
    with pytest.raises(InputError, match="rate must be between 0 and 1"):
        simulate("gambling", delta_rule, rate=2)


def test_a_broken_rule_gets_a_message():
    with pytest.raises(InputError, match="misspelt"):
        simulate("gambling", neurorl.rule()(lambda q, p, t: p.misspelt))


def test_a_rule_runs_from_its_file(command):
    done = command("run", "gambling", "--model", f"{Path('models/own_rule.py').absolute()}:surprise")
    assert done.returncode == 0 and "surprise on gambling" in done.stdout


def test_a_second_start_compiles_nothing():
    program = [sys.executable, "-c", "import neurorl; neurorl.simulate('gridworld', 'sarsa')"]
    for _ in range(2):
        log = subprocess.run(program, env=os.environ | {"NUMBA_DEBUG_CACHE": "1"}, capture_output=True, text=True)
    assert "data loaded" in log.stdout and "saved" not in log.stdout


@pytest.mark.parametrize("model", [name for name, learner in LEARNERS.items() if learner.needs])
def test_a_learner_refuses_a_task_that_it_cannot_learn(model):
    with pytest.raises(InputError, match=model):
        simulate("jump-grid", model)


def test_tictactoe_has_the_known_odds_of_random_play_and_learns():
    random = tictactoe.Player(np.zeros(3**9)).outcomes("random")
    assert random == pytest.approx({"win": 737 / 1260, "draw": 160 / 1260, "loss": 363 / 1260})
    assert tictactoe.Player(tictactoe.minimax_values()).outcomes("minimax")["draw"] == pytest.approx(1)
    assert tictactoe.train("random", 0).outcomes("random")["win"] < 0.9
    assert tictactoe.train("random", 100_000).outcomes("random")["win"] > 0.95
    assert tictactoe.train("minimax", 100_000).outcomes("minimax", first=False)["loss"] < 0.01


def test_a_person_can_play_and_loses_by_filling_cells_in_order():
    played = CliRunner().invoke(commands, ["tictactoe", "--second"], input="x\n" + "1\n2\n3\n4\n5\n6\n7\n8\n9\n" * 5)
    assert played.exit_code == 0 and "The agent wins." in played.output


def test_deep_agents_repeat_with_a_seed_and_save(tmp_path):
    first, second = (simulate("gym:CartPole-v1", "deep-actor-critic", agents=2, episodes=5) for _ in range(2))
    neurorl.save(first, tmp_path / "deep.nc")
    assert neurorl.load(tmp_path / "deep.nc").equals(second)
    assert neurorl.by_episode(first).sizes["episode"] == 5
