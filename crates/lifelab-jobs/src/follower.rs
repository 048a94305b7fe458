//! Running the jobs that the leader hands out.
//!
//! One thread exchanges messages with the leader while the others work. It asks for more jobs before they run out, and
//! holds about as many as the workers finish in [`PREFETCH`]. Short jobs therefore never wait for a message, and long
//! ones stay available to other ranks. When jobs take longer than expected, it returns some.

use std::{
    collections::VecDeque,
    mem,
    sync::{
        Condvar, Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use lifelab_engines::{
    Options,
    cluster::{Cluster, LEADER, POLL_INTERVAL, decode},
};

use crate::{
    jobs::{JobError, Jobs, local_workers, on_workers, share},
    leader::{Reply, Status},
};

const PREFETCH: Duration = Duration::from_millis(40);

/// One kind of [`Jobs`] that a follower can run.
pub struct Kind {
    name: &'static str,
    follow: fn(&Cluster, &[u8], &Options),
}

impl Kind {
    /// The kind `J`.
    pub const fn of<J: Jobs>() -> Self {
        Self { name: J::NAME, follow: |cluster, jobs, options| follow(cluster, &decode::<J>(jobs), options) }
    }
}

/// Runs the leader's jobs, which are of these `kinds`, and holds bands of its grids, until it dismisses this rank.
/// `claim` says how this rank may use its machine, and is called only once there is work.
pub fn serve(cluster: &'static Cluster, kinds: &[Kind], claim: impl FnOnce() -> Options) {
    cluster.serve(claim, |name, jobs, options| {
        let kind = kinds.iter().find(|kind| kind.name == name).expect("every rank runs the same build");
        (kind.follow)(cluster, jobs, options);
    });
}

/// What the threads of a follower share.
struct Follower<T> {
    state: Mutex<State<T>>,
    /// Wakes the workers when a reply has come.
    has_reply: Condvar,
    is_stopped: AtomicBool,
}

struct State<T> {
    waiting: VecDeque<u64>,
    running: u64,
    /// What has not been sent to the leader yet.
    status: Status<T>,
    latest_start: Instant,
    /// How long jobs have been taking lately.
    pace: Option<Duration>,
    /// Whether no more jobs will come.
    is_closed: bool,
}

fn follow<J: Jobs>(cluster: &Cluster, jobs: &J, options: &Options) {
    let (waiting, running, status, pace, is_closed) = Default::default();
    let state = State { waiting, running, status, latest_start: Instant::now(), pace, is_closed };
    let follower = Follower { state: Mutex::new(state), has_reply: Condvar::new(), is_stopped: false.into() };
    let workers = local_workers(jobs, options);
    let share = share(jobs, options, workers);
    thread::scope(|scope| {
        let messenger = scope.spawn(|| follower.exchange_messages(cluster, workers as u64)).thread().clone();
        on_workers(options, workers, || follower.work(jobs, share, &messenger));
    });
}

impl<T: serde::Serialize> Follower<T> {
    fn state(&self) -> MutexGuard<'_, State<T>> {
        self.state.lock().expect("no thread has panicked")
    }

    fn work(&self, jobs: &impl Jobs<Output = T>, options: Options, messenger: &thread::Thread) {
        let mut state = self.state();
        loop {
            let Some(job) = state.waiting.pop_front() else {
                messenger.unpark();
                if state.is_closed {
                    return;
                }
                state = self.has_reply.wait(state).expect("no thread has panicked");
                continue;
            };
            let clock = Instant::now();
            (state.running, state.latest_start) = (state.running + 1, clock);
            drop(state);
            let result = jobs.run(job, options, &self.is_stopped);
            let time = clock.elapsed();
            state = self.state();
            state.running -= 1;
            state.pace = Some(state.pace.map_or(time, |pace| (7 * pace + time) / 8));
            match result {
                Ok(output) => state.status.done.push((job, output)),
                Err(JobError::Cancelled) => {}
                Err(_) => state.status.failed.push(job),
            }
        }
    }

    fn exchange_messages(&self, cluster: &Cluster, workers: u64) {
        let (mut has_asked, mut last_sent) = (false, Instant::now());
        loop {
            let reply = cluster.try_receive();
            let mut state = self.state();
            if let Some((_, reply)) = reply {
                has_asked = false;
                match reply {
                    Reply::Jobs(jobs) => state.waiting.extend(jobs),
                    Reply::Stop => {
                        self.is_stopped.store(true, Ordering::Relaxed);
                        state.is_closed = true;
                        state.waiting.clear();
                    }
                }
                self.has_reply.notify_all();
            }
            state.balance(workers, has_asked);
            let (Status { wanted, is_last, .. }, is_idle) = (&state.status, state.held() < workers);
            let (wants_more, is_last) = (*wanted > 0, *is_last);
            let has_news = state.status.jobs() > 0 && (is_idle || last_sent.elapsed() > PREFETCH);
            let status = (wants_more || is_last || has_news).then(|| mem::take(&mut state.status));
            drop(state);
            if let Some(status) = status {
                cluster.send(LEADER, &status);
                (has_asked, last_sent) = (has_asked || wants_more, Instant::now());
            }
            if is_last {
                return;
            }
            thread::park_timeout(if is_idle {
                POLL_INTERVAL.min(last_sent.elapsed() / 4)
            } else {
                2 * POLL_INTERVAL
            });
        }
    }
}

impl<T> State<T> {
    fn held(&self) -> u64 {
        self.waiting.len() as u64 + self.running
    }

    /// Notes in the status which jobs to return, or how many to ask for.
    fn balance(&mut self, workers: u64, has_asked: bool) {
        let so_far = if self.running > 0 { self.latest_start.elapsed() } else { Duration::ZERO };
        let jobs_in =
            |time: Duration, pace: Duration| workers * (time.as_micros() / pace.as_micros().max(1)) as u64;
        let ahead = self.pace.map_or(0, |pace| jobs_in(PREFETCH, pace.max(so_far)));
        // A job that is merely slower than usual is no reason to return any.
        let most = self.pace.map_or(0, |pace| jobs_in(4 * PREFETCH, pace.max(so_far / 16)));
        if self.is_closed {
            self.status.is_last = self.running == 0;
        } else if self.held() > workers + most {
            self.status.returned.extend(self.waiting.split_off((workers + ahead - self.running) as usize));
        } else if !has_asked && self.held() < workers + ahead.div_ceil(2) {
            self.status.wanted = workers + ahead - self.held();
        }
    }
}
