import subprocess
import sys

import pandas as pd
import pytest
from click.testing import CliRunner
from matplotlib.image import imread

import neurorl
from neurorl.cli import commands


def test_run_writes_the_documented_columns(command, tmp_path):
    done = command("run", "bandit", "--agents", 2, "--steps", 5, "--set", "means=1,1", "--out", "run.csv")
    table = pd.read_csv(tmp_path / "run.csv")
    columns = "agent step episode state action reward next_state terminal value delta"
    assert done.returncode == 0 and set(columns.split()) <= set(table)
    assert table.value.tolist() == pytest.approx([1 - 0.8**t for t in range(5)] * 2)


def test_solve(command, tmp_path):
    done = command("solve", "gym:FrozenLake-v1", "--set", "is_slippery=False", "--out", "solution.csv")
    table = pd.read_csv(tmp_path / "solution.csv")
    assert "0.590490" in done.stdout and (table.value[0], table.action[14]) == pytest.approx((0.9**5, 2))


@pytest.mark.parametrize("arguments", [["gridworld", "--episodes", 5], ["bandit", "--steps", 60]])
def test_compare(arguments, command, tmp_path):
    done = command("compare", *arguments, "--agents", 8, "--out", "out")
    assert done.returncode == 0 and "spiking" in done.stdout, done.stderr
    table = pd.read_csv(tmp_path / "out" / "agreement.csv", index_col="model")
    assert table.dopamine_r["rate"] > 0.99 and table.dopamine_r["spiking"] > 0.9
    assert imread(tmp_path / "out" / "comparison.png").std() > 0
    assert neurorl.load(tmp_path / "out" / "spiking.nc").sizes["agent"] == 8


def test_list_names_tasks_models_and_parameters():
    listing = CliRunner().invoke(commands, ["list"]).output
    assert all(word in listing for word in ("gambling", "volatility", "spiking", "alpha_actor", "gym:ID"))


def test_help_imports_nothing_heavy():
    program = "import sys, neurorl.cli; sys.exit(bool({'numpy', 'xarray', 'numba', 'brian2'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_bad_input_is_one_message_and_status_2(command, tmp_path):
    done = command("compare", "--set", "gamma=1.5", "--out", "out")
    assert (done.returncode, done.stderr) == (2, "Error: gamma must be between 0 and 1, not 1.5\n")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run gridworld --set alpah=0.1", "Did you mean 'alpha'"),
        ("run gym:FrozenLake-v1 --set slippery=false", "Did you mean 'is_slippery'"),
        ("run gridwrld", "Did you mean 'gridworld'"),
        ("run gridworld --model spikng", "Did you mean 'spiking'"),
        ("run missing.txt", "cannot read missing.txt"),
        ("solve gym:CartPole-v1", "no transition table"),
        ("run gym:FrozenLake-v1 --set is_slippery=maybe", "true or false"),
        ("run gridworld --set alpha", "NAME=VALUE"),
        ("run gridworld --set alpha=nan", "finite"),
        ("run gridworld --set seed=1", "not a parameter for --set"),
        ("run gridworld --set dt=0.5", "rate and spiking"),
        ("run gridworld --agents 0", "agents must be"),
        ("run gridworld --steps 5 --episodes 5", "not both"),
        ("run random-mdp --episodes 5", "never end"),
        ("solve random-mdp --set gamma=1", "gamma must be below 1"),
        ("run gridworld --model spiking --set value_cells=100000000", "GB of memory"),
        ("run gridworld --agents 1000000 --steps 1000000", "GB of memory"),
        ("run gridworld --model spiking --steps 5000000 --agents 1 --record spikes --out a.nc", "GB of memory"),
        ("run gridworld --model rate --record spikes --out a.nc", "no spikes"),
        ("run gridworld --model rate --record rates --out a.csv", "cannot hold recordings"),
        ("run gridworld --out run.xlsx", "must end in .nc"),
        ("run gridworld --out /dev/null/run.nc", "cannot write"),
    ],
)
def test_bad_input_names_its_cause(line, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    error = CliRunner().invoke(commands, line.split()).exception
    assert isinstance(error, neurorl.InputError) and cause in str(error)
    assert not list(tmp_path.iterdir())
