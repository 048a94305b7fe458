//! Proving what the world becomes, without disturbing it.
//!
//! A [`Watch`] goes back and forth in time, so the detector runs one on a copy of the world, from the last edit. On a
//! small world it is far ahead of the picture, and the run stops on the exact generation. Its time is a credit that
//! grows while the world runs, so it costs a small share at full speed, and soon rests in a pause. On a large world
//! it starts only when the population keeps coming back to the same values.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use lifelab_core::{
    BigUint, Options, Snapshot,
    analysis::{Outcome, Watch},
    render::Velocity,
    verdict,
};
use num_traits::ToPrimitive;

use crate::{
    Ending, Remnant, Verdict,
    task::{Task, watching},
    timeline::Keyframe,
};

/// A verdict, and the state in which it is complete.
pub(crate) struct Proof {
    pub verdict: Verdict,
    pub end: Snapshot,
    pub velocity: Option<Velocity>,
}

pub(crate) struct PeriodDetector {
    pub start: Arc<Keyframe>,
    /// `None` once there is a proof, or the search has failed.
    task: Option<Task<Option<Proof>>>,
    proof: Option<Proof>,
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

    pub fn new(start: Arc<Keyframe>, options: Options, has_threads: bool) -> Self {
        let options = Options { memory: options.memory.map(|bytes| bytes / 2), ..options };
        let job = watching(start.snapshot.clone(), options, 1 << 62, |_, watch| Ok(Proof::of(watch)));
        let task = Some(Task::new(has_threads, job));
        Self { start, task, proof: None, credit: Self::MAX_CREDIT, recent: VecDeque::new() }
    }

    pub fn proof(&self) -> Option<&Proof> {
        self.proof.as_ref()
    }

    /// The generation that it has looked as far as, unless it has stopped looking.
    pub fn reach(&self) -> Option<f64> {
        Some(float(&self.start.snapshot.generation) + self.task.as_ref()?.progress)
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
            (self.task, self.proof) = (None, result.ok().flatten());
        }
        Some(pause)
    }

    fn is_due(&self, shown: &BigUint) -> bool {
        let (Some(task), start) = (&self.task, &self.start) else { return false };
        task.is_on_thread()
            || (self.credit > 0.0
                && *shown > start.snapshot.generation
                && task.progress < 2.0 * float(&(shown - &start.snapshot.generation)) + Self::LEAD
                && (self.suspects_end() || start.bytes() < Self::LARGE_BYTES))
    }

    fn suspects_end(&self) -> bool {
        self.recent.back().is_some_and(|&[_, latest]| {
            latest == 0.0 || self.recent.iter().filter(|&&[_, population]| population == latest).count() >= 3
        })
    }
}

impl Proof {
    fn of(watch: Watch) -> Option<Self> {
        let (world, outcome) = watch.finish();
        let outcome = outcome?;
        let (kind, velocity) = match &outcome {
            Outcome::Extinct { .. } => (Ending::Extinct, None),
            Outcome::Still { .. } => (Ending::Still, None),
            Outcome::Settled { .. } => (Ending::Settled, None),
            &Outcome::Periodic { period, .. } => (Ending::Periodic { period }, None),
            &Outcome::Moving { period, .. } => (Ending::Moving { period }, Velocity::of(&outcome)),
        };
        let left = outcome.objects(&world);
        let (since, text) = (outcome.since().clone(), verdict::sentence(&outcome, &world, Some(&left)));
        let objects = left.objects.into_iter().map(|object| Remnant {
            name: object.name(world.rule()).map(str::to_owned),
            apgcode: object.apgcode,
            count: object.count,
        });
        Some(Self {
            verdict: Verdict { kind, since, text, objects: objects.collect() },
            end: world.snapshot(),
            velocity,
        })
    }

    /// The generation at which a run stops, if nothing happens after it.
    pub fn stop(&self) -> Option<&BigUint> {
        matches!(self.verdict.kind, Ending::Extinct | Ending::Still).then_some(&self.end.generation)
    }
}

/// The nearest finite float.
pub(crate) fn float(number: &BigUint) -> f64 {
    number.to_f64().unwrap_or(f64::MAX).min(f64::MAX)
}
