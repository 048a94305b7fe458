//! Watching a world whose engine remembers its past, as HashLife does.
//!
//! Stopping often for a fingerprint would cost such an engine many times what the run does. So the watch leaps, farther
//! each time, and now and then the engine [looks back](World::look_back) for the present state. A look that finds nothing,
//! over as many generations as the run has, rules out every repeat.

use lifelab_engines::{Repeat, World};
use lifelab_jobs::drive;
use lifelab_model::{Budget, Monitor};

use super::{Stage, Watch, collisions::Suspects, proof::repeat, schedule::Schedule, search::Search};

/// Generations count from the start of the watch, and work is in rough nanoseconds.
#[derive(Default)]
pub struct Leaps {
    /// How often they have been given up after a long way, which a scan then had to go again.
    failures: u32,
    /// Where the present leap ends, how long it is, and the work that had been done before it.
    end: u64,
    length: u64,
    work_before: u64,
    /// The work of the leap before.
    last_work: u64,
    /// Looks take a bounded share of the work: the next is made once leaps have taken this much, or gone eight times as far.
    next_look: u64,
    /// Where the last look was made, and the repeats that it has suggested in vain.
    looked_at: u64,
    false_repeats: Vec<u64>,
}

impl Leaps {
    const FIRST: u64 = 256;
    const MOST_FALSE_REPEATS: usize = 24;
    const MOST_FAILURES: u32 = 3;

    /// The work that any look gets, besides its share of the run's.
    const FREE_WORK: u64 = 15_000_000;

    pub fn are_possible(&self, world: &World) -> bool {
        self.failures < Self::MOST_FAILURES && world.remembered_generations().is_some()
    }
}

impl Watch {
    /// Starts to leap from the generation that was scanned last.
    pub(super) fn begin_leaps(&mut self) -> (Stage, u64) {
        self.timeline.checkpoint();
        // HashLife is on trial, and only shows its worth on a long jump.
        let length = (8 * self.scanned.min(1 << 57)).next_power_of_two().max(Leaps::FIRST);
        self.leaps = Leaps {
            end: self.scanned + length,
            length,
            work_before: self.work,
            failures: self.leaps.failures,
            ..Leaps::default()
        };
        self.leap_on()
    }

    /// Goes back to scanning.
    pub(super) fn abandon_leaps(&mut self) -> (Stage, u64) {
        self.leaps.failures += u32::from(self.timeline.now() > 2 * self.scanned + 2 * Leaps::FIRST);
        self.settling.iter_mut().for_each(|settling| settling.forget_after(self.scanned));
        self.scan_on()
    }

    /// The same for good, since a look or its answer was of no use.
    pub(super) fn end_leaps(&mut self) -> (Stage, u64) {
        self.leaps.failures = Leaps::MOST_FAILURES;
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
            if self.leaps.false_repeats.is_empty() {
                self.leaps.looked_at = now + if missing > 0 { missing.next_power_of_two() } else { 0 };
            }
            return (Stage::LookBack(allowance), self.leaps.looked_at);
        }
        let leaps = &mut self.leaps;
        if now >= leaps.end {
            // A leap that is much too long only does harm if the work grows with its length.
            let work = self.work - std::mem::replace(&mut leaps.work_before, self.work);
            let is_flat = work < (leaps.last_work + leaps.last_work / 2).min(Leaps::FREE_WORK);
            leaps.length = leaps.length.saturating_mul(if is_flat { 4 } else { 2 }).min(1 << 61);
            (leaps.end, leaps.last_work) = (now + leaps.length, work);
        }
        let is_due = now >= (self.scanned + Leaps::FIRST).max(leaps.looked_at + leaps.looked_at / 2)
            && (self.work >= leaps.next_look || now / 8 >= leaps.looked_at);
        if is_due && now <= limit / 3 * 2 {
            leaps.looked_at = now;
            return (Stage::LookBack(Budget::nanoseconds(4 * (self.work + Leaps::FREE_WORK))), now);
        }
        let count = self.settling.as_ref().and_then(|settling| settling.next_count(now, limit));
        (Stage::Leap, self.leaps.end.min(count.unwrap_or(limit)).min(limit))
    }

    /// How many more generations a look back must cover to find every period that the watch promises.
    fn missing_generations(&self) -> u64 {
        let longest = self.schedule.limit.min(Schedule::LONGEST_PERIOD);
        longest.saturating_sub(self.world().remembered_generations().unwrap_or(0))
    }

    /// Counts the population at the end of a leap. Before a costly proof that the world has settled, it looks for a sign
    /// that it has not.
    pub(super) fn land(&mut self, monitor: &dyn Monitor) -> (Stage, u64) {
        let (now, limit) = (self.timeline.now(), self.schedule.limit);
        let Some(settling) =
            self.settling.as_mut().filter(|settling| settling.is_large() || settling.is_due(now, limit))
        else {
            return self.leap_on();
        };
        let attempt = settling.count(&self.timeline, limit);
        if let Some(next) = (now < limit).then(|| self.prove_growth(monitor)).flatten() {
            return next;
        }
        match attempt {
            Some(attempt)
                if attempt.is_costly() && self.sees_collision(attempt.nanoseconds() / 8, monitor) =>
            {
                self.settling.iter_mut().for_each(|settling| settling.note_attempt(now));
                (Stage::Resume, now)
            }
            Some(attempt) => (Stage::Settle(attempt), now),
            None => self.leap_on(),
        }
    }

    /// Whether a ship is found to be on its way to a [collision](super::collisions). That takes the world further on,
    /// until it has taken `most_work`.
    fn sees_collision(&mut self, most_work: u64, monitor: &dyn Monitor) -> bool {
        let (world, longest) = (&mut self.timeline.world, Suspects::GENERATIONS);
        let changed = world
            .changed_cells(longest / 2..=longest / 2 + longest, &mut Budget::nanoseconds(Leaps::FREE_WORK));
        let (mut suspects, now) = (Suspects::among(world, &changed), self.timeline.now());
        let (mut later, mut work) = (longest, 0);
        self.timeline.world.keep_engine(true);
        let go_to = |watch: &mut Self, generation: u64| {
            drive(monitor, |mut budget| watch.timeline.seek(generation, &mut budget))
        };
        if suspects.has_targets() {
            // It comes back, so that the next jump is one of a power of two.
            if go_to(self, now + 8)
                .map(|()| suspects.keep_still_targets(self.world()))
                .and_then(|()| go_to(self, now))
                .is_err()
            {
                return false;
            }
        }
        while suspects.may_collide(later) && work < most_work && later <= 64 * longest {
            let went = drive(monitor, |mut budget| {
                let progress = self.timeline.seek(now + later, &mut budget);
                work += budget.spent();
                progress
            });
            if went.is_err() || suspects.collide(self.world(), later) {
                return went.is_ok();
            }
            later *= 2;
        }
        false
    }

    pub(super) fn look_back(&mut self, mut allowance: Budget, budget: &mut Budget) -> (Stage, u64) {
        let (now, mut slice) =
            (self.timeline.now(), Budget::nanoseconds(allowance.left().min(budget.left())));
        let beyond = self.leaps.false_repeats.last().copied().unwrap_or(0);
        let look = self.timeline.world.look_back(beyond, &mut slice);
        budget.spend(slice.spent());
        allowance.spend(slice.spent());
        self.leaps.next_look = self.work + allowance.spent().saturating_sub(Leaps::FREE_WORK) / 2 * 3;
        match look {
            Ok(None) if !allowance.is_spent() => (Stage::LookBack(allowance), now),
            Ok(Some(Repeat::Likely(period))) => {
                let stage = Stage::CheckRepeat { period, seen_at: now, fingerprint: self.fingerprint() };
                // A short period is cheaper to check ahead. A long one is checked from the start, where most cycles begin.
                (
                    stage,
                    if period <= now / 4 { now + period } else { now.min(self.timeline.first() + period) },
                )
            }
            _ if now < self.schedule.limit => self.leap_on(),
            Ok(Some(Repeat::Never)) if self.missing_generations() == 0 => self.give_up(),
            _ => self.end_leaps(),
        }
    }

    /// A repeat is false where all the witnesses lie in something that oscillates. The two states then give the next look
    /// better ones.
    pub(super) fn check_repeat(&mut self, period: u64, seen_at: u64, fingerprint: u64) -> (Stage, u64) {
        let (now, first) = (self.timeline.now(), self.timeline.first());
        // The look gave the latest repeat, so the period is the least.
        if now == first + period
            && now <= self.schedule.limit
            && let outcome @ Some(_) =
                repeat(self.world(), &self.timeline.earliest().pattern, self.timeline.absolute(first), period)
        {
            return (Stage::Finish(outcome), now);
        }
        if now.abs_diff(seen_at) != period && seen_at >= first + period {
            return (Stage::CheckRepeat { period, seen_at, fingerprint }, seen_at - period);
        }
        if self.fingerprint() == fingerprint && now.abs_diff(seen_at) == period {
            // Most patterns are posted in their cycle, so the first generation is tried alone.
            return (Stage::FindStart(Search::new(period, first, first, now.min(seen_at), 1)), first);
        }
        if seen_at < self.schedule.limit {
            return (Stage::Resume, seen_at);
        }
        self.leaps.false_repeats.push(period);
        if self.leaps.false_repeats.len() > Leaps::MOST_FALSE_REPEATS {
            self.end_leaps()
        } else {
            (Stage::Resume, seen_at)
        }
    }
}
