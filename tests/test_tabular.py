import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

import neurorl
from neurorl.analysis.performance import Score
from neurorl.tabular.rules import td_error
from neurorl.tasks import from_map, random_mdp


def test_td_error_by_hand():
    assert td_error(0.5, 1.0, 2.0, 0.9, False) == pytest.approx(2.3)
    assert td_error(0.5, 1.0, 2.0, 0.9, True) == pytest.approx(0.5)


@pytest.mark.parametrize(("rule", "chosen", "others"), [("plain", 0.4, 0), ("credit", 0.3, 0), ("gradient", 0.3, -0.1)])
def test_first_update_of_each_actor_rule(rule, chosen, others):
    run = neurorl.simulate("bandit", means=[1] * 4, agents=1, steps=1, alpha_actor=0.4, actor_rule=rule)
    expected = np.where(np.arange(4) == run.action.item(), chosen, others)
    assert run.actor_weights.values[0, 0] == pytest.approx(expected)


@given(st.integers(0, 1000), st.floats(0, 1), st.floats(0, 3))
def test_traces_follow_the_textbook_equations(seed, lam, beta):
    task = from_map("S.P\n..G", step_cost=0.1, slip=0.2, time_limit=6)
    run = neurorl.simulate(task, agents=1, steps=80, seed=seed, lam=lam, beta=beta, actor_rule="gradient", q0=0.3)
    V, p, e_V, e_p = 0.3 * ~task.terminal, np.zeros((6, 4)), np.zeros(6), np.zeros((6, 4))
    for t in neurorl.to_table(run).itertuples():
        delta = t.reward + 0.9 * V[t.next_state] - V[t.state]
        assert (t.value, t.delta) == pytest.approx((V[t.state], delta), abs=1e-9)
        e_V[t.state] += 1
        e_p[t.state] += np.eye(4)[t.action] - softmax(beta * p[t.state])
        V, p = V + 0.2 * delta * e_V, p + delta * e_p
        e_V, e_p = (0.9 * lam * e * (not (t.terminal or t.timeout)) for e in (e_V, e_p))
    np.testing.assert_allclose(run.actor_weights[0], p, atol=1e-9)
    xr.testing.assert_allclose(neurorl.replay(run).actor_weights, run.actor_weights)


@given(st.integers(0, 1000), st.sampled_from([0, 0.7]))
def test_td_converges_to_the_exact_values(task_seed, lam):
    task = random_mdp(states=5, task_seed=task_seed)
    run = neurorl.simulate(task, agents=40, steps=8000, alpha=0.02, alpha_actor=0, gamma=0.6, lam=lam)
    often = np.bincount(run.state.values.ravel(), minlength=5) > 0.08 * run.state.size
    error = run.critic_weights.mean("agent").values - neurorl.evaluate(task, gamma=0.6).value.values
    assert abs(error[often]).max() < 0.05


def test_time_outs_keep_bootstrapping():
    run = neurorl.simulate(from_map("S", step_cost=1, time_limit=1), agents=1, steps=2000)
    assert run.timeout.all() and run.critic_weights.item() == pytest.approx(-1 / (1 - 0.9))


def test_agents_learn_and_do_not_without_an_actor(seed):
    score = Score(neurorl.make_task("gridworld"))
    learners, controls = (
        score.by_agent(neurorl.simulate("gridworld", agents=200, seed=seed, alpha_actor=rate)).mean() for rate in (1, 0)
    )
    assert learners > 8 * score.of_policy(2500)
    assert controls == pytest.approx(score.of_policy(2500), rel=0.1)


def test_workers_do_not_change_a_result_and_seeds_do():
    one, two, other = (
        neurorl.simulate("gridworld", agents=100, seed=seed, workers=n) for seed, n in ((1, 1), (1, 2), (2, 2))
    )
    xr.testing.assert_identical(one, two)
    assert (one.action != other.action).any()


def test_episodes_are_counted_for_each_agent():
    table = neurorl.to_table(neurorl.simulate("gridworld", agents=5, episodes=7))
    assert (table.terminal | table.timeout).groupby(table.agent).sum().tolist() == [7] * 5
    assert table.episode.max() == 6 and table.notna().all().all()


def test_an_agent_that_never_finishes_is_an_error():
    stay = np.zeros(48), np.tile([1000.0, 0, 0, 0], (48, 1))
    with pytest.raises(neurorl.InputError, match="never ends an episode"):
        neurorl.simulate("gym:CliffWalking-v1", episodes=2, start_from=stay, alpha_actor=0)


def test_divergence_is_an_error():
    with pytest.raises(neurorl.SimulationError, match="diverged"):
        neurorl.simulate("random-mdp", alpha=1, lam=1, gamma=0.999, alpha_actor=0, steps=10**5)
