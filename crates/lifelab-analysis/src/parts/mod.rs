//! Splitting a world on the plane into parts that recur alone, and proving that they never meet.
//!
//! The world is run for a few generations, and its cells are sorted into *components* that never came within
//! reach of a common cell. Each component so ran as it would alone, and one that is back in its first shape is a
//! part. Parts are then left out, unless they are going to meet or lie in the way of a component that has not
//! recurred, and the rest is run for twice as long. That brings together the pieces of a shuttle or a loop.

mod automaton;
mod clusters;
mod components;
mod grid;
mod orbits;
mod recurring;
mod split;
mod strip;
mod tracker;
mod unroll;
mod work;

use std::{collections::BinaryHeap, iter::once};

pub use automaton::{Automaton, future, world_of};
pub use clusters::clusters;
pub use components::without_clusters;
pub use grid::difference;
pub use lifelab_model::orbit::{Bounds, Cell, Orbit, pattern_of};
pub use orbits::meeting;
pub use split::{Trials, split};
pub use unroll::unroll;
pub use work::{Limits, NO_LIMITS, Work};

use lifelab_model::orbit::displacement;
use num_integer::gcd;
use orbits::encounters;
use recurring::{Findings, KnownOrbits};
use tracker::Tracker;

/// The longest period that is looked for.
pub const LONGEST_PERIOD: i64 = 1 << 14;

/// How a whole world comes back: after so many generations, moved so far right and down.
#[derive(Clone, Copy)]
pub struct Recurrence {
    pub period: u64,
    pub displacement: [i64; 2],
}

/// The least common multiple of some periods, if it fits a machine word.
pub fn common_multiple(mut periods: impl Iterator<Item = u64>) -> Option<u64> {
    periods.try_fold(1, |common, period| (common / gcd(common, period)).checked_mul(period))
}

/// Some cells at time 0, as far as they are known to consist of parts.
#[derive(Clone, Debug)]
pub struct Parts {
    pub automaton: Automaton,
    /// Each recurs alone. Unless `is_whole`, the others or the rest may disturb it.
    pub orbits: Vec<Orbit>,
    /// The cells that are in none of the parts, in order.
    pub rest: Vec<Cell>,
    /// Whether there is no rest, and no two parts ever come within reach of a common cell.
    pub is_whole: bool,
}

impl Parts {
    /// Follows no cell for more than `longest` generations.
    pub fn find(automaton: Automaton, cells: Vec<Cell>, longest: i64, work: &mut Work) -> Self {
        let mut parts = Self { automaton, orbits: Vec::new(), rest: cells, is_whole: false };
        parts.is_whole = parts.search(longest.min(LONGEST_PERIOD), work).is_some();
        parts
    }

    fn search(&mut self, longest: i64, work: &mut Work) -> Option<()> {
        const FIRST_HORIZON: i64 = 4;
        let gap = self.automaton.gap();
        let (mut awake, mut horizon) = (self.rest.clone(), FIRST_HORIZON);
        let automaton = &self.automaton.clone();
        let (mut last, mut known) = (None::<Tracker>, KnownOrbits::default());
        loop {
            work.affords((awake.len() / 2 + Work::STEP) * horizon as usize).then_some(())?;
            last.take_if(|tracker| tracker.first != awake);
            let mut tracker = last.or_else(|| Tracker::new(automaton, awake.clone(), work))?;
            tracker.run_to(horizon as usize, work)?;
            let unsettled = self.note_parts(&mut tracker, &mut known, work)?;
            last = Some(tracker);
            let mut wakes = vec![false; self.orbits.len()];
            let mut last_meeting = None;
            encounters(&self.orbits, gap, work, |pair @ [first, second], times, work| {
                if let Some(time) = meeting(pair.map(|index| &self.orbits[index]), times, gap, work)? {
                    (wakes[first], wakes[second], last_meeting) = (true, true, last_meeting.max(Some(time)));
                }
                Some(())
            })?;
            if unsettled.is_empty() && last_meeting.is_none() {
                return Some(());
            }
            work.spend(unsettled.len() * self.orbits.len() / 32)?;
            for (orbit, wakes) in self.orbits.iter().zip(&mut wakes) {
                let path = orbit.envelope(0).joined(orbit.envelope(horizon));
                *wakes |= unsettled.iter().any(|bounds| bounds.is_near(&path, gap));
            }
            let woken = || self.orbits.iter().zip(&wakes).filter_map(|(orbit, wakes)| wakes.then_some(orbit));
            // Parts only go back to sleep when the horizon grows, so the search cannot go in circles.
            if woken().all(|orbit| is_among(orbit, &awake)) {
                let needed = last_meeting.filter(|_| unsettled.is_empty()).unwrap_or(0).max(horizon + 1);
                (needed <= longest).then_some(())?;
                horizon = (2 * horizon).clamp(needed, longest);
                awake.clone_from(&self.rest);
            }
            let sleepers: Vec<_> = woken().filter(|orbit| !is_among(orbit, &awake)).collect();
            awake.extend(sleepers.into_iter().flat_map(|orbit| orbit.cells(0)));
            awake.sort_unstable();
        }
    }

    /// Notes the parts among the components of a run. Returns where the others went.
    fn note_parts(
        &mut self,
        tracker: &mut Tracker,
        known: &mut KnownOrbits,
        work: &mut Work,
    ) -> Option<Vec<Bounds>> {
        let Findings { found, mut loose, paths } = known.examine(tracker, work)?;
        // A part that has run into trouble still recurs alone, so it is kept until a larger one takes it in.
        let mut in_trouble = Vec::new();
        self.orbits.retain(|orbit| {
            let is_in_trouble = orbit.cells(0).all(|cell| loose.binary_search(&cell).is_ok());
            if is_in_trouble {
                in_trouble.extend(orbit.cells(0));
            }
            is_in_trouble || !is_among(orbit, &tracker.first)
        });
        in_trouble.sort_unstable();
        loose.retain(|cell| in_trouble.binary_search(cell).is_err());
        self.orbits.extend(found);
        self.rest = loose;
        Some(paths)
    }

    /// The longest period of a part.
    pub fn longest_period(&self) -> i64 {
        self.orbits.iter().map(Orbit::period).max().unwrap_or(self.automaton.time_period() as i64)
    }

    /// The generations after which every part is back in its first phase, unless that is astronomical.
    pub fn common_period(&self) -> Option<i64> {
        let periods = self.orbits.iter().map(Orbit::period).chain([self.automaton.time_period() as i64]);
        Some(common_multiple(periods.map(i64::unsigned_abs)).filter(|&common| common <= 1 << 48)? as i64)
    }

    /// The least period of parts that keep together. Where parts take each other's places, it is less than the
    /// common one.
    pub fn period(&self) -> Option<i64> {
        let (mut period, first) = (self.common_period()?, self.cells(0));
        let recurs = |time: i64| {
            time % self.automaton.time_period() as i64 == 0
                && displacement(&self.automaton.rule, first.iter().copied(), self.cells(time)).is_some()
        };
        let mut untried = period;
        for factor in 2..=self.longest_period() {
            while untried % factor == 0 {
                untried /= factor;
                period /= if recurs(period / factor) { factor } else { 1 };
            }
        }
        Some(period)
    }

    /// Whether some parts draw away from others.
    pub fn disperses(&self) -> bool {
        self.orbits.windows(2).any(|pair| pair[0].velocity() != pair[1].velocity())
    }

    /// The cells of all the parts at a time, in order.
    pub fn cells(&self, time: i64) -> Vec<Cell> {
        let mut cells: Vec<_> = self.orbits.iter().flat_map(|orbit| orbit.cells(time)).collect();
        cells.sort_unstable();
        cells
    }

    pub fn population(&self, time: i64) -> usize {
        let cells = self.orbits.iter().flat_map(|orbit| orbit.cells(time));
        cells.filter(|cell| self.automaton.counts(cell)).count()
    }

    /// The cells of the parts, on average over time.
    pub fn mean_population(&self) -> f64 {
        let cells = |orbit: &Orbit| (0..orbit.period()).map(|time| orbit.cells(time).len()).sum::<usize>();
        self.orbits.iter().map(|orbit| cells(orbit) as f64 / orbit.period() as f64).sum()
    }

    /// The first time, from `earliest` to 0, from which the parts would not have disturbed each other. From
    /// then on, a world that is once their union stays so.
    pub fn undisturbed_since(&self, earliest: i64) -> i64 {
        let gap = self.automaton.gap();
        let mut queue = BinaryHeap::new();
        encounters(&self.orbits, gap, &mut Work::new(u64::MAX), |[first, second], times, _| {
            let (from, time) = (earliest.max(*times.start()), (*times.end()).min(-1));
            queue.extend((time >= from).then_some((time, from, first, second)));
            Some(())
        });
        let mut tried = 0;
        while let Some((time, from, first, second)) = queue.pop() {
            if time < tried && self.orbits[first].is_near(&self.orbits[second], time, gap) {
                let (cells, next) = (self.cells(time), self.cells(time + 1));
                let overlap = cells.windows(2).any(|pair| (pair[0].x, pair[0].y) == (pair[1].x, pair[1].y));
                if overlap || !self.automaton.future(&cells, time).take(1).eq(once(next)) {
                    return time + 1;
                }
                tried = time;
            }
            if time > from {
                queue.push((time - 1, from, first, second));
            }
        }
        earliest
    }
}

/// Whether an orbit's cells are among some that hold either all of them or none.
fn is_among(orbit: &Orbit, cells: &[Cell]) -> bool {
    orbit.cells(0).take(1).all(|cell| cells.binary_search(&cell).is_ok())
}
