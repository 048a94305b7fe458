from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

import judges
import lifelab
from judges import run, soup

BOSCO = np.ones((11, 11), int)

RULES = {
    "HighLife": {"birth": (3, 6)},
    "B2/S34H": {"birth": (2,), "survive": (3, 4), "neighbours": judges.HEXAGONAL},
    "B13/S012V": {"birth": (1, 3), "survive": (0, 1, 2), "neighbours": judges.VON_NEUMANN},
    "345/2/4": {"birth": (2,), "survive": (3, 4, 5), "states": 4},
    "23/3/200": {"states": 200},
    "R5,C0,M1,S34..58,B34..45,NM": {"birth": range(34, 46), "survive": range(34, 59), "neighbours": BOSCO},
}


@pytest.mark.parametrize("edges", ["wrap", "dead", "klein"])
@pytest.mark.parametrize(
    "shape", [(1, 1), (2, 3), (1, 70), (70, 1), (30, 30), (63, 64), (65, 127), (300, 257)]
)
def test_life_matches_scipy(shape, edges):
    grid = soup(shape)
    for generations in (0, 1, 2, 7, 40):
        assert_array_equal(lifelab.step(grid, generations, edges=edges), run(grid, generations, edges))
    assert_array_equal(grid, soup(shape))


@pytest.mark.parametrize("edges", ["wrap", "dead"])
@pytest.mark.parametrize("rule", RULES)
def test_other_rules_match_scipy_in_either_order(rule, edges):
    grid = soup((37, 70), RULES[rule].get("states", 2))
    for generations in (1, 4):
        expected = run(grid, generations, edges, **RULES[rule])
        for given in (grid, np.asfortranarray(grid)):
            assert_array_equal(lifelab.step(given, generations, rule=rule, edges=edges), expected)


@pytest.mark.parametrize("rule", ["W30", "B4/S456L", "B3/S23:T20+3,10", "B3/S23:K20*,10"])
def test_a_layout_by_columns_is_not_mistaken_for_a_transpose(rule):
    grid = soup((10, 20))
    assert_array_equal(lifelab.step(np.asfortranarray(grid), rule=rule), lifelab.step(grid, rule=rule))


@pytest.mark.parametrize(("rule", "survive"), [("B03/S23", (2, 3)), ("B03/S238", (2, 3, 8))])
def test_birth_in_empty_space_gives_the_true_cells(rule, survive):
    grid = soup((20, 30))
    for generations in (1, 2, 3):
        expected = run(grid, generations, birth=(0, 3), survive=survive)
        assert_array_equal(lifelab.step(grid, generations, rule=rule), expected)
        assert_array_equal(lifelab.World(grid, rule=rule).step(generations), expected)


@pytest.mark.parametrize("dtype", [*"?bBhHiIlLqQefdg", ">i4", ">f8"])
def test_every_dtype_and_layout_comes_back_as_it_went_in(dtype):
    grid = soup((24, 70)).astype(dtype)
    frozen = grid.copy()
    frozen.flags.writeable = False
    unaligned = np.frombuffer(b"." + grid.tobytes(), dtype, offset=1).reshape(grid.shape)
    spread = np.broadcast_to(grid[0], (5, 70))
    for given in (grid, grid.T, grid[::-1], grid[::2, 3::3], frozen, unaligned, spread):
        later = lifelab.step(given)
        assert later.dtype == grid.dtype
        assert_array_equal(later, run(given))


def test_whatever_numpy_can_make_an_array_of():
    grid = soup((6, 9))
    for given in (grid.tolist(), pd.DataFrame(grid), np.ma.array(grid), (grid * 255).view(bool)):
        assert_array_equal(lifelab.step(given), run(grid))


def test_a_dtype_too_narrow_for_the_states_is_widened():
    grid = soup((8, 8))
    assert_array_equal(lifelab.step(grid != 0, rule="/2/3"), run(grid, birth=(2,), survive=(), states=3))
    assert lifelab.step(np.full((3, 3), 127, np.int8), rule="/2/200").tolist() == [[128] * 3] * 3


@pytest.mark.parametrize("generations", [1, 5])
@pytest.mark.parametrize("shape", [(1, 9, 9), (3, 40, 70), (600, 6, 7), (2, 3, 8, 8), (0, 5, 5)])
def test_a_stack_steps_as_its_grids_do(shape, generations):
    stack = soup(shape)
    expected = np.reshape([run(grid, generations) for grid in stack.reshape(-1, *shape[-2:])], shape)
    for given in (stack, stack.astype(float), np.asfortranarray(stack)):
        assert_array_equal(lifelab.step(given, generations), expected, strict=False)


def test_an_empty_stack_of_huge_grids_takes_no_memory():
    assert lifelab.step(np.zeros((0, 10**6, 10**6), np.uint8), 2).shape == (0, 10**6, 10**6)


def test_a_long_run_goes_round_its_cycle():
    grid = np.pad(judges.GLIDER, (0, 5))
    for generations in (32 * 10**30 + 4, "1,000,000,004", 1e9 + 4):
        assert_array_equal(lifelab.step(grid, generations), np.roll(grid, (1, 1), (0, 1)))


def test_a_large_grid_on_threads():
    tile = soup((50, 60))
    assert np.array_equal(
        lifelab.step(np.tile(tile, (120, 100)), 70), np.tile(run(tile, 70).astype("B"), (120, 100))
    )


@pytest.mark.parametrize(
    ("dtype", "value"),
    [("B", 2), ("B", 255), ("b", -1), ("l", 256), ("l", 257), ("i", -256), ("Q", 2**63 + 1), ("h", 2)]
    + [(dtype, value) for dtype in "efd" for value in (0.5, 0.999, -1, 256, np.nan, np.inf)]
    + [("d", 1 + 2**-52), ("d", 5e-324), ("d", 2.0**52)],
)
@pytest.mark.parametrize("generations", [0, 1, 3])
def test_a_value_that_is_no_state_is_named_with_its_place(dtype, value, generations):
    grid = soup((9, 80)).astype(dtype)
    grid[7, 66] = value
    for given in (grid, np.asfortranarray(grid)):
        with pytest.raises(ValueError, match=r"at \[7, 66\] is no state of the rule B3/S23, which only has"):
            lifelab.step(given, generations)


@pytest.mark.parametrize(
    ("cells", "options", "error", "words"),
    [
        ([1, 0, 1], {}, ValueError, "rows and columns"),
        (np.zeros((0, 4)), {}, ValueError, "a side of a grid"),
        ([["a"]], {}, TypeError, "booleans, integers or floats"),
        ([[1j]], {}, TypeError, "complex"),
        (None, {}, TypeError, "object"),
        ("glider", {}, TypeError, "World"),
        (sparse.eye(3), {}, TypeError, "World"),
        (np.ma.masked_equal([[1, 0]], 0), {}, ValueError, "masked"),
        ([[0]], {"generations": -1}, ValueError, "whole number"),
        ([[0]], {"generations": 1.5}, ValueError, "whole number"),
        ([[0]], {"generations": None}, TypeError, "integer"),
        ([[0]], {"rule": "HihgLife"}, ValueError, 'did you mean "HighLife"'),
        ([[0]], {"edges": "torus"}, ValueError, "possible values: wrap"),
        ([[0]], {"edges": "infinite"}, ValueError, "World"),
        ([[0, 0]], {"edges": "sphere"}, ValueError, "must be square"),
        ([[0]], {"rule": "B3/S23:T5,5"}, ValueError, "contradicts"),
        ([[0]], {"rule": "B4/S456L"}, ValueError, "odd side"),
        ([[0]], {"threads": 0}, ValueError, "thread"),
    ],
)
def test_refusals(cells, options, error, words):
    with pytest.raises(error, match=words):
        lifelab.step(cells, **options)


def test_an_edited_rule_file_is_read_again():
    for becomes in (1, 2):
        table = f"n_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,{becomes}\n"
        Path("Mine.rule").write_text(f"@RULE Mine\n@TABLE\n{table}")
        assert lifelab.step(np.ones((1, 1), np.uint8), rule="Mine.rule", edges="dead") == becomes


def test_calls_that_alternate_do_not_share_a_stepper():
    for _ in range(2):
        for side in range(3, 15):
            grid = soup((side, 9))
            assert_array_equal(lifelab.step(grid, 2), run(grid, 2))
            assert_array_equal(lifelab.step(grid, 2, edges="dead"), run(grid, 2, "dead"))
            assert_array_equal(lifelab.step(grid, 2, rule="B36/S23"), run(grid, 2, birth=(3, 6)))


def test_a_rule_file_may_be_a_path():
    rule, cell = Path("Aging.rule"), np.ones((1, 1), np.uint8)
    rule.write_text(
        "@RULE Aging\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n"
    )
    assert lifelab.step(cell, rule=rule, edges="dead") == 2
    assert lifelab.World(cell, rule=rule, edges="dead").step()[0, 0] == 2
    assert lifelab.identify(cell, rule=rule).since == 1
    assert lifelab.batch(4, count=1, rule=rule, replicates=1)["rule"].tolist() == ["Aging"]
    with pytest.raises(TypeError, match="make_rule"):
        lifelab.step(cell, rule=([3], [2, 3]))


def test_dead_edges_under_birth_in_empty_space_warn_and_the_way_out_works():
    grid = soup((9, 12))
    for call in (lifelab.step, lifelab.World):
        with pytest.warns(UserWarning, match="pad the array"):
            call(grid, rule="B03/S238", edges="dead")
    later = lifelab.step(np.pad(grid, 1), rule="B03/S238")[1:-1, 1:-1]
    assert_array_equal(later, run(grid, 1, "dead", birth=(0, 3), survive=(2, 3, 8)))
