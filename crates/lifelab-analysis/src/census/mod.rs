//! Running many random soups to their end, and counting what they leave.
//!
//! ```
//! use lifelab_engines::Options;
//! use lifelab_analysis::census::{Census, Plan};
//!
//! let mut census = Census::new(Plan { seed: 1, ..Plan::default() }, Options::default())?;
//! census.search(1000);
//! assert_eq!(census.objects()[0].name, Some("block"));
//! # Ok::<(), lifelab_analysis::census::PlanError>(())
//! ```

mod ash;
mod checkpoint;
mod field;
mod jobs;
mod searcher;
mod shapes;
mod ships;
mod soups;
mod tally;

use std::{cmp::Reverse, mem, sync::atomic::AtomicBool};

use lifelab_engines::Options;
use lifelab_jobs::in_order;
use lifelab_model::{Budget, Lattice, Pattern, Progress, Rule, Snapshot};
use thiserror::Error;

pub use checkpoint::CheckpointError;
pub(crate) use jobs::Search;
pub use soups::Symmetry;

use self::{jobs::Cut, searcher::Searcher, soups::Soups, tally::Tally};
use super::{Watch, names::common_name};

/// All that decides what a census finds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    /// A rule with two states.
    pub rule: Rule,
    /// With a soup's number, it decides its cells.
    pub seed: u64,
    /// The columns and rows of a soup, before a symmetry doubles them. Each cell lives with a chance of one half.
    pub size: (u64, u64),
    /// The symmetry of every soup.
    pub symmetry: Symmetry,
}

impl Plan {
    /// The longest side of a soup.
    pub const LONGEST_SIDE: u64 = 256;

    fn soups(&self) -> Soups {
        Soups::new(self.seed, [self.size.0 as i64, self.size.1 as i64], self.symmetry)
    }
}

impl Default for Plan {
    fn default() -> Self {
        Self { rule: Rule::default(), seed: 0, size: (16, 16), symmetry: Symmetry::C1 }
    }
}

/// A census that cannot be taken.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum PlanError {
    #[error("a census needs a rule with two states, but {0} has {states}", states = .0.states())]
    States(Rule),
    #[error("each side of a soup must be from 1 to {} cells long", Plan::LONGEST_SIDE)]
    Size,
    #[error("the symmetry {0} needs a square soup")]
    Oblong(&'static str),
    #[error("the symmetry {0} is one of square cells, and this rule has others")]
    Lattice(&'static str),
}

/// Why a soup left no objects to count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It came to 20,000 cells more than its box holds.
    Exploded,
    /// Its population grew by a steady law for 6,144 generations, as a switch engine's does.
    Growing,
    /// It was not proved to have settled within 100,000 generations.
    Unsettled,
}

impl Fate {
    /// Every fate.
    pub const ALL: [Self; 3] = [Self::Exploded, Self::Growing, Self::Unsettled];

    /// `exploded`, `growing` or `unsettled`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Exploded => "exploded",
            Self::Growing => "growing",
            Self::Unsettled => "unsettled",
        }
    }
}

/// One line of a census.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row<'a> {
    /// The object.
    pub apgcode: &'a str,
    /// Its name in the library.
    pub name: Option<&'static str>,
    /// How many there were.
    pub count: u64,
    /// The first soup that left one.
    pub soup: u64,
}

/// A census of the soups from number 0 up.
pub struct Census {
    plan: Plan,
    options: Options,
    soups: Soups,
    searched: u64,
    tally: Tally,
    searchers: Vec<Searcher>,
}

impl Census {
    /// A census of no soups yet. Of the options, it heeds the threads, the cluster and the instruction set.
    pub fn new(plan: Plan, options: Options) -> Result<Self, PlanError> {
        let Plan { ref rule, size: (width, height), symmetry, .. } = plan;
        if rule.states() != 2 {
            return Err(PlanError::States(plan.rule));
        } else if [width, height].iter().any(|side| !(1..=Plan::LONGEST_SIDE).contains(side)) {
            return Err(PlanError::Size);
        } else if symmetry.needs_square() && width != height {
            return Err(PlanError::Oblong(symmetry.name()));
        } else if symmetry != Symmetry::C1 && rule.lattice() != Lattice::Square {
            return Err(PlanError::Lattice(symmetry.name()));
        }
        let soups = plan.soups();
        Ok(Self { plan, options, soups, searched: 0, tally: Tally::default(), searchers: Vec::new() })
    }

    /// Searches this many more soups.
    pub fn search(&mut self, count: u64) {
        self.search_until(self.searched.saturating_add(count), &AtomicBool::new(false), |_| ());
    }

    /// Searches until it holds this many soups in all, or `stop` is set. `progress` sees it each time that it has
    /// grown, which may be a thousand times a second.
    pub fn search_until(&mut self, soups: u64, stop: &AtomicBool, mut progress: impl FnMut(&Self) + Send) {
        let (options, searchers) = (self.options, mem::take(&mut self.searchers));
        let search =
            Search::new(self.plan.clone(), Cut::new(self.searched..soups, &options), options, searchers);
        let prepare = |job: u64, tally: Result<Tally, _>| Ok((search.cut.soups_of(job).end, tally?));
        let Ok(()) = in_order(&search, &options, stop, prepare, |(searched, tally)| {
            self.searched = searched;
            self.tally.absorb(tally);
            progress(self);
            Ok::<_, std::convert::Infallible>(())
        });
        self.searchers = search.searchers.into_inner().expect("no thread has panicked");
    }

    /// What it was asked to do.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// How many soups have been searched.
    pub fn searched(&self) -> u64 {
        self.searched
    }

    /// Any soup, whether it has been searched or not.
    pub fn soup(&self, number: u64) -> Snapshot {
        let pattern = Pattern::from_cells(self.soups.cells(number).map(|[x, y]| (x, y, 1)));
        Snapshot { pattern, rule: self.plan.rule.clone(), ..Snapshot::default() }
    }

    /// The objects of the soups that settled, commonest first.
    pub fn objects(&self) -> Vec<Row<'_>> {
        let objects =
            self.tally.counts.iter().filter(|(label, _)| Fate::ALL.iter().all(|fate| fate.name() != *label));
        let mut rows: Vec<_> = objects
            .map(|(apgcode, &(count, soup))| Row {
                apgcode,
                name: common_name(apgcode, &self.plan.rule),
                count,
                soup,
            })
            .collect();
        rows.sort_by_key(|row| Reverse(row.count));
        rows
    }

    /// How many soups had this fate and the first of them, unless none did.
    pub fn unfinished(&self, fate: Fate) -> Option<(u64, u64)> {
        self.tally.counts.get(fate.name()).copied()
    }

    /// The numbers and exact lifespans of the soups that took longest to settle, longest first. They are taken from
    /// the 64 that ran longest in the census, which are run again as far as is needed.
    pub fn longest_lived(&self, most: usize) -> Vec<(u64, u64)> {
        let mut longest: Vec<(u64, u64)> = Vec::new();
        for &(Reverse(settled_by), soup) in &self.tally.slowest {
            if longest.len() == most && longest.last().is_none_or(|&(_, least)| least > settled_by) {
                break;
            }
            longest.extend(self.lifespan(soup, settled_by).map(|lifespan| (soup, lifespan)));
            longest.sort_by_key(|&(soup, lifespan)| (Reverse(lifespan), soup));
            longest.truncate(most);
        }
        longest
    }

    fn lifespan(&self, soup: u64, settled_by: u64) -> Option<u64> {
        let limit = settled_by.min(searcher::LIMIT) + searcher::LIMIT;
        let options = Options { engine: None, memory: Some(searcher::MEMORY), ..self.options };
        let mut watch = Watch::new(self.soup(soup), options, limit.into()).ok()?;
        while watch.advance(Budget::UNLIMITED).ok()? == Progress::BudgetSpent {}
        watch.finish().1?.since().try_into().ok()
    }
}
