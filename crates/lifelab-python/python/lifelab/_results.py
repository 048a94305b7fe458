"""The small values that a world gives back."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Box(NamedTuple):
    """A rectangle of cells: its first row and column, and its numbers of rows and columns."""

    top: int
    left: int
    height: int
    width: int


@dataclass(frozen=True, eq=False)
class Fates:
    """What the next step does to each cell of `box`."""

    box: Box
    counts: NDArray[np.int64]
    births: NDArray[np.bool_]
    deaths: NDArray[np.bool_]
    survivals: NDArray[np.bool_]


@dataclass(frozen=True)
class Outcome:
    """What a world was proved to become. Printed, it is a sentence.

    `kind` is "extinct", "still", "periodic", "moving", "settled" (parts that never meet again), "growing" (as a
    gun does), or "running" if nothing was proved. `since` is the first generation of that behaviour. In a `period`
    the cells move `dx` columns right and `dy` rows down. `objects` counts what is left, by apgcode.
    """

    kind: str
    since: int | None
    period: int | None
    dx: int | None
    dy: int | None
    objects: dict[str, int] | None
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Identity:
    """What a pattern is, with the fields of `lifelab identify --json`. Printed, it is that command's report.

    `kind` is "still life", "oscillator", "spaceship", "gun", "rake" and so on. It is "transient" for a
    pattern that only `becomes` one of those, at the generation `since`. What does not apply is None.
    """

    name: str | None
    kind: str
    becomes: str | None
    since: int | None
    period: int | None
    dx: int | None
    dy: int | None
    speed: str | None
    apgcode: str | None
    rule: str
    seed: int | None
    population: dict[str, int] | None
    heat: float | None
    volatility: float | None
    symmetry: str | None
    rules: dict[str, str] | None
    objects: dict[str, int] | None
    other_cells: int | None
    growth: dict[str, Any] | None
    growth_exponent: float | None
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text
