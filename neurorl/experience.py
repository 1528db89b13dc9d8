"""What every model reports about each step."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from neurorl import checks
from neurorl.errors import InputError
from neurorl.parameters import Run

Tables = dict[str, np.ndarray]


class Experience(NamedTuple):
    """Arrays of [agent, step]."""

    episode: np.ndarray
    state: np.ndarray
    action: np.ndarray
    reward: np.ndarray
    next_state: np.ndarray
    terminal: np.ndarray
    timeout: np.ndarray
    value: np.ndarray
    delta: np.ndarray


DTYPES = {
    "episode": "i4", "state": "i4", "action": "i4", "reward": "f8", "next_state": "i4",
    "terminal": "?", "timeout": "?", "value": "f8", "delta": "f8",
}  # fmt: skip
BYTES_PER_STEP = sum(np.dtype(dtype).itemsize for dtype in DTYPES.values())


@dataclass(frozen=True)
class Outcome:
    """A model's raw answer. In `steps`, only the first `taken[agent]` entries of a row mean anything."""

    steps: dict[str, np.ndarray]
    taken: np.ndarray
    tables: Tables  # what was learned, [agent, ...]
    variables: dict[str, Any] = field(default_factory=dict)  # xarray variables, as (dimensions, data)
    attributes: dict[str, Any] = field(default_factory=dict)


def joined(blocks: list[Outcome]) -> Outcome:
    """The steps and tables of blocks of agents, as long as the longest run."""
    taken = np.concatenate([block.taken for block in blocks])
    steps = {name: np.zeros((len(taken), taken.max(), *x.shape[2:]), x.dtype) for name, x in blocks[0].steps.items()}
    for block, end in zip(blocks, np.cumsum([len(block.taken) for block in blocks]), strict=True):
        for name, array in block.steps.items():
            steps[name][end - len(array) : end, : block.taken.max()] = array[:, : block.taken.max()]
    return Outcome(steps, taken, {name: np.concatenate([b.tables[name] for b in blocks]) for name in blocks[0].tables})


def check_room(agents: int, steps: int, copies: int = 1) -> None:
    size = float(agents) * steps * BYTES_PER_STEP * copies
    checks.fits_in_memory(f"{agents:,} agents x {steps:,} steps", size, "use fewer agents or steps")


def allocate(agents: int, steps: int) -> Experience:
    check_room(agents, steps)
    return Experience(**{name: np.empty((agents, steps), dtype) for name, dtype in DTYPES.items()})


def require_episodes(run: Run, finished: np.ndarray) -> None:
    if run.episodes and finished.min() < run.episodes:
        raise InputError(
            f"an agent finished only {finished.min()} of {run.episodes} episodes in {run.steps:,} steps: "
            "its policy never ends an episode; set time_limit, or give steps instead of episodes"
        )
