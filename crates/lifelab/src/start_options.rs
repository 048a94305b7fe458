//! START: the options that say which cells to begin with, under which rule and on which grid.

use std::path::{Path, PathBuf};

use clap::Args;
use lifelab_core::{
    Options,
    open::{self, Request, Source, Start},
    pattern::Amount,
    start::Edges,
};

use crate::{
    Failure, machine_options::named, numbers, read_options::ReadOptions, rule_options::RuleOptions, terminal,
};

#[derive(Args)]
#[command(next_help_heading = "Start")]
pub struct StartOptions {
    /// A pattern file, - for standard input, a name from `lifelab library`, or an apgcode such as xq4_153
    /// [default: --random 50]
    #[arg(value_name = "START")]
    pub start: Option<PathBuf>,

    /// Fill the grid at random, with exactly COUNT live cells or with a density such as 30%
    #[arg(long, value_name = "COUNT|P%", value_parser = numbers::amount)]
    #[arg(conflicts_with_all = ["pick", "stagger", "invert", "pairs", "count_from", "ignore_scripts", "one_grid"])]
    pub random: Option<Amount>,

    /// The seed of the random fill. The same seed gives the same cells on every machine [default: a new seed, which
    /// is printed]
    #[arg(long, value_name = "N", value_parser = numbers::word)]
    pub seed: Option<u64>,

    /// Use a finite grid of this size. Its edges wrap round unless --edges says otherwise [default: the file's grid,
    /// or 12x12 for a random fill]
    #[arg(long, value_name = "W[xH]", value_parser = numbers::size)]
    pub size: Option<(u64, u64)>,

    /// What lies beyond the edges of the grid: the opposite edge (wrap), dead cells (dead) or more room (infinite).
    /// klein, cross and sphere join the edges in other ways. With infinite, --size is the size of a random fill
    #[arg(long, value_name = "KIND", value_parser = named(Edges::ALL.to_vec(), Edges::name))]
    pub edges: Option<Edges>,

    #[command(flatten)]
    pub rule: RuleOptions,

    #[command(flatten)]
    pub read: ReadOptions,
}

impl StartOptions {
    /// What was asked for.
    pub fn request(&self) -> Result<Request, Failure> {
        let source = match &self.start {
            None => Source::Random,
            Some(path) if path == Path::new("-") => Source::Stdin,
            Some(path) => Source::Path(path.clone()),
        };
        let Self { random, seed, size, edges, .. } = *self;
        Ok(Request {
            source,
            random,
            seed,
            size,
            edges,
            rule: self.rule.request()?,
            reading: self.read.reading(),
        })
    }

    /// Reads or makes the start, and prints its notices.
    pub fn load(&self, options: Options) -> Result<Start, Failure> {
        let mut start = open::open(&self.request()?, options)?;
        terminal::notify(start.notices.drain(..));
        Ok(start)
    }
}
