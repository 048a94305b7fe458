//! Proving what the world becomes, without disturbing it.
//!
//! The search for a verdict goes back and forth in time, so the detector runs it on a copy of the world, from the last
//! edit. On a small world it is far ahead of the picture, and the run stops on the exact generation. Its time is a
//! credit that grows while the world runs, so it costs a small share at full speed, and soon rests in a pause. On a
//! large world it starts only when the population keeps coming back to the same values.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use lifelab_core::{
    BigUint, Error, ErrorKind, Monitor, Options, Snapshot,
    analysis::Outcome,
    plot::float,
    run::{self, Run},
    verdict,
};

use crate::{Verdict, config::Shared, error_message, task::Task, timeline::Keyframe};

/// A verdict, and the state in which it is complete.
pub(crate) struct Proof {
    pub verdict: Verdict,
    pub end: Snapshot,
    pub outcome: Outcome,
}

pub(crate) struct PeriodDetector {
    pub start: Arc<Keyframe>,
    /// `None` once there is a proof, or the search has failed.
    task: Option<Task<Option<Proof>>>,
    result: Option<Result<Proof, Error>>,
    /// In seconds. A long slice leaves a debt.
    credit: f64,
    /// The latest generations that were shown, with their populations.
    recent: VecDeque<[f64; 2]>,
}

impl PeriodDetector {
    const MAX_CREDIT: f64 = 0.05;
    /// How far it may run ahead: past the first generations at which any period is noticed.
    const LEAD: f64 = 200_000.0;
    const LARGE_BYTES: u64 = 256 << 10;
    const REMEMBERED: usize = 24;

    pub fn new(start: Arc<Keyframe>, shared: &Shared) -> Self {
        let task = Some(Self::search(start.snapshot.clone(), shared));
        Self { start, task, result: None, credit: Self::MAX_CREDIT, recent: VecDeque::new() }
    }

    fn search(start: Snapshot, Shared { config, has_threads, .. }: &Shared) -> Task<Option<Proof>> {
        let options = Options { memory: config.options.memory.map(|bytes| bytes / 2), ..config.options };
        let request = run::Request { generations: Some((1u64 << 62).into()), until_settled: true };
        let begin = move || Run::new(start, &request, options);
        Task::run(*has_threads, begin, |end, monitor| Ok(Proof::of(end, monitor)))
    }

    /// Frees the memory of a search that is under way. It will begin again.
    pub fn restart(&mut self, shared: &Shared) {
        if let Some(task) = &mut self.task {
            std::mem::replace(task, Self::search(self.start.snapshot.clone(), shared)).cancel_and_wait();
        }
    }

    pub fn proof(&self) -> Option<&Proof> {
        self.result.as_ref()?.as_ref().ok()
    }

    /// Why the search has ended without a proof. Its own error would name its half of the user's `limit` on memory.
    pub fn failure(&self, limit: Option<u64>) -> Option<String> {
        let error = self.result.as_ref()?.as_ref().err()?;
        let (Some(cap), ErrorKind::Memory) = (limit, error.kind()) else { return Some(error_message(error)) };
        let cause = format!("the memory limit of {} MiB leaves too little room for the search", cap >> 20);
        Some(error_message(&Error::new(error.kind(), cause, error.remedy())))
    }

    /// The generation that it has looked as far as, unless it has stopped looking.
    pub fn reach(&self) -> Option<f64> {
        Some(self.task.as_ref()?.progress)
    }

    /// Notes a generation and its population.
    pub fn observe(&mut self, sample: [f64; 2]) {
        if self.recent.back() != Some(&sample) {
            self.recent.push_back(sample);
            self.recent.drain(..self.recent.len().saturating_sub(Self::REMEMBERED));
        }
    }

    /// Gives it its share of some time in which the world ran.
    pub fn earn(&mut self, time: Duration) {
        let share = if self.suspects_end() { 0.5 } else { 1.0 / 16.0 };
        self.credit = Self::MAX_CREDIT.min(self.credit + share * time.as_secs_f64());
    }

    /// Takes a slice if one is due or `is_urged`, and says how soon the next is.
    pub fn work(&mut self, shown: &BigUint, is_urged: bool) -> Option<Duration> {
        if !is_urged && !self.is_due(shown) {
            return None;
        }
        let task = self.task.as_mut()?;
        let (result, pause) = (task.advance(), task.pause());
        self.credit = (self.credit - std::mem::take(&mut task.cost).as_secs_f64()).max(-1.0);
        if let Some(result) = result {
            // Short of memory, the world goes on without a verdict.
            (self.task, self.result) = (None, result.transpose());
        }
        Some(pause)
    }

    fn is_due(&self, shown: &BigUint) -> bool {
        let (Some(task), start) = (&self.task, &self.start) else { return false };
        task.is_on_thread()
            || (self.credit > 0.0
                && *shown > start.snapshot.generation
                && task.progress <= float(shown) + float(&(shown - &start.snapshot.generation)) + Self::LEAD
                && (self.suspects_end() || start.bytes() < Self::LARGE_BYTES))
    }

    fn suspects_end(&self) -> bool {
        self.recent.back().is_some_and(|&[_, latest]| {
            latest == 0.0 || self.recent.iter().filter(|&&[_, population]| population == latest).count() >= 3
        })
    }
}

impl Proof {
    fn of(run::Ending { world, outcome, .. }: run::Ending, monitor: &dyn Monitor) -> Option<Self> {
        let outcome = outcome?;
        let left = outcome.objects_with(&world, monitor)?;
        let text = verdict::sentence(&outcome, &world, Some(&left));
        let verdict = Verdict { text, is_spaceship: matches!(outcome, Outcome::Moving { .. }) };
        Some(Self { verdict, end: world.snapshot(), outcome })
    }

    /// The generation at which a run stops, if nothing happens after it.
    pub fn stop(&self) -> Option<&BigUint> {
        matches!(self.outcome, Outcome::Extinct { .. } | Outcome::Still { .. })
            .then_some(&self.end.generation)
    }
}
