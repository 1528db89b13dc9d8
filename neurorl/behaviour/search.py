"""Minimising many small functions on the unit cube at once.

A likelihood takes microseconds, less than one iteration of a library's optimiser spends on itself. So every
subject and start takes its Newton step in the same few array operations.
"""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

Objective = Callable[[np.ndarray, np.ndarray], np.ndarray]  # (subjects [n], positions [n, d]) -> [n]
H = 1e-5  # step of the finite differences
TOLERANCE = 1e-7
MAX_ITERATIONS = 200
HALF_CHI_SQUARE = 1.9207  # a 95% interval holds the values within so many nats of the best


def evaluate(f: Objective, subjects: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Points are [subject, k, d]."""
    n, k, d = points.shape
    return f(subjects.repeat(k), points.reshape(n * k, d)).reshape(n, k)


def derivatives(f: Objective, subjects: np.ndarray, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Gradients [n, d] and Hessians [n, d, d], from points inside the cube."""
    d, centre = x.shape[1], x.clip(H, 1 - H)
    eye, (i, j) = np.eye(d), np.triu_indices(d, 1)
    y = evaluate(f, subjects, centre[:, None] + H * np.vstack([np.zeros(d), eye, -eye, eye[i] + eye[j]]))
    middle, up, down, both = np.split(y, [1, 1 + d, 1 + 2 * d], axis=1)
    hessian = (up + down - 2 * middle)[..., None] * eye / H**2
    hessian[:, i, j] = hessian[:, j, i] = (both - up[:, i] - up[:, j] + middle) / H**2
    return (up - down) / (2 * H) + np.einsum("nij,nj->ni", hessian, x - centre), hessian


def descend(
    f: Objective, subjects: np.ndarray, start: np.ndarray, tolerance: float = TOLERANCE
) -> tuple[np.ndarray, np.ndarray]:
    """Damped Newton steps within the cube. Returns positions and values, which never exceed those at the start."""
    x, y, reach = start.copy(), f(subjects, start), np.full(len(start), 0.15)
    active = np.arange(len(x) if x.shape[1] else 0)
    for _ in range(MAX_ITERATIONS):
        if not len(active):
            break
        here = x[active]
        gradient, hessian = derivatives(f, subjects[active], here)
        free = ~np.where(gradient > 0, here <= 0, here >= 1)
        curvature, axes = np.linalg.eigh(hessian * free[:, None] * free[..., None])
        slope = np.einsum("nij,ni->nj", axes, gradient * free)
        # Along each axis: Newton's step if that is within reach, and otherwise downhill as far as the reach.
        along = -slope / np.maximum(curvature, abs(slope) / reach[active, None] + 1e-9)
        trial = (here + free * np.einsum("nij,nj->ni", axes, along)).clip(0, 1)
        gain, hoped = y[active] - f(subjects[active], trial), -(slope * along).sum(1)
        better = gain > 0
        x[active[better]], y[active[better]] = trial[better], (y[active] - gain)[better]
        reach[active] = np.where(better, np.minimum(2 * reach[active], 0.3), abs(along).max(1) / 4)
        active = active[hoped > tolerance]
    return x, y


@cache
def _design(d: int) -> tuple[np.ndarray, np.ndarray]:
    """Evenly spread points that include the cube's faces, and the nearest neighbours of each."""
    golden = np.roots([1, *[0] * (d - 1), -1, -1]).real.max()
    points = (0.5 + np.arange(32 << min(d, 5))[:, None] / golden ** np.arange(1, d + 1)) % 1
    distances = np.linalg.norm(points[:, None] - points, axis=-1)
    return (1.06 * points - 0.01).clip(0.005, 1), distances.argsort(1)[:, 1 : 1 + 2 * d]


def search(
    f: Objective, subjects: np.ndarray, d: int, hints: Sequence[np.ndarray] = ()
) -> tuple[np.ndarray, np.ndarray]:
    """The global minimum: survey the cube, then descend from its best hollows and from `hints`, each [subject, d]."""
    if not d:
        return descend(f, subjects, np.zeros((len(subjects), 0)))
    points, neighbours = _design(d)
    y = evaluate(f, subjects, np.broadcast_to(points, (len(subjects), *points.shape)))
    hollow = y <= y[:, neighbours].min(-1)
    starts = points[np.lexsort((y, ~hollow))[:, : max(4, 8 * (d - 1))]]
    starts = np.concatenate([starts, *(hint[:, None] for hint in hints)], axis=1)
    x, y = descend(f, subjects.repeat(starts.shape[1]), starts.reshape(-1, d))
    best = np.arange(len(subjects)) * starts.shape[1] + y.reshape(len(subjects), -1).argmin(1)
    return x[best], y[best]


def profile_bounds(f: Objective, subjects: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """95% intervals [2, subject, d]: how far each coordinate can move if the others are fitted again."""
    (n, d), bounds = x.shape, np.empty((2, *x.shape))
    for k in range(d):
        held, others = np.repeat([0.0, 1.0], n), np.tile(np.delete(x, k, 1), (2, 1))

        def rest(rows: np.ndarray, positions: np.ndarray, k: int = k, held: np.ndarray = held) -> np.ndarray:
            return f(subjects[rows % n], np.insert(positions, k, held[rows], axis=1))

        # Step outward until the profile has risen enough, then close in. Its square root is nearly straight.
        inner, outer, side = np.tile(x[:, k], 2), held.copy(), 2 * held - 1
        below, above = np.zeros(2 * n), np.full(2 * n, np.inf)
        step, rows = np.full(2 * n, 0.03), np.arange(2 * n)
        for _ in range(12):
            share = np.where(np.isfinite(above), (1 - below) / (above - below), 0)
            held[:] = np.where(np.isfinite(above), inner + share * (outer - inner), (inner + side * step).clip(0, 1))
            moved, value = descend(rest, rows, others[rows], 1e-3)
            rise = np.sqrt(np.maximum(value - y[rows % n], 0) / HALF_CHI_SQUARE)
            within, beyond = rows[rise < 1], rows[rise >= 1]
            inner[within], below[within], others[within] = held[within], rise[rise < 1], moved[rise < 1]
            outer[beyond], above[beyond] = held[beyond], rise[rise >= 1]
            step *= 2
            bounds[..., k].flat[rows] = held[rows]
            rows = rows[(abs(rise - 1) > 0.01) & (inner != outer)[rows]]
            if not len(rows):
                break
    return bounds
