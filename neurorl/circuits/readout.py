"""Reading values and errors, in reward units, from a block's spike counts."""

import numpy as np

from neurorl.circuits.anatomy import CHOICE, CYCLE, LOWEST_RATE, Sizes
from neurorl.circuits.mapping import SECOND, Code
from neurorl.circuits.scale import Scale

# The share of the headroom under LOWEST_RATE that may be used before a rate counts as out of range.
HEADROOM = 2 / 3
# A pause must leave this long, in ms, for dopamine to recover before the cycle closes.
RECOVERY = 40


def _log(arrays: dict[str, np.ndarray], sizes: Sizes) -> dict[str, np.ndarray]:
    """Arrays of [agent, cycle]. The first cycle only warms up."""
    return {name[4:]: array.reshape(-1, sizes.agents).T for name, array in arrays.items() if name[:4] == "log."}


def read_transitions(arrays: dict[str, np.ndarray], sizes: Sizes) -> dict[str, np.ndarray]:
    """Arrays of [agent, step]. `playing` marks the steps that an agent took."""
    steps = {name: array[:, 1:] for name, array in _log(arrays, sizes).items()}
    if sizes.world == "live":
        return steps | {name[6:]: array for name, array in arrays.items() if name[:6] == "arena."}
    return steps | {"terminal": steps["terminal"] > 0, "timeout": steps["ended"] > steps["terminal"]}


def read_signals(arrays: dict[str, np.ndarray], sizes: Sizes, code: Code, scale: Scale) -> dict[str, np.ndarray]:
    log = _log(arrays, sizes)

    def extra_spikes(population: str, tonic: float) -> tuple[np.ndarray, np.ndarray]:
        """Per cell, above the tonic rate, in the choice phase and in the outcome phase."""
        end, midway = log[f"{population}_count"], log[f"{population}_midway"][:, 1:]
        return (
            midway - end[:, :-1] - tonic * CHOICE / SECOND,
            end[:, 1:] - midway - tonic * (CYCLE - CHOICE) / SECOND,
        )

    value, next_value = (spikes / code.value_spikes for spikes in extra_spikes("value", code.value_tonic))
    delta = extra_spikes("dopamine", code.dopamine_rate)[1] / code.error_spikes

    margin = HEADROOM * LOWEST_RATE / code.gain
    out_of_range = (
        (np.minimum(value, next_value) < scale.lowest_value - margin)
        | (np.maximum(value, next_value) > scale.highest_value + margin)
        | (delta * code.error_spikes < -code.dopamine_rate * (CYCLE - CHOICE - RECOVERY) / SECOND)
    )
    return {"value": value, "delta": delta, "out_of_range": out_of_range}


def read_weights(arrays: dict[str, np.ndarray], sizes: Sizes, code: Code) -> dict[str, np.ndarray]:
    """Values [agent, s] and preferences [agent, s, a], each the mean of its synapses."""
    means = {
        f"{name}_weights": arrays[f"{name}_synapses.w"].reshape(shape).mean((2, 4)) - code.resting[name]
        for name, shape in sizes.weight_shapes.items()
    }
    return means | {"critic_weights": means["critic_weights"][..., 0]}
