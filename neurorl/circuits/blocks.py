"""What running a task and following a script share: sizing a network and cutting agents into blocks."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import cache, partial
from typing import Any

from neurorl import checks
from neurorl.circuits import anatomy
from neurorl.circuits.anatomy import Circuit, Sizes
from neurorl.circuits.calibration import calibration_inputs
from neurorl.circuits.parts import Part, needs_spikes, parts_text, place_of
from neurorl.circuits.recording import Recording
from neurorl.circuits.scale import Scale
from neurorl.engine.blueprint import Blueprint
from neurorl.engine.runner import Arrays, Block, Inputs, Partner, backend, run_blocks
from neurorl.errors import InputError
from neurorl.experience import check_room
from neurorl.parameters import Run

# Enough agents to hide Brian2's cost per time step, and few enough to stay in the CPU's cache.
BLOCK_AGENTS = {"rate": 16, "spiking": 8}
MAX_INDEX = 2**31 - 1  # Brian2 counts synapses and recorded events in 32 bits


def rounded_up(size: int, least: int) -> int:
    """Sizes are compiled in, so similar ones share a power of two."""
    return 1 << (max(size, least) - 1).bit_length()


def network_sizes(
    model: str, circuit: Circuit, parts: Sequence[Part], features: int, actions: int, table: int, **world: Any
) -> Sizes:
    """Raises at once if the network cannot fit in memory, or cannot hold a part."""
    spiking = model == "spiking"
    cells = (anatomy.CORTICAL_CELLS, circuit.value_cells, circuit.dopamine_cells, circuit.actor_cells)
    cortical, value, dopamine, actor = cells if spiking else (1, 1, 1, 1)
    one = Sizes(
        spiking, 1, features, actions, table, float(circuit.dt), cortical, value, dopamine, actor, circuit.plasticity,
        circuit.actor, parts=parts_text(parts), **world,
    )  # fmt: skip
    for part in parts:
        if (needs_spikes(part) and not spiking) or (place_of(part) == "actor" and "actor" not in one.weight_shapes):
            raise InputError(f"this {model} network has no place for a {type(part).__name__} in its {place_of(part)}")
    what = f"a {model} network of {one.neurons:,} neurons and {one.synapses:,} plastic synapses"
    checks.fits_in_memory(what, _memory(one), "use fewer states or cells")
    if max(one.neurons, one.synapses) > MAX_INDEX:
        raise InputError(f"{what} is past Brian2's limit of {MAX_INDEX:,}")
    return replace(one, agents=max(1, min(BLOCK_AGENTS[model], anatomy.MAX_BLOCK_SYNAPSES // one.synapses)))


def blueprint_of(sizes: Sizes) -> Blueprint:
    return Blueprint("neurorl.circuits.network:build", asdict(sizes), sizes.parts != "{}")


def run_in_blocks(
    sizes: Sizes,
    run: Run,
    recording: Recording,
    shared: Inputs,
    inputs: Callable[[slice], Inputs],
    read: Callable[[slice, Sizes, Arrays], dict[str, Any]],
    partner: Callable[[slice], Partner] | None = None,
) -> list[dict[str, Any]]:
    """`inputs` and `read` are given the agents of a block. The last block is filled up with spare ones."""
    least_steps = run.episodes or run.steps
    check_room(max(run.agents, sizes.agents), least_steps, copies=3)
    size = recording.bytes_per_step(sizes) * least_steps
    checks.fits_in_memory("the recording", size, "record fewer agents, steps or things")
    shared_blueprint, blocks = cache(blueprint_of), []
    for agents, seed in run.blocks(sizes.agents):
        slots = tuple(i - agents.start for i in recording.agents if agents.start <= i < agents.stop)
        own = replace(sizes, record=recording.what, recorded=slots) if slots else sizes
        steps = partial(inputs, agents), partial(read, agents, own), partner and partial(partner, agents)
        blocks.append(Block(shared_blueprint(own), int(seed.generate_state(1)[0]), *steps))
    shared, workers = {**shared, **calibration_inputs(sizes.parts, sizes.dt)}, run.workers
    if isinstance(workers, int):
        workers = max(1, min(workers, checks.free_memory() // _memory(sizes)))
    return run_blocks(blocks, shared, workers, "spiking" if sizes.spiking else "rate", run.progress)


def network_attributes(sizes: Sizes, recording: Recording, scale: Scale, out_of_range: float) -> dict[str, Any]:
    facts = {"out_of_range": float(out_of_range), "backend": backend(), "step_duration": anatomy.CYCLE / 1000}
    facts["outcome_delay"] = anatomy.CHOICE / 1000
    return asdict(scale) | facts | {"parts": sizes.parts, "recorded": " ".join(recording.what)}


def _memory(sizes: Sizes) -> int:
    return anatomy.BYTES_PER_SYNAPSE * (sizes.synapses + sizes.neurons + sizes.table)
