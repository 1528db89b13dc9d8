"""Recorded spikes for other tools: Neo, on which Elephant works, and NWB."""

import json
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from neurorl import checks
from neurorl.errors import InputError

STEP_COLUMNS = {
    "agent": "the agent", "episode": "its episode, from 0", "state": "the state shown", "action": "the action chosen",
    "reward": "the reward, delivered at outcome_time", "value": "value neurons' activity, in reward units",
    "delta": "dopamine neurons' response, in reward units", "outcome_time": "when the outcome appeared, in s",
}  # fmt: skip


def _steps(result: xr.Dataset) -> pd.DataFrame:
    if "spike_time" not in result:
        raise InputError("the result has no spikes to export; run the spiking model and record spikes")
    names = [name for name in STEP_COLUMNS if name in result.data_vars]
    steps = result[names].sel(agent=result["recorded_agent"].values).to_dataframe().reset_index().query("episode >= 0")
    start = steps["step"] * result.attrs["step_duration"]
    times = {"stop_time": start + result.attrs["step_duration"], "outcome_time": start + result.attrs["outcome_delay"]}
    return steps.assign(start_time=start, **times)


def _trains(result: xr.Dataset) -> Iterator[tuple[dict[str, Any], np.ndarray]]:
    """Every neuron of every recorded agent, silent ones too."""
    keys = [result[f"spike_{name}"].values for name in ("agent", "population", "neuron")]
    fired, times = pd.Series(keys[0]).groupby(keys).indices, result["spike_time"].values
    for agent in result["recorded_agent"].values.tolist():
        for k, name in enumerate(result["population"].values.tolist()):
            for neuron in range(int(result["population_cells"][k])):
                yield {"agent": agent, "population": name, "neuron": neuron}, times[fired.get((agent, k, neuron), [])]


def to_neo(result: xr.Dataset) -> Any:
    """A Neo block with a segment for each recorded agent: its spike trains, and an event for each outcome."""
    checks.installed("exporting to Neo", "neo", "neo")
    import neo

    block, segments, ends = neo.Block(name=result.attrs["task"]), {}, {}
    for agent, steps in _steps(result).groupby("agent"):
        segments[agent], ends[agent] = neo.Segment(name=f"agent {agent}", index=agent), steps["stop_time"].max()
        columns = {name: steps[name].to_numpy() for name in ("episode", "state", "action", "reward", "delta")}
        times = steps["outcome_time"].to_numpy()
        segments[agent].events.append(neo.Event(times, units="s", name="outcomes", array_annotations=columns))
        block.segments.append(segments[agent])
    for labels, times in _trains(result):
        segments[labels["agent"]].spiketrains.append(neo.SpikeTrain(times, ends[labels["agent"]], "s", **labels))
    return block


def write_nwb(result: xr.Dataset, path: Path) -> None:
    """Units, a trial for each episode, and a table of `steps`. Recorded agents share one time axis."""
    import pynwb
    from pynwb.epoch import TimeIntervals

    steps = _steps(result)
    sums = {"start_time": "min", "stop_time": "max", "reward": "sum"}
    trials = steps.groupby(["agent", "episode"], as_index=False).agg(sums)

    def table(name: str, rows: pd.DataFrame, meanings: dict[str, str]) -> Any:
        meanings = {"start_time": "in s", "stop_time": "in s"} | {k: v for k, v in meanings.items() if k in rows}
        columns = [pynwb.core.VectorData(name=k, description=v, data=rows[k].to_numpy()) for k, v in meanings.items()]
        return TimeIntervals(name=name, description=f"{name} of the recorded agents", columns=columns)

    file = pynwb.NWBFile(
        f"A simulated spiking actor-critic on {result.attrs['task']}", str(uuid.uuid4()), datetime.now(UTC),
        notes=json.dumps(result.attrs, default=lambda number: number.item()),
        trials=table("trials", trials, STEP_COLUMNS | {"reward": "the episode's total reward"}),
    )  # fmt: skip
    file.add_time_intervals(table("steps", steps, STEP_COLUMNS))
    # Whole columns at once: adding units one by one goes through every spike in Python.
    labels, trains = zip(*_trains(result), strict=True)
    times = pynwb.core.VectorData(name="spike_times", description="in s", data=np.concatenate(trains))
    ends = pynwb.core.VectorIndex(name="spike_times_index", data=np.cumsum([len(t) for t in trains]), target=times)
    named = [pynwb.core.VectorData(name=k, description=f"its {k}", data=[x[k] for x in labels]) for k in labels[0]]
    file.units = pynwb.misc.Units(name="units", columns=[times, ends, *named], id=np.arange(len(trains)))
    with pynwb.NWBHDF5IO(path, "w") as stream:
        stream.write(file)
