//! Censuses of Life beside apgsearch.

use std::{cell::RefCell, collections::BTreeMap, path::Path, process::Command};

use anyhow::{Context, Result, ensure};
use lifelab_kernel::Isa;

use crate::{
    Bench, process,
    process::Sample,
    race::{race, seconds},
    table::{Cell, Table},
};

type Counts = RefCell<BTreeMap<String, f64>>;

pub fn run(bench: &Bench) -> Result<()> {
    let soups = if bench.settings.quick { 20_000 } else { 100_000 };
    let mut table = Table::new(
        "census",
        format!(
            "Soups a second, over {soups} soups of 16x16 in Life. lifelab's time is the whole process, and \
             apgsearch's only its calls of `censusSoup`, on one thread and the same instruction set. HighLife is \
             run on one thread, and its ratio is to our own rate for Life."
        ),
        &["instruction set", "apgsearch", "one thread", "ratio", "all threads", "HighLife", "ratio"],
    );
    for isa in Isa::available().into_iter().filter(|isa| isa.name() != "words") {
        if !bench.wants(&table, isa.name()) {
            continue;
        }
        let (their_counts, our_counts) = (Counts::default(), Counts::default());
        let driver = match isa == Isa::best() {
            true => bench.settings.apgsearch.as_deref().context("give --apgsearch PATH"),
            false => bench.settings.apgsearch_avx2.as_deref().context("give --apgsearch-avx2 PATH"),
        };
        let theirs = bench.peer("apgsearch", driver).map(|driver| || apgsearch(driver, soups, &their_counts));
        let ours = |threads: &str| {
            let options = format!("--soups {soups} --seed 1 --instruction-set {isa} {threads}");
            let (sample, report) = bench.lifelab.report("census", &options, None)?;
            let objects = report["objects"].as_object().context("no objects")?;
            our_counts.replace(
                objects.iter().filter_map(|(code, count)| Some((code.clone(), count.as_f64()?))).collect(),
            );
            Ok(sample)
        };
        let highlife = || {
            let options =
                format!("--rule B36/S23 --soups {soups} --seed 1 --instruction-set {isa} --threads 1");
            Ok(bench.lifelab.report("census", &options, None)?.0)
        };
        let samples = race(
            bench,
            [
                theirs.as_ref().map(|run| run as _),
                Some(&|| ours("--threads 1")),
                Some(&|| ours("")),
                Some(&highlife),
            ],
        )?;
        // Objects come in clusters, so their counts scatter several times as widely as Poisson's.
        for (code, &theirs) in
            their_counts.borrow().iter().filter(|&(code, &count)| code.starts_with('x') && count >= 100.0)
        {
            let ours = our_counts.borrow().get(code).copied().unwrap_or(0.0);
            let scatter = ((ours + theirs) * (2.0 + 2.0 * theirs / soups as f64)).sqrt();
            ensure!(
                (ours - theirs).abs() <= 5.0 * scatter,
                "apgsearch found {theirs} of {code}, and lifelab {ours}"
            );
        }
        let [theirs, one, all, highlife] =
            samples.each_ref().map(|sample| Some(soups as f64 / seconds(sample)?));
        table.add(
            isa.name(),
            [
                Cell::Number(theirs),
                Cell::Number(one),
                Cell::ratio(one, theirs),
                Cell::Number(all),
                Cell::Number(highlife),
                Cell::ratio(highlife, one),
            ],
        );
    }
    table.print();
    Ok(())
}

fn apgsearch(driver: &Path, soups: u64, counts: &Counts) -> Result<Sample> {
    let finished = process::run(Command::new(driver).args([&soups.to_string(), "1"]))?;
    let pair = |line: &str| {
        line.split_once(' ').and_then(|(key, value)| Some((key.to_owned(), value.parse().ok()?)))
    };
    counts.replace(finished.output.lines().filter_map(pair).collect());
    let seconds = *counts.borrow().get("seconds").context("apgsearch's driver printed no seconds")?;
    Ok(Sample { seconds, population: None, peak_bytes: finished.peak_bytes })
}
