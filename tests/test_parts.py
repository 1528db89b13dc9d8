"""The research circuit: users' own parts, Go and NoGo pathways, place cells and live environments."""

import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import neurorl
from neurorl import InputError, simulate
from neurorl.analysis.agreement import agreement
from neurorl.tasks import TASKS

MODELS = Path(__file__).parents[1] / "models"


def example(name):
    return runpy.run_path(str(MODELS / f"{name}.py"))


def follows_the_algorithm(run, task, r=0.9):
    found = agreement(run, neurorl.replay(run), task)
    return found["dopamine_r"] > r and abs(found["dopamine_slope"] - 1) < 0.1


def test_adaptive_value_neurons_compute_the_same_errors(seed):
    task, neuron = neurorl.make_task("gridworld"), example("adaptive_neurons")["adaptive"]
    assert follows_the_algorithm(simulate(task, "spiking", parts=[neuron], agents=8, steps=500, seed=seed), task)


@pytest.mark.slow
def test_a_response_curve_is_that_of_the_equations():
    curve = neurorl.response_curve(neurorl.Neuron("value", "dv/dt = (drive - v)/(50*ms) : 1", "v > 1", "v = 0"))
    assert not curve.sel(drive=slice(0, 1)).any()
    firing = curve.sel(drive=slice(1.1, 3))
    np.testing.assert_allclose(firing, 1 / (0.05 * np.log(firing.drive / (firing.drive - 1))), atol=2)


def test_stdp_bridges_a_delay_with_its_trace(seed):
    assert example("dopamine_stdp")["late_success"](1000, seed=seed) > 0.85


@pytest.mark.slow
def test_stdp_with_a_short_trace_does_not(seed):
    assert example("dopamine_stdp")["late_success"](50, seed=seed) == pytest.approx(0.5, abs=0.12)


def test_raw_reward_teaches_less(seed):
    raw, td = (simulate("gridworld", "rate", parts=p, seed=seed) for p in ([example("raw_reward")["raw_reward"]], []))
    np.testing.assert_allclose(raw.delta, raw.reward, atol=0.02)
    assert raw.reward.mean() < 0.4 * td.reward.mean()
    with pytest.raises(InputError, match="give the parts again"):
        simulate(raw)


def test_wrong_parts_are_named():
    with pytest.raises(InputError, match="misspelt"):
        simulate("bandit", "rate", parts=[neurorl.Teaching("signal = misspelt : 1")])
    with pytest.raises(InputError, match="no place for a Neuron"):
        simulate("bandit", "rate", parts=[example("adaptive_neurons")["adaptive"]])
    with pytest.raises(InputError, match="dw/dt"):
        neurorl.Plasticity("actor", "eligibility : 1")


def test_components_work_in_an_ordinary_script():
    check = "assert abs(burst - (6 + 12)) < 2.5 and weights[0] > 0.85 and abs(weights[1] - 0.6) < 0.12"
    program = (MODELS / "in_a_brian_script.py").read_text() + check
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_opal_has_the_weights_of_its_equations(seed):
    run = simulate("selection", "opal", agents=1, alpha_actor=0.2, seed=seed).isel(agent=0)
    deltas = run.delta.values[run.action == 0]
    assert (run.go_weights[0, 0], run.nogo_weights[0, 0]) == pytest.approx(
        (np.prod(1 + 0.2 * deltas), np.prod(1 - 0.2 * deltas))
    )


def test_go_and_nogo_pathways_are_opal(seed):
    run = simulate(MODELS / "parkinson.toml", steps=150, seed=seed)
    twin, task = neurorl.replay(run), neurorl.make_task("selection")
    assert follows_the_algorithm(run, task, 0.98) and task.allowed[run.state, run.action].all()
    for name in ("go_weights", "nogo_weights"):
        np.testing.assert_allclose(run[name], twin[name], rtol=0.12)

    # With G = 2, 1 and N = 2, 1, dopamine alone decides the preference: by 2 tonic (2 - 1).
    weights = np.tile([2.0, 1], (4, 3))
    for tonic in (-0.5, 0.5):
        frozen = {"actor": "opal", "alpha_actor": 0, "start_from": (np.zeros(4), weights, weights), "tonic": tonic}
        chosen = simulate(task, "spiking", steps=200, seed=seed, **frozen).action % 2 == 0
        assert chosen.mean() == pytest.approx(1 / (1 + np.exp(-2 * tonic)), abs=0.04)


@given(st.floats(0.05, 0.95), st.floats(0.05, 0.95))
def test_expectiles_of_a_coin_have_their_closed_form_and_decode(tau, p):
    (point,) = neurorl.expectiles([0, 1], [1 - p, p], [tau])
    assert point == pytest.approx(tau * p / (tau * p + (1 - tau) * (1 - p)))
    assert neurorl.decode_expectiles([tau], [point], [0, 1])[1] == pytest.approx(p, abs=0.01)


@pytest.mark.parametrize("rule", ["plain", "gradient"])
def test_one_feature_for_each_state_is_the_table(rule, seed):
    task = neurorl.make_task("gridworld")
    graded = neurorl.Task(
        "graded",
        task.probability,
        task.next_state,
        task.reward,
        task.start,
        task.terminal,
        time_limit=250,
        features=np.eye(25),
    )
    table, linear = (simulate(t, steps=500, lam=0.7, actor_rule=rule, seed=seed) for t in (task, graded))
    np.testing.assert_allclose(linear.delta, table.delta, atol=1e-9)


def test_place_cells_teach_the_track(seed):
    task = neurorl.make_task("track")
    run = simulate(task, "spiking", agents=8, steps=1200, lam=0.8, alpha_actor=3, seed=seed)
    assert follows_the_algorithm(run, task)
    np.testing.assert_allclose(task.values(run.critic_weights.values).mean(0), neurorl.solve(task).value, atol=0.15)


def test_no_stroke_crosses_the_mazes_wall():
    task = neurorl.make_task("water-maze")
    (row, column), after = np.argwhere(task.layout >= 0).T, task.next_state[0]
    below = (row > 28) & (abs(column - 24) < 5)
    assert below.any() and (row[after[below]] > 26).all() and not len(task.dead_ends)


def test_a_live_environment_is_learned_and_repeats(seed):
    task = neurorl.make_task("gym:CartPole-v1")
    settings = {"gamma": 0.95, "lam": 0.8, "alpha_actor": 0.1, "actor_rule": "gradient", "seed": seed}
    runs = {model: simulate(task, model, agents=7, episodes=40, **settings) for model in ("actor-critic", "spiking")}
    for run in runs.values():
        assert neurorl.by_episode(run)["return"][:, -10:].mean() > 3 * task.survey.chance
    assert follows_the_algorithm(runs["spiking"], task, 0.85)
    np.testing.assert_allclose(neurorl.replay(runs["actor-critic"]).delta, runs["actor-critic"].delta, atol=1e-9)
    assert simulate(short := simulate(task, "spiking", agents=2, steps=30)).identical(short)


def test_a_live_environment_runs_in_brians_runtime_mode(monkeypatch):
    monkeypatch.setenv("CXX", "no-such-compiler")
    with pytest.warns(UserWarning, match="slower"):
        run = simulate("gym:MountainCar-v0", "rate", agents=3, steps=3, place_cells=9)
    np.testing.assert_allclose(run.delta, neurorl.replay(run).delta, atol=0.01)
    assert (run.reward == -1).all() and (run.value[:, -1] < -0.1).all()


@pytest.mark.parametrize("name", TASKS)
def test_tasks_pass_gymnasiums_checker_and_draw_themselves(name):
    task = neurorl.make_task(name)
    check_env(neurorl.TaskEnvironment(task), skip_render_check=True)
    assert task.plot()._repr_png_()[1:4] == b"PNG"


def test_an_animation_has_a_frame_for_each_step(tmp_path):
    run = simulate("gridworld", "spiking", agents=1, steps=20, record=["spikes"])
    neurorl.animate(run, tmp_path / "run.gif", steps=5)
    assert Image.open(tmp_path / "run.gif").n_frames == 5
