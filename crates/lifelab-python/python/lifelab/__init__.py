"""Conway's Game of Life and its relatives: NumPy in, NumPy out.

`step` advances an array. A `World` holds a pattern on a finite grid or the infinite plane. `identify`,
`batch`, `census` and `explore` run experiments, whose results go straight into a pandas DataFrame. `check` marks
your own Life function, and `bench` times it.

>>> import lifelab
>>> lifelab.step([[0, 0, 0], [1, 1, 1], [0, 0, 0]], edges="dead").tolist()
[[0, 1, 0], [0, 1, 0], [0, 1, 0]]
>>> lifelab.World("r-pentomino").step(1103).population
116
"""

from lifelab._classroom import Mark, Timings, bench, check, check_all, exercises
from lifelab._experiments import Batch, Census, Search, batch, census, explore, patterns
from lifelab._native import __version__, step
from lifelab._picture import Picture, Plot
from lifelab._results import Box, Fates, Identity, Outcome
from lifelab._rules import make_rule
from lifelab._tables import Table
from lifelab._world import World, history, identify

__all__ = [
    "Batch",
    "Box",
    "Census",
    "Fates",
    "Identity",
    "Mark",
    "Outcome",
    "Picture",
    "Plot",
    "Search",
    "Table",
    "Timings",
    "World",
    "__version__",
    "batch",
    "bench",
    "census",
    "check",
    "check_all",
    "exercises",
    "explore",
    "history",
    "identify",
    "make_rule",
    "patterns",
    "step",
]

# Pickles name a class by its module, and must outlive any change to the private ones.
for _public in (
    Batch,
    Box,
    Census,
    Fates,
    Identity,
    Mark,
    Outcome,
    Picture,
    Plot,
    Search,
    Table,
    Timings,
    World,
):
    _public.__module__ = __name__
