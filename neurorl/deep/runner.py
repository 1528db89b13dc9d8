"""Stepping Gymnasium environments with deep agents."""

from typing import Any

import numpy as np

from neurorl import checks
from neurorl.deep.networks import Batch, Brain, act, learn, new_brains
from neurorl.experience import Outcome, joined
from neurorl.labelling import require_finite
from neurorl.parameters import Run
from neurorl.progress import progress_bar
from neurorl.tasks.arena import Arena, stacked
from neurorl.tasks.catalogue import Problem
from neurorl.tasks.environment import TaskEnvironment
from neurorl.tasks.task import Task


def run_deep(task: Problem, settings: dict[str, Any], run: Run) -> Outcome:
    rngs = [np.random.default_rng(seed) for _, seed in run.blocks(1)]
    environments = [TaskEnvironment(task, k) if isinstance(task, Task) else task.make() for k in range(run.agents)]
    arena = Arena(environments, run, [rng.integers(2**31) for rng in rngs])
    inputs = arena.observation.shape[1]
    size = 64.0 * run.agents * (inputs + settings["hidden"]) * (settings["batch"] + settings["hidden"])
    checks.fits_in_memory("the networks", size, "use fewer agents")
    brains = new_brains(rngs, inputs, arena.n_actions, settings["hidden"])
    rates = {name: settings[name] for name in ("alpha", "alpha_actor", "gamma", "lam")}
    with progress_bar("deep", 1, run.progress) as bar:
        while arena.playing.any():
            shape = min(settings["batch"], run.steps - len(arena.rows)), arena.n_actions
            rows, allowed = [], []
            for noise in np.stack([rng.gumbel(size=shape) for rng in rngs], 1):
                allowed.append(arena.allowed)
                log_policy = np.asarray(act(brains.policy, arena.observation, arena.allowed))
                rows.append(arena.step((log_policy + noise).argmax(1)))
            log = stacked(rows) | {"allowed": np.stack(allowed, 1)}
            log |= {"ended": log["terminal"] | log["timeout"], "counted": log["playing"]}
            brains, *signals = learn(brains, Batch(*(log[name] for name in Batch._fields)), rates)
            for row, value, delta in zip(rows, *(np.array(signal, float).T for signal in signals), strict=True):
                row.update(value=value, delta=delta)
                if row["state"][0] >= 0:  # the state's number says as much
                    del row["observation"], row["next_observation"]
            bar.update(arena.progress - bar.n)
    steps = arena.log()
    outcome = joined([Outcome(steps, steps.pop("playing").sum(1), {})])
    outcome.variables.update(_layers(brains))
    return outcome


def _layers(brains: Brain) -> dict[str, Any]:
    variables: dict[str, Any] = {}
    for name, layers, output in (("policy", brains.policy, "a"), ("value", brains.value, "value_output")):
        dims = ("input", "hidden_1", "hidden_2", output)
        for k, (weights, bias) in enumerate(layers):
            require_finite(weights)
            variables[f"{name}_weights_{k}"] = (("agent", dims[k], dims[k + 1]), np.array(weights))
            variables[f"{name}_bias_{k}"] = (("agent", dims[k + 1]), np.array(bias))
    return variables
