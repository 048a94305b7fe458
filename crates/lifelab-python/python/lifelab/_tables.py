"""Results with many rows."""

import html
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

SHOWN_ROWS = 10


class Table(dict[str, NDArray[Any]]):
    """Columns by name, each a NumPy array, so that `pandas.DataFrame(table)` just works.

    A missing value is NaN among numbers, and otherwise None.
    """

    @property
    def rows(self) -> int:
        """The number of rows."""
        return len(next(iter(self.values()), ()))

    def _head(self) -> list[list[str]]:
        """The names, and the first rows."""
        shown = range(min(self.rows, SHOWN_ROWS))
        return [list(self), *([_shown(column[row]) for column in self.values()] for row in shown)]

    def __repr__(self) -> str:
        head = self._head()
        widths = [max(map(len, column)) for column in zip(*head, strict=True)]
        lines = ("  ".join(map(str.rjust, line, widths)) for line in head)
        return "\n".join([*lines, f"[{self.rows:,} rows]"])

    def _repr_html_(self) -> str:
        names, *rows = ([html.escape(text) for text in line] for line in self._head())
        cells = (f"<td>{'</td><td>'.join(row)}</td>" for row in rows)
        lines = [f"<th>{'</th><th>'.join(names)}</th>", *cells]
        return f"<table><tr>{'</tr><tr>'.join(lines)}</tr></table><p>{self.rows:,} rows</p>"


def listed(name: str, values: Any) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        return [] if values is None else [values]
    if items := list(values):
        return items
    raise ValueError(f"the list for {name} is empty, so there is nothing to run")


def flattened(fields: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """One level of names, as in `lifespan_median`. An interval becomes its `low` and its `high`."""
    flat: dict[str, Any] = {}
    for name, value in fields.items():
        parts = dict(zip(("low", "high"), value, strict=True)) if isinstance(value, list) else value
        flat |= flattened(parts, f"{prefix}{name}_") if isinstance(parts, dict) else {prefix + name: value}
    return flat


def table(rows: Sequence[Mapping[str, Any]], names: Iterable[str] | None = None) -> Table:
    names = names or (rows[0] if rows else ())
    return Table({name: column([row[name] for row in rows]) for name in names})


def column(values: Sequence[Any]) -> NDArray[Any]:
    kinds = set(map(type, values))
    if kinds - {type(None)} and kinds <= {int, float, type(None)}:
        return np.array(values, np.int64 if kinds == {int} else np.float64)
    return np.fromiter(values, object, len(values))


def _shown(value: object) -> str:
    text = f"{value:.6g}" if isinstance(value, float) else str(value)
    return text if len(text) <= 40 else f"{text[:39]}…"
