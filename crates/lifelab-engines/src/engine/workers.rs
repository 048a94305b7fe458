//! The threads of a world, started only when a job is large enough to repay them.

use std::{process, sync::OnceLock};

use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};

#[derive(Debug)]
pub(crate) struct Workers {
    most: Option<usize>,
    /// With the process that started it, since a forked one inherits no threads.
    pool: OnceLock<Option<(ThreadPool, u32)>>,
}

impl Workers {
    /// Handing out a job and waiting for it takes some microseconds, so shorter ones stay on one thread.
    const WORTH_SHARING_NANOSECONDS: u64 = 60_000;

    pub fn new(most: Option<usize>) -> Self {
        Self { most, pool: OnceLock::new() }
    }

    /// How many threads will share jobs of this length.
    pub fn count_for(&self, nanoseconds: u64) -> usize {
        self.pool_for(nanoseconds).map_or(1, ThreadPool::current_num_threads)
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

    /// Where threads cannot be started, as in a browser, there is no pool.
    fn pool_for(&self, nanoseconds: u64) -> Option<&ThreadPool> {
        if nanoseconds < Self::WORTH_SHARING_NANOSECONDS || self.most == Some(1) {
            return None;
        }
        let start = || ThreadPoolBuilder::new().num_threads(self.most.unwrap_or(0)).build().ok();
        let start =
            || start().filter(|pool| pool.current_num_threads() > 1).map(|pool| (pool, process::id()));
        let (pool, owner) = self.pool.get_or_init(start).as_ref()?;
        (*owner == process::id()).then_some(pool)
    }
}
