"""`simulate`: any model on any task. Numba and JAX are imported on use, as each takes a while."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from neurorl import checks
from neurorl.circuits.anatomy import CIRCUIT
from neurorl.circuits.interventions import Intervention, interventions_text
from neurorl.circuits.parts import Part
from neurorl.circuits.recording import Recording
from neurorl.circuits.runner import TWINS, Setup, run_network
from neurorl.deep.settings import DEEP, DEFAULT_STEPS
from neurorl.errors import InputError
from neurorl.experience import Tables, check_room
from neurorl.labelling import run_result
from neurorl.parameters import DEFAULT_AGENTS, MAX_STEPS, STEPS_PER_EPISODE, Parameter, Run, take
from neurorl.recipes import takes_recipes
from neurorl.spreading import Workers
from neurorl.starting import StartLike, initial_tables, preferences_for, saved_tables
from neurorl.tasks.catalogue import Problem, TaskLike, resolve_any
from neurorl.tasks.designs import looks_like_design
from neurorl.tasks.task import Task

NETWORKS = {
    "rate": "the circuit with a rate unit for each population",
    "spiking": "the circuit with leaky integrate-and-fire neurons",
}
DEEP_MODEL = "deep-actor-critic"


@takes_recipes()
def simulate(
    task: TaskLike | xr.Dataset,
    model: Any = "actor-critic",
    *,
    agents: int | None = None,
    steps: int | None = None,
    episodes: int | None = None,
    seed: int = 0,
    workers: Workers = None,
    start_from: StartLike | None = None,
    policy: ArrayLike | None = None,
    interventions: Sequence[Intervention] = (),
    parts: Sequence[Part] = (),
    record: Sequence[str] = (),
    record_agents: Sequence[int] = (0,),
    progress: bool | None = None,
    **settings: Any,
) -> xr.Dataset:
    """Let independent agents learn a task, and return every step and what they learned.

    `task` may also be a .toml experiment file, or an earlier result to run again.
    `model` is a name or a `neurorl.rule`. `settings` are the parameters of the model and of the task: see
    `neurorl list`. `start_from` is an earlier result, its path, or a tuple of tables such as (values [s],
    preferences [s, a]). `policy` gives probabilities [s, a] for the prediction models to follow. `record`
    names what to keep from inside the networks of `record_agents`: spikes, rates, dopamine, eligibility or weights.
    `parts` replace pieces of a network. `workers` is a number of cores, a Dask client or a scheduler's address.
    """
    assert not isinstance(task, xr.Dataset)
    request = _Request(agents, steps, episodes, seed, workers, progress)
    if policy is not None and model not in ("td", "monte-carlo-prediction"):
        raise InputError("policy applies to td and monte-carlo-prediction")
    if isinstance(task, str) and looks_like_design(task):
        from neurorl.conditioning import condition

        if steps or episodes or start_from is not None or policy is not None:
            raise InputError("a design sets its own trials, and takes no steps, episodes, start_from or policy")
        return condition(
            task, model, agents=request.count({}), seed=seed, workers=workers, interventions=interventions,
            parts=parts, record=record, record_agents=record_agents, progress=progress, **settings,
        ).assign_attrs(kind="run")  # fmt: skip
    if str(model) in NETWORKS:
        return _network(task, model, request, settings, start_from, interventions, parts, record, record_agents)
    given = (
        [name for name in CIRCUIT if name in settings] + ["record"] * bool(np.size(record)) + ["a part"] * bool(parts)
    )
    if given or interventions:
        raise InputError(f"{[*given, 'an intervention'][0]} applies only to the rate and spiking models")
    if model != DEEP_MODEL:
        return _tabular(task, model, request, settings, start_from, policy)
    if start_from is not None:
        raise InputError(f"{DEEP_MODEL} takes no start_from")
    return _deep(task, request, settings)


def parameters_of(model: Any, settings: Mapping[str, Any]) -> Mapping[str, Parameter]:
    """Those of a network depend on its kind of actor."""
    if model in NETWORKS:
        return TWINS[CIRCUIT["actor"].check("actor", settings.get("actor", "direct"))][1] | CIRCUIT
    from neurorl.tabular.catalogue import find_learner

    return DEEP if model == DEEP_MODEL else find_learner(model, [*NETWORKS, DEEP_MODEL])[1].parameters


class _Request:
    """The size of a run, as far as the user gave it."""

    def __init__(
        self,
        agents: int | None,
        steps: int | None,
        episodes: int | None,
        seed: int,
        workers: Workers,
        bar: bool | None,
    ) -> None:
        if steps is not None and episodes is not None:
            raise InputError("give steps or episodes, not both")
        self.agents, self.steps, self.run = agents, steps, Run(1, 1, episodes, seed, workers, bar)

    def count(self, saved: Tables) -> int:
        most = max(map(len, saved.values()), default=1)
        return self.agents if self.agents is not None else most if most > 1 else DEFAULT_AGENTS

    def settle(self, task: Problem, saved: Tables, default_steps: int | None = None) -> Run:
        steps, episodes = default_steps or task.default_steps if self.steps is None else self.steps, self.run.episodes
        if episodes is not None:
            if task.time_limit is None and not task.episodic:
                raise InputError("an episode can never end: the task has no terminal state; give steps instead")
            steps = min(MAX_STEPS, (task.time_limit or STEPS_PER_EPISODE) * checks.integer("episodes", episodes, 1))
        run = replace(self.run, agents=self.count(saved), steps=steps)
        check_room(run.agents, episodes or steps)
        return run


def _tabular(
    spec: TaskLike, model: Any, request: _Request, options: dict[str, Any], start: StartLike | None, policy: Any
) -> xr.Dataset:
    from neurorl.tabular.catalogue import find_learner, suited, take_settings
    from neurorl.tabular.live import run_live
    from neurorl.tabular.runner import blank_memory, run_tabular

    name, learner = find_learner(model, [*NETWORKS, DEEP_MODEL])
    used = take_settings(learner, options)
    task = resolve_any(spec, options, learner.parameters)
    task.check_discount(used.get("gamma", 0))
    learner = suited(name, learner, task)
    memory = blank_memory(task, learner, used)
    blank = {table: memory[place] for table, place in learner.kept.items()}
    saved = saved_tables(start, blank)
    if policy is not None:
        if learner.graded or not isinstance(task, Task):
            raise InputError(f"a policy needs a task with states, and {task.name} has place cells")
        saved["actor_weights"] = preferences_for(task, policy)
    run = request.settle(task, saved)
    initial = initial_tables(run.agents, blank, saved, None if learner.graded else getattr(task, "terminal", None))
    play: Any = run_tabular if isinstance(task, Task) else run_live
    return run_result(task, name, run, used, play(task, learner, used, run, initial), initial, learner.graded)


def _network(
    spec: TaskLike, model: str, request: _Request, settings: dict[str, Any], start: StartLike | None,
    interventions: Sequence[Intervention], parts: Sequence[Part], record: Sequence[str], record_agents: Sequence[int],
) -> xr.Dataset:  # fmt: skip
    setup = Setup.of(spec, settings)
    task, blank = setup.task, setup.blank()
    run = request.settle(task, saved := saved_tables(start, blank))
    initial = initial_tables(run.agents, blank, saved, None if task.graded else getattr(task, "terminal", None))
    recording = Recording.checked(record, record_agents, model, run.agents)
    outcome = run_network(model, setup, run, initial, recording, interventions, parts)
    used = setup.learning | setup.circuit._asdict() | {"interventions": interventions_text(interventions)}
    return run_result(task, model, run, used, outcome, initial, task.graded)


def _deep(spec: TaskLike, request: _Request, options: dict[str, Any]) -> xr.Dataset:
    for module in ("jax", "optax"):
        checks.installed(DEEP_MODEL, module, "deep")
    from neurorl.deep.runner import run_deep

    used = take(DEEP, options)
    task = resolve_any(spec, options, DEEP)
    run = request.settle(task, {}, DEFAULT_STEPS)
    return run_result(task, DEEP_MODEL, run, used, run_deep(task, used, run), {}, graded=False)
