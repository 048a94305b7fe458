"""The best plain NumPy step that was found, on a torus."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def neighbours(grid: NDArray[Any]) -> NDArray[Any]:
    """Separable sums of slices of a padded copy. On small grids that is three times as fast as numpy.roll."""
    rows, columns = grid.shape
    padded = np.empty((rows + 2, columns + 2), grid.dtype)
    padded[1:-1, 1:-1] = grid
    padded[0, 1:-1] = grid[-1]
    padded[-1, 1:-1] = grid[0]
    padded[:, 0] = padded[:, -2]
    padded[:, -1] = padded[:, 1]
    threes = padded[:-2] + padded[1:-1]
    threes += padded[2:]
    count: NDArray[Any] = threes[:, :-2] + threes[:, 1:-1]
    count += threes[:, 2:]
    count -= grid
    return count


def step(grid: NDArray[np.uint8]) -> NDArray[np.uint8]:
    count = neighbours(grid)
    count |= grid
    lives: NDArray[np.bool_] = count == 3
    return lives.view(np.uint8)
