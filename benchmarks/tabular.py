"""One-step learners against a Python loop over Gymnasium, on one core. Both keep every step."""

import gymnasium
import numpy as np
from timing import best_seconds

import neurorl

LOOP_STEPS = 20_000


def actor_critic_loop(name):
    env, rng, log = gymnasium.make(name), np.random.default_rng(0), []
    value, preference = np.zeros(env.observation_space.n), np.zeros((env.observation_space.n, env.action_space.n))
    state, _ = env.reset(seed=0)
    for _ in range(LOOP_STEPS):
        weights = np.exp(preference[state] - preference[state].max())
        action = rng.choice(len(weights), p=weights / weights.sum())
        after, reward, terminated, truncated, _ = env.step(action)
        delta = reward + 0.9 * value[after] * (not terminated) - value[state]
        log.append((state, action, reward, after, terminated, value[state], delta))
        value[state] += 0.2 * delta
        preference[state, action] += delta
        state = env.reset()[0] if terminated or truncated else after


def q_learning_loop(name):
    env, rng, log = gymnasium.make(name), np.random.default_rng(0), []
    q = np.zeros((env.observation_space.n, env.action_space.n))
    state, _ = env.reset(seed=0)
    for _ in range(LOOP_STEPS):
        value = q[state].max()
        action = rng.integers(q.shape[1]) if rng.random() < 0.1 else rng.choice(np.flatnonzero(q[state] == value))
        after, reward, terminated, truncated, _ = env.step(action)
        delta = reward + 0.9 * q[after].max() * (not terminated) - q[state, action]
        log.append((state, action, reward, after, terminated, value, delta))
        q[state, action] += 0.2 * delta
        state = env.reset()[0] if terminated or truncated else after


def compare_on(name, python_loop, models):
    loop = LOOP_STEPS / best_seconds(lambda: python_loop(name))
    print(f"{name}: {python_loop.__name__} {loop:,.0f} steps/s")
    task = neurorl.make_task(f"gym:{name}")
    for model in models:
        for agents, steps in ((1, 10_000_000), (2000, 5000)):
            run = {"model": model, "agents": agents, "steps": steps, "workers": 1, "progress": False}
            speed = agents * steps / best_seconds(lambda run=run: neurorl.simulate(task, **run))
            print(f"  {model}, {agents:,} x {steps:,} steps: {speed / 1e6:.1f} million steps/s, {speed / loop:.0f}x")


for name in ("FrozenLake-v1", "Taxi-v4"):
    compare_on(name, actor_critic_loop, ["actor-critic"])
    compare_on(name, q_learning_loop, ["q-learning", "sarsa", "expected-sarsa"])
