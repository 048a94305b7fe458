"""Life by NumPy and SciPy, which share nothing with lifelab."""

import numpy as np
from scipy import ndimage

MOORE = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]])
HEXAGONAL = np.array([[1, 1, 0], [1, 0, 1], [0, 1, 1]])
VON_NEUMANN = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]])
GLIDER = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]], np.uint8)


def soup(shape, states=2, seed=0):
    random = np.random.default_rng(seed)
    return (random.integers(1, states, shape) * (random.random(shape) < 0.4)).astype(np.uint8)


def counts(grid, edges="wrap", neighbours=MOORE):
    live = (grid == 1).astype(int)
    if edges == "klein":
        tall = np.pad(live, ((1, 1), (0, 0)), "wrap")
        return ndimage.correlate(np.hstack([tall[::-1, -1:], tall, tall[::-1, :1]]), neighbours)[1:-1, 1:-1]
    return ndimage.correlate(live, neighbours, mode={"wrap": "grid-wrap", "dead": "constant"}[edges])


def run(grid, generations=1, edges="wrap", birth=(3,), survive=(2, 3), states=2, neighbours=MOORE):
    for _ in range(generations):
        around = counts(grid, edges, neighbours)
        lives = np.where(grid == 1, np.isin(around, survive), (grid == 0) & np.isin(around, birth))
        grid = np.where(lives, 1, np.where(grid == 0, 0, (grid.astype(int) + 1) % states))
    return grid


def settle(grid, edges="wrap"):
    """The first generation of the cycle, its period, and the population there."""
    seen = {}
    while (key := grid.astype(np.uint8).tobytes()) not in seen:
        seen[key] = len(seen)
        grid = run(grid, edges=edges)
    return seen[key], len(seen) - seen[key], int(grid.sum())
