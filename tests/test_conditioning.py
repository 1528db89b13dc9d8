import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

import neurorl
from neurorl import InputError, Lesion, Rescale, Silence, Stimulate, condition

trial_types = st.builds(
    "{} {}+(r={},p={})".format,
    st.integers(1, 12),
    st.sets(st.sampled_from("ABCD"), min_size=1).map(sorted).map("".join),
    st.sampled_from([-1, 0, 1, 2]),
    st.sampled_from([0.5, 1]),
)
designs = st.lists(st.lists(trial_types, min_size=1, max_size=3).map(", ".join), min_size=1, max_size=3).map("; ".join)


def final(result):
    return result.strength.isel(trial=-1).mean("agent").values


@given(st.floats(0, 0.5), st.floats(0, 1), st.floats(-3, 3))
def test_rescorla_wagner_closed_form_for_a_compound(alpha, salience, reward):
    strength = condition(f"30 AB+(r={reward})", alpha=alpha, salience_B=salience, agents=1).strength[0]
    total = reward * (1 - (1 - alpha * (1 + salience)) ** np.arange(1, 31))
    np.testing.assert_allclose(strength, np.outer(total, [1, salience]) / (1 + salience), atol=1e-9)


@given(designs)
def test_kalman_without_drift_is_ridge_regression(design):
    run = condition(design, "kalman", agents=1, diffusion=0, prior_variance=2, noise_variance=0.5)
    X, y = run.features.values[run.state[0]], run.reward.values[0]
    assert final(run) == pytest.approx(np.linalg.solve(X.T @ X + 0.25 * np.eye(X.shape[1]), X.T @ y), abs=1e-9)


def test_kalman_learning_rate_settles_at_the_riccati_fixed_point():
    variance = (0.1 + np.sqrt(0.1**2 + 4 * 0.1)) / 2
    assert final(condition("200 A-; A+", "kalman", diffusion=0.1)) == pytest.approx(variance / (variance + 1))


@pytest.mark.parametrize(("model", "margin"), [("td", 1e-12), ("rate", 0.02), ("spiking", 0.06)])
def test_any_design_follows_rescorla_wagner(model, margin):
    condition("A+", model)  # any build happens outside the property

    @given(designs)
    def check(design):
        gap = condition(design, model, agents=8).strength - condition(design, agents=8).strength
        assert abs(gap.mean("agent")).max() <= margin

    check()


def test_timed_codes():
    def errors(code):
        run = condition("1500 A+(at=5); A-(at=8,probe)", "td", code=code, alpha=0.05, gamma=0.9, agents=1)
        return final(run)[0], run.delta.values[0, -8:]

    strength, omission = errors("serial")
    assert strength == pytest.approx(0.9**4) and omission == pytest.approx(-1.0 * (np.arange(1, 9) == 5), abs=1e-6)
    # One weight for five steps settles where 4 (gamma - 1) w + 1 - w = 0, and knows nothing of time.
    strength, omission = errors("presence")
    assert strength == pytest.approx(1 / 1.4, abs=0.02) and np.ptp(omission[:-1]) == 0
    strength, omission = errors("microstimulus")
    assert strength == pytest.approx(0.9**4, abs=0.05) and omission[4] < -0.1 and omission[5] < -0.1  # blurred


@pytest.mark.parametrize("model", ["rescorla-wagner", "kalman", "td", "rate", "spiking"])
def test_probes_read_and_do_not_teach(model):
    run = condition("20 A+; 10 A?", model)
    assert float(run.value[:, 20:].mean()) == pytest.approx(final(run)[0], abs=0.01)
    assert final(run)[0] > 0.9 and abs(run.strength[:, 20:] - run.strength[:, 19]).max() < 1e-9


def test_a_design_is_a_task(command, tmp_path):
    for name in ("run", "condition"):
        assert command(name, "2 A+; 1 AB+", "--model", "td", "--agents", 1, "--out", f"{name}.csv").returncode == 0
    assert pd.read_csv(tmp_path / "run.csv").delta.tolist() == pytest.approx([1, 0.8, 0.64])
    table = pd.read_csv(tmp_path / "condition.csv")
    assert table.trial.tolist() == [1, 1, 2, 2, 3, 3] and table.cue.tolist() == list("ABABAB")
    assert table.value.tolist() == pytest.approx([0.2, 0, 0.36, 0, 0.488, 0.128])


def test_labels_stay_text_in_a_spreadsheet(tmp_path):
    neurorl.save(condition("+(r=2); A-", agents=1), tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv").trial_type.tolist() == ["'+(r=2)", "A-"]


def test_recorded_conditioning_is_saved_whole(tmp_path):
    neurorl.save(run := condition("3 AB+(at=2)", "spiking", record=["spikes"]), tmp_path / "run.nc")
    xr.testing.assert_identical(neurorl.load(tmp_path / "run.nc"), run)


@pytest.mark.parametrize(
    ("intervention", "expected"),
    [
        (Rescale("dopamine", bursts=0.5), [0.5, 0, -1]),
        (Rescale("dopamine", dips=0.5), [1, 0, -0.5]),
        (Lesion("cortex"), [1, 0, -1]),
        (Stimulate("dopamine", trial="-", rate=6.75), [1, 0.5, -1]),
        (Silence("dopamine", phase=2, duration=180), [1, -1, -1]),
        (Stimulate("pallidum", phase=2, rate=25), [1, -0.5, -1]),  # 100 Hz span the values from -1 to 1
    ],
    ids=str,
)
def test_interventions_change_the_error_as_stated(intervention, expected):
    run = condition("A+; -; B+(r=-1)", "rate", interventions=[intervention])
    assert run.delta.values[0] == pytest.approx(expected, abs=0.01)


def test_interventions_on_values(network):
    def learned(*interventions):
        run = condition("40 A+; 5 A?", network, interventions=interventions, iti=1)
        return final(run)[0], float(run.delta[:, -2].mean())

    assert learned(Lesion("cortex"))[0] == pytest.approx(0)
    # Half the spikes halve both the tag and the value read, so learning is four times slower.
    assert learned(Lesion("cortex", 0.5))[1] == pytest.approx(0.9 * (1 - 0.95**40), abs=0.02)
    assert learned(Silence("cortex", "cue", phase=2)) == pytest.approx((1, 0), abs=0.03)
    assert learned(Rescale("value", bursts=0.5))[0] == pytest.approx(2, abs=0.06)


def test_lasting_interventions_work_in_any_task(command, tmp_path):
    arguments = "bandit --model rate --steps 1 --set means=1,1 --out run.csv --intervene"
    assert command("run", *arguments.split(), "rescale dopamine bursts=0.25").returncode == 0
    assert pd.read_csv(tmp_path / "run.csv").delta.mean() == pytest.approx(0.25, abs=0.01)
    with pytest.raises(InputError, match="needs a conditioning design"):
        neurorl.simulate("bandit", "rate", interventions=[Silence("dopamine")])


@pytest.mark.parametrize(
    ("model", "options", "cause"),
    [
        ("td", {"salience_C": 1}, "salience_C"),
        ("rescorla-wagner", {"lam": 0.5}, "parameter of rescorla-wagner"),
        ("td", {"interventions": [Lesion("value")]}, "rate and spiking"),
        ("rate", {"interventions": [Silence("dopamine", "between")]}, "iti >= 2"),
        ("rate", {"interventions": [Silence("dopamine", trial="B+")]}, "matches no step"),
        ("actor-critic", {}, "model for a design"),
    ],
)
def test_bad_input(model, options, cause):
    with pytest.raises(InputError, match=cause):
        condition("5 A+", model, **options)
