import copy
import io
import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image, ImageSequence
from scipy import sparse

import judges
import lifelab
from judges import GLIDER, run, soup
from lifelab import World


def test_every_source_gives_the_same_glider():
    Path("mine.cells").write_text(".O\n..O\nOOO\n")
    worlds = [
        World(GLIDER),
        World(GLIDER.astype(float).tolist()),
        World(sparse.csr_array(GLIDER)),
        World(sparse.dok_matrix(GLIDER.astype(bool))),
        World.from_cells(np.argwhere(GLIDER)),
        World.from_cells({(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)}, shape=3),
        World.from_cells(zip(*np.nonzero(GLIDER), strict=True)),
        World("mine.cells"),
        World(Path("mine.cells")),
        World("bo$2bo$3o!"),
        World(".O\n..O\nOOO"),
        World.from_text("0,1,0\n0,0,1\n1,1,1"),
        World(World(GLIDER)),
    ]
    for world in worlds:
        assert_array_equal(world, GLIDER)
    assert World("block").to_array().tolist() == World("xs4_33").to_array().tolist() == [[1, 1], [1, 1]]
    assert lifelab.identify("xq4_153").name == "glider"


def test_the_options_for_reading_are_named_as_keywords():
    two = "Two:\nx = 1, y = 1\no!\n\nx = 2, y = 1\n2o!\n"
    with pytest.raises(ValueError, match="choose one with pick=N"):
        World(two)
    assert World(two, pick=2).population == 2
    Image.fromarray(GLIDER * 255).save("white.png")
    assert_array_equal(World("white.png", invert=True), GLIDER)
    assert World("1,0\n1,0\n1,0", rule="B2/S34H", stagger="odd").bounding_box[2:] == (3, 2)


def test_an_array_is_a_torus_unless_told_otherwise():
    grid = soup((7, 12))
    world = World(grid)
    assert (world.shape, world.edges, world.rule) == ((7, 12), "wrap", "B3/S23")
    assert_array_equal(world.step(9), run(grid, 9))
    assert_array_equal(World(grid, rule="B3/S23:P12,7").step(9), run(grid, 9, "dead"))
    assert_array_equal(World(GLIDER, shape=(5, 7)), np.pad(GLIDER, ((1, 1), (2, 2))))
    for free in (World(grid, edges="infinite"), World(World(grid), edges="infinite")):
        assert free.shape == (None, None)
        assert_array_equal(free.step(9)[-10:17, -10:22], run(np.pad(grid, 10), 9, "dead"))


@pytest.mark.parametrize("engine", ["dense", "tiles", "reference", "loop", "shifted", "matrix", "sparse"])
def test_every_engine(engine):
    world = World(soup((12, 20)), engine=engine).step(10)
    assert (world.engine, world.generation) == (engine, 10)
    assert_array_equal(world, run(soup((12, 20)), 10))


def test_the_r_chapter_s_neighbour_counts():
    rows = "00011111 10011011 00001000 00001011 10100001 11110100 10110011 01001010"
    counts = "42345655 21245644 31143545 32131323 45343344 56543146 46544434 42454656"
    grid, counts = (np.array([list(map(int, row)) for row in text.split()]) for text in (rows, counts))
    fates, later = World(grid).fates(), run(grid)
    assert_array_equal(World(grid).neighbour_counts(), counts)
    assert_array_equal(
        [fates.births, fates.deaths, fates.survivals], [later > grid, later < grid, later & grid]
    )


def test_counts_on_the_plane_cover_all_within_reach():
    fates = World.from_cells(np.argwhere(GLIDER) + (10, -20)).fates()
    assert fates.box == (9, -21, 5, 5)
    assert_array_equal(fates.counts, judges.counts(np.pad(GLIDER, 1), "dead"))


KEYS = [
    (2, 3),
    (-1, -2),
    np.s_[1:4, 2:80],
    np.s_[:, 5],
    np.s_[3, :],
    np.s_[::2, ::-3],
    np.s_[4:2, :],
    np.s_[-3:, :999],
]


@pytest.mark.parametrize("rule", ["B3/S23", "B03/S238", "/2/5"])
@pytest.mark.parametrize("key", KEYS, ids=str)
def test_indexing_a_finite_grid_is_numpy_s(key, rule):
    states = 5 if rule == "/2/5" else 2
    grid = soup((9, 90), states)
    world = World(grid, rule=rule)
    assert_array_equal(world[key], grid[key])
    for value in (1, 0, soup(np.shape(grid[key]), states, seed=1), np.float32(1), True):
        world[key] = grid[key] = value
        assert_array_equal(world, grid)
        assert world.population == np.count_nonzero(grid)


def test_the_plane_has_negative_and_huge_places():
    world = World()
    assert (world.bounding_box, world.to_array().shape, world.cells().shape) == (None, (0, 0), (0, 2))
    world[-5:-2, 7:10] = GLIDER
    assert (world.bounding_box, world[-5, 8], world[5, 8]) == ((-5, 7, 3, 3), 1, 0)
    assert_array_equal(world.cells(), np.argwhere(GLIDER) + (-5, 7))
    assert_array_equal(world[::-1, :], GLIDER[::-1])
    far = 10**40
    assert world.step(4 * far).generation == 4 * far
    assert world.bounding_box == (far - 5, far + 7, 3, 3)
    assert_array_equal(world.to_array(world.bounding_box), GLIDER)
    assert_array_equal(world.to_sparse().toarray(), GLIDER)
    world[0, 0] = 1
    with pytest.raises(MemoryError, match="an array of"):
        world.to_array()
    world[-far : 2 * far, 1 : 2 * far] = 0
    assert world.cells().tolist() == [[0, 0]]


def test_a_huge_sparse_grid_costs_what_its_cells_do():
    rows, columns = np.argwhere(GLIDER).T
    matrix = sparse.coo_array((np.ones(5), (rows + 10**8, columns)), shape=(10**9, 10**9))
    later = World(matrix).step(40).to_sparse()
    assert later.shape == matrix.shape
    assert (later.row.tolist(), later.col.tolist()) == ((rows + 10**8 + 10).tolist(), (columns + 10).tolist())


def test_random_fills_are_the_command_s(command):
    for options, line in [
        ({}, ""),
        ({"shape": (20, 30), "density": 0.1 + 0.2}, "--size 30x20 --random 30%"),
        ({"shape": 40, "density": 1e-2, "edges": "dead"}, "--size 40 --random 1% --edges dead"),
        ({"shape": 9, "count": np.int64(17)}, "--size 9 --random 17"),
    ]:
        assert World.random(seed=7, **options) == World(command(f"convert --seed 7 {line}"))
    drawn = World.random(2100, density="1%")
    assert drawn == World.random(2100, density=0.01, seed=drawn.seed) != World.random(2100, density=0.01)


@pytest.mark.parametrize("seed", range(8))
def test_settling_matches_scipy(seed):
    world = World.random(seed=seed)
    since, period, population = judges.settle(world.to_array())
    outcome = world.settle()
    assert (outcome.since, outcome.period or 1, world.population) == (since, period, population)


def test_verdicts_are_the_command_s(command):
    world = World("r-pentomino")
    outcome = world.settle()
    assert (outcome.kind, world.generation, world.population, outcome.objects["xq4_153"]) == (
        "settled",
        1103,
        116,
        6,
    )
    assert str(outcome) in command("run r-pentomino")
    gun = World("gosper-glider-gun").settle(1000)
    assert gun.kind == "growing" and str(gun) in command("run gosper-glider-gun -g 1000 --until-settled")
    report = json.loads(command("identify lwss --json"))
    assert vars(lifelab.identify("lwss")) == {**report, "text": str(lifelab.identify("lwss"))}
    assert lifelab.identify(GLIDER).speed == "c/4 diagonal"
    assert [lifelab.identify(GLIDER, period=claim).period for claim in (12, 6)] == [4, None]


def test_turns_and_shifts_are_numpy_s():
    grid = soup((6, 9))
    for world in (World(grid), World(np.pad(grid[1:-1, 1:-1], 1, constant_values=1), edges="infinite")):
        cells = world.to_array()
        assert_array_equal(world.rotated(), np.rot90(cells, -1))
        assert_array_equal(world.rotated(-90), np.rot90(cells))
        assert_array_equal(world.flipped(), np.fliplr(cells))
        assert_array_equal(world.flipped("top-bottom"), np.flipud(cells))
    assert_array_equal(World(grid).shifted(-20, 4), np.roll(grid, (-20, 4), (0, 1)))
    assert World("glider").trimmed().shifted(3, -4).bounding_box == (3, -4, 3, 3)
    assert World(GLIDER, shape=20).trimmed() == World(GLIDER, edges="infinite")


def test_combining_is_numpy_s():
    first, second = soup((6, 9)), soup((6, 9), seed=1)
    for other in (World(second), World(second, edges="infinite")):
        assert_array_equal(World(first) | other, first | second)
        assert_array_equal(World(first) & other, first & second)
        assert_array_equal(World(first) ^ other, first ^ second)
        assert_array_equal(World(first) - other, first > second)
    for pattern in ("bo$2bo$3o!", GLIDER, World("bo$2bo$3o!").shifted(50, 50), sparse.csr_array(GLIDER)):
        assert_array_equal(World(first).paste(pattern, (2, 5)), first | np.pad(GLIDER, ((2, 1), (5, 1))))


@pytest.mark.parametrize("rule", ["/2/3", "B03/S238", "B4/S456L"])
def test_what_is_pasted_is_read_under_the_world_s_rule(rule):
    cells, text = ([[0, 2, 1]], ".BA!") if rule == "/2/3" else ([[0, 1, 1]], "b2o!")
    world = World(np.zeros((4, 4)), rule=rule).paste(cells, (1, 1))
    assert_array_equal(world, np.pad(cells, ((1, 2), (1, 0))))
    assert_array_equal(World(rule=rule).paste(f"x = 3, y = 1\n{text}", (0, 1)), [cells[0][1:]])


def test_copies_run_apart_and_equality_is_of_cells_rule_and_grid():
    world = World("blinker")
    for twin in (world.copy(), copy.copy(world), copy.deepcopy(world)):
        assert twin == world and twin.step() != world and twin.step() == world
    assert world.generation == 0
    assert (
        world != World("blinker", rule="HighLife")
        and world != World("blinker", shape=9)
        and world != "blinker"
    )
    strobe = World(rule="B0/S")
    assert strobe.copy().step() != strobe and strobe.step().inverted


@pytest.mark.parametrize("name", ["a.rle", "a.mc.gz", "a.csv"])
def test_a_saved_world_comes_back(name):
    world = World(soup((7, 12))).step(3)
    if name == "a.csv":
        with pytest.warns(UserWarning) as warnings:
            world.save(name)
        grid, generation = (str(warning.message) for warning in warnings)
        assert "the grid :T12,7" in grid and "the generation" in generation
        assert_array_equal(np.loadtxt(name, delimiter=","), world)
    else:
        world.save(name)
        assert (World(name), World(name).generation) == (world, 3)
    assert World(world.to_text()) == world


def test_a_failed_save_leaves_the_old_file():
    Path("old.csv").write_text("kept")
    with pytest.raises(ValueError, match="cannot write old.csv"):
        World.from_cells([(0, 0), (10**12, 10**12)]).save("old.csv")
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("old.csv", "kept")]


def test_pictures_show_rows_down_and_columns_across():
    grid = soup((6, 9))
    picture = World(grid).picture(look="light", cell_size=10, grid_lines=False, window=(0, 0, 6, 9))
    pixels = np.asarray(Image.open(io.BytesIO(picture.data)).convert("L"))
    top, left = (pixels.shape[0] - 60) // 2, (pixels.shape[1] - 90) // 2
    assert_array_equal(pixels[top + 5 : top + 60 : 10, left + 5 : left + 90 : 10] < 128, grid)
    assert Image.open(io.BytesIO(World()._repr_png_())).format == "PNG"
    assert b"&lt;b&gt;" in World("block").picture(format="svg", title="<b>").data


def test_a_picture_of_changes_knows_the_last_step():
    def colours(world):
        picture = world.picture(look="changes", cell_size=2, window=(0, 0, 7, 7))
        return len(Image.open(io.BytesIO(picture.data)).getcolors())

    world = World.from_cells([(1, 0), (1, 1), (1, 2)])
    assert colours(world) == 2
    world.step(1001)
    assert colours(world) == 4, "ground, survivors, births and deaths"
    world[1, 1] = 0
    world.step(2)
    assert colours(world) == 1, "the run is taken again from the edit"


def test_an_animation_has_a_frame_a_generation_and_leaves_the_world():
    world = World("r-pentomino")
    world.animation(5, width=100).save("run.gif")
    with Image.open("run.gif") as film:
        assert len({frame.convert("RGB").tobytes() for frame in ImageSequence.Iterator(film)}) == 6
    assert world.generation == 0
    world.save("still.png")
    assert Path("still.png").read_bytes() == world._repr_png_()


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: World("glidr"), FileNotFoundError, "did you mean glider"),
        (lambda: World("."), IsADirectoryError, "folder"),
        (lambda: World("x = 3, y = 3\n3o$?!"), ValueError, "line 2"),
        (lambda: World([[0, 2]]), ValueError, r"2 at \[0, 1\]"),
        (lambda: World(np.zeros((2, 2, 2))), ValueError, "rows and columns"),
        (lambda: World(np.zeros((0, 2))), ValueError, "a side"),
        (lambda: World(sparse.coo_array(([1, 1], ([3, 3], [4, 4])))), ValueError, r"2 at \[3, 4\]"),
        (lambda: World.from_cells([(0.5, 1)]), ValueError, "whole numbers"),
        (lambda: World.from_cells([(1, 2, 3)]), ValueError, "pairs"),
        (lambda: World.from_cells([(1, 2), (1, 2)], [1, 2], rule="/2/3"), ValueError, "two different"),
        (lambda: World.from_cells([(1, 5)], shape=5), IndexError, "do not lie within"),
        (lambda: World("acorn", edges="dead"), ValueError, "add a shape"),
        (lambda: World("acorn", shape=9, engine="hashlife"), ValueError, "infinite plane only"),
        (lambda: World.random(density=30), ValueError, "from 0 to 1"),
        (lambda: World.random(count=0.3), ValueError, "density=0.3"),
        (lambda: World.random(count=145), ValueError, "do not fit"),
        (lambda: World.random(10**7, density=0.5), MemoryError, "memory="),
        (lambda: World(GLIDER)[3, 0], IndexError, "row 3"),
        (lambda: World(GLIDER)[0], TypeError, "row, column"),
        (lambda: list(World()), TypeError, "row, column"),
        (lambda: World(GLIDER).__setitem__((0, 0), 0.5), ValueError, "0.5 is no state"),
        (lambda: World(GLIDER, edges="dead").shifted(0, 1), ValueError, "off the grid"),
        (lambda: World(rule="B4/S456L").shifted(0, 1), ValueError, "triangle"),
        (lambda: World(GLIDER).paste("glider", (1, 0)), IndexError, r"\[1:4, 0:3\]"),
        (lambda: World("glider").rotated(45), ValueError, "multiple of 90"),
        (lambda: World("glider").step(2**2000), ValueError, "fewer than"),
        (lambda: World("glider") | 1, TypeError, "unsupported"),
        (lambda: World("glider").save("no/such.rle"), OSError, "folder does not exist"),
        (lambda: World("glider").save("a.doc"), ValueError, "names no format"),
        (lambda: World("glider").picture(width=10**6), ValueError, "pixels"),
        (lambda: World("glider").picture().save("a.gif"), ValueError, r"\.png"),
    ],
)
def test_refusals(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_cause_is_worded_as_the_command_words_it(command):
    for options, line in [({"shape": 4}, "--size 4"), ({"rule": "B9/S"}, "--rule B9/S")]:
        with pytest.raises(ValueError) as raised:
            World("acorn", **options)
        assert command(f"run acorn {line}", "stderr").splitlines()[0].removeprefix("error: ") in str(
            raised.value
        )


def test_coordinates_as_people_hold_them():
    states = {(0, 5): 1, (-2, 3): 2}
    world = World.from_cells(states, rule="/2/3")
    assert {cell: world[cell] for cell in states} == states
    assert World.from_cells(states.keys()).cells().tolist() == [[-2, 3], [0, 5]]
    with pytest.raises(ValueError, match="argwhere"):
        World.from_cells(np.nonzero(np.eye(2)))
    with pytest.raises(TypeError, match="from_cells"):
        World(set(states))


def test_options_that_are_none_or_floats_mean_what_they_say():
    assert lifelab.identify(GLIDER, edges=None, rule=None, memory=1e9).name == "glider"


def test_saving_knows_the_home_folder_and_a_named_picture_format(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    world = World("glider")
    world.save("~/glider.rle")
    assert World("~/glider.rle") == world
    world.save("~/picture", "png")
    world.picture().save("~/picture.png")
    assert (tmp_path / "picture").read_bytes() == (tmp_path / "picture.png").read_bytes()


def test_what_a_list_leaves_open_is_settled_by_a_keyword():
    pairs = "4,2\n2,3\n4,3\n3,4\n4,4\n"
    with pytest.raises(ValueError, match='pairs="x,y" or pairs="row,col"'):
        World(pairs)
    with pytest.raises(ValueError, match="count_from="):
        World(pairs, pairs="row,col", shape=20, edges="dead")
    for first in (0, 1):
        world = World(pairs, pairs="row,col", shape=20, edges="dead", count_from=first)
        assert (world.cells() + first).tolist() == [[2, 3], [3, 4], [4, 2], [4, 3], [4, 4]]
    with pytest.warns(UserWarning, match="2 patterns.*pick=N"):
        assert World("x = 3, y = 1\n3o!\nx = 1, y = 1\no!").population == 3


def test_saving_names_what_it_drops_and_spares_the_notes_around_a_pattern(tmp_path):
    path, notes = tmp_path / "notes.rle", "My notes.\n\nx = 3, y = 3\nbo$2bo$3o!\n"
    path.write_text(notes)
    world = World(path).step(4)
    with pytest.warns(UserWarning, match="drops the position and the generation"):
        world.save(tmp_path / "board.csv")
    for same in (world, world.copy(), world.rotated(), World(world)):
        with pytest.raises(FileExistsError, match="the text on line 1.*overwrite=True"):
            same.save(path)
    with pytest.raises(FileExistsError, match="the pattern"):
        world.save(path, "png")
    assert path.read_text() == notes
    world.save(path, overwrite=True)
    world.step(4).save(path)
    assert World(path).generation == 8


def test_a_script_that_adds_cells_is_refused_unless_it_is_ignored(command):
    Path("scripted.rle").write_text("#C [[ PASTE 2o$2o! 10 10 ]]\nx = 3, y = 1\n3o!\n")
    with pytest.raises(ValueError, match="ignore_scripts=True"):
        World("scripted.rle")
    assert "--ignore-scripts" in command("convert scripted.rle", "stderr")
    assert World("scripted.rle", ignore_scripts=True) == World(
        command("convert scripted.rle --ignore-scripts"), ignore_scripts=True
    )


def test_a_window_is_counted_from_the_top_left_of_a_finite_grid():
    world = World(shape=(7, 10))
    world[1, 2] = 1
    pixels = [
        np.asarray(Image.open(io.BytesIO(picture.data)).convert("L"))[4, 4]
        for window in [(1, 2, 1, 1), (2, 1, 1, 1)]
        for picture in (
            world.picture(cell_size=8, window=window),
            world.animation(0, cell_size=8, window=window),
        )
    ]
    assert [pixel > 128 for pixel in pixels] == [True, True, False, False]


def test_numbers_reach_the_library_exactly():
    assert World.random(seed=2**64 - 1).seed == 2**64 - 1
    assert World.random(seed=np.uint64(2**63 + 1), threads=np.int8(1)).seed == 2**63 + 1
    assert lifelab.identify("blinker", shape=5, limit=10**5000).period == 2
    assert World("blinker", shape=5).step(10**5000).settle().since == 10**5000


def test_only_a_small_start_is_kept_to_show_changes():
    def shows_changes(side):
        world = World.from_cells([(1, 0), (1, 1), (1, 2)])
        blocks = np.argwhere(np.ones((side, side))) * 64 + 100
        world = World(world | World.from_cells(blocks)).step()
        picture = world.picture(look="changes", cell_size=2, window=(0, 0, 7, 7))
        return len(Image.open(io.BytesIO(picture.data)).getcolors()) == 4

    assert (shows_changes(62), shows_changes(66)) == (True, False)
