//! What looking for a verdict costs, beside stepping to the same generation.

use anyhow::Result;

use crate::{
    Bench,
    race::{race, seconds},
    table::{Cell, Table},
};

/// Of every kind of ending, under Golly's `Patterns`.
const PATTERNS: [&str; 12] = [
    "Life/Signal-Circuitry/Turing-Machine-3-state.rle",
    "HashLife/metapixel-galaxy.mc.gz",
    "HashLife/catacryst.mc",
    "HashLife/hexadecimal.mc.gz",
    "WireWorld/primes.mc",
    "Life/Breeders/breeder.lif",
    "Life/Guns/gun-p165mwss.rle",
    "Life/Guns/2c5-spaceship-gun-p416.rle",
    "Life/Methuselahs/lidka-predecessor.rle",
    "Life/Oscillators/traffic-light-hasslers.rle",
    "Life/Signal-Circuitry/p46racetrack.rle",
    "Life/Signal-Circuitry/Unit-Life-Cell-512x512.rle",
];

const LARGE_PATTERNS: [&str; 5] = ["linear-propagator", "pi", "camelship", "demonoid-0hd", "waterbear"];

pub fn run(bench: &Bench) -> Result<()> {
    let mut table = Table::new(
        "verdicts",
        "Seconds for the whole process of `run` with no options, and with --generations alone to the same generation.",
        &["pattern", "outcome", "watched", "stepped", "watched MB", "stepped MB"],
    );
    let small = PATTERNS.map(|path| bench.settings.golly_data.join("Patterns").join(path));
    let large = bench
        .settings
        .large_patterns
        .iter()
        .flat_map(|folder| LARGE_PATTERNS.map(|name| folder.join(format!("{name}.mc.gz"))));
    for file in small.into_iter().chain(large) {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let label = name.split('.').next().unwrap_or_default();
        if !bench.wants(&table, label) {
            continue;
        }
        let report = bench.lifelab.run(Some(&file), "")?.1;
        let [first, last] =
            [&report["start"], &report].map(|state| state["generation"].as_u64().unwrap_or(0));
        let options = format!("--generations {}", last - first);
        let samples = race(
            bench,
            [
                Some(&|| bench.lifelab.whole(Some(&file), "")),
                Some(&|| bench.lifelab.whole(Some(&file), &options)),
            ],
        )?;
        let outcome = Cell::text(report["outcome"]["kind"].as_str().unwrap_or_default());
        let megabytes = samples
            .iter()
            .map(|sample| Cell::Number(sample.as_ref().map(|sample| sample.peak_bytes as f64 / 1e6)));
        table.add(
            label,
            [outcome]
                .into_iter()
                .chain(samples.iter().map(|sample| Cell::Number(seconds(sample))))
                .chain(megabytes),
        );
    }
    table.print();
    Ok(())
}
