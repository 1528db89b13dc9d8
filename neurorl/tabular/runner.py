"""Running many tabular agents on all cores."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from neurorl.experience import Experience, allocate, require_episodes
from neurorl.parameters import Run
from neurorl.progress import progress_bar
from neurorl.tabular.compiling import specialised
from neurorl.tabular.learner import Learner
from neurorl.tabular.loops import play, world_of
from neurorl.tasks.task import Task

# Large enough that starting a block costs little, small enough that long runs spread over cores.
STEPS_PER_BLOCK = 100_000


def run_tabular(
    task: Task, learner: Learner, settings: Mapping[str, Any], run: Run, memories: np.ndarray
) -> tuple[Experience, np.ndarray]:
    """Let agents learn in `memories`. Returns their steps, and how many each took."""
    loop, world, numbers = specialised(play, learner), world_of(task), learner.numbers(settings)
    taken, finished = np.zeros((2, run.agents), np.int64)
    blocks = run.blocks(max(1, STEPS_PER_BLOCK // (run.episodes or run.steps)))

    def play_all(length: int) -> Experience:
        log = allocate(run.agents, length)

        def play_block(block: tuple[slice, np.random.SeedSequence]) -> None:
            agents, seed = block
            loop(
                world, memories[agents] if length else memories[agents].copy(), numbers, np.empty(task.n_actions),
                task.allowed, np.random.default_rng(seed), int(run.steps), int(run.episodes or -1),
                Experience(*(x[agents] for x in log)), taken[agents], finished[agents],
            )  # fmt: skip
            require_episodes(run, finished[agents])

        with ThreadPoolExecutor(run.cores) as pool, progress_bar("tabular", len(blocks), run.progress) as bar:
            for _ in pool.map(play_block, blocks):
                bar.update()
        return log

    if run.episodes:
        play_all(0)  # the same seeds give the same steps, so a dry run measures how much room they need
    return play_all(int(taken.max()) if run.episodes else run.steps), taken
