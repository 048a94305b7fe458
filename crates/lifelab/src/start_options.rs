//! START: the options that say which cells to begin with, under which rule and on which grid.

use std::{
    io,
    path::{Path, PathBuf},
};

use clap::Args;
use lifelab_core::{
    Snapshot,
    format::{self, Choice, CountFrom, Document, ReadError},
    machine,
    pattern::{Amount, Fill, FillError},
    start::{DEFAULT_AMOUNT, Edges, OpenError, Overrides, StartError, open, with_own_folder},
};

use crate::{
    Failure, library,
    machine_options::named,
    numbers,
    read_options::{ReadOptions, advised, explained, way_out},
    rule_options::RuleOptions,
    terminal,
};

#[derive(Args)]
#[command(next_help_heading = "Start")]
pub struct StartOptions {
    /// A pattern file, - for standard input, a name from `lifelab library`, or an apgcode [default: --random 50]
    #[arg(value_name = "START")]
    pub start: Option<PathBuf>,

    /// Fill the grid at random: with exactly COUNT cells, or each cell with a chance such as 30%
    #[arg(long, value_name = "COUNT|P%", value_parser = numbers::amount)]
    #[arg(conflicts_with_all = ["pick", "stagger", "invert", "pairs", "count_from"])]
    pub random: Option<Amount>,

    /// Repeat a random fill: a seed gives the same cells on every machine [default: drawn, and reported]
    #[arg(long, value_name = "N", value_parser = numbers::word)]
    pub seed: Option<u64>,

    /// A finite grid, which is a torus unless --edges says otherwise [default: the file's; 12 for a random fill]
    #[arg(long, value_name = "W[xH]", value_parser = numbers::size)]
    pub size: Option<(u64, u64)>,

    /// What lies beyond the edges. With `infinite`, --size only sizes the random fill
    #[arg(long, value_name = "KIND", value_parser = named(Edges::ALL.to_vec(), Edges::name))]
    pub edges: Option<Edges>,

    #[command(flatten)]
    pub rule: RuleOptions,

    #[command(flatten)]
    pub read: ReadOptions,
}

/// Where the cells came from.
pub enum Origin {
    /// The file, library pattern or apgcode of this name.
    Named(String),
    Random(Fill),
}

/// The cells to begin with, on their grid.
pub struct Start {
    pub document: Document,
    pub origin: Origin,
}

/// A start for each way in which its list of coordinates may count.
pub type Starts = Vec<(Option<CountFrom>, Document)>;

impl StartOptions {
    /// Takes the argument in START's place, if it `is_spare` because `--random` is the start.
    pub fn take_spare_argument(&mut self, is_spare: impl Fn(&Path) -> bool) -> Option<PathBuf> {
        self.start.take_if(|path| is_spare(path))
    }

    /// The rule, size and edges that were asked for.
    pub fn overrides(&self) -> Result<Overrides, Failure> {
        let rule = self.rule.spec(&with_own_folder(self.rule.sources(), self.start.as_deref()))?;
        Ok(Overrides { rule, size: self.size, edges: self.edges })
    }

    /// Reads or makes the start in at most `memory` bytes, and prints its warnings.
    pub fn load(&self, memory: Option<u64>) -> Result<Start, Failure> {
        self.load_unless(memory, |_, _| false)
    }

    /// As [`Self::load`], but without the cells of a random fill that `is_left_out`, given the bare grid.
    pub fn load_unless(
        &self,
        memory: Option<u64>,
        is_left_out: impl FnOnce(&Snapshot, Fill) -> bool,
    ) -> Result<Start, Failure> {
        let Some(path) = &self.start else {
            let overrides = self.overrides()?;
            let seed = self.seed.map_or_else(draw_seed, Ok)?;
            let fill = Fill { amount: self.random.unwrap_or(DEFAULT_AMOUNT), seed };
            let make = |fill| overrides.fill(fill, memory).map_err(explain);
            let bare = make(Fill { amount: Amount::Count(0), seed })?;
            let document = if is_left_out(&bare.snapshot, fill) { bare } else { make(fill)? };
            return Ok(Start { document, origin: Origin::Random(fill) });
        };
        let (name, document, overrides) = self.read_start(path, memory)?;
        let document = overrides.apply(document).map_err(explain)?;
        warn_of(&name, &document);
        Ok(Start { document, origin: Origin::Named(name) })
    }

    /// As [`Self::load`] for the start at `path`, once for each way in which a list of coordinates may count.
    pub fn load_each_way(&self, path: &Path, memory: Option<u64>) -> Result<(Origin, Starts), Failure> {
        let (name, document, overrides) = self.read_start(path, memory)?;
        let starts = overrides.apply_each_way(document).map_err(explain)?;
        warn_of(&name, &starts[0].1);
        Ok((Origin::Named(name), starts))
    }

    /// The start's name in messages, its pattern as it was read, and what is to be applied to that.
    fn read_start(&self, path: &Path, memory: Option<u64>) -> Result<(String, Document, Overrides), Failure> {
        let rule_sources = with_own_folder(self.rule.sources(), Some(path));
        let mut overrides = self.overrides()?;
        if self.random.is_some() || self.seed.is_some() {
            let option = if self.random.is_some() { "--random" } else { "--seed" };
            let name = terminal::name_of(path);
            return Err(Failure::usage(format!(
                "{option} is for a random fill, but the start is \"{name}\""
            ))
            .help("leave out one of them, or put --output before the name of a file to be written"));
        }

        let rule = overrides.rule.as_ref().map(|spec| spec.rule.clone());
        let rule_is_default = self.rule.is_lattice_alone();
        let options =
            format::ReadOptions { rule_sources, rule, rule_is_default, memory, ..Default::default() };
        let (name, document) = self.open(path, options)?;
        overrides
            .rule
            .take_if(|spec| rule_is_default && spec.rule.lattice() == document.snapshot.rule.lattice());
        Ok((name, document, overrides))
    }

    /// The pattern that `path` stands for, and its name in messages.
    fn open(&self, path: &Path, options: format::ReadOptions) -> Result<(String, Document), Failure> {
        let options = self.read.added_to(options);
        if path == Path::new("-") {
            let (name, document) = ("standard input", format::read(io::stdin().lock(), &options));
            return Ok((name.to_owned(), document.map_err(|error| unreadable(name, &error))?));
        }
        let name = terminal::name_of(path);
        match open(path, &options) {
            Ok(document) => Ok((name, document)),
            Err(error @ OpenError::NotFound(_)) => Err(Failure::new(error).help(library::hint(&name))),
            Err(OpenError::Content(_, error)) => Err(unreadable(&name, &error)),
            Err(error) => Err(error.into()),
        }
    }
}

fn warn_of(name: &str, document: &Document) {
    document.warnings.iter().for_each(|warning| terminal::warn(format!("{name}: {}", advised(warning))));
}

fn unreadable(name: &str, error: &ReadError) -> Failure {
    Failure::new(format!("{name}: {}", explained(error)))
}

pub fn draw_seed() -> Result<u64, Failure> {
    machine::draw_seed().map_err(|error| Failure::new(error).help("give one with --seed"))
}

/// Adds the way out, in the command's terms.
pub fn explain(error: StartError) -> Failure {
    let (usage, failure) = (Failure::usage(&error), Failure::new(&error));
    match error {
        StartError::SizeContradictsRule { .. } => usage.help("leave out either --size or the rule's suffix"),
        StartError::EdgesContradictRule { .. } => usage.help("leave out either --edges or the rule's suffix"),
        StartError::SizeOfInfinity => usage.help("leave out --size, or choose other --edges"),
        StartError::SizeMissing(_) => usage.help("add --size, as in --size 100 or --size 120x80"),
        StartError::Space(_) | StartError::Rule(_) => usage.help("choose another --size or other --edges"),
        StartError::Fill(FillError::TooMany { .. }) => {
            usage.help("ask for fewer cells with --random, or for a larger grid with --size")
        }
        StartError::Fill(FillError::Memory { .. }) => {
            failure.help("ask for a smaller --size or fewer cells, or allow more with --memory")
        }
        StartError::TooLarge { .. } | StartError::OffGrid { .. } | StartError::Flipped { .. } => {
            failure.help("give a larger --size, or run it on the plane with --edges infinite")
        }
        StartError::ListOffGrid { .. } => failure.help("give a larger --size, or another --count-from"),
        StartError::UnclearCounting => failure.help(way_out(Choice::CountFrom)),
        StartError::State { .. } => failure.help("choose a rule with more states with --rule"),
    }
}
