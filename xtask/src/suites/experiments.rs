//! Batches, alone and beside a NumPy loop, and the first pass of the rule search.

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::{
    Bench,
    peers::NumPy,
    process::Sample,
    race::{race, seconds},
    table::{Cell, Table},
};

const BATCHES: [(&str, &str); 5] = [
    ("a million 12x12 runs", "--replicates 1e6"),
    ("12x12 at nine densities, 1e5 each", "--density 10%..90%:10% --replicates 1e5"),
    ("1e4 runs of Brian's Brain on 20x20", "--rule /2/3 --size 20 --density 30% --replicates 1e4"),
    ("2048 runs on 100x100", "--size 100 --density 30% --replicates 2048"),
    ("40 runs on 200x200", "--size 200 --density 30% --replicates 40"),
];

pub fn run(bench: &Bench) -> Result<()> {
    batches(bench)?;
    beside_numpy(bench)?;
    first_pass(bench)
}

/// The whole process of a batch, and the table that it wrote.
fn batch(bench: &Bench, options: &str) -> Result<(Sample, String)> {
    let file = bench.scratch("runs.csv");
    let (sample, _) = bench.lifelab.report("batch", &format!("{options} --seed 1"), Some(&file))?;
    let table = fs::read_to_string(&file)?;
    // Replacing a file makes some file systems wait for the disk.
    fs::remove_file(file)?;
    Ok((sample, table))
}

fn column<'a>(table: &'a str, name: &str) -> Result<impl Iterator<Item = &'a str> + use<'a>> {
    let mut lines = table.lines();
    let place = lines.next().and_then(|line| line.split(',').position(|column| column == name));
    let place = place.with_context(|| format!("the table has no column {name}"))?;
    Ok(lines.filter_map(move |line| line.split(',').nth(place)))
}

fn batches(bench: &Bench) -> Result<()> {
    let mut table = Table::new(
        "experiments batches",
        "Seconds for the whole process of `lifelab batch`, with its fills, its CSV file and its summary.",
        &["batch", "one thread", "all threads"],
    );
    for (label, options) in BATCHES {
        if bench.wants(&table, label) {
            let on = |threads: &str| Ok(batch(bench, &format!("{options} {threads}"))?.0);
            let samples = race(bench, [Some(&|| on("--threads 1")), Some(&|| on(""))])?;
            table.add(label, samples.each_ref().map(seconds).map(Cell::Number));
        }
    }
    table.print();
    Ok(())
}

fn beside_numpy(bench: &Bench) -> Result<()> {
    const OURS: u32 = 10_000;
    const THEIRS: usize = 50;
    let mut table = Table::new(
        "experiments NumPy",
        "Microseconds a run, on one thread, from a fill at 50% on a torus to its first repeat. lifelab is timed as a \
         whole process on 10,000 runs. NumPy's loop alone is timed on the first 50, and must agree on them.",
        &["grid", "NumPy", "lifelab", "ratio"],
    );
    for size in ["12x12", "50x50"] {
        if !bench.wants(&table, size) {
            continue;
        }
        let fill = format!("--size {size} --random 50%");
        let ours = || batch(bench, &format!("{fill} --replicates {OURS} --threads 1"));
        let runs = ours()?.1;
        let mut matrices = Vec::new();
        for seed in column(&runs, "seed")?.take(THEIRS) {
            let matrix = bench.scratch(&format!("{seed}.csv"));
            bench.lifelab.convert(None, &format!("{fill} --seed {seed}"), &matrix)?;
            matrices.push(matrix);
        }
        let sum = |name| -> Result<u64> {
            column(&runs, name)?.take(THEIRS).map(|text| Ok(text.parse::<u64>()?)).sum()
        };
        let sums = format!("{} {}", sum("lifespan")?, sum("last_population")?);

        let numpy = NumPy::find(bench);
        let theirs = numpy.as_ref().map(|numpy| || numpy.settle(&matrices));
        let [theirs, ours] = race(bench, [theirs.as_ref().map(|run| run as _), Some(&|| Ok(ours()?.0))])?;
        if let Some(theirs) = &theirs {
            ensure!(theirs.population.as_ref() == Some(&sums), "NumPy found {theirs:?}, and lifelab {sums}");
        }
        let each = |sample, runs: f64| seconds(sample).map(|seconds| 1e6 * seconds / runs);
        let (theirs, ours) = (each(&theirs, THEIRS as f64), each(&ours, OURS.into()));
        table.add(size, [Cell::Number(theirs), Cell::Number(ours), Cell::ratio(theirs, ours)]);
    }
    table.print();
    Ok(())
}

fn first_pass(bench: &Bench) -> Result<()> {
    let mut table = Table::new(
        "experiments explore",
        "Seconds for the whole process of `lifelab explore --shortlist 0` on all threads, timed once.",
        &["lattice", "rules", "seconds"],
    );
    for lattice in ["square", "hexagonal", "triangular"] {
        if (lattice == "hexagonal" || bench.has_patience()) && bench.wants(&table, lattice) {
            let options = format!("--lattice {lattice} --shortlist 0 --seed 1");
            let (sample, report) = bench.lifelab.report("explore", &options, None)?;
            table.add(lattice, [Cell::text(&report["rules"]), Cell::Number(Some(sample.seconds))]);
        }
    }
    table.print();
    Ok(())
}
