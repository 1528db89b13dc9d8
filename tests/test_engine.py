import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import psutil
import pytest
import xarray as xr

import neurorl
from neurorl import SimulationError
from neurorl.circuits import blocks, runner
from neurorl.engine import cache


def bandit(model="rate", **options):
    return neurorl.simulate("bandit", model, **{"steps": 20} | options)


def children(process):
    return [child for child in psutil.Process(process.pid).children() if child.name() == "main"]


def test_workers_do_not_change_a_result_and_seeds_do(network):
    one, two, other = (bandit(network, agents=37, seed=seed, workers=n) for seed, n in ((1, 1), (1, 2), (2, 2)))
    xr.testing.assert_identical(one, two)
    assert (one.action != other.action).any() and (one.action[0] != one.action[16]).any()


def test_one_build_serves_concurrent_callers_and_new_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("NEURORL_CACHE", str(tmp_path / "a cache é"))
    builds, build = [], cache._build
    monkeypatch.setattr(cache, "_build", lambda *arguments: (builds.append(1), build(*arguments)))
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda _: bandit(), range(2))
    xr.testing.assert_identical(first, second)
    bandit(seed=np.int64(3), alpha=0.5, gamma=0.1, lam=0.3, means=[0.9, 0.1], agents=40, steps=7, actor_rule="credit")
    neurorl.simulate("gambling", "rate", episodes=3)
    assert len(builds) == 1


def test_without_a_compiler_the_same_model_runs_and_says_so(network, monkeypatch):
    monkeypatch.setenv("CXX", "no-such-compiler")
    with pytest.warns(UserWarning, match="slower"):
        run = bandit(network, agents=8, steps=4, means=[0, 1])
    assert run.backend == "numpy" and 0 < run.reward.mean() < 1 and (run.reward == run.action).all()
    xr.testing.assert_allclose(run.delta, neurorl.replay(run).delta, atol=0.12)
    xr.testing.assert_allclose(run.actor_weights, neurorl.replay(run).actor_weights, atol=0.12)


def test_a_users_brian_state_is_untouched():
    program = """
import signal, sys, neurorl
neurorl.simulate("bandit", "rate", steps=2)
assert "brian2" not in sys.modules
import brian2
brian2.defaultclock.dt = 0.3 * brian2.ms
brian2.seed(1)
state = lambda: (brian2.get_device(), float(brian2.defaultclock.dt), dict(brian2.prefs), signal.getsignal(2))
before, draw = state(), brian2.np.random.RandomState(1).rand()
neurorl.simulate("bandit", "rate", steps=2)
assert state() == before and brian2.np.random.rand() == draw
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


@pytest.mark.parametrize(
    ("change", "cause"), [({"world.width": [1, 2]}, "does not match"), ({"value_pool.gain": np.nan}, "finite")]
)
def test_a_bad_input_or_a_non_finite_state_is_an_error(change, cause, monkeypatch):
    inputs = runner.critic_inputs
    monkeypatch.setattr(runner, "critic_inputs", lambda *arguments: inputs(*arguments) | change)
    with pytest.raises(SimulationError, match=cause):
        bandit()


def test_a_failed_build_is_an_error_and_is_not_cached(tmp_path, monkeypatch):
    monkeypatch.setenv("NEURORL_CACHE", str(tmp_path))
    blueprint = blocks.blueprint_of
    monkeypatch.setattr(blocks, "blueprint_of", lambda sizes: replace(blueprint(sizes), builder="json:nothing"))
    with pytest.raises(SimulationError, match="building the network failed"):
        bandit()
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]


@pytest.mark.parametrize("target", ["command", "network"])
def test_an_interrupted_run_fails_and_leaves_nothing(target, tmp_path):
    bandit()
    arguments = ["run", "bandit", "--model", "rate", "--agents", "64", "--steps", "200000", "--out", "run.nc"]
    with subprocess.Popen([sys.executable, "-m", "neurorl", *arguments], cwd=tmp_path) as process:
        while not (running := children(process)):
            assert process.poll() is None
            time.sleep(0.05)
        os.kill(process.pid if target == "command" else running[0].pid, signal.SIGTERM)
        assert process.wait(30) == 1
    assert not any(child.is_running() for child in running) and not list(tmp_path.iterdir())
