"""Any array of numbers as states, exactly or not at all."""

import io
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifelab import _native
from lifelab._values import Rule, request, rule_text


def is_sparse(values: object) -> bool:
    """Whether it is one of SciPy's sparse arrays or matrices, which is known without importing SciPy."""
    return hasattr(values, "tocoo")


def as_numbers(values: ArrayLike) -> NDArray[Any]:
    if np.ma.is_masked(values):
        raise ValueError("a masked cell has no state; fill the mask first, as with array.filled(0)")
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"cells must be booleans, integers or floats, not {array.dtype.name}")
    return array


def as_file(values: Any) -> bytes:
    """What a .npy file of one grid would hold."""
    array, file = as_numbers(values.toarray() if is_sparse(values) else values), io.BytesIO()
    if array.ndim != 2:
        raise ValueError(f"a grid has rows and columns, but the array's shape is {array.shape}")
    np.save(file, array)
    return file.getvalue()


def as_states(
    array: NDArray[Any], rule: str, states: int, place: Callable[[Sequence[int]], Sequence[int]] = list
) -> NDArray[np.uint8]:
    """The values as bytes, row by row. `place` turns the index of a bad value into the one to report."""
    with np.errstate(invalid="ignore"):
        narrow = array.astype(np.uint8, order="C", copy=False)
    if array.dtype.kind == "b" or array.size == 0:
        return narrow
    if narrow.max() >= states or (array.dtype != np.uint8 and not np.array_equal(narrow, array)):
        index = np.unravel_index(np.argmax((narrow != array) | (narrow > states - 1)), array.shape)
        position = [int(at) for at in place([int(at) for at in index])]
        value = f"the value {array[index]!s}" + (f" at {position}" if position else "")
        raise ValueError(f"{value} is no state of the rule {rule}, which only has states 0 to {states - 1}")
    return narrow


def as_whole(values: object) -> NDArray[np.int64]:
    array = np.asarray(values)
    if array.dtype.kind in "iuf":
        with np.errstate(invalid="ignore"):
            whole = array.astype(np.int64, order="C")
        is_near = array.size == 0 or -(2**61) < whole.min() <= whole.max() < 2**61
        if is_near and np.array_equal(whole, array):
            return whole
    raise ValueError("rows and columns must be whole numbers between -2^61 and 2^61")


def convert_and_step(
    cells: ArrayLike, generations: int, rule: Rule | None, edges: str | None, threads: int | None
) -> NDArray[Any]:
    """What `step` does with cells or a rule that it cannot take as they are, or with a bad value."""
    if is_sparse(cells) or isinstance(cells, str) or hasattr(cells, "settle"):
        raise TypeError("step takes a dense array; for anything else, use World(cells).step(generations)")
    array = as_numbers(cells)
    if array.ndim < 2:
        raise ValueError(
            f"cells must have rows and columns, but their shape is {array.shape}; one row is [row]"
        )
    rule = rule_text(rule)
    name, states = _native.Setting(request(rule=rule)).states
    later = _native.step(as_states(array, name, states), generations, rule=rule, edges=edges, threads=threads)
    holds_states = np.array(states - 1).astype(array.dtype) == states - 1
    return later.astype(array.dtype, copy=False) if holds_states else later
