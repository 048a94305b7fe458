//! The messages between the leader and a follower while jobs are being run.

use serde::{Deserialize, Serialize};

/// From a follower to the leader.
#[derive(Serialize, Deserialize)]
pub(crate) struct Status<T> {
    /// The jobs that have been done since the last status, with their results.
    pub done: Vec<(u64, T)>,
    pub failed: Vec<u64>,
    /// The jobs that the follower will not get to soon.
    pub returned: Vec<u64>,
    /// How many more jobs it asks for.
    pub wanted: u64,
    pub is_last: bool,
}

impl<T> Default for Status<T> {
    fn default() -> Self {
        Self { done: Vec::new(), failed: Vec::new(), returned: Vec::new(), wanted: 0, is_last: false }
    }
}

impl<T> Status<T> {
    /// How many jobs it accounts for.
    pub fn jobs(&self) -> usize {
        self.done.len() + self.failed.len() + self.returned.len()
    }
}

/// From the leader to a follower.
#[derive(Serialize, Deserialize)]
pub(crate) enum Reply {
    /// The answer to a request for jobs, once there are any.
    Jobs(Vec<u64>),
    /// Asks for a last status. The leader's next message is an order.
    Stop,
}
