"""The loops that every tabular learner runs in. `compiling.specialised` supplies the learner."""

from typing import Any, NamedTuple

import numpy as np

from neurorl.experience import Experience
from neurorl.tabular.compiling import compiled
from neurorl.tabular.learner import Step, Transition
from neurorl.tasks.task import Task, cumulative

START: Any = None
POLICY: Any = None
VALUE: Any = None
LEARN: Any = None
LOOKS_AHEAD = False


class World(NamedTuple):
    thresholds: np.ndarray
    next_state: np.ndarray
    reward: np.ndarray
    starts: np.ndarray
    start_thresholds: np.ndarray
    terminal: np.ndarray
    schedule: np.ndarray
    reward_sd: float
    time_limit: int
    features: np.ndarray
    salience: float


class Observed(NamedTuple):
    """People's choices. Subject k has the steps from first[k] up to first[k + 1]."""

    first: np.ndarray
    state: np.ndarray
    offer: np.ndarray
    action: np.ndarray
    next_state: np.ndarray
    next_action: np.ndarray
    fold: np.ndarray
    reward: np.ndarray
    terminal: np.ndarray
    fresh: np.ndarray
    offers: np.ndarray  # [offer, a]


def world_of(task: Task) -> World:
    starts = np.flatnonzero(task.start)
    return World(
        cumulative(task.probability), task.next_state, task.reward, starts, cumulative(task.start[starts]),
        task.terminal, task.schedule, float(task.reward_sd), int(task.time_limit or -1),
        np.zeros((0, 0)) if task.features is None else task.features, task.salience,
    )  # fmt: skip


@compiled
def _draw_action(policy: np.ndarray, rng: np.random.Generator) -> int:
    action, draw = 0, rng.random()
    for a in range(len(policy) - 1):
        draw -= policy[a]
        action += draw >= 0
    while action and policy[action] == 0:  # rounding must not pick an impossible last action
        action -= 1
    return action


@compiled
def _draw(thresholds: np.ndarray, rng: np.random.Generator) -> int:
    """The first threshold above a uniform draw, by a binary search with no branch to mispredict."""
    low, count = 0, len(thresholds)
    draw = rng.random() if count > 1 else 0.0
    while count > 1:
        half = count >> 1
        low += half * (thresholds[low + half - 1] <= draw)
        count -= half
    return low


def play(
    world: World, first_epochs: np.ndarray, memories: np.ndarray, numbers: np.ndarray, policy: np.ndarray,
    allowed: np.ndarray, rng: np.random.Generator, steps: int, episodes: int, log: Experience, taken: np.ndarray,
    finished: np.ndarray,
) -> None:  # fmt: skip
    """Run each agent to `steps` or `episodes`, learning in place and logging the steps that fit in `log`."""
    p, context = numbers[0], Step(policy, allowed, rng, world.features, world.salience)
    for agent in range(len(memories)):
        m, value, next_value = memories[agent], 0.0, 0.0
        step = episode = age = s = action = due = 0
        while step < steps and episode != episodes:
            if age == 0:
                s = world.starts[_draw(world.start_thresholds, rng)]
            if age == 0 or not LOOKS_AHEAD:
                POLICY(m, p, s, context)
                value, action = VALUE(m, s, context), _draw_action(policy, rng)

            epoch = first_epochs[agent] + world.schedule[due]
            outcome = _draw(world.thresholds[epoch, s, action], rng)
            next_s, reward = int(world.next_state[epoch, s, action, outcome]), world.reward[epoch, s, action, outcome]
            if world.reward_sd:
                reward += world.reward_sd * rng.standard_normal()
            terminal = world.terminal[next_s]
            ended, next_action = terminal or age + 1 == world.time_limit, 0
            if LOOKS_AHEAD and not terminal:
                POLICY(m, p, next_s, context)
                next_value, next_action = VALUE(m, next_s, context), _draw_action(policy, rng)

            delta = LEARN(m, p, Transition(s, action, reward, next_s, next_action, terminal, ended), context)
            if step < log.state.shape[1]:
                at = agent, step
                log.episode[at], log.state[at], log.action[at], log.reward[at] = episode, s, action, reward
                log.next_state[at], log.terminal[at], log.timeout[at] = next_s, terminal, ended and not terminal
                log.value[at], log.delta[at] = value, delta
            s, action, value = next_s, next_action, next_value
            step, episode, age = step + 1, episode + ended, 0 if ended else age + 1
            due = due + 1 if due + 1 < len(world.schedule) else 0
        taken[agent], finished[agent] = step, episode


def follow(
    memories: np.ndarray, numbers: np.ndarray, policy: np.ndarray, allowed: np.ndarray, rng: np.random.Generator,
    features: np.ndarray, salience: float, log: Experience, taken: np.ndarray,
) -> None:  # fmt: skip
    """Learn from the transitions in `log`, and overwrite its values and errors with the learner's."""
    p, context = numbers[0], Step(policy, allowed, rng, features, salience)
    for agent in range(len(memories)):
        m = memories[agent]
        for step in range(taken[agent]):
            at = agent, step
            s, action, terminal = int(log.state[at]), int(log.action[at]), log.terminal[at]
            POLICY(m, p, s, context)
            ended = terminal or log.timeout[at]
            transition = Transition(s, action, log.reward[at], int(log.next_state[at]), 0, terminal, ended)
            log.value[at] = VALUE(m, s, context)
            log.delta[at] = LEARN(m, p, transition, context)


def respond(
    memories: np.ndarray, numbers: np.ndarray, policies: np.ndarray, allowed: np.ndarray, rng: np.random.Generator,
    seen: np.ndarray, salience: float, playing: np.ndarray, reward: np.ndarray, terminal: np.ndarray,
    timeout: np.ndarray, action: np.ndarray, value: np.ndarray, delta: np.ndarray,
) -> None:  # fmt: skip
    """Let each agent learn from its last step, from the features seen[0] to seen[1], and then choose at seen[2]."""
    for k in range(len(memories)):
        m, p, context = memories[k], numbers[0], Step(policies[k], allowed, rng, seen[k], salience)
        if playing[k]:
            last = Transition(0, action[k], reward[k], 1, 0, terminal[k], terminal[k] or timeout[k])
            delta[k] = LEARN(m, p, last, context)
        POLICY(m, p, 2, context)
        value[k], action[k] = VALUE(m, 2, context), _draw_action(policies[k], rng)


def score(
    seen: Observed, subjects: np.ndarray, numbers: np.ndarray, left_out: int, m: np.ndarray, policy: np.ndarray,
    allowed: np.ndarray, rng: np.random.Generator, by_action: bool, nll: np.ndarray, signals: np.ndarray,
) -> None:  # fmt: skip
    """The negative log likelihood of each subject's choices under its row of `numbers`."""
    context = Step(policy, allowed, rng, signals[:0], 1.0)
    for row in range(len(subjects)):
        p, total, product = numbers[row], 0.0, 1.0
        for k in range(seen.first[subjects[row]], seen.first[subjects[row] + 1]):
            s, action, terminal = int(seen.state[k]), int(seen.action[k]), seen.terminal[k]
            if seen.fresh[k]:
                m[:] = 0
                START(m, p)
            for a in range(len(policy) if len(seen.offers) > 1 else 0):
                allowed[s, a] = seen.offers[seen.offer[k], a]
            POLICY(m, p, s, context)
            chance, first, value, delta = policy[action], policy[0], m[0, s, action * by_action], np.nan
            if seen.fold[k] != left_out:
                product *= chance if chance > 1e-200 else 1e-200  # also if it is NaN
            if product < 1e-100:  # a logarithm on every trial would take most of the time
                total, product = total - np.log(product), 1.0
            if not np.isnan(seen.reward[k]):
                after = int(seen.next_state[k]), int(seen.next_action[k])
                delta = LEARN(
                    m, p, Transition(s, action, seen.reward[k], after[0], after[1], terminal, terminal), context
                )
            if len(signals):
                signals[k, 0], signals[k, 1], signals[k, 2], signals[k, 3] = value, delta, chance, first
        nll[row] = total - np.log(product)
