//! A census as jobs, each a run of consecutive soups.

use std::{
    convert::Infallible,
    ops::Range,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
    },
};

use lifelab_engines::{Options, cluster::RuleText};
use lifelab_jobs::{Halt, Jobs, workers};
use lifelab_kernel::Isa;
use serde::{Deserialize, Serialize};

use super::{Plan, Symmetry, searcher::Searcher, soups::Soups, tally::Tally};

/// How soups are cut into jobs.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Cut {
    soups: Range<u64>,
    /// The first jobs are of one soup each, so that a census of a slow rule soon has something to show.
    singles: u64,
    length: u64,
}

impl Cut {
    pub fn new(soups: Range<u64>, options: &Options) -> Self {
        let (count, workers) = (soups.end.saturating_sub(soups.start), workers(options));
        // Longer jobs for more workers keep down the tallies a second that one thread has to add.
        let length = (count / (256 * workers)).clamp(1, 128.max(4 * workers));
        Self { soups, singles: count.min(256), length }
    }

    pub fn soups_of(&self, job: u64) -> Range<u64> {
        let start = |job: u64| {
            let longer = job.saturating_sub(self.singles).saturating_mul(self.length);
            self.soups.start.saturating_add(job.min(self.singles)).saturating_add(longer).min(self.soups.end)
        };
        start(job)..start(job + 1)
    }
}

pub(crate) struct Search {
    pub(super) plan: Plan,
    pub(super) cut: Cut,
    soups: Soups,
    isa: Isa,
    /// Those that are idle. They are kept for what they have learnt.
    pub(super) searchers: Mutex<Vec<Searcher>>,
}

impl Search {
    pub(super) fn new(plan: Plan, cut: Cut, options: Options, searchers: Vec<Searcher>) -> Self {
        let isa = options.isa.unwrap_or_else(Isa::best);
        Self { soups: plan.soups(), plan, cut, isa, searchers: searchers.into() }
    }
}

impl Jobs for Search {
    const NAME: &str = "census";
    type Spec = Brief;
    type Yield = Tally;
    type Error = Infallible;

    fn count(&self) -> u64 {
        let Cut { ref soups, singles, length } = self.cut;
        singles + (soups.end.saturating_sub(soups.start) - singles).div_ceil(length)
    }

    fn work(&self, job: u64, stop: &AtomicBool) -> Result<Tally, Halt<Infallible>> {
        let searchers = || self.searchers.lock().expect("no thread has panicked");
        let idle = searchers().pop();
        let mut searcher = idle.unwrap_or_else(|| Searcher::new(&self.plan.rule, self.isa));
        let is_whole = self.cut.soups_of(job).all(|soup| {
            (!stop.load(Ordering::Relaxed)).then(|| searcher.search(&self.soups, soup)).is_some()
        });
        let tally = searcher.take_tally();
        searchers().push(searcher);
        if is_whole { Ok(tally) } else { Err(Halt::Stopped) }
    }

    fn from_spec(spec: Brief, options: Options) -> Self {
        spec.jobs(options)
    }

    fn spec(&self) -> Brief {
        let Plan { ref rule, seed, size, symmetry } = self.plan;
        Brief {
            rule: RuleText::of(rule),
            seed,
            size,
            symmetry: symmetry.name().to_owned(),
            cut: self.cut.clone(),
        }
    }
}

/// What another rank needs to know.
#[derive(Serialize, Deserialize)]
pub(crate) struct Brief {
    rule: RuleText,
    seed: u64,
    size: (u64, u64),
    symmetry: String,
    cut: Cut,
}

impl Brief {
    pub fn jobs(self, options: Options) -> Search {
        let Self { rule, seed, size, symmetry, cut } = self;
        let symmetry =
            Symmetry::ALL.into_iter().find(|known| known.name() == symmetry).expect("it has a name");
        Search::new(Plan { rule: rule.rule(), seed, size, symmetry }, cut, options, Vec::new())
    }
}
