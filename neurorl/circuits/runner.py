"""Running the rate or spiking actor-critic on a task."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from neurorl.circuits.anatomy import CIRCUIT, PATHWAYS, Circuit, Sizes
from neurorl.circuits.blocks import network_attributes, network_sizes, rounded_up, run_in_blocks
from neurorl.circuits.interventions import Intervention, Rescale, lasting_inputs
from neurorl.circuits.mapping import Code, actor_inputs, critic_inputs, filled, synapse_inputs, task_inputs
from neurorl.circuits.parts import Part
from neurorl.circuits.readout import read_signals, read_transitions, read_weights
from neurorl.circuits.recording import Recording, label_recordings, read_recordings
from neurorl.circuits.scale import live_scale, reward_scale
from neurorl.circuits.senses import Senses
from neurorl.engine.runner import Arrays, Inputs
from neurorl.errors import InputError
from neurorl.experience import DTYPES, Outcome, Tables, joined, require_episodes
from neurorl.parameters import LEARNING, OPAL, Learning, Run, take
from neurorl.tasks.catalogue import Problem, TaskLike, resolve_any
from neurorl.tasks.task import Task

SMALLEST_TABLE = 16_384
STEP_DTYPES = DTYPES | {"reaction_time": "f8", "out_of_range": "?", "observation": "f4", "next_observation": "f4"}
# For each kind of actor: the algorithm that it stands for, and that one's parameters.
TWINS = {"direct": ("actor-critic", LEARNING), "opal": ("opal", OPAL)}


class Setup(NamedTuple):
    """A network's settings, sorted into those of the task, of learning and of the circuit."""

    task: Problem
    twin: str
    learning: dict[str, Any]
    circuit: Circuit

    @classmethod
    def of(cls, spec: TaskLike, settings: dict[str, Any]) -> "Setup":
        options = dict(settings)
        circuit = Circuit(**take(CIRCUIT, options))
        twin, parameters = TWINS[circuit.actor]
        learning = take(parameters, options)
        task = resolve_any(spec, options, [*parameters, *CIRCUIT])
        task.check_discount(learning["gamma"])
        if task.graded and circuit.actor == "opal":
            raise InputError(f"opal needs a task with states, and {task.name} has place cells")
        return cls(task, twin, learning, circuit)

    def blank(self) -> Tables:
        shape = self.task.n_features, self.task.n_actions
        actor = dict.fromkeys(PATHWAYS, 1.0) if self.circuit.actor == "opal" else {"actor": 0.0}
        weights = {f"{name}_weights": np.full(shape, weight) for name, weight in actor.items()}
        return {"critic_weights": np.full(shape[0], self.learning["q0"])} | weights

    def sizes(self, model: str, parts: Sequence[Part]) -> Sizes:
        task, table, world = self.task, 0, {"world": "live", "graded": self.task.graded}
        if isinstance(task, Task):
            largest = max(task.probability.size, len(task.schedule), task.n_states * task.n_features * task.graded)
            table, world = rounded_up(largest, SMALLEST_TABLE), {"states": task.n_states, "graded": task.graded}
        return network_sizes(model, self.circuit, parts, task.n_features, task.n_actions, table, **world)


def run_network(
    model: str, setup: Setup, run: Run, initial: Tables, recording: Recording, interventions: Sequence[Intervention],
    parts: Sequence[Part],
) -> Outcome:  # fmt: skip
    task, learning, circuit, sizes = setup.task, Learning.of(setup.learning), setup.circuit, setup.sizes(model, parts)
    gains = Rescale("dopamine", learning.burst_gain, learning.dip_gain)
    shared: dict[str, Any] = lasting_inputs([*interventions, gains], scripted=False)
    if isinstance(task, Task):
        scale = reward_scale(task, learning.gamma, task.values(initial["critic_weights"]))
        shared |= task_inputs(task, run, sizes.table)
    else:
        scale = live_scale(task, setup.learning, run, initial)
    code = Code.of(scale, learning, circuit)
    shared |= critic_inputs(learning, circuit, code) | actor_inputs(learning, circuit, code, sizes)
    if task.graded:
        shared["cortex.salience"] = np.full(sizes.agents * sizes.populations["cortex"], task.salience)

    def inputs(agents: slice) -> Inputs:
        own = synapse_inputs({name: filled(table[agents], sizes) for name, table in initial.items()}, sizes, code)
        if isinstance(task, Task):
            own["world.spare"] = np.arange(sizes.agents) >= agents.stop - agents.start
            own["world.first_epoch"] = filled(task.first_epochs(agents), sizes)
        return own

    def read(agents: slice, sizes: Sizes, arrays: Arrays) -> dict[str, Any]:
        n = agents.stop - agents.start
        steps = read_transitions(arrays, sizes) | read_signals(arrays, sizes, code, scale)
        playing = steps["playing"][:n] > 0
        require_episodes(run, (playing & (steps["terminal"] | steps["timeout"])[:n]).sum(1))
        kept = {name: steps[name][:n].astype(dtype) for name, dtype in STEP_DTYPES.items() if name in steps}
        weights = {name: table[:n] for name, table in read_weights(arrays, sizes, code).items()}
        taken = playing.sum(1)
        return {"outcome": Outcome(kept, taken, weights), "recorded": read_recordings(arrays, sizes, code, taken)}

    partner = None if isinstance(task, Task) else partial(Senses, task, run, sizes)
    blocks = run_in_blocks(sizes, run, recording, shared, inputs, read, partner)
    outcome = joined([block["outcome"] for block in blocks])
    length, recorded = int(outcome.taken.max()), [agent for block in blocks for agent in block["recorded"]]
    out_of_range = outcome.steps["out_of_range"].mean(where=np.arange(length) < outcome.taken[:, None])
    return replace(
        outcome,
        variables=label_recordings(recording, sizes, recorded, length),
        attributes=network_attributes(sizes, recording, scale, out_of_range),
    )
