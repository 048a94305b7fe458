//! The options that choose a rule.

use std::{
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use clap::Args;
use lifelab_core::{
    Lattice,
    rule::{Counts, Neighbours, Recipe, RuleError, RuleSources, RuleSpec},
    rules,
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

    /// The shape of the cells. Alone, it picks a good rule for them
    #[arg(long, help_heading = "Rule", value_name = "SHAPE", value_parser = named(Lattice::ALL.to_vec(), Lattice::name))]
    lattice: Option<Lattice>,

    /// The numbers of live neighbours that bring a dead cell to life, such as 3,6 or 7-9, or none
    #[arg(long, help_heading = "Rule", value_name = "COUNTS", value_parser = counts, conflicts_with = "rule")]
    birth: Option<Counts>,

    /// The numbers of live neighbours that keep a cell alive, such as 2,3, or none
    #[arg(long, help_heading = "Rule", value_name = "COUNTS", value_parser = counts, conflicts_with = "rule", alias = "survival")]
    survive: Option<Counts>,

    /// A text picture of which cells are neighbours: o for those, . for others and + for the cell itself
    #[arg(long, help_heading = "Rule", value_name = "FILE", alias = "neighborhood")]
    neighbourhood: Option<PathBuf>,

    /// A folder of Golly's .rule files, searched after the pattern's own; may be repeated
    #[arg(long, help_heading = "Rule", value_name = "FOLDER", value_parser = folder)]
    rules_folder: Vec<PathBuf>,
}

impl RuleOptions {
    /// Where `.rule` files are looked for. A pattern file's own folder is put before these.
    pub fn sources(&self) -> RuleSources {
        RuleSources { folders: self.rules_folder.clone(), embedded: None }
    }

    /// The files that these options may name.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.neighbourhood.as_deref().into_iter().chain(self.rule.as_deref().map(Path::new))
    }

    /// Whether only the shape of the cells was asked for, so that a pattern's own rule for that shape stays.
    pub fn is_lattice_alone(&self) -> bool {
        let Self { rule, birth, survive, neighbourhood, .. } = self;
        self.lattice.is_some() && matches!((rule, birth, survive, neighbourhood), (None, None, None, None))
    }

    /// The rule that was asked for, if one was.
    pub fn spec(&self, sources: &RuleSources) -> Result<Option<RuleSpec>, Failure> {
        self.spec_from(None, sources)
    }

    /// The same, with `text` in place of `--rule` if it is given.
    pub fn spec_from(&self, text: Option<&str>, sources: &RuleSources) -> Result<Option<RuleSpec>, Failure> {
        let written = text.or(self.rule.as_deref()).map(|text| parse(text, sources)).transpose()?;
        let neighbours = self.neighbourhood.as_deref().map(read_neighbours).transpose()?;
        if neighbours.is_none() && self.birth.is_none() && self.survive.is_none() {
            match (&written, self.lattice) {
                (Some(RuleSpec { rule, .. }), Some(lattice)) if rule.lattice() != lattice => {
                    let (its, asked) = (rule.lattice().name(), lattice.name());
                    return Err(Failure::usage(format!(
                        "the rule {rule} is for {its} cells, not {asked} ones"
                    ))
                    .help("leave out --lattice, or give --birth and --survive in place of the rule"));
                }
                (None, Some(_)) => {}
                _ => return Ok(written),
            }
        }
        let (base, space) = written.map_or((None, None), |spec| (Some(spec.rule), spec.space));
        let recipe = Recipe {
            base,
            lattice: self.lattice,
            birth: self.birth.clone(),
            survival: self.survive.clone(),
            neighbours,
        };
        Ok(Some(RuleSpec { rule: recipe.rule().map_err(Failure::usage)?, space, warning: None }))
    }
}

pub fn parse(text: &str, sources: &RuleSources) -> Result<RuleSpec, Failure> {
    let spec = rules::parse(text, sources).map_err(explain)?;
    spec.warning.inspect(|warning| terminal::warn(warning));
    Ok(spec)
}

/// Adds the way out, in the command's terms.
pub fn explain(error: RuleError) -> Failure {
    match error {
        RuleError::File { .. } | RuleError::Unreadable { .. } => Failure::new(error),
        RuleError::Unknown { .. } => Failure::usage(error)
            .help("`lifelab rule --all` lists the named rules, and --rules-folder names a folder"),
        _ => Failure::usage(error),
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

fn counts(text: &str) -> Result<Counts, String> {
    if text.eq_ignore_ascii_case("none") { Ok(Counts::default()) } else { text.parse() }
}

pub fn folder(text: &str) -> Result<PathBuf, std::io::Error> {
    fs::read_dir(text).map(|_| text.into())
}
