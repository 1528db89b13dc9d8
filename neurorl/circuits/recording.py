"""What users can record from inside a network, and turning it into labelled arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from neurorl import checks
from neurorl.circuits.anatomy import (
    CYCLE,
    DOPAMINE_RATE,
    LOWEST_RATE,
    PATHWAYS,
    POOLS,
    RATE_SPAN,
    SAMPLE,
    WARM_UP,
    Sizes,
)
from neurorl.errors import InputError

if TYPE_CHECKING:
    from neurorl.circuits.mapping import Code

RECORDABLE = ("spikes", "rates", "dopamine", "eligibility", "weights")
SAMPLES_PER_STEP = CYCLE // SAMPLE
Arrays = dict[str, np.ndarray]

DIMENSIONS = {
    "rate": ("time", "pool"),
    "actor_rate": ("time", "a"),
    "dopamine": ("time",),
    **{
        f"{name}_{what}": ("step", "s") if name == "critic" else ("step", "s", "a")
        for name in ("critic", "actor", *PATHWAYS)
        for what in ("weight_history", "eligibility")
    },
}


@dataclass(frozen=True)
class Recording:
    what: tuple[str, ...] = ()
    agents: tuple[int, ...] = ()

    @classmethod
    def checked(cls, what: Sequence[str], agents: Sequence[int], model: str, n_agents: int) -> "Recording":
        names = {checks.one_of("recording", name, RECORDABLE) for name in np.atleast_1d(what).tolist()}
        if "spikes" in names and model != "spiking":
            raise InputError(f"the {model} model has no spikes to record; record rates instead")
        chosen = {checks.integer("a recorded agent", i, 0, n_agents - 1) for i in np.atleast_1d(agents).tolist()}
        return cls(tuple(sorted(names)), tuple(sorted(chosen))) if names and chosen else cls()

    def bytes_per_step(self, sizes: Sizes) -> float:
        """An upper estimate, with the copies made on the way to the result."""
        striatal = sizes.value_cells + sizes.populations.get("go", 0) / 2
        spikes = (striatal * (2 * LOWEST_RATE + RATE_SPAN) + sizes.dopamine_cells * DOPAMINE_RATE) * CYCLE
        numbers = {
            "spikes": 3 * (spikes / 1000 + 100),
            "rates": SAMPLES_PER_STEP * (len(POOLS) + sizes.actions),
            "dopamine": SAMPLES_PER_STEP,
            **dict.fromkeys(("eligibility", "weights"), sizes.features * (1 + 2 * sizes.actions)),
        }
        return 3 * 8 * len(self.agents) * sum(numbers[name] for name in self.what)


def read_recordings(arrays: Arrays, sizes: Sizes, code: "Code", taken: np.ndarray) -> list[Arrays]:
    """For each recorded agent of a block, its recordings up to its last step."""
    agents: list[Arrays] = [{} for _ in sizes.recorded]

    def samples(name: str, skip: int, *shape: int) -> np.ndarray:
        return arrays[f"{name.replace('.', '_')}_samples.{name.split('.')[1]}"].reshape(-1, len(agents), *shape)[skip:]

    series, skip = {}, WARM_UP // SAMPLE
    if "rates" in sizes.record:
        counts = np.stack([samples(f"{name}_pool.count", skip) for name in POOLS], -1)
        series["rate"] = np.diff(counts, axis=0) * 1000 / SAMPLE
    if "rates" in sizes.record and sizes.actions:
        counts = samples("actor_channels.count", skip, sizes.actions) / sizes.actor_cells
        series["actor_rate"] = np.diff(counts, axis=0) * 1000 / SAMPLE
    if "dopamine" in sizes.record:
        series["dopamine"] = samples("dopamine_pool.output", skip)
    for name in sizes.weight_shapes:
        shape = (sizes.features,) if name == "critic" else (sizes.features, sizes.actions)
        if "weights" in sizes.record:
            series[f"{name}_weight_history"] = samples(f"{name}_synapses.w", 2, *shape) - code.resting[name]
        if "eligibility" in sizes.record:
            series[f"{name}_eligibility"] = samples(f"{name}_synapses.eligibility", 2, *shape)

    for column, (slot, agent) in enumerate(zip(sizes.recorded, agents, strict=True)):
        for name, values in series.items():
            agent[name] = values[: taken[slot] * (SAMPLES_PER_STEP if "time" in DIMENSIONS[name] else 1), column]
        if "spikes" in sizes.record:
            agent.update(_spikes(arrays, sizes, slot, taken[slot]))
    return agents


def _spikes(arrays: Arrays, sizes: Sizes, slot: int, steps: int) -> Arrays:
    parts = []
    for population, (name, each) in enumerate(sizes.populations.items()):
        owner, neuron = np.divmod(arrays[f"{name}_spikes.i"], each)
        time = np.round(arrays[f"{name}_spikes.t"] * 1000 - WARM_UP, 3)
        keep = (owner == slot) & (time >= 0) & (time < steps * CYCLE)
        parts.append((time[keep] / 1000, neuron[keep], np.full(keep.sum(), population, np.int8)))
    columns = map(np.concatenate, zip(*parts, strict=True))
    return dict(zip(("spike_time", "spike_neuron", "spike_population"), columns, strict=True))


def label_recordings(recording: Recording, sizes: Sizes, agents: list[Arrays], steps: int) -> dict[str, Any]:
    """Join the agents' recordings into xarray variables. Series are NaN after an agent's last step."""
    if not agents:
        return {}
    variables: dict[str, Any] = {"recorded_agent": ("recorded_agent", list(recording.agents))}
    lengths = {"step": steps, "time": steps * SAMPLES_PER_STEP}
    for name, first in agents[0].items():
        if name not in DIMENSIONS:
            variables[name] = ("spike", np.concatenate([agent[name] for agent in agents]))
            continue
        joined = np.full((len(agents), lengths[DIMENSIONS[name][0]], *first.shape[1:]), np.nan)
        for row, agent in zip(joined, agents, strict=True):
            row[: len(agent[name])] = agent[name]
        dims = ["feature" if dim == "s" and sizes.graded else dim for dim in DIMENSIONS[name]]
        variables[name] = (("recorded_agent", *dims), joined)
    if {"rates", "dopamine"} & set(recording.what):
        variables["time"] = ("time", np.arange(lengths["time"]) * SAMPLE / 1000)
    if "rates" in recording.what:
        variables["pool"] = ("pool", list(POOLS))
    if "spikes" in recording.what:
        owners = np.repeat(np.array(recording.agents, np.int32), [len(agent["spike_time"]) for agent in agents])
        variables["spike_agent"] = ("spike", owners)
        variables["population"] = ("population", list(sizes.populations))
        variables["population_cells"] = ("population", list(sizes.populations.values()))
    return variables
