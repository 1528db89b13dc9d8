"""How closely a network's signals follow the algorithm's on the same experience."""

import numpy as np
import xarray as xr

from neurorl.tasks.catalogue import Problem
from neurorl.tasks.task import Task


def paired(result: xr.Dataset, replayed: xr.Dataset, name: str) -> tuple[np.ndarray, np.ndarray]:
    """A signal on every step taken: the algorithm's, and the network's."""
    taken = result["episode"].values >= 0
    return replayed[name].values[taken], result[name].values[taken]


def agreement(result: xr.Dataset, replayed: xr.Dataset, task: Problem) -> dict[str, float]:
    """`value_rms` is in units of the task's largest reward."""
    covariance = np.cov(*paired(result, replayed, "delta"), bias=True)
    largest = (
        np.nanmax(abs(task.reward[:, task.reachable] if isinstance(task, Task) else result["reward"].values)) or 1.0
    )
    with np.errstate(divide="ignore", invalid="ignore"):  # without any error there is no correlation
        return {
            "dopamine_r": covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1]),
            "dopamine_slope": covariance[0, 1] / covariance[0, 0],
            "value_rms": np.sqrt(np.mean(np.subtract(*paired(result, replayed, "value")) ** 2)) / largest,
            "out_of_range": result.attrs["out_of_range"],
        }
