"""Replaying a run's own experience through the tabular learner, which separates circuit error from luck."""

from dataclasses import fields

import numpy as np
import xarray as xr

from neurorl.errors import InputError
from neurorl.experience import DTYPES, Experience
from neurorl.parameters import Learning, Weights
from neurorl.tabular.actor_critic import follow, rates_of


def replay(result: xr.Dataset) -> xr.Dataset:
    """The `value`, `delta` and final weights that the algorithm has on the same states, actions and rewards."""
    if "initial_critic_weights" not in result or result["state"].dims != ("agent", "step"):
        raise InputError("replay needs the result of a run, with its agent and step dimensions")
    if not np.array_equal(result["step"], np.arange(result.sizes["step"])):
        raise InputError("replay needs every step from the first on")
    learning = Learning(**{field.name: result.attrs[field.name] for field in fields(Learning)})
    log = Experience(**{name: np.array(result[name], dtype, order="C") for name, dtype in DTYPES.items()})
    weights = Weights(*(np.array(result[f"initial_{name}_weights"], float, order="C") for name in Weights._fields))
    # The compiled loop does not check its indices, and a result may have been edited.
    _, n_states, n_actions = weights.actor.shape
    taken = (log.state >= 0).cumprod(1).sum(1)
    if max(log.state.max(), log.next_state.max()) >= n_states or log.action.max() >= n_actions:
        raise InputError("the result has states or actions that its weights do not")
    follow(rates_of(learning), weights, log, taken)
    return xr.Dataset(
        {
            "value": (("agent", "step"), log.value),
            "delta": (("agent", "step"), log.delta),
            "critic_weights": (("agent", "s"), weights.critic),
            "actor_weights": (("agent", "s", "a"), weights.actor),
        },
        coords={"agent": result["agent"], "step": result["step"]},
    )
