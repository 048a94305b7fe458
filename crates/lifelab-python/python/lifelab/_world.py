"""A pattern that is running."""

from __future__ import annotations

import json
import operator
import os
from collections.abc import Iterable, Iterator, Mapping
from collections.abc import Set as AbstractSet
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Literal, Protocol, SupportsIndex, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from lifelab import _native
from lifelab._arrays import as_numbers, as_states, as_whole, is_sparse
from lifelab._picture import Picture, Plot
from lifelab._results import Box, Fates, Identity, Outcome
from lifelab._values import Count, Rule, Shape, amount_text, chances, request, rule_text

if TYPE_CHECKING:
    from scipy.sparse import coo_array

PICKLE_VERSION = 1


class Sparse(Protocol):
    def tocoo(self, copy: bool = ...) -> Any: ...


Source: TypeAlias = "ArrayLike | Sparse | str | os.PathLike[str] | World"
Index: TypeAlias = SupportsIndex | slice
Window: TypeAlias = tuple[int, int, int, int]


class World:
    """Cells under a rule, on a finite grid or the infinite plane.

    `source` is one of these, or is left out for an empty world:

    - an array or a SciPy sparse matrix, which is a torus of its own shape unless `edges` says otherwise;
    - the path of a pattern file, a name from `patterns()` or an apgcode;
    - the text of a pattern, if it has several lines or ends as RLE does (see also `from_text`);
    - another world.

    `rule`, `shape` and `edges` override what the source says. `shape` is one side or `(rows, columns)`, and the
    cells are centred in it. `edges` is "wrap", "dead", "border", "infinite", "klein", "cross" or "sphere".
    With "border", the outermost cells of the grid itself stay dead.
    `engine`, `threads` and `memory` ("4G") never change a result.

    In each generation, a cell is updated with the chance `update_chance` (0.9 or "90%"), and then flipped with the
    chance `noise`. `seed` decides which cells. If you give none, a new one is kept as `seed`.

    In a file, `pick` chooses among several patterns, from 1. `stagger` names the rows of a hexagonal matrix
    that are drawn half a cell to the right, and `invert` reads a bitmap's white pixels as live. `pairs` says
    what the numbers are in a list of pairs without a header. `count_from` says how a list numbers a finite
    grid: its top-left cell is 0 or 1, or its centre is 0. `one_grid` reads a table as one grid, even if each
    row looks like a whole board. `ignore_scripts` opens a file whose LifeViewer script adds cells, without them.

    A cell is `world[row, column]`, counted from the top left of a finite grid. On the infinite plane,
    negative rows and columns are cells of their own.
    """

    __slots__ = ("_handle",)
    _handle: _native.Handle

    def __init__(
        self,
        source: Source | None = None,
        *,
        rule: Rule | None = None,
        shape: Shape | None = None,
        edges: str | None = None,
        update_chance: float | str | None = None,
        noise: float | str | None = None,
        seed: Count | None = None,
        pick: int | None = None,
        stagger: Literal["odd", "even"] | None = None,
        invert: bool = False,
        pairs: Literal["x,y", "row,col"] | None = None,
        count_from: Literal[0, 1, "centre"] | None = None,
        ignore_scripts: bool = False,
        one_grid: bool = False,
        engine: str | None = None,
        threads: int | None = None,
        memory: int | str | None = None,
    ) -> None:
        choices = {"pick": pick, "stagger": stagger, "pairs": pairs, "count_from": count_from}
        flags = {"invert": bool(invert), "ignore_scripts": bool(ignore_scripts), "one_grid": bool(one_grid)}
        machine = {"engine": engine, "threads": threads, "memory": memory}
        chance = chances(update_chance, noise) | {"seed": seed}
        asked = request(rule=rule_text(rule), edges=edges, **chance, **choices, **flags, **machine)
        self._handle = _start(_native.Setting(asked, shape, path_in(source)), source)

    @classmethod
    def from_text(cls, text: str, **options: Any) -> World:
        """A world from a pattern in any format that is text. `options` are those of `World`."""
        return cls(text.encode(), **options)

    @classmethod
    def from_cells(
        cls,
        cells: ArrayLike | Iterable[tuple[int, int]] | Mapping[tuple[int, int], int],
        states: ArrayLike = 1,
        *,
        rule: Rule | None = None,
        shape: Shape | None = None,
        edges: str | None = None,
        engine: str | None = None,
        threads: int | None = None,
        memory: int | str | None = None,
    ) -> World:
        """A world whose cells at these `(row, column)` pairs have `states`: one for all, or one for each.

        A dict gives the state of each pair itself. It is the infinite plane unless a `shape` is given. The
        cells keep their places either way.
        """
        asked = request(rule=rule_text(rule), edges=edges, engine=engine, threads=threads, memory=memory)
        setting = _native.Setting(asked, shape)
        if isinstance(cells, tuple) and len(cells) == 2 and isinstance(cells[0], np.ndarray):
            # With two live cells, what numpy.nonzero gives would pass for two pairs.
            raise ValueError("give (row, column) pairs, as numpy.argwhere does, not a tuple of arrays")
        if isinstance(cells, Mapping):
            states, cells = list(cells.values()), list(cells)
        positions = as_whole(list(cells) if isinstance(cells, AbstractSet | Iterator) else cells)
        if positions.size and positions.shape[1:] != (2,):
            raise ValueError(f"cells must be (row, column) pairs, but their shape is {positions.shape}")
        positions = positions.reshape(-1, 2)
        if np.shape(states) not in ((), (len(positions),)):
            raise ValueError(f"give one state, or one for each of the {len(positions)} cells")
        each = np.broadcast_to(as_numbers(states), len(positions))
        narrow = as_states(each, *setting.states, lambda index: positions[index[0]])
        if len(narrow) and narrow.min() != narrow.max():
            _refuse_conflicts(positions, narrow)
        return cls._around(setting.cells(positions, narrow, None))

    @classmethod
    def random(
        cls,
        shape: Shape | None = None,
        *,
        density: float | str | None = None,
        count: Count | None = None,
        seed: Count | None = None,
        rule: Rule | None = None,
        edges: str | None = None,
        update_chance: float | str | None = None,
        noise: float | str | None = None,
        engine: str | None = None,
        threads: int | None = None,
        memory: int | str | None = None,
    ) -> World:
        """A random fill: each cell alive with the chance `density` (0.3 or "30%"), or exactly `count` cells.

        The default is 50 cells on a 12×12 torus. With `edges="infinite"`, `shape` only sizes the fill. A
        seed gives the same cells on every machine and in the command. If you give none, a new one is kept as `seed`.
        """
        amount, chance = amount_text(density, count), chances(update_chance, noise)
        machine = {"engine": engine, "threads": threads, "memory": memory}
        asked = request(random=amount, seed=seed, rule=rule_text(rule), edges=edges, **chance, **machine)
        return cls._around(_native.Setting(asked, shape).open())

    @classmethod
    def _around(cls, handle: _native.Handle) -> World:
        world = cls.__new__(cls)
        world._handle = handle
        return world

    def step(self, generations: Count = 1) -> World:
        """Advance by `generations`, and return this world. After Ctrl-C it is at the generation that it reached."""
        self._handle.step(generations)
        return self

    def history(self, generations: Count, *, every: Count = 1) -> NDArray[np.uint8]:
        """The cells now and at `every` step of the next `generations`, with the shape (grids, rows, columns).

        The world is not changed. On the infinite plane, each grid shows the smallest box that holds them all.
        """
        return self._handle.history(request(generations=generations, every=every))

    def settle(self, limit: Count = 100_000) -> Outcome:
        """Run until it dies out, stands still, repeats, settles or is proved to grow, for at most `limit` generations.

        A world that died out or settled stops at the generation `outcome.since`. One that repeats or grows stops
        one period later. After Ctrl-C it is as it was before the call.
        """
        report, text = self._handle.settle(limit)
        run = _parsed(report)
        return Outcome(**run["outcome"], objects=run["objects"], text=text)

    @property
    def generation(self) -> int:
        """The number of steps since generation 0."""
        return self._handle.generation()

    @property
    def population(self) -> int:
        """The number of cells not in state 0, or under a History rule the number of live ones."""
        return self._handle.population()

    @property
    def bounding_box(self) -> Box | None:
        """The smallest box around the cells that `population` counts, if there are any."""
        window = self._handle.bounding_box()
        return None if window is None else Box(*window)

    @property
    def shape(self) -> tuple[int | None, int | None]:
        """The grid's numbers of rows and columns. An infinite side is None."""
        return self._handle.shape

    @property
    def edges(self) -> str:
        """The kind of edges, such as "wrap", "dead" or "infinite"."""
        return self._handle.edges

    @property
    def rule(self) -> str:
        """The rule in canonical form, without its grid."""
        return self._handle.states[0]

    @property
    def seed(self) -> int | None:
        """The seed, if the world began as a random fill or runs with chance."""
        return self._handle.seed

    @property
    def engine(self) -> str:
        """The name of the engine that is in use."""
        return self._handle.engine()

    @property
    def inverted(self) -> bool:
        """Whether a B0 rule has made the infinite background alive. The cells shown as 1 are then dead."""
        return self._handle.background()

    def to_array(self, window: Window | None = None) -> NDArray[np.uint8]:
        """A copy of the cells in `(top, left, height, width)`: by default a finite grid, or else the pattern."""
        return self._handle.window(self._handle.extent() if window is None else window)

    def to_sparse(self) -> coo_array[np.uint8, tuple[int, int]]:
        """What `to_array()` gives, as a SciPy sparse array."""
        from scipy.sparse import coo_array

        top, left, height, width = self._handle.extent()
        rows, columns, states = self._handle.cells(top, left).T
        return coo_array((states.astype(np.uint8), (rows, columns)), shape=(height, width))

    def cells(self) -> NDArray[np.int64]:
        """A `(row, column)` pair for each cell not in state 0, in reading order."""
        return np.ascontiguousarray(self._handle.cells(0, 0)[:, :2])

    def neighbour_counts(self) -> NDArray[np.int64]:
        """Each cell's number of live neighbours: `fates().counts`."""
        return self._handle.fates(False)[1]

    def fates(self) -> Fates:
        """The counts, births, deaths and survivals of the next step, on a finite grid or around the pattern."""
        window, counts, masks = self._handle.fates(True)
        return Fates(Box(*window), counts, *masks)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a world's cells can only be had as a copy")
        return np.asarray(self.to_array(), dtype)

    @overload
    def __getitem__(self, key: tuple[SupportsIndex, SupportsIndex]) -> int: ...
    @overload
    def __getitem__(self, key: tuple[slice, Index] | tuple[Index, slice]) -> NDArray[np.uint8]: ...
    def __getitem__(self, key: tuple[Index, Index]) -> int | NDArray[np.uint8]:
        """One cell's state, or for slices a copy of a window."""
        rows, columns = self._select(key)
        if isinstance(rows, int) and isinstance(columns, int):
            return self._handle.get(rows, columns)
        window, inside = _window_around(rows, columns)
        return self._handle.window(window)[inside]

    def __setitem__(self, key: tuple[Index, Index], value: ArrayLike) -> None:
        """Set one cell, or a window to a state or an array."""
        rows, columns = self._select(key)
        rule, states = self._handle.states
        is_state = isinstance(value, int) and 0 <= value < states
        narrow = value if is_state else as_states(as_numbers(value), rule, states)
        if isinstance(rows, int) and isinstance(columns, int):
            return self._handle.set(rows, columns, operator.index(narrow))  # type: ignore[arg-type]
        window, inside = _window_around(rows, columns)
        if is_state and value == 0 and all(isinstance(part, int) or abs(part.step) == 1 for part in inside):
            return self._handle.clear(window)
        cells = self._handle.window(window)
        cells[inside] = narrow
        if cells.size:
            self._handle.set_window(window[0], window[1], cells)

    def _select(self, key: tuple[Index, Index]) -> tuple[int | range, int | range]:
        if not isinstance(key, tuple) or len(key) != 2:
            raise TypeError("a world is indexed [row, column], each by an integer or a slice")
        height, width = self._handle.shape
        return self._along(0, key[0], height), self._along(1, key[1], width)

    def _along(self, axis: int, index: Index, side: int | None) -> int | range:
        if not isinstance(index, slice):
            at = operator.index(index)
            if side is not None and not -side <= at < side:
                raise IndexError(f"{('row', 'column')[axis]} {at} does not lie within the grid's {side}")
            return at if side is None else at % side
        if side is not None:
            return range(side)[index]
        start, stop, step = index.start, index.stop, 1 if index.step is None else index.step
        if start is None or stop is None:
            first, length = self._handle.extent()[axis::2]
            ends = (first, first + length) if step > 0 else (first + length - 1, first - 1)
            start, stop = ends[0] if start is None else start, ends[1] if stop is None else stop
        return range(start, stop, step)

    def paste(self, pattern: Source, at: tuple[int, int] = (0, 0)) -> World:
        """Add a pattern to this world, and return this world. The pattern's dead cells change nothing.

        `pattern` is whatever `World` takes. The top-left cell of its `to_array()` lands on `(row, column)`.
        """
        is_array = not isinstance(pattern, str | bytes | os.PathLike | World)
        if isinstance(pattern, World):
            handle = pattern._handle
        else:
            handle = _start(_native.Setting.like(self._handle, is_array, path_in(pattern)), pattern)
        top, left = (0, 0) if is_array else handle.extent()[:2]
        self._handle.paste(handle, operator.index(at[0]) - top, operator.index(at[1]) - left)
        return self

    def shifted(self, rows: int, columns: int) -> World:
        """A copy with the cells moved down and right. On a torus they wrap round."""
        return self._around(self._handle.shifted(rows, columns))

    def rotated(self, degrees: int = 90) -> World:
        """A copy turned clockwise. A finite grid turns with its cells; on the plane, the top left stays."""
        return self._around(self._handle.converted(request(rotate=degrees)))

    def flipped(self, way: Literal["left-right", "top-bottom"] = "left-right") -> World:
        """A copy in which left and right change places, or top and bottom."""
        return self._around(self._handle.converted(request(flip=way)))

    def trimmed(self) -> World:
        """A copy of the cells on the infinite plane, with their top left at `[0, 0]`."""
        return self._around(self._handle.converted(request(trim=True)))

    def _combined(self, other: World, sign: str) -> World:
        if not isinstance(other, World):
            return NotImplemented
        return self._around(self._handle.combined(other._handle, sign))

    def __or__(self, other: World) -> World:
        """The union: the cells of both worlds, under this one's rule and on its grid."""
        return self._combined(other, "|")

    def __and__(self, other: World) -> World:
        """The intersection: this world's cells at the places where the other has cells."""
        return self._combined(other, "&")

    def __xor__(self, other: World) -> World:
        """The cells that are in exactly one of the two worlds."""
        return self._combined(other, "^")

    def __sub__(self, other: World) -> World:
        """The difference: this world's cells at the places where the other has none."""
        return self._combined(other, "-")

    def __eq__(self, other: object) -> bool:
        """Whether the cells, their places, the rule and the grid are the same. The generations may differ."""
        return self._handle.equals(other._handle) if isinstance(other, World) else NotImplemented

    def copy(self) -> World:
        """A copy, which can be stepped and edited independently."""
        return self._around(self._handle.copy())

    def __copy__(self) -> World:
        return self.copy()

    def __deepcopy__(self, memo: object) -> World:
        return self.copy()

    def __getstate__(self) -> tuple[Any, ...]:
        return (PICKLE_VERSION, self._handle.pickled(), self.seed, *self._handle.choices())

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        if state[0] != PICKLE_VERSION:
            raise ValueError(f"this world was pickled in version {state[0]} of the layout; upgrade lifelab")
        _, cells, seed, engine, threads = state
        self._handle = _native.Setting(request(engine=engine, threads=threads)).unpickle(cells, seed)

    def to_text(self, format: str = "rle") -> str:
        """The pattern as "rle", "cells", "mc", "lif", "apgcode", "csv" or "xy"."""
        return self._handle.written(format)

    def save(
        self, path: str | os.PathLike[str], format: str | None = None, *, overwrite: bool = False
    ) -> None:
        """Write a file in the format that its name ends in, or in `format`. A failure leaves an older one whole.

        The formats are the command's. A .png or .svg is a picture, and a .gif an animation. A warning names
        whatever the format drops. A file is not replaced if that would lose what a person wrote in it, such as
        the prose around its pattern, unless `overwrite` is true.
        """
        self._handle.save(os.path.expanduser(path), request(format=format, overwrite=bool(overwrite)))

    def picture(
        self,
        *,
        look: str | None = None,
        cell_size: float | None = None,
        width: int | None = None,
        window: Window | None = None,
        grid_lines: bool | None = None,
        counts: bool = False,
        title: str | None = None,
        legend: bool = True,
        format: Literal["png", "svg"] = "png",
    ) -> Picture:
        """A picture of a finite grid, of the pattern on the plane, or of `(top, left, height, width)`.

        `look` is "dark", "light", "age", "changes", "yellow" or "dots". `cell_size` and `width` are in pixels.
        `counts` writes each cell's number of neighbours. `title` may hold {generation}, {population} and {rule}.
        The looks "age" and "changes" have a key to their colours, unless `legend` is false. Under a rule such as "W30",
        a world of one row is shown with a row for each generation that it has been through.
        """
        if format not in ("png", "svg"):
            raise ValueError(f'invalid value "{format}" for format; possible values: png, svg')
        style = {
            "look": look,
            "grid_lines": grid_lines,
            "counts": bool(counts),
            "title": title,
            "no_legend": not legend,
        }
        view = {"cell_size": cell_size, "pixels": width, "region": self._region(window)}
        return Picture(format, self._handle.picture(request(format=format, **style, **view)))

    def animation(
        self,
        generations: Count | None = None,
        *,
        every: Count | None = None,
        rate: float | None = None,
        follow: bool = False,
        look: str | None = None,
        cell_size: float | None = None,
        width: int | None = None,
        window: Window | None = None,
        grid_lines: bool | None = None,
        counts: bool = False,
        title: str | None = None,
        legend: bool = True,
    ) -> Picture:
        """A GIF of the next `generations`, or by default until it settles. The world is not changed.

        `every` is the generations between frames, and `rate` the frames a second. `follow` moves the view with
        the pattern. The rest is as for `picture`.
        """
        timing = {"generations": generations, "frame_step": every, "frame_rate": rate, "follow": bool(follow)}
        style = {
            "look": look,
            "grid_lines": grid_lines,
            "counts": bool(counts),
            "title": title,
            "no_legend": not legend,
        }
        view = {"cell_size": cell_size, "pixels": width, "region": self._region(window)}
        return Picture("gif", self._handle.call("draw", request(format="gif", **timing, **style, **view))[2])

    def plot(
        self,
        generations: Count,
        *,
        title: str | None = None,
        log_axes: Literal["x", "y", "both"] | None = None,
    ) -> Plot:
        """A chart of the population over the next `generations`. The world is not changed."""
        return Plot._of(self._handle.plot(generations, request(plot_title=title, log_axes=log_axes)))

    def _region(self, window: Window | None) -> str | None:
        """A window as a request gives it, counted from the centre of the grid."""
        if window is None:
            return None
        (top, left, height, width), (rows, columns) = map(operator.index, window), self.shape
        return f"{left - (columns or 0) // 2},{top - (rows or 0) // 2},{width},{height}"

    def _repr_png_(self) -> bytes:
        return self.picture().data

    def __repr__(self) -> str:
        grid = "infinite plane" if self.edges == "infinite" else f"shape {self.shape}, edges {self.edges}"
        seed = "" if self.seed is None else f", seed {self.seed}"
        state = f"generation {self.generation}, population {self.population}"
        return f"<World {self.rule}, {grid}, {state}{seed}>"


def history(source: Source, generations: Count, *, every: Count = 1, **options: Any) -> NDArray[np.uint8]:
    """A start and `every` step of the next `generations`, with the shape (grids, rows, columns).

    `source` and `options` are those of `World`.
    """
    return World(source, **options).history(generations, every=every)


def identify(
    source: Source, *, limit: Count | None = None, period: Count | None = None, **options: Any
) -> Identity:
    """Say what a pattern is, by running a copy for at most `limit` generations.

    The default is 20 times the pattern's longer side, from 100,000 to 50,000,000.
    With `period`, it only checks whether the pattern is back after that many generations, and `limit` is not used.
    `source` and `options` are those of `World`, except that an array lies on the infinite plane by default.
    """
    names_grid = options.get("shape") is not None or ":" in (rule_text(options.get("rule")) or "")
    if not isinstance(source, str | bytes | os.PathLike | World) and not names_grid:
        options["edges"] = options.get("edges") or "infinite"
    world = source if isinstance(source, World) and not options else World(source, **options)
    report, text, _ = world._handle.call("identify", request(generations=limit, period=period))
    fields = _parsed(report) | {"seed": world.seed}
    if fields["kind"] == "unknown" and period is None:
        text = f"{text}\nTo run it for longer, give a larger limit=.\n"
    return Identity(text=text, **fields)


def _parsed(report: str) -> Any:
    """Python limits the digits of an int's text, but not of a Decimal's."""
    return json.loads(report, parse_int=lambda digits: int(Decimal(digits)))


def path_in(source: object) -> str | None:
    """The path or name that a source is, unless it is a pattern's own text or no text at all."""
    is_text = isinstance(source, str) and ("\n" in source or source.rstrip().endswith("!"))
    return os.path.expanduser(source) if isinstance(source, str | os.PathLike) and not is_text else None


def _start(setting: _native.Setting, source: Source | None) -> _native.Handle:
    if path_in(source) is not None:
        return setting.open()
    if isinstance(source, str | bytes):
        return setting.open(source.encode() if isinstance(source, str) else source)
    if setting.has_reading:
        raise ValueError("pick, pairs and the other options for reading apply only to a file or a text")
    if isinstance(source, AbstractSet | Mapping) and not is_sparse(source):
        raise TypeError("for the coordinates of cells, use World.from_cells")
    if source is None:
        return setting.cells(np.empty((0, 2), np.int64), np.empty(0, np.uint8), None)
    return setting.adopt(source._handle) if isinstance(source, World) else _from_numbers(setting, source)


def _from_numbers(setting: _native.Setting, source: Any) -> _native.Handle:
    array = source if is_sparse(source) else as_numbers(source)
    if array.ndim != 2:
        raise ValueError(
            f"a world has rows and columns, but the array's shape is {array.shape}; one row is [row]"
        )
    if not is_sparse(source):
        return setting.matrix(as_states(array, *setting.states))
    matrix = source.tocoo(copy=True)
    matrix.sum_duplicates()
    positions = as_whole(np.column_stack([matrix.row, matrix.col]))
    states = as_states(as_numbers(matrix.data), *setting.states, lambda index: positions[index[0]])
    return setting.cells(positions, states, matrix.shape)


def _refuse_conflicts(positions: NDArray[np.int64], states: NDArray[np.uint8]) -> None:
    order = np.lexsort(positions.T)
    positions, states = positions[order], states[order]
    clashes = (positions[1:] == positions[:-1]).all(axis=1) & (states[1:] != states[:-1])
    if clashes.any():
        raise ValueError(f"the cell {positions[clashes.argmax()].tolist()} is given two different states")


def _window_around(rows: int | range, columns: int | range) -> tuple[Window, tuple[int | slice, ...]]:
    """The least window that holds a selection, and the index that picks the selection out of it."""

    def span(chosen: int | range) -> tuple[int, int, int | slice]:
        if isinstance(chosen, int):
            return chosen, 1, 0
        first, last = sorted((chosen[0], chosen[-1])) if chosen else (0, -1)
        return first, last + 1 - first, slice(None, None, chosen.step)

    (top, height, down), (left, width, across) = span(rows), span(columns)
    return (top, left, height, width), (down, across)
