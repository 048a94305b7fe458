//! Handing jobs to followers as they become free.

use std::{
    collections::VecDeque,
    sync::atomic::{AtomicBool, Ordering},
    thread,
};

use lifelab_engines::cluster::{Cluster, NAP, Order};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::jobs::Queue;

/// From a follower to the leader.
#[derive(Serialize, Deserialize)]
pub(super) struct Report<Y> {
    /// The jobs that have been done since the last report, with what each yielded.
    pub done: Vec<(u64, Y)>,
    pub failed: Vec<u64>,
    /// Those that it will not get to soon.
    pub spare: Vec<u64>,
    /// How many more it asks for.
    pub wanted: u64,
    pub is_last: bool,
}

impl<Y> Default for Report<Y> {
    fn default() -> Self {
        Self { done: Vec::new(), failed: Vec::new(), spare: Vec::new(), wanted: 0, is_last: false }
    }
}

impl<Y> Report<Y> {
    /// How many jobs it accounts for.
    pub fn jobs(&self) -> usize {
        self.done.len() + self.failed.len() + self.spare.len()
    }
}

/// From the leader to a follower.
#[derive(Serialize, Deserialize)]
pub(super) enum Reply {
    /// The answer to a wish for jobs, once there are any.
    Jobs(Vec<u64>),
    /// Asks for a last report. The next letter is an order.
    Stop,
}

/// Hands out jobs until all have been taken and none is with a follower, or until `stop` is set.
pub(super) fn lead<Y: DeserializeOwned>(
    cluster: &Cluster,
    order: &Order,
    queue: &Queue,
    stop: &AtomicBool,
    complete: impl Fn(u64, Y),
) {
    cluster.broadcast(order);
    let (mut wishes, mut lent) = (VecDeque::new(), 0);
    while !stop.load(Ordering::Relaxed) {
        let Some((follower, report)) = cluster.try_receive::<Report<Y>>() else {
            thread::sleep(NAP);
            continue;
        };
        lent -= report.jobs();
        queue.put_back(report.spare, report.failed);
        wishes.extend((report.wanted > 0).then_some((follower, report.wanted)));
        while let Some(&(follower, wanted)) = wishes.front() {
            let jobs: Vec<u64> = (0..wanted).map_while(|_| queue.take()).collect();
            if jobs.is_empty() {
                break;
            }
            lent += jobs.len();
            wishes.pop_front();
            cluster.send(follower, &Reply::Jobs(jobs));
        }
        report.done.into_iter().for_each(|(job, made)| complete(job, made));
        if lent == 0 && !wishes.is_empty() {
            break;
        }
    }
    cluster.broadcast(&Reply::Stop);
    for follower in 1..cluster.ranks() {
        let mut is_last = false;
        while !is_last {
            let report: Report<Y> = cluster.receive(follower);
            is_last = report.is_last;
            report.done.into_iter().for_each(|(job, made)| complete(job, made));
        }
    }
}
