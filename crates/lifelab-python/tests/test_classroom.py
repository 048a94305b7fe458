import contextlib
import signal
import sys

import numpy as np
import pytest
from scipy import ndimage

import judges
import lifelab


def by_kernel(kernel, birth=(3,), survive=(2, 3)):
    return lambda grid: judges.run(grid, birth=birth, survive=survive, neighbours=np.array(kernel))


def by_counts(count):
    return lambda grid: (count(grid) == 3) | (grid == 1) & (count(grid) == 2)


def sliced(grid):
    return np.array(
        [
            [grid[r - 1 : r + 2, c - 1 : c + 2].sum() - state for c, state in enumerate(row)]
            for r, row in enumerate(grid)
        ]
    )


def in_place(grid):
    for cell in np.ndindex(grid.shape):
        grid[cell] = judges.run(grid)[cell]


def rolled(grid):
    return sum(np.roll(grid, i * grid.shape[1] + j) for i in (-1, 0, 1) for j in (-1, 0, 1)) - grid


@pytest.mark.parametrize(
    ("function", "mistake", "rule", "words"),
    [
        (
            by_kernel(judges.MOORE, survive=[3]),
            "other-rule",
            "B3/S3",
            "your live cells with 2 neighbours die",
        ),
        (by_kernel(judges.MOORE, birth=[2, 3]), "other-rule", "B23/S23", "with 2 neighbours are born"),
        (
            by_kernel(judges.MOORE, survive=range(2, 9)),
            "other-rule",
            "B3/S2345678",
            "4 to 8 neighbours survive",
        ),
        (by_kernel(judges.MOORE, birth=[]), "other-rule", "B/S23", "with 3 neighbours stay dead"),
        (by_kernel(judges.VON_NEUMANN), "other-neighbours", "B3/S23V", "only the four neighbours"),
        (
            by_kernel([[1, 1, 1], [1, 0, 1], [1, 1, 2]]),
            "other-neighbours",
            "R1,C0,S2-3,B3,NW111101112",
            "below right twice",
        ),
        (
            by_kernel([[1, 1, 0], [1, 0, 0], [0, 0, 0]]),
            "other-neighbours",
            "R1,C0,S2-3,B3,N@D0",
            "range(-1, 1)",
        ),
        (by_kernel(np.ones((3, 3), int)), "counts-itself", "B3/S12", "the cell itself"),
        (lambda grid: judges.run(grid, edges="dead"), "dead-edges", "B3/S23:P12,12", "dead edges"),
        (in_place, "in-place-by-rows", None, "in place"),
        (by_counts(sliced), "empty-slice", None, "slice"),
        (by_counts(rolled), "other-edges", None, "numpy.roll"),
    ],
)
def test_a_wrong_function_is_explained(function, mistake, rule, words):
    mark = lifelab.check(function)
    assert (bool(mark), mark.mistakes, mark.behaves_as) == (False, [[mistake]], rule)
    assert words in str(mark)
    start = mark.smallest_start.to_array()
    assert start.sum() <= 5
    if rule is not None:
        grid = judges.soup((12, 12))
        assert np.array_equal(function(start), lifelab.step(start, rule=rule))
        assert np.array_equal(function(grid), lifelab.step(grid, rule=rule))
        assert not np.array_equal(function(start), judges.run(start))


def test_right_functions_and_answers_pass():
    grid = judges.soup((9, 14))
    assert lifelab.check(judges.run, grid, generations=3)
    assert lifelab.check(lambda grid: np.pad(judges.run(grid[1:-1, 1:-1], edges="dead"), 1), edges="border")
    assert lifelab.check(judges.run(grid), grid) and not lifelab.check(judges.run(grid), grid, edges="dead")
    assert lifelab.check(lifelab.World(grid).step(), lifelab.World(grid))
    assert lifelab.check(by_counts(lambda grid: judges.counts(grid) + grid - grid), generations=2)
    assert lifelab.check(lambda row: np.roll(row, 1) ^ np.roll(row, -1), rule="W90")
    later = judges.run(grid)
    for answer, right in {
        "counts": judges.counts(grid),
        "births": later > grid,
        "deaths": later < grid,
        "survivals": later & grid,
    }.items():
        assert lifelab.check(right, grid, answer=answer)
        assert not lifelab.check(later, grid, answer=answer)


@pytest.mark.parametrize("edges", ["wrap", "dead"])
@pytest.mark.parametrize(
    "layout", ["falling", "rising", "odd-rows", "even-rows", "odd-columns", "even-columns"]
)
def test_each_way_to_store_hexagons_is_accepted(layout, edges):
    def counts(grid):
        mode = {"wrap": "grid-wrap", "dead": "constant"}[edges]
        if layout in ("falling", "rising"):
            return ndimage.correlate(grid, judges.HEXAGONAL[:: 1 if layout == "falling" else -1], mode=mode)
        rows, shifted = grid.T if "columns" in layout else grid, np.array([[0, 1, 1], [1, 0, 1], [0, 1, 1]])
        right, left = (ndimage.correlate(rows, kernel, mode=mode) for kernel in (shifted, shifted[:, ::-1]))
        found = np.where(np.arange(len(rows))[:, None] % 2 == ("odd" in layout), right, left)
        return found.T if "columns" in layout else found

    def step(grid):
        return np.where(grid == 1, np.isin(counts(grid), (3, 4)), counts(grid) == 2)

    mark = lifelab.check(step, rule="B2/S34H", edges=edges)
    assert (mark.verdict, mark.hexagons) == ("right", layout)
    assert not lifelab.check(
        step, rule="B2/S34H", edges=edges, hexagons="rising" if layout == "falling" else "falling"
    )


def test_a_function_that_gives_no_answer_gets_a_verdict():
    def hangs(grid):
        while True:
            with contextlib.suppress(BaseException):
                grid.sum()

    def needs_room(grid):
        assert not grid[0].any()
        return judges.run(grid)

    crashed = lifelab.check(needs_room)
    assert (crashed.verdict, crashed.smallest_start.population) == ("crashed", 1)
    assert lifelab.check(hangs, time_limit=0.05).verdict == "stopped"
    assert lifelab.check(lambda grid: sys.exit()).verdict == "crashed"
    assert lifelab.check(lambda grid: "done").verdict == "unreadable"
    with pytest.raises(KeyboardInterrupt):
        lifelab.check(lambda grid: signal.raise_signal(signal.SIGINT))


def test_a_class_is_marked():
    starts = lifelab.exercises("homework", students=["Ann", "Bo"], edges="dead", generations=2, seed=1)
    for name, file, edges in zip(starts["name"], starts["file"], ["dead", "wrap"], strict=True):
        np.save(name, judges.run(np.loadtxt(f"homework/{file}", delimiter=","), 2, edges))
    marks = lifelab.check_all(["Ann.npy", "Bo.npy"], "homework")
    assert marks["mistakes"].tolist() == [[], [["wrapped-edges"]]]


def test_only_right_functions_are_timed():
    runs = lifelab.bench(judges.run, shape=[8, 16], replicates=3, seed=1)
    assert runs["method"].tolist() == (["run"] * 3 + ["auto"] * 3) * 2
    assert runs.summary["median"][0] == np.median(runs["seconds"][:3])
    assert runs.tests.rows == 2
    with pytest.raises(ValueError, match="is wrong"):
        lifelab.bench(np.zeros_like, seed=1)
