"""What agents learned and where they went, by place."""

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import softmax

from neurorl.errors import InputError


def places(result: xr.Dataset) -> np.ndarray:
    """The row and column of each state."""
    if "layout" not in result:
        raise InputError(f"{result.attrs['task']} has no map")
    return np.argwhere(result["layout"].values >= 0)


def by_state(result: xr.Dataset, name: str) -> xr.DataArray:
    """Learned weights as a table of states, whatever the features."""
    weights = result[name]
    return (
        xr.dot(weights, result["features"], dim="feature").transpose("agent", "s", ...)
        if "feature" in weights.dims
        else weights
    )


def learned_map(result: xr.Dataset) -> pd.DataFrame:
    """Each state's place, its mean `value` over agents, and the mean direction (`down`, `right`) of their policies."""
    where, steps = places(result), result[["state", "action", "next_state"]].to_dataframe().query("action >= 0")
    moved = pd.DataFrame(where[steps["next_state"]] - where[steps["state"]]).groupby(steps["action"].to_numpy())
    directions = moved.agg(lambda shifts: np.median(shifts[shifts != 0]) if (shifts != 0).mean() > 0.4 else 0)
    directions = directions.reindex(range(result.sizes["a"]), fill_value=0).to_numpy(float)
    if "q" in result:
        value, policy = result["q"].max("a"), (result["q"] == result["q"].max("a")).values
    else:
        value = by_state(result, "critic_weights")
        drive = (
            by_state(result, "actor_weights")
            if "actor_weights" in result
            else result["go_weights"] - result["nogo_weights"]
        )
        policy = softmax(result.attrs.get("beta", 1) * drive.values, -1)
    arrows = (
        (policy / policy.sum(-1, keepdims=True)).mean(0) @ directions / (np.linalg.norm(directions, axis=1).max() or 1)
    )
    table = pd.DataFrame(np.c_[value.mean("agent"), arrows], columns=["value", "down", "right"])
    return table.mask(pd.Series(result["terminal_state"]), axis=0).assign(row=where[:, 0], column=where[:, 1])


def last_paths(result: xr.Dataset, count: int = 8) -> pd.DataFrame:
    """The places of the last whole episode of the first few agents."""
    where, paths = places(result), []
    for agent, steps in (
        result[["episode", "state", "next_state"]].isel(agent=slice(count)).to_dataframe().groupby("agent")
    ):
        last = steps[steps["episode"] == max(0, steps["episode"].max() - ("episodes" not in result.attrs))]
        visited = where[np.r_[last["state"][:1], last["next_state"]]]
        paths.append(pd.DataFrame(visited, columns=["row", "column"]).assign(agent=agent))
    return pd.concat(paths)
