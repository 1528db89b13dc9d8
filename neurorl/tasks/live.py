"""A Gymnasium environment with no table. It is stepped live, and agents see it through place cells."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from neurorl import checks
from neurorl.errors import InputError
from neurorl.parameters import Run
from neurorl.tasks.place_cells import PlaceCells, detectors, salience_of, tiling, tuning_curves

if TYPE_CHECKING:
    from neurorl.tasks.arena import Arena

MAX_INPUTS = 500
SCOUTS, SCOUTING = 8, 500  # random agents, and their steps


class Survey(NamedTuple):
    cells: PlaceCells
    salience: float
    chance: float  # return per episode


@dataclass(frozen=True, eq=False, repr=False)
class LiveTask:
    name: str
    options: dict[str, Any]
    make: Callable[[], Any]
    n_actions: int
    time_limit: int | None
    place_cells: int
    default_steps = 5000
    graded = episodic = True

    def arena(self, run: Run, agents: int, seed: np.random.SeedSequence) -> "Arena":
        from neurorl.tasks.arena import Arena  # importing Gymnasium takes time

        return Arena([self.make() for _ in range(agents)], run, seed.generate_state(agents))

    @cached_property
    def survey(self) -> Survey:
        """What random agents meet. Fields cover twice their range, within the bounds of the observation space."""
        from gymnasium.spaces import flatten_space

        arena, rng = self.arena(Run(SCOUTS, SCOUTING), SCOUTS, np.random.SeedSequence(0)), np.random.default_rng(0)
        box: Any = flatten_space(arena.space)
        inputs = checks.integer("the number of inputs in an observation", len(box.low), 1, MAX_INPUTS)
        for actions in rng.integers(self.n_actions, size=(SCOUTING, SCOUTS)):
            arena.step(actions)
        log = arena.log()
        seen = log["observation"].reshape(-1, inputs)
        low, high = np.percentile(seen, [1, 99], axis=0)
        low, high = np.maximum(box.low, 1.5 * low - 0.5 * high), np.minimum(box.high, 1.5 * high - 0.5 * low)
        per_axis = int(self.place_cells ** (1 / inputs) + 1e-9)
        if box.dtype.kind != "f" and (box.low == 0).all() and (box.high == 1).all():
            cells = detectors(inputs)
        else:
            cells = (
                tiling(low, high, per_axis)
                if per_axis > 2
                else tuning_curves(low, high, max(3, self.place_cells // inputs))
            )
        finished = log["episode"] < np.maximum(arena.episode, 1)[:, None]
        return Survey(
            cells, salience_of(cells(seen)), log["reward"][finished].sum() / np.maximum(arena.episode, 1).sum()
        )

    @property
    def n_features(self) -> int:
        return len(self.survey.cells.centre)

    @property
    def salience(self) -> float:
        return self.survey.salience

    def check_discount(self, gamma: float) -> None:
        if gamma == 1:
            raise InputError(f"gamma must be below 1 on {self.name}, which has no table to show that episodes end")

    def __repr__(self) -> str:
        return f"<Task {self.name}: stepped live, {self.n_actions} actions>"
