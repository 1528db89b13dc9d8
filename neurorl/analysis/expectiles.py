"""Expectiles: what asymmetric dopamine channels learn, and the distribution that they imply."""

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import ArrayLike
from scipy.optimize import brentq, nnls

from neurorl.errors import InputError


def _imbalance(rewards: np.ndarray, tau: np.ndarray, expectile: np.ndarray) -> np.ndarray:
    """Each reward's pull on each channel [channel, reward]. At the expectile, the mean pull is 0."""
    error = rewards - expectile[:, None]
    return error * np.where(error > 0, tau[:, None], 1 - tau[:, None])


def expectiles(rewards: ArrayLike, probabilities: ArrayLike, asymmetries: ArrayLike) -> np.ndarray:
    """The exact expectiles of a distribution."""
    sizes = np.asarray(rewards, float)

    def pull(x: float, tau: float) -> float:
        return (_imbalance(sizes, np.array([tau]), np.array([x])) @ probabilities).item()

    return np.array([brentq(pull, sizes.min(), sizes.max(), (tau,)) for tau in np.ravel(asymmetries)])


def reversal_points(result: xr.Dataset) -> pd.Series:
    """For each agent, the reward at which its error changes sign, over the second half of a conditioning run."""
    late = result.isel(step=slice(result.sizes["step"] // 2, None))
    steps = late[["reward", "delta", "terminal"]].to_dataframe().query("terminal")
    responses = steps.groupby(["agent", "reward"])["delta"].mean().unstack()
    if responses.shape[1] < 2:
        raise InputError("reversal points need rewards of several sizes")
    return responses.apply(lambda row: _crossing(row.dropna()), axis=1)


def _crossing(response: pd.Series) -> float:
    """Responses bend at their zero, so the point is that about which two straight lines fit best."""
    sizes = response.index.to_numpy()
    points = np.linspace(sizes[0], sizes[-1], 1001)
    gaps = sizes - points[:, None]
    lines = np.stack([gaps.clip(None, 0), gaps.clip(0)], -1)
    fitted = lines @ np.linalg.pinv(lines) @ response.to_numpy()
    return float(points[((fitted - response.to_numpy()) ** 2).sum(1).argmin()])


def decode_expectiles(asymmetries: ArrayLike, points: ArrayLike, rewards: ArrayLike) -> np.ndarray:
    """Probabilities of the candidate `rewards` whose expectiles are nearest to `points`; of those, the flattest."""
    sizes = np.asarray(rewards, float)
    pulls = _imbalance(sizes, np.asarray(asymmetries, float), np.asarray(points, float)) / np.ptp(sizes)
    system = np.vstack([np.ones(len(sizes)), pulls, 0.002 * np.eye(len(sizes))])
    weights = nnls(system, np.arange(len(system)) == 0)[0]
    return weights / weights.sum()
