"""lifelab.step beside the best plain NumPy step that was found, on a torus at 40%.

Usage: numpy_step.py REPEATS ROW...
A row is GRIDS,SIDE,GENERATIONS,DTYPE, and a dtype of `World` steps one of those in place of an array.
Prints a line for each row: the seconds that a call takes in NumPy, and in lifelab.
"""

import sys
import timeit
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from numpy_counts import neighbours, step

import lifelab

# NumPy's time does not depend on the cells, so on large grids it is scaled up from fewer generations.
MOST_CELL_STEPS = 1 << 26


def step_wide(grid: NDArray[Any]) -> NDArray[Any]:
    """In the array's own dtype throughout."""
    count = neighbours(grid)
    lives: NDArray[np.bool_] = (count == 3) | (count == 2) & (grid == 1)
    return lives.astype(grid.dtype)


def step_stack(grids: NDArray[np.uint8]) -> NDArray[np.uint8]:
    threes = grids + np.roll(grids, 1, 1) + np.roll(grids, -1, 1)
    lives: NDArray[np.bool_] = (
        (threes + np.roll(threes, 1, 2) + np.roll(threes, -1, 2) - grids) | grids
    ) == 3
    return lives.view(np.uint8)


def run(cells: NDArray[np.uint8], generations: int) -> NDArray[np.uint8]:
    once = step if cells.ndim == 2 else step_stack
    for _ in range(generations):
        cells = once(cells)
    return cells


def race(repeats: int, calls: list[Callable[[], object]]) -> list[float]:
    """The least time of each call. They take turns, of about three milliseconds each."""
    numbers = [max(1, int(0.003 / min(timeit.repeat(call, number=1, repeat=2)))) for call in calls]
    turns = list(zip(calls, numbers, strict=True))
    times = [[timeit.timeit(call, number=number) / number for call, number in turns] for _ in range(repeats)]
    return [min(column) for column in zip(*times, strict=True)]


def measure(repeats: int, grids: int, side: int, generations: int, dtype: str) -> tuple[float, float]:
    shape = (side, side) if grids == 1 else (grids, side, side)
    cells = (np.random.default_rng(side).random(shape, np.float32) < 0.4).view(np.uint8)
    timed = min(generations, max(1, MOST_CELL_STEPS // cells.size))
    numpy_call = (lambda: step(cells)) if (grids, generations) == (1, 1) else lambda: run(cells, timed)
    if dtype == "World":
        world = lifelab.World(cells)
        ours = world.copy().step(timed).to_array()
        calls = [numpy_call, lambda: world.step(generations)]
    elif dtype.endswith(" throughout"):
        given = cells.astype(dtype.split()[0])
        ours = lifelab.step(given)
        if not np.array_equal(ours, step_wide(given)):
            sys.exit(f"NumPy and lifelab differ in {dtype}")
        calls = [lambda: step_wide(given), lambda: lifelab.step(given)]
    else:
        given = cells.astype(dtype)
        ours = lifelab.step(given, timed)
        # NumPy too is faster in bytes, even with the two conversions.
        converting = (
            (lambda: run(given.astype(np.uint8), timed).astype(dtype)) if given.itemsize > 1 else None
        )
        calls = [converting or numpy_call, lambda: lifelab.step(given, generations)]
    if not np.array_equal(ours, run(cells, timed)):
        sys.exit(f"NumPy and lifelab differ on {shape} after {timed} generations")
    theirs, own = race(repeats, calls)
    return theirs * generations / timed, own


for row in sys.argv[2:]:
    grids, side, generations, dtype = row.split(",")
    print(*measure(int(sys.argv[1]), int(grids), int(side), int(generations), dtype))
