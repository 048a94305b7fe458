//! Other rules and topologies: beside our own Life, beside Golly, and the time that a rule takes to prepare.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use lifelab_kernel::Isa;
use rand_xoshiro::{
    Xoshiro256PlusPlus,
    rand_core::{Rng, SeedableRng},
};

use crate::{
    Bench,
    peers::Golly,
    process::Sample,
    race::{agree, race, seconds},
    table::{Cell, Table},
};

const SIDE: u64 = 1024;
const DENSE: &str = "--engine dense --threads 1";

const RANDOM_MAP: &str =
    "MAPa3Xq0Zk9LwT4cRb7NfY2uHs8JdV1mGe6PiC5oAx+KtW/yBn3hUz0lQr9FjD4vSg7EpM2wIc8OaX1kZb6TqL5fQ";

/// Each rule with its family, and the share of Life's speed that is aimed for.
const NEAR_RULES: [(&str, &str, u32); 16] = [
    ("birth/survival", "B36/S23", 65),
    ("birth/survival", "B3678/S34678", 65),
    ("birth/survival", "B147/S02567", 65),
    ("B0", "B013568/S01", 65),
    ("hexagonal", "B2/S34H", 33),
    ("von Neumann", "B13/S012V", 33),
    ("triangular", "B4/S456L", 15),
    ("Generations", "/2/3", 20),
    ("Generations", "345/2/4", 20),
    ("Hensel", "B3/S2-i34q", 30),
    ("Hensel", "B2-a/S12", 30),
    ("Hensel", "B3-j6i/S23-c4i", 30),
    ("Hensel", "B2ein3cijn4cnrwy5cnq6e/S1c2-ai3acny4anqy5c6ek8", 10),
    ("random MAP", RANDOM_MAP, 4),
    ("Life, 16 wide", "B3/S23:T16,65536", 50),
    ("Life, 16 high", "B3/S23:T65536,16", 50),
];

/// Each rule with the generations to run, and the speed-up that is aimed for. Golly is at its fastest under
/// majority votes, whose soups soon freeze; at range 100 one would die out, so there the vote is inverted.
const WIDE_RULES: [(&str, &str, u64, u32); 9] = [
    ("Moore 2", "R2,C0,M1,S7..12,B7..9,NM", 100, 20),
    ("Moore 2, majority", "R2,C0,M1,S13..25,B13..25,NM", 200, 20),
    ("Moore 5, Bosco", "R5,C0,M1,S34..58,B34..45,NM", 200, 20),
    ("Moore 7, majority", "R7,C0,M1,S113..225,B113..225,NM", 200, 20),
    ("Moore 20, majority", "R20,C0,M1,S841..1681,B841..1681,NM", 200, 5),
    ("Moore 100, minority", "R100,C0,M1,S1..20200,B1..20200,NM", 200, 5),
    ("von Neumann 20, majority", "R20,C0,M1,S421..841,B421..841,NN", 20, 5),
    ("von Neumann 100, majority", "R100,C0,M1,S10101..20201,B10101..20201,NN", 10, 5),
    ("circular 10, majority", "R10,C0,M1,S175..349,B175..349,NC", 20, 5),
];

/// Rule files of Golly's collection, with their numbers of states.
const TABLE_SOUPS: [(&str, u8); 4] = [("WireWorld", 4), ("Langtons-Loops", 8), ("Codd", 8), ("Tempesti", 10)];

const TABLE_PATTERNS: [(&str, u64); 3] =
    [("Loops/Evoloop.rle", 5000), ("Loops/Langtons-Loops.rle", 5000), ("WireWorld/primes.mc", 1000)];

/// Each grid with the most times the torus's time that is aimed for.
const TOPOLOGIES: [(&str, f64); 8] = [
    (":P1024,1024", 1.5),
    (":T1024+5,1024", 1.5),
    (":T1024,1024+5", 1.5),
    (":K1024*,1024", 1.5),
    (":K1024,1024*", 1.5),
    (":K1024,1024*+1", 1.5),
    (":C1024,1024", 4.0),
    (":S1024", 4.0),
];

pub fn run(bench: &Bench) -> Result<()> {
    for isa in Isa::available().into_iter().filter(|isa| isa.name() != "words") {
        near_rules(bench, isa)?;
    }
    wide_rules(bench)?;
    tables(bench)?;
    topologies(bench)?;
    preparation(bench)
}

fn soup(rule: &str) -> String {
    let grid = if rule.contains(':') { String::new() } else { format!(":T{SIDE},{SIDE}") };
    format!("--rule {rule}{grid} --random 50% --seed 1")
}

/// 10^9 cell updates a second.
fn rate(generations: u64, seconds: Option<f64>) -> Option<f64> {
    seconds.map(|seconds| (SIDE * SIDE * generations) as f64 / seconds / 1e9)
}

/// The speeds of Life on the torus and of another rule or grid.
fn beside_life(bench: &Bench, rule: &str, isa: Isa) -> Result<[Option<f64>; 2]> {
    const GENERATIONS: u64 = 20_000;
    let step = |rule: &str| {
        bench.lifelab.stepping(
            None,
            &format!("{} {DENSE} --generations {GENERATIONS} --instruction-set {isa}", soup(rule)),
        )
    };
    Ok(race(bench, [Some(&|| step("B3/S23")), Some(&|| step(rule))])?
        .map(|sample| rate(GENERATIONS, seconds(&sample))))
}

fn shortened(rule: &str) -> String {
    if rule.len() > 30 { format!("{}...", &rule[..24]) } else { rule.to_owned() }
}

fn near_rules(bench: &Bench, isa: Isa) -> Result<()> {
    let mut table = Table::new(
        format!("rules near {isa}"),
        "10^9 cell updates a second on one thread, on a 1024x1024 torus or another of as many cells, beside Life.",
        &["rule", "Life", "this rule", "% of Life", "target"],
    );
    for (family, rule, target) in NEAR_RULES {
        let label = format!("{family} {}", shortened(rule));
        if bench.wants(&table, &label) {
            let [life, ours] = beside_life(bench, rule, isa)?;
            let share = ours.zip(life).map(|(ours, life)| 100.0 * ours / life);
            table.add(&label, [life, ours, share].map(Cell::Number).into_iter().chain([Cell::text(target)]));
        }
    }
    table.print();
    Ok(())
}

fn topologies(bench: &Bench) -> Result<()> {
    let mut table = Table::new(
        "rules topologies",
        "10^9 cell updates a second on one thread under Life, and the time as a multiple of the torus's.",
        &["grid", "torus", "this grid", "time", "target"],
    );
    for (grid, target) in TOPOLOGIES {
        if bench.wants(&table, grid) {
            let [torus, ours] = beside_life(bench, &format!("B3/S23{grid}"), Isa::best())?;
            table.add(
                grid,
                [
                    Cell::Number(torus),
                    Cell::Number(ours),
                    Cell::ratio(torus, ours),
                    Cell::text(format!("{target}×")),
                ],
            );
        }
    }
    table.print();
    Ok(())
}

/// The seconds of stepping alone that Golly and we take on a file. Golly's are less those of a run of no steps.
fn beside_golly(
    bench: &Bench,
    file: &Path,
    generations: u64,
    algorithm: &str,
    options: &str,
) -> Result<[Option<f64>; 2]> {
    let folder = bench.settings.golly_data.join("Rules");
    let folder = folder.to_str().context("the path is not Unicode")?;
    let search = format!("{folder}/");
    let golly = Golly::find(bench);
    let theirs = |generations| golly.as_ref().map(|golly| (golly, generations));
    let run =
        |(golly, generations): (&Golly, u64)| golly.run(file, generations, &["-a", algorithm, "-s", &search]);
    let [whole, loading] = [generations, 0]
        .map(|generations| theirs(generations).map(|job| move || -> Result<Sample> { run(job) }));
    let folder = if algorithm == "RuleLoader" { format!("--rules-folder {folder}") } else { String::new() };
    let ours =
        || bench.lifelab.stepping(Some(file), &format!("{options} {folder} --generations {generations}"));
    let [whole, loading, ours] =
        race(bench, [whole.as_ref().map(|run| run as _), loading.as_ref().map(|run| run as _), Some(&ours)])?;
    agree([whole.as_ref(), ours.as_ref()])?;
    Ok([seconds(&whole).zip(seconds(&loading)).map(|(whole, loading)| whole - loading), seconds(&ours)])
}

fn wide_rules(bench: &Bench) -> Result<()> {
    let mut table = Table::new(
        "rules wide",
        "Larger than Life: 10^9 cell updates a second on one thread, from a soup on a 1024x1024 torus.",
        &["neighbourhood and range", "Golly", "lifelab", "ratio", "target"],
    );
    for (label, rule, generations, target) in WIDE_RULES {
        if bench.wants(&table, label) {
            let file = bench.scratch("wide.rle");
            bench.lifelab.convert(None, &soup(rule), &file)?;
            let times = beside_golly(bench, &file, generations, "Larger than Life", DENSE)?;
            let [theirs, ours] = times.map(|seconds| rate(generations, seconds));
            table.add(
                label,
                [
                    Cell::Number(theirs),
                    Cell::Number(ours),
                    Cell::ratio(ours, theirs),
                    Cell::text(format!("{target}×")),
                ],
            );
        }
    }
    table.print();
    Ok(())
}

fn tables(bench: &Bench) -> Result<()> {
    const SOUP_GENERATIONS: u64 = 10;
    let mut table = Table::new(
        "rules tables",
        "Rule files: seconds of stepping on one thread. Soups have every state and fill a 1024x1024 torus. \
         Patterns are on the plane, where Golly takes one jump of HashLife. The target is 2×.",
        &["start, generations", "Golly", "lifelab", "ratio"],
    );
    let soups =
        TABLE_SOUPS.map(|(rule, states)| (format!("{rule} soup"), Some((rule, states)), SOUP_GENERATIONS));
    let patterns = TABLE_PATTERNS.map(|(path, generations)| (path.to_owned(), None, generations));
    for (name, soup, generations) in soups.into_iter().chain(patterns) {
        let label = format!("{name}, {generations}");
        // The rules and patterns are Golly's.
        if !bench.wants(&table, &label) || Golly::find(bench).is_none() {
            continue;
        }
        let file = soup.map_or_else(
            || bench.settings.golly_data.join("Patterns").join(&name),
            |_| bench.scratch("table.rle"),
        );
        if let Some((rule, states)) = soup {
            fs::write(&file, soup_of_states(rule, states))?;
        }
        let [theirs, ours] = beside_golly(bench, &file, generations, "RuleLoader", "--threads 1")?;
        table.add(&label, [Cell::Number(theirs), Cell::Number(ours), Cell::ratio(theirs, ours)]);
    }
    table.print();
    Ok(())
}

/// An RLE file in which each cell of the torus is in any state with the same chance.
fn soup_of_states(rule: &str, states: u8) -> String {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut row = |_| {
        (0..SIDE)
            .map(|_| char::from(b".ABCDEFGHI"[(random.next_u32() % u32::from(states)) as usize]))
            .collect()
    };
    let rows: Vec<String> = (0..SIDE).map(&mut row).collect();
    format!("x = {SIDE}, y = {SIDE}, rule = {rule}:T{SIDE},{SIDE}\n{}!\n", rows.join("$\n"))
}

fn preparation(bench: &Bench) -> Result<()> {
    let mut table = Table::new(
        "rules preparation",
        "Milliseconds for the whole process that prepares a rule and takes no step. The target is under 50.",
        &["rule", "milliseconds"],
    );
    let strings = [
        "B3/S23",
        NEAR_RULES[12].1,
        RANDOM_MAP,
        "B2o/S2m34HHistory",
        "R500,C0,S1-9,B9",
        "R500,C0,S1-9,B9,NC",
        "R250,C0,S1-9,B9,NL",
    ];
    let mut jobs: Vec<_> =
        strings.into_iter().chain(["WireWorld"]).map(|rule| (shortened(rule), rule.to_owned())).collect();
    if Golly::find(bench).is_some() {
        let file = |name: &str| bench.settings.golly_data.join("Rules").join(name).display().to_string();
        jobs.extend(
            ["Codd2.rule", "Tempesti.rule", "Perrier.rule", "Worm-shared.rule"]
                .map(|name| (name.to_owned(), file(name))),
        );
    }
    for (label, rule) in jobs {
        if bench.wants(&table, &label) {
            let options = format!("--rule {rule} --random 0 --edges infinite --engine tiles --generations 0");
            let [sample] = race(bench, [Some(&|| bench.lifelab.whole(None, &options))])?;
            table.add(&label, [Cell::Number(seconds(&sample).map(|seconds| 1000.0 * seconds))]);
        }
    }
    table.print();
    Ok(())
}
