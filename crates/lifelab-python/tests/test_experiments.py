import io
import json
import pickle

import numpy as np
import pandas as pd
import pytest

import judges
import lifelab
from lifelab import World


def test_a_batch_is_the_command_s_table(command):
    runs = lifelab.batch(
        [8, (6, 10)], density=[0.2, "50%"], rule=["Life", "B36/S23"], replicates=9, seed=3, limit=30
    )
    line = "batch --size 8,10x6 --density 20%,50% --rule Life,B36/S23 -n 9 --seed 3 -g 30 --output -"
    assert runs["censored"].any()
    pd.testing.assert_frame_equal(pd.DataFrame(runs), pd.read_csv(io.StringIO(command(line))))


def test_a_batch_s_rows_series_and_summary_match_scipy():
    runs = lifelab.batch(replicates=25, seed=1, series=True)
    table, series = pd.DataFrame(runs), pd.DataFrame(runs.series)
    for row in table.itertuples():
        start = World.random(seed=row.seed).to_array()
        assert judges.settle(start)[::2] == (row.lifespan, row.last_population)
        own = series[series.run == row.Index].set_index("generation").population
        last = table.generations.max()
        assert list(own.index) == list(range(last + 1))
        assert [own[2], own[last - 1], own[last]] == [judges.run(start, n).sum() for n in (2, last - 1, last)]
    summary = pd.DataFrame(runs.summary).iloc[0]
    assert (summary.lifespan_median, summary.outcomes_extinct) == (
        table.lifespan.median(),
        sum(table.outcome == "extinct"),
    )
    assert b"<svg" in runs.plot.data


def test_a_census_is_the_command_s(command):
    found = lifelab.census(200, seed=5)
    report = json.loads(command("census --soups 200 --seed 5 --json"))
    table = pd.DataFrame(found).set_index("apgcode")
    assert table["count"].to_dict() == report["objects"]
    assert table.loc["xs4_33", "name"] == "block" and b"block" in found.plot.data
    assert table.index[-1] in found.soup(table.first_soup.iloc[-1]).settle().objects
    assert pd.DataFrame(lifelab.census(0)).shape == (0, 5)


def test_a_search_is_the_command_s(command):
    best = lifelab.explore("hexagonal", sample=300, shortlist=4, soups=2, sift=64, top=3, seed=2)
    line = (
        "explore --lattice hexagonal --sample 300 --shortlist 4 --soups 2 --sift 64 --top 3 --seed 2 --json"
    )
    report = json.loads(command(line))
    assert list(pd.DataFrame(best).rule) == [entry["rule"] for entry in report["ranking"]] != []
    classes = pd.DataFrame(best.measured)["class"].value_counts().to_dict()
    assert classes == {name: count for name, count in report["classes"].items() if count}


def test_identities_and_the_library_go_into_pandas():
    ships = pd.DataFrame(lifelab.patterns("spaceship"))
    ships = ships[(ships.kind == "spaceship") & (ships.rule == "B3/S23")].head(4)
    found = pd.DataFrame([lifelab.identify(name) for name in ships.name])
    assert len(found) == 4 and list(found.period) == list(ships.period)


def test_tables_pickle_and_show_text_as_text():
    runs = lifelab.batch(replicates=3)
    again = pickle.loads(pickle.dumps(runs))
    assert (again.seed, repr(again), again.plot) == (runs.seed, repr(runs), runs.plot)
    assert "&lt;b&gt;" in lifelab.Table(name=np.array(["<b>"]))._repr_html_()


def test_a_rule_from_its_parts():
    assert lifelab.make_rule([3, 6], range(2, 4)) == "B36/S23"
    assert lifelab.make_rule([2], [], lattice="hexagonal") == "B2/SH"
    picture = [".o.o.", "o...o", "..+..", "o...o", ".o..."]
    knights = np.array([[mark == "o" for mark in row] for row in picture], int)
    rule, grid = lifelab.make_rule([3], [2, 3], neighbourhood="\n".join(picture)), judges.soup((11, 14))
    for given in (grid, np.asfortranarray(grid)):
        np.testing.assert_array_equal(
            lifelab.step(given, 3, rule=rule), judges.run(grid, 3, neighbours=knights)
        )


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: lifelab.batch(replicates=0), ValueError, "from 1"),
        (lambda: lifelab.batch(replicates=1e14), MemoryError, "table"),
        (lambda: lifelab.batch(replicates=1000, series=True, memory="1M"), MemoryError, "table"),
        (lambda: lifelab.batch(density=[]), ValueError, "empty"),
        (lambda: lifelab.batch(3), ValueError, "do not fit"),
        (lambda: lifelab.batch(seed=-1), ValueError, "whole number"),
        (lambda: lifelab.batch((10, 20, 30)), ValueError, "rows, columns"),
        (lambda: lifelab.census(rule="/2/3"), ValueError, "states"),
        (lambda: lifelab.census(rule="B3/S23:T9,9"), ValueError, "infinite plane"),
        (lambda: lifelab.census(symmetry="C3"), ValueError, "possible values"),
        (lambda: lifelab.explore("round"), ValueError, "possible values"),
        (lambda: lifelab.make_rule([9]), ValueError, "only 8 neighbours"),
    ],
)
def test_refusals(call, error, words):
    with pytest.raises(error, match=words):
        call()
