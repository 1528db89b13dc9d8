"""A list of the states that are eligible, so that a step costs as much as the trace is long, not the task."""

import numpy as np

from neurorl.tabular.compiling import compiled

NEGLIGIBLE = 1e-12


@compiled
def enlist(listed: np.ndarray, s: int) -> None:
    """Column 0 of `listed` holds state + 1 for each eligible state, and then zeros. Add s if it is not there."""
    k = 0
    while listed[k, 0] and listed[k, 0] != s + 1:
        k += 1
    listed[k, 0] = s + 1


@compiled
def count_listed(listed: np.ndarray) -> int:
    k = 0
    while k < len(listed) and listed[k, 0]:
        k += 1
    return k


@compiled
def strike(listed: np.ndarray, k: int, count: int) -> int:
    """Remove entry k of `count` by moving the last one there, and return how many are left."""
    listed[k, 0] = listed[count - 1, 0]
    listed[count - 1, 0] = 0
    return count - 1
