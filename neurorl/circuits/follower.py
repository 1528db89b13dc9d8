"""Taking the rate or spiking critic through a script."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from neurorl import checks
from neurorl.circuits.anatomy import CHOICE, SCRIPT_COLUMNS, Circuit, Sizes
from neurorl.circuits.blocks import BLOCK_AGENTS, network_attributes, network_sizes, rounded_up, run_in_blocks
from neurorl.circuits.mapping import SECOND, Code, critic_inputs, filled, synapse_inputs
from neurorl.circuits.parts import Part
from neurorl.circuits.readout import read_signals, read_weights
from neurorl.circuits.recording import Recording, label_recordings, read_recordings
from neurorl.circuits.scale import script_scale
from neurorl.engine.runner import Arrays, Inputs
from neurorl.parameters import Learning, Run
from neurorl.tabular.linear import Learned
from neurorl.tasks.script import Script

SMALLEST_TABLE = 2**19
FEWEST_FEATURES = 32


class Followed(NamedTuple):
    learned: Learned
    variables: dict[str, Any]  # for xarray, as (dimensions, data)
    attributes: dict[str, Any]


def follow_script(
    model: str,
    script: Script,
    initial: np.ndarray,
    readout: np.ndarray,
    learning: Learning,
    circuit: Circuit,
    run: Run,
    recording: Recording,
    lasting: dict[str, float],
    pulses: dict[str, np.ndarray],
    parts: Sequence[Part] = (),
) -> Followed:
    """The readings are `readout` times the mean weights of each feature's synapses."""
    n_states, n_features = script.features.shape
    width = rounded_up(n_features, FEWEST_FEATURES)
    table = rounded_up(max(n_states * width, BLOCK_AGENTS[model] * run.steps * len(SCRIPT_COLUMNS)), SMALLEST_TABLE)
    sizes = network_sizes(model, circuit, parts, width, 0, table, world="script", graded=True)
    checks.fits_in_memory("the history of weights", 24.0 * sizes.agents * run.steps * width, "use fewer trials")
    scale = script_scale(script, initial, learning)
    if "dopamine_until" in pulses:
        # Pulses teach, and so take values further. They leave the size of a unit of error as it is.
        hertz = pulses["dopamine_injected"] - circuit.dopamine_rate * pulses["dopamine_muted"]
        worth = hertz * (pulses["dopamine_until"] - CHOICE) / SECOND / Code.of(scale, learning, circuit).error_spikes
        taught = script_scale(replace(script, reward=script.reward + worth), initial, learning)
        lowest, highest = min(scale.lowest_value, taught.lowest_value), max(scale.highest_value, taught.highest_value)
        scale = replace(scale, lowest_value=lowest, highest_value=highest)
    code = Code.of(scale, learning, circuit)
    columns = {"before": script.state, "payout": script.reward, "after": script.next_state}
    columns |= {"terminal": script.terminal, "plastic": script.plastic} | pulses

    def padded(array: np.ndarray, size: int = width) -> np.ndarray:
        return np.pad(array, [(0, 0)] * (array.ndim - 1) + [(0, size - array.shape[-1])])

    def inputs(agents: slice) -> Inputs:
        rows = np.zeros((sizes.agents, run.steps, len(SCRIPT_COLUMNS)))
        for k, name in enumerate(SCRIPT_COLUMNS):
            rows[..., k] = filled(columns[name][agents], sizes) if name in columns else 0
        weights = {"critic_weights": padded(filled(initial[agents], sizes))}
        own = {"script.values": padded(rows.ravel(), table), "dopamine_pool.skew": filled(script.skew[agents], sizes)}
        return synapse_inputs(weights, sizes, code) | own

    def read(agents: slice, sizes: Sizes, arrays: Arrays) -> dict[str, Any]:
        n = agents.stop - agents.start
        history = arrays["history.w"].reshape(-1, sizes.agents, width)[2:, :n, :n_features] - code.resting["critic"]
        readings = np.full((n, script.terminal.sum(1).max(), len(readout)), np.nan)
        for k, ends in enumerate(script.terminal[agents]):
            readings[k, : ends.sum()] = history[ends, k] @ readout.T
        return {
            **{name: signal[:n] for name, signal in read_signals(arrays, sizes, code, scale).items()},
            "readings": readings,
            "weights": read_weights(arrays, sizes, code)["critic_weights"][:n, :n_features],
            "recorded": read_recordings(arrays, sizes, code, np.full(n, run.steps)),
        }

    shared = {
        **critic_inputs(learning, circuit, code),
        **lasting,
        "world.step_limit": run.steps,
        "features.values": padded(padded(script.features).ravel(), table),
        "cortex.salience": np.tile(padded(script.salience).repeat(sizes.cortical_cells), sizes.agents),
    }
    blocks = run_in_blocks(sizes, run, recording, shared, inputs, read)
    *learned, out_of_range = (np.concatenate([b[name] for b in blocks]) for name in (*Learned._fields, "out_of_range"))
    variables: dict[str, Any] = {"out_of_range": (("agent", "step"), out_of_range)}
    recorded = [agent for block in blocks for agent in block["recorded"]]
    for name, (dims, data) in label_recordings(recording, sizes, recorded, run.steps).items():
        variables[name] = dims, data[..., :n_features] if dims[-1] == "feature" else data
    return Followed(Learned(*learned), variables, network_attributes(sizes, recording, scale, out_of_range.mean()))
