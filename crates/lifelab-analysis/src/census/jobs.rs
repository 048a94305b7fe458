//! A census as jobs, each some consecutive soups.

use std::{
    ops::Range,
    sync::{Mutex, OnceLock},
};

use lifelab_engines::{Options, memory};
use lifelab_jobs::{JobError, Jobs, workers};
use lifelab_kernel::Isa;
use lifelab_model::Monitor;
use serde::{Deserialize, Serialize};

use super::{Plan, searcher::Searcher, soups::Soups, tally::Tally};

#[derive(Serialize, Deserialize)]
pub(crate) struct SoupJobs {
    plan: Plan,
    numbers: Range<u64>,
    /// How many of the first jobs have one soup each, so that a census of a slow rule soon has something to show.
    singles: u64,
    /// The soups in each later job.
    length: u64,
    #[serde(skip)]
    soups: OnceLock<Soups>,
    /// The searchers that are idle. They are kept for the shapes that they have cached.
    #[serde(skip)]
    pub(super) searchers: Mutex<Vec<Searcher>>,
}

impl SoupJobs {
    pub(super) fn new(plan: Plan, numbers: Range<u64>, options: &Options, searchers: Vec<Searcher>) -> Self {
        let (count, workers) = (numbers.end.saturating_sub(numbers.start), workers(options));
        // Longer jobs for more workers keep down the tallies a second that one thread has to add.
        let length = (count / (256 * workers)).clamp(1, 128.max(4 * workers));
        let (singles, soups, searchers) = (count.min(256), OnceLock::new(), searchers.into());
        Self { plan, numbers, singles, length, soups, searchers }
    }

    pub(super) fn soups_of(&self, job: u64) -> Range<u64> {
        let Range { start, end } = self.numbers;
        let first = |job: u64| {
            let later = job.saturating_sub(self.singles).saturating_mul(self.length);
            start.saturating_add(job.min(self.singles)).saturating_add(later).min(end)
        };
        first(job)..first(job + 1)
    }
}

impl Jobs for SoupJobs {
    const NAME: &str = "census";
    type Output = Tally;

    fn count(&self) -> u64 {
        self.singles
            + (self.numbers.end.saturating_sub(self.numbers.start) - self.singles).div_ceil(self.length)
    }

    fn least_memory(&self) -> u64 {
        Searcher::BYTES
    }

    fn run(&self, job: u64, options: Options, monitor: &dyn Monitor) -> Result<Tally, JobError> {
        let soups = self.soups.get_or_init(|| Soups::new(&self.plan));
        let searchers = || self.searchers.lock().expect("no thread has panicked");
        let idle = searchers().pop();
        let mut searcher =
            idle.unwrap_or_else(|| Searcher::new(&self.plan.rule, options.isa.unwrap_or_else(Isa::best)));
        for number in self.soups_of(job) {
            monitor.check()?;
            if let Err(error) = searcher.search(soups, number, options.memory) {
                // The next attempt can then use the memory of their caches.
                searchers().clear();
                return Err(error.into());
            }
        }
        let tally = searcher.take_tally();
        // Its caches grow without end, so it is dropped when memory runs short.
        if memory::left() > memory::limit() / 4 {
            searchers().push(searcher);
        }
        Ok(tally)
    }
}
