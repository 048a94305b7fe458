//! The jobs that no worker or follower holds.

use std::{collections::BTreeSet, ops::Range};

pub(crate) struct Queue {
    /// Jobs that nobody has taken yet.
    fresh: Range<u64>,
    /// Jobs that a follower took, but had no time for.
    pub returned: BTreeSet<u64>,
    /// Jobs that failed on a follower, or beside other jobs. The leader runs them again.
    pub failed: BTreeSet<u64>,
    /// Whether fresh jobs are held back, because results that wait for an earlier job are filling the memory.
    pub is_paused: bool,
    /// How many of the leader's own threads still take jobs.
    pub workers: usize,
    /// Whether followers may still return jobs.
    pub has_followers: bool,
}

impl Queue {
    pub fn new(jobs: u64, workers: usize, has_followers: bool) -> Self {
        let (returned, failed) = Default::default();
        Self { fresh: 0..jobs, returned, failed, is_paused: false, workers, has_followers }
    }

    /// The earliest job that any rank may run.
    pub fn take(&mut self) -> Option<u64> {
        self.returned.pop_first().or_else(|| if self.is_paused { None } else { self.fresh.next() })
    }

    /// The same for the leader, which also runs the jobs that have failed.
    pub fn take_as_leader(&mut self) -> Option<u64> {
        self.failed.pop_first().or_else(|| self.take())
    }

    /// Whether no job is left that a follower could be given.
    pub fn is_exhausted(&self) -> bool {
        self.fresh.is_empty() && self.returned.is_empty()
    }
}
