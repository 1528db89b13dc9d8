from pathlib import Path

import pandas as pd
import pytest
import xarray as xr

import neurorl
from neurorl import InputError


@pytest.fixture(scope="module")
def run():
    return neurorl.simulate("gridworld", agents=3, episodes=4, slip=0.1)


def test_round_trips(run, tmp_path):
    neurorl.save(run, tmp_path / "new" / "run.nc")
    xr.testing.assert_identical(neurorl.load(tmp_path / "new" / "run.nc"), run)
    neurorl.save(run, tmp_path / "run.csv")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "run.csv"), neurorl.to_table(run), check_dtype=False)


def test_a_failed_write_keeps_the_old_file(run, tmp_path):
    neurorl.save(run, path := tmp_path / "run.nc")
    with pytest.raises(TypeError):
        neurorl.save(run.assign_attrs(bad=object()), path)
    xr.testing.assert_identical(neurorl.load(path), run)
    assert list(tmp_path.iterdir()) == [path]


def test_a_newer_format_is_refused(run, tmp_path):
    neurorl.save(run.assign_attrs(format_version=99), tmp_path / "run.nc")
    with pytest.raises(InputError, match="upgrade"):
        neurorl.load(tmp_path / "run.nc")


def test_format_1_still_opens_whole():
    """Never regenerate this file: it stands for the results that users have saved."""
    path = Path(__file__).parent / "formats" / "1.nc"
    result = neurorl.load(path)
    assert set(result.variables) >= set(xr.load_dataset(path).variables) >= {"spike_time", "rate", "delta"}
    assert len(neurorl.to_table(result)) == 2 * 3
    xr.testing.assert_allclose(result.delta, neurorl.replay(result).delta, atol=0.1)
    assert sum(map(len, neurorl.to_neo(result).segments[0].spiketrains)) == result.sizes["spike"]
    resumed = neurorl.simulate("bandit", start_from=path, steps=1)
    xr.testing.assert_allclose(resumed.initial_critic_weights, result.critic_weights)
