"""Experiment files, running a result again, drawing it and taking its spikes away."""

from pathlib import Path

import numpy as np
import pynwb
import pytest
import xarray as xr
from elephant.statistics import mean_firing_rate
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.image import imread

import neurorl
from neurorl import InputError, simulate
from neurorl.tasks import bandit

MODELS = Path(__file__).parents[1] / "models"


@pytest.fixture(scope="module")
def recorded():
    return simulate("gridworld", "spiking", agents=2, steps=200, record=["spikes"])


RUNS = {
    "named": lambda: simulate("gym:FrozenLake-v1", "sarsa", is_slippery=False, episodes=5, beta=2, seed=4),
    "unset parameters": lambda: simulate("bandit", "rescorla-wagner", means=[0.1, 0.9]),
    "task object": lambda: simulate(bandit(arms=3, kind="gaussian", reverse_every=7), "kalman", thompson=True),
    "map file": lambda: simulate(MODELS / "maze.txt", steps=50, slip=0.2, time_limit=9),
    "place cells": lambda: simulate("track", steps=50),
    "resumed": lambda: simulate("gridworld", steps=20, start_from=simulate("gridworld")),
    "network": lambda: simulate("bandit", "rate", steps=9, interventions=[neurorl.Lesion("pallidum", 0.5)]),
    "design": lambda: neurorl.condition("9 A+(p=0.5), 9 AB-", "td", salience_B=0.5, asymmetry=[0.2, 0.7]),
}


@pytest.mark.parametrize("name", RUNS)
def test_a_saved_result_runs_again_and_draws_itself(name, tmp_path):
    neurorl.save(first := RUNS[name](), tmp_path / "first.nc")
    xr.testing.assert_equal(simulate(tmp_path / "first.nc"), first)
    assert (simulate(first, seed=99).reward != first.reward).any() or (
        simulate(first, seed=99).action != first.action
    ).any()
    assert neurorl.plot(tmp_path / "first.nc").axes


def test_a_file_gives_the_arguments_and_the_callers_come_first(tmp_path, command):
    (tmp_path / "mine.toml").write_text('\ufeffTask = "bandit"\nmodel = "ucb"\nepisodes = 7\n[Parameters]\nARMS = 3\n')
    xr.testing.assert_identical(simulate(tmp_path / "mine.toml"), simulate("bandit", "ucb", episodes=7, arms=3))
    assert command("run", "mine.toml", "--model", "sarsa", "--steps", "4", "--out", "run.nc").returncode == 0
    xr.testing.assert_equal(neurorl.load(tmp_path / "run.nc"), simulate("bandit", "sarsa", steps=4, arms=3))
    assert command("plot", "run.nc").returncode == 0 and imread(tmp_path / "run.png").std() > 0
    assert neurorl.solve(tmp_path / "mine.toml").sizes["a"] == 3


def test_the_example_files_do_what_they_say():
    assert simulate(MODELS / "unblocking.toml").strength.sel(cue="B")[:, -1].mean() > 0.15
    maze = simulate(MODELS / "slippery_maze.toml", "actor-critic", record=[])
    assert maze.lam == 0.8 and maze.reward[:, -500:].mean() > maze.reward[:, :100].mean()


@pytest.mark.parametrize(
    "text, message",
    [
        ("task = gridworld", "line 1"),
        ('model = "rate"', "needs a line such as task"),
        ('task = "bandit"\nalpha = 0.1', r"under \[parameters\]"),
        ('task = "bandit"\n[parameters]\nseed = 1', "seed does not belong"),
        ('task = "bandit"\n[parameters]\nalpha = "0,1"', "alpha must be a finite number"),
        ('task = "bandit"\nmodel = "evil.py:rule"', "cannot name Python code"),
        ('task = "bandit"\n[interventions]\nkind = "lesion"', r"\[\[interventions\]\]"),
        ('task = "bandit"\nagents = 1000000\nsteps = 1000000', "GB of memory"),
    ],
)
def test_a_wrong_file_is_named(text, message, tmp_path):
    (tmp_path / "wrong.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        simulate(tmp_path / "wrong.toml")


@given(
    st.sampled_from(
        ["model", "agents", "steps", "episodes", "seed", "record", "start_from", "parameters", "interventions"]
    ),
    st.sampled_from(["1", "-1", "0.5", "true", '"x"', "[]", "[1]", "[[1], 2]", "{}", "[{}]", "{a = 1}", "2020-01-01"]),
)
def test_any_value_runs_or_gets_a_message(tmp_path_factory, key, value):
    (path := tmp_path_factory.mktemp("fuzz") / "any.toml").write_text(f'task = "bandit"\n{key} = {value}')
    try:
        assert simulate(path).reward.count()
    except InputError as error:
        assert str(error)


def test_elephant_finds_the_dopamine_baseline_in_neo(recorded):
    (segment,) = neurorl.to_neo(recorded).segments
    trains = segment.filter(population="dopamine")
    assert len(trains) == 64 and sum(map(len, segment.spiketrains)) == recorded.sizes["spike"]
    assert np.mean([mean_firing_rate(train) for train in trains]) == pytest.approx(6, abs=0.3)
    np.testing.assert_array_equal(segment.events[0].array_annotations["reward"], recorded.reward[0])


def test_nwb_reads_back_with_its_trials(recorded, tmp_path):
    neurorl.save(recorded, tmp_path / "run.nwb")
    assert not pynwb.validate(path=str(tmp_path / "run.nwb"))
    with pynwb.NWBHDF5IO(tmp_path / "run.nwb") as stream:
        file = stream.read()
        units, trials = file.units.to_dataframe(), file.trials.to_dataframe()
        assert len(file.intervals["steps"]) == 200
    np.testing.assert_array_equal(np.sort(np.concatenate(list(units.spike_times))), np.sort(recorded.spike_time))
    assert trials.reward.sum() == recorded.reward[0].sum() and trials.stop_time.max() == pytest.approx(80)
    with pytest.raises(InputError, match="no spikes"):
        neurorl.save(simulate("bandit"), tmp_path / "run.nwb")
