//! Doing the jobs that the leader hands out.
//!
//! One thread talks to the leader while the others work. It asks for more before they run out, and holds about as
//! many jobs as they get through in [`STOCK`]: many if jobs are short, so that nobody waits for a letter, and
//! none to spare if they are long, so that no rank hoards what another could be doing. When jobs turn out longer
//! than it thought, it gives some back.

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
    cluster::{Cluster, LEADER, NAP, decode},
};
use rayon::prelude::*;

use crate::{
    Halt, Jobs,
    leading::{Reply, Report},
    threads,
};

const STOCK: Duration = Duration::from_millis(40);

struct Desk<Y> {
    papers: Mutex<Papers<Y>>,
    /// Wakes the workers.
    has_news: Condvar,
    stop: AtomicBool,
}

struct Papers<Y> {
    waiting: VecDeque<u64>,
    under_way: u64,
    report: Report<Y>,
    latest_start: Instant,
    /// How long jobs have been taking lately.
    pace: Option<Duration>,
    /// Whether no more jobs will come.
    is_closed: bool,
}

/// One kind of [`Jobs`] that a follower can do.
pub struct Kind {
    name: &'static str,
    follow: fn(&Cluster, &[u8], &Options),
}

impl Kind {
    /// The kind `J`.
    pub const fn of<J: Jobs>() -> Self {
        Self {
            name: J::NAME,
            follow: |cluster, spec, options| follow(cluster, &J::from_spec(decode(spec), *options), options),
        }
    }
}

/// Does the leader's jobs, which are of these `kinds`, and holds its bands, until it dismisses this rank. `claim` says
/// how this rank may use its machine, and is called only once there is work.
pub fn serve(cluster: &'static Cluster, kinds: &[Kind], claim: impl FnOnce() -> Options) {
    cluster.serve(claim, |name, spec, options| {
        let kind = kinds.iter().find(|kind| kind.name == name).expect("every rank runs the same build");
        (kind.follow)(cluster, spec, options);
    });
}

fn follow<J: Jobs>(cluster: &Cluster, jobs: &J, options: &Options) {
    let papers = Papers {
        waiting: VecDeque::new(),
        under_way: 0,
        report: Report::default(),
        latest_start: Instant::now(),
        pace: None,
        is_closed: false,
    };
    let desk = Desk { papers: Mutex::new(papers), has_news: Condvar::new(), stop: AtomicBool::new(false) };
    let threads = threads(options) as u64;
    thread::scope(|scope| {
        let clerk = scope.spawn(|| desk.correspond(cluster, threads)).thread().clone();
        (0..threads).into_par_iter().for_each(|_| desk.work(jobs, &clerk));
    });
}

impl<Y: serde::Serialize> Desk<Y> {
    fn papers(&self) -> MutexGuard<'_, Papers<Y>> {
        self.papers.lock().expect("no thread has panicked")
    }

    fn work(&self, jobs: &impl Jobs<Yield = Y>, clerk: &thread::Thread) {
        let mut papers = self.papers();
        loop {
            let Some(job) = papers.waiting.pop_front() else {
                clerk.unpark();
                if papers.is_closed {
                    return;
                }
                papers = self.has_news.wait(papers).expect("no thread has panicked");
                continue;
            };
            let clock = Instant::now();
            (papers.under_way, papers.latest_start) = (papers.under_way + 1, clock);
            drop(papers);
            let result = jobs.work(job, &self.stop);
            let time = clock.elapsed();
            papers = self.papers();
            papers.under_way -= 1;
            papers.pace = Some(papers.pace.map_or(time, |pace| (7 * pace + time) / 8));
            match result {
                Ok(made) => papers.report.done.push((job, made)),
                Err(Halt::Failed(_)) => papers.report.failed.push(job),
                Err(Halt::Stopped) => {}
            }
        }
    }

    fn correspond(&self, cluster: &Cluster, threads: u64) {
        let (mut has_asked, mut last_report) = (false, Instant::now());
        loop {
            let reply = cluster.try_receive();
            let mut papers = self.papers();
            if let Some((_, reply)) = reply {
                has_asked = false;
                self.take_in(reply, &mut papers);
            }
            papers.review(threads, has_asked);
            let (Report { wanted, is_last, .. }, is_idle) = (&papers.report, papers.held() < threads);
            let (wants_more, is_last) = (*wanted > 0, *is_last);
            let has_news = papers.report.jobs() > 0 && (is_idle || last_report.elapsed() > STOCK);
            let report = (wants_more || is_last || has_news).then(|| mem::take(&mut papers.report));
            drop(papers);
            if let Some(report) = report {
                cluster.send(LEADER, &report);
                (has_asked, last_report) = (has_asked || wants_more, Instant::now());
            }
            if is_last {
                return;
            }
            thread::park_timeout(if is_idle { NAP.min(last_report.elapsed() / 4) } else { 2 * NAP });
        }
    }

    fn take_in(&self, reply: Reply, papers: &mut Papers<Y>) {
        match reply {
            Reply::Jobs(jobs) => papers.waiting.extend(jobs),
            Reply::Stop => {
                self.stop.store(true, Ordering::Relaxed);
                papers.is_closed = true;
                papers.waiting.clear();
            }
        }
        self.has_news.notify_all();
    }
}

impl<Y> Papers<Y> {
    fn held(&self) -> u64 {
        self.waiting.len() as u64 + self.under_way
    }

    /// Notes in the report what to ask for or give back.
    fn review(&mut self, threads: u64, has_asked: bool) {
        let so_far = if self.under_way > 0 { self.latest_start.elapsed() } else { Duration::ZERO };
        let jobs_in =
            |time: Duration, pace: Duration| threads * (time.as_micros() / pace.as_micros().max(1)) as u64;
        let stock = self.pace.map_or(0, |pace| jobs_in(STOCK, pace.max(so_far)));
        // A job that is merely slower than usual is no reason to give any back.
        let most = self.pace.map_or(0, |pace| jobs_in(4 * STOCK, pace.max(so_far / 16)));
        if self.is_closed {
            self.report.is_last = self.under_way == 0;
        } else if self.held() > threads + most {
            self.report.spare.extend(self.waiting.split_off((threads + stock - self.under_way) as usize));
        } else if !has_asked && self.held() < threads + stock.div_ceil(2) {
            self.report.wanted = threads + stock - self.held();
        }
    }
}
