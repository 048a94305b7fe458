"""Experiments and lists, whose results are tables."""

import json
from collections.abc import Iterable
from typing import Literal

import numpy as np

from lifelab import _native
from lifelab._picture import Plot
from lifelab._tables import Table, column, flattened, listed, table
from lifelab._values import Count, Rule, Shape, count_text, density_text, request, rule_text
from lifelab._world import World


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
    plot: Plot
    """The summary as a chart."""


class Census(Table):
    """A row for each kind of object, commonest first: `apgcode`, `name`, `count`, `per_soup`, `first_soup`."""

    seed: int
    soups: int
    unfinished: dict[str, int]
    """How many soups left nothing to count, by the reason."""
    longest_lived: Table
    plot: Plot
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
    plot: Plot


def batch(
    shape: Shape | Iterable[Shape] = 12,
    *,
    density: float | str | Iterable[float | str] | None = None,
    count: Count | Iterable[Count] | None = None,
    rule: Rule | Iterable[Rule] | None = None,
    edges: str | Iterable[str] | None = None,
    update_chance: float | str | Iterable[float | str] | None = None,
    noise: float | str | Iterable[float | str] | None = None,
    replicates: Count = 100,
    seed: Count | None = None,
    limit: Count = 100_000,
    exact: bool = False,
    series: bool = False,
    title: str | None = None,
    log_axes: Literal["x", "y", "both"] | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
) -> Batch:
    """Run many random fills to their end, `replicates` of them for every combination of the values given.

    The values are as for `World.random`, and each may be a list. A tuple is one shape. A run with no outcome
    by the generation `limit` is censored. `World.random` with a row's values and seed is that run's start.
    With `exact`, or with noise, every run is measured at the generation `limit`. `title` and `log_axes` are for the plot.
    """
    amounts = [*map(count_text, listed("count", count)), *map(density_text, listed("density", density))]
    shapes = [shape] if isinstance(shape, tuple) else listed("shape", shape)
    rules = [rule_text(each) or "" for each in listed("rule", rule)]
    conditions = {"amounts": amounts, "rules": rules, "edges": listed("edges", edges)}
    each = {"replicates": replicates, "seed": seed, "limit": limit, "exact": bool(exact), "series": series}
    for name, shares in (("update_chance", update_chance), ("noise", noise)):
        conditions[f"{name}s"] = [density_text(share, "chance") for share in listed(name, shares)]
    settings = request(
        **conditions, **each, plot_title=title, log_axes=log_axes, threads=threads, memory=memory
    )
    text, plot, kinds, cells, fields, populations = _native.batch(settings, shapes)
    report = json.loads(text)
    summary = table([flattened(condition) for condition in report["conditions"]])
    columns = fields.reshape(-1, 10).T.copy()
    condition, replicate, seeds, kind, lifespan, period, generations, first, last, changes = columns
    parameters = ["rule", "width", "height", "edges", "random", "density"]
    if (summary["update_chance"] < 1).any() or summary["noise"].any():
        parameters += ["update_chance", "noise"]
    outcome, area = np.array(kinds, object)[kind], np.array(cells)[condition]
    runs = Batch(
        {name: summary[name][condition] for name in parameters},
        replicate=replicate,
        seed=seeds,
        limit=np.full(len(kind), report["limit"]),
        outcome=outcome,
        censored=outcome == "running",
        lifespan=np.where(lifespan < 0, np.nan, lifespan),
        period=np.where(period < 0, np.nan, period),
        generations=generations,
        first_population=first,
        last_population=last,
        final_density=last / area,
        activity=np.where(changes < 0, np.nan, changes / area),
    )
    runs.seed, runs.summary, runs.series = report["seed"], summary, None
    runs.plot = Plot._of(plot)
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
    objects.longest_lived = table(report["longest_lived"], ["soup", "lifespan"])
    objects.plot, size = Plot._of(plot), report["size"]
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
    best = Search(table(report["ranking"], names))
    best.seed, best.classes, best.named = report["seed"], report["classes"], table(report["named"], names)
    best.measured = Table(zip(["rule", *measures], map(column, zip(*measured, strict=True)), strict=True))
    best.plot = Plot._of(plot)
    return best


def patterns(query: str = "") -> Table:
    """The built-in patterns that match every word of `query`. `World` takes any of their names."""
    return table(json.loads(_native.call("library", request(query=query))))
