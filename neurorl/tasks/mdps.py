"""Any finite Markov decision process: from matrices, from an .npz file, or drawn at random."""

import zipfile
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from neurorl import checks
from neurorl.errors import InputError
from neurorl.tasks.task import Task, check_size

ARRAYS = ("P", "R", "start", "terminal")


def from_matrices(
    P: ArrayLike,
    R: ArrayLike,
    start: ArrayLike,
    terminal: ArrayLike,
    allowed: ArrayLike = True,
    time_limit: int | None = None,
) -> Task:
    """A task from P[s, a, s'], R[s, a, s'], start[s] and boolean terminal[s] and allowed[s, a]."""
    P, R, start, terminal = arrays = [np.asarray(array) for array in (P, R, start, terminal)]
    for name, array in zip(ARRAYS, arrays, strict=True):
        if array.dtype.kind not in "biuf":
            raise InputError(f"{name} must hold real numbers, not {array.dtype}")
    if P.ndim != 3 or P.shape[0] != P.shape[2] or not P.size:
        raise InputError(f"P must have the shape [s, a, s'], not {P.shape}")
    if R.shape != P.shape:
        raise InputError(f"R has the shape {R.shape}, but P has {P.shape}")
    for name, flags in (("terminal", terminal), ("allowed", allowed := np.asarray(allowed))):
        if not np.isin(flags, (0, 1)).all():
            raise InputError(f"{name} must hold only true or false")
    # Keep only the outcomes that can happen: most large tables are sparse.
    width = max(1, np.count_nonzero(P, axis=-1).max())
    check_size(1, P.shape[0], P.shape[1], width)
    next_state = np.argsort(P == 0, axis=-1, kind="stable")[..., :width]
    probability, reward = (np.take_along_axis(table, next_state, -1)[None] for table in (P, R))
    return Task("mdp", probability, next_state[None], reward, start, terminal, allowed=allowed, time_limit=time_limit)


def from_npz(path: Path, /, time_limit: int | None = None) -> Task:
    """Any finite MDP from an .npz file with P, R, start and terminal, and optionally allowed."""
    try:
        with path.open("rb") as stream, np.lib.npyio.NpzFile(stream, allow_pickle=False) as file:
            size = sum(entry.file_size for entry in file.zip.infolist())
            checks.fits_in_memory(f"reading {path}", 2 * size, "use fewer states")
            names = {name.lower(): name for name in file.files}
            if len(names) < len(file.files):
                raise InputError(f"it has arrays whose names differ only in case: {', '.join(file.files)}")
            if missing := [name for name in ARRAYS if name.lower() not in names]:
                raise InputError(f"it lacks {', '.join(missing)}; it has {', '.join(file.files)}")
            P, R, start, terminal = (file[names[name.lower()]] for name in ARRAYS)
            allowed = file[names["allowed"]] if "allowed" in names else True
    except (ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"cannot read {path} as an MDP: {error}") from error
    return from_matrices(P, R, start, terminal, allowed, time_limit)


def random_mdp(states: int = 10, actions: int = 3, branching: int = 3, task_seed: int = 0) -> Task:
    """A continuing MDP: each action leads to a few random states and pays between -1 and 1."""
    checks.integer("states", states, 1, 100_000)
    shape = (1, states, checks.integer("actions", actions, 2), checks.integer("branching", branching, 1))
    check_size(*shape)
    rng = np.random.default_rng(checks.integer("task_seed", task_seed, 0))
    return Task(
        "random-mdp",
        rng.dirichlet(np.ones(branching), shape[:3]),
        rng.integers(states, size=shape),
        rng.uniform(-1, 1, shape),
        np.full(states, 1 / states),
        np.zeros(states, bool),
    )
