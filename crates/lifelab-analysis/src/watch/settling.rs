//! When to try to prove that a world on the plane has settled, and from which generation it has.
//!
//! A proof costs as much as thousands of generations, so it is only tried when the population keeps coming back
//! to values that it has had, when it has long had no trend, and once at the limit. A watch that leaps counts a large
//! world less often, and so may leave its proof to the limit.

use lifelab_engines::{World, memory::OutOfMemory};
use lifelab_model::{Monitor, Pattern, Point};

use super::timeline::Timeline;
use crate::parts::{Automaton, LONGEST_PERIOD, Limits, Parts, pattern_of};

/// Generations count from the start of the watch.
#[derive(Default)]
pub struct SettlingDetector {
    /// Generations and their populations.
    pub samples: Vec<(u64, u64)>,
    /// How many samples in a row were among those shortly before them.
    streak: u32,
    next_attempt: u64,
    failures: u32,
    next_thorough: u64,
    /// Why a proof that was due could not be tried.
    pub memory_error: Option<OutOfMemory>,
}

/// A proof that a world has settled, and the search for the first generation that it holds for.
pub struct Settlement {
    pub parts: Parts,
    origin: Point,
    /// The generation that is the parts' time 0.
    proved_at: u64,
    /// The first generation is one of these.
    pub earliest: u64,
    pub latest: u64,
}

/// A proof that is worth trying.
pub struct Attempt {
    population: u64,
    work: u64,
    is_familiar: bool,
    is_convincing: bool,
}

impl Attempt {
    /// Roughly how long it takes if it fails.
    pub fn nanoseconds(&self) -> u64 {
        75 * self.work
    }

    pub fn is_costly(&self) -> bool {
        self.nanoseconds() > 10_000_000
    }
}

impl SettlingDetector {
    const LEAST_SPACING: u64 = 192;
    const REMEMBERED: usize = 16;
    const CONVINCING_STREAK: u32 = 3;

    /// Beyond this population, the attempt at the limit also needs some sign that it may succeed.
    const LARGE: u64 = 1 << 14;
    const LARGEST: u64 = 1 << 22;

    /// The most work that an attempt gets for its longer periods.
    const MOST_WORK: u64 = 1 << 22;
    /// From here on, a run is long enough to pay for thorough attempts.
    const LONG_RUN: u64 = 1 << 15;

    /// The periods of ordinary ash divide this.
    const ASH_PERIODS: u64 = 7680;

    /// The generation of the next count, unless the world is known to have settled.
    fn next_regular_count(&self) -> Option<u64> {
        // Counting is slow, so it is rare until a population has come back.
        let share = if (1..Self::CONVINCING_STREAK).contains(&self.streak) { 64 } else { 8 };
        let after = |&(last, _): &(u64, u64)| (last + last / share + 1).next_multiple_of(Self::LEAST_SPACING);
        (self.next_attempt < u64::MAX).then(|| self.samples.last().map_or(0, after))
    }

    /// Whether a scan counts the population at `now`. `limit` is the last generation of the watch.
    pub fn is_due(&self, now: u64, limit: u64) -> bool {
        let is_regular = |next| now >= next && now.is_multiple_of(Self::LEAST_SPACING);
        self.next_regular_count().is_some_and(is_regular) || now == limit
    }

    /// Where a watch that leaps should stop next for a count. A large world is only counted where it stops anyway, and
    /// shortly before the limit.
    pub fn next_count(&self, now: u64, limit: u64) -> Option<u64> {
        if self.is_large() {
            return limit.checked_sub(Self::ASH_PERIODS).filter(|&last| last > now);
        }
        self.next_regular_count().map(|next| next.max((now + 1).next_multiple_of(Self::LEAST_SPACING)))
    }

    pub fn is_large(&self) -> bool {
        self.samples.last().is_some_and(|&(_, population)| population > Self::LARGE)
    }

    /// Forgets the counts that a scan from this generation will make again.
    pub fn forget_after(&mut self, generation: u64) {
        self.samples.retain(|sample| sample.0 <= generation);
    }

    /// Notes that a proof was tried, or is known to fail.
    pub fn note_attempt(&mut self, now: u64) {
        (self.next_attempt, self.failures) = (now + now / 2, self.failures + 1);
    }

    /// Counts the population, and says whether to try a proof.
    pub fn count(&mut self, timeline: &Timeline, limit: u64) -> Option<Attempt> {
        let (world, now) = (&timeline.world, timeline.now());
        (now <= limit && self.next_attempt < u64::MAX).then_some(())?;
        let is_last = now == limit;
        let population = world.population().try_into().unwrap_or(u64::MAX);
        let is_familiar = self.recent().iter().any(|sample| sample.1 == population);
        self.streak = if is_familiar { self.streak + 1 } else { 0 };
        self.samples.push((now, population));
        let is_sparsely_level = self.is_sparsely_level();
        let is_convincing = self.streak >= Self::CONVINCING_STREAK;
        // Oscillators of many periods seldom give the same population twice, but neither do they give it a trend.
        let least_roughness = if is_last && now >= Self::LONG_RUN { 0.25 } else { 1.0 };
        let is_level = is_sparsely_level.unwrap_or_else(|| self.roughness() >= least_roughness);
        let thorough = (now.saturating_mul(now) / 2048).saturating_add(1 << 15).min(Self::MOST_WORK);
        let regular = |failures: u32| (8 * population + 4096) << failures;
        let is_overdue = (self.next_thorough.max(Self::LONG_RUN)..Self::MOST_WORK).contains(&now);
        let extra_work = match (is_last, is_convincing) {
            _ if population > Self::LARGEST => return None,
            (true, _)
                if is_convincing || is_sparsely_level.is_some_and(|is_level| is_level || is_familiar) =>
            {
                // A watch that leaps may have made no other attempt, and a spaceship in another phase may take more work. So this one
                // gets twice as much as any of those.
                thorough.max(1 << 21).max(if is_familiar { regular(5).min(2 * Self::MOST_WORK) } else { 0 })
            }
            (true, false) if !is_familiar && population > Self::LARGE && now < Self::LONG_RUN => return None,
            (true, false) if is_level => thorough,
            (true, false) if is_familiar || population <= Self::LARGE => 1 << 13,
            (false, _) if is_level && is_overdue && population <= Self::LARGE => {
                self.next_thorough = 4 * now;
                thorough
            }
            (false, true) if now >= self.next_attempt => regular(self.failures.min(4)),
            _ => return None,
        };
        Some(Attempt { population, work: 8 * population + extra_work, is_familiar, is_convincing })
    }

    /// Tries to prove that the present world has settled.
    pub fn prove(
        &mut self,
        attempt: &Attempt,
        timeline: &Timeline,
        monitor: &dyn Monitor,
    ) -> Option<Settlement> {
        let (world, first, now) = (&timeline.world, timeline.first(), timeline.now());
        let (&Attempt { population, work, is_familiar, is_convincing, .. }, limits) =
            (attempt, Limits::of(world, monitor));
        // A proof that is tried only on the off chance is not worth ending a run for.
        if limits.make_room(population).is_none() {
            self.memory_error = limits.shortage().filter(|_| is_familiar);
            return None;
        }
        self.note_attempt(now);

        let snapshot = world.snapshot();
        let (automaton, origin) = (Automaton::of(&snapshot), Automaton::origin(&snapshot)?);
        let cells = automaton.cells(&snapshot.pattern, &origin)?;
        let mut work = limits.work(work);
        let parts = Parts::find(automaton, cells, LONGEST_PERIOD, &mut work);
        if !parts.is_whole {
            self.memory_error = limits.shortage().filter(|_| is_convincing);
            return None;
        }
        self.next_attempt = u64::MAX;
        let time = |generation: u64| generation as i64 - now as i64;
        let differs =
            |&&(taken, population): &&(u64, u64)| parts.population(time(taken)) as u64 != population;
        let floor = self.samples.iter().rev().find(differs).map_or(0, |(taken, _)| taken + 1).max(first);
        let earliest = now.saturating_add_signed(parts.undisturbed_since(time(floor)));
        Some(Settlement { parts, origin, proved_at: now, earliest, latest: now })
    }

    fn recent(&self) -> &[(u64, u64)] {
        &self.samples[self.samples.len().saturating_sub(Self::REMEMBERED)..]
    }

    /// Von Neumann's ratio for the last dozen samples: about 2 if they scatter round one level, 0.5 if they wander as
    /// chaos does, and 0.1 if they rise steadily.
    fn roughness(&self) -> f64 {
        let samples: Vec<_> = self.samples.iter().rev().take(12).map(|sample| sample.1 as f64).collect();
        let mean = samples.iter().sum::<f64>() / samples.len() as f64;
        let steps: f64 = samples.windows(2).map(|pair| (pair[1] - pair[0]).powi(2)).sum();
        let spread: f64 = samples.iter().map(|sample| (sample - mean).powi(2)).sum();
        if spread == 0.0 { 2.0 } else { steps / spread }
    }

    /// Whether the last counts of a large world show no trend, if they lie too far apart for [`Self::roughness`].
    fn is_sparsely_level(&self) -> Option<bool> {
        let late = &self.samples[self.samples.len().saturating_sub(5)..];
        let (first, last) = (late.first()?.0, late.last()?.0);
        let [rises, falls] =
            [u64::lt, u64::gt].map(|order| late.is_sorted_by(|earlier, later| order(&earlier.1, &later.1)));
        // In a long run, the fall may have ended long ago.
        (self.is_large() && last >= 2 * first).then_some(!rises && (!falls || last >= Self::LONG_RUN))
    }

    /// Whether the population shows no rising trend. A large oscillator's may be higher at any one look.
    pub fn may_repeat(&self) -> bool {
        !self.sees_growth() || self.roughness() >= 1.0
    }

    /// Whether the population was greater at the last look than it was well before.
    fn sees_growth(&self) -> bool {
        let recent = self.recent();
        recent.len() > 1 && recent[recent.len() - 1].1 > recent[0].1
    }
}

impl Settlement {
    /// The cells of the parts in a generation.
    pub fn pattern(&self, generation: u64) -> Pattern {
        let cells = self.parts.cells(generation as i64 - self.proved_at as i64);
        pattern_of(cells).translated(self.origin.x.clone(), self.origin.y.clone())
    }

    /// Narrows the search by the world at `now`, and says whether that was still too early.
    pub fn observe(&mut self, world: &World, now: u64) -> bool {
        let (parts, time) = (&self.parts, now as i64 - self.proved_at as i64);
        let is_settled = world.population() == parts.population(time).into()
            && parts.automaton.cells(&world.pattern(), &self.origin) == Some(parts.cells(time));
        if is_settled {
            self.latest = now;
        } else {
            self.earliest = now + 1;
        }
        !is_settled
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_population_that_scatters_may_repeat_and_one_that_rises_may_not() {
        let may_repeat = |populations: [u64; 8]| {
            SettlingDetector { samples: (0..).zip(populations).collect(), ..Default::default() }.may_repeat()
        };
        assert!(may_repeat([1900, 2300, 1800, 2100, 2000, 2400, 1700, 2200]));
        assert!(!may_repeat([100, 130, 150, 180, 190, 230, 260, 280]));
    }
}
