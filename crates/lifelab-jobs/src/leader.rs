//! Handing jobs to followers as they ask for them, and the messages that this takes.

use std::{collections::VecDeque, sync::Mutex, thread};

use lifelab_engines::cluster::{Cluster, Order, POLL_INTERVAL, encode};
use lifelab_model::Monitor;
use serde::{Deserialize, Serialize};

use crate::{jobs::Jobs, queue::Queue};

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

/// Hands out jobs until all have been taken and none is with a follower, or until it is cancelled.
pub(crate) fn lead<J: Jobs>(
    cluster: &Cluster,
    jobs: &J,
    queue: &Mutex<Queue>,
    monitor: &dyn Monitor,
    complete: impl Fn(u64, J::Output),
) {
    let queue = || queue.lock().expect("no thread has panicked");
    cluster.broadcast(&Order::Jobs { kind: J::NAME.to_owned(), spec: encode(jobs) });
    let (mut requests, mut lent) = (VecDeque::new(), 0);
    while !monitor.is_cancelled() && (lent > 0 || !queue().is_exhausted()) {
        let (follower, status) = cluster.try_receive::<Status<J::Output>>().unwrap_or_else(|| {
            thread::sleep(POLL_INTERVAL);
            Default::default()
        });
        lent -= status.jobs();
        queue().returned.extend(status.returned);
        queue().failed.extend(status.failed);
        requests.extend((status.wanted > 0).then_some((follower, status.wanted)));
        while let Some(&(follower, wanted)) = requests.front() {
            let jobs: Vec<u64> = (0..wanted).map_while(|_| queue().take()).collect();
            if jobs.is_empty() {
                break;
            }
            lent += jobs.len();
            requests.pop_front();
            cluster.send(follower, &Reply::Jobs(jobs));
        }
        status.done.into_iter().for_each(|(job, output)| complete(job, output));
    }
    cluster.broadcast(&Reply::Stop);
    for follower in 1..cluster.ranks() {
        let mut is_last = false;
        while !is_last {
            let status: Status<J::Output> = cluster.receive(follower);
            is_last = status.is_last;
            status.done.into_iter().for_each(|(job, output)| complete(job, output));
        }
    }
    queue().has_followers = false;
}
