"""Place cells: Gaussian tuning to a position or to any other observation."""

from itertools import product
from typing import NamedTuple

import numpy as np

WIDTH = 0.6  # SD of a field, in spacings of the grid
LEVELS = 20  # of activity: the spikes in a cortical volley, so that algorithm and network see the same features


class PlaceCells(NamedTuple):
    centre: np.ndarray  # [feature, input]
    precision: np.ndarray  # [feature, input]; 0 where a cell ignores an input

    def __call__(self, observation: np.ndarray) -> np.ndarray:
        """Activities [..., feature] from 0 to 1. Beyond the outermost fields, nothing more changes."""
        x = np.clip(observation, self.centre.min(0), self.centre.max(0))
        weighted = self.precision * self.centre
        distance = x**2 @ self.precision.T - 2 * x @ weighted.T + (weighted * self.centre).sum(1)
        return np.round(LEVELS * np.exp(-distance / 2)) / LEVELS


def tiling(low: np.ndarray, high: np.ndarray, per_axis: int) -> PlaceCells:
    """A cell for each point of a grid."""
    centre = np.array(list(product(*np.linspace(low, high, per_axis).T)))
    return PlaceCells(centre, np.broadcast_to(_precision(low, high, per_axis), centre.shape))


def tuning_curves(low: np.ndarray, high: np.ndarray, per_axis: int) -> PlaceCells:
    """A few cells for each input on its own, for when a grid would have too many."""
    centre = np.tile(np.linspace(low, high, per_axis), (len(low), 1))
    return PlaceCells(centre, np.diag(_precision(low, high, per_axis)).repeat(per_axis, 0))


def detectors(inputs: int) -> PlaceCells:
    """For inputs that are already 0 or 1."""
    return PlaceCells(np.eye(inputs), 100 * np.eye(inputs))


def salience_of(features: np.ndarray) -> float:
    """The factor on learning rates with which one step moves a typical value by alpha times its error."""
    return float(1 / (features**2).sum(-1).mean())


def _precision(low: np.ndarray, high: np.ndarray, per_axis: int) -> np.ndarray:
    return np.divide(per_axis - 1, WIDTH * (high - low), out=np.zeros(len(low)), where=high > low) ** 2
