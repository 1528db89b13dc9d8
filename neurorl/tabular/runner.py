"""Running many tabular agents on all cores."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from neurorl import checks
from neurorl.experience import Experience, Outcome, Tables, allocate, require_episodes
from neurorl.parameters import Run
from neurorl.progress import progress_bar
from neurorl.spreading import spread
from neurorl.tabular.compiling import specialised
from neurorl.tabular.learner import Learner
from neurorl.tabular.loops import play, world_of
from neurorl.tasks.catalogue import Problem
from neurorl.tasks.task import Task

# Large enough that starting a block costs little, small enough that long runs spread over cores.
STEPS_PER_BLOCK = 200_000
NUMBERS_PER_BLOCK = 1_000_000


def blank_memory(task: Problem, learner: Learner, settings: Mapping[str, Any]) -> np.ndarray:
    tables = learner.tables(task) if callable(learner.tables) else learner.tables
    rows = task.n_states if isinstance(task, Task) and not learner.graded else task.n_features
    checks.fits_in_memory("one agent's tables", 32.0 * tables * rows * task.n_actions, "use fewer states")
    return learner.blank(settings, tables, rows, task.n_actions)


def memories_from(learner: Learner, blank: np.ndarray, tables: Tables, agents: slice) -> np.ndarray:
    memories = np.tile(blank, (agents.stop - agents.start, 1, 1, 1))
    for name, place in learner.kept.items():
        memories[:, *place] = tables[name][agents]
    return memories


def run_tabular(task: Task, learner: Learner, settings: Mapping[str, Any], run: Run, initial: Tables) -> Outcome:
    world, numbers, blank = world_of(task), learner.numbers(settings), blank_memory(task, learner, settings)
    blocks = run.blocks(max(1, min(STEPS_PER_BLOCK // (run.episodes or run.steps), NUMBERS_PER_BLOCK // blank.size)))

    def play_all(length: int) -> Outcome:
        log, taken = allocate(run.agents, length), np.empty(run.agents, np.int64)
        final = {name: np.empty(table.shape) for name, table in initial.items()}
        shared = log if isinstance(run.workers, int) else None  # threads can write straight into the result

        def play_block(block: tuple[slice, np.random.SeedSequence]) -> tuple[Experience, np.ndarray, Tables]:
            agents, seed = block
            memories = memories_from(learner, blank, initial, agents)
            own = Experience(*(x[agents] for x in shared)) if shared else allocate(len(memories), length)
            steps, finished = np.zeros((2, len(memories)), np.int64)
            specialised(play, learner)(
                world, task.first_epochs(agents), memories, numbers, np.empty(task.n_actions), task.allowed,
                np.random.default_rng(seed), int(run.steps), int(run.episodes or -1), own, steps, finished,
            )  # fmt: skip
            require_episodes(run, finished)
            return own, steps, {name: memories[:, *place].copy() for name, place in learner.kept.items()}

        played = progress_bar("tabular", len(blocks), run.progress, spread(play_block, blocks, run.workers))
        for (agents, _), (own, taken[agents], tables) in zip(blocks, played, strict=True):
            for name, table in tables.items():
                final[name][agents] = table
            for whole, part in () if shared else zip(log, own, strict=True):
                whole[agents] = part
        return Outcome(log._asdict(), taken, final)

    specialised(play, learner)  # once, before the threads ask for it
    # The same seeds give the same steps, so a dry run measures how much room episodes need.
    return play_all(int(play_all(0).taken.max()) if run.episodes else run.steps)
