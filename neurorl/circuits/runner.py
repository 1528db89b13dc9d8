"""Running the rate or spiking actor-critic on a task."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from neurorl.circuits.anatomy import Circuit, Sizes
from neurorl.circuits.blocks import network_attributes, network_sizes, rounded_up, run_in_blocks
from neurorl.circuits.interventions import Intervention, lasting_inputs
from neurorl.circuits.mapping import Code, actor_inputs, critic_inputs, filled, synapse_inputs, task_inputs
from neurorl.circuits.readout import read_signals, read_transitions, read_weights
from neurorl.circuits.recording import Recording, label_recordings, read_recordings
from neurorl.circuits.scale import reward_scale
from neurorl.engine.runner import Arrays, Inputs
from neurorl.errors import InputError
from neurorl.experience import DTYPES, Outcome, require_episodes
from neurorl.parameters import Learning, Run, Weights
from neurorl.tasks.task import Task

SMALLEST_TABLE = 16_384
BARRED = 10_000  # inhibition of an action that a state does not allow, in natural-log units
STEP_DTYPES = DTYPES | {"reaction_time": "f8", "out_of_range": "?"}


def task_sizes(model: str, task: Task, circuit: Circuit) -> Sizes:
    table = rounded_up(max(task.probability.size, len(task.schedule)), SMALLEST_TABLE)
    return network_sizes(model, circuit, task.n_states, task.n_actions, table)


def run_network(
    model: str,
    task: Task,
    learning: Learning,
    circuit: Circuit,
    run: Run,
    initial: Weights,
    recording: Recording,
    interventions: Sequence[Intervention],
) -> Outcome:
    sizes, scale = task_sizes(model, task, circuit), reward_scale(task, learning.gamma, initial.critic)
    code = Code.of(scale, learning)
    shared = critic_inputs(learning, circuit, code) | actor_inputs(learning, circuit, code)
    shared |= task_inputs(task, run, sizes.table) | lasting_inputs(interventions, scripted=False)

    if learning.beta == 0 and not task.allowed.all():
        raise InputError("a network needs beta above 0 to keep to the allowed actions")
    barred = ~task.allowed * BARRED / (learning.beta or 1)

    def inputs(agents: slice) -> Inputs:
        weights = {name: filled(table[agents], sizes) for name, table in initial._asdict().items()}
        weights["actor"] -= barred
        spare = np.arange(sizes.agents) >= agents.stop - agents.start
        return synapse_inputs(weights, sizes, code) | {
            "world.spare": spare,
            "world.first_epoch": filled(task.first_epochs(agents), sizes),
        }

    def read(agents: slice, sizes: Sizes, arrays: Arrays) -> dict[str, Any]:
        n = agents.stop - agents.start
        steps = read_transitions(arrays, sizes) | read_signals(arrays, sizes, code, scale)
        playing = steps["playing"][:n] > 0
        require_episodes(run, (playing & (steps["terminal"] | steps["timeout"])[:n]).sum(1))
        return {
            **{name: steps[name][:n].astype(dtype) for name, dtype in STEP_DTYPES.items()},
            **{name: weights[:n] for name, weights in read_weights(arrays, sizes, code).items()},
            "taken": playing.sum(1),
            "recorded": read_recordings(arrays, sizes, code, playing.sum(1)),
        }

    blocks = run_in_blocks(sizes, run, recording, shared, inputs, read)
    taken, critic, actor = (np.concatenate([b[name] for b in blocks]) for name in ("taken", "critic", "actor"))
    length = int(taken.max())
    steps = {
        name: np.concatenate([np.pad(b[name], [(0, 0), (0, length - b[name].shape[1])]) for b in blocks])
        for name in STEP_DTYPES
    }
    out_of_range = steps["out_of_range"].mean(where=np.arange(length) < taken[:, None])
    recordings = label_recordings(recording, [agent for block in blocks for agent in block["recorded"]], length)
    return Outcome(
        steps, taken, Weights(critic[..., 0], actor + barred), recordings, network_attributes(scale, out_of_range)
    )
