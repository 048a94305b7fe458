//! What is known of the population over the timeline.

use std::{sync::Arc, time::Duration};

use lifelab_core::{
    BigUint, Budget, Options, Progress,
    plot::float,
    plot::{Recorder, Trace},
};

use crate::{
    task::{SLICE, Task},
    timeline::Keyframe,
};

/// What may be spent on counting every generation that follows from one edit.
const ALLOWANCE: Budget = Budget::milliseconds(1000);

/// The generations that were shown, and those between them that have been counted on a copy of the world.
pub(crate) struct Populations {
    /// Its steps are generations.
    pub trace: Trace,
    /// Up to this generation, every gap has been filled or given up.
    pub filled_until: f64,
    pub recount: Option<Recount>,
}

/// A copy of the world that is run to fill the gaps after one edit.
pub(crate) struct Recount {
    pub edit: Arc<Keyframe>,
    /// The generation that the copy began at.
    first: BigUint,
    /// It is away in `slice`, or gone once it can do no more.
    pub recorder: Option<Box<Recorder>>,
    slice: Option<Task<(Progress, Box<Recorder>)>>,
    /// The generation that the slice heads for.
    goal: f64,
    /// When the last slice ended.
    pub rested_from: Duration,
}

impl Default for Populations {
    fn default() -> Self {
        Self { trace: Trace::default(), filled_until: -1.0, recount: None }
    }
}

impl Populations {
    /// As [`Trace::points`], from a generation on.
    pub fn points_from(&self, first: f64) -> Vec<[f64; 2]> {
        let points = self.trace.points().into_iter();
        points.skip_while(|&[generation, _]| generation.is_nan() || generation < first).collect()
    }

    pub fn forget_from(&mut self, generation: f64) {
        self.filled_until = self.filled_until.min(self.trace.forget_from(generation) - 1.0);
        self.recount = None;
    }

    /// The first generation from `first` on that is not known, and has not been given up.
    pub fn next_gap(&self, first: f64) -> f64 {
        self.trace.gap_after(self.filled_until.max(first - 1.0))
    }

    /// Takes a slice of the recount toward a generation. Says how soon to call again, and whether more is known.
    pub fn fill(&mut self, last: &BigUint, has_threads: bool) -> (Duration, bool) {
        let Some(recount) = &mut self.recount else { return (Duration::ZERO, false) };
        if let Some(mut recorder) = recount.recorder.take() {
            let steps = last - last.min(&recount.first);
            let job = move || Ok((recorder.advance(&steps, SLICE)?, recorder));
            (recount.slice, recount.goal) = (Some(Task::single(has_threads, job)), float(last));
        }
        let Some(task) = &mut recount.slice else {
            self.filled_until = float(last);
            return (Duration::ZERO, false);
        };
        let Some(result) = task.advance() else { return (task.pause(), false) };
        recount.slice = None;
        // Short of memory, the gaps stay.
        let Ok((progress, mut recorder)) = result else { return (Duration::ZERO, false) };
        self.trace.include(&recorder.take_trace());
        if progress == Progress::Reached {
            self.filled_until = recount.goal;
        }
        recount.recorder = Some(recorder).filter(|recorder| !recorder.is_exhausted());
        (Duration::ZERO, true)
    }
}

impl Recount {
    /// Of a larger world, too few generations could be counted to be worth a copy.
    const MAX_BYTES: u64 = 1 << 20;

    /// One that sets out from `start`, a state that follows from `edit`.
    pub fn new(edit: Arc<Keyframe>, start: &Keyframe, options: Options) -> Self {
        let options = Options { memory: options.memory.map(|bytes| bytes / 4), threads: Some(1), ..options };
        let recorder = (start.bytes() <= Self::MAX_BYTES)
            .then(|| Recorder::new(start.snapshot.clone(), options, ALLOWANCE).into());
        let first = start.generation().clone();
        Self { edit, first, recorder, slice: None, goal: 0.0, rested_from: Duration::ZERO }
    }

    /// Frees its memory. The gaps stay.
    pub fn cancel(&mut self) {
        self.recorder = None;
        self.slice.take().into_iter().for_each(Task::cancel_and_wait);
    }
}
