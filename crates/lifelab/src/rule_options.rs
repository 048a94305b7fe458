//! The options that choose a rule.

use std::{
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use clap::Args;
use lifelab_core::{
    Lattice,
    rule::{Counts, Neighbours},
    rules,
    serial::Parse,
};

use crate::{Failure, machine_options::named, terminal};

/// More than the largest picture of a neighbourhood takes, in any encoding.
const MOST_PICTURE_BYTES: u64 = 16 << 20;

#[derive(Args)]
pub struct RuleOptions {
    /// A rule such as B36/S23, a name from `lifelab rule` or a .rule file, with or without a grid suffix such as
    /// :T30,20 [default: the file's, or Life]
    #[arg(long, help_heading = "Rule", value_name = "RULE")]
    rule: Option<String>,

    /// The shape of the cells. If no rule is given, a Life-like rule for that shape is used
    #[arg(long, help_heading = "Rule", value_name = "SHAPE", value_parser = named(Lattice::ALL.to_vec(), Lattice::name))]
    lattice: Option<Lattice>,

    /// The numbers of live neighbours that bring a dead cell to life, such as 3,6 or 7-9, or none
    #[arg(long, help_heading = "Rule", value_name = "COUNTS", value_parser = Counts::parse, conflicts_with = "rule")]
    birth: Option<Counts>,

    /// The numbers of live neighbours that keep a cell alive, such as 2,3, or none
    #[arg(long, help_heading = "Rule", value_name = "COUNTS", value_parser = Counts::parse, conflicts_with = "rule", alias = "survival")]
    survive: Option<Counts>,

    /// A text file that draws the neighbourhood, with + for the cell, o for each neighbour and . for other cells
    #[arg(long, help_heading = "Rule", value_name = "FILE", alias = "neighborhood")]
    neighbourhood: Option<PathBuf>,

    /// A folder of Golly's .rule files. It is searched after the pattern's own folder. May be repeated
    #[arg(long, help_heading = "Rule", value_name = "FOLDER", value_parser = folder)]
    rules_folder: Vec<PathBuf>,
}

impl RuleOptions {
    /// The files that these options may name.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.neighbourhood.as_deref().into_iter().chain(self.rule.as_deref().map(Path::new))
    }

    /// What was asked for.
    pub fn request(&self) -> Result<rules::Request, Failure> {
        Ok(rules::Request {
            rule: self.rule.clone(),
            lattice: self.lattice,
            birth: self.birth.clone(),
            survive: self.survive.clone(),
            neighbourhood: self.neighbourhood.as_deref().map(read_neighbours).transpose()?,
            folders: self.rules_folder.clone(),
            ..rules::Request::default()
        })
    }
}

fn read_neighbours(path: &Path) -> Result<Neighbours, Failure> {
    let (name, mut bytes) = (terminal::name_of(path), Vec::new());
    let read = File::open(path).and_then(|file| file.take(MOST_PICTURE_BYTES).read_to_end(&mut bytes));
    if read.map_err(|error| Failure::new(format!("cannot read {name}: {error}")))? as u64
        == MOST_PICTURE_BYTES
    {
        return Err(Failure::new(format!("{name} is too large to be a picture of a neighbourhood")));
    }
    Neighbours::from_picture(&bytes).map_err(|error| Failure::new(format!("{name}: {error}")))
}

pub fn folder(text: &str) -> Result<PathBuf, std::io::Error> {
    fs::read_dir(text).map(|_| text.into())
}
