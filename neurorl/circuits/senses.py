"""Python's side of a live world: it steps the environments, and tells the network what each agent senses."""

import numpy as np

from neurorl.circuits.anatomy import SENSES, Sizes
from neurorl.parameters import Run
from neurorl.tasks.live import LiveTask


class Senses:
    """Spare agents in a block have no environment, and sense nothing."""

    def __init__(self, task: LiveTask, run: Run, sizes: Sizes, agents: slice) -> None:
        self.count, self.cells = agents.stop - agents.start, task.survey.cells
        self.arena = task.arena(run, self.count, np.random.SeedSequence([int(run.seed), agents.start]))
        self.rows, self.started = np.zeros((sizes.agents, len(SENSES) + 2 * sizes.features)), False

    def answer(self, told: np.ndarray) -> np.ndarray:
        arena, rows = self.arena, self.rows[: self.count]
        payout, ended, playing, _ = rows.T[: len(SENSES)]
        after, before = np.split(rows[:, len(SENSES) :], 2, axis=1)
        # The network ends its run in the cycle after the last step, once that step has been learned.
        rows[:] = 0
        self.rows[:, SENSES.index("progress")], ended[:] = arena.progress, 1
        if self.started and arena.playing.any():
            step = arena.step(np.rint(told[: self.count]))
            payout[:], ended[:] = step["reward"] * step["playing"], step["terminal"] | step["timeout"]
            after[:] = self.cells(step["next_observation"]) * (step["playing"] & ~step["terminal"])[:, None]
        playing[:], before[:] = arena.playing, self.cells(arena.observation) * arena.playing[:, None]
        self.started = True
        return self.rows

    def arrays(self) -> dict[str, np.ndarray]:
        return {f"arena.{name}": array for name, array in self.arena.log().items()}
