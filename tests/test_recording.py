import numpy as np
import pytest
import xarray as xr

import neurorl
from neurorl.circuits.recording import RECORDABLE

SETTINGS = {"agents": 8, "steps": 60, "seed": 5, "lam": 0.5, "time_limit": 20}


@pytest.fixture(scope="module")
def run():
    return neurorl.simulate("gridworld", "spiking", record=RECORDABLE, record_agents=[1, 3], q0=0.5, **SETTINGS)


def spikes(run, population, agent=3):
    chosen = (run.spike_agent == agent) & (run.population.values[run.spike_population] == population)
    step, phase = np.divmod(np.round(run.spike_time.values[chosen] * 1000).astype(int), 400)
    return step, phase, run.spike_neuron.values[chosen]


def test_recording_does_not_change_the_run(run):
    plain = neurorl.simulate("gridworld", "spiking", q0=0.5, **SETTINGS)
    xr.testing.assert_equal(plain.delta, run.delta)


def test_delta_is_a_count_of_dopamine_spikes(run):
    step, phase, _ = spikes(run, "dopamine")
    per_cell = np.bincount(step[phase >= 144], minlength=60) / 64
    np.testing.assert_allclose((per_cell - 6 * 0.256) / (6 * 0.180) * run.largest_error, run.delta[3], atol=1e-9)
    rate = run.rate.sel(recorded_agent=3, pool="dopamine")
    assert float(rate.sum()) * 0.008 * 64 == pytest.approx(len(step))
    assert float(run.dopamine.sel(recorded_agent=3).mean()) == pytest.approx(float(rate.mean()), rel=0.03)


def test_the_first_population_to_fire_is_the_action(run):
    step, phase, neuron = spikes(run, "actor")
    for t in range(60):
        own = (step == t) & (neuron // 8 == run.action.values[3, t])
        assert phase[own].min() == phase[step == t].min() and own.sum() > 0.8 * (step == t).sum()
        assert run.reaction_time.values[3, t] == pytest.approx((phase[own].min() + 1) / 1000)


def test_cortex_shows_the_state_and_then_the_next(run):
    step, phase, neuron = spikes(run, "cortex", agent=1)
    assert (neuron // 10 == np.where(phase < 144, run.state.values[1, step], run.next_state.values[1, step])).all()


def test_weights_change_by_eligibility_times_dopamine(run):
    agent = run.sel(agent=3, recorded_agent=3)
    change = np.diff(agent.critic_weight_history, axis=0, prepend=agent.initial_critic_weights.values[None])
    np.testing.assert_allclose(change, 0.2 * agent.critic_eligibility * agent.delta, atol=0.015)
    np.testing.assert_allclose(agent.actor_weight_history[-1], agent.actor_weights, atol=1e-9)
    trace, state = agent.critic_eligibility.values, agent.state.values
    kept = 0.9 * 0.5 * ~(agent.terminal | agent.timeout).values[:-1, None]
    np.testing.assert_allclose(trace[1:], kept * trace[:-1] + np.eye(25)[state[1:]], atol=1e-4)


def test_recordings_are_saved_whole(run, tmp_path):
    neurorl.save(run, tmp_path / "run.nc")
    xr.testing.assert_identical(neurorl.load(tmp_path / "run.nc"), run)
