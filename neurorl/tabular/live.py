"""Running the linear actor-critic on an environment that is stepped live."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from neurorl.experience import Outcome, Tables, joined
from neurorl.parameters import Run
from neurorl.progress import progress_bar
from neurorl.spreading import spread
from neurorl.tabular.compiling import specialised
from neurorl.tabular.learner import Learner
from neurorl.tabular.loops import respond
from neurorl.tabular.runner import blank_memory, memories_from
from neurorl.tasks.live import LiveTask

BLOCK = 32


def run_live(task: LiveTask, learner: Learner, settings: Mapping[str, Any], run: Run, initial: Tables) -> Outcome:
    cells, blank, numbers = task.survey.cells, blank_memory(task, learner, settings), learner.numbers(settings)

    def play(block: tuple[slice, np.random.SeedSequence]) -> Outcome:
        agents, seed = block
        memories, loop = memories_from(learner, blank, initial, agents), specialised(respond, learner)
        n, rng = len(memories), np.random.default_rng(seed.spawn(1)[0])
        arena, allowed = task.arena(run, n, seed), np.ones((3, task.n_actions), bool)
        seen, policies, action = np.zeros((n, 3, task.n_features)), np.empty((n, task.n_actions)), np.zeros(n, int)
        (reward, value), (playing, terminal, timeout) = np.zeros((2, n)), np.zeros((3, n), bool)
        row: dict[str, np.ndarray] = {}
        while True:
            seen[:, 2], value, row["delta"] = cells(arena.observation), np.empty(n), np.zeros(n)
            loop(
                memories, numbers, policies, allowed, rng, seen, task.salience, playing, reward, terminal, timeout,
                action, value, row["delta"],
            )  # fmt: skip
            if not arena.playing.any():
                break
            (row := arena.step(action))["value"] = value
            seen[:, 0], seen[:, 1] = seen[:, 2], cells(row["next_observation"])
            playing, reward, terminal, timeout = (row[name] for name in ("playing", "reward", "terminal", "timeout"))
        steps = arena.log()
        return Outcome(
            steps, steps.pop("playing").sum(1), {name: memories[:, *at] for name, at in learner.kept.items()}
        )

    blocks = run.blocks(BLOCK)
    # Environments are Python, so threads would only take turns.
    played = spread(play, blocks, 1 if isinstance(run.workers, int) else run.workers)
    return joined(list(progress_bar("linear", len(blocks), run.progress, played)))
