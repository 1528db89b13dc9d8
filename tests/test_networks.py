"""The networks against the algorithm. Tasks share a few sizes here, because each size is a build."""

from functools import cache

import numpy as np
import pytest
import xarray as xr
from scipy.special import softmax

import neurorl
from neurorl.analysis.agreement import agreement
from neurorl.analysis.performance import Score, share_of_gain
from neurorl.tasks import from_map

GRID = neurorl.make_task("gridworld")
PITS = from_map("S....\n.P...\n.....\n..P..\n....G", step_cost=0.05, slip=0.2, time_limit=12)
# Correlation, distance of the slope from 1, RMS value error, total variation of choices.
TARGETS = {"spiking": (0.9, 0.1, 0.04, 0.03), "rate": (0.99, 0.01, 0.01, 0.02)}


@cache
def gridworld(model, seed, **settings):
    return neurorl.simulate(GRID, model, agents=16, steps=1200, seed=seed, **settings)


def assert_agrees(run, task):
    r, slope, rms, _ = TARGETS[run.model]
    measured = agreement(run, neurorl.replay(run), task)
    assert measured["dopamine_r"] >= r and abs(measured["dopamine_slope"] - 1) <= slope
    assert measured["value_rms"] <= rms and measured["out_of_range"] < 0.001


def test_dopamine_is_the_td_error(network, seed):
    run = gridworld(network, seed)
    assert_agrees(run, GRID)
    assert run.critic_weights.max() > 0.9


def test_no_learning_with_dopamine_clamped(network, seed):
    score, clamped = Score(GRID), gridworld(network, seed, clamp_dopamine=True)
    assert score.by_agent(gridworld(network, seed)).mean() > 3 * score.of_policy(1200)
    assert score.by_agent(clamped).mean() < 1.5 * score.of_policy(1200)
    assert abs(clamped.critic_weights.mean("agent")).max() < 0.03


def test_cutting_the_delayed_pathway_removes_the_prediction(network, seed):
    trained = neurorl.simulate("bandit", network, means=[1, 1], steps=40, seed=seed)

    def response_to_reward(**settings):
        run = neurorl.simulate("bandit", network, means=[1, 1], steps=10, alpha=0, start_from=trained, **settings)
        return float(run.delta.mean())

    assert response_to_reward() == pytest.approx(0, abs=0.02)
    assert response_to_reward(delayed_pathway=False) == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize(("rule", "lam", "beta"), [("plain", 0.8, 1), ("credit", 0, 2), ("gradient", 0.6, 0.5)])
def test_traces_and_actor_rules(network, seed, rule, lam, beta):
    settings = {"actor_rule": rule, "lam": lam, "beta": beta, "q0": 0.2, "alpha": 0.1, "alpha_actor": 0.5}
    run = neurorl.simulate(PITS, network, agents=8, steps=300, seed=seed, **settings)
    assert run.timeout.any() and run.terminal.any()
    assert_agrees(run, PITS)

    def mismatch(**other):
        expected = neurorl.replay(run.assign_attrs(other)).actor_weights
        return float((run.actor_weights - expected).std() / expected.std())

    assert mismatch() < {"rate": 0.02, "spiking": 0.1}[network]
    wrong = [{"actor_rule": name} for name in {"plain", "credit", "gradient"} - {rule}] + [{"lam": abs(lam - 0.5)}]
    assert min(mismatch(**other) for other in wrong) > 1.5 * mismatch()


@pytest.mark.parametrize(
    "preferences", [[0, 1], [-500, -496], np.linspace(0, 4, 10) + 300, [4] + [0] * 9, [0] * 10], ids=len
)
def test_choices_are_softmax(network, seed, preferences):
    arms = len(preferences)
    start = np.zeros(2), np.tile(preferences, (2, 1))
    run = neurorl.simulate("bandit", network, arms=arms, steps=800, seed=seed, alpha_actor=0, start_from=start)
    frequency = np.bincount(run.action.values.ravel(), minlength=arms) / run.action.size
    assert abs(frequency - softmax(preferences)).sum() / 2 <= TARGETS[network][3]
    assert 0.048 <= run.reaction_time.min() < run.reaction_time.max() < 0.144


@pytest.mark.parametrize(
    ("name", "options", "steps"),
    [
        ("bandit", {}, 100),
        ("bandit", {"kind": "gaussian", "means": [-5, -4], "reward_sd": 0.5, "q0": -4.5}, 100),
        ("gridworld", {"step_cost": 1, "goal_reward": 0}, 400),
        ("random-mdp", {"states": 25, "actions": 4}, 400),
    ],
)
def test_networks_gain_what_the_algorithm_gains(network, seed, name, options, steps):
    score = Score(neurorl.make_task(name, **{k: v for k, v in options.items() if k != "q0"}))
    network_scores, tabular_scores = (
        score.by_agent(neurorl.simulate(name, model, agents=agents, steps=steps, seed=seed, **options))
        for model, agents in ((network, 48), ("actor-critic", 2000))
    )
    share, margin = share_of_gain(network_scores, tabular_scores, score.of_policy(steps))
    assert margin < 0.1 and abs(share - 1) < 0.02 + 2 * margin


def test_networks_follow_a_schedule_and_its_noise(network, seed):
    options = {"kind": "gaussian", "means": [0, 4], "reward_sd": 0.5, "reverse_every": 7}
    run = neurorl.simulate("bandit", network, steps=100, seed=seed, **options)
    noise = run.reward - 4 * (run.action != run.step // 7 % 2)
    assert (float(noise.mean()), float(noise.std())) == pytest.approx((0, 0.5), abs=0.06)


def test_networks_sample_starts_and_outcomes(seed):
    task = neurorl.make_task("random-mdp", states=25, actions=4, branching=5)
    run = neurorl.simulate(task, "rate", agents=256, steps=100, seed=seed, alpha_actor=0)
    s, a = run.state.values, run.action.values
    picked = task.reward[0, s, a] == run.reward.values[..., None]
    assert (task.next_state[0, s, a][picked] == run.next_state.values.ravel()).all()
    for rank in (np.argmin, np.argmax):
        outcome = rank(task.probability[0, s, a], -1)[..., None]
        seen, due = (np.take_along_axis(x, outcome, -1).mean() for x in (picked, task.probability[0, s, a]))
        assert seen == pytest.approx(due, abs=0.015)
    assert len(np.unique(s[:, 0])) >= 24


def test_halving_dt_changes_little(seed):
    task = neurorl.make_task("bandit")
    coarse, fine = (neurorl.simulate(task, "spiking", agents=96, steps=60, seed=seed, dt=dt) for dt in (1, 0.5))
    assert_agrees(fine, task)
    for name, tolerance in (("value", 0.04), ("reward", 0.04), ("reaction_time", 0.001)):
        assert float(fine[name].mean()) == pytest.approx(float(coarse[name].mean()), abs=tolerance)


def test_agents_do_not_affect_each_other(network, seed):
    def run(odd_value):
        values, preferences = np.zeros((8, 25)), np.zeros((8, 25, 4))
        values[:] = np.eye(8)[0][:, None]  # the same range of values in both runs
        values[3], preferences[3, :, 0] = odd_value, 50 * odd_value
        return neurorl.simulate(GRID, network, steps=300, seed=seed, start_from=(values, preferences))

    usual, odd = run(0), run(1)
    assert (odd.action[3] == 0).mean() > 0.9
    if network == "rate":
        xr.testing.assert_equal(usual.drop_sel(agent=3), odd.drop_sel(agent=3))
    # Spiking agents share a random stream, so they can only match a replay of their own experience.
    assert abs(odd.critic_weights - neurorl.replay(odd).critic_weights).max() < 0.04


def test_episodes_stop_each_agent_and_its_learning(network, seed):
    run = neurorl.simulate(PITS, network, agents=11, episodes=5, seed=seed, lam=0.9)
    assert ((run.terminal | run.timeout).sum("step") == 5).all() and len(np.unique(run.n_steps)) > 1
    assert abs(run.critic_weights - neurorl.replay(run).critic_weights).max() < 0.08


def test_saved_weights_carry_over_between_models(network, seed, tmp_path):
    neurorl.save(trained := neurorl.simulate(GRID, agents=8, seed=seed), tmp_path / "trained.nc")
    run = neurorl.simulate(GRID, network, steps=200, alpha=0, alpha_actor=0, start_from=tmp_path / "trained.nc")
    xr.testing.assert_allclose(run.actor_weights, trained.actor_weights, atol=1e-9)
    assert run.reward.mean() > 0.15 and abs(run.value - neurorl.replay(run).value).mean() < 0.02


def test_leaving_the_working_range_is_recorded(network):
    run = neurorl.simulate("bandit", network, means=[1, 1], steps=30, delayed_pathway=False)
    assert not run.out_of_range[:, :4].any() and run.out_of_range[:, 10:].all()
    assert run.attrs["out_of_range"] == pytest.approx(float(run.out_of_range.mean()))
