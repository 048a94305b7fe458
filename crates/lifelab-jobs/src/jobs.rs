//! What a job is, and its share of the machine.

use std::{num::NonZeroUsize, sync::LazyLock, thread};

use lifelab_engines::{Options, WorldError, memory::OutOfMemory};
use lifelab_formats::start::StartError;
use lifelab_model::{Budget, Cancelled, Monitor, Progress};
use rayon::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

use crate::journal::JournalError;

/// Work that is divided into jobs, numbered from 0. A job's result must not depend on the thread or rank that runs it,
/// or on its options. Other ranks get the jobs through serde.
pub trait Jobs: Serialize + DeserializeOwned + Sync {
    /// Identifies this kind of jobs to other ranks.
    const NAME: &str;
    /// The result of one job.
    type Output: Serialize + DeserializeOwned + Send;

    /// The number of jobs.
    fn count(&self) -> u64;

    /// The bytes that a job needs at the least. Only as many jobs run at once as the memory has room for.
    fn least_memory(&self) -> u64;

    /// Runs one job. `options` hold its share of the threads and the memory.
    fn run(&self, job: u64, options: Options, monitor: &dyn Monitor) -> Result<Self::Output, JobError>;
}

/// Why some work has no result.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum JobError {
    #[error("the work was interrupted")]
    Cancelled,
    #[error(transparent)]
    Start(#[from] StartError),
    #[error(transparent)]
    World(#[from] WorldError),
    #[error(transparent)]
    Checkpoint(#[from] JournalError),
}

impl From<Cancelled> for JobError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

impl From<OutOfMemory> for JobError {
    fn from(error: OutOfMemory) -> Self {
        Self::World(error.into())
    }
}

/// Calls `advance` with one short budget after another, until it reaches its end or `monitor` cancels the work.
pub fn drive(
    monitor: &dyn Monitor,
    mut advance: impl FnMut(Budget) -> Result<Progress, WorldError>,
) -> Result<(), JobError> {
    while !monitor.is_cancelled() {
        if advance(Budget::milliseconds(30))? == Progress::Reached {
            return Ok(());
        }
    }
    Err(JobError::Cancelled)
}

/// How many threads `options` allow.
pub fn threads(options: &Options) -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, NonZeroUsize::get));
    options.threads.unwrap_or_else(|| *CORES).max(1)
}

/// How many jobs can run at once, if every rank has as many threads as this one.
pub fn workers(options: &Options) -> u64 {
    (threads(options) * options.cluster.map_or(1, |cluster| cluster.ranks())) as u64
}

/// How many of the jobs this process runs at once.
pub(crate) fn local_workers(jobs: &impl Jobs, options: &Options) -> usize {
    let room = options.memory.map_or(u64::MAX, |memory| shared(memory) / jobs.least_memory().max(1));
    jobs.count().min(room).clamp(1, threads(options) as u64) as usize
}

/// Calls `work` on so many threads.
pub(crate) fn on_workers(options: &Options, workers: usize, work: impl Fn() + Sync) {
    if workers == 1 { work() } else { options.install(|| (0..workers).into_par_iter().for_each(|_| work())) }
}

/// The options of a job that runs on one of so many workers.
pub(crate) fn share(jobs: &impl Jobs, options: &Options, workers: usize) -> Options {
    let options = Options { cluster: None, ..*options };
    if workers == 1 {
        return options;
    }
    let threads = threads(&options);
    Options {
        threads: Some(threads / jobs.count().min(threads as u64) as usize),
        memory: options.memory.map(|memory| shared(memory) / workers as u64),
        ..options
    }
}

/// The memory that several workers share. The rest is for results that wait to be delivered.
fn shared(memory: u64) -> u64 {
    memory / 4 * 3
}
