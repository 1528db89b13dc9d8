"""Stepping Gymnasium environments with deep agents."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete, flatdim, flatten

from neurorl import checks
from neurorl.deep.networks import Batch, act, learn, new_brains
from neurorl.errors import InputError
from neurorl.experience import DTYPES, require_episodes
from neurorl.parameters import Run
from neurorl.progress import progress_bar
from neurorl.results import require_finite, step_variables


class _Actors:
    """Every agent's environment, and where each stands in it."""

    def __init__(self, environments: list[gymnasium.Env], run: Run) -> None:
        self.environments, self.run = environments, run
        self.space: Any = environments[0].observation_space
        if not isinstance(actions := environments[0].action_space, Discrete):
            raise InputError(f"the deep actor-critic needs discrete actions, not {actions}")
        self.n_actions, self.first_action = int(actions.n), int(actions.start)
        self.rngs = [np.random.default_rng(seed) for _, seed in run.blocks(1)]
        self.now = [env.reset(seed=int(rng.integers(2**31))) for env, rng in zip(environments, self.rngs, strict=True)]
        self.episode = np.zeros(run.agents, int)

    def gather(self, policy: Any, length: int) -> dict[str, np.ndarray]:
        shape = self.run.agents, length
        log = {name: np.zeros(shape, dtype) for name, dtype in DTYPES.items()}
        both: Any = np.zeros((2, *shape, flatdim(self.space)), np.float32)
        seen, next_seen = both
        allowed = np.ones((*shape, self.n_actions), bool)
        noise = np.array([rng.gumbel(size=allowed.shape[1:]) for rng in self.rngs])
        numbered = isinstance(self.space, Discrete)
        for step in range(length):
            for agent, (observation, info) in enumerate(self.now):
                seen[agent, step], allowed[agent, step] = flatten(self.space, observation), info.get("action_mask", 1)
            actions = (np.asarray(act(policy, seen[:, step], allowed[:, step])) + noise[:, step]).argmax(1)
            log["action"][:, step], log["episode"][:, step] = actions, self.episode
            for agent, env in enumerate(self.environments):
                after, reward, terminal, timeout, info = env.step(int(actions[agent]) + self.first_action)
                at = agent, step
                log["state"][at], log["next_state"][at] = (self.now[agent][0], after) if numbered else (-1, -1)
                log["reward"][at], log["terminal"][at], log["timeout"][at] = reward, terminal, timeout and not terminal
                next_seen[at] = flatten(self.space, after)
                self.now[agent] = env.reset() if terminal or timeout else (after, info)
                self.episode[agent] += terminal or timeout
        return log | {"observation": seen, "next_observation": next_seen, "allowed": allowed}


def run_deep(environments: list[gymnasium.Env], settings: dict[str, Any], run: Run) -> dict[str, Any]:
    """The result's variables. States are -1 where observations are not state numbers."""
    actors, parts, done = _Actors(environments, run), [], 0
    inputs, limit = flatdim(actors.space), run.episodes or np.inf
    size = 64.0 * run.agents * (inputs + settings["hidden"]) * (settings["batch"] + settings["hidden"])
    checks.fits_in_memory("the networks", size, "use fewer agents")
    brains = new_brains(actors.rngs, inputs, actors.n_actions, settings["hidden"])
    rates = {name: settings[name] for name in ("alpha", "alpha_actor", "gamma", "lam")}
    kept = [*DTYPES, *([] if isinstance(actors.space, Discrete) else ["observation"])]
    with progress_bar("deep", 1, run.progress) as bar:
        while done < run.steps and actors.episode.min() < limit:
            log = actors.gather(brains.policy, min(settings["batch"], run.steps - done))
            log |= {"ended": log["terminal"] | log["timeout"], "counted": log["episode"] < limit}
            brains, log["value"][:], log["delta"][:] = learn(brains, Batch(*(log[f] for f in Batch._fields)), rates)
            parts.append({name: log[name] for name in kept})
            done += settings["batch"]
            bar.update(min(1, max(done / run.steps, actors.episode.min() / limit)) - bar.n)
    require_episodes(run, actors.episode)

    steps = {name: np.concatenate([part[name] for part in parts], 1) for name in kept}
    taken = (steps["episode"] < limit).sum(1)
    steps = {name: array[:, : taken.max()] for name, array in steps.items()}
    variables = (
        {"observation": (("agent", "step", "input"), steps.pop("observation"))} if "observation" in steps else {}
    )
    for name, layers, output in (("policy", brains.policy, "a"), ("value", brains.value, "value_output")):
        dims = ("input", "hidden_1", "hidden_2", output)
        for k, (weights, bias) in enumerate(layers):
            require_finite(weights)
            variables[f"{name}_weights_{k}"] = (("agent", dims[k], dims[k + 1]), np.array(weights))
            variables[f"{name}_bias_{k}"] = (("agent", dims[k + 1]), np.array(bias))  # type: ignore[assignment]
    return step_variables(steps, taken) | variables
