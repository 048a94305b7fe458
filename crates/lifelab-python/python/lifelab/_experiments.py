"""Experiments and lists, whose results are tables."""

import html
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifelab import _native
from lifelab._picture import Picture
from lifelab._values import Count, Rule, Shape, count_text, density_text, request, rule_text
from lifelab._world import World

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


class Batch(Table):
    """A row for each run, with the columns of `lifelab batch --output`."""

    seed: int
    """The seed of the whole batch."""
    summary: Table
    """A row for each condition: its outcomes, and the quartiles, mean and 95% intervals of its runs."""
    series: Table | None
    """If it was asked for, the `population` at each `generation` of each `run`, which is a row's number.

    A run that has ended continues with its proved cycle, until the longest run has ended.
    """
    plot: Picture
    """The summary as a chart."""


class Census(Table):
    """A row for each kind of object, commonest first: `apgcode`, `name`, `count`, `per_soup`, `first_soup`."""

    seed: int
    soups: int
    unfinished: dict[str, int]
    """How many soups left nothing to count, by the reason."""
    longest_lived: Table
    plot: Picture
    _plan: tuple[str, int, tuple[int, int], str]

    def soup(self, number: int) -> World:
        """The soup of this number, before its first step."""
        rule, seed, shape, symmetry = self._plan
        return World._around(_native.soup(number, request(rule=rule, seed=seed, symmetry=symmetry), shape))


class Search(Table):
    """A row for each of the best rules, with its measures and the apgcodes of what was found in it."""

    seed: int
    classes: dict[str, int]
    """How many rules are of each class."""
    measured: Table
    """A row for every rule of the first pass."""
    named: Table
    """The rules that have names, with their ranks if they have any."""
    plot: Picture


def batch(
    shape: Shape | Iterable[Shape] = 12,
    *,
    density: float | str | Iterable[float | str] | None = None,
    count: Count | Iterable[Count] | None = None,
    rule: Rule | Iterable[Rule] | None = None,
    edges: str | Iterable[str] | None = None,
    replicates: Count = 100,
    seed: Count | None = None,
    limit: Count = 100_000,
    series: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
) -> Batch:
    """Run many random fills to their end, `replicates` of them for every combination of the values given.

    The values are as for `World.random`, and each may be a list. A tuple is one shape. A run with no outcome
    by the generation `limit` is censored. `World.random` with a row's values and seed is that run's start.
    """
    amounts = [*map(count_text, _listed("count", count)), *map(density_text, _listed("density", density))]
    shapes = [shape] if isinstance(shape, tuple) else _listed("shape", shape)
    rules = [rule_text(each) or "" for each in _listed("rule", rule)]
    conditions = {"amounts": amounts, "rules": rules, "edges": _listed("edges", edges)}
    each = {"replicates": replicates, "seed": seed, "limit": limit, "series": series}
    settings = request(**conditions, **each, threads=threads, memory=memory)
    text, plot, kinds, fields, populations = _native.batch(settings, shapes)
    report = json.loads(text)
    summary = _table([_flattened(condition) for condition in report["conditions"]])
    columns = fields.reshape(-1, 9).T.copy()
    condition, replicate, seeds, kind, lifespan, period, generations, first, last = columns
    parameters = ("rule", "width", "height", "edges", "random", "density")
    runs = Batch(
        {name: summary[name][condition] for name in parameters},
        replicate=replicate,
        seed=seeds,
        limit=np.full(len(kind), report["limit"]),
        outcome=np.array(kinds, object)[kind],
        censored=lifespan < 0,
        lifespan=np.where(lifespan < 0, np.nan, lifespan),
        period=np.where(period < 0, np.nan, period),
        generations=generations,
        first_population=first,
        last_population=last,
    )
    runs.seed, runs.summary, runs.series = report["seed"], summary, None
    runs.plot = Picture("svg", plot.encode())
    if series:
        run, generation = np.divmod(np.arange(len(populations)), generations.max() + 1)
        runs.series = Table(run=run, generation=generation, population=populations)
    return runs


def census(
    soups: Count = 10_000,
    *,
    rule: Rule | None = None,
    seed: Count | None = None,
    shape: Shape = 16,
    symmetry: str = "C1",
    threads: int | None = None,
    memory: int | str | None = None,
) -> Census:
    """Run many random soups on the infinite plane to their end, and count the objects that they leave.

    `shape` is the size of a soup. A `symmetry`, named as in apgsearch, may double its sides.
    """
    rule = rule_text(rule)
    settings = request(soups=soups, rule=rule, seed=seed, symmetry=symmetry, threads=threads, memory=memory)
    text, plot = _native.census(settings, shape)
    report = json.loads(text)
    codes = list(report["objects"])
    counts = np.array(list(report["objects"].values()), np.int64)
    objects = Census(
        apgcode=np.array(codes, object),
        name=np.array([report["names"].get(code) for code in codes], object),
        count=counts,
        per_soup=counts / max(report["soups"], 1),
        first_soup=np.array([report["samples"][code] for code in codes], np.int64),
    )
    objects.seed, objects.soups, objects.unfinished = report["seed"], report["soups"], report["unfinished"]
    objects.longest_lived = _table(report["longest_lived"], ["soup", "lifespan"])
    objects.plot, size = Picture("svg", plot.encode()), report["size"]
    objects._plan = (rule or report["rule"], objects.seed, (size["height"], size["width"]), symmetry)
    return objects


def explore(
    lattice: str = "square",
    *,
    sample: Count = 131_072,
    shortlist: Count = 2_000,
    soups: Count = 32,
    sift: Count | None = None,
    top: Count = 20,
    seed: Count | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
) -> Search:
    """Search the birth/survival rules of "square", "hexagonal" or "triangular" cells for interesting ones.

    A first pass measures a `sample` of rules. A second pass takes the `shortlist` most promising rules, and
    runs `soups` soups and `sift` smaller ones in each. The `top` rules of the ranking are returned.
    """
    passes = {"sample": sample, "shortlist": shortlist, "soups": soups, "sift": sift, "top": top}
    settings = request(lattice=lattice, **passes, seed=seed, threads=threads, memory=memory)
    text, plot, measured = _native.explore(settings)
    report = json.loads(text)
    measures = ["class", "spread", "density", "activity", "mobility"]
    names = ["rank", "rule", "name", *measures, "spaceships", "oscillators"]
    for entry in report["ranking"] + report["named"]:
        for kind in ("spaceships", "oscillators"):
            entry[kind] = entry[kind] and [found["apgcode"] for found in entry[kind]]
    best = Search(_table(report["ranking"], names))
    best.seed, best.classes, best.named = report["seed"], report["classes"], _table(report["named"], names)
    best.measured = Table(zip(["rule", *measures], map(_column, zip(*measured, strict=True)), strict=True))
    best.plot = Picture("svg", plot.encode())
    return best


def patterns(query: str = "") -> Table:
    """The built-in patterns that match every word of `query`. `World` takes any of their names."""
    return _table(json.loads(_native.call("library", request(query=query))))


def make_rule(
    birth: Iterable[int] | None = None,
    survive: Iterable[int] | None = None,
    *,
    lattice: str | None = None,
    neighbourhood: str | None = None,
) -> str:
    """The string of the rule with these counts of live neighbours, for those who know no notation.

    `lattice` is "square", "hexagonal" or "triangular". `neighbourhood` is a picture in text, with o for each
    neighbour and + for the cell. What is left out is as in a good rule for the lattice.
    """
    births, survivals = (
        None if given is None else ",".join(map(count_text, given)) or "none" for given in (birth, survive)
    )
    parts = request(birth=births, survive=survivals, lattice=lattice, neighbourhood=neighbourhood)
    return str(json.loads(_native.call("rule", parts))["rule"])


def _listed(name: str, values: Any) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        return [] if values is None else [values]
    if listed := list(values):
        return listed
    raise ValueError(f"the list for {name} is empty, so there is nothing to run")


def _flattened(fields: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """One level of names, as in `lifespan_median`. An interval becomes its `low` and its `high`."""
    flat: dict[str, Any] = {}
    for name, value in fields.items():
        parts = dict(zip(("low", "high"), value, strict=True)) if isinstance(value, list) else value
        flat |= _flattened(parts, f"{prefix}{name}_") if isinstance(parts, dict) else {prefix + name: value}
    return flat


def _table(rows: Sequence[Mapping[str, Any]], names: Iterable[str] | None = None) -> Table:
    names = names or (rows[0] if rows else ())
    return Table({name: _column([row[name] for row in rows]) for name in names})


def _column(values: Sequence[Any]) -> NDArray[Any]:
    kinds = set(map(type, values))
    if kinds - {type(None)} and kinds <= {int, float, type(None)}:
        return np.array(values, np.int64 if kinds == {int} else np.float64)
    return np.fromiter(values, object, len(values))


def _shown(value: object) -> str:
    text = f"{value:.6g}" if isinstance(value, float) else str(value)
    return text if len(text) <= 40 else f"{text[:39]}…"
