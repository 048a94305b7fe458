//! The options that choose a rule.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use clap::Args;
use lifelab_core::{rule::Neighbours, rules::Request, wording::name_of};

use crate::Failure;

/// More than the largest picture of a neighbourhood takes, in any encoding.
const MOST_PICTURE_BYTES: u64 = 16 << 20;

#[derive(Args)]
#[command(next_help_heading = "Rule")]
pub struct RuleOptions {
    #[command(flatten)]
    request: Request,

    /// A text file that draws the neighbourhood, with + for the cell, o for each neighbour and . for other cells
    #[arg(long, value_name = "FILE", alias = "neighborhood")]
    neighbourhood: Option<PathBuf>,
}

impl RuleOptions {
    /// The files that these options may name.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.neighbourhood.as_deref().into_iter().chain(self.request.rule.as_deref().map(Path::new))
    }

    /// What was asked for.
    pub fn request(&self) -> Result<Request, Failure> {
        let neighbourhood = self.neighbourhood.as_deref().map(read_neighbours).transpose()?;
        Ok(Request { neighbourhood, ..self.request.clone() })
    }
}

fn read_neighbours(path: &Path) -> Result<Neighbours, Failure> {
    let (name, mut bytes) = (name_of(path), Vec::new());
    let read = File::open(path).and_then(|file| file.take(MOST_PICTURE_BYTES).read_to_end(&mut bytes));
    read.map_err(|error| Failure::new(format!("cannot read {name}: {error}")))?;
    if bytes.len() as u64 == MOST_PICTURE_BYTES {
        return Err(Failure::new(format!("{name} is too large to be a picture of a neighbourhood")));
    }
    Neighbours::from_picture(&bytes).map_err(|error| Failure::new(format!("{name}: {error}")))
}
