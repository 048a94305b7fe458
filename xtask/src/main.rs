//! `cargo xtask peers` times lifelab beside other programs in one run, checks that their populations agree,
//! and prints Markdown tables. `cargo xtask site` builds the app for the browser, and `cargo xtask dist` a release.

mod baseline;
mod bench;
mod cargo;
mod dist;
mod lifelab;
mod peers;
mod process;
mod race;
mod site;
mod suites;
mod table;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Parser, builder::PossibleValuesParser};

use bench::Bench;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", max_term_width = 100)]
enum Task {
    /// Time lifelab beside its peers, and print Markdown tables
    Peers(Box<Settings>),
    /// Build the app as a static web site, in target/www
    Site(site::Settings),
    /// Build what a release holds, in target/dist
    Dist(dist::Settings),
}

#[derive(Args)]
struct Settings {
    /// The suites to run [default: all]
    #[arg(value_name = "SUITE", value_parser = PossibleValuesParser::new(suites::ALL.iter().map(|(name, _)| *name)))]
    suites: Vec<String>,

    /// Run only the rows whose "table / row" label, as printed while running, has every one of these words.
    /// May be repeated, to run the rows that match any
    #[arg(long, value_name = "WORDS")]
    rows: Vec<String>,

    /// Fewer and shorter repeats, and without the largest rows unless --rows is given
    #[arg(long)]
    quick: bool,

    /// The program to time [default: a fresh release build]
    #[arg(long, value_name = "PATH")]
    lifelab: Option<PathBuf>,

    /// Another build of lifelab, such as that of an earlier commit, to time on each of the same commands
    #[arg(long, value_name = "PATH")]
    baseline: Option<PathBuf>,

    /// A build of rokicki/lifealg for this processor, with its buffers aligned
    #[arg(long, value_name = "PATH")]
    lifealg: Option<PathBuf>,

    /// A build of lifealg without AVX-512, as the peer of the AVX2 path on a processor that has both
    #[arg(long, value_name = "PATH")]
    lifealg_avx2: Option<PathBuf>,

    /// A Python that has NumPy
    #[arg(long, value_name = "PATH", default_value = "python3")]
    python: PathBuf,

    /// A wheel of the Python package [default: it is built]
    #[arg(long, value_name = "PATH")]
    wheel: Option<PathBuf>,

    /// A folder with caterpillar, gemini, pi and waterbear as .mc.gz, from the gol_engines collection
    #[arg(long, value_name = "PATH")]
    large_patterns: Option<PathBuf>,

    /// A build of xtask/src/peers/lifelib_hashlife.cpp [default: fetch lifelib with pip and build it under target/]
    #[arg(long, value_name = "PATH")]
    lifelib_hashlife: Option<PathBuf>,

    /// A build of gol_engines_cli [default: install it with cargo under target/]
    #[arg(long, value_name = "PATH")]
    gol_engines: Option<PathBuf>,

    /// A driver of apgsearch's `censusSoup`, as docs/development.md describes it
    #[arg(long, value_name = "PATH")]
    apgsearch: Option<PathBuf>,

    /// The same without AVX-512, as the peer of the AVX2 path on a processor that has both
    #[arg(long, value_name = "PATH")]
    apgsearch_avx2: Option<PathBuf>,

    /// A driver of fast-game-of-life's CUDA kernel, as docs/development.md describes it
    #[arg(long, value_name = "PATH")]
    fast_game_of_life: Option<PathBuf>,

    /// Golly's batch program
    #[arg(long, value_name = "PATH", default_value = "bgolly")]
    golly: PathBuf,

    /// The folder that holds Golly's Patterns and Rules
    #[arg(long, value_name = "PATH", default_value = "/usr/share/golly")]
    golly_data: PathBuf,
}

impl Settings {
    fn repeats(&self) -> usize {
        if self.quick { 2 } else { 5 }
    }
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Peers(settings) => peers(*settings),
        Task::Dist(settings) => dist::run(&settings),
        Task::Site(settings) => site::run(&settings),
    }
}

fn peers(settings: Settings) -> Result<()> {
    let bench = Bench::new(settings)?;
    println!("{}\n", bench.heading());
    let chosen = &bench.settings.suites;
    for (_, suite) in
        suites::ALL.iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|it| it == name))
    {
        suite(&bench)?;
    }
    bench.finish()
}
