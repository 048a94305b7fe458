//! Timing engines on the same starts.

use std::time::Duration;

use lifelab_engines::{Options, World, WorldError};
use lifelab_formats::start::{Overrides, StartError};
use lifelab_model::{
    Budget, Monitor, Progress, Snapshot,
    pattern::{Amount, Fill},
};
use num_bigint::BigUint;
use thiserror::Error;

/// A shorter run is repeated until it takes about this long in all, which any clock can measure well.
const MEASURABLE: Duration = Duration::from_micros(500);

/// The repeats may take this long with their setting up, however short the runs are.
const REPEATS_TAKE: Duration = Duration::from_millis(20);

const MOST_REPEATS: u128 = 1000;

/// The work between two checks for a cancellation.
const SLICE: Budget = Budget::milliseconds(100);

/// The start of each replicate.
#[derive(Clone, Debug)]
pub enum Starts {
    /// The same one each time.
    Same(Snapshot),
    /// A random fill on the grid that is asked for, with the next seed each time.
    Random(Overrides, Fill),
}

impl Starts {
    /// The default side of the grid.
    pub const USUAL_SIDE: u64 = 30;

    /// The default number of live cells: 200 on the default grid, and in proportion on others.
    pub fn usual_amount((width, height): (u64, u64)) -> Amount {
        Amount::Count((u128::from(width) * u128::from(height) * 2).div_ceil(9).try_into().unwrap_or(u64::MAX))
    }

    /// The seed of a replicate, counted from 0.
    pub fn seed(&self, replicate: u64) -> Option<u64> {
        if let Self::Random(_, fill) = self { Some(fill.seed.wrapping_add(replicate)) } else { None }
    }

    /// The start of a replicate, made in at most `memory` bytes.
    pub fn get(&self, replicate: u64, memory: Option<u64>) -> Result<Snapshot, StartError> {
        match self {
            Self::Same(start) => Ok(start.clone()),
            Self::Random(overrides, fill) => {
                let seed = self.seed(replicate).unwrap_or_default();
                Ok(overrides.fill(Fill { seed, ..*fill }, memory)?.snapshot)
            }
        }
    }
}

/// One way to run a world.
#[derive(Clone, Debug)]
pub struct Method {
    /// Its name in reports.
    pub name: String,
    /// Its engine, and what that may use.
    pub options: Options,
}

/// The times of one method on one start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measurement {
    /// The time of stepping alone.
    pub seconds: f64,
    /// The time of making the world first, which includes building a method's matrix.
    pub setup_seconds: f64,
    /// The number of runs of which these are the means.
    pub repeats: u32,
}

/// Why a replicate has no times.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum TimerError {
    #[error("{name}: {error}")]
    World { name: String, error: WorldError },
    #[error(
        "{one} and {other} ended with different cells from the same start, so their times cannot be compared"
    )]
    Disagreement { one: String, other: String },
    #[error("the timing was cancelled")]
    Cancelled,
}

/// Times methods in turn, on starts of one size.
pub struct Timer<'a> {
    methods: &'a [Method],
    generations: &'a BigUint,
    clock: &'a dyn Fn() -> Duration,
    monitor: &'a dyn Monitor,
    /// For each method, once it has warmed up.
    repeats: Vec<u32>,
    replicates: usize,
}

impl<'a> Timer<'a> {
    /// A timer of runs of this many generations. `clock` tells the time since any fixed moment.
    pub fn new(
        methods: &'a [Method],
        generations: &'a BigUint,
        clock: &'a dyn Fn() -> Duration,
        monitor: &'a dyn Monitor,
    ) -> Self {
        Self { methods, generations, clock, monitor, repeats: Vec::new(), replicates: 0 }
    }

    /// Times every method on `start`, and checks that all come to the same cells.
    ///
    /// Each replicate begins with another method, so that a machine whose speed drifts is fair to all. The
    /// first replicate is preceded by runs that are not reported.
    pub fn replicate(&mut self, start: &Snapshot) -> Result<Vec<Measurement>, TimerError> {
        if self.repeats.is_empty() {
            let repeats = self.methods.iter().map(|method| self.warm_up(method, start));
            self.repeats = repeats.collect::<Result<_, _>>()?;
        }
        let count = self.methods.len();
        let (mut measurements, mut first) = (Vec::with_capacity(count), None);
        for index in (0..count).map(|turn| (self.replicates + turn) % count) {
            let (method, repeats) = (&self.methods[index], self.repeats[index]);
            let (mut setup, mut stepping) = (Duration::ZERO, Duration::ZERO);
            for repeat in 0..repeats {
                let (world, times) = self.run(method, start)?;
                (setup, stepping) = (setup + times[0], stepping + times[1]);
                if repeat + 1 == repeats {
                    let cells = world.pattern();
                    let (earlier, expected) = first.get_or_insert_with(|| (&method.name, cells.clone()));
                    if cells != *expected {
                        return Err(TimerError::Disagreement {
                            one: earlier.to_string(),
                            other: method.name.clone(),
                        });
                    }
                }
            }
            let mean = |total: Duration| total.as_secs_f64() / f64::from(repeats);
            measurements.push(Measurement { seconds: mean(stepping), setup_seconds: mean(setup), repeats });
        }
        measurements.rotate_right(self.replicates % count.max(1));
        self.replicates += 1;
        Ok(measurements)
    }

    /// Runs a method a few times, and returns how often each of its runs should be repeated.
    fn warm_up(&self, method: &Method, start: &Snapshot) -> Result<u32, TimerError> {
        let [mut setup, mut stepping] = self.run(method, start)?.1;
        for _ in 0..3 {
            if setup + stepping < REPEATS_TAKE {
                let times = self.run(method, start)?.1;
                (setup, stepping) = (setup.min(times[0]), stepping.min(times[1]));
            }
        }
        let wanted = MEASURABLE.as_nanos().div_ceil(stepping.as_nanos().max(1));
        let affordable = REPEATS_TAKE.as_nanos() / (setup + stepping).as_nanos().max(1);
        Ok(wanted.min(affordable).clamp(1, MOST_REPEATS) as u32)
    }

    /// A world at the end of its run, with the times of making it and of stepping it.
    fn run(&self, method: &Method, start: &Snapshot) -> Result<(World, [Duration; 2]), TimerError> {
        let failure = |error| TimerError::World { name: method.name.clone(), error };
        let (start, target) = (start.clone(), &start.generation + self.generations);
        let begun = (self.clock)();
        let mut world = World::new(start, method.options).map_err(failure)?;
        let made = (self.clock)();
        while !self.monitor.is_cancelled() {
            if world.advance(&target, SLICE).map_err(failure)? == Progress::Reached {
                let stepping = (self.clock)().saturating_sub(made);
                return Ok((world, [made.saturating_sub(begun), stepping]));
            }
        }
        Err(TimerError::Cancelled)
    }
}
