//! Finding out whether the present state has occurred before, without visiting the generations in between.
//!
//! If it occurred some time ago and has moved by some shift since, then each of its cells, moved back by that shift, had its
//! present state at that time. A few cells serve as *witnesses*. For a box of shifts, each witness in turn is asked when it
//! last [had its state](super::history) anywhere in the matching area, which rules out all later times. A box in which they
//! agree on a time is split, until it is a single shift. The outermost cells rule out most boxes at once, and cells that have
//! changed rule out most times.

use std::{cmp::Reverse, collections::BinaryHeap, ops::RangeInclusive};

use lifelab_model::{Budget, Point, orbit::Bounds, pattern::Outline};

use super::{
    HashLife,
    history::{Absences, Question},
    lookup::Halt,
    store::{BLOCK_LEVEL, Square},
    table::EMPTY,
    walk::Walker,
    witnesses::{Sample, Witness},
};
use crate::{engine::Repeat, runtime::memory::OutOfMemory};

/// A search that is under way.
pub struct Search {
    witnesses: Vec<Witness>,
    cases: BinaryHeap<Case>,
    absences: Absences,
}

/// Some shifts that are not yet ruled out, at any time up to `until`. The latest case is taken first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Case {
    until: i64,
    /// How many witnesses in a row have agreed on that time, and how many have been asked in all.
    agreed: usize,
    asked: usize,
    shifts: [[i64; 2]; 2],
}

impl Search {
    /// A box of several shifts is only put to the four outermost cells and a few others.
    const FIRST_WITNESSES: usize = 6;
    /// Witnesses are taken from this many of the latest states.
    const STATES: usize = 12;

    fn run(&mut self, engine: &HashLife, walker: &mut Walker<'_>) -> Result<Repeat, Halt> {
        let (reach, time_period) =
            (engine.kernel.reach() as i64, engine.store.setup.rule.time_period() as i64);
        let span = engine.history.span();
        while let Some(&case) = self.cases.peek() {
            let Case { until, agreed, asked, shifts } = case;
            let is_single = shifts.iter().all(|[least, most]| least == most);
            let count = if is_single { self.witnesses.len() } else { Self::FIRST_WITNESSES };
            if agreed == count && is_single {
                return Ok(Repeat::Likely(until.unsigned_abs()));
            } else if agreed == count {
                self.cases.pop();
                self.cases.extend(halves(shifts).map(|shifts| {
                    let distance = shifts.map(|[least, most]| least.max(-most)).into_iter().fold(0, i64::max);
                    Case { until: until.min(-distance / reach), agreed: 0, asked: 0, shifts }
                }));
                continue;
            }
            let Witness { cell, state } = self.witnesses[asked % count];
            let area =
                Bounds([0, 1].map(|axis| [cell[axis] - shifts[axis][1], cell[axis] - shifts[axis][0]]));
            // Another case may hold a later repeat, so this one is not taken much further back at once.
            let since = (until + until / 2).min(until - 4096);
            let last = walker.last_time(
                &engine.history,
                Question { area, state, since, until },
                &mut self.absences,
            )?;
            walker.has_progressed = true;
            self.cases.pop();
            let next = match last {
                Some(last) => {
                    let agreed =
                        if last == until { agreed + 1 } else { usize::from(last % time_period == 0) };
                    Case { until: last, agreed, asked: asked + 1, shifts }
                }
                None => Case { until: since - 1, agreed: 0, ..case },
            };
            let until = next.until - next.until.rem_euclid(time_period);
            self.cases.extend((until >= -span).then_some(Case { until, ..next }));
        }
        Ok(Repeat::Never)
    }
}

/// A box of shifts in two parts. Small shifts are split off first, since the others are ruled out without a close look, and
/// then no shift at all, which is the likeliest.
fn halves(shifts: [[i64; 2]; 2]) -> [[[i64; 2]; 2]; 2] {
    const SMALL: i64 = 96;
    let urgency = |axis: usize| {
        let [least, most] = shifts[axis];
        let has_zero = least < most && least <= 0 && 0 <= most;
        (has_zero && most.max(-least) > SMALL, has_zero, most - least)
    };
    let axis = usize::from(urgency(1) > urgency(0));
    let last_of_lower = |least: i64, most: i64| match least {
        0 => 0,
        _ if most >= 4 * least => least << ((most / least).ilog2() / 2),
        _ => least.midpoint(most),
    };
    let last = match shifts[axis] {
        [least, most] if least < -SMALL && most >= 0 => -SMALL - 1,
        [least, most] if least <= 0 && most > SMALL => SMALL,
        [least, most] if least >= 0 => last_of_lower(least, most),
        [least, most] if most <= 0 => -last_of_lower(-most, -least) - 1,
        _ => -1,
    };
    let [mut lower, mut upper] = [shifts; 2];
    (lower[axis][1], upper[axis][0]) = (last, last + 1);
    [lower, upper]
}

impl HashLife {
    /// See [`World::look_back`](crate::World::look_back).
    pub fn look_back(&mut self, beyond: u64, budget: &mut Budget) -> Result<Option<Repeat>, OutOfMemory> {
        if self.root.id == EMPTY {
            return Ok(Some(Repeat::Likely(self.store.setup.rule.time_period())));
        }
        while !self.history.jumps.is_empty() {
            let mut search = self.search.take().map_or_else(|| self.new_search(beyond as i64), Ok)?;
            if !self.store.rebuild_indices(budget) {
                self.search = Some(search);
                return Ok(None);
            }
            let task = self.task(self.history.jumps[0].jump, 1, budget.left());
            let mut walker = Walker::new(&task, 0);
            let ending = search.run(self, &mut walker);
            budget.spend(walker.work);
            self.store.cursors[0] = walker.lookup.cursors;
            self.search = ending.is_err().then_some(search);
            match ending {
                Ok(repeat) => return Ok(Some(repeat)),
                Err(Halt::Paused) => return Ok(None),
                Err(Halt::Full) => self.make_room(1024)?,
            }
        }
        Ok(Some(Repeat::Never))
    }

    /// See [`World::changed_cells`](crate::World::changed_cells).
    pub fn changed_cells(
        &mut self,
        ages: RangeInclusive<u64>,
        budget: &mut Budget,
    ) -> Option<Vec<([i64; 2], bool)>> {
        let [until, since] = [ages.start(), ages.end()].map(|&age| -(age as i64));
        self.make_room(1 << 14).ok()?;
        let (first, half) = (self.history.jumps.first()?, 1i64 << (self.root.level - 1));
        let centre = self
            .corner
            .offset(half, half)
            .relative_to(&Point::default())
            .filter(|(x, y)| x.unsigned_abs().max(y.unsigned_abs()) < 1 << 56)?;
        let (area, jump) = (self.bounds_of(first.root), first.jump);
        // The periods of most oscillators divide 60, and then they do not count among the differences.
        let samples = self.history.jumps.iter().rev().take(Search::STATES).scan(0, |age, past| {
            *age += 1u64 << past.jump.exponent;
            Some(Sample { area, ..self.sample(past.root, if *age % 60 == 0 { 64 } else { 4 }) })
        });
        let witnesses = self.witnesses(samples.collect()).ok()?;
        self.store.finish_indices();
        let (task, mut absences) = (self.task(jump, 1, budget.left()), Absences::new());
        let mut walker = Walker::new(&task, 0);
        let is_remembered = self.history.span() >= -since;
        let cells = Vec::from_iter(witnesses.into_iter().filter(|witness| witness.state != 0).map(
            |Witness { cell, state }| {
                let question = Question { area: Bounds(cell.map(|at| [at; 2])), state, since, until };
                let is_new =
                    is_remembered && walker.last_time(&self.history, question, &mut absences) == Ok(None);
                ([centre.0 + cell[0], centre.1 + cell[1]], is_new)
            },
        ));
        budget.spend(walker.work);
        self.store.cursors[0] = walker.lookup.cursors;
        Some(cells)
    }

    fn new_search(&mut self, beyond: i64) -> Result<Search, OutOfMemory> {
        let (nothing, bounds) = (Square { id: EMPTY, ..self.root }, self.bounds_of(self.root));
        let edges = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(axis, end)| {
            let mut area = Bounds::ALL;
            area.0[axis] = [bounds.0[axis][end]; 2];
            Sample { area, ..self.sample(nothing, 1) }
        });
        // A state that was found to differ after a likely period has its oscillators in phase, so all its differences tell.
        let in_phase = self.history.futures.iter().map(|&future| self.sample(future, 6));
        let recent =
            self.history.jumps.iter().rev().take(Search::STATES).map(|past| self.sample(past.root, 2));
        // What changed long ago and is still now, such as the high bit of a counter, rules out most.
        let mut longest = Vec::from_iter(&self.history.jumps);
        longest.sort_by_key(|past| Reverse(past.jump.exponent));
        let latest = self.history.jumps[self.history.jumps.len() - 1].root;
        let old = longest.iter().take(4).flat_map(|past| {
            [self.sample(past.root, 4), Sample { unchanged_since: latest, ..self.sample(past.root, 4) }]
        });
        let samples = edges
            .into_iter()
            .chain([self.sample(nothing, 8)])
            .chain(in_phase)
            .chain(old)
            .chain(recent)
            .collect();
        let witnesses = self.witnesses(samples)?;
        let farthest = self.history.span() * self.kernel.reach() as i64;
        let until = -beyond - (self.store.setup.rule.time_period() as i64);
        let case = Case { until, agreed: 0, asked: 0, shifts: [[-farthest, farthest]; 2] };
        Ok(Search { witnesses, cases: [case].into(), absences: Absences::new() })
    }

    /// Counted from the square's centre.
    fn bounds_of(&self, Square { id, level }: Square) -> Bounds {
        let corner = Point::new(-1i64 << (level - 1), -1i64 << (level - 1));
        self.measure(id, level - BLOCK_LEVEL, &corner)
            .as_ref()
            .and_then(Bounds::of_rect)
            .unwrap_or(Bounds::EMPTY)
    }
}
