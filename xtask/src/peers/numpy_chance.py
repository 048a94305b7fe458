"""Life with a random mask in NumPy, on a torus at 50%.

Usage: numpy_chance.py SIDE GENERATIONS UPDATE_CHANCE NOISE
Prints the seconds that the steps take.
"""

import sys
import time

import numpy as np
from numpy_counts import step

side, generations, update_chance, noise = int(sys.argv[1]), int(sys.argv[2]), *map(float, sys.argv[3:])
random = np.random.Generator(np.random.SFC64(1))
draws = np.empty((side, side), np.float32)
grid = (random.random((side, side)) < 0.5).view(np.uint8)
start = time.perf_counter()
for _ in range(generations):
    changes = step(grid) ^ grid
    if update_chance < 1:
        changes &= random.random(out=draws, dtype=np.float32) < update_chance
    if noise > 0:
        changes ^= random.random(out=draws, dtype=np.float32) < noise
    grid ^= changes
print(time.perf_counter() - start)
