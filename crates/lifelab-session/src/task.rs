//! Background tasks, which are done a slice at a time.
//!
//! A few slices are long, such as the proof that half a million cells have settled. Where there are threads, each
//! slice therefore runs on one, and the session goes on answering.

use std::{
    thread::{self, JoinHandle},
    time::Duration,
};

use lifelab_core::{Budget, Options, Progress, Snapshot, analysis::Watch};
use web_time::Instant;

use crate::error::Error;

/// Walks of a pattern's tree recurse for each of up to 2,000 levels.
pub(crate) const STACK_BYTES: usize = 16 << 20;

const SLICE_MILLISECONDS: u64 = 4;

/// How far a job has got, in its own measure, or what it came to.
pub(crate) enum TaskState<T> {
    Running(f64),
    Done(T),
}

type Report<T> = Result<TaskState<T>, Error>;
type Job<T> = Box<dyn FnMut(Budget) -> Report<T> + Send>;

/// The job back from a slice, with its report and the cost.
type Slice<T> = (Job<T>, Report<T>, Duration);

pub(crate) struct Task<T> {
    job: Option<Job<T>>,
    thread: Option<JoinHandle<Slice<T>>>,
    has_threads: bool,
    /// What the job last reported.
    pub progress: f64,
    /// What its slices have cost, until this is taken.
    pub cost: Duration,
}

impl<T: Send + 'static> Task<T> {
    pub fn new(has_threads: bool, job: impl FnMut(Budget) -> Report<T> + Send + 'static) -> Self {
        Self { job: Some(Box::new(job)), thread: None, has_threads, progress: 0.0, cost: Duration::ZERO }
    }

    /// Collects the slice on another thread if it has ended, or else starts one. Returns the result, once.
    pub fn advance(&mut self) -> Option<Result<T, Error>> {
        let (job, report, cost) = match (self.job.take(), self.thread.take_if(|slice| slice.is_finished())) {
            (_, Some(slice)) => slice.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            (Some(job), _) if self.has_threads => {
                let spawned = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
                    let start = Instant::now();
                    let (job, report, cost) = slice(job);
                    (job, report, cost.max(start.elapsed()))
                });
                return spawned.map(|slice| self.thread = Some(slice)).err().map(|error| Err(error.into()));
            }
            (job, None) => slice(job?),
        };
        self.cost += cost;
        match report {
            Ok(TaskState::Running(progress)) => {
                (self.job, self.progress) = (Some(job), progress.max(self.progress))
            }
            Ok(TaskState::Done(result)) => return Some(Ok(result)),
            Err(error) => return Some(Err(error)),
        }
        None
    }

    /// Whether a slice is on another thread.
    pub fn is_on_thread(&self) -> bool {
        self.thread.is_some()
    }

    /// How soon [`Self::advance`] is worth calling.
    pub fn pause(&self) -> Duration {
        Duration::from_millis(self.is_on_thread().into())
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
    conclude: impl Fn(&Snapshot, Watch) -> Result<T, Error> + Send,
) -> impl FnMut(Budget) -> Report<T> + Send {
    let mut under_way = None;
    move |budget| {
        let mut watch = match under_way.take() {
            Some(watch) => watch,
            None => Watch::new(start.clone(), options, &start.generation + generations)?,
        };
        if watch.advance(budget)? == Progress::Reached {
            return conclude(&start, watch).map(TaskState::Done);
        }
        let covered = u64::try_from(watch.world().generation() - &start.generation).unwrap_or(generations);
        under_way = Some(watch);
        Ok(TaskState::Running(covered as f64))
    }
}
