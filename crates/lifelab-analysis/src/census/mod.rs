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
mod jobs;
mod searcher;
mod soups;
mod tally;

use std::{cmp::Reverse, mem};

use lifelab_engines::Options;
use lifelab_jobs::{JobError, drive, run_in_order};
use lifelab_model::{Lattice, Monitor, Pattern, Rule, Snapshot};
use serde::{Deserialize, Serialize};
use thiserror::Error;

pub use checkpoint::CHECKPOINT;
pub(crate) use jobs::SoupJobs;
pub use soups::Symmetry;

use self::{searcher::Searcher, soups::Soups, tally::Tally};
use super::{Watch, names::common_name};

/// All that decides what a census finds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    #[error("the symmetry {0} needs square cells, and this rule has cells of another shape")]
    Lattice(&'static str),
}

lifelab_model::named_enum! {
    /// Why a soup left no objects to count.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Fate {
        /// Its population came to exceed the area of its starting box by 20,000.
        Exploded = "exploded",
        /// Its population grew by a steady law for 6,144 generations, as a switch engine's does.
        Growing = "growing",
        /// It was not proved to have settled within 100,000 generations.
        Unsettled = "unsettled",
    }
}

fn is_fate(label: &str) -> bool {
    Fate::ALL.map(Fate::name).contains(&label)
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
    searched: u64,
    tally: Tally,
    is_verified: bool,
    searchers: Vec<Searcher>,
}

impl Census {
    /// A census of no soups yet. The options never change what it finds.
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
        let (searched, tally, searchers) = Default::default();
        Ok(Self { plan, options, searched, tally, is_verified: true, searchers })
    }

    /// Searches this many more soups.
    ///
    /// # Panics
    /// If a soup does not fit in a cap on memory. [`Self::search_with`] returns an error instead.
    pub fn search(&mut self, count: u64) {
        let searched = self.search_with(self.searched.saturating_add(count), &(), |_| Ok::<_, JobError>(()));
        searched.expect("every soup fits in the memory");
    }

    /// Searches until it holds this many soups in all, or is cancelled. `monitor` is told the number of new soups, and
    /// `deliver` sees the census each time that it has grown, which may be a thousand times a second.
    pub fn search_with<E: From<JobError> + Send>(
        &mut self,
        soups: u64,
        monitor: &dyn Monitor,
        mut deliver: impl FnMut(&Self) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let (options, searchers, first) = (self.options, mem::take(&mut self.searchers), self.searched);
        let jobs = SoupJobs::new(self.plan.clone(), self.searched..soups, &options, searchers);
        let deliver = |job: u64, tally: Tally| {
            self.searched = jobs.soups_of(job).end;
            self.tally.absorb(tally);
            monitor.report(&(self.searched - first).into(), Some(&(soups - first).into()));
            deliver(self)
        };
        run_in_order(&jobs, &options, monitor, |_, tally| tally, deliver)?;
        self.searchers = jobs.searchers.into_inner().expect("no thread has panicked");
        Ok(())
    }

    /// Frees the memory that only makes further searches faster.
    pub fn drop_caches(&mut self) {
        self.searchers.clear();
    }

    /// Whether every count was made by this census, or read from a checkpoint that has a checksum.
    pub fn is_verified(&self) -> bool {
        self.is_verified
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
        let pattern = Pattern::from_cells(Soups::new(&self.plan).cells(number).map(|[x, y]| (x, y, 1)));
        Snapshot { pattern, rule: self.plan.rule.clone(), ..Snapshot::default() }
    }

    /// The objects of the soups that settled, commonest first.
    pub fn objects(&self) -> Vec<Row<'_>> {
        let mut rows = Vec::new();
        for (apgcode, &(count, soup)) in self.tally.counts.iter().filter(|(label, _)| !is_fate(label)) {
            rows.push(Row { apgcode, name: common_name(apgcode, &self.plan.rule), count, soup });
        }
        rows.sort_by_key(|row| Reverse(row.count));
        rows
    }

    /// How many soups had this fate and the first of them, unless none did.
    pub fn unfinished(&self, fate: Fate) -> Option<(u64, u64)> {
        self.tally.counts.get(fate.name()).copied()
    }

    /// The numbers and exact lifespans of the soups that took longest to settle, longest first. They are taken from
    /// the 1,024 that ran longest in the census, which are run again as far as is needed.
    pub fn longest_lived(&self, most: usize) -> Result<Vec<(u64, u64)>, JobError> {
        let memory = Some(self.options.memory.unwrap_or(u64::MAX).min(searcher::MEMORY));
        let options = Options { engine: None, memory, ..self.options };
        let mut longest: Vec<(u64, u64)> = Vec::new();
        for &(Reverse(settled_by), soup) in &self.tally.slowest {
            if longest.len() == most && longest.last().is_none_or(|&(_, least)| least > settled_by) {
                break;
            }
            let limit = settled_by.min(searcher::LIMIT) + searcher::LIMIT;
            let mut watch = Watch::new(self.soup(soup), options, limit.into())?;
            drive(&(), |budget| watch.advance(budget))?;
            let lifespan = watch.finish().1.and_then(|outcome| outcome.since().try_into().ok());
            longest.extend(lifespan.map(|lifespan| (soup, lifespan)));
            longest.sort_by_key(|&(soup, lifespan)| (Reverse(lifespan), soup));
            longest.truncate(most);
        }
        Ok(longest)
    }
}
