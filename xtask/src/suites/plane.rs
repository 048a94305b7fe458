//! The infinite plane, beside lifelib's tiles and Golly's QuickLife.

use std::{collections::HashMap, path::Path};

use anyhow::{Context, Result};
use lifelab_kernel::Isa;

use crate::{
    Bench,
    peers::{Golly, LifelibTiles},
    process::Sample,
    race::{agree, race, seconds},
    table::{Cell, Table},
};

enum Start {
    /// A random fill of this size.
    Soup(&'static str),
    /// A file under Golly's `Patterns`.
    Gollys(&'static str),
}

use Start::{Gollys, Soup};

/// A start, its rule and the generations to run.
type Row = (Start, &'static str, u64);

const LIFE: &str = "B3/S23";
const HIGHLIFE: &str = "B36/S23";
const DAY_AND_NIGHT: &str = "B3678/S34678";
const MORLEY: &str = "B368/S245";

const TUNED: [Row; 18] = [
    (Gollys("Life/Methuselahs/ark1.rle"), LIFE, 30_000),
    (Gollys("Life/Methuselahs/iwona.rle"), LIFE, 30_000),
    (Gollys("Life/Methuselahs/lidka-predecessor.rle"), LIFE, 30_000),
    (Gollys("Life/Breeders/breeder.lif"), LIFE, 5000),
    (Gollys("Life/Breeders/spacefiller.rle"), LIFE, 5000),
    (Gollys("Life/Guns/Cordership-gun-p784.rle"), LIFE, 5000),
    (Gollys("Life/Puffers/puffer-train.rle"), LIFE, 30_000),
    (Gollys("Life/Rakes/spider-rake.rle"), LIFE, 10_000),
    (Gollys("Life/Spaceships/c4-orthogonal.rle"), LIFE, 5000),
    (Gollys("Life/Oscillators/low-period.rle"), LIFE, 10_000),
    (Gollys("Life/Signal-Circuitry/Turing-Machine-3-state.rle"), LIFE, 5000),
    (Gollys("Life-Like/HighLife-replicator-spaceship.rle"), HIGHLIFE, 20_000),
    (Gollys("Life-Like/Day-and-Night-gun-and-antigun.rle"), DAY_AND_NIGHT, 20_000),
    (Gollys("Life-Like/Morley/enterprise-gun.rle"), MORLEY, 10_000),
    (Soup("1024"), LIFE, 1000),
    (Soup("1024"), LIFE, 10_000),
    (Soup("4096"), LIFE, 500),
    (Soup("1024"), HIGHLIFE, 5000),
];

/// Nothing is tuned on these, so that they show what other patterns will get. `--rows tuned` leaves them out.
const HELD_OUT: [Row; 10] = [
    (Gollys("Life/Methuselahs/ark2.rle"), LIFE, 30_000),
    (Gollys("Life/Methuselahs/justyna.rle"), LIFE, 30_000),
    (Gollys("Life/Breeders/switch-engine-breeder.rle"), LIFE, 10_000),
    (Gollys("Life/Guns/golly-ticker.rle"), LIFE, 5000),
    (Gollys("Life/Puffers/line-puffer-unstable.rle"), LIFE, 10_000),
    (Gollys("Life/Oscillators/DRH-oscillators.rle"), LIFE, 3000),
    (Gollys("Life/Miscellaneous/fermat-primes.rle"), LIFE, 5000),
    (Gollys("Life-Like/Morley/breeder2.rle"), MORLEY, 5000),
    (Soup("1500x700"), LIFE, 5000),
    (Soup("700"), DAY_AND_NIGHT, 3000),
];

pub fn run(bench: &Bench) -> Result<()> {
    for isa in Isa::available().into_iter().filter(|isa| isa.name() != "words") {
        beside_lifelib(bench, isa)?;
    }
    beside_golly(bench)
}

fn beside_lifelib(bench: &Bench, isa: Isa) -> Result<()> {
    let mut table = Table::new(
        format!("plane {isa}"),
        "Seconds of stepping on one thread, beside lifelib's tiles built for the same rule and instruction set.",
        &["pattern, rule, generations", "population", "lifelib", "lifelab", "ratio"],
    );
    let (mut peers, file) = (HashMap::new(), &bench.scratch("plane.rle"));
    for (label, row @ &(_, rule, generations)) in rows() {
        if bench.wants(&table, &label) && write_start(bench, row, file)? {
            let lifelib = peers.entry(rule).or_insert_with(|| LifelibTiles::find(bench, rule, isa));
            let lifelib = lifelib.as_ref().map(|lifelib| || lifelib.run(file, generations));
            let options = format!("{} --instruction-set {isa}", options(generations));
            let ours = || bench.lifelab.stepping(Some(file), &options);
            add(&mut table, &label, race(bench, [lifelib.as_ref().map(|run| run as _), Some(&ours)])?)?;
        }
    }
    table.print();
    Ok(())
}

fn beside_golly(bench: &Bench) -> Result<()> {
    let mut table = Table::new(
        "plane golly",
        "Seconds for the whole process on one thread, beside Golly's QuickLife.",
        &["pattern, rule, generations", "population", "Golly", "lifelab", "ratio"],
    );
    let file = &bench.scratch("plane.rle");
    for (label, row @ &(_, _, generations)) in rows() {
        if bench.has_patience() && bench.wants(&table, &label) && write_start(bench, row, file)? {
            let golly = Golly::find(bench).map(|golly| move || golly.run(file, generations, &[]));
            let ours = || bench.lifelab.whole(Some(file), &options(generations));
            add(&mut table, &label, race(bench, [golly.as_ref().map(|run| run as _), Some(&ours)])?)?;
        }
    }
    table.print();
    Ok(())
}

/// Every row, with its label.
fn rows() -> impl Iterator<Item = (String, &'static Row)> {
    let labelled = |set: &'static str| {
        move |row @ (start, rule, generations): &'static Row| {
            let name = match start {
                Soup(size) => format!("soup of {size}"),
                Gollys(path) => Path::new(path).file_stem().unwrap_or_default().display().to_string(),
            };
            (format!("{name}, {rule}, {generations} ({set})"), row)
        }
    };
    TUNED.iter().map(labelled("tuned")).chain(HELD_OUT.iter().map(labelled("held out")))
}

fn options(generations: u64) -> String {
    format!("--engine tiles --threads 1 --generations {generations}")
}

/// Adds a row from the peer's sample and ours.
fn add(table: &mut Table, label: &str, samples: [Option<Sample>; 2]) -> Result<()> {
    let population = Cell::text(agree(samples.iter().map(Option::as_ref))?.unwrap_or_default());
    let [theirs, ours] = samples.each_ref().map(seconds);
    table.add(label, [population, Cell::Number(theirs), Cell::Number(ours), Cell::ratio(theirs, ours)]);
    Ok(())
}

/// Writes the start of a row as RLE, unless it comes with Golly and that is absent.
fn write_start(bench: &Bench, (start, rule, _): &Row, file: &Path) -> Result<bool> {
    let (source, options) = match start {
        Soup(size) => (None, format!("--size {size} --edges infinite --random 50% --seed 1")),
        Gollys(name) => {
            let source = bench.settings.golly_data.join("Patterns").join(name).canonicalize();
            let Some(source) = bench.peer(name, source.context("it comes with Golly")) else {
                return Ok(false);
            };
            (Some(source), String::new())
        }
    };
    bench.lifelab.convert(source.as_deref(), &format!("{options} --rule {rule}"), file).map(|_| true)
}
