//! Jobs that share every thread and every rank, and whose results come out in order.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    sync::{
        Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering},
    },
    thread,
};

use lifelab_engines::Options;
use lifelab_engines::cluster::{NAP, Order, encode};
use lifelab_model::Cancelled;
use rayon::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

use crate::leading::lead;

/// Work that is cut into jobs, numbered from 0. What a job yields does not depend on who does it.
pub trait Jobs: Sync {
    /// Tells these jobs from other kinds on another rank.
    const NAME: &str;
    /// All that another rank needs to make the same jobs.
    type Spec: Serialize + DeserializeOwned;
    /// The result of one job.
    type Yield: Serialize + DeserializeOwned + Send;
    /// Why a job can fail.
    type Error;

    /// The number of jobs.
    fn count(&self) -> u64;

    /// Does one job, or gives it up soon after `stop` is set.
    fn work(&self, job: u64, stop: &AtomicBool) -> Result<Self::Yield, Halt<Self::Error>>;

    /// What to send to the other ranks.
    fn spec(&self) -> Self::Spec;

    /// The same jobs on another rank.
    fn from_spec(spec: Self::Spec, options: Options) -> Self;
}

/// Why a job has no result.
pub enum Halt<E> {
    /// It was cancelled.
    Stopped,
    /// It failed.
    Failed(E),
}

impl<E> From<Cancelled> for Halt<E> {
    fn from(_: Cancelled) -> Self {
        Self::Stopped
    }
}

/// How many threads `options` allow.
pub fn threads(options: &Options) -> usize {
    options.threads.unwrap_or_else(rayon::current_num_threads).max(1)
}

/// How many jobs can run at once, if every rank has as many threads as this one.
pub fn workers(options: &Options) -> u64 {
    (threads(options) * options.cluster.map_or(1, |cluster| cluster.ranks())) as u64
}

/// The jobs that nobody holds.
pub(super) struct Queue(Mutex<Untaken>);

struct Untaken {
    fresh: Range<u64>,
    /// Those that a follower took, but had no time for.
    spare: BTreeSet<u64>,
    /// Those that failed on a follower. The leader does them again, and so meets the error itself.
    failed: Vec<u64>,
}

impl Queue {
    fn untaken(&self) -> MutexGuard<'_, Untaken> {
        self.0.lock().expect("no thread has panicked")
    }

    /// The earliest job that any rank may do.
    pub fn take(&self) -> Option<u64> {
        let mut untaken = self.untaken();
        untaken.spare.pop_first().or_else(|| untaken.fresh.next())
    }

    fn take_as_leader(&self) -> Option<u64> {
        let failed = self.untaken().failed.pop();
        failed.or_else(|| self.take())
    }

    pub fn put_back(&self, spare: Vec<u64>, failed: Vec<u64>) {
        let mut untaken = self.untaken();
        untaken.spare.extend(spare);
        untaken.failed.extend(failed);
    }
}

/// Does the jobs, and delivers their results up to the first that has none. Each goes through `prepare` first,
/// on any thread of this process. It ends early once `stop` is set, and sets that itself after an error.
pub fn in_order<J: Jobs, T: Send, E: Send>(
    jobs: &J,
    options: &Options,
    stop: &AtomicBool,
    prepare: impl Fn(u64, Result<J::Yield, J::Error>) -> Result<T, E> + Sync,
    deliver: impl FnMut(T) -> Result<(), E> + Send,
) -> Result<(), E> {
    let count = jobs.count();
    let queue = Queue(Untaken { fresh: 0..count, spare: BTreeSet::new(), failed: Vec::new() }.into());
    let (results, failure) = (Mutex::new((0, BTreeMap::new(), deliver)), Mutex::new(None));
    let pass_on = |job: u64, result| {
        let prepared = prepare(job, result)?;
        let (due, waiting, deliver) = &mut *results.lock().expect("no thread has panicked");
        waiting.insert(job, prepared);
        while let Some(prepared) = waiting.remove(due) {
            deliver(prepared)?;
            *due += 1;
        }
        Ok(())
    };
    let complete = |job: u64, result| {
        if let Err(error) = pass_on(job, result) {
            stop.store(true, Ordering::Relaxed);
            failure.lock().expect("no thread has panicked").get_or_insert(error);
        }
    };

    let cluster = options.cluster.filter(|_| count > 1);
    let is_leading = AtomicBool::new(cluster.is_some());
    let work = |_| {
        while !stop.load(Ordering::Relaxed) {
            let may_get_more = is_leading.load(Ordering::Acquire);
            match queue.take_as_leader().map(|job| (job, jobs.work(job, stop))) {
                Some((job, Ok(made))) => complete(job, Ok(made)),
                Some((job, Err(Halt::Failed(error)))) => complete(job, Err(error)),
                None if may_get_more => thread::sleep(NAP),
                Some((_, Err(Halt::Stopped))) | None => return,
            }
        }
    };
    let work_here = || (0..count.min(threads(options) as u64)).into_par_iter().for_each(work);
    match cluster {
        None => work_here(),
        Some(cluster) => thread::scope(|scope| {
            scope.spawn(|| {
                let order = Order::Jobs { kind: J::NAME.to_owned(), spec: encode(&jobs.spec()) };
                lead(cluster, &order, &queue, stop, |job, made| complete(job, Ok(made)));
                is_leading.store(false, Ordering::Release);
            });
            work_here();
        }),
    }
    failure.into_inner().expect("no thread has panicked").map_or(Ok(()), Err)
}
