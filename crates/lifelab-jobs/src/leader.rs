//! Handing jobs to followers as they ask for them.

use std::{collections::VecDeque, sync::Mutex, thread};

use lifelab_engines::cluster::{Cluster, Order, POLL_INTERVAL, encode};
use lifelab_model::Monitor;

use crate::{
    jobs::Jobs,
    messages::{Reply, Status},
    queue::Queue,
};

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
