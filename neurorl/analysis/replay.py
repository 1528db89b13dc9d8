"""Replaying a run's own experience through the tabular learner, which separates circuit error from luck."""

import numpy as np
import xarray as xr

from neurorl.errors import InputError
from neurorl.experience import DTYPES, Experience
from neurorl.tabular.actor_critic import ACTOR_CRITIC, TABLES
from neurorl.tabular.compiling import specialised
from neurorl.tabular.loops import follow
from neurorl.tabular.runner import memories_from


def replay(result: xr.Dataset) -> xr.Dataset:
    """The `value`, `delta` and final weights that the algorithm has on the same states, actions and rewards."""
    if "initial_critic_weights" not in result or "alpha_actor" not in result.attrs or result["state"].ndim != 2:
        raise InputError("replay needs a run of the actor-critic or of a network, with its agent and step dimensions")
    if not np.array_equal(result["step"], np.arange(result.sizes["step"])):
        raise InputError("replay needs every step from the first on")
    log = Experience(**{name: np.array(result[name], dtype, order="C") for name, dtype in DTYPES.items()})
    initial = {name: result[f"initial_{name}"].values for name in ACTOR_CRITIC.kept}
    # The compiled loop does not check its indices, and a result may have been edited.
    agents, n_states, n_actions = initial["actor_weights"].shape
    taken = (log.state >= 0).cumprod(1).sum(1)
    if max(log.state.max(), log.next_state.max()) >= n_states or log.action.max() >= n_actions:
        raise InputError("the result has states or actions that its weights do not")
    memories = memories_from(ACTOR_CRITIC, np.zeros((TABLES, n_states, n_actions)), initial, slice(0, agents))
    numbers = ACTOR_CRITIC.numbers(result.attrs)
    allowed = np.array(result["allowed"] if "allowed" in result else np.ones((n_states, n_actions)), bool, order="C")
    specialised(follow, ACTOR_CRITIC)(
        memories, numbers, np.empty(n_actions), allowed, np.random.default_rng(), log, taken
    )
    critic, actor = (memories[:, *place].copy() for place in ACTOR_CRITIC.kept.values())
    return xr.Dataset(
        {
            "value": (("agent", "step"), log.value),
            "delta": (("agent", "step"), log.delta),
            "critic_weights": (("agent", "s"), critic),
            "actor_weights": (("agent", "s", "a"), actor),
        },
        coords={"agent": result["agent"], "step": result["step"]},
    )
