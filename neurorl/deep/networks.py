"""A policy network and a value network, with their update. Each function serves all agents at once."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

PASSES = 10  # gradient steps on each batch
TRUST = 0.2  # an action stops gaining once a batch has changed its probability by this share
Layers = list[tuple[jax.Array, jax.Array]]


class Brain(NamedTuple):
    policy: Any
    value: Any
    policy_optimiser: Any
    value_optimiser: Any


class Batch(NamedTuple):
    """Arrays of [agent, step, ...]."""

    observation: Any
    allowed: Any
    action: Any
    reward: Any
    next_observation: Any
    terminal: Any
    ended: Any
    counted: Any  # false once an agent has finished its episodes


def forward(layers: Layers, x: jax.Array) -> jax.Array:
    for weights, bias in layers[:-1]:
        x = jnp.tanh(x @ weights + bias)
    return x @ layers[-1][0] + layers[-1][1]


def log_policy(layers: Layers, x: jax.Array, allowed: jax.Array) -> jax.Array:
    return jax.nn.log_softmax(jnp.where(allowed, forward(layers, x), -1e9))


act = jax.jit(jax.vmap(log_policy))


def new_brains(rngs: list[np.random.Generator], inputs: int, actions: int, hidden: int) -> Brain:
    def layers(outputs: int) -> Layers:
        # A silent last layer starts with a uniform policy and values of 0.
        shapes = zip(pairwise([inputs, hidden, hidden, outputs]), (1, 1, 0), strict=True)
        return [
            (jnp.array([gain * rng.normal(0, n**-0.5, (n, m)) for rng in rngs]), jnp.zeros((len(rngs), m)))
            for (n, m), gain in shapes
        ]

    policy, value, start = layers(actions), layers(1), jax.vmap(optax.adam(1.0).init)
    return Brain(policy, value, start(policy), start(value))


def _descend(loss: Callable[[Layers], jax.Array], layers: Layers, state: Any, rate: float) -> tuple[Any, Any]:
    def step(_: int, now: tuple[Any, Any]) -> tuple[Any, Any]:
        updates, state = optax.adam(rate).update(jax.grad(loss)(now[0]), now[1])
        return optax.apply_updates(now[0], updates), state

    return jax.lax.fori_loop(0, PASSES, step, (layers, state))


def _learn(brain: Brain, batch: Batch, p: dict[str, float]) -> tuple[Brain, jax.Array, jax.Array]:
    """Clipped policy-gradient steps on lambda-weighted TD errors. Also returns the batch's values and errors."""
    value, next_value = (forward(brain.value, x)[:, 0] for x in (batch.observation, batch.next_observation))
    delta = batch.reward + p["gamma"] * next_value * ~batch.terminal - value

    def earlier(later: jax.Array, step: tuple[jax.Array, jax.Array]) -> tuple[jax.Array, jax.Array]:
        advantage = step[0] + p["gamma"] * p["lam"] * later * ~step[1]
        return advantage, advantage

    advantage = jax.lax.scan(earlier, jnp.zeros(()), (delta, batch.ended), reverse=True)[1]
    weight = batch.counted / jnp.maximum(batch.counted.sum(), 1)

    def chosen(layers: Layers) -> jax.Array:
        return log_policy(layers, batch.observation, batch.allowed)[jnp.arange(len(delta)), batch.action]

    before, centred = chosen(brain.policy), advantage - weight @ advantage

    def policy_loss(layers: Layers) -> jax.Array:
        ratio = jnp.exp(chosen(layers) - before)
        return -weight @ jnp.minimum(ratio * centred, ratio.clip(1 - TRUST, 1 + TRUST) * centred)

    def value_loss(layers: Layers) -> jax.Array:
        return weight @ (forward(layers, batch.observation)[:, 0] - value - advantage) ** 2

    actor = _descend(policy_loss, brain.policy, brain.policy_optimiser, p["alpha_actor"])
    critic = _descend(value_loss, brain.value, brain.value_optimiser, p["alpha"])
    learned = Brain(actor[0], critic[0], actor[1], critic[1])
    return jax.tree.map(lambda new, old: jnp.where(batch.counted.any(), new, old), learned, brain), value, delta


learn = jax.jit(jax.vmap(_learn, (0, 0, None)))
