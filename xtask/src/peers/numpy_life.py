"""The loop that a course writes: Life on a torus in NumPy, until a state comes back.

Usage: numpy_life.py GRID.csv...
Prints the seconds taken, without reading, and the sums of the lifespans and of the last populations.
"""

import sys
import time

import numpy as np
from numpy.typing import NDArray


def step(grid: NDArray[np.uint8]) -> NDArray[np.uint8]:
    columns = grid + np.roll(grid, 1, 0) + np.roll(grid, -1, 0)
    square = columns + np.roll(columns, 1, 1) + np.roll(columns, -1, 1)
    lives: NDArray[np.bool_] = (square == 3) | ((square == 4) & (grid == 1))
    return lives.view(np.uint8)


def run(grid: NDArray[np.uint8]) -> tuple[int, int]:
    seen: dict[bytes, int] = {}
    while (state := grid.tobytes()) not in seen:
        seen[state] = len(seen)
        grid = step(grid)
    return seen[state], int(grid.sum())


grids = [np.loadtxt(path, dtype=np.uint8, delimiter=",") for path in sys.argv[1:]]
start = time.perf_counter()
ends = [run(grid) for grid in grids]
print(time.perf_counter() - start, *map(sum, zip(*ends, strict=True)))
