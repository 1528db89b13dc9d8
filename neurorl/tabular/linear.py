"""Learners whose value is a weighted sum of features, following a script.

Each returns the value and the error on every step, and `readout @ weights` at the end of every trial.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from neurorl.tabular.rules import kalman_gain, rescaled, td_error
from neurorl.tasks.script import Script


class Learned(NamedTuple):
    value: np.ndarray  # [agent, step]
    delta: np.ndarray
    readings: np.ndarray  # [agent, trial, row of readout]
    weights: np.ndarray  # [agent, feature]


def linear_td(
    script: Script, initial: np.ndarray, readout: np.ndarray, alpha: float, gamma: float, lam: float
) -> Learned:
    """w += alpha salience delta e, with e = gamma lam e + x. On one-step trials this is Rescorla-Wagner."""
    out = _room(script, initial, readout)
    _td(
        *_arrays(script),
        script.next_state,
        script.terminal,
        script.skew,
        readout,
        float(alpha),
        float(gamma),
        float(lam),
        out,
    )
    return out


def kalman(
    script: Script, initial: np.ndarray, readout: np.ndarray, prior: float, diffusion: float, noise: float
) -> Learned:
    """Exact inference about weights that drift, from one-step trials. Salience scales a cue's variances."""
    out = _room(script, initial, readout)
    _kalman(*_arrays(script), readout, float(prior), float(diffusion), float(noise), out)
    return out


def _arrays(script: Script) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    return script.features, script.salience, script.state, script.reward, script.plastic


def _room(script: Script, initial: np.ndarray, readout: np.ndarray) -> Learned:
    value, delta = np.empty((2, *script.state.shape))
    readings = np.full((len(initial), script.terminal.sum(1).max(), len(readout)), np.nan)
    return Learned(value, delta, readings, np.array(initial, float, order="C"))


@njit(cache=True, inline="always")
def _dot(table: np.ndarray, row: int, vector: np.ndarray) -> float:
    total = 0.0
    for k in range(len(vector)):
        total += table[row, k] * vector[k]
    return total


@njit(cache=True)
def _td(
    features: np.ndarray, salience: np.ndarray, state: np.ndarray, reward: np.ndarray, plastic: np.ndarray,
    next_state: np.ndarray, terminal: np.ndarray, skew: np.ndarray, readout: np.ndarray, alpha: float, gamma: float,
    lam: float, out: Learned,
) -> None:  # fmt: skip
    for agent in range(len(state)):
        w, trace, trial = out.weights[agent], np.zeros(len(salience)), 0
        for step in range(state.shape[1]):
            at = agent, step
            out.value[at] = value = _dot(features, state[at], w)
            delta = td_error(value, reward[at], _dot(features, next_state[at], w), gamma, terminal[at])
            out.delta[at] = delta = rescaled(delta, 1 + skew[agent], 1 - skew[agent])
            for k in range(len(w)):
                trace[k] += salience[k] * features[state[at], k]
                w[k] += plastic[at] * alpha * delta * trace[k]
                trace[k] *= 0.0 if terminal[at] else gamma * lam
            if terminal[at]:
                for row in range(len(readout)):
                    out.readings[agent, trial, row] = _dot(readout, row, w)
                trial += 1


@njit(cache=True)
def _kalman(
    features: np.ndarray, salience: np.ndarray, state: np.ndarray, reward: np.ndarray, plastic: np.ndarray,
    readout: np.ndarray, prior: float, diffusion: float, noise: float, out: Learned,
) -> None:  # fmt: skip
    n = len(salience)
    for agent in range(len(state)):
        w, covariance, spread = out.weights[agent], np.diag(prior * salience), np.empty(n)
        for trial in range(state.shape[1]):
            at = agent, trial
            out.value[at] = _dot(features, state[at], w)
            out.delta[at] = reward[at] - out.value[at]
            if plastic[at]:
                for k in range(n):
                    covariance[k, k] += diffusion * salience[k]
                    spread[k] = _dot(covariance, k, features[state[at]])
                variance = _dot(features, state[at], spread)
                for k in range(n):
                    gain = kalman_gain(spread[k], variance, noise)
                    w[k] += gain * out.delta[at]
                    for j in range(n):
                        covariance[k, j] -= gain * spread[j]
            for row in range(len(readout)):
                out.readings[agent, trial, row] = _dot(readout, row, w)
