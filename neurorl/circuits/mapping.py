"""From the algorithm's parameters to rates, weights and plasticity constants. docs/circuit.md derives these."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from neurorl.circuits import anatomy
from neurorl.circuits.anatomy import Circuit, Sizes
from neurorl.circuits.scale import Scale
from neurorl.parameters import Learning, Run
from neurorl.tasks.task import Task, cumulative

SECOND = 1000  # ms
NEGLIGIBLE_TRACE = 1e-6
NEVER = 1e18


@dataclass(frozen=True)
class Code:
    """How a network writes reward units as rates, spike counts and weights."""

    gain: float  # Hz of value cells per unit of value
    value_tonic: float
    pallidum_tonic: float
    dopamine_rate: float
    error_spikes: float  # extra spikes per dopamine cell per unit of error
    resting: dict[str, float]  # the weight that stands for a value or a preference of 0

    @classmethod
    def of(cls, scale: Scale, learning: Learning, circuit: Circuit) -> "Code":
        gain = anatomy.RATE_SPAN / (scale.highest_value - scale.lowest_value)
        value_tonic = anatomy.LOWEST_RATE - gain * scale.lowest_value
        pause = anatomy.DOPAMINE_RATE * anatomy.LONGEST_PAUSE / SECOND  # in spikes
        return cls(
            gain,
            value_tonic,
            anatomy.LOWEST_RATE + learning.gamma * gain * scale.highest_value,
            circuit.dopamine_rate * (1 + learning.tonic),
            pause * min(1, 1 + learning.tonic) / max(1, learning.dip_gain) / scale.largest_error,
            {
                "critic": value_tonic / gain,
                "actor": anatomy.RESTING_PREFERENCE / max(learning.beta, 1),
                "go": 0,
                "nogo": 0,
            },
        )

    @property
    def value_spikes(self) -> float:
        """Extra spikes per value cell in a volley, per unit of value."""
        return self.gain * anatomy.VOLLEY / SECOND


def critic_inputs(learning: Learning, circuit: Circuit, code: Code) -> dict[str, Any]:
    kept = _kept(learning, circuit)
    return {
        "value_pool.tonic": code.value_tonic,
        "value_pool.gain": code.gain,
        "pallidum_pool.tonic": code.pallidum_tonic,
        "pallidum_pool.gamma": learning.gamma,
        "dopamine_pool.tonic": code.dopamine_rate,
        "dopamine_pool.forgetful": not circuit.long_pauses,
        "dopamine_pool.sensitivity": 0 if circuit.clamp_dopamine else code.error_spikes / code.value_spikes,
        "dopamine_pool.delayed_weight": circuit.delayed_pathway,
        "cortex.horizon": NEVER if kept == 1 else 1 + math.ceil(math.log(NEGLIGIBLE_TRACE, kept)),
        **_plasticity("critic", learning.alpha, kept, circuit, code),
    }


def actor_inputs(learning: Learning, circuit: Circuit, code: Code, sizes: Sizes) -> dict[str, Any]:
    kept = _kept(learning, circuit)
    if circuit.actor == "opal":
        return {
            "basal_output.beta": learning.beta,
            "basal_output.receptor": np.full(sizes.agents * sizes.actions, code.dopamine_rate / anatomy.DOPAMINE_RATE),
            **{f"{name}_pool.tonic": anatomy.PATHWAY_RATE for name in anatomy.PATHWAYS},
            **{f"{name}_pool.gain": anatomy.PATHWAY_GAIN for name in anatomy.PATHWAYS},
            **_plasticity("go", learning.alpha_actor, kept, circuit, code),
            **_plasticity("nogo", -learning.alpha_actor, kept, circuit, code),
        }
    return {
        "actor.beta": learning.beta,
        "actor_channels.credit": learning.actor_rule == "credit",
        "actor_channels.gradient": learning.actor_rule == "gradient",
        **_plasticity("actor", learning.alpha_actor, kept, circuit, code),
    }


def _kept(learning: Learning, circuit: Circuit) -> float:
    """The share of a trace that is left one step later."""
    return max(learning.gamma * learning.lam, (1 - circuit.dt / anatomy.TAU_FORGET) ** (anatomy.TAG / circuit.dt))


def _plasticity(name: str, alpha: float, kept: float, circuit: Circuit, code: Code) -> dict[str, float]:
    return {
        f"{name}_sites.eta": alpha / code.error_spikes,
        # The rate at which Euler steps leave exactly `kept` of a trace by the time of tagging.
        f"{name}_sites.discounting": (1 - kept ** (circuit.dt / anatomy.TAG)) * SECOND / circuit.dt,
        f"{name}_sites.forgetting": SECOND / anatomy.TAU_FORGET,
    }


def task_inputs(task: Task, run: Run, room: int) -> dict[str, Any]:
    def lower_bounds(probability: np.ndarray) -> np.ndarray:
        return np.insert(cumulative(probability)[..., :-1], 0, 0, axis=-1)

    tables = {
        "start_bounds": lower_bounds(task.start),
        "is_terminal": task.terminal,
        "epoch_of": task.schedule,
        "outcome_bounds": lower_bounds(task.probability),
        "outcome_state": task.next_state,
        "outcome_reward": task.reward,
        "is_allowed": task.allowed,
    }
    if task.features is not None:
        tables["features"] = task.features
    return {
        **{f"{name}.values": np.pad(table.ravel(), (0, room - table.size)) for name, table in tables.items()},
        "world.step_limit": run.steps,
        "world.episode_limit": run.episodes or NEVER,
        "world.time_limit": task.time_limit or NEVER,
        "world.period": len(task.schedule),
        "world.width": task.probability.shape[-1],
        "world.reward_sd": task.reward_sd,
    }


def filled(table: np.ndarray, sizes: Sizes) -> np.ndarray:
    """A table [agent, ...] for a whole block: spare agents repeat the others."""
    return table[np.arange(sizes.agents) % len(table)]


def synapse_inputs(weights: dict[str, np.ndarray], sizes: Sizes, code: Code) -> dict[str, Any]:
    """Spread each value and preference over its synapses."""
    return {
        f"{name}_synapses.w": np.broadcast_to(
            weights[f"{name}_weights"].reshape(*shape[:2], 1, -1, 1) + code.resting[name], shape
        )
        for name, shape in sizes.weight_shapes.items()
    }
