//! HashLife and StreamLife beside Golly's, lifelib's and gol_engines', and the choice of engine beside the fixed ones.

use std::{cell::LazyCell, path::PathBuf};

use anyhow::{Context, Result};

use crate::{
    Bench,
    peers::{GolEngines, Golly, LifelibHashLife},
    process::Sample,
    race::{Contender, agree, race, seconds},
    table::{Cell, Table},
};

const GIGABYTES: u32 = 2;

/// Each pattern, with the exponent of its jump. The engine was tuned on these.
const TUNED: [(&str, u32); 11] = [
    ("metacatacryst", 26),
    ("unlimited-novelty", 20),
    ("metapixel-galaxy", 18),
    ("hexadecimal", 22),
    ("jagged", 24),
    ("broken-lines", 24),
    ("puzzle", 22),
    ("caterpillar", 7),
    ("gemini", 14),
    ("pi", 24),
    ("waterbear", 12),
];

const UNTUNED: [(&str, u32); 3] =
    [("catacryst", 22), ("gotts-dots", 26), ("demonoid-c512-hashlife-friendly", 18)];

/// Patterns that build copies of themselves from long streams of gliders.
const SELF_CONSTRUCTING: [(&str, u32); 6] = [
    ("demonoid-0hd", 17),
    ("demonoid-0hd", 20),
    ("linear-propagator", 23),
    ("linear-propagator", 26),
    ("camelship", 22),
    ("gemini", 17),
];

/// What each program is asked to use for the rows of a table.
struct Algorithms {
    golly: Option<&'static str>,
    lifelib: &'static str,
    gol_engines: &'static str,
    lifelab: &'static str,
}

const HASHLIFE: Algorithms =
    Algorithms { golly: Some("HashLife"), lifelib: "hashlife", gol_engines: "hashlife", lifelab: "hashlife" };

/// Golly has no StreamLife. gol_engines' parallel one takes minutes on some rows.
const STREAMLIFE: Algorithms =
    Algorithms { golly: None, lifelib: "streamlife", gol_engines: "streamlife-st", lifelab: "auto" };

pub fn run(bench: &Bench) -> Result<()> {
    beside_peers(bench, "hashlife tuned", &TUNED, &HASHLIFE)?;
    beside_peers(bench, "hashlife untuned", &UNTUNED, &HASHLIFE)?;
    beside_peers(bench, "hashlife streams", &SELF_CONSTRUCTING, &STREAMLIFE)?;
    choice_of_engine(bench)
}

fn locate(bench: &Bench, name: &str) -> Option<PathBuf> {
    let folders = [bench.settings.golly_data.join("Patterns/HashLife")]
        .into_iter()
        .chain(bench.settings.large_patterns.clone());
    let mut files =
        folders.flat_map(|folder| ["mc", "mc.gz"].map(|ending| folder.join(format!("{name}.{ending}"))));
    bench.peer(name, files.find(|file| file.exists()).context("give its folder with --large-patterns"))
}

/// A peer that takes seconds is run once, since the machine's noise is small beside that.
fn best_of(bench: &Bench, run: Contender<'_>) -> Result<Option<Sample>> {
    let Some(first) = run.map(|run| run()).transpose()? else { return Ok(None) };
    if first.seconds > 1.0 || bench.settings.quick {
        return Ok(Some(first));
    }
    let [best] = race(bench, [run])?;
    Ok(best)
}

fn beside_peers(bench: &Bench, name: &str, rows: &[(&str, u32)], algorithms: &Algorithms) -> Result<()> {
    let mut table = Table::new(
        name,
        "Seconds for the whole process, with 2 GB and every core, and the peak memory in MB.",
        &[
            "pattern, generations",
            "population",
            "Golly",
            "lifelib",
            "gol_engines",
            "lifelab",
            "over the best",
            "least peer MB",
            "lifelab MB",
        ],
    );
    let peers = LazyCell::new(|| (Golly::find(bench), LifelibHashLife::find(bench), GolEngines::find(bench)));
    for &(pattern, exponent) in rows {
        let label = format!("{pattern}, 2^{exponent}");
        let Some(source) = bench.wants(&table, &label).then(|| locate(bench, pattern)).flatten() else {
            continue;
        };
        // Not every peer reads gzip, or a file with no rule.
        let file = &bench.scratch("hashlife.mc");
        bench.lifelab.convert(Some(&source), "", file)?;
        let (golly, lifelib, gol_engines) = &*peers;
        let megabytes = (GIGABYTES << 10).to_string();
        let golly = golly.as_ref().zip(algorithms.golly);
        let golly =
            golly.map(|(peer, name)| || peer.run(file, 1 << exponent, &["-a", name, "-M", &megabytes]));
        let lifelib = lifelib.as_ref().map(|peer| || peer.run(file, exponent, GIGABYTES, algorithms.lifelib));
        let gol_engines =
            gol_engines.as_ref().map(|peer| || peer.run(file, exponent, GIGABYTES, algorithms.gol_engines));
        let options =
            format!("--engine {} --generations 2^{exponent} --memory {GIGABYTES}G", algorithms.lifelab);
        let samples = [
            best_of(bench, golly.as_ref().map(|run| run as _))?,
            best_of(bench, lifelib.as_ref().map(|run| run as _))?,
            best_of(bench, gol_engines.as_ref().map(|run| run as _))?,
            best_of(bench, Some(&|| bench.lifelab.whole(Some(file), &options)))?,
        ];
        let population = Cell::text(agree(samples.iter().map(Option::as_ref))?.unwrap_or_default());
        let times = samples.each_ref().map(seconds);
        let ratio = Cell::ratio(times[..3].iter().flatten().copied().reduce(f64::min), times[3]);
        let memory = [&samples[..3], &samples[3..]].map(|samples| {
            Cell::Number(
                samples.iter().flatten().map(|sample| sample.peak_bytes as f64 / 1e6).reduce(f64::min),
            )
        });
        table.add(
            &label,
            [population].into_iter().chain(times.map(Cell::Number)).chain([ratio]).chain(memory),
        );
    }
    table.print();
    Ok(())
}

const ON_THE_PLANE: &[&str] = &["tiles", "hashlife"];
const ON_A_GRID: &[&str] = &["dense", "tiles"];

/// Each job, and the fixed engines that finish it within seconds.
const JOBS: [(&str, &str, &[&str]); 14] = [
    ("R-pentomino, 1103", "r-pentomino -g 1103", ON_THE_PLANE),
    ("Lidka, 30,000", "lidka -g 30000", ON_THE_PLANE),
    ("Lidka, 10^9", "lidka -g 1e9", &["hashlife"]),
    ("Gosper gun, 30,000", "gosper-glider-gun -g 30000", ON_THE_PLANE),
    ("Gosper gun, 10^100", "gosper-glider-gun -g 1e100", &["hashlife"]),
    ("1024² soup, 100", "--size 1024 --edges infinite --random 50% --seed 1 -g 100", ON_THE_PLANE),
    ("1024² soup, 10,000", "--size 1024 --edges infinite --random 50% --seed 1 -g 10000", ON_THE_PLANE),
    ("1024² soup, 10^6", "--size 1024 --edges infinite --random 50% --seed 1 -g 1e6", ON_THE_PLANE),
    ("Seeds, 2,000", "--size 64 --edges infinite --random 20% --seed 1 --rule B2/S -g 2000", &["tiles"]),
    ("Replicator, 2^13", "r-pentomino --rule B1357/S1357 -g 2^13", &["hashlife"]),
    ("2048² torus, 1,000", "--size 2048 --random 37% --seed 1 -g 1000", ON_A_GRID),
    ("2048² torus, 100,000", "--size 2048 --random 37% --seed 1 -g 1e5", ON_A_GRID),
    ("acorn on a 2048² torus, 20,000", "acorn --size 2048 -g 20000", ON_A_GRID),
    ("Seeds spreading over a 2048² torus, 20,000", "acorn --size 2048 --rule B2/S -g 20000", ON_A_GRID),
];

fn choice_of_engine(bench: &Bench) -> Result<()> {
    let mut table = Table::new(
        "hashlife auto",
        "Seconds for the whole process, with every core. The ratio is auto's time over that of the best fixed engine.",
        &["job, generations", "best fixed engine", "its time", "auto", "ratio"],
    );
    for (label, options, engines) in JOBS {
        if !bench.wants(&table, label) {
            continue;
        }
        let on = |engine: &str| {
            best_of(bench, Some(&|| bench.lifelab.whole(None, &format!("{options} --engine {engine}"))))
        };
        let (fixed, auto) =
            (engines.iter().map(|engine| on(engine)).collect::<Result<Vec<_>>>()?, on("auto")?);
        agree(fixed.iter().chain([&auto]).map(Option::as_ref))?;
        let timed =
            engines.iter().zip(&fixed).filter_map(|(engine, sample)| Some((engine, seconds(sample)?)));
        let (engine, best) = timed.min_by(|a, b| a.1.total_cmp(&b.1)).context("no engine ran")?;
        let auto = seconds(&auto);
        table.add(
            label,
            [Cell::text(engine), Cell::Number(Some(best)), Cell::Number(auto), Cell::ratio(auto, Some(best))],
        );
    }
    table.print();
    Ok(())
}
