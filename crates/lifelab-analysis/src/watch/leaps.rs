//! Watching a world whose engine remembers its past, as HashLife does.
//!
//! Stopping often for a fingerprint would cost such an engine many times what the run does. So the watch leaps, twice as far
//! each time, and after each leap the engine [looks back](World::look_back) for the present state. A look that finds nothing,
//! over as many generations as the run has, rules out every repeat.

use lifelab_engines::{Repeat, World};
use lifelab_model::{Budget, Monitor, Progress};

use super::{Stage, Watch, schedule::Schedule, search::Search, settling::Attempt};

/// Generations count from the start of the watch, and work is in rough nanoseconds.
#[derive(Default)]
pub struct Leaps {
    /// Whether they have failed, so that the watch must scan.
    are_over: bool,
    next_look: u64,
    false_repeats: u32,
}

impl Leaps {
    const FIRST: u64 = 256;
    const MOST_FALSE_REPEATS: u32 = 8;

    /// The work that any look gets, besides its share of the run's.
    const FREE_WORK: u64 = 15_000_000;

    /// A settled world is so regular that HashLife can go this many times as far for a part of the work.
    const AHEAD: u64 = 256;

    pub fn are_possible(&self, world: &World) -> bool {
        !self.are_over && world.remembered_generations().is_some()
    }
}

impl Watch {
    /// Starts to leap from the generation that was scanned last.
    pub(super) fn begin_leaps(&mut self) -> (Stage, u64) {
        self.timeline.checkpoint();
        self.leaps.next_look = self.scanned + Leaps::FIRST;
        self.leap_on()
    }

    /// Goes back to scanning. HashLife may be tried again if it had not got far.
    pub(super) fn abandon_leaps(&mut self) -> (Stage, u64) {
        self.leaps.are_over |= self.timeline.now() > 2 * self.scanned + 4 * Leaps::FIRST;
        self.settling.iter_mut().for_each(|settling| settling.forget_after(self.scanned));
        self.scan_on()
    }

    /// The same for good, since a look or its answer was of no use.
    pub(super) fn end_leaps(&mut self) -> (Stage, u64) {
        self.leaps.are_over = true;
        self.abandon_leaps()
    }

    /// The next stop, which is for a look back or a count of the population.
    pub(super) fn leap_on(&mut self) -> (Stage, u64) {
        let (now, limit) = (self.timeline.now(), self.schedule.limit);
        if now >= limit {
            // A History world that dies at the limit only repeats one generation later.
            let missing =
                self.missing_generations().max(u64::from(now == limit && self.world().rule().has_marks()));
            let allowance = Budget::nanoseconds(16 * (self.work + Leaps::FREE_WORK));
            return (
                Stage::LookBack(allowance),
                now + if missing > 0 { missing.next_power_of_two() } else { 0 },
            );
        }
        if now >= self.leaps.next_look {
            self.leaps.next_look = 2 * now - self.scanned;
            if now <= limit / 2 {
                return (Stage::LookBack(Budget::nanoseconds(self.work + Leaps::FREE_WORK)), now);
            }
        }
        let count = self.settling.as_ref().and_then(|settling| settling.next_count(now, limit));
        (Stage::Leap, self.leaps.next_look.min(count.unwrap_or(limit)).min(limit))
    }

    /// How many more generations a look back must cover to find every period that the watch promises.
    fn missing_generations(&self) -> u64 {
        let longest = self.schedule.limit.min(Schedule::LONGEST_PERIOD);
        longest.saturating_sub(self.world().remembered_generations().unwrap_or(0))
    }

    /// Counts the population at the end of a leap. A costly proof that the world has settled must first seem likely.
    pub(super) fn land(&mut self, monitor: &dyn Monitor) -> (Stage, u64) {
        let (now, limit) = (self.timeline.now(), self.schedule.limit);
        let settling =
            self.settling.as_mut().filter(|settling| settling.is_large() || settling.is_due(now, limit));
        let attempt = settling.and_then(|settling| settling.count(&self.timeline, limit));
        match attempt {
            Some(attempt) if !attempt.is_costly() || self.seems_settled(&attempt, monitor) => {
                (Stage::Settle(attempt), now)
            }
            Some(_) => {
                self.settling.iter_mut().for_each(|settling| settling.put_off(now));
                (Stage::Resume, now)
            }
            None => self.leap_on(),
        }
    }

    /// Runs far ahead, with a bounded amount of work.
    fn seems_settled(&mut self, attempt: &Attempt, monitor: &dyn Monitor) -> bool {
        let (now, mut allowance) =
            (self.timeline.now(), Budget::nanoseconds(self.work / 2 + Leaps::FREE_WORK));
        self.timeline.world.keep_engine(true);
        let mut distance = now.max(Leaps::FIRST).next_power_of_two();
        while distance <= now.max(Leaps::FIRST).saturating_mul(Leaps::AHEAD).min(1 << 62) {
            let mut slice = Budget::nanoseconds(allowance.left().min(Leaps::FREE_WORK));
            let progress = self.timeline.seek(now + distance, &mut slice);
            allowance.spend(slice.spent());
            match progress {
                Ok(Progress::Reached) if self.world().population() > attempt.most_population().into() => {
                    return false;
                }
                Ok(Progress::Reached) => distance *= 2,
                Ok(Progress::BudgetSpent) if !allowance.is_spent() && !monitor.is_cancelled() => {}
                _ => return !attempt.is_large(),
            }
        }
        true
    }

    pub(super) fn look_back(&mut self, mut allowance: Budget, budget: &mut Budget) -> (Stage, u64) {
        let (now, mut slice) =
            (self.timeline.now(), Budget::nanoseconds(allowance.left().min(budget.left())));
        let repeat = self.timeline.world.look_back(&mut slice);
        budget.spend(slice.spent());
        allowance.spend(slice.spent());
        match repeat {
            Ok(None) if !allowance.is_spent() => (Stage::LookBack(allowance), now),
            // Short periods are often false, where the witnesses all lie in something that oscillates.
            Ok(Some(Repeat::Likely(period)))
                if period <= now / 4 || now.saturating_sub(period) > self.schedule.limit =>
            {
                (Stage::CheckRepeat { period, fingerprint: self.fingerprint() }, now + period)
            }
            Ok(Some(Repeat::Likely(period))) => self.locate(period),
            _ if now < self.schedule.limit => self.leap_on(),
            Ok(Some(Repeat::Never)) if self.missing_generations() == 0 => self.give_up(),
            _ => self.end_leaps(),
        }
    }

    /// Where a repeat was false, the two states give the next look better witnesses.
    pub(super) fn check_repeat(&mut self, period: u64, fingerprint: u64) -> (Stage, u64) {
        if self.fingerprint() == fingerprint {
            return self.locate(period);
        }
        self.leaps.false_repeats += u32::from(self.timeline.now() > self.schedule.limit);
        if self.leaps.false_repeats > Leaps::MOST_FALSE_REPEATS { self.end_leaps() } else { self.leap_on() }
    }

    /// Looks for the first generation of a cycle that the world is now in. Most patterns are posted in theirs.
    fn locate(&mut self, period: u64) -> (Stage, u64) {
        let first = self.timeline.first();
        let recurs = self.timeline.now().saturating_sub(period).max(first);
        (Stage::FindStart(Search::new(period, first, first, recurs, 1)), first)
    }
}
