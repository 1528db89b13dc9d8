"""Sweeps, the cache and clusters."""

import os
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
import xarray as xr
from distributed import Client, LocalCluster

import neurorl
from neurorl import InputError, sweeping
from neurorl.analysis.performance import Score
from neurorl.engine import cache


def test_a_cell_is_the_run_that_its_labels_name(tmp_path):
    grid = {"alpha": [0.1, 0.5], "alpha_actor": [0, 1], "size": [3, 4]}
    result = neurorl.sweep(["gridworld", "bandit"], ["actor-critic", "sarsa"], grid, steps=400, seed=3)
    task = neurorl.make_task("gridworld", size=3)
    run = neurorl.simulate(task, alpha=0.5, steps=400, seed=3)
    cell = result.sel(task="gridworld", model="actor-critic", alpha=0.5, size=3)
    np.testing.assert_array_equal(cell.score.sel(alpha_actor=1), Score(task).by_agent(run))
    assert cell.score.sel(alpha_actor=0).mean() == pytest.approx(float(cell.chance[0]), rel=0.2)
    neurorl.save(result, tmp_path / "sweep.nc")
    assert (
        len(neurorl.to_table(neurorl.load(tmp_path / "sweep.nc"))) == 32 * 16 and len(result.neurorl.plot().axes) == 16
    )


@pytest.mark.parametrize(
    "grid, message", [({"alpah": [0.1]}, "Did you mean 'alpha'"), ({"gamma": [0.5, 2]}, "between")]
)
def test_a_bad_grid_is_refused_before_anything_runs(grid, message, monkeypatch):
    monkeypatch.setattr(sweeping, "simulate", None)
    with pytest.raises(InputError, match=message):
        neurorl.sweep("gridworld", grid=grid)


def test_a_killed_sweep_goes_on_to_the_same_result(tmp_path, monkeypatch):
    monkeypatch.setenv("NEURORL_CACHE", str(tmp_path))
    alphas = (np.arange(1, 21) / 20).tolist()
    arguments = ["sweep", "gridworld", "--vary", f"alpha={','.join(map(str, alphas))}", "--steps", "40000"]
    with subprocess.Popen([sys.executable, "-m", "neurorl", *arguments], cwd=tmp_path) as process:
        while len(list(tmp_path.glob("*.sweep/*.npy"))) < 3:
            assert process.poll() is None
            time.sleep(0.005)
        process.kill()
    damaged, *kept = tmp_path.glob("*.sweep/*.npy")
    damaged.write_bytes(b"half")
    ran, score = [], sweeping._score
    monkeypatch.setattr(sweeping, "_score", lambda *cell: (ran.append(1), score(*cell))[1])
    resumed = neurorl.sweep("gridworld", grid={"alpha": alphas}, steps=40_000)
    assert len(ran) == 20 - len(kept)
    xr.testing.assert_identical(resumed, neurorl.sweep("gridworld", grid={"alpha": alphas}, steps=40_000))


def test_the_cache_mends_a_damaged_build_and_keeps_to_its_limit(tmp_path, monkeypatch, command):
    expected = neurorl.simulate("bandit", "rate", steps=5)
    entry = next(path for path in cache.entries() if "critic" in (path / "manifest.json").read_text())
    monkeypatch.setenv("NEURORL_CACHE", str(tmp_path))
    monkeypatch.setenv("NEURORL_CACHE_MB", "50")
    key, old, other = cache._key, tmp_path / ("0" * 24), tmp_path / "notes"
    monkeypatch.setattr(cache, "_key", lambda *arguments: key(*arguments) and entry.name)
    for folder in (old, other, tmp_path / f"{entry.name}.draft", tmp_path / entry.name):
        folder.mkdir()
        (folder / "main").write_bytes(bytes(50_000_000 if folder == old else 10))
    xr.testing.assert_identical(neurorl.simulate("bandit", "rate", steps=5), expected)
    assert list(cache.entries()) == [tmp_path / entry.name] and cache._is_whole(tmp_path / entry.name)
    with (tmp_path / entry.name / "main").open("r+b") as binary:
        binary.write(b"oops")
    assert not cache._is_whole(tmp_path / entry.name)
    assert (
        "1 entries" in command("cache").stdout and "0 entries" in command("cache", "--clear").stdout and other.exists()
    )


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:
        root = tmp_path_factory.mktemp("caches")
        client.run(lambda: os.environ.update(NEURORL_CACHE=str(root / str(os.getpid()))))
        yield client, root


def test_a_cluster_gives_the_local_results(client):
    (client, _), run = client, neurorl.simulate("gambling", agents=4000)
    xr.testing.assert_identical(neurorl.simulate("gambling", agents=4000, workers=client), run)
    people = run.isel(agent=slice(100))
    xr.testing.assert_identical(neurorl.fit(people, workers=client.scheduler.address), neurorl.fit(people))
    grid = {"alpha": [0.1, 0.2, 0.3]}
    xr.testing.assert_identical(neurorl.sweep("bandit", grid=grid, workers=client), neurorl.sweep("bandit", grid=grid))


def test_networks_survive_a_killed_worker(client):
    (client, root), killed = client, []

    def kill_one_that_has_built():
        while not (built := list(root.glob("*/*/checksum"))):
            time.sleep(0.02)
        os.kill(pid := int(built[0].parts[-3]), signal.SIGKILL)
        killed.append(pid)

    threading.Thread(target=kill_one_that_has_built, daemon=True).start()
    remote = neurorl.simulate("bandit", "rate", agents=96, steps=1000, workers=client)
    assert killed
    xr.testing.assert_identical(remote, neurorl.simulate("bandit", "rate", agents=96, steps=1000))
