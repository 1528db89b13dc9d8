"""`simulate`: any model on any task. Each kind of model is imported on use, as each takes a while."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from neurorl import checks
from neurorl.circuits.anatomy import CIRCUIT, Circuit
from neurorl.circuits.interventions import Intervention
from neurorl.circuits.recording import Recording
from neurorl.deep.settings import DEEP, DEFAULT_STEPS
from neurorl.errors import InputError
from neurorl.experience import check_room
from neurorl.parameters import DEFAULT_AGENTS, LEARNING, MAX_STEPS, STEPS_PER_EPISODE, Learning, Run, Weights, take
from neurorl.results import labelled, provenance, step_variables, table_variables
from neurorl.starting import StartLike, Tables, initial_tables, preferences_for, saved_tables
from neurorl.tasks.catalogue import TaskLike, resolve
from neurorl.tasks.designs import looks_like_design
from neurorl.tasks.task import Task

NETWORKS = {
    "rate": "the circuit with a rate unit for each population",
    "spiking": "the circuit with leaky integrate-and-fire neurons",
}
DEEP_MODEL = "deep-actor-critic"


def simulate(
    task: TaskLike,
    model: Any = "actor-critic",
    *,
    agents: int | None = None,
    steps: int | None = None,
    episodes: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    start_from: StartLike | None = None,
    policy: ArrayLike | None = None,
    interventions: Sequence[Intervention] = (),
    record: Sequence[str] = (),
    record_agents: Sequence[int] = (0,),
    progress: bool | None = None,
    **settings: Any,
) -> xr.Dataset:
    """Let independent agents learn a task, and return every step and what they learned.

    `model` is a name or a `neurorl.rule`. `settings` are the parameters of the model and of the task: see
    `neurorl list`. `start_from` is an earlier result, its path, or a tuple of tables such as (values [s],
    preferences [s, a]). `policy` gives probabilities [s, a] for the prediction models to follow. `record`
    names what to keep from inside the networks of `record_agents`: spikes, rates, dopamine, eligibility or weights.
    """
    request = _Request(agents, steps, episodes, seed, workers, progress)
    if policy is not None and model not in ("td", "monte-carlo-prediction"):
        raise InputError("policy applies to td and monte-carlo-prediction")
    if isinstance(task, str) and looks_like_design(task):
        from neurorl.conditioning import condition

        if steps or episodes or start_from is not None or policy is not None:
            raise InputError("a design sets its own trials, and takes no steps, episodes, start_from or policy")
        return condition(
            task, model, agents=request.count({}), seed=seed, workers=workers, interventions=interventions,
            record=record, record_agents=record_agents, progress=progress, **settings,
        ).assign_attrs(kind="run")  # fmt: skip
    if model in NETWORKS:
        return _network(task, model, request, settings, start_from, interventions, record, record_agents)
    given = [name for name in CIRCUIT if name in settings] + ["record"] * any(record)
    if given or interventions:
        raise InputError(f"{[*given, 'an intervention'][0]} applies only to the rate and spiking models")
    if model != DEEP_MODEL:
        return _tabular(task, model, request, settings, start_from, policy)
    if start_from is not None:
        raise InputError(f"{DEEP_MODEL} takes no start_from")
    return _deep(task, request, settings)


class _Request:
    """The size of a run, as far as the user gave it."""

    def __init__(
        self,
        agents: int | None,
        steps: int | None,
        episodes: int | None,
        seed: int,
        workers: int | None,
        bar: bool | None,
    ) -> None:
        if steps is not None and episodes is not None:
            raise InputError("give steps or episodes, not both")
        self.agents, self.steps, self.run = agents, steps, Run(1, 1, episodes, seed, workers, bar)

    def count(self, saved: Tables) -> int:
        most = max(map(len, saved.values()), default=1)
        return self.agents if self.agents is not None else most if most > 1 else DEFAULT_AGENTS

    def settle(self, saved: Tables, default_steps: int, time_limit: int | None, episodic: bool) -> Run:
        steps, episodes = default_steps if self.steps is None else self.steps, self.run.episodes
        if episodes is not None:
            if time_limit is None and not episodic:
                raise InputError("an episode can never end: the task has no terminal state; give steps instead")
            steps = min(MAX_STEPS, (time_limit or STEPS_PER_EPISODE) * checks.integer("episodes", episodes, 1))
        run = replace(self.run, agents=self.count(saved), steps=steps)
        check_room(run.agents, episodes or steps)
        return run

    def for_task(self, task: Task, saved: Tables) -> Run:
        return self.settle(saved, task.default_steps, task.time_limit, bool(task.terminal.any()))


def interpret(task: TaskLike, settings: dict[str, Any]) -> tuple[Task, Learning, Circuit]:
    """Sort a network's settings into those of the task, of learning and of the circuit."""
    options = dict(settings)
    learning, circuit = Learning(**take(LEARNING, options)), Circuit(**take(CIRCUIT, options))
    task = resolve(task, options, [*LEARNING, *CIRCUIT])
    task.check_discount(learning.gamma)
    return task, learning, circuit


def _result(task: Task, model: str, run: Run, used: dict[str, Any], variables: dict[str, Any]) -> xr.Dataset:
    if not task.allowed.all():
        variables["allowed"] = (("s", "a"), task.allowed)
    facts = {"model": model, "seed": run.seed, "episodes": run.episodes, "time_limit": task.time_limit}
    return labelled(variables, provenance("run", task.name, task.options, **facts | used))


def _tabular(
    spec: TaskLike, model: Any, request: _Request, options: dict[str, Any], start: StartLike | None, policy: Any
) -> xr.Dataset:
    from neurorl.tabular.catalogue import check_suited, find_learner, take_settings
    from neurorl.tabular.runner import blank_memory, run_tabular

    name, learner = find_learner(model, [*NETWORKS, DEEP_MODEL])
    used = take_settings(learner, options)
    task = resolve(spec, options, learner.parameters)
    task.check_discount(used.get("gamma", 0))
    check_suited(name, learner, task)
    memory = blank_memory(task, learner, used)
    blank = {table: memory[place] for table, place in learner.kept.items()}
    saved = saved_tables(start, blank) | ({} if policy is None else {"actor_weights": preferences_for(task, policy)})
    run = request.for_task(task, saved)
    initial = initial_tables(task, run.agents, blank, saved)
    log, taken, final = run_tabular(task, learner, used, run, memory, initial)
    return _result(task, name, run, used, step_variables(log._asdict(), taken) | table_variables(initial, final))


def _network(
    spec: TaskLike,
    model: str,
    request: _Request,
    settings: dict[str, Any],
    start: StartLike | None,
    interventions: Sequence[Intervention],
    record: Sequence[str],
    record_agents: Sequence[int],
) -> xr.Dataset:
    from neurorl.circuits.runner import run_network

    task, learning, circuit = interpret(spec, settings)
    blank = {"critic_weights": np.full(task.n_states, learning.q0), "actor_weights": np.zeros(task.allowed.shape)}
    run = request.for_task(task, saved := saved_tables(start, blank))
    initial = initial_tables(task, run.agents, blank, saved)
    recording = Recording.checked(record, record_agents, model, run.agents)
    out = run_network(model, task, learning, circuit, run, Weights(*initial.values()), recording, interventions)
    used = learning._asdict() | circuit._asdict() | out.attributes | {"interventions": repr(list(interventions))}
    tables = table_variables(initial, dict(zip(initial, out.weights, strict=True)))
    return _result(task, model, run, used, step_variables(out.steps, out.taken) | tables | out.recordings)


def _deep(spec: TaskLike, request: _Request, options: dict[str, Any]) -> xr.Dataset:
    if not (find_spec("jax") and find_spec("optax")):
        raise InputError(f"{DEEP_MODEL} needs JAX and Optax: pip install 'neurorl[deep]'")
    from neurorl.deep.runner import run_deep
    from neurorl.tasks.environment import TaskEnvironment
    from neurorl.tasks.gym import gym_options, make_environment

    used = take(DEEP, options)
    if isinstance(spec, str) and spec.startswith("gym:"):
        for option in options:
            checks.one_of("parameter", option, [*DEEP, *gym_options(spec[4:])])
        name, limit = spec, getattr(make_environment(spec[4:], **options).spec, "max_episode_steps", None)
        run = request.settle({}, DEFAULT_STEPS, limit, episodic=True)
        environments = [make_environment(spec[4:], **options) for _ in range(run.agents)]
    else:
        task = resolve(spec, options, DEEP)
        name, run = task.name, request.settle({}, DEFAULT_STEPS, task.time_limit, bool(task.terminal.any()))
        environments = [TaskEnvironment(task, agent) for agent in range(run.agents)]
    attributes = provenance("run", name, options, model=DEEP_MODEL, seed=run.seed, episodes=run.episodes, **used)
    return labelled(run_deep(environments, used, run), attributes)
