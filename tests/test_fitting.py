from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import differential_evolution, minimize_scalar
from scipy.special import log_softmax

import neurorl
from neurorl import InputError, fit, simulate, to_table
from neurorl.behaviour.likelihood import likelihood
from neurorl.behaviour.models import parse_models
from neurorl.behaviour.search import descend

SHARED = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="module")
def people(seed):
    run = simulate("gambling", "rescorla-wagner", agents=12, steps=200, alpha=0.4, seed=seed)
    return to_table(run)[["agent", "step", "action", "reward"]]


def plain_nll(trials, alpha, beta):
    q, total = np.zeros(2), 0.0
    for action, reward in zip(trials.action, trials.reward, strict=True):
        total -= log_softmax(beta * q)[action]
        q[action] += alpha * (reward - q[action])
    return total


@given(alpha=st.floats(0, 1), beta=st.floats(0, 50))
def test_the_likelihood_is_that_of_the_equations(people, alpha, beta):
    one = people[people.agent == 0]
    assert fit(one, alpha=alpha, beta=beta).nll.item() == pytest.approx(plain_nll(one, alpha, beta))


def test_the_fit_and_its_interval_match_scipy(people):
    one = people[people.agent == 0][:60]
    row = to_table(fit(one)).iloc[0]
    assert (
        row.nll <= differential_evolution(lambda x: plain_nll(one, *x), [(0, 1), (0, 50)], rng=0, tol=0.05).fun + 1e-6
    )
    profile = minimize_scalar(lambda beta: plain_nll(one, row.alpha_low, beta), bounds=(0, 50)).fun
    assert profile - row.nll == pytest.approx(1.92, abs=0.06) or row.alpha_low == 0
    assert (row.aic, row.bic) == pytest.approx((2 * row.nll + 4, 2 * row.nll + 2 * np.log(60)))


@pytest.mark.skipif(not SHARED.exists(), reason="needs the outside data")
@pytest.mark.parametrize("name", ["gambling", "bandit2arm", "prl", "pst"])
def test_reference_fits(name):
    reference = pd.read_csv(SHARED / "reference" / f"{name}.csv")
    data, q0 = SHARED / (name if name == "gambling" else f"hbayesdm/{name}_exampleData.txt"), reference.q0[0]
    assert (fit(data, q0=q0).nll[0] <= reference.nll.values + 0.001).all()
    np.testing.assert_allclose(fit(data, q0=q0, alpha=0.3, beta=3).nll[0], reference.nll_at_alpha0p3_beta3)


@pytest.mark.slow
@pytest.mark.skipif(not SHARED.exists(), reason="needs the outside data")
def test_the_search_finds_what_150_random_starts_find():
    options, gaps = ["+loss", "+lapse", "+forgetting+perseveration"], []
    models = [*(f"rescorla-wagner{option}" for option in options), "actor-critic", "kalman", "win-stay-lose-shift"]
    for data in [SHARED / "gambling", *SHARED.glob("hbayesdm/*.txt")]:
        choices = neurorl.read_choices(data)
        for model in parse_models(["hybrid"] if choices.two_step else models, {}):
            subjects = np.arange(len(choices.subjects)).repeat(150)
            starts = np.random.default_rng(0).random((len(subjects), len(model.free)))
            best = descend(likelihood(model, choices), subjects, starts)[1].reshape(-1, 150).min(1)
            gaps += list(fit(choices, model.name, progress=False).nll.values[0] - best)
    print(f"\n{np.sum(np.array(gaps) > 0.001)} of {len(gaps)} fits are worse, by at most {max(gaps):.3f} nats")
    assert np.mean(np.array(gaps) > 0.001) < 0.01


@pytest.mark.parametrize(
    "task, model, settings",
    [
        ("gambling", "actor-critic", {"actor_rule": "credit", "alpha": 0.3, "alpha_actor": 0.7}),
        ("two-step", "hybrid", {"alpha": 0.4, "beta": 4, "w": 0.6, "lam": 0.5, "perseveration": 0.3}),
    ],
)
def test_a_fit_has_the_errors_of_the_simulation_that_made_its_data(task, model, settings):
    run = simulate(task, model, agents=3, **settings)
    np.testing.assert_allclose(neurorl.regressors(fit(run, model, **settings)).delta, run.delta.values.ravel())


def test_no_model_fits_worse_than_one_nested_in_it(people):
    options = ["", "+loss", "+unchosen", "+forgetting", "+perseveration", "+lapse", "+loss+lapse"]
    nll = fit(people, [f"rescorla-wagner{option}" for option in options], folds=0).nll.values
    assert (nll[1:] <= nll[0] + 1e-9).all() and (nll[-1] <= nll[[1, 5]] + 1e-9).all() and nll[-1].sum() < nll[0].sum()


@pytest.mark.parametrize("model", ["rescorla-wagner", "actor-critic"])
@pytest.mark.parametrize("factor", [0.001, 1000])
def test_the_unit_of_reward_does_not_matter(model, factor, people):
    np.testing.assert_allclose(
        fit(people.assign(reward=people.reward * factor), model).nll, fit(people, model).nll, atol=1e-4
    )


def test_values_restart_at_each_block(people):
    halves = people.assign(block=people.step // 100)
    apart = halves.assign(agent=2 * halves.agent + halves.block)
    whole, parts = (fit(data, alpha=0.3, beta=3).nll.values for data in (halves, apart))
    np.testing.assert_allclose(whole[0], parts.reshape(-1, 2).sum(1))


def test_the_true_model_wins_and_random_choices_are_flagged(people, seed):
    table = neurorl.compare_models(fit(people, ["win-stay-lose-shift", "rescorla-wagner"]))
    assert table.index[0] == table.cv_nll.idxmin() == "rescorla-wagner" and (table.cv_nll > table.nll).all()
    random = fit(simulate("gambling", "rescorla-wagner", agents=100, beta=0, seed=seed))
    assert to_table(random)["flags"].str.contains("no better than chance").mean() > 0.85
    assert not to_table(fit(people))["flags"].str.contains("chance").any()


def test_group_priors_bring_short_sessions_closer_to_the_truth(seed):
    run = simulate("gambling", "rescorla-wagner", agents=60, steps=60, alpha=0.3, seed=seed)
    alone, pooled = (fit(run, priors=priors).sel(parameter="alpha") for priors in (False, True))
    assert abs(pooled.estimate - 0.3).mean() < 0.6 * abs(alone.estimate - 0.3).mean()
    assert pooled.group_centre.item() == pytest.approx(0.3, abs=0.07)


def test_a_users_rule_is_fitted(people):
    rule = f"{Path(__file__).parents[1] / 'models/own_rule.py'}:surprise"
    np.testing.assert_allclose(fit(people, rule, boost=0).nll, fit(people).nll, atol=1e-4)


def test_networks_follow_a_subject_and_play_the_schedule(network, seed):
    task = neurorl.make_task("gambling")
    trials = to_table(simulate(task, agents=1, alpha=0.3, seed=seed)).assign(
        feedbackprob=task.probability[task.schedule, 0, 0, 1]
    )
    fitted = fit(trials.assign(block=trials.step // 70), "actor-critic", alpha=0.3)
    dopamine = neurorl.predict_dopamine(fitted, 0, network, agents=8, seed=seed).delta.mean("agent")
    np.testing.assert_allclose(dopamine, fitted.delta[0], atol=0.05)

    fitted = fit(trials, "actor-critic")
    played = neurorl.play_as(fitted, 0, network, seed=seed)
    assert played.alpha_actor == fitted.estimate.sel(parameter="alpha_actor") and played.sizes["step"] == 135
    assert played.reward.values[played.action.values == task.schedule].mean() == pytest.approx(0.7, abs=0.06)


@pytest.mark.parametrize(
    "model, settings, message",
    [
        ("rescorla-wagner+forgeting", {}, "Did you mean 'forgetting'"),
        ("rescorla-wagner", {"alpah": 0.1}, "Did you mean 'alpha'"),
        ("hybrid", {}, "two-step data"),
        ("spiking", {}, "unknown model to fit"),
    ],
)
def test_bad_models_are_named(model, settings, message, people):
    with pytest.raises(InputError, match=message):
        fit(people, model, **settings)


def test_the_command_writes_everything(people, command, tmp_path):
    people[people.agent < 2].to_csv(tmp_path / "data.csv")
    models, outputs = ["--model=td", "--model=actor-critic"], ["--out=f.nc", "--regressors=r.csv", "--plots=p"]
    done = command("fit", "data.csv", *models, *outputs)
    assert done.returncode == 0, done.stderr
    table = to_table(neurorl.load(tmp_path / "f.nc"))
    assert {"subject", "model", "n_trials", "alpha", "beta", "nll", "aic", "bic", "flags"} <= set(table) and len(
        table
    ) == 4
    assert len(pd.read_csv(tmp_path / "r.csv")) == 800 and len(list(tmp_path.glob("p/*.png"))) == 3
    assert command(*["neurons", "f.nc", "1", "--model", "rate", "--out", "n.csv"]).returncode == 0
    assert len(pd.read_csv(tmp_path / "n.csv")) == 16 * 200
