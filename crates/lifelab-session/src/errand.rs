//! Work beside the run, done a slice at a time.
//!
//! A few slices are long, such as the proof that half a million cells have settled. Where there are threads, each
//! slice is therefore sent away to one, and the session goes on answering.

use std::{
    thread::{self, JoinHandle},
    time::Duration,
};

use lifelab_core::{Budget, Options, Progress, Snapshot, analysis::Watch};
use web_time::Instant;

use crate::refusal::Refusal;

/// Walks of a pattern's tree recurse for each of up to 2,000 levels.
pub(crate) const STACK_BYTES: usize = 16 << 20;

const SLICE_MILLISECONDS: u64 = 4;

/// How far a job has got, in its own measure, or what it came to.
pub(crate) enum Stage<T> {
    UnderWay(f64),
    Done(T),
}

type Report<T> = Result<Stage<T>, Refusal>;
type Job<T> = Box<dyn FnMut(Budget) -> Report<T> + Send>;

/// The job back from a slice, with its report and the cost.
type Slice<T> = (Job<T>, Report<T>, Duration);

pub(crate) struct Errand<T> {
    job: Option<Job<T>>,
    away: Option<JoinHandle<Slice<T>>>,
    has_threads: bool,
    /// What the job last reported.
    pub progress: f64,
    /// What its slices have cost, until this is taken.
    pub cost: Duration,
}

impl<T: Send + 'static> Errand<T> {
    pub fn new(has_threads: bool, job: impl FnMut(Budget) -> Report<T> + Send + 'static) -> Self {
        Self { job: Some(Box::new(job)), away: None, has_threads, progress: 0.0, cost: Duration::ZERO }
    }

    /// Takes in the slice that is away if it has ended, or else starts one. Returns the result, once.
    pub fn advance(&mut self) -> Option<Result<T, Refusal>> {
        let (job, report, cost) = match (self.job.take(), self.away.take_if(|slice| slice.is_finished())) {
            (_, Some(slice)) => slice.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            (Some(job), _) if self.has_threads => {
                let spawned = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
                    let start = Instant::now();
                    let (job, report, cost) = slice(job);
                    (job, report, cost.max(start.elapsed()))
                });
                return spawned.map(|slice| self.away = Some(slice)).err().map(|error| Err(error.into()));
            }
            (job, None) => slice(job?),
        };
        self.cost += cost;
        match report {
            Ok(Stage::UnderWay(progress)) => {
                (self.job, self.progress) = (Some(job), progress.max(self.progress))
            }
            Ok(Stage::Done(result)) => return Some(Ok(result)),
            Err(refusal) => return Some(Err(refusal)),
        }
        None
    }

    /// Whether a slice is on another thread.
    pub fn is_away(&self) -> bool {
        self.away.is_some()
    }

    /// How soon [`Self::advance`] is worth calling.
    pub fn pause(&self) -> Duration {
        Duration::from_millis(self.is_away().into())
    }
}

fn slice<T>(mut job: Job<T>) -> Slice<T> {
    let report = job(Budget::milliseconds(SLICE_MILLISECONDS));
    (job, report, Duration::from_millis(SLICE_MILLISECONDS))
}

/// A job that watches a world from `start` for so many generations, and hands the watch to `conclude`. Its
/// progress is the generations that it has covered.
pub(crate) fn watching<T>(
    start: Snapshot,
    options: Options,
    generations: u64,
    conclude: impl Fn(&Snapshot, Watch) -> Result<T, Refusal> + Send,
) -> impl FnMut(Budget) -> Report<T> + Send {
    let mut under_way = None;
    move |budget| {
        let mut watch = match under_way.take() {
            Some(watch) => watch,
            None => Watch::new(start.clone(), options, &start.generation + generations)?,
        };
        if watch.advance(budget)? == Progress::Reached {
            return conclude(&start, watch).map(Stage::Done);
        }
        let covered = u64::try_from(watch.world().generation() - &start.generation).unwrap_or(generations);
        under_way = Some(watch);
        Ok(Stage::UnderWay(covered as f64))
    }
}
