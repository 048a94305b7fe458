//! Running jobs on every thread and rank, and delivering their results in order.

use std::{
    collections::BTreeMap,
    sync::{Mutex, OnceLock},
    thread,
};

use lifelab_engines::{Options, cluster::POLL_INTERVAL, memory};
use lifelab_model::Monitor;

use crate::{
    jobs::{JobError, Jobs, local_workers, on_workers, share, threads},
    leader::lead,
    queue::Queue,
};

/// The monitor that jobs see. It also cancels them once the work has failed.
struct UntilFailure<'a, E> {
    monitor: &'a dyn Monitor,
    failure: OnceLock<Mutex<E>>,
}

impl<E> UntilFailure<'_, E> {
    fn fail(&self, error: E) {
        self.failure.get_or_init(|| error.into());
    }
}

impl<E: Send> Monitor for UntilFailure<'_, E> {
    fn is_cancelled(&self) -> bool {
        self.failure.get().is_some() || self.monitor.is_cancelled()
    }
}

/// Runs the jobs, and gives their numbers and results to `deliver` in order, up to the first job that has none.
/// Each result first goes through `prepare`, on any thread. If `monitor` cancels the work, this returns `Ok` early.
///
/// A job that fails beside other jobs may only have lacked memory. Its thread then stops working, which leaves the
/// others a larger share, and the job is run again. So a job's error counts only if the job had the process to itself,
/// and the number of threads never decides whether the work succeeds.
pub fn run_in_order<J: Jobs, T: Send, E: From<JobError> + Send>(
    jobs: &J,
    options: &Options,
    monitor: &dyn Monitor,
    prepare: impl Fn(u64, J::Output) -> T + Sync,
    deliver: impl FnMut(u64, T) -> Result<(), E> + Send,
) -> Result<(), E> {
    let (cluster, workers) = (options.cluster.filter(|_| jobs.count() > 1), local_workers(jobs, options));
    let shared_queue = Mutex::new(Queue::new(jobs.count(), workers, cluster.is_some()));
    let queue = || shared_queue.lock().expect("no thread has panicked");
    let monitor = UntilFailure { monitor, failure: OnceLock::new() };

    // With fewer jobs, each has several threads. A thread that waits could then hold up a part of the job it waits for.
    let may_pause = jobs.count() > threads(options) as u64;
    let results = Mutex::new((0, BTreeMap::new(), deliver));
    let complete = |job: u64, output| {
        let prepared = prepare(job, output);
        let (due, waiting, deliver) = &mut *results.lock().expect("no thread has panicked");
        waiting.insert(job, prepared);
        while let Some(prepared) = waiting.remove(due) {
            match deliver(*due, prepared) {
                Ok(()) => *due += 1,
                Err(error) => monitor.fail(error),
            }
        }
        queue().is_paused = may_pause && !waiting.is_empty() && memory::left() < memory::limit() / 8;
    };

    let work = || {
        while !monitor.is_cancelled() {
            let mut state = queue();
            let (job, workers) = (state.failed.pop_first().or_else(|| state.take()), state.workers);
            if job.is_none() && state.is_exhausted() && !state.has_followers {
                state.workers -= 1;
                return;
            }
            drop(state);
            match job.map(|job| (job, jobs.run(job, share(jobs, options, workers), &monitor))) {
                None => thread::sleep(POLL_INTERVAL),
                Some((job, Ok(output))) => complete(job, output),
                Some((_, Err(JobError::Cancelled))) => return,
                Some((_, Err(error))) if workers == 1 => monitor.fail(error.into()),
                Some((job, Err(_))) => {
                    let mut state = queue();
                    state.failed.insert(job);
                    if state.workers > 1 {
                        state.workers -= 1;
                        return;
                    }
                }
            }
        }
    };
    let work_here = || on_workers(options, workers, work);
    match cluster {
        None => work_here(),
        Some(cluster) => thread::scope(|scope| {
            scope.spawn(|| lead(cluster, jobs, &shared_queue, &monitor, complete));
            work_here();
        }),
    }
    monitor.failure.into_inner().map_or(Ok(()), |error| Err(error.into_inner().expect("it is never locked")))
}
