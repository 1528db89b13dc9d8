"""From a person to neurons: a network with one subject's fitted actor-critic parameters."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr

from neurorl import checks
from neurorl.behaviour.summaries import one_fit
from neurorl.circuits.anatomy import CRITIC, Circuit
from neurorl.circuits.follower import follow_script
from neurorl.circuits.interventions import lasting_inputs
from neurorl.circuits.recording import Recording
from neurorl.errors import InputError
from neurorl.labelling import labelled, provenance
from neurorl.parameters import DEFAULT_AGENTS, LEARNING, Learning, Run, take
from neurorl.simulation import NETWORKS, simulate
from neurorl.spreading import Workers
from neurorl.tasks.bandits import bernoulli
from neurorl.tasks.catalogue import TaskLike
from neurorl.tasks.script import Script


def _person(fit: xr.Dataset, subject: object) -> tuple[xr.Dataset, dict[str, Any]]:
    """The subject under whichever actor-critic model has the lowest BIC."""
    fixed = json.loads(fit.attrs.get("fixed", "{}"))
    fits = [one_fit(fit, subject, model) for model, settings in fixed.items() if "actor_rule" in settings]
    if not fits:
        raise InputError("a network needs a fit of the actor-critic: use --model actor-critic")
    person = min(fits, key=lambda one: float(one["bic"]))
    numbers = {name: float(person["estimate"].sel(parameter=name)) for name in LEARNING if name != "actor_rule"}
    return person, take(LEARNING, fixed[person["model"].item()] | numbers)


def play_as(
    fit: xr.Dataset, subject: object, model: str = "spiking", *, task: TaskLike | None = None, **options: Any
) -> xr.Dataset:
    """Let networks with a subject's parameters play that subject's schedule, or `task`. See `simulate` for options."""
    person, learning = _person(fit, subject)
    if task is None:
        chance = person["probability"].values
        if not ((chance >= 0) & (chance <= 1)).all() or person.sizes["arm"] != 2 or person["block"].max() > 1:
            raise InputError("a schedule needs one block, two arms and a probability column; otherwise give a task")
        paid = np.array([person["reward"].min(), person["reward"].max()])
        levels, schedule = np.unique(chance, return_inverse=True)
        task = bernoulli("schedule", np.c_[levels, 1 - levels], paid, schedule=schedule, default_steps=len(chance))
    return simulate(task, model, **learning | options).assign_attrs(subject=str(subject))


def predict_dopamine(
    fit: xr.Dataset,
    subject: object,
    model: str = "spiking",
    *,
    agents: int = DEFAULT_AGENTS,
    seed: int = 0,
    workers: Workers = None,
    record: Sequence[str] = (),
    record_agents: Sequence[int] = (0,),
    progress: bool | None = None,
    **settings: Any,
) -> xr.Dataset:
    """Take networks through a subject's own choices and outcomes. `delta` is their dopamine response to each.

    With every choice forced, the actor has no effect on dopamine, so only the critic is simulated.
    """
    checks.one_of("network", model, NETWORKS)
    for name in settings:
        checks.one_of("parameter", name, CRITIC)
    person, learning = _person(fit, subject)
    person = person.isel(choice=person["reward"].notnull().values)
    run, circuit = (
        Run(agents, person.sizes["choice"], None, seed, workers, progress),
        Circuit.of(take(CRITIC, settings)),
    )
    steps = {
        name: np.tile(person[name].values, (agents, 1))
        for name in ("block", "trial", "state", "action", "reward", "next_state", "terminal")
    }
    # Each block has cortical cells of its own, so values restart.
    each = int(person["state"].max()) + 1
    first, count = 1 + (steps["block"] - 1) * each, int(person["block"].max()) * each
    script = Script(
        np.eye(count + 1, count, -1), np.ones(count), np.zeros(agents),
        first + steps["state"], steps["reward"], np.where(steps["terminal"], 0, first + steps["next_state"]),
        steps["terminal"], np.ones_like(steps["terminal"]),
    )  # fmt: skip
    learned, variables, facts = follow_script(
        model, script, np.full((agents, count), learning["q0"]), np.zeros((0, count)), Learning.of(learning),
        circuit, run, Recording.checked(record, record_agents, model, agents),
        lasting_inputs((), scripted=True), {},
    )  # fmt: skip
    steps |= {
        "episode": steps["terminal"].cumsum(1) - steps["terminal"],
        "value": learned.value,
        "delta": learned.delta,
    }
    used = {"model": model, "seed": seed, "subject": str(subject)} | learning | circuit._asdict() | facts
    variables |= {name: (("agent", "step"), array) for name, array in steps.items()}
    return labelled(variables, provenance("run", "choices", {}, **used))
