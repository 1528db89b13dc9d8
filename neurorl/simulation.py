"""`simulate`: any model on any task."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr

from neurorl import checks
from neurorl.circuits.anatomy import CIRCUIT, Circuit
from neurorl.circuits.interventions import Intervention
from neurorl.circuits.recording import Recording
from neurorl.errors import InputError
from neurorl.experience import check_room
from neurorl.parameters import DEFAULT_AGENTS, LEARNING, MAX_STEPS, STEPS_PER_EPISODE, Learning, Run, Weights, take
from neurorl.results import labelled, load, provenance, step_variables, weight_variables
from neurorl.tasks.catalogue import TaskLike, resolve
from neurorl.tasks.designs import looks_like_design
from neurorl.tasks.task import Task

MODELS = {
    "actor-critic": "the tabular softmax actor-critic with TD(lambda)",
    "rate": "the circuit with a rate unit for each population",
    "spiking": "the circuit with leaky integrate-and-fire neurons",
}
StartLike = xr.Dataset | str | os.PathLike[str] | tuple[Any, Any]


def simulate(
    task: TaskLike,
    model: str = "actor-critic",
    *,
    agents: int | None = None,
    steps: int | None = None,
    episodes: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    start_from: StartLike | None = None,
    interventions: Sequence[Intervention] = (),
    record: Sequence[str] = (),
    record_agents: Sequence[int] = (0,),
    progress: bool | None = None,
    **settings: Any,
) -> xr.Dataset:
    """Let independent agents learn a task, and return every step and their final weights.

    `settings` are the parameters of learning, of the circuit and of the task: see `neurorl list`.
    `start_from` is an earlier result of any model, its path, or a pair (values [s], preferences [s, a]).
    `record` names what to keep from inside the networks of `record_agents`: spikes, rates, dopamine,
    eligibility or weights.
    """
    if isinstance(task, str) and looks_like_design(task):
        from neurorl.conditioning import condition

        if steps or episodes or start_from is not None:
            raise InputError("a design sets its own trials, and takes no steps, episodes or start_from")
        return condition(
            task, model, agents=DEFAULT_AGENTS if agents is None else agents, seed=seed, workers=workers,
            interventions=interventions, record=record, record_agents=record_agents, progress=progress, **settings,
        ).assign_attrs(kind="run")  # fmt: skip
    checks.one_of("model", model, MODELS)
    tabular = model == "actor-critic"
    if tabular and (
        given := [name for name in CIRCUIT if name in settings]
        + ["record"] * any(record)
        + ["an intervention"] * bool(interventions)
    ):
        raise InputError(f"{given[0]} applies to the rate and spiking models, not to {model}")
    task, learning, circuit = interpret(task, settings)
    saved = _saved_weights(start_from)
    if agents is None:
        agents = len(saved.critic) if saved and len(saved.critic) > 1 else DEFAULT_AGENTS
    run = Run(agents, _step_limit(task, steps, episodes), episodes, seed, workers, progress)
    check_room(run.agents, run.episodes or run.steps)
    initial = _initial_weights(task, learning, run.agents, saved)
    used = learning._asdict() | ({} if tabular else circuit._asdict())
    attributes = provenance(
        "run", task.name, task.options, model=model, seed=seed, episodes=episodes, time_limit=task.time_limit, **used
    )
    # Each runner takes a while to import, and most programs need only one.
    if tabular:
        from neurorl.tabular.actor_critic import ACTOR_CRITIC, memories_of, weights_of
        from neurorl.tabular.runner import run_tabular

        log, taken = run_tabular(task, ACTOR_CRITIC, used, run, memories := memories_of(initial))
        final = weights_of(memories)
        return labelled(step_variables(log._asdict(), taken) | weight_variables(initial, final), attributes)

    from neurorl.circuits.runner import run_network

    recording = Recording.checked(record, record_agents, model, run.agents)
    out = run_network(model, task, learning, circuit, run, initial, recording, interventions)
    variables = step_variables(out.steps, out.taken) | weight_variables(initial, out.weights) | out.recordings
    return labelled(variables, attributes | out.attributes | {"interventions": repr(list(interventions))})


def interpret(task: TaskLike, settings: dict[str, Any]) -> tuple[Task, Learning, Circuit]:
    """Sort settings into those of the task, of learning and of the circuit."""
    options = dict(settings)
    learning, circuit = Learning(**take(LEARNING, options)), Circuit(**take(CIRCUIT, options))
    task = resolve(task, options, [*LEARNING, *CIRCUIT])
    task.check_discount(learning.gamma)
    return task, learning, circuit


def _step_limit(task: Task, steps: int | None, episodes: int | None) -> int:
    if episodes is None:
        return task.default_steps if steps is None else steps
    if steps is not None:
        raise InputError("give steps or episodes, not both")
    if task.time_limit is None and not task.terminal.any():
        raise InputError(f"an episode can never end: {task.name} has no terminal state; give steps instead")
    longest = task.time_limit or STEPS_PER_EPISODE
    return min(MAX_STEPS, longest * checks.integer("episodes", episodes, 1, MAX_STEPS))


def _saved_weights(source: StartLike | None) -> Weights | None:
    if source is None:
        return None
    if not isinstance(source, tuple):
        result = source if isinstance(source, xr.Dataset) else load(source)
        if "critic_weights" not in result:
            raise InputError("start_from holds no weights: it must be the result of a run")
        source = result["critic_weights"], result["actor_weights"]
    critic, actor = np.array(source[0], float, ndmin=2), np.array(source[1], float, ndmin=3)
    if not (np.isfinite(critic).all() and np.isfinite(actor).all()):
        raise InputError("start_from has weights that are not finite")
    return Weights(critic, actor)


def _initial_weights(task: Task, learning: Learning, agents: int, saved: Weights | None) -> Weights:
    shape = agents, task.n_states, task.n_actions
    checks.fits_in_memory(f"the weights of {agents:,} agents", 80.0 * np.prod(shape), "use fewer agents")
    critic, actor = saved or (np.full(shape[:2], float(learning.q0)), np.zeros(shape))
    if critic.shape[1:] != shape[1:2] or actor.shape[1:] != shape[1:]:
        raise InputError(
            f"start_from has values {critic.shape[1:]} and preferences {actor.shape[1:]}, "
            f"but {task.name} has {task.n_states} states and {task.n_actions} actions"
        )
    if not {len(critic), len(actor)} <= {1, agents}:
        raise InputError(f"start_from holds {max(len(critic), len(actor))} agents, but this run has {agents}")
    return Weights(np.broadcast_to(critic, shape[:2]) * ~task.terminal, np.broadcast_to(actor, shape).copy())
