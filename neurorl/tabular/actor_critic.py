"""The softmax actor-critic with accumulating TD(lambda) traces, as compiled loops.

`play` lets agents act and `follow` feeds them recorded experience. Both learn through `_learn`.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from neurorl.experience import Experience
from neurorl.parameters import ACTOR_RULES, Learning, Weights
from neurorl.tabular.rules import actor_share, td_error
from neurorl.tasks.task import Task, cumulative

NEGLIGIBLE_TRACE = 1e-12


class Rates(NamedTuple):
    alpha: float
    alpha_actor: float
    gamma: float
    decay: float
    beta: float
    credit: float
    gradient: float


class World(NamedTuple):
    thresholds: np.ndarray
    next_state: np.ndarray
    reward: np.ndarray
    start: np.ndarray
    terminal: np.ndarray
    schedule: np.ndarray
    reward_sd: float
    time_limit: int


def rates_of(learning: Learning) -> Rates:
    p = learning
    values = p.alpha, p.alpha_actor, p.gamma, p.gamma * p.lam, p.beta, *ACTOR_RULES[p.actor_rule]
    return Rates(*map(float, values))


def world_of(task: Task) -> World:
    return World(
        cumulative(task.probability),
        task.next_state,
        task.reward,
        cumulative(task.start),
        task.terminal,
        task.schedule,
        float(task.reward_sd),
        int(task.time_limit or -1),
    )


@njit(cache=True, inline="always")
def _softmax(preference: np.ndarray, s: int, beta: float, policy: np.ndarray) -> None:
    top, total = preference[s, 0], 0.0
    for a in range(1, len(policy)):
        top = max(top, preference[s, a])
    for a in range(len(policy)):
        policy[a] = np.exp(beta * (preference[s, a] - top))
        total += policy[a]
    for a in range(len(policy)):
        policy[a] /= total


@njit(cache=True, inline="always")
def _learn(
    value: np.ndarray, preference: np.ndarray, critic_trace: np.ndarray, actor_trace: np.ndarray,
    traced: np.ndarray, n_traced: int, policy: np.ndarray, s: int, action: int, delta: float, ended: bool,
    rates: Rates,
) -> int:  # fmt: skip
    """Update the states in traced[:n_traced] and s, and return how many stay eligible."""
    if critic_trace[s] == 0:
        traced[n_traced] = s
        n_traced += 1
    critic_trace[s] += 1
    for a in range(len(policy)):
        actor_trace[s, a] += actor_share(a == action, policy[a], rates.credit, rates.gradient)
    kept = 0
    for k in range(n_traced):
        j = traced[k]
        decay = 0.0 if ended or rates.decay * critic_trace[j] < NEGLIGIBLE_TRACE else rates.decay
        value[j] += rates.alpha * delta * critic_trace[j]
        critic_trace[j] *= decay
        for a in range(len(policy)):
            preference[j, a] += rates.alpha_actor * delta * actor_trace[j, a]
            actor_trace[j, a] *= decay
        if decay:
            traced[kept] = j
            kept += 1
    return kept


@njit(cache=True, nogil=True, error_model="numpy")
def play(
    world: World, rates: Rates, weights: Weights, steps: int, episodes: int, rng: np.random.Generator,
    log: Experience, taken: np.ndarray, finished: np.ndarray,
) -> None:  # fmt: skip
    """Run each agent to `steps` or `episodes`, learning in place and logging the steps that fit in `log`."""
    n_agents, n_states, n_actions = weights.actor.shape
    policy, traced = np.empty(n_actions), np.empty(n_states, np.int64)
    for agent in range(n_agents):
        value, preference = weights.critic[agent], weights.actor[agent]
        critic_trace, actor_trace = np.zeros(n_states), np.zeros((n_states, n_actions))
        step = episode = age = n_traced = s = due = 0
        while step < steps and episode != episodes:
            if age == 0:
                s = int(np.searchsorted(world.start, rng.random(), side="right"))
            _softmax(preference, s, rates.beta, policy)
            action, draw = 0, rng.random()
            for a in range(n_actions - 1):
                draw -= policy[a]
                action += draw >= 0

            epoch, outcome = world.schedule[due], 0
            if world.thresholds.shape[3] > 1:
                draw = rng.random()
                while world.thresholds[epoch, s, action, outcome] <= draw:
                    outcome += 1
            next_s = world.next_state[epoch, s, action, outcome]
            reward = world.reward[epoch, s, action, outcome]
            if world.reward_sd:
                reward += world.reward_sd * rng.standard_normal()
            terminal = world.terminal[next_s]
            ended = terminal or age + 1 == world.time_limit

            delta = td_error(value[s], reward, value[next_s], rates.gamma, terminal)
            if step < log.state.shape[1]:
                at = agent, step
                log.episode[at], log.state[at], log.action[at] = episode, s, action
                log.reward[at], log.next_state[at] = reward, next_s
                log.terminal[at], log.timeout[at] = terminal, ended and not terminal
                log.value[at], log.delta[at] = value[s], delta
            n_traced = _learn(
                value, preference, critic_trace, actor_trace, traced, n_traced, policy, s, action, delta, ended,
                rates,
            )  # fmt: skip
            s, step, episode, age = next_s, step + 1, episode + ended, 0 if ended else age + 1
            due = due + 1 if due + 1 < len(world.schedule) else 0
        taken[agent], finished[agent] = step, episode


@njit(cache=True, nogil=True, error_model="numpy")
def follow(rates: Rates, weights: Weights, log: Experience, taken: np.ndarray) -> None:
    """Learn from the transitions in `log`, and overwrite its values and errors with the learner's."""
    n_agents, n_states, n_actions = weights.actor.shape
    policy, traced = np.empty(n_actions), np.empty(n_states, np.int64)
    for agent in range(n_agents):
        value, preference = weights.critic[agent], weights.actor[agent]
        critic_trace, actor_trace, n_traced = np.zeros(n_states), np.zeros((n_states, n_actions)), 0
        for step in range(taken[agent]):
            at = agent, step
            s, terminal = log.state[at], log.terminal[at]
            _softmax(preference, s, rates.beta, policy)
            delta = td_error(value[s], log.reward[at], value[log.next_state[at]], rates.gamma, terminal)
            log.value[at], log.delta[at] = value[s], delta
            n_traced = _learn(
                value, preference, critic_trace, actor_trace, traced, n_traced, policy, s, log.action[at], delta,
                terminal or log.timeout[at], rates,
            )  # fmt: skip
