"""Running many tabular agents on all cores."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from neurorl.experience import Experience, Outcome, allocate, require_episodes
from neurorl.parameters import Learning, Run, Weights
from neurorl.progress import progress_bar
from neurorl.tabular.actor_critic import play, rates_of, world_of
from neurorl.tasks.task import Task

# Large enough that starting a block costs little, small enough that long runs spread over cores.
STEPS_PER_BLOCK = 100_000


def run_tabular(task: Task, learning: Learning, run: Run, initial: Weights) -> Outcome:
    world, rates = world_of(task), rates_of(learning)
    taken, finished = np.zeros((2, run.agents), np.int64)
    blocks = run.blocks(max(1, STEPS_PER_BLOCK // (run.episodes or run.steps)))

    def play_all(length: int) -> tuple[Experience, Weights]:
        log = allocate(run.agents, length)
        weights = Weights(initial.critic.copy(), initial.actor.copy())

        def play_block(block: tuple[slice, np.random.SeedSequence]) -> None:
            agents, seed = block
            play(
                world, rates, Weights(*(w[agents] for w in weights)), int(run.steps), int(run.episodes or -1),
                np.random.default_rng(seed), Experience(*(x[agents] for x in log)), taken[agents],
                finished[agents],
            )  # fmt: skip
            require_episodes(run, finished[agents])

        with ThreadPoolExecutor(run.cores) as pool, progress_bar("tabular", len(blocks), run.progress) as bar:
            for _ in pool.map(play_block, blocks):
                bar.update()
        return log, weights

    if run.episodes:
        play_all(0)  # the same seeds give the same steps, so a dry run measures how much room they need
    log, weights = play_all(taken.max() if run.episodes else run.steps)
    return Outcome(log._asdict(), taken, weights)
