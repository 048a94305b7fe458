//! Running a world until it is proved to repeat, or to have settled.
//!
//! Fingerprints, taken rarely, suggest a repeat. More of them, on replays, narrow it to the least period and
//! the first generation: where two differ, the states surely do. The states at that generation and one
//! period later are then compared cell for cell.

mod collisions;
mod leaps;
mod proof;
mod rest;
mod schedule;
mod search;
mod settling;
mod timeline;

use std::num::NonZeroU64;

use hashbrown::HashMap;
use lifelab_engines::{EngineKind, Options, World, WorldError, memory::OutOfMemory};
use lifelab_model::{Budget, Monitor, Progress, Snapshot, Space};
use num_bigint::BigUint;

pub(crate) use self::proof::displacement;
use self::{
    leaps::Leaps,
    proof::{flashing_grid, is_extinct, repeat, repeat_in},
    schedule::Schedule,
    search::Search,
    settling::{Attempt, Settlement, SettlingDetector},
    timeline::Timeline,
};
use super::{
    Effort, Growth, Outcome, Trend,
    divisors::divisors,
    growth::GrowthFinder,
    objects::Catalogue,
    parts::{LONGEST_PERIOD, Limits},
};

/// A world that is being watched for its [`Outcome`].
///
/// ```
/// use lifelab_model::{Budget, Progress};
/// use lifelab_engines::Options;
/// use lifelab_analysis::{Outcome, Watch};
/// use lifelab_formats::library;
///
/// let diehard = library::find("diehard").unwrap().document().snapshot;
/// let mut watch = Watch::new(diehard, Options::default(), 1000u32.into())?;
/// while watch.advance(Budget::milliseconds(50))? == Progress::BudgetSpent {}
/// assert_eq!(watch.finish().1, Some(Outcome::Extinct { since: 130u8.into() }));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Watch {
    timeline: Timeline,
    schedule: Schedule,
    limit: BigUint,
    /// The generation of each fingerprint that was taken on schedule.
    seen: HashMap<u64, u64>,
    /// The last of those generations.
    scanned: u64,
    /// Only on the plane can parts draw apart for ever.
    settling: Option<SettlingDetector>,
    /// `None` unless growth is to be proved.
    growth: Option<GrowthFinder>,
    leaps: Leaps,
    /// The rough nanoseconds that stepping has taken.
    work: u64,
    stage: Stage,
    /// The generation that the stage needs to see next.
    wanted: u64,
    /// Engines do not share fingerprints, so a repeat is located on the one that found it.
    locator: Option<EngineKind>,
}

/// Generations count from the start of the watch.
enum Stage {
    Scan,
    /// Count the population at the end of a [leap](leaps).
    Leap,
    /// Try to prove that the world has settled, and otherwise leap on.
    Settle(Attempt),
    /// Leap on from here.
    Resume,
    /// Look for the present state in the past, with what is left of this much work.
    LookBack(Budget),
    /// See whether a fingerprint is back after the period that a look suggested.
    CheckRepeat {
        period: u64,
        seen_at: u64,
        fingerprint: u64,
    },
    /// The fingerprint at `earlier` came back at `scanned`: try the divisors of that gap, least last.
    FindPeriod {
        earlier: u64,
        fingerprint: u64,
        divisors: Vec<u64>,
    },
    FindStart(Search),
    /// Keep the state at `since`, then compare it with the one a period later.
    Prove {
        since: u64,
        period: u64,
    },
    /// Compare the start with the state after each of these numbers of generations, least last.
    CheckClaim(Vec<u64>),
    /// Halve the generations among which the world settled.
    FindSettling(Box<Settlement>),
    /// Under chance, look for the generation from which [nothing can change](rest).
    FindRest {
        earliest: u64,
        latest: Option<u64>,
    },
    /// Go to the limit, where only growth is left to prove.
    LastTry,
    /// Go to the generation at which the run ends.
    Finish(Option<Outcome>),
    /// Go on to a limit that is too far to watch.
    RunOn,
}

impl Watch {
    /// Watches a world from `start` until it has an outcome or reaches the generation `limit`.
    pub fn new(start: Snapshot, options: Options, limit: BigUint) -> Result<Self, WorldError> {
        // After 2^62 steps the rest of the way goes unwatched.
        let steps = u64::try_from(limit.clone().max(start.generation.clone()) - &start.generation)
            .unwrap_or(u64::MAX)
            .min(1 << 62);
        let mut schedule = Schedule::new(steps, start.space == Space::PLANE);
        schedule.opens_with_burst = start.rule.reach().1 > 1;
        let chance = start.rule.chance();
        let settling = (start.space == Space::PLANE && chance.is_none()).then(SettlingDetector::default);
        let stage = match chance {
            None => Stage::Scan,
            Some(chance) if chance.has_noise() => Stage::RunOn,
            Some(_) => Stage::FindRest { earliest: 0, latest: None },
        };
        let timeline = Timeline::new(start, options)?;
        let (seen, scanned, growth, leaps, work, wanted, locator) = Default::default();
        Ok(Self {
            timeline,
            schedule,
            limit,
            seen,
            scanned,
            settling,
            growth,
            leaps,
            work,
            stage,
            wanted,
            locator,
        })
    }

    /// The same watch, which also ends if it proves that the world is [growing](Outcome::Growing). It must not have advanced.
    pub fn proving_growth(self, effort: Effort) -> Self {
        Self { growth: Some(GrowthFinder::new(self.timeline.earliest(), &self.limit, effort)), ..self }
    }

    /// Only checks whether `start` itself recurs after `period` generations, in the time that they take. If it does, the
    /// outcome has its least period. The trail that a History rule leaves is ignored.
    pub fn of_period(start: Snapshot, options: Options, period: NonZeroU64) -> Result<Self, WorldError> {
        let limit = &start.generation + period.get();
        let (mut watch, mut periods) = (Self::new(start, options, limit)?, divisors(period.get()));
        let is_flashing = flashing_grid(watch.world()).is_some();
        periods.retain(|period| is_flashing || period.is_multiple_of(watch.world().rule().time_period()));
        if watch.world().rule().chance().is_none() {
            (watch.stage, watch.wanted) = watch.try_claim(periods);
        }
        Ok(watch)
    }

    /// Goes on until the watch is over, which is [`Progress::Reached`], or the budget is spent.
    ///
    /// With an outcome, the world is left at `since` if it is extinct or has settled, and otherwise one period later.
    pub fn advance(&mut self, budget: Budget) -> Result<Progress, WorldError> {
        self.advance_with(budget, &())
    }

    /// As [`Self::advance`], but `monitor` can cancel a proof, which may take seconds whatever the budget.
    /// A cancelled watch may have missed its outcome, so do not advance it again.
    pub fn advance_with(
        &mut self,
        mut budget: Budget,
        monitor: &dyn Monitor,
    ) -> Result<Progress, WorldError> {
        self.check_proof_fits()?;
        if matches!(self.stage, Stage::RunOn) {
            return self.timeline.world.advance(&self.limit, budget);
        }
        while self.seek(&mut budget)? == Progress::Reached {
            if matches!(self.stage, Stage::Finish(None)) && *self.world().generation() < self.limit {
                self.stage = Stage::RunOn;
                break;
            }
            if matches!(self.stage, Stage::Finish(_)) {
                return Ok(Progress::Reached);
            }
            let stage = std::mem::replace(&mut self.stage, Stage::Scan);
            let engine = self.world().engine();
            // When a GPU fails, another engine takes over, and the fingerprints so far are useless.
            let is_spoilt = self.locator.is_some_and(|locator| locator != engine);
            (self.stage, self.wanted) = match stage {
                Stage::FindRest { earliest, latest } => self.find_rest(earliest, latest)?,
                _ if is_spoilt => self.scan_on(),
                _ => self.next_stage(stage, &mut budget, monitor),
            };
            self.check_proof_fits()?;
            let is_free = matches!(
                self.stage,
                Stage::Scan | Stage::Leap | Stage::CheckClaim(_) | Stage::LastTry | Stage::Finish(_)
            );
            self.locator = (!is_free).then_some(engine);
            self.timeline.world.keep_engine(self.locator.is_some());
            if budget.is_spent() || monitor.is_cancelled() {
                break;
            }
        }
        Ok(Progress::BudgetSpent)
    }

    /// Steps toward the generation that the stage wants. A leap is given up as soon as the engine changes.
    fn seek(&mut self, budget: &mut Budget) -> Result<Progress, WorldError> {
        /// Until it has taken this much work, a world is expected to settle soon.
        const SHORT_RUN: u64 = 4_000_000;
        loop {
            let is_leap = matches!(self.stage, Stage::Leap);
            let most = if is_leap { SHORT_RUN.max(self.work / 4) } else { u64::MAX };
            let mut slice = Budget::nanoseconds(budget.left().min(most));
            if self.work > SHORT_RUN && self.settling.is_some() {
                self.timeline.world.expect(self.schedule.limit.saturating_sub(self.wanted));
            }
            let progress = self.timeline.seek(self.wanted, &mut slice);
            budget.spend(slice.spent());
            self.work = self.work.saturating_add(slice.spent());
            if is_leap && !self.leaps.are_possible(self.world()) {
                (self.stage, self.wanted) = self.abandon_leaps();
                progress?;
            } else if progress != Ok(Progress::BudgetSpent) || budget.is_spent() {
                return progress;
            }
        }
    }

    /// To go on without a proof that does not fit would let the cap on memory change a verdict.
    fn check_proof_fits(&self) -> Result<(), OutOfMemory> {
        self.settling.as_ref().and_then(|settling| settling.memory_error).map_or(Ok(()), Err)
    }

    /// The world, which is always in a valid state. While an outcome is being located it may go back in time.
    pub fn world(&self) -> &World {
        &self.timeline.world
    }

    /// How the world seems to grow, if it is on the plane and has reached the limit without an outcome. This
    /// runs its first generations again.
    pub fn growth(&self) -> Option<Growth> {
        self.growth_with(&())
    }

    /// As [`Self::growth`], but `None` if `monitor` cancels it.
    pub fn growth_with(&self, monitor: &dyn Monitor) -> Option<Growth> {
        let (samples, limits) = (self.final_samples()?, &Limits::of(self.world(), monitor));
        let own = self
            .growth
            .is_none()
            .then(|| GrowthFinder::new(self.timeline.earliest(), &self.limit, Effort::Usual));
        self.growth
            .as_ref()
            .or(own.as_ref())?
            .guess(self.world(), samples, limits)
            .filter(|_| !limits.is_cancelled())
    }

    /// How the population rose, if the world is on the plane and has reached the limit without an outcome.
    pub fn trend(&self) -> Option<Trend> {
        Trend::of(self.final_samples()?)
    }

    fn final_samples(&self) -> Option<&[(u64, u64)]> {
        let is_over = matches!(self.stage, Stage::Finish(None) | Stage::RunOn)
            && *self.world().generation() == self.limit;
        Some(&self.settling.as_ref().filter(|_| is_over)?.samples)
    }

    /// The world, and its outcome if one was proved.
    pub fn finish(self) -> (World, Option<Outcome>) {
        let outcome = match self.stage {
            Stage::Finish(outcome) if self.timeline.now() == self.wanted => outcome,
            _ => None,
        };
        (self.timeline.world, outcome)
    }

    /// Looks at the world, and says what to do next and at which generation.
    fn next_stage(&mut self, stage: Stage, budget: &mut Budget, monitor: &dyn Monitor) -> (Stage, u64) {
        let now = self.timeline.now();
        match stage {
            Stage::Scan => self.scan(monitor),
            Stage::Leap => self.land(monitor),
            Stage::Settle(attempt) => self.settle(&attempt, monitor).unwrap_or_else(|| self.leap_on()),
            Stage::Resume => self.leap_on(),
            Stage::LookBack(allowance) => self.look_back(allowance, budget),
            Stage::CheckRepeat { period, seen_at, fingerprint } => {
                self.check_repeat(period, seen_at, fingerprint)
            }
            Stage::FindPeriod { earlier, fingerprint, divisors } if self.fingerprint() != fingerprint => {
                self.try_period(earlier, fingerprint, divisors)
            }
            Stage::FindPeriod { earlier, .. } => {
                let first = self.timeline.first();
                // As a rule, the fingerprint one stride earlier was taken before the cycle began.
                let from = earlier.saturating_sub(self.schedule.stride_at(earlier)).max(first);
                self.search(now - self.scanned, first, from, earlier.max(first))
            }
            Stage::FindStart(mut search) => {
                if search.fingerprints.is_empty() {
                    self.timeline.checkpoint();
                }
                match search.observe(now, self.fingerprint()) {
                    Some(recurs) => self.search(search.period, search.floor, search.floor, recurs),
                    None => {
                        let wanted = search.wanted();
                        (Stage::FindStart(search), wanted)
                    }
                }
            }
            Stage::Prove { since, period } if now == since => {
                self.timeline.checkpoint();
                self.timeline.forget_the_past();
                // Stored cells that alternate have an even period, which may be twice that of the true ones.
                let may_halve = period % 4 == 2 && flashing_grid(self.world()).is_some();
                (stage, since + if may_halve { period / 2 } else { period })
            }
            Stage::Prove { since, period } => {
                let before = &self.timeline.latest().1;
                let outcome = repeat(self.world(), before, self.timeline.absolute(since), now - since);
                let end = if matches!(outcome, Some(Outcome::Extinct { .. })) { since } else { now };
                match outcome {
                    Some(_) if end <= self.schedule.limit => (Stage::Finish(outcome), end),
                    Some(_) => self.give_up(),
                    None if now < since + period => (stage, since + period),
                    None => self.end_leaps(),
                }
            }
            Stage::CheckClaim(periods) => {
                let (world, start) = (self.world(), &self.timeline.latest().1);
                match repeat_in(world, start, self.timeline.absolute(0), now, |cells| {
                    world.rule().without_marks(cells)
                }) {
                    Some(outcome @ Outcome::Extinct { .. }) => (Stage::Finish(Some(outcome)), 0),
                    Some(outcome) => (Stage::Finish(Some(outcome)), now),
                    None => self.try_claim(periods),
                }
            }
            Stage::FindSettling(mut settlement) => {
                if settlement.observe(self.world(), now) {
                    self.timeline.checkpoint();
                }
                let middle = settlement.earliest.midpoint(settlement.latest);
                self.find_settling(settlement, middle, monitor)
            }
            Stage::LastTry => self.prove_growth(monitor).unwrap_or((Stage::Finish(None), now)),
            Stage::FindRest { .. } | Stage::Finish(_) | Stage::RunOn => (stage, now),
        }
    }

    /// The engine's fingerprint, and the generation's parity if the rule alternates.
    fn fingerprint(&mut self) -> u64 {
        let world = &mut self.timeline.world;
        world.fingerprint() ^ u64::from(world.rule().time_period() > 1 && world.generation().bit(0))
    }

    fn scan(&mut self, monitor: &dyn Monitor) -> (Stage, u64) {
        let (now, fingerprint) = (self.timeline.now(), self.fingerprint());
        self.scanned = now;
        // At the limit there is no later fingerprint, but a world that has died needs none.
        let has_just_died =
            now == self.schedule.limit && self.world().rule().has_marks() && is_extinct(self.world());
        match self.seen.insert(fingerprint, now) {
            Some(earlier) => self.try_period(earlier, fingerprint, divisors(now - earlier)),
            None if fingerprint == 0 || has_just_died => self.try_period(now, fingerprint, vec![2, 1]),
            None => {
                let limit = self.schedule.limit;
                let is_due = self.settling.as_ref().is_some_and(|settling| settling.is_due(now, limit));
                let attempt = self
                    .settling
                    .as_mut()
                    .filter(|_| is_due)
                    .and_then(|settling| settling.count(&self.timeline, limit));
                let growing = (is_due && now < limit).then(|| self.prove_growth(monitor)).flatten();
                if let Some(next) = growing.or_else(|| self.settle(&attempt?, monitor)) {
                    return next;
                } else if now < limit && self.leaps.are_possible(self.world()) {
                    return self.begin_leaps();
                } else if now == self.schedule.limit {
                    // The world will be taken beyond the limit, and so has to come back.
                    self.timeline.checkpoint();
                } else if now + now / 16 < self.schedule.limit {
                    self.timeline.checkpoint_if_due();
                }
                self.scan_on()
            }
        }
    }

    /// What to do next, if the world is proved to grow. Its population has just been counted.
    fn prove_growth(&mut self, monitor: &dyn Monitor) -> Option<(Stage, u64)> {
        let (world, samples) = (&self.timeline.world, &self.settling.as_ref()?.samples);
        let (since, growth) = self.growth.as_mut()?.prove(world, samples, &Limits::of(world, monitor))?;
        let end = u64::try_from(&since + growth.period - self.timeline.absolute(0)).ok()?;
        (end <= self.schedule.limit && !monitor.is_cancelled())
            .then_some((Stage::Finish(Some(Outcome::Growing { since, growth })), end))
    }

    /// What to do next, if the world is proved to have settled.
    fn settle(&mut self, attempt: &Attempt, monitor: &dyn Monitor) -> Option<(Stage, u64)> {
        let settlement = self.settling.as_mut()?.prove(attempt, &self.timeline, monitor)?;
        let earliest = settlement.earliest;
        Some(self.find_settling(settlement.into(), earliest, monitor))
    }

    fn find_settling(
        &mut self,
        settlement: Box<Settlement>,
        trial: u64,
        monitor: &dyn Monitor,
    ) -> (Stage, u64) {
        let (parts, since, rule) = (&settlement.parts, settlement.latest, &self.world().rule().clone());
        if settlement.earliest < since {
            return (Stage::FindSettling(settlement), trial);
        }
        // What keeps together repeats as a whole, unless it leaves a History trail or that takes too long.
        let leaves_trail = rule.has_marks() && parts.orbits.iter().any(|orbit| orbit.moves());
        if let Some(period) = (!parts.disperses() && !leaves_trail).then(|| parts.period()).flatten() {
            let closes = since + period as u64 <= self.schedule.limit;
            // Trails and marks may begin to repeat later than the live cells, so fingerprints must find that.
            if closes && !rule.has_marks() {
                return self.close_cycle(&settlement, period as u64);
            } else if closes || period <= parts.longest_period() {
                return self.scan_on();
            }
        }
        let objects = Catalogue::new(rule, &Limits::of(self.world(), monitor)).separation(parts).objects;
        let outcome = Outcome::Settled { since: self.timeline.absolute(since), objects };
        if monitor.is_cancelled() { self.scan_on() } else { (Stage::Finish(Some(outcome)), since) }
    }

    /// Goes to the end of the first period of a world whose parts keep together. The periods of a few oscillators may
    /// multiply to billions, which no engine need step through, since the parts give every generation.
    fn close_cycle(&mut self, settlement: &Settlement, period: u64) -> (Stage, u64) {
        let (since, end) = (settlement.latest, settlement.latest + period);
        if period <= LONGEST_PERIOD as u64 || self.timeline.leap(end, settlement.pattern(end)).is_err() {
            return (Stage::Prove { since, period }, since);
        }
        match repeat(self.world(), &settlement.pattern(since), self.timeline.absolute(since), period) {
            Some(outcome) => (Stage::Finish(Some(outcome)), end),
            None => self.scan_on(),
        }
    }

    fn scan_on(&self) -> (Stage, u64) {
        let may_repeat = || self.settling.as_ref().is_some_and(SettlingDetector::may_repeat);
        let beyond = || self.schedule.beyond(self.scanned).filter(|_| may_repeat());
        self.schedule.after(self.scanned).or_else(beyond).map_or(self.give_up(), |next| (Stage::Scan, next))
    }

    fn give_up(&self) -> (Stage, u64) {
        (Stage::LastTry, self.schedule.limit)
    }

    fn try_period(&self, earlier: u64, fingerprint: u64, mut divisors: Vec<u64>) -> (Stage, u64) {
        match divisors.pop() {
            Some(period) => (Stage::FindPeriod { earlier, fingerprint, divisors }, self.scanned + period),
            None => self.scan_on(),
        }
    }

    fn try_claim(&self, mut periods: Vec<u64>) -> (Stage, u64) {
        periods.pop().map_or(self.give_up(), |period| (Stage::CheckClaim(periods), period))
    }

    /// Tries generations from `from` to `recurs`, or goes on to the proof if none is left above `floor`.
    fn search(&self, period: u64, floor: u64, from: u64, recurs: u64) -> (Stage, u64) {
        if floor > self.schedule.limit {
            self.give_up()
        } else if floor == recurs {
            // The replay that found the start may have kept it, and have ended a period later. A flashing grid must
            // also be seen half way.
            let is_at_end = (self.timeline.latest().0, self.timeline.now()) == (recurs, recurs + period)
                && flashing_grid(self.world()).is_none();
            (Stage::Prove { since: recurs, period }, if is_at_end { recurs + period } else { recurs })
        } else {
            // A stop is costly for an engine that jumps, and a replay is cheap.
            let most_trials = if self.world().remembered_generations().is_some() { 8 } else { 256 };
            (Stage::FindStart(Search::new(period, floor, from, recurs, most_trials)), from)
        }
    }
}
