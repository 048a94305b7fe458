//! Background tasks, which are done a slice at a time.
//!
//! A few slices are long, such as the proof that half a million cells have settled. Where there are threads, each
//! slice therefore runs on one, and the session goes on answering.

use std::{
    ops::ControlFlow::{self, Break, Continue},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use lifelab_core::{
    Budget, Error, Monitor, Progress,
    plot::float,
    render::Replay,
    run::{Ending, Run},
};
use web_time::Instant;

/// The stack of a thread that works on patterns. Walks of their trees recurse for each of up to 2,000 levels.
pub const STACK_BYTES: usize = 16 << 20;

const SLICE_MILLISECONDS: u64 = 4;
pub(crate) const SLICE: Budget = Budget::milliseconds(SLICE_MILLISECONDS);

/// How far a job has got, in its own measure, or its result.
type State<T> = Result<ControlFlow<T, f64>, Error>;

type Job<T> = Box<dyn FnMut(&dyn Monitor) -> State<T> + Send>;

/// The job back from a slice, with its state and the time that the slice took.
type Slice<T> = (Job<T>, State<T>, Duration);

/// Dropping a task cancels it.
pub(crate) struct Task<T> {
    job: Option<Job<T>>,
    thread: Option<JoinHandle<Slice<T>>>,
    has_threads: bool,
    is_cancelled: Arc<AtomicBool>,
    /// What the job last reported.
    pub progress: f64,
    /// What its slices have cost, until this is taken.
    pub cost: Duration,
}

impl<T: Send + 'static> Task<T> {
    /// A task of one slice.
    pub fn single(has_threads: bool, job: impl FnOnce() -> Result<T, Error> + Send + 'static) -> Self {
        Self::resumable(has_threads, job, |_, _| Ok((Progress::Reached, 0.0)), |result, _| Ok(result))
    }

    /// A task that makes some resumable work with `begin`, calls `advance` until that has reached its end, and hands
    /// it to `finish`. `advance` also gives the progress.
    pub fn resumable<W: Send + 'static>(
        has_threads: bool,
        begin: impl FnOnce() -> Result<W, Error> + Send + 'static,
        advance: impl Fn(&mut W, &dyn Monitor) -> Result<(Progress, f64), Error> + Send + 'static,
        finish: impl Fn(W, &dyn Monitor) -> Result<T, Error> + Send + 'static,
    ) -> Self {
        let (mut begin, mut under_way) = (Some(begin), None);
        let job: Job<T> = Box::new(move |monitor| {
            let mut work = under_way.take().map_or_else(|| begin.take().expect("a task ends once")(), Ok)?;
            let (progress, reach) = advance(&mut work, monitor)?;
            if progress == Progress::Reached {
                return finish(work, monitor).map(Break);
            }
            under_way = Some(work);
            Ok(Continue(reach))
        });
        let (is_cancelled, cost) = Default::default();
        Self { job: Some(job), thread: None, has_threads, is_cancelled, progress: 0.0, cost }
    }

    /// A task that takes a run to its end. Its progress is the generation that it has reached.
    pub fn run(
        has_threads: bool,
        begin: impl FnOnce() -> Result<Run, Error> + Send + 'static,
        finish: impl Fn(Ending, &dyn Monitor) -> Result<T, Error> + Send + 'static,
    ) -> Self {
        let advance = |run: &mut Run, monitor: &dyn Monitor| {
            Ok((run.advance(SLICE, monitor)?, float(run.world().generation())))
        };
        Self::resumable(has_threads, begin, advance, move |run, monitor| finish(run.finish(monitor), monitor))
    }

    /// A task that runs again the generations that the colours of a picture depend on.
    pub fn replay(
        has_threads: bool,
        replay: Replay,
        finish: impl Fn(Replay) -> Result<T, Error> + Send + 'static,
    ) -> Self {
        let advance = |replay: &mut Replay, _: &dyn Monitor| Ok((replay.advance(SLICE)?, 0.0));
        Self::resumable(has_threads, || Ok(replay), advance, move |replay, _| finish(replay))
    }

    /// Collects the slice on another thread if it has ended, or else starts one. Returns the result, once.
    pub fn advance(&mut self) -> Option<Result<T, Error>> {
        let (job, state, cost) = match (self.job.take(), self.thread.take_if(|slice| slice.is_finished())) {
            (_, Some(slice)) => slice.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            (Some(mut job), _) if self.has_threads => {
                let is_cancelled = self.is_cancelled.clone();
                let spawned = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
                    let (start, state) = (Instant::now(), job(&*is_cancelled));
                    (job, state, start.elapsed())
                });
                let error = spawned.map(|slice| self.thread = Some(slice)).err()?;
                return Some(Err(Error::Io(error).context("cannot start a thread")));
            }
            (job, None) => {
                job.map(|mut job| (job(&()), job)).map(|(state, job)| (job, state, Duration::ZERO))?
            }
        };
        self.cost += cost.max(Duration::from_millis(SLICE_MILLISECONDS));
        match state {
            Ok(Continue(progress)) => (self.job, self.progress) = (Some(job), progress.max(self.progress)),
            Ok(Break(result)) => return Some(Ok(result)),
            Err(error) => return Some(Err(error)),
        }
        None
    }

    /// Cancels it, and waits until its memory is free.
    pub fn cancel_and_wait(mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
        drop(self.thread.take().map(JoinHandle::join));
    }

    /// Whether a slice is on another thread.
    pub fn is_on_thread(&self) -> bool {
        self.thread.is_some()
    }

    /// How soon [`Self::advance`] is worth calling.
    pub fn pause(&self) -> Duration {
        Duration::from_millis(self.is_on_thread().into())
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }
}
