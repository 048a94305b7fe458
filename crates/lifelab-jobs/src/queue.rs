//! The jobs that no worker or follower holds.

use std::{collections::BTreeSet, ops::Range};

#[derive(Default)]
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
        Self { fresh: 0..jobs, workers, has_followers, ..Self::default() }
    }

    /// The earliest job that any rank may run.
    pub fn take(&mut self) -> Option<u64> {
        self.returned.pop_first().or_else(|| if self.is_paused { None } else { self.fresh.next() })
    }

    /// Whether no job is left that a follower could be given.
    pub fn is_exhausted(&self) -> bool {
        self.fresh.is_empty() && self.returned.is_empty()
    }
}
