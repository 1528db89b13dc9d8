"""Tasks in which agents know their position only through place cells.

Positions lie on a lattice far finer than a stride or a place field, so the exact solvers still apply.
"""

import numpy as np

from neurorl import checks
from neurorl.tasks.place_cells import tiling
from neurorl.tasks.task import Task

TRACK_POINTS, TRACK_STRIDES = 201, np.arange(12, 21)
POOL_POINTS, SWIM = 49, 0.11  # the pool is 1 across
PLATFORM, PLATFORM_RADIUS = np.array([0.27, 0.5]), 0.09
HEADINGS, VEERING = np.arange(8) * np.pi / 4, np.array([-0.3, 0, 0.3])


def track(place_cells: int = 15, time_limit: int = 200) -> Task:
    """A linear track that pays 1 at its far end. A stride covers 6% to 10% of it, back or forth."""
    points = np.arange(TRACK_POINTS)
    next_state = (points[:, None, None] + np.array([[-1], [1]]) * TRACK_STRIDES).clip(0, points[-1])[None]
    cells = tiling(np.zeros(1), np.ones(1), checks.integer("place_cells", place_cells, 2, TRACK_POINTS))
    return Task(
        "track", np.full(next_state.shape, 1 / len(TRACK_STRIDES)), next_state, next_state == points[-1], points == 0,
        points == points[-1], time_limit=time_limit, features=cells(points[:, None] / points[-1]),
    )  # fmt: skip


def water_maze(place_cells: int = 81, obstacle: bool = True, time_limit: int = 150) -> Task:
    """A round pool with a hidden platform behind a wall. Agents start at the rim and swim in eight directions."""
    side = np.linspace(0, 1, POOL_POINTS)
    grid = np.stack(np.meshgrid(side, side, indexing="ij"), -1)
    wall = (abs(grid - [0.55, 0.5]) < [0.04, 0.22]).all(-1) & checks.flag("obstacle", obstacle)
    water = (np.linalg.norm(grid - 0.5, axis=-1) < 0.5) & ~wall
    layout, places = np.where(water, water.cumsum().reshape(water.shape) - 1, -1), grid[water]
    terminal = np.linalg.norm(places - PLATFORM, axis=1) < PLATFORM_RADIUS

    # A stroke goes in small pieces, and stops at a wall or on the platform.
    angles = HEADINGS[:, None] + VEERING
    direction = np.stack([-np.cos(angles), np.sin(angles)], -1)
    reached = np.broadcast_to(np.arange(len(places))[:, None, None], (len(places), *angles.shape))
    moving = np.ones(reached.shape, bool)
    for length in np.linspace(0, SWIM, 8)[1:]:
        aim = np.rint((places[:, None, None] + length * direction).clip(0, 1) * (POOL_POINTS - 1)).astype(int)
        entered = layout[aim[..., 0], aim[..., 1]]
        moving &= (entered >= 0) & ~terminal[reached]
        reached = np.where(moving, entered, reached)

    start = (np.linalg.norm(places - 0.5, axis=1) > 0.45) & (places[:, 0] > 0.5)
    per_axis = round(checks.integer("place_cells", place_cells, 4, 900) ** 0.5)
    features = tiling(np.zeros(2), np.ones(2), per_axis)(places)
    return Task(
        "water-maze", np.full(reached.shape, 1 / len(VEERING))[None], reached[None], terminal[reached][None],
        start / start.sum(), terminal, time_limit=time_limit, layout=layout, features=features[:, features.any(0)],
        default_steps=3000,
    )  # fmt: skip
