"""What several functions accept, and its translation to the command's words."""

import json
import operator
import os
from decimal import Decimal
from typing import Any, SupportsIndex, TypeAlias

Count: TypeAlias = SupportsIndex | float | str
"""A whole number from 0 up: 1000000, 1e6 or "2^20"."""

Shape: TypeAlias = SupportsIndex | tuple[SupportsIndex, SupportsIndex]
"""One side, or (rows, columns)."""

Rule: TypeAlias = str | os.PathLike[str]
"""A rule string, a name, or the path of a .rule file."""


def request(**fields: object) -> str:
    """A request to the library, as JSON. A field that is None has its default."""
    return json.dumps({name: _plain(value) for name, value in fields.items() if value is not None})


def _plain(value: Any) -> object:
    if isinstance(value, str | bool | float) or value is None:
        return value
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "item"):
        return _plain(value.item())
    # A larger JSON number would be rounded. Python limits the digits of an int's text, but not of a Decimal's.
    whole = operator.index(value)
    return whole if abs(whole) < 2**63 else str(Decimal(whole))


def rule_text(rule: Rule | None) -> str | None:
    if rule is not None and not isinstance(rule, str | os.PathLike):
        raise TypeError(f'a rule is text such as "B3/S23", or a path, not {rule!r}; make_rule writes one')
    return None if rule is None else os.fspath(rule)


def count_text(count: Count) -> str:
    if isinstance(count, float) and not count.is_integer():
        raise ValueError(f"a count is a whole number of cells; did you mean density={count}?")
    if isinstance(count, str):
        return count
    return str(int(count) if isinstance(count, float) else operator.index(count))


def amount_text(density: float | str | None, count: Count | None) -> str | None:
    """How full a random fill is."""
    if density is not None and count is not None:
        raise ValueError("give either a density or a count")
    if density is not None:
        return density_text(density)
    return None if count is None else count_text(count)


def chances(update_chance: float | str | None, noise: float | str | None) -> dict[str, str]:
    given = {"update_chance": update_chance, "noise": noise}
    return {name: density_text(share, "chance") for name, share in given.items() if share is not None}


def density_text(density: float | str, noun: str = "density") -> str:
    if isinstance(density, str) and "%" in density:
        return density
    if isinstance(density, str) or not 0 <= density <= 1:
        raise ValueError(
            f'a {noun} is from 0 to 1, as in 0.3, or a percentage, as in "30%"; {density!r} is not'
        )
    # Fifteen digits, so that 0.1 + 0.2 gives the same fills as 30% does.
    return f"{Decimal(f'{float(str(density)):.15g}').scaleb(2)}%"
