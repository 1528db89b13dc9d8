"""Tic-tac-toe with afterstate values: the chance that the player who has just moved will win.

A board is a number in base 3, with 1 for X, who begins, and 2 for O. Values start at 0.5; a win is 1,
a loss 0 and a draw 0.5. After each greedy move, the player's previous afterstate moves toward the new one.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numba import njit

from neurorl import checks
from neurorl.tabular.rules import td_error

OPPONENTS = ("self", "random", "minimax")
PLACES = 3 ** np.arange(9)
CELLS = np.arange(3**9)[:, None] // PLACES % 3
LINES = CELLS[:, [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]]]
WON = ((LINES[..., :1] == LINES) & (LINES > 0)).all(-1).any(-1)
MOVES = np.count_nonzero(CELLS, axis=1)
OVER = WON | (MOVES == 9)
# The board after a move in each cell, or -1 where the cell is taken.
AFTER = np.where(CELLS == 0, np.arange(3**9)[:, None] + PLACES * (1 + MOVES[:, None] % 2), -1)


@cache
def minimax_values() -> np.ndarray:
    values = np.where(WON, 1.0, 0.5)
    for moves in range(8, -1, -1):
        boards = ~OVER & (moves == MOVES)
        values[boards] = 1 - np.where(AFTER[boards] >= 0, values[AFTER[boards]], -1).max(1)
    return values


def greedy_moves(values: np.ndarray) -> np.ndarray:
    """The probability of each move [board, cell], with ties shared equally."""
    worth = np.where(AFTER >= 0, values[AFTER], -1)
    best = worth == worth.max(1, keepdims=True)
    return best / best.sum(1, keepdims=True)


@dataclass(frozen=True)
class Player:
    values: np.ndarray

    def move(self, board: int, rng: np.random.Generator) -> int:
        """The board after this player's move."""
        return int(rng.choice(AFTER[board], p=greedy_moves(self.values)[board]))

    def outcomes(self, opponent: str, first: bool = True) -> dict[str, float]:
        """The exact probabilities of a win, a draw and a loss, without exploring."""
        sides = [greedy_moves(self.values), greedy_moves(_opponent_values(opponent, self.values))]
        reach = np.zeros(len(CELLS))
        reach[0] = 1
        for moves in range(9):
            boards = ~OVER & (moves == MOVES) & (reach > 0)
            np.add.at(reach, AFTER[boards], reach[boards, None] * sides[(moves + (not first)) % 2][boards])
        ours = first == MOVES % 2
        ends = {"win": WON & ours, "draw": OVER & ~WON, "loss": WON & ~ours}
        return {name: float(reach[boards].sum()) for name, boards in ends.items()}


def train(
    opponent: str = "self",
    games: int = 2_000_000,
    *,
    alpha: float = 0.05,
    epsilon: float = 0.3,
    seed: int = 0,
    start_from: Player | None = None,
) -> Player:
    """Learn from games against itself, a random player or minimax, playing X and O in turn."""
    values = np.where(WON, 1.0, 0.5) if start_from is None else start_from.values.copy()
    _play(
        values, _opponent_values(opponent, values), opponent == "self", AFTER, OVER,
        checks.integer("games", games, 0), checks.number("alpha", alpha, 0, 1), checks.number("epsilon", epsilon, 0, 1),
        np.random.default_rng(checks.integer("seed", seed, 0, 2**63 - 1)),
    )  # fmt: skip
    return Player(values)


def _opponent_values(opponent: str, own: np.ndarray) -> np.ndarray:
    checks.one_of("opponent", opponent, OPPONENTS)
    return own if opponent == "self" else minimax_values() if opponent == "minimax" else np.zeros(len(CELLS))


@njit(cache=True)
def _play(
    values: np.ndarray, theirs: np.ndarray, both_learn: bool, after: np.ndarray, over: np.ndarray, games: int,
    alpha: float, epsilon: float, rng: np.random.Generator,
) -> None:  # fmt: skip
    previous = np.zeros(2, np.int64)
    for game in range(games):
        board = side = previous[0] = previous[1] = 0
        while not over[board]:
            learning = both_learn or side == game % 2
            exploring, table = learning and rng.random() < epsilon, values if learning else theirs
            top, ties, choice = -1.0, 0, 0
            for option in after[board]:
                worth = -2.0 if option < 0 else 0.0 if exploring else table[option]
                ties = 1 if worth > top else ties + (worth == top)
                if worth >= top and rng.random() * ties < 1:
                    top, choice = worth, option
            board = choice
            if learning and not exploring and previous[side]:
                values[previous[side]] += alpha * td_error(values[previous[side]], 0.0, values[board], 1.0, False)
            previous[side], side = board, 1 - side
        if both_learn or side == game % 2:  # the other side made the last move
            values[previous[side]] += alpha * td_error(values[previous[side]], 1 - values[board], 0.0, 1.0, True)
