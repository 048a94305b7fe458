//! The classroom's methods beside the engines, and the marking of a class.

use std::fs;

use anyhow::Result;

use crate::{
    Bench,
    race::{race, seconds},
    table::{Cell, Table},
};

const COLUMNS: [&str; 7] = ["start", "loop", "shifted", "matrix", "sparse", "dense", "tiles"];

const STARTS: [(&str, &str); 3] = [
    ("30x30, 200 cells", "--size 30"),
    ("500x500, 2 cells in 9", "--size 500 --replicates 5"),
    ("500x500, a glider", "glider --size 500 --replicates 5"),
];

const CLASS: usize = 200;

pub fn run(bench: &Bench) -> Result<()> {
    methods(bench)?;
    marking(bench)
}

fn methods(bench: &Bench) -> Result<()> {
    let mut table = Table::new(
        "methods steps",
        "Microseconds for 10 generations on a torus, on one thread: the medians of `lifelab bench`.",
        &COLUMNS,
    );
    for (label, start) in STARTS {
        if bench.wants(&table, label) {
            let options = format!("{start} --threads 1 --engines {}", COLUMNS[1..].join(","));
            let report = bench.lifelab.report("bench", &options, None)?.1;
            let median = |index: usize| report["cases"][0]["methods"][index]["median"].as_f64();
            table.add(
                label,
                [0, 1, 2, 3, 4, 5].map(|index| Cell::Number(median(index).map(|time| 1e6 * time))),
            );
        }
    }
    table.print();
    Ok(())
}

fn marking(bench: &Bench) -> Result<()> {
    let mut table = Table::new(
        "methods check",
        format!("Seconds for the whole process of `lifelab check` on {CLASS} right answers in CSV."),
        &["grid and generations", "seconds"],
    );
    for (side, generations) in [(30, 10), (500, 100)] {
        let label = &format!("{side}x{side}, {generations}");
        if bench.wants(&table, label) {
            let folder = tempfile::tempdir()?;
            let (start, answer) = (bench.scratch("start.rle"), folder.path().join("0.csv"));
            bench.lifelab.convert(None, &format!("--size {side} --random 35% --seed 1"), &start)?;
            bench.lifelab.run(Some(&start), &format!("-g {generations} --output {}", answer.display()))?;
            (1..CLASS).try_for_each(|copy| {
                fs::copy(&answer, folder.path().join(format!("{copy}.csv"))).map(drop)
            })?;
            let options = format!("{} {} -g {generations}", start.display(), folder.path().display());
            let [sample] = race(bench, [Some(&|| Ok(bench.lifelab.report("check", &options, None)?.0))])?;
            table.add(label, [Cell::Number(seconds(&sample))]);
        }
    }
    table.print();
    Ok(())
}
