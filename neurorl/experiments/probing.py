"""The dopamine experiments' common method: train, then record probe trials in which nothing is learned."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from neurorl.circuits.anatomy import CHOICE, CYCLE
from neurorl.conditioning import condition
from neurorl.experiments.claims import Claim, Data, Effort, at_most

REPEATS = 10
BEFORE, AFTER = 0.5, 0.6  # seconds of spikes kept around a trial


def probe_dopamine(training: str, probes: dict[str, str], effort: Effort, **settings: Any) -> Data:
    """`probes` maps names to trial types with options, such as "A+(at=3)". Time 0 is a trial's start.

    errors: each agent's mean error at each moment, from the spiking network and from TD on the same trials.
    spikes: those of the first agent's dopamine neurons.
    """
    design = f"{training}; " + ", ".join(f"{REPEATS} {kind[:-1]},probe)" for kind in probes.values()) + "; -"
    options = {"iti": 2, **effort.options(), **settings}
    runs = {
        "td": condition(design, "td", **options),
        "spiking": condition(design, "spiking", record=["spikes"], **options),
    }
    first = runs["td"].sizes["type"] - 1 - len(probes)
    names = dict(enumerate(probes, first))
    errors = pd.concat([_steps(run, names).assign(model=model) for model, run in runs.items()])
    errors = errors.groupby(["probe", "model", "agent", "moment"], as_index=False, sort=False)["delta"].mean()
    return {"errors": errors, "spikes": _spikes(runs["spiking"], names)}


def _steps(run: xr.Dataset, names: dict[int, str]) -> pd.DataFrame:
    steps = run[["episode", "moment", "delta"]].to_dataframe().reset_index()
    kinds = run["trial_type"].values[steps["agent"], steps["episode"]]
    return steps.assign(probe=pd.Series(kinds).map(names)).dropna()


def _spikes(run: xr.Dataset, names: dict[int, str]) -> pd.DataFrame:
    own = (run["population"].values == "dopamine")[run["spike_population"].values]
    time, neuron, tables = run["spike_time"].values[own], run["spike_neuron"].values[own], []
    for probe, steps in _steps(run.isel(agent=[0]), names).groupby("probe", sort=False):
        length = steps["moment"].max() * CYCLE / 1000
        for repeat, step in enumerate(steps.loc[steps["moment"] == 0, "step"]):
            aligned = np.round(time - (step * CYCLE + CHOICE) / 1000, 4)
            near = (aligned >= -BEFORE) & (aligned < length + AFTER)
            tables.append(
                pd.DataFrame({"probe": probe, "repeat": repeat, "neuron": neuron[near], "time": aligned[near]})
            )
    return pd.concat(tables)


def response(data: Data, probe: str, moment: int, model: str = "spiking") -> np.ndarray:
    """Each agent's error at one moment of a probe."""
    errors = data["errors"]
    return errors["delta"][
        (errors["probe"] == probe) & (errors["moment"] == moment) & (errors["model"] == model)
    ].to_numpy()


def firing_rate(data: Data, probe: str, start: float, stop: float) -> float:
    spikes = data["spikes"][data["spikes"]["probe"] == probe]
    count = spikes["time"].between(start, stop, inclusive="left").sum()
    return float(count / (REPEATS * (data["spikes"]["neuron"].max() + 1) * (stop - start)))


def follows_td(data: Data, margin: float = 0.03) -> Claim:
    means = data["errors"].pivot_table("delta", ["probe", "moment"], "model")
    worst = (means["spiking"] - means["td"]).abs().max()
    return at_most("Largest gap between dopamine and the TD error, at any moment", "spiking", worst, margin)
