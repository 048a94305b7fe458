//! Running many random fills to their end, under each of several conditions.

mod checkpoint;
mod condition;
mod jobs;
mod runs;
mod statistics;
mod summary;

use std::sync::atomic::AtomicBool;

use lifelab_engines::Options;
use lifelab_jobs::{journal::Journal, run_in_order};
use lifelab_model::Monitor;
use serde::{Deserialize, Serialize};

pub use checkpoint::CHECKPOINT;
pub use condition::Condition;
pub(crate) use jobs::RunJobs;
pub use lifelab_jobs::JobError as BatchError;
pub use runs::{Run, RunKind};
pub use statistics::{Interval, Statistics, student};
pub use summary::Summary;

/// The same number of runs under each of some conditions.
///
/// A run depends only on the seed, the limit, its condition and its number, so a larger batch holds the
/// runs of a smaller one.
///
/// ```
/// use lifelab_engines::Options;
/// use lifelab_analysis::batch::*;
/// use lifelab_model::pattern::Amount;
/// use lifelab_formats::start::Overrides;
///
/// let conditions = vec![Condition::new(Overrides::default(), Amount::Count(50))?];
/// let batch = Batch { conditions, replicates: 1000, seed: 1, limit: 100_000, series: false };
/// let summaries = batch.run(Options::default(), &false.into(), |_, _| (), |_, _, ()| Ok::<_, BatchError>(()))?;
/// assert_eq!((summaries[0].runs(), summaries[0].count(RunKind::Running)), (1000, 0));
/// # Ok::<(), BatchError>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Batch {
    /// The rules, grids and amounts of cells.
    #[serde(with = "condition::grouped_by_rule")]
    pub conditions: Vec<Condition>,
    /// How many runs each has.
    pub replicates: u64,
    /// The seed from which the runs' own are derived.
    pub seed: u64,
    /// A run that has no outcome by this generation is censored.
    pub limit: u64,
    /// Whether to record each run's population at every generation.
    pub series: bool,
}

impl Batch {
    /// Makes the runs, and returns a summary for each condition.
    ///
    /// Consecutive runs of a condition go to `prepare` on any thread, and then in order to `deliver`, with
    /// what was prepared. Once `stop` is set it soon returns, and the summaries cover just what was delivered.
    /// Small grids run side by side, unless `options` name an engine.
    pub fn run<T: Send, E: From<BatchError> + Send>(
        &self,
        options: Options,
        stop: &AtomicBool,
        prepare: impl Fn(usize, &[Run]) -> T + Sync,
        deliver: impl FnMut(usize, &[Run], T) -> Result<(), E> + Send,
    ) -> Result<Vec<Summary>, E> {
        self.run_with(options, None, stop, prepare, deliver)
    }

    /// As [`Self::run`], with any monitor, which is told the number of runs. The runs that a `checkpoint` holds are
    /// delivered from there, and the others are added to it.
    pub fn run_with<T: Send, E: From<BatchError> + Send>(
        &self,
        options: Options,
        mut checkpoint: Option<&mut Journal>,
        monitor: &dyn Monitor,
        prepare: impl Fn(usize, &[Run]) -> T + Sync,
        mut deliver: impl FnMut(usize, &[Run], T) -> Result<(), E> + Send,
    ) -> Result<Vec<Summary>, E> {
        let mut summaries = vec![Summary::default(); self.conditions.len()];
        let (mut made, total) = (0u64, self.runs().into());
        let mut add = |summaries: &mut [Summary], index: usize, runs: &[Run], prepared: T| {
            runs.iter().for_each(|run| summaries[index].add(run));
            made += runs.len() as u64;
            monitor.report(&made.into(), Some(&total));
            deliver(index, runs, prepared)
        };
        if let Some(journal) = checkpoint.as_deref_mut() {
            let add_saved = |index, runs: &[Run]| add(&mut summaries, index, runs, prepare(index, runs));
            match self.read_back(journal, options, monitor, add_saved) {
                Err(BatchError::Cancelled) => return Ok(summaries),
                read => read??,
            }
        }
        let jobs = RunJobs::after(self, &summaries, &options);
        let prepare = |job: u64, runs: Vec<Run>| (prepare(jobs.condition_of(job), &runs), runs);
        run_in_order(&jobs, &options, monitor, prepare, |job, (prepared, runs)| {
            let index = jobs.condition_of(job);
            let saved = checkpoint.as_deref_mut().map_or(Ok(()), |journal| self.save(journal, index, &runs));
            saved.map_err(BatchError::from)?;
            add(&mut summaries, index, &runs, prepared)
        })?;
        checkpoint.map_or(Ok(()), Journal::sync).map_err(BatchError::from)?;
        Ok(summaries)
    }

    /// The number of runs under all conditions together.
    pub fn runs(&self) -> u64 {
        self.replicates.saturating_mul(self.conditions.len() as u64)
    }
}
