"""Replaying a run's own experience through the abstract learner, which separates circuit error from luck."""

import numpy as np
import xarray as xr

from neurorl.errors import InputError
from neurorl.experience import DTYPES, Experience
from neurorl.tabular.actor_critic import ACTOR_CRITIC
from neurorl.tabular.compiling import specialised
from neurorl.tabular.linear_actor_critic import on_features
from neurorl.tabular.loops import follow
from neurorl.tabular.opal import OPPONENT_ACTORS
from neurorl.tabular.runner import memories_from
from neurorl.tasks.place_cells import PlaceCells


def replay(result: xr.Dataset) -> xr.Dataset:
    """The `value`, `delta` and final weights that the algorithm has on the same states, actions and rewards."""
    if "initial_critic_weights" not in result or "alpha_actor" not in result.attrs or result["state"].ndim != 2:
        raise InputError("replay needs a run of the actor-critic or of a network, with its agent and step dimensions")
    if not np.array_equal(result["step"], np.arange(result.sizes["step"])):
        raise InputError("replay needs every step from the first on")
    learner = OPPONENT_ACTORS if "go_weights" in result else ACTOR_CRITIC
    learner = on_features(learner) if "feature" in result.dims else learner
    log = Experience(**{name: np.array(result[name], dtype, order="C") for name, dtype in DTYPES.items()})
    initial = {name: result[f"initial_{name}"].values for name in learner.kept}
    (agents, rows), actions = initial["critic_weights"].shape, result.sizes["a"]
    assert isinstance(learner.tables, int)
    memories = memories_from(learner, np.zeros((learner.tables, rows, actions)), initial, slice(0, agents))
    taken, numbers = (log.episode >= 0).cumprod(1).sum(1), learner.numbers(result.attrs)

    def run(chosen: slice, features: np.ndarray, states: int) -> None:
        own = Experience(*(array[chosen] for array in log))
        allowed = np.array(result.get("allowed", np.ones((states, actions))), bool, order="C")
        # The compiled loop does not check its indices, and a result may have been edited.
        if max(own.state.max(), own.next_state.max()) >= states or own.action.max() >= actions:
            raise InputError("the result has states or actions that its weights do not")
        specialised(follow, learner)(
            memories[chosen], numbers, np.empty(actions), allowed, np.random.default_rng(),
            np.array(features, order="C"), float(result.attrs.get("salience", 1)), own, taken[chosen],
        )  # fmt: skip

    if "centre" in result:  # every observation is a state of its own
        cells, steps = PlaceCells(result["centre"].values, result["precision"].values), result.sizes["step"]
        log.state[:], log.next_state[:] = np.arange(steps), steps + np.arange(steps)
        for k in range(agents):
            run(slice(k, k + 1), cells(np.r_[result["observation"][k], result["next_observation"][k]]), 2 * steps)
    else:
        run(slice(None), result["features"].values if learner.graded else np.zeros((0, 0)), result.sizes["s"])
    weights = {name: (result[name].dims, memories[:, *place].copy()) for name, place in learner.kept.items()}
    signals = {"value": (("agent", "step"), log.value), "delta": (("agent", "step"), log.delta)}
    return xr.Dataset(signals | weights, coords={"agent": result["agent"], "step": result["step"]})
