//! The thread pool, which the worlds of a process share. It starts only when a job is large enough to repay that.

use std::{
    process,
    sync::{Arc, Mutex, OnceLock, Weak},
};

use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};

/// The pool that was started last, for as long as anything uses it.
static LATEST: Mutex<Weak<Pool>> = Mutex::new(Weak::new());

struct Pool {
    threads: ThreadPool,
    asked: Option<usize>,
    /// The process that started it, since a forked one inherits no threads.
    process: u32,
}

impl Pool {
    /// The pool that this thread is in, or else one of `most` threads. There is none in a browser.
    fn get(most: Option<usize>) -> Option<Arc<Self>> {
        // Waiting for the lock could hang a forked process.
        let latest = LATEST.try_lock().ok();
        let suits = |pool: &Arc<Self>| {
            pool.process == process::id()
                && (pool.asked == most || pool.threads.current_thread_index().is_some())
        };
        latest.as_ref().and_then(|latest| latest.upgrade()).filter(suits).or_else(|| {
            let threads = ThreadPoolBuilder::new().num_threads(most.unwrap_or(0)).build().ok()?;
            let pool = Arc::new(Self { threads, asked: most, process: process::id() });
            if let Some(mut latest) = latest {
                *latest = Arc::downgrade(&pool);
            }
            Some(pool)
        })
    }
}

/// One world's use of the pool.
pub(crate) struct Threads {
    most: Option<usize>,
    pool: OnceLock<Option<Arc<Pool>>>,
}

impl Threads {
    /// Handing out a job and waiting for it takes some microseconds, so shorter ones stay on one thread.
    const WORTH_SHARING_NANOSECONDS: u64 = 60_000;

    pub fn new(most: Option<usize>) -> Self {
        Self { most, pool: OnceLock::new() }
    }

    /// Runs `job` within the pool, however short it is.
    pub fn install<T: Send>(most: Option<usize>, job: impl FnOnce() -> T + Send) -> T {
        match Pool::get(most) {
            Some(pool) => pool.threads.install(job),
            None => job(),
        }
    }

    /// How many threads will share jobs of this length.
    pub fn count_for(&self, nanoseconds: u64) -> usize {
        let threads = self.pool_for(nanoseconds).map_or(1, ThreadPool::current_num_threads);
        threads.min(self.most.filter(|&most| most > 0).unwrap_or(usize::MAX))
    }

    /// Runs `job`, within the pool if the pieces that it shares out take this long. Sharing is several times
    /// quicker from inside.
    pub fn enter<T: Send>(&self, nanoseconds: u64, job: impl FnOnce() -> T + Send) -> T {
        match self.pool_for(nanoseconds) {
            Some(pool) => pool.install(job),
            None => job(),
        }
    }

    /// Calls `work` on each item, which takes this long in all.
    pub fn share<T: Send>(&self, nanoseconds: u64, items: &mut [T], work: impl Fn(&mut T) + Send + Sync) {
        match self.pool_for(nanoseconds).filter(|_| items.len() > 1) {
            Some(pool) => pool.install(|| items.par_iter_mut().for_each(work)),
            None => items.iter_mut().for_each(work),
        }
    }

    /// As [`Self::share`], for work that gives a result for each item.
    pub fn map<T: Sync, R: Send>(
        &self,
        nanoseconds: u64,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        match self.pool_for(nanoseconds).filter(|_| items.len() > 1) {
            Some(pool) => pool.install(|| items.par_iter().map(&work).collect()),
            None => items.iter().map(work).collect(),
        }
    }

    fn pool_for(&self, nanoseconds: u64) -> Option<&ThreadPool> {
        if nanoseconds < Self::WORTH_SHARING_NANOSECONDS || self.most == Some(1) {
            return None;
        }
        let start = || Pool::get(self.most).filter(|pool| pool.threads.current_num_threads() > 1);
        let pool = self.pool.get_or_init(start).as_ref()?;
        (pool.process == process::id()).then_some(&pool.threads)
    }
}
