"""Running the rate or spiking network: sizing it, cutting agents into blocks, and joining their results."""

from dataclasses import asdict, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from neurorl import checks
from neurorl.circuits import anatomy
from neurorl.circuits.anatomy import Circuit, Sizes
from neurorl.circuits.mapping import Code, block_inputs, circuit_inputs, task_inputs
from neurorl.circuits.readout import read_steps, read_weights
from neurorl.circuits.recording import Recording, label_recordings, read_recordings
from neurorl.circuits.scale import Scale, reward_scale
from neurorl.engine.blueprint import Blueprint
from neurorl.engine.runner import Block, backend, run_blocks
from neurorl.errors import InputError
from neurorl.experience import DTYPES, Outcome, check_room, require_episodes
from neurorl.parameters import Learning, Run, Weights
from neurorl.tasks.task import Task

# Enough agents to hide Brian2's cost per time step, and few enough to stay in the CPU's cache.
BLOCK_AGENTS = {"rate": 16, "spiking": 8}
MAX_INDEX = 2**31 - 1  # Brian2 counts synapses and recorded events in 32 bits
STEP_DTYPES = DTYPES | {"reaction_time": "f8", "out_of_range": "?"}


def network_sizes(model: str, task: Task, circuit: Circuit) -> Sizes:
    """Raises at once if the network cannot fit in memory."""
    spiking = model == "spiking"
    cells = (anatomy.CORTICAL_CELLS, circuit.value_cells, circuit.dopamine_cells, circuit.actor_cells)
    cortical, value, dopamine, actor = map(int, cells) if spiking else (1, 1, 1, 1)
    table = max(task.probability.size, len(task.schedule), anatomy.SMALLEST_TABLE)
    one = Sizes(
        spiking, 1, task.n_states, task.n_actions, 1 << (table - 1).bit_length(), float(circuit.dt), cortical,
        value, dopamine, actor, circuit.plasticity,
    )  # fmt: skip
    what = f"a {model} network of {one.neurons:,} neurons and {one.synapses:,} plastic synapses"
    checks.fits_in_memory(what, _memory(one), "use fewer states or cells")
    if max(one.neurons, one.synapses) > MAX_INDEX:
        raise InputError(f"{what} is past Brian2's limit of {MAX_INDEX:,}")
    return replace(one, agents=max(1, min(BLOCK_AGENTS[model], anatomy.MAX_BLOCK_SYNAPSES // one.synapses)))


def blueprint_of(sizes: Sizes) -> Blueprint:
    sources = tuple(sorted(Path(__file__).parent.glob("*.py")))
    return Blueprint("neurorl.circuits.network:build", asdict(sizes), sources)


def run_network(
    model: str,
    task: Task,
    learning: Learning,
    circuit: Circuit,
    run: Run,
    initial: Weights,
    recording: Recording,
) -> Outcome:
    sizes, least_steps = network_sizes(model, task, circuit), run.episodes or run.steps
    check_room(max(run.agents, sizes.agents), least_steps, copies=3)
    checks.fits_in_memory(
        "the recording", recording.bytes_per_step(sizes) * least_steps, "record fewer agents, steps or things"
    )
    scale = reward_scale(task, learning.gamma, initial.critic)
    code = Code.of(scale, learning)
    shared_blueprint, blocks = cache(blueprint_of), []
    for agents, seed in run.blocks(sizes.agents):
        slots = tuple(i - agents.start for i in recording.agents if agents.start <= i < agents.stop)
        own = replace(sizes, record=recording.what, recorded=slots) if slots else sizes
        inputs = partial(block_inputs, Weights(initial.critic[agents], initial.actor[agents]), own, code)
        read = partial(_read_block, sizes=own, code=code, scale=scale, run=run, n=agents.stop - agents.start)
        blocks.append(Block(shared_blueprint(own), int(seed.generate_state(1)[0]), inputs, read))

    workers = max(1, min(run.cores, checks.free_memory() // _memory(sizes)))
    shared = circuit_inputs(learning, circuit, code) | task_inputs(task, run, sizes.table)
    outcome = _join(run_blocks(blocks, shared, workers, model, run.progress), recording)
    out_of_range = float(outcome.steps["out_of_range"].sum() / outcome.taken.sum())
    facts = {"out_of_range": out_of_range, "backend": backend(), "step_duration": anatomy.CYCLE / 1000}
    return replace(outcome, attributes=asdict(scale) | facts)


def _memory(sizes: Sizes) -> int:
    return anatomy.BYTES_PER_SYNAPSE * (sizes.synapses + sizes.neurons + sizes.table)


def _read_block(
    arrays: dict[str, np.ndarray], sizes: Sizes, code: Code, scale: Scale, run: Run, n: int
) -> dict[str, Any]:
    """Keep what belongs to the block's first `n` agents; the rest were spare."""
    steps = {name: array[:n] for name, array in read_steps(arrays, sizes, code, scale).items()}
    playing = steps["playing"] > 0
    require_episodes(run, (playing & (steps["terminal"] | steps["timeout"])).sum(1))
    return {
        **{name: (steps[name] * playing).astype(dtype) for name, dtype in STEP_DTYPES.items()},
        **{name: weights[:n] for name, weights in read_weights(arrays, sizes, code).items()},
        "taken": playing.sum(1),
        "recorded": read_recordings(arrays, sizes, code, playing.sum(1)),
    }


def _join(blocks: list[dict[str, Any]], recording: Recording) -> Outcome:
    taken, critic, actor = (np.concatenate([b[name] for b in blocks]) for name in ("taken", "critic", "actor"))
    length = int(taken.max())
    steps = {
        name: np.concatenate([np.pad(b[name], [(0, 0), (0, length - b[name].shape[1])]) for b in blocks])
        for name in STEP_DTYPES
    }
    recordings = label_recordings(recording, [agent for block in blocks for agent in block["recorded"]], length)
    return Outcome(steps, taken, Weights(critic[..., 0], actor), recordings)
