"""Running many tabular agents on all cores."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from neurorl import checks
from neurorl.experience import Experience, allocate, require_episodes
from neurorl.parameters import Run
from neurorl.progress import progress_bar
from neurorl.tabular.compiling import specialised
from neurorl.tabular.learner import Learner
from neurorl.tabular.loops import play, world_of
from neurorl.tasks.task import Task

# Large enough that starting a block costs little, small enough that long runs spread over cores.
STEPS_PER_BLOCK = 200_000
NUMBERS_PER_BLOCK = 1_000_000
Tables = dict[str, np.ndarray]


def blank_memory(task: Task, learner: Learner, settings: Mapping[str, Any]) -> np.ndarray:
    tables = learner.tables(task) if callable(learner.tables) else learner.tables
    checks.fits_in_memory("one agent's tables", 32.0 * tables * task.allowed.size, "use fewer states")
    return learner.blank(settings, tables, task.n_states, task.n_actions)


def memories_from(learner: Learner, blank: np.ndarray, tables: Tables, agents: slice) -> np.ndarray:
    memories = np.tile(blank, (agents.stop - agents.start, 1, 1, 1))
    for name, place in learner.kept.items():
        memories[:, *place] = tables[name][agents]
    return memories


def run_tabular(
    task: Task, learner: Learner, settings: Mapping[str, Any], run: Run, blank: np.ndarray, initial: Tables
) -> tuple[Experience, np.ndarray, Tables]:
    """Returns the agents' steps, how many each took, and the tables that the learner keeps."""
    loop, world, numbers = specialised(play, learner), world_of(task), learner.numbers(settings)
    taken, finished = np.zeros((2, run.agents), np.int64)
    final = {name: np.empty(table.shape) for name, table in initial.items()}
    blocks = run.blocks(max(1, min(STEPS_PER_BLOCK // (run.episodes or run.steps), NUMBERS_PER_BLOCK // blank.size)))

    def play_all(length: int) -> Experience:
        log = allocate(run.agents, length)

        def play_block(block: tuple[slice, np.random.SeedSequence]) -> None:
            agents, seed = block
            loop(
                world, task.first_epochs(agents), memories := memories_from(learner, blank, initial, agents), numbers,
                np.empty(task.n_actions), task.allowed, np.random.default_rng(seed), int(run.steps),
                int(run.episodes or -1), Experience(*(x[agents] for x in log)), taken[agents], finished[agents],
            )  # fmt: skip
            require_episodes(run, finished[agents])
            for name, place in learner.kept.items():
                final[name][agents] = memories[:, *place]

        with ThreadPoolExecutor(run.cores) as pool, progress_bar("tabular", len(blocks), run.progress) as bar:
            for _ in pool.map(play_block, blocks):
                bar.update()
        return log

    if run.episodes:
        play_all(0)  # the same seeds give the same steps, so a dry run measures how much room they need
    return play_all(int(taken.max()) if run.episodes else run.steps), taken, final
