"""Ctrl-C, threads, forks and pickles."""

import pickle
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal

import judges
import lifelab
from lifelab import World

ENDLESS = {
    "step": "lifelab.step(world.to_array(), 10**15, rule=RULE)",
    "stack": "lifelab.step(numpy.ones((4000, 100, 100), bool), 100_000)",
    "world": "world.step(10**15)",
    "hashlife": "lifelab.World.random(64, density=0.5, rule=RULE, edges='infinite', engine='hashlife').step(10**15)",
    "settle": "world.settle(10**15)",
    "identify": "lifelab.identify(world, limit=10**15)",
    "animation": "world.animation(10**15)",
    "batch": "lifelab.batch(50, density=0.5, rule=RULE, limit=10**15)",
    "census": "lifelab.census(10**15)",
    "explore": "lifelab.explore(soups=10**9)",
}


def run_script(script):
    return subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=120, check=False
    )


@pytest.mark.parametrize("call", ENDLESS.values(), ids=ENDLESS)
def test_a_long_call_lets_another_thread_run_and_answers_its_ctrl_c(call):
    done = run_script(f"""
import signal, threading, numpy, lifelab
signal.signal(signal.SIGINT, signal.default_int_handler)
RULE = "B1357/S1356"
world = lifelab.World.random(101, density=0.5, rule=RULE, seed=1)
start = world.copy()
threading.Timer(0.2, signal.raise_signal, [{signal.SIGINT:d}]).start()
try:
    {call}
except KeyboardInterrupt:
    print("stopped", world == start.step(world.generation))
""")
    assert (done.stdout, done.stderr) == ("stopped True\n", "")


def test_threads_share_arrays_and_take_turns_with_a_world():
    grid = judges.soup((200, 300))
    world = World(grid)

    def work(_):
        world.step(3)
        return lifelab.step(grid, 20)

    with ThreadPoolExecutor(4) as pool:
        assert_array_equal(list(pool.map(work, range(12))), [judges.run(grid, 20)] * 12)
    assert_array_equal(world, judges.run(grid, 36))


def test_a_forked_process_does_not_wait_for_its_parent_s_threads():
    done = run_script("""
import os, lifelab
def work():
    lifelab.batch(replicates=50), lifelab.census(20), lifelab.World.random(3000, density=0.5, threads=2)
    return world.step(100).population
world = lifelab.World.random(3000, density=0.5, threads=2, engine="dense")
work()
child = os.fork()
population = work()
if child:
    os.waitpid(child, 0)
print(population)
""")
    first, second = done.stdout.split()
    assert first == second


def worlds():
    table = "n_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n0,1,0,0,0,1\n1,0,0,0,0,2\n"
    Path("Mine.rule").write_text(f"@RULE Mine\n@TABLE\n{table}")
    own_rule = World([[1]], rule="Mine.rule", shape=9).step(2)
    Path("Mine.rule").unlink()
    return [
        World(),
        World.random((5, 8), count=11, seed=2, edges="klein", engine="dense", threads=1).step(2),
        World("glider").step(10**30),
        World("gosper-glider-gun").step(2**70),
        World.random(6, count=9, seed=3, rule="B03/S23").step(),
        World.random(6, count=9, seed=4, rule="B4/S456L", edges="infinite").shifted(3, -5).step(),
        World.random(6, count=20, seed=5, rule="345/2/4:T6,0").step(4),
        World("glider", rule="LifeHistory").step(9),
        own_rule,
    ]


def assert_same(found, expected):
    for first, second in zip(found, expected, strict=True):
        assert (first, first.generation, first.seed) == (second, second.generation, second.seed)
        assert first.step(3) == second.step(3)


def test_pickles_come_back():
    assert_same(pickle.loads(pickle.dumps(worlds())), worlds())


def test_a_pickle_of_the_first_layout_still_opens():
    assert_same(pickle.loads(Path(__file__).with_name("worlds-1.pickle").read_bytes()), worlds())


def test_the_released_pickle_still_opens():
    world = pickle.loads(Path(__file__).with_name("world-1.pickle").read_bytes())
    assert (world.generation, world.population) == (25, 125)
    assert world.step(50).population == 81


def test_a_pickle_of_a_later_layout_is_refused():
    with pytest.raises(ValueError, match="upgrade lifelab"):
        World().__setstate__((2, "unknown"))
