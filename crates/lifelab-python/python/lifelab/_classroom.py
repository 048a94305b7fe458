"""Marking and timing your own Life programs."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np

from lifelab import _native
from lifelab._arrays import as_file
from lifelab._functions import Function, Runner
from lifelab._picture import Plot
from lifelab._tables import Table, flattened, listed, table
from lifelab._values import Count, Rule, Shape, amount_text, request, rule_text
from lifelab._world import Source, World, path_in

Path: TypeAlias = str | os.PathLike[str]
Detail: TypeAlias = Literal["counts", "births", "deaths", "survivals"]


@dataclass(frozen=True)
class Mark:
    """What `check` found, with the fields of `lifelab check --json`. It is true only if the verdict is "right".

    Printed, it is that command's report. In `first_wrong`, rows and columns count from 1, as they do in the report.
    """

    name: str
    verdict: str
    wrong_cells: int | None
    first_wrong: list[dict[str, int | None]] = field(repr=False)
    mistakes: list[list[str]]
    behaves_as: str | None
    findings: list[str]
    hexagons: str | None = field(repr=False)
    starts: int | None = field(repr=False)
    smallest_start: World | None = field(repr=False)
    details: str = field(repr=False)
    text: str = field(repr=False)

    def __bool__(self) -> bool:
        return self.verdict == "right"

    def __str__(self) -> str:
        return self.text


class Timings(Table):
    """A row for each run: its `size` in cells, `method`, `replicate` and `seconds`."""

    seed: int | None
    summary: Table
    """A row for each size and method, with the quartiles and mean of its seconds, and its `speed_up`."""
    tests: Table
    """A row for each size and pair of methods, with Welch's test and the Mann-Whitney test, and a `sentence`."""
    plot: Plot


def check(
    work: Function | Source | None = None,
    start: Source | None = None,
    *,
    program: str | None = None,
    generations: Count | None = None,
    rule: Rule | None = None,
    shape: Shape | None = None,
    edges: str | None = None,
    answer: Detail | None = None,
    hexagons: str | None = None,
    time_limit: float = 10,
    **options: Any,
) -> Mark:
    """Mark your own Life function, a `program`, or an answer that one of them gave from `start`, and explain any mistake.

    A function takes an array of integers, and returns the next generation or changes the array in place. It is run on
    `start`, if there is one, and on random starts that expose every mistake. `program` is a command, as for
    `lifelab check --program`. Either is stopped after `time_limit` seconds on one start. An answer is an array, a world
    or a file. A `start` is whatever `World` takes; an array is a torus unless `edges` says otherwise.

    With `answer`, the work is to give each cell's number of live neighbours, or a mask of the cells that are born, die
    or survive. `hexagons` says how an array stands for hexagons. `options` are those of `World`, and `format`.
    """
    if (work is None) == (program is None):
        raise ValueError("give one function or answer, or else program=")
    task = {
        "generations": generations,
        "answer": answer,
        "hexagons": hexagons,
        "format": options.pop("format", None),
    }
    file, functions, contents = None, [], []
    if callable(work):
        if answer is not None and generations not in (None, 1):
            raise ValueError("a function gives the counts or masks of its start, so leave out generations=")
        runner = Runner(work, time_limit)
        functions = [(runner.name, runner)]
    elif work is not None and (file := path_in(work)) is None:
        contents = [("answer", work.to_text().encode() if isinstance(work, World) else _contents(work))]
    if file is not None and os.path.isdir(file):
        raise ValueError("for a folder of answers, use check_all")
    asked = request(
        **task, programs=listed("program", program), answers=listed("work", file), time_limit=time_limit
    )
    report, (text,) = _native.check(*_start(start, rule, shape, edges, options), asked, functions, contents)
    fields = json.loads(report)["answers"][0]
    fields["name"], smallest, _ = fields.pop("file"), fields.pop("smallest_start"), fields.pop("start")
    return Mark(**fields, smallest_start=smallest and World.from_text(smallest, rule=rule), text=text)


def check_all(
    answers: Path | Iterable[Path],
    start: Source,
    *,
    generations: Count | None = None,
    rule: Rule | None = None,
    shape: Shape | None = None,
    edges: str | None = None,
    answer: Detail | None = None,
    hexagons: str | None = None,
    **options: Any,
) -> Table:
    """Mark many files, or folders of them, as `check` marks one. `start` may be a folder that `exercises` wrote."""
    files = [os.path.expanduser(path) for path in listed("answers", answers)]
    asked = request(answers=files, generations=generations, answer=answer, hexagons=hexagons)
    report, _ = _native.check(*_start(start, rule, shape, edges, options), asked, [], [])
    names = ["file", "start", "verdict", "wrong_cells", "mistakes", "behaves_as", "findings", "details"]
    return table(json.loads(report)["answers"], names)


def exercises(
    folder: Path,
    shape: Shape = 12,
    *,
    starts: Count | None = None,
    students: Iterable[str] | None = None,
    generations: Count | None = None,
    rule: Rule | None = None,
    edges: str | None = None,
    answer: Detail | None = None,
    hexagons: str | None = None,
    density: float | str | None = None,
    count: Count | None = None,
    seed: Count | None = None,
    format: str | None = None,
) -> Table:
    """Write a new folder with so many random `starts`, or with one for each of the `students`, and their answers.

    The folder records the rule, the edges and the task, so `check_all(answers, folder)` needs no more.
    """
    fill = request(rule=rule_text(rule), edges=edges, random=amount_text(density, count), seed=seed)
    task = {"generations": generations, "answer": answer, "hexagons": hexagons, "format": format}
    asked = request(
        folder=os.path.expanduser(folder), starts=starts, students=listed("students", students), **task
    )
    return table(json.loads(_native.exercises(_native.Setting(fill, shape), asked))["starts"])


def bench(
    *functions: Function,
    program: str | Iterable[str] | None = None,
    engines: str | Iterable[str] | None = None,
    start: Source | None = None,
    shape: Shape | Iterable[Shape] | None = None,
    density: float | str | None = None,
    count: Count | None = None,
    seed: Count | None = None,
    rule: Rule | None = None,
    edges: str | None = None,
    generations: Count | None = None,
    replicates: Count = 40,
    time_limit: float = 10,
    **options: Any,
) -> Timings:
    """Time your functions, programs and lifelab's `engines` on the same starts, and test which is faster.

    Functions and programs are as for `check`, and a wrong answer is an error. The starts are random fills, of one
    `shape` or of each in a list, unless a `start` is given. The rest is as for `lifelab bench`.
    """
    runners = [Runner(function, time_limit) for function in functions]
    shapes = [shape] if isinstance(shape, tuple) else listed("shape", shape)
    methods = {"programs": listed("program", program), "engines": listed("engines", engines)}
    limits = {"time_limit": time_limit, "format": options.pop("format", None)}
    asked = request(**methods, **limits, generations=generations, replicates=replicates)
    held = _start(start, rule, None, edges, options | {"random": amount_text(density, count), "seed": seed})
    text, figure, seconds = _native.bench(*held, asked, [(runner.name, runner) for runner in runners], shapes)
    report = json.loads(text)

    def rows(key: str) -> Table:
        return table(
            [{"size": case["size"], **flattened(row)} for case in report["cases"] for row in case[key]]
        )

    summary = rows("methods")
    runs = summary["runs"]
    timings = Timings(
        size=summary["size"].repeat(runs),
        method=summary["name"].repeat(runs),
        replicate=np.concatenate([np.arange(1, each + 1) for each in runs]),
        seconds=np.concatenate([times for case in seconds for times in case]),
    )
    timings.seed, timings.summary, timings.tests = report["seed"], summary, rows("tests")
    timings.plot = Plot._of(figure)
    return timings


def _contents(source: Any) -> bytes:
    return (
        source.encode()
        if isinstance(source, str)
        else source
        if isinstance(source, bytes)
        else as_file(source)
    )


def _start(
    source: Source | None, rule: Rule | None, shape: Shape | None, edges: str | None, options: dict[str, Any]
) -> tuple[_native.Setting, _native.Handle | bytes | None]:
    """The setting, and the start unless the setting names its file or asks for a random one."""
    if unknown := options.keys() - {*World.__init__.__annotations__, "random"}:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    path, rule = path_in(source), rule_text(rule)
    if not isinstance(source, str | bytes | os.PathLike | World | None) and ":" not in (rule or ""):
        edges = edges or "wrap"
    setting = _native.Setting(request(rule=rule, edges=edges, **options), shape, path)
    if source is None or path is not None:
        return setting, None
    return setting, source._handle if isinstance(source, World) else _contents(source)
