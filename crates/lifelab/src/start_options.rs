//! START: the options that say which cells to begin with, under which rule and on which grid.

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use lifelab_core::{
    Options, numbers,
    open::{self, Reading, Request, Source, Start},
};

use crate::{Failure, output::Outputs, rule_options::RuleOptions, terminal};

/// The options that say how a file is read.
const READING: [&str; 7] = ["pick", "pairs", "count_from", "stagger", "invert", "ignore_scripts", "one_grid"];

/// A command that takes several sizes has `()` as its `Size`.
#[derive(Args)]
#[command(next_help_heading = "Start")]
#[command(group = ArgGroup::new("reading").args(READING).multiple(true).requires("start").conflicts_with("random"))]
pub struct StartOptions<Size: Args = OneSize> {
    /// A pattern file, - for standard input, a name from `lifelab library`, or an apgcode such as xq4_153
    /// [default: 50 random cells]
    #[arg(value_name = "START")]
    pub start: Option<PathBuf>,

    #[command(flatten)]
    size: Size,

    #[command(flatten)]
    pub request: Request,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    pub rule: RuleOptions,
}

#[derive(Args)]
pub struct OneSize {
    /// Use a finite grid of this size. Its edges wrap round unless --edges says otherwise [default: the file's grid,
    /// or 12x12 for a random fill]
    #[arg(long, value_name = "W[xH]", value_parser = numbers::size)]
    size: Option<(u64, u64)>,
}

impl<Size: Args> StartOptions<Size> {
    /// What was asked for, apart from the size.
    pub fn request_without_size(&self) -> Result<Request, Failure> {
        let source = match &self.start {
            None => Source::Random,
            Some(path) if path == "-" => Source::Stdin,
            Some(path) => Source::Path(path.clone()),
        };
        let (rule, reading) = (self.rule.request()?, self.reading);
        Ok(Request { source, rule, reading, has_global_pool: true, ..self.request.clone() })
    }
}

impl StartOptions {
    /// What was asked for.
    pub fn request(&self) -> Result<Request, Failure> {
        Ok(Request { size: self.size.size, ..self.request_without_size()? })
    }

    /// Reads or makes the start, and prints its notices.
    pub fn load(&self, options: Options) -> Result<Start, Failure> {
        let mut start = open::open(&self.request()?, options)?;
        terminal::notify(start.notices.drain(..));
        Ok(start)
    }

    /// The outputs of a command that reads nothing but this start.
    pub fn outputs(&self, is_json: bool) -> Outputs {
        Outputs::new(is_json, self.start.as_deref(), self.rule.files())
    }
}
