//! Timing engines on the same starts.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use lifelab_engines::{Options, World, WorldError};
use lifelab_formats::start::{Overrides, StartError};
use lifelab_model::{
    Budget, Progress, Snapshot,
    pattern::{Amount, Fill},
};
use num_bigint::BigUint;
use thiserror::Error;

/// A shorter run is repeated until it takes about this long in all, which any clock can measure well.
const MEASURABLE: Duration = Duration::from_micros(500);

/// The repeats may take this long with their setting up, however short the runs are.
const REPEATS_TAKE: Duration = Duration::from_millis(20);

const MOST_REPEATS: u128 = 1000;

/// The work between two looks at the flag that stops a race.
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
    /// The side of the grid in the R chapter's comparison of methods.
    pub const USUAL_SIDE: u64 = 30;

    /// The chapter's 200 live cells in 900, in proportion on a grid of this size.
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
pub struct Contestant {
    /// Its name in reports.
    pub name: String,
    /// Its engine, and what that may use.
    pub options: Options,
}

/// What one contestant took over one start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lap {
    /// The time of stepping alone.
    pub seconds: f64,
    /// The time of making the world first, which includes building a method's matrix.
    pub setup_seconds: f64,
    /// The number of runs of which these are the means.
    pub repeats: u32,
}

/// Why a heat has no times.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum RaceError {
    #[error("{name}: {error}")]
    World { name: String, error: WorldError },
    #[error("{one} and {other} came to different cells from the same start, so their times mean nothing")]
    Disagreement { one: String, other: String },
    #[error("the race was stopped")]
    Stopped,
}

/// Contestants that take turns over starts of one size.
pub struct Race<'a> {
    contestants: &'a [Contestant],
    generations: &'a BigUint,
    clock: &'a dyn Fn() -> Duration,
    stop: &'a AtomicBool,
    /// For each contestant, once it has warmed up.
    repeats: Vec<u32>,
    heats: usize,
}

impl<'a> Race<'a> {
    /// A race over this many generations. `clock` tells the time since any fixed moment.
    pub fn new(
        contestants: &'a [Contestant],
        generations: &'a BigUint,
        clock: &'a dyn Fn() -> Duration,
        stop: &'a AtomicBool,
    ) -> Self {
        Self { contestants, generations, clock, stop, repeats: Vec::new(), heats: 0 }
    }

    /// Times every contestant on `start`, and checks that all come to the same cells.
    ///
    /// Each heat begins with another contestant, so that a machine whose speed drifts is fair to all. The
    /// first heat is preceded by runs that are not reported.
    pub fn heat(&mut self, start: &Snapshot) -> Result<Vec<Lap>, RaceError> {
        if self.repeats.is_empty() {
            let repeats = self.contestants.iter().map(|contestant| self.warm_up(contestant, start));
            self.repeats = repeats.collect::<Result<_, _>>()?;
        }
        let count = self.contestants.len();
        let (mut laps, mut first) = (Vec::with_capacity(count), None);
        for index in (0..count).map(|turn| (self.heats + turn) % count) {
            let (contestant, repeats) = (&self.contestants[index], self.repeats[index]);
            let (mut setup, mut stepping) = (Duration::ZERO, Duration::ZERO);
            for repeat in 0..repeats {
                let (world, times) = self.run(contestant, start)?;
                (setup, stepping) = (setup + times[0], stepping + times[1]);
                if repeat + 1 == repeats {
                    let cells = world.pattern();
                    let (leader, expected) = first.get_or_insert_with(|| (&contestant.name, cells.clone()));
                    if cells != *expected {
                        return Err(RaceError::Disagreement {
                            one: leader.to_string(),
                            other: contestant.name.clone(),
                        });
                    }
                }
            }
            let mean = |total: Duration| total.as_secs_f64() / f64::from(repeats);
            laps.push(Lap { seconds: mean(stepping), setup_seconds: mean(setup), repeats });
        }
        laps.rotate_right(self.heats % count.max(1));
        self.heats += 1;
        Ok(laps)
    }

    /// Runs a contestant a few times, and returns how often each of its runs should be repeated.
    fn warm_up(&self, contestant: &Contestant, start: &Snapshot) -> Result<u32, RaceError> {
        let [mut setup, mut stepping] = self.run(contestant, start)?.1;
        for _ in 0..3 {
            if setup + stepping < REPEATS_TAKE {
                let times = self.run(contestant, start)?.1;
                (setup, stepping) = (setup.min(times[0]), stepping.min(times[1]));
            }
        }
        let wanted = MEASURABLE.as_nanos().div_ceil(stepping.as_nanos().max(1));
        let affordable = REPEATS_TAKE.as_nanos() / (setup + stepping).as_nanos().max(1);
        Ok(wanted.min(affordable).clamp(1, MOST_REPEATS) as u32)
    }

    /// A world at the end of its run, with the times of making it and of stepping it.
    fn run(&self, contestant: &Contestant, start: &Snapshot) -> Result<(World, [Duration; 2]), RaceError> {
        let failure = |error| RaceError::World { name: contestant.name.clone(), error };
        let (start, target) = (start.clone(), &start.generation + self.generations);
        let begun = (self.clock)();
        let mut world = World::new(start, contestant.options).map_err(failure)?;
        let made = (self.clock)();
        while !self.stop.load(Ordering::Relaxed) {
            if world.advance(&target, SLICE).map_err(failure)? == Progress::Reached {
                let stepping = (self.clock)().saturating_sub(made);
                return Ok((world, [made.saturating_sub(begun), stepping]));
            }
        }
        Err(RaceError::Stopped)
    }
}
