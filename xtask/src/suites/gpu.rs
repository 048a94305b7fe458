//! The GPU engine beside fast-game-of-life's CUDA kernel, and beside our own dense engine.

use std::{path::Path, process::Command};

use anyhow::{Context, Result, ensure};

use crate::{
    Bench, process,
    process::Sample,
    race::{agree, race, seconds},
    table::{Cell, Table},
};

pub fn run(bench: &Bench) -> Result<()> {
    let Some(card) = bench.peer("A GPU", card(bench)) else { return Ok(()) };
    beside_peer(bench, &card)?;
    beside_processor(bench, &card)
}

fn card(bench: &Bench) -> Result<String> {
    let (_, report) = bench.lifelab.run(None, "--generations 1 --engine gpu")?;
    let name = report["gpu"].as_str().context("lifelab named no GPU")?;
    ensure!(!name.ends_with("(software)"), "there is only {name}");
    Ok(name.into())
}

fn rate((width, height): (u64, u64), generations: u64, sample: &Option<Sample>) -> Option<f64> {
    Some((width * height * generations) as f64 / seconds(sample)? / 1e12)
}

fn beside_peer(bench: &Bench, card: &str) -> Result<()> {
    let mut table = Table::new(
        "gpu",
        format!(
            "10^12 cell updates a second on {card}, stepping only: Life with dead edges, from a 2048x2048 soup in \
             the middle. Both programs compute every cell."
        ),
        &["grid", "fast-game-of-life", "lifelab", "ratio"],
    );
    let soup = bench.scratch("soup.lif");
    bench.lifelab.convert(
        None,
        "--size 2048 --edges infinite --random 50% --seed 1 --format life106",
        &soup,
    )?;
    for (side, generations) in [(16_384, 8192), (65_536, 4096), (131_072, 1024)] {
        if !bench.wants(&table, &format!("{side}x{side}")) {
            continue;
        }
        let driver = bench.settings.fast_game_of_life.as_deref().context("give --fast-game-of-life PATH");
        let theirs =
            bench.peer("fast-game-of-life", driver).map(|driver| || peer(driver, side, generations, &soup));
        let options = format!("--size {side} --edges dead --generations {generations} --engine gpu");
        let ours = || bench.lifelab.stepping(Some(&soup), &options);
        let samples = race(bench, [theirs.as_ref().map(|run| run as _), Some(&ours)])?;
        agree(samples.iter().map(Option::as_ref))?;
        let [theirs, ours] = samples.each_ref().map(|sample| rate((side, side), generations, sample));
        table.add(
            &format!("{side}x{side}"),
            [Cell::Number(theirs), Cell::Number(ours), Cell::ratio(ours, theirs)],
        );
    }
    table.print();
    Ok(())
}

fn peer(driver: &Path, side: u64, generations: u64, soup: &Path) -> Result<Sample> {
    let arguments = [side, side, generations].map(|number| number.to_string());
    let finished = process::run(Command::new(driver).args(arguments).arg(soup))?;
    let value = |key: &str| {
        let found = finished.output.lines().find_map(|line| line.strip_prefix(key));
        found.map(str::trim).with_context(|| format!("fast-game-of-life's driver printed no {key}"))
    };
    let population = Some(value("population")?.into());
    Ok(Sample { seconds: value("seconds")?.parse()?, population, peak_bytes: finished.peak_bytes })
}

fn beside_processor(bench: &Bench, card: &str) -> Result<()> {
    let mut table = Table::new(
        "gpu soups",
        format!(
            "10^12 cell updates a second on a torus filled at 50%, stepping only: {card}, and all of the cores."
        ),
        &["rule and grid", "dense", "gpu", "ratio"],
    );
    for (rule, size, generations) in [
        ("B3/S23", (1024, 1024), 20_000),
        ("B3/S23", (4096, 4096), 20_000),
        ("B3/S23", (20_011, 9973), 4096),
        ("B3/S23", (65_536, 65_536), 1024),
        ("B3678/S34678", (32_768, 32_768), 1024),
        ("B2/S34H", (32_768, 32_768), 1024),
        ("B4/S345L", (32_768, 32_768), 512),
        ("B3/S2-i34q", (32_768, 32_768), 512),
        ("345/2/4", (32_768, 32_768), 512),
    ] {
        let label = format!("{rule} {}x{}", size.0, size.1);
        if !bench.wants(&table, &label) {
            continue;
        }
        let options = format!(
            "--rule {rule} --size {}x{} --random 50% --seed 1 --generations {generations}",
            size.0, size.1
        );
        let on = |engine: &str| bench.lifelab.stepping(None, &format!("{options} --engine {engine}"));
        let samples = race(bench, [Some(&|| on("dense")), Some(&|| on("gpu"))])?;
        agree(samples.iter().map(Option::as_ref))?;
        let [dense, gpu] = samples.each_ref().map(|sample| rate(size, generations, sample));
        table.add(&label, [Cell::Number(dense), Cell::Number(gpu), Cell::ratio(gpu, dense)]);
    }
    table.print();
    Ok(())
}
