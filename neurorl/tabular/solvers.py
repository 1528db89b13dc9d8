"""Exact answers by dynamic programming, for one epoch of a task."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import gmres, spsolve

from neurorl.errors import InputError
from neurorl.tasks.task import Task, reached

PRECISION = 1e-12
MAX_SWEEPS = 100_000
DIRECT_STATES = 1000


def random_policy(task: Task) -> np.ndarray:
    return task.allowed / task.allowed.sum(1, keepdims=True)


def action_values(task: Task, value: np.ndarray, gamma: float, epoch: int = 0) -> np.ndarray:
    """Q(s, a) = sum over outcomes of p * (r + gamma V(s')), where V is 0 in terminal states.

    An action that is not allowed is worth minus infinity.
    """
    returns = task.reward[epoch] + gamma * value[task.next_state[epoch]]
    return np.where(task.allowed, np.einsum("sak,sak->sa", task.probability[epoch], returns), -np.inf)


def greedy_policy(q: np.ndarray) -> np.ndarray:
    """Equal probability for the actions that tie for the best."""
    top = q.max(1, keepdims=True)
    best = q >= top - 1e-10 * abs(top)
    return best / best.sum(1, keepdims=True)


def markov_chain(task: Task, policy: np.ndarray, epoch: int = 0) -> tuple[sparse.csr_matrix, np.ndarray]:
    """Transition probabilities [s, s'] and expected rewards [s] under a policy [s, a]."""
    flow = policy[..., None] * task.probability[epoch] * ~task.terminal[:, None, None]
    edges = np.nonzero(flow)[0], task.next_state[epoch][flow > 0]
    chain = sparse.csr_matrix((flow[flow > 0], edges), shape=(task.n_states, task.n_states))
    return chain, (flow * task.reward[epoch]).sum((1, 2))


def evaluate_policy(task: Task, policy: np.ndarray, gamma: float, epoch: int = 0) -> np.ndarray:
    """Solve V = r + gamma P V."""
    chain, reward = markov_chain(task, policy, epoch)
    if gamma == 1:
        endless = ~reached(chain.T, task.terminal)
        if (endless & task.reachable).any():
            state = (endless & task.reachable).argmax()
            raise InputError(f"gamma must be below 1: from state {state} this policy never ends an episode")
        # States that no agent visits must not make the system singular.
        chain, reward = sparse.diags(1.0 * ~endless) @ chain, reward * ~endless
    system = sparse.identity(task.n_states, format="csr") - gamma * chain
    if task.n_states > DIRECT_STATES:
        # Well-mixed chains converge at once and factorise badly; grids are the other way round.
        value, unconverged = gmres(system, reward, rtol=PRECISION, restart=50, maxiter=4)
        if not unconverged:
            return value
    return np.atleast_1d(spsolve(system, reward))


def value_iteration(task: Task, gamma: float, epoch: int = 0) -> np.ndarray:
    """Optimal values: repeat V(s) = max over a of Q(s, a) until nothing changes."""
    value = np.zeros(task.n_states)
    for sweep in range(1, MAX_SWEEPS):
        q = action_values(task, value, gamma, epoch)
        previous, value = value, q.max(1)
        if abs(value - previous).max() <= PRECISION * abs(value).max():
            return value
        if gamma < 1 and sweep % 200 == 0:
            # Sweeps converge slowly near gamma = 1; the greedy policy's exact value is a safe jump ahead.
            value = evaluate_policy(task, greedy_policy(q), gamma, epoch)
    raise InputError(f"values do not converge at gamma = {gamma:g}: rewards can add up without end")


def policy_iteration(task: Task, gamma: float, epoch: int = 0) -> np.ndarray:
    """Optimal values: evaluate a policy, make it greedy, and repeat until that gains nothing."""
    value = evaluate_policy(task, random_policy(task), gamma, epoch)
    for _ in range(MAX_SWEEPS):
        q = action_values(task, value, gamma, epoch)
        if (q.max(1) - value)[task.reachable | (gamma < 1)].max() <= 1000 * PRECISION * abs(value).max():
            return value
        value = evaluate_policy(task, greedy_policy(q), gamma, epoch)
    raise InputError(f"policy iteration does not converge at gamma = {gamma:g}")


def episode_totals(task: Task, policy: np.ndarray, horizon: int, epoch: int = 0) -> tuple[float, float]:
    """Expected undiscounted return and length of an episode that is cut off after `horizon` steps."""
    chain, reward = markov_chain(task, policy, epoch)
    forward, occupancy, total, length = chain.T.tocsr(), task.start, 0.0, 0.0
    for step in range(horizon):
        previous, occupancy = occupancy, (forward @ occupancy) * ~task.terminal
        settled = abs(occupancy - previous).sum() < PRECISION
        repeats = horizon - step if settled else 1
        total += repeats * previous @ reward
        length += repeats * previous.sum()
        if settled:
            break
    return float(total), float(length)
