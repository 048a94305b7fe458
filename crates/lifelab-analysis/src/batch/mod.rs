//! The experiment that a course sets: many random fills, each run to its end.

mod checkpoint;
mod condition;
pub mod disk;
mod jobs;
mod runs;
mod statistics;
mod summary;

use std::sync::atomic::AtomicBool;

use lifelab_engines::{EngineKind, Lanes, Options, WorldError};
use lifelab_formats::start::StartError;
use lifelab_jobs::in_order;
use thiserror::Error;

pub use checkpoint::{Checkpoint, CheckpointError};
pub use condition::Condition;
pub(crate) use jobs::Runs;
pub use runs::{Run, RunKind};
pub use statistics::student;
pub use statistics::{Interval, Statistics};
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
#[derive(Clone, Debug)]
pub struct Batch {
    /// The rules, grids and amounts of cells.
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

/// A run that cannot be made.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[allow(missing_docs, reason = "the messages are those of the causes")]
pub enum BatchError {
    #[error(transparent)]
    Start(#[from] StartError),
    #[error(transparent)]
    World(#[from] WorldError),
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
        self.run_after(vec![Summary::default(); self.conditions.len()], options, stop, prepare, deliver)
    }

    /// Makes the runs that `summaries` do not cover yet.
    fn run_after<T: Send, E: From<BatchError> + Send>(
        &self,
        mut summaries: Vec<Summary>,
        options: Options,
        stop: &AtomicBool,
        prepare: impl Fn(usize, &[Run]) -> T + Sync,
        mut deliver: impl FnMut(usize, &[Run], T) -> Result<(), E> + Send,
    ) -> Result<Vec<Summary>, E> {
        let jobs = jobs::Runs::after(self, &summaries, options);
        let prepare = |job: u64, runs: Result<Vec<Run>, BatchError>| {
            let (index, runs) = (jobs.condition_of(job), runs?);
            Ok((index, prepare(index, &runs), runs))
        };
        in_order(&jobs, &options, stop, prepare, |(index, prepared, runs): (usize, T, Vec<Run>)| {
            runs.iter().for_each(|run| summaries[index].add(run));
            deliver(index, &runs, prepared)
        })?;
        Ok(summaries)
    }

    /// How many runs make a job, and whether they go side by side.
    fn cut(&self, condition: &Condition, engine: Option<EngineKind>, workers: u64) -> (u64, bool) {
        let cells = condition.size().0.saturating_mul(condition.size().1);
        // A series takes memory until it is delivered.
        let most = if self.series { ((1 << 25) / self.limit.max(1)).max(1) } else { u64::MAX };
        // Lanes cost the same however few are taken, and a larger world alone uses the vectors better.
        let repay = self.replicates.min(most) > cells / 8;
        if engine.is_some() || !repay || !Lanes::suit(condition.rule(), condition.space()) {
            return (1, false);
        }
        let share = self.replicates.div_ceil(workers).min((1 << 23) / cells).min(8192);
        (share.next_multiple_of(512).min(most), true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use lifelab_formats::start::Overrides;
    use lifelab_model::pattern::Amount;

    /// The tests that hold lanes to the watch rely on this to reach both.
    #[test]
    fn lanes_take_more_runs_than_an_eighth_of_the_cells_unless_an_engine_is_named() {
        let condition = Condition::new(Overrides::default(), Amount::Count(50)).unwrap();
        let on_lanes = |replicates, engine| {
            let batch = Batch { conditions: Vec::new(), replicates, seed: 1, limit: 400, series: true };
            batch.cut(&condition, engine, 2).1
        };
        assert!(on_lanes(19, None) && !on_lanes(18, None) && !on_lanes(19, Some(EngineKind::Dense)));
    }
}
