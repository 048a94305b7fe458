//! Guns, puffers and other patterns that grow for ever.
//!
//! A copy of the world is run from the start, and counted in every generation of a few *trials*. A [law](law) that fits those
//! counts suggests the period of a source, with which the growth may be [proved](proof). Failing that, a law that also gives
//! the last population of the run is reported as a [guess](guess).

mod guess;
mod law;
mod outlook;
mod proof;
mod replay;
mod trend;

use lifelab_engines::World;
use lifelab_model::Snapshot;
use num_bigint::BigUint;

pub(crate) use self::law::grows_steadily;
use self::{
    law::Law,
    proof::Source,
    replay::Replay,
    trend::{Samples, smooth_rise},
};
pub use self::{outlook::Outlook, trend::Trend};
use super::{objects::Object, parts::Limits};

/// How a population grows. Unless it comes with a verdict, it only seems to: the population followed this law for a while, and
/// the law also gave the exact population at the end of the run.
#[derive(Clone, Debug, PartialEq)]
pub struct Growth {
    /// The period of the source if that was found, and otherwise that of the law.
    pub period: u64,
    /// The cells gained in a period on average. `None` if they grow with the square of time.
    pub cells: Option<f64>,
    /// How far right and down the source moves in a period, if it was found: (0, 0) for a gun.
    pub source: Option<(i64, i64)>,
    /// The objects that keep growing in number, commonest first. Their counts are 0.
    pub products: Vec<Object>,
}

/// The cells are always a number.
impl Eq for Growth {}

/// How much is spent on growth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effort {
    /// Little beside the run itself.
    #[default]
    Usual,
    /// Up to several seconds, which finds longer periods.
    Thorough,
}

/// The generations that a pattern gets to start growing steadily, and the generations that are then counted.
const TRIALS: [(u64, u64); 6] =
    [(0, 256), (256, 768), (1024, 2048), (8192, 2560), (12_288, 8192), (32_768, 24_576)];

/// The trials that do not wait for a sign of success, and those that a usual effort makes at all.
const SHORT_TRIALS: usize = 2;
const USUAL_TRIALS: usize = 4;

/// Counting one block for one generation is the unit. A cheap trial is always made, and an expensive one never.
const CHEAP: u64 = 1 << 14;
const EXPENSIVE: u64 = 1 << 22;

/// Up to this many blocks, the short trials take a few milliseconds.
const SMALL_BLOCKS: u64 = 256;

/// So many of the laws that fit a trial are tried.
const MOST_LAWS: usize = 8;

/// The search for the growth of one world, which goes on as that world runs.
pub(crate) struct GrowthFinder {
    start: Snapshot,
    /// The generations that the run will take.
    length: BigUint,
    effort: Effort,
    /// The number of trials that have been made, and the copy of the world after them.
    trials: usize,
    copy: Option<World>,
    /// The law of the latest trial, and the state from which it holds.
    law: Option<(Law, Snapshot)>,
    /// The source that was seen under that law.
    seen: Option<Growth>,
}

impl GrowthFinder {
    pub fn new(start: Snapshot, limit: &BigUint, effort: Effort) -> Self {
        Self {
            length: limit.max(&start.generation) - &start.generation,
            start,
            effort,
            trials: 0,
            copy: None,
            law: None,
            seen: None,
        }
    }

    /// Makes the trials that the populations so far call for. Returns the generation from which growth is proved, if it is.
    pub fn prove(&mut self, world: &World, samples: Samples, limits: &Limits) -> Option<(BigUint, Growth)> {
        let replay = Replay::beside(world, limits);
        self.find_law(world, samples, replay).then_some(())?;
        let (law, first) = self.law.as_ref()?;
        let periods = law.source_periods();
        let (warm_up, delay) = (&first.generation - &self.start.generation, 4 * periods.first()?);
        let at =
            |state: &Snapshot| Some((state.generation.clone(), proof::find_source(state, &periods, replay)?));
        let mut found = at(first);
        // In the first few periods, no product may have left the source yet.
        if warm_up < delay.into() && found.as_ref().is_none_or(|(_, source)| !source.is_proved) {
            found = replay.after(first, delay).as_ref().and_then(at).or(found);
        }
        let (since, Source { growth, is_proved, .. }) = found?;
        self.seen = Some(growth.clone());
        is_proved.then_some((since, growth))
    }

    /// How a world that is at the end of its run seems to grow.
    pub fn guess(&self, world: &World, samples: Samples, limits: &Limits) -> Option<Growth> {
        let mut further =
            Self { trials: self.trials, ..Self::new(self.start.clone(), world.generation(), self.effort) };
        let finder = if self.has_law_for(world) {
            self
        } else {
            further.prove(world, samples, limits);
            &further
        };
        let (law, first) = finder.law.as_ref()?;
        let Some(seen) = finder.seen.clone() else {
            return Some(guess::guess(law, first, Replay::beside(world, limits)));
        };
        let (period, gain) = law.least_period();
        Some(Growth { cells: gain.map(|gain| gain * seen.period as f64 / period as f64), ..seen })
    }

    fn has_law_for(&self, world: &World) -> bool {
        self.law.as_ref().is_some_and(|law| predicts(law, world))
    }

    /// Whether it has found a new law that gives the world's present population.
    fn find_law(&mut self, world: &World, samples: Samples, replay: Replay) -> bool {
        if self.has_law_for(world) {
            return false;
        }
        self.seen = None;
        let due = self.trials_due(world, samples);
        let is_checked =
            self.effort == Effort::Usual && *world.generation() >= &self.start.generation + &self.length;
        let mut is_smooth = None;
        while self.trials < due {
            let is_long = self.trials >= SHORT_TRIALS || self.start.pattern.block_count() > SMALL_BLOCKS;
            if is_checked
                && is_long
                && self.is_affordable(&self.start)
                && !*is_smooth.get_or_insert_with(|| self.rises_smoothly(world, replay))
            {
                self.trials = TRIALS.len();
                break;
            }
            let Some((populations, first)) = self.count(replay) else {
                self.trials = TRIALS.len();
                break;
            };
            let mut laws = Law::all_fitting(&populations).take(MOST_LAWS).map(|law| (law, first.clone()));
            self.law = laws.find(|law| predicts(law, world) && law.0.grows());
            if self.law.is_some() {
                return true;
            }
        }
        false
    }

    /// How many trials are worth making by now. Before the end of the run, that only decides how soon growth is proved.
    fn trials_due(&self, world: &World, samples: Samples) -> usize {
        let elapsed = world.generation() - &self.start.generation;
        let begun =
            |share: u64| TRIALS.iter().take_while(|(warm_up, _)| elapsed >= (share * warm_up).into()).count();
        let Some(&(now, last)) = samples.last() else { return 0 };
        let late = &samples[samples.partition_point(|sample| sample.0 < now / 4)..];
        let due = match self.effort {
            _ if elapsed < self.length => {
                let is_linear =
                    smooth_rise(late, 0.1, 0.0).is_some_and(|ratio| (0.75..1.33).contains(&ratio));
                if is_linear && &elapsed * 4u8 <= self.length { begun(2).min(USUAL_TRIALS) } else { 0 }
            }
            Effort::Thorough => TRIALS.len(),
            Effort::Usual if last > samples[0].1.min(late[0].1) => USUAL_TRIALS,
            Effort::Usual => 0,
        };
        due.min(begun(1))
    }

    /// Whether a long run has gone as a law would have it. The counts of the watch would not do, since they depend on the engine.
    fn rises_smoothly(&self, end: &World, replay: Replay) -> bool {
        let count = |world: &World| u64::try_from(world.population()).ok();
        let is_smooth = || {
            let length = u64::try_from(&self.length)
                .ok()
                .filter(|&length| length >= 8 * TRIALS[USUAL_TRIALS - 1].0)?;
            let (mut world, mut samples, half) =
                (replay.world(&self.start)?, vec![], 1 << (length / 2).ilog2());
            let first = count(&world)?;
            // A large pattern that builds something gains a few cells too, and its trials are slow.
            if self.start.pattern.block_count() > SMALL_BLOCKS && count(end)?.abs_diff(first) < first / 64 {
                return Some(false);
            }
            world.expect(length);
            for (time, steps) in [(half / 4, half / 4), (half / 2, half / 4), (half, half / 2)] {
                samples.push((time, replay.step(&mut world, steps).and_then(|()| count(&world))?));
            }
            samples.push((length, count(end)?));
            Some(smooth_rise(&samples, 0.03, first as f64 / 4.0).is_some())
        };
        is_smooth().unwrap_or(true)
    }

    /// Whether the next trial can be paid for, in a world as large as `state`.
    fn is_affordable(&self, state: &Snapshot) -> bool {
        let (warm_up, window) = TRIALS[self.trials];
        let cost = state.pattern.block_count().saturating_mul(window);
        match self.effort {
            Effort::Usual => {
                cost <= CHEAP || cost <= EXPENSIVE && self.length >= (4 * (warm_up + window)).into()
            }
            Effort::Thorough => cost <= 8 * EXPENSIVE,
        }
    }

    /// Makes the next trial, unless it is too expensive. Returns its populations and its first state.
    fn count(&mut self, replay: Replay) -> Option<(Vec<i64>, Snapshot)> {
        let (warm_up, window) = TRIALS[self.trials];
        self.is_affordable(&self.start).then_some(())?;
        let mut world = self.copy.take().or_else(|| replay.world(&self.start))?;
        let ahead = u64::try_from(&self.start.generation + warm_up - world.generation()).ok()?;
        replay.step(&mut world, ahead)?;
        let first = Some(world.snapshot()).filter(|first| self.is_affordable(first))?;
        let mut count = |_| {
            let population = i64::try_from(world.population()).ok()?;
            replay.step(&mut world, 1).map(|()| population)
        };
        let populations = (0..window).map(&mut count).collect::<Option<_>>()?;
        (self.trials, self.copy) = (self.trials + 1, Some(world));
        Some((populations, first))
    }
}

/// Whether a law that holds from some state gives the present population of a world.
fn predicts((law, first): &(Law, Snapshot), world: &World) -> bool {
    *world.generation() >= first.generation
        && law.after(&(world.generation() - &first.generation)) == world.population().into()
}
