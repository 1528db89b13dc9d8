"""A task as data: the tables that the learners, the solvers and the networks all read."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

import neurorl
from neurorl import checks
from neurorl.errors import InputError
from neurorl.tasks.place_cells import salience_of

MAX_OUTCOMES = 50_000_000
MAX_REWARD = 1e12
TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False, repr=False)
class Task:
    """A finite Markov decision process whose tables may change over steps.

    `probability`, `next_state` and `reward` list the outcomes of each action as [epoch, s, a, outcome].
    Step t uses epoch `schedule[t % len(schedule)]`. With `variants`, the epochs form that many equal groups,
    which agents take in turn. Entering a terminal state ends the episode and stops bootstrapping;
    reaching `time_limit` only ends the episode.
    """

    name: str
    probability: np.ndarray
    next_state: np.ndarray
    reward: np.ndarray
    start: np.ndarray
    terminal: np.ndarray
    reward_sd: float = 0.0
    schedule: np.ndarray = field(default_factory=lambda: np.zeros(1, np.int32))
    variants: int = 1
    allowed: np.ndarray = field(default_factory=lambda: np.array(True))  # [s, a]
    time_limit: int | None = None
    default_steps: int = 2500
    layout: np.ndarray | None = None  # the state at each [row, column], or -1 for a wall
    features: np.ndarray | None = None  # [s, feature], from 0 to 1: all that actor-critics see of a state
    options: dict[str, Any] = field(default_factory=dict)
    by_name: bool = field(default=False, init=False)  # its name and options are enough to build it again

    def __post_init__(self) -> None:
        self._store_tables()
        self._check_tables()
        checks.number("reward_sd", self.reward_sd, 0, MAX_REWARD)
        if self.time_limit is not None:
            checks.integer("time_limit", self.time_limit, 1)
        elif self.terminal.any() and len(self.dead_ends):
            raise InputError(
                f"an episode can never end: no terminal state can be reached from state {self.dead_ends[0]}; "
                "mark it terminal or set time_limit"
            )

    def _store_tables(self) -> None:
        shape = np.shape(self.probability)
        if len(shape) != 4 or 0 in shape:
            raise InputError(f"probability must have the shape [epoch, s, a, outcome], not {shape}")
        check_size(*shape)
        if np.ndim(self.allowed) == 0:
            object.__setattr__(self, "allowed", np.full(shape[1:3], self.allowed))
        for name, dtype, wanted in (
            ("allowed", np.bool_, shape[1:3]),
            ("probability", np.float64, shape),
            ("next_state", np.int32, shape),
            ("reward", np.float64, shape),
            ("start", np.float64, shape[1:2]),
            ("terminal", np.bool_, shape[1:2]),
            ("schedule", np.int32, (max(1, np.size(self.schedule)),)),
        ):
            table = np.array(getattr(self, name), dtype, order="C")
            if table.shape != wanted:
                raise InputError(f"{name} has the shape {table.shape}, but {wanted} is needed")
            object.__setattr__(self, name, table)
        if self.features is not None:
            object.__setattr__(self, "features", features := np.array(self.features, float, order="C"))
            if features.ndim != 2 or len(features) != shape[1] or not ((features >= 0) & (features <= 1)).all():
                raise InputError(f"features must be numbers from 0 to 1, with a row for each of {shape[1]} states")
        # Nothing follows a terminal state or a forbidden action, whatever their rows say.
        self.allowed[self.terminal] = True
        idle = self.terminal[:, None] | ~self.allowed
        self.probability[:, idle] = np.arange(shape[3]) == 0
        self.next_state[:, idle] = np.nonzero(idle)[0][:, None]
        self.reward[:, idle] = 0
        self.reward[self.probability == 0] = 0
        for name in ("probability", "next_state", "reward", "start", "terminal", "schedule", "allowed"):
            getattr(self, name).flags.writeable = False

    def _check_tables(self) -> None:
        totals = self.probability.sum(-1)
        for wrong, problem in (
            (~(self.probability >= 0).all(-1), "a probability is negative or not a number"),
            (abs(totals - 1) > TOLERANCE, "the probabilities sum to {total:.7g}, not 1"),
            (~(abs(self.reward) <= MAX_REWARD).all(-1), f"a reward is not a number within ±{MAX_REWARD:g}"),
            (((self.next_state < 0) | (self.next_state >= self.n_states)).any(-1), "a next state is unknown"),
        ):
            if wrong.any():
                epoch, s, a = np.argwhere(wrong)[0]
                raise InputError(f"state {s}, action {a}: " + problem.format(total=totals[epoch, s, a]))
        if not (self.start >= 0).all() or abs(self.start.sum() - 1) > TOLERANCE:
            raise InputError(f"start must hold probabilities that sum to 1; they sum to {self.start.sum():.7g}")
        if (ended := np.flatnonzero(self.terminal & (self.start > 0))).size:
            raise InputError(f"state {ended[0]} is both a start and terminal")
        if not self.allowed.any(1).all():
            raise InputError(f"state {self.allowed.any(1).argmin()} allows no action")
        each = self.n_epochs // checks.integer("variants", self.variants, 1, self.n_epochs)
        if self.schedule.min() < 0 or self.schedule.max() >= each:
            raise InputError(f"schedule must hold epochs from 0 to {each - 1}")

    @property
    def n_epochs(self) -> int:
        return self.probability.shape[0]

    @property
    def n_states(self) -> int:
        return self.probability.shape[1]

    @property
    def n_actions(self) -> int:
        return self.probability.shape[2]

    @property
    def graded(self) -> bool:
        return self.features is not None

    @property
    def episodic(self) -> bool:
        return bool(self.terminal.any())

    @property
    def n_features(self) -> int:
        return self.n_states if self.features is None else self.features.shape[1]

    @property
    def salience(self) -> float:
        return 1.0 if self.features is None else salience_of(self.features[~self.terminal])

    def values(self, weights: np.ndarray) -> np.ndarray:
        """From a critic's weights [..., feature] to the value of each state."""
        return weights if self.features is None else weights @ self.features.T * ~self.terminal

    def first_epochs(self, agents: slice) -> np.ndarray:
        """What each of these agents adds to the schedule."""
        return np.arange(agents.start, agents.stop) % self.variants * (self.n_epochs // self.variants)

    def epochs(self, agents: int, steps: int) -> np.ndarray:
        """The epoch of every step [agent, step]."""
        return self.first_epochs(slice(0, agents))[:, None] + np.resize(self.schedule, steps)

    def checked_policy(self, policy: ArrayLike) -> np.ndarray:
        table = np.asarray(policy, float)
        if table.shape != self.allowed.shape:
            raise InputError(f"policy has the shape {table.shape}, but {self.allowed.shape} is needed")
        if not (table >= 0).all() or abs((table * self.allowed).sum(1) - 1).max() > TOLERANCE:
            raise InputError("each row of policy must hold probabilities that sum to 1 over the allowed actions")
        return table * self.allowed

    @cached_property
    def _graph(self) -> sparse.csr_matrix:
        possible = self.probability > 0
        edges = np.nonzero(possible)[1], self.next_state[possible]
        return sparse.csr_matrix((np.ones(len(edges[0])), edges), shape=(self.n_states, self.n_states))

    @cached_property
    def reachable(self) -> np.ndarray:
        return reached(self._graph, self.start > 0)

    @cached_property
    def dead_ends(self) -> np.ndarray:
        """States that an agent can get to, and from which it can get to no terminal state."""
        return np.flatnonzero(self.reachable & ~reached(self._graph.T, self.terminal))

    def check_discount(self, gamma: float) -> None:
        if gamma == 1 and len(self.dead_ends):
            raise InputError(f"gamma must be below 1 on {self.name}, which can go on without terminating")

    def plot(self) -> Any:
        """Its map, or the mean reward of each action."""
        return neurorl.plot(self)

    def __repr__(self) -> str:
        return f"<Task {self.name}: {self.n_states} states, {self.n_actions} actions>"


def check_size(epochs: int, states: int, actions: int, outcomes: int) -> None:
    if (size := epochs * states * actions * outcomes) > MAX_OUTCOMES:
        raise InputError(f"the task's tables would hold {size:,} outcomes; the limit is {MAX_OUTCOMES:,}")


def reached(graph: Any, sources: np.ndarray) -> np.ndarray:
    """Which nodes of a directed graph can be reached from any source."""
    return np.isfinite(dijkstra(graph, indices=np.flatnonzero(sources), unweighted=True, min_only=True))


def cumulative(probability: np.ndarray) -> np.ndarray:
    """Thresholds for sampling: a uniform draw picks the first one above it. The last is exactly 1."""
    sums = np.cumsum(probability, axis=-1)
    return sums / sums[..., -1:]
