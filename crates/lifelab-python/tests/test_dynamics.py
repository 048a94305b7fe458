import io
import pickle

import numpy as np
import pytest
from PIL import Image

import judges
import lifelab


@pytest.mark.parametrize(("edges", "padding"), [("wrap", "wrap"), ("dead", "constant")])
def test_all_elementary_rules(edges, padding):
    for number in range(256):
        rows = [judges.soup(5 + number % 131, seed=number)]
        for _ in range(9):
            padded = np.pad(rows[-1], 1, padding).astype(int)
            rows.append(number >> (4 * padded[:-2] + 2 * padded[1:-1] + padded[2:]) & 1)
        world = lifelab.World([rows[0]], rule=f"W{number}", edges=edges)
        assert np.array_equal(world.history(9)[:, 0], rows), number
        assert np.array_equal(world.step(9).to_array()[0], rows[-1]), number


def test_a_row_is_pictured_through_time():
    world = lifelab.World(np.eye(1, 41, 20), rule="W30")
    rows = world.history(20)[:, 0]
    picture = world.step(20).picture(cell_size=1, window=(0, 0, 21, 41))
    assert np.array_equal(np.asarray(Image.open(io.BytesIO(picture.data)).convert("L")) > 128, rows)


def test_history_has_every_grid_and_leaves_the_world():
    grid = judges.soup((7, 9))
    world = lifelab.World(grid, edges="dead")
    assert np.array_equal(world.history(7, every=3), [judges.run(grid, steps, "dead") for steps in (0, 3, 6)])
    assert world.generation == 0
    flight = lifelab.history(judges.GLIDER, 8, every=4, edges="infinite")
    assert np.array_equal(flight, [np.pad(judges.GLIDER, (step, 2 - step)) for step in range(3)])
    with pytest.raises(MemoryError):
        lifelab.history(grid, 1e7, memory="64M")


@pytest.mark.parametrize("dtype", ["?", "u1", ">i2", "i8", "f4", "f8"])
@pytest.mark.parametrize("order", "CF")
def test_numpy_s_files(dtype, order):
    grid = judges.soup((5, 8))
    np.save("grid.npy", grid.astype(dtype, order=order))
    world = lifelab.World("grid.npy", edges="wrap")
    with pytest.warns(UserWarning):
        world.step().save("next.npy")
    assert np.array_equal(np.load("next.npy"), judges.run(grid))


def test_chance_has_the_rates_that_were_asked_for_and_no_pattern():
    grid = judges.soup((300, 400))
    changes = judges.run(grid) != grid
    changed = lifelab.World(grid, update_chance=0.3, seed=1).step().to_array() != grid
    assert not changed[~changes].any()
    assert changed[changes].mean() == pytest.approx(0.3, abs=0.008)

    grids = lifelab.World(shape=128, rule="B/S012345678", noise="3%", seed=2).history(300)
    flips = (grids[1:] != grids[:-1]) - 0.03
    error = 0.03 * 0.97 / np.sqrt(flips.size)
    assert abs(flips.mean()) < 4 * np.sqrt(0.03 * 0.97 / flips.size)
    assert all(
        abs((flips * np.roll(flips, by, axis)).mean()) < 4 * error for axis in range(3) for by in (1, 2, 64)
    )


def test_a_world_with_chance_keeps_its_seed_and_an_array_has_none():
    world = lifelab.World(judges.soup((20, 20)), update_chance=0.5)
    again = lifelab.World(world.to_array(), update_chance="50%", seed=world.seed)
    assert pickle.loads(pickle.dumps(world.step(3))).step(4) == again.step(7)
    with pytest.raises(ValueError, match="World"):
        lifelab.step(world.to_array(), rule=world.rule)


@pytest.mark.parametrize("replicates", [3, 70])
def test_a_batch_measures_density_and_activity(replicates):
    for exact in (True, False):
        runs = lifelab.batch((10, 12), density=0.4, replicates=replicates, limit=40, exact=exact, seed=1)
        for row, seed in enumerate(runs["seed"]):
            last = judges.run(
                lifelab.World.random((10, 12), density=0.4, seed=seed).to_array(), runs["generations"][row]
            )
            assert runs["final_density"][row] == pytest.approx(last.mean())
            assert runs["activity"][row] == pytest.approx((judges.run(last) != last).mean())
        assert not exact or (set(runs["generations"]) == {40} and not runs["censored"].any())


@pytest.mark.parametrize("states", [2, 3])
def test_a_function_is_tabulated(states):
    def lopsided(cells):
        return (cells[0, 1] + 2 * cells[1, 2] * cells[2, 0] + cells[0, 0] * cells[1, 1]) % states

    grid = judges.soup((9, 11), states)
    squares = np.lib.stride_tricks.sliding_window_view(np.pad(grid, 1, "wrap"), (3, 3))
    expected = [[lopsided(square) for square in row] for row in squares]
    assert np.array_equal(lifelab.step(grid, rule=lifelab.make_rule(lopsided, states=states)), expected)
    with pytest.raises(ValueError, match="a state is from 0"):
        lifelab.make_rule(np.sum, states=states)


def test_a_plot_names_its_start_and_is_saved_as_png_too():
    plot = lifelab.World.random(30, density=0.4, seed=7).plot(200, title="A <b> c", log_axes="both")
    assert "A &lt;b" in plot.data.decode() and "seed 7" in plot.data.decode()
    for each in (plot, pickle.loads(pickle.dumps(lifelab.batch(replicates=5, seed=1))).plot):
        each.save("plot.png")
        assert Image.open("plot.png").format == "PNG"


def test_the_animation_of_a_gun_has_no_seam():
    frames = Image.open(io.BytesIO(lifelab.World("gosper-glider-gun").animation(cell_size=1).data))
    grids = []
    for number in range(frames.n_frames):
        frames.seek(number)
        grids.append(np.asarray(frames.convert("L")) > 128)
    assert len(grids) == 30
    assert np.array_equal(judges.run(grids[-1], edges="dead")[1:-1, 1:-1], grids[0][1:-1, 1:-1])
