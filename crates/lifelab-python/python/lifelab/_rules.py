"""Rules for those who know no notation."""

import json
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifelab import _native
from lifelab._values import count_text, request

MOST_STATES = 5


def make_rule(
    birth: Iterable[int] | Callable[[NDArray[np.int64]], Any] | None = None,
    survive: Iterable[int] | None = None,
    *,
    lattice: str | None = None,
    neighbourhood: str | None = None,
    states: int = 2,
) -> str:
    """A rule, from its counts of live neighbours or from a function. Every `rule=` takes the result.

    `lattice` is "square", "hexagonal" or "triangular". `neighbourhood` is a picture in text, with o for each
    neighbour and + for the cell. What is left out is as in a good rule for the lattice.

    A function is given a 3×3 array with the cell at [1, 1], and returns the cell's next state. It is called once
    for every such array of up to 5 `states`, and never again. On hexagons, [0, 2] and [2, 0] are always 0.

    >>> make_rule(lambda cells: cells.sum() == 3 or cells[1, 1] and cells.sum() == 4)
    'B3/S23'
    """
    if callable(birth):
        if survive is not None or neighbourhood is not None:
            raise ValueError("a function is the whole rule, so leave out survive= and neighbourhood=")
        parts = request(
            table={"states": states, "results": _tabulated(birth, states, lattice)}, lattice=lattice
        )
    elif states != 2:
        raise ValueError('states= is for a function; with counts, write a rule such as "B2/S/C3"')
    else:
        births, survivals = (
            None if given is None else ",".join(map(count_text, given)) or "none"
            for given in (birth, survive)
        )
        parts = request(birth=births, survive=survivals, lattice=lattice, neighbourhood=neighbourhood)
    report = json.loads(_native.call("rule", parts))
    return str(report.get("file", report["rule"]))


def _tabulated(function: Callable[[NDArray[np.int64]], Any], states: int, lattice: str | None) -> list[int]:
    if states not in range(2, MOST_STATES + 1):
        raise ValueError(f"a function's rule has from 2 to {MOST_STATES} states, not {states}")
    squares = np.indices((states,) * 9, np.uint8).reshape(9, -1).T.reshape(-1, 3, 3)
    if lattice is not None and lattice.lower().startswith("hex"):
        squares[:, [0, 2], [2, 0]] = 0
    results = []
    for square in squares:
        result = function(square.astype(np.int64))
        if np.ndim(result) != 0 or result not in range(states):
            raise ValueError(
                f"the function gives {result!r} for {square.tolist()}, but a state is from 0 to {states - 1}"
            )
        results.append(int(result))
    return results
