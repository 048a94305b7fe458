//! Proving that a world grows for ever.
//!
//! Its cells are split into a *source* and some *leftovers*, which are still lifes, oscillators and spaceships. Run alone for a
//! period, the source must become itself again, perhaps moved, together with some such *products*. If no leftover and no
//! product ever comes within reach of the source or of another, the same then happens in every period. There are endlessly many
//! pairs to check, but all move at steady speeds, so the few that come close can be listed.

use std::ops::RangeInclusive;

use hashbrown::HashSet;
use lifelab_engines::{Viewport, World};
use lifelab_model::{Pattern, Point, Snapshot};

use super::{Growth, replay::Replay};
use crate::{
    divisors::divisors,
    objects::Catalogue,
    parts::{Automaton, Bounds, Cell, Orbit, Parts, Work, meeting, without_clusters},
};

const MOST_CELLS: u64 = 1 << 18;
/// So that the sums of [`laps_near`] fit.
const MOST_SIDE_BITS: u64 = 40;
const LONGEST_PRODUCT_PERIOD: i64 = 1 << 10;
const MOST_WORK: u64 = 1 << 22;

/// A source that was seen to recur.
pub struct Source {
    /// If what it makes is no set of objects, there are no products and the cells are those of one period.
    pub growth: Growth,
    /// Whether the world is proved to grow like that for ever.
    pub is_proved: bool,
    cells: Vec<Cell>,
}

/// The source of a world, with the first of these periods that serves.
pub fn find_source(state: &Snapshot, periods: &[u64], replay: Replay) -> Option<Source> {
    let population = u64::try_from(state.pattern.population()).ok().filter(|&cells| cells <= MOST_CELLS)?;
    let bounds = state.pattern.bounding_box()?;
    (bounds.width.bits().max(bounds.height.bits()) <= MOST_SIDE_BITS)
        .then(|| replay.limits.make_room(population))??;
    let automaton = Automaton::of(state);
    let cells = automaton.cells(&state.pattern, &Automaton::origin(state)?)?;
    let active = active_cells(&automaton, &cells, replay);
    let mut world = replay.world(&automaton.snapshot(&cells, 0))?;
    let mut now = 0;
    let mut first = None;
    for &period in periods.iter().filter(|period| period.is_multiple_of(state.rule.time_period())) {
        replay.step(&mut world, period - std::mem::replace(&mut now, period))?;
        let later = listed(&automaton, &world.pattern())?;
        let cycle = |period: u64, shift| Cycle {
            automaton: &automaton,
            period: period as i64,
            shift,
            cells: &cells,
            active: &active,
            replay,
        };
        let shifts = likely_shifts(&automaton, &active, &later, period as i64);
        let Some((shift, source)) =
            shifts.into_iter().find_map(|shift| Some((shift, cycle(period, shift).examine(&cells, &later)?)))
        else {
            continue;
        };
        // A gun may have an oscillator beside it, with which it only recurs later.
        if !source.is_proved && shift == [0; 2] {
            first = first.or(Some(source));
            continue;
        }
        return source.is_proved.then(|| cycle(period, shift).shorter(&source)).flatten().or(Some(source));
    }
    first
}

/// The cells of a later state, unless it has exploded.
fn listed(automaton: &Automaton, pattern: &Pattern) -> Option<Vec<Cell>> {
    (pattern.population() <= (2 * MOST_CELLS).into()).then(|| automaton.cells(pattern, &Point::default()))?
}

/// Cells that are likely to belong to the source: those in no common object. In a quiet moment, those of spaceships serve.
fn active_cells(automaton: &Automaton, cells: &[Cell], replay: Replay) -> Vec<Cell> {
    let work = &mut replay.limits.work(16 * cells.len() as u64 + 1024);
    let Parts { rest, orbits, .. } = Parts::find(automaton.clone(), cells.to_vec(), 8, work);
    if rest.is_empty() {
        orbits.iter().filter(|orbit| orbit.moves()).flat_map(|orbit| orbit.cells(0)).collect()
    } else {
        rest
    }
}

/// The two best shifts among those that take most of a sample of the `active` cells to `later` ones.
fn likely_shifts(automaton: &Automaton, active: &[Cell], later: &[Cell], period: i64) -> Vec<[i64; 2]> {
    let (sample, present) =
        (Vec::from_iter(active.iter().step_by(active.len() / 32 + 1)), HashSet::<&Cell>::from_iter(later));
    let (mut shifts, most_misses) = (Vec::new(), sample.len() / 4);
    for anchor in sample.iter().step_by(sample.len() / 3 + 1) {
        for shift in later.iter().map(|cell| [cell.x - anchor.x, cell.y - anchor.y]) {
            if (0..2).all(|axis| shift[axis].abs() <= automaton.reach()[axis] * period)
                && automaton.allows(shift)
            {
                let misses = sample
                    .iter()
                    .filter(|cell| !present.contains(&cell.moved(shift)))
                    .take(most_misses + 1)
                    .count();
                shifts.extend((misses <= most_misses).then_some((
                    misses,
                    shift[0].abs() + shift[1].abs(),
                    shift,
                )));
            }
        }
    }
    shifts.sort_unstable();
    shifts.dedup();
    shifts.into_iter().take(2).map(|(.., shift)| shift).collect()
}

/// How a source is claimed to recur.
struct Cycle<'a> {
    automaton: &'a Automaton,
    period: i64,
    shift: [i64; 2],
    /// The whole world, and the [active](active_cells) part of it.
    cells: &'a [Cell],
    active: &'a [Cell],
    replay: Replay<'a>,
}

impl Cycle<'_> {
    /// Looks for the source among some of the world's cells. `later` is what those become in a period.
    fn examine(&self, some: &[Cell], later: &[Cell]) -> Option<Source> {
        let (source, made) = self.source_among(some, later)?;
        let is_in_source = |cell: &&Cell| source.binary_search(cell).is_ok();
        (2 * self.active.iter().filter(is_in_source).count() > self.active.len() && !made.is_empty())
            .then_some(())?;
        let (period, shift) = (self.period as u64, Some(self.shift.into()));
        let mut growth =
            Growth { period, cells: Some(made.len() as f64), source: shift, products: Vec::new() };
        let Some(products) = self.objects(made.clone()) else {
            // A wick is all of a piece with what stretches it.
            let moved = Vec::from_iter(source.iter().map(|cell| cell.moved(self.shift)));
            let is_wick = self.shift != [0; 2]
                && without_clusters(moved, made, self.automaton.gap()).len() < source.len();
            return is_wick.then_some(Source { growth, is_proved: false, cells: source });
        };
        growth.products =
            Catalogue::new(&self.automaton.rule, self.replay.limits).separation(&products).objects;
        growth.products.iter_mut().for_each(|object| object.count = 0);
        growth.cells = Some(products.mean_population());
        let leftovers = self.objects(self.cells.iter().filter(|cell| !is_in_source(cell)).copied().collect());
        let is_proved =
            leftovers.and_then(|leftovers| self.keep_apart(&source, &products, leftovers)).is_some();
        Some(Source { growth, is_proved, cells: source })
    }

    /// The same proof for the least period, if that is shorter. Among leftovers, it may have been missed.
    fn shorter(&self, source: &Source) -> Option<Source> {
        let (mut world, mut now) = (self.replay.world(&self.automaton.snapshot(&source.cells, 0))?, 0);
        let active =
            Vec::from_iter(self.active.iter().filter(|cell| source.cells.binary_search(cell).is_ok()));
        divisors(self.period as u64).into_iter().skip(1).rev().find_map(|period| {
            let times = self.period / period as i64;
            let shift = self.shift.map(|by| by / times);
            let is_possible = shift.map(|by| by * times) == self.shift && self.automaton.allows(shift);
            (is_possible && period.is_multiple_of(self.automaton.rule.time_period())).then_some(())?;
            self.replay.step(&mut world, period - std::mem::replace(&mut now, period))?;
            let later = listed(self.automaton, &world.pattern())?;
            let back = active.iter().filter(|cell| later.binary_search(&cell.moved(shift)).is_ok()).count();
            let cycle =
                (4 * back >= 3 * active.len()).then_some(Cycle { period: period as i64, shift, ..*self })?;
            cycle.examine(&source.cells, &later).filter(|other| other.is_proved)
        })
    }

    fn after_period(&self, cells: &[Cell]) -> Option<Vec<Cell>> {
        let end = self.replay.after(&self.automaton.snapshot(cells, 0), self.period as u64)?;
        listed(self.automaton, &end.pattern)
    }

    /// `None` unless no leftover or product ever comes near the source or another.
    fn keep_apart(&self, source: &[Cell], products: &Parts, leftovers: Parts) -> Option<()> {
        // Every period is like the first, so the products of one stand for all: here they are made at time 0.
        let first_products = products.orbits.iter().map(|orbit| orbit.placed(self.shift.map(|by| -by), 0));
        let (older, work) = (
            Vec::from_iter(first_products.chain(leftovers.orbits)),
            &mut self.replay.limits.work(MOST_WORK + 4096 * self.period as u64),
        );
        older.iter().try_for_each(|old| {
            products.orbits.iter().try_for_each(|new| self.misses_products(old, new, work))
        })?;
        self.miss_source(&older, source, work)
    }

    /// The cells that come back when they are run alone, and the others that they have made by then.
    fn source_among(&self, cells: &[Cell], later: &[Cell]) -> Option<(Vec<Cell>, Vec<Cell>)> {
        const MOST_ROUNDS: usize = 6;
        let (mut source, mut later) = (cells.to_vec(), later.to_vec());
        for _ in 0..MOST_ROUNDS {
            let lost = Vec::from_iter(
                source.iter().filter(|cell| later.binary_search(&cell.moved(self.shift)).is_err()).copied(),
            );
            if lost.is_empty() {
                later.retain(|cell| source.binary_search(&cell.moved(self.shift.map(|by| -by))).is_err());
                return Some((source, later));
            }
            source = without_clusters(source, lost, self.automaton.gap());
            later = self.after_period(&source)?;
        }
        None
    }

    /// Some cells as objects that never disturb each other, if that is what they are.
    fn objects(&self, cells: Vec<Cell>) -> Option<Parts> {
        let mut work = self.replay.limits.work((600 * cells.len() as u64 + (1 << 12)).min(MOST_WORK / 8));
        let parts = Parts::find(self.automaton.clone(), cells.clone(), LONGEST_PRODUCT_PERIOD, &mut work);
        // The pieces of a Cordership are slow to bring together.
        let as_one = || {
            let work =
                &mut self.replay.limits.work((300 * (cells.len() + Work::STEP) as u64).min(MOST_WORK / 2));
            let whole = self.automaton.orbit(&cells, LONGEST_PRODUCT_PERIOD as usize, work)?;
            let orbits = self.automaton.independent_parts(&whole, work)?;
            Some(Parts { automaton: self.automaton.clone(), orbits, rest: Vec::new(), is_whole: true })
        };
        Some(parts).filter(|parts| parts.is_whole).or_else(as_one)
    }

    /// How far an orbit falls behind the source in one of the source's periods, times the orbit's own period.
    fn drift(&self, orbit: &Orbit) -> [i128; 2] {
        [0, 1].map(|axis| {
            i128::from(self.shift[axis] * orbit.period() - orbit.displacement()[axis] * self.period)
        })
    }

    /// An orbit as the source sees it so many periods on, when time and place are counted afresh.
    fn after_laps(&self, orbit: &Orbit, laps: i64) -> Orbit {
        orbit.placed(self.shift.map(|by| -laps * by), -laps * self.period)
    }

    /// `None` unless `old` keeps clear of every later copy of a product. `new` is the one made in the first period.
    fn misses_products(&self, old: &Orbit, new: &Orbit, work: &mut Work) -> Option<()> {
        let (old, gap) = (old.placed([0; 2], -self.period), self.automaton.gap());
        let passing = [0, 1].map(|axis| {
            i128::from(new.displacement()[axis] * old.period() - old.displacement()[axis] * new.period())
        });
        work.spend(1)?;
        for laps in
            laps_near([old.envelope(0), new.envelope(0)], gap, old.period(), self.drift(&old), passing)?
        {
            let old = self.after_laps(&old, laps);
            work.spend(1)?;
            if let Some(times) = old.encounter(new, gap) {
                meeting([&old, new], times, gap, work)?.is_none().then_some(())?;
            }
        }
        Some(())
    }

    /// `None` unless some orbits keep clear of the source for ever.
    fn miss_source(&self, orbits: &[Orbit], source: &[Cell], work: &mut Work) -> Option<()> {
        /// Those that cannot come near are left out for this many generations at a time.
        const SIFTING: i64 = 64;
        let (gap, reach) = (self.automaton.gap(), self.automaton.reach());
        let (farthest, mut passers) =
            (Bounds::of(source).widened(reach.map(|reach| reach * self.period)), Vec::new());
        for orbit in orbits {
            let path = orbit.envelope(0).joined(orbit.envelope(self.period));
            for laps in laps_near([path, farthest], gap, orbit.period(), self.drift(orbit), [0; 2])? {
                work.spend(self.period as usize / 256 + 1)?;
                passers.push(self.after_laps(orbit, laps));
            }
        }
        let mut world = self.replay.world(&self.automaton.snapshot(source, 0))?;
        // A world's bounding box leaves out what its population does.
        let (walls, mut close) =
            (Bounds::of(source.iter().filter(|cell| !self.automaton.counts(cell))), Vec::new());
        for time in 0..self.period {
            let bounds = Bounds::of_rect(&world.bounding_box()?)?.joined(walls);
            if time % SIFTING == 0 {
                let soon = bounds.widened(reach.map(|reach| reach * SIFTING));
                let may_be_near = |orbit: &&Orbit| {
                    orbit.envelope(time).joined(orbit.envelope(time + SIFTING)).is_near(&soon, gap)
                };
                close = passers.iter().filter(may_be_near).collect();
            }
            for orbit in close.iter().filter(|orbit| orbit.bounds(time).is_near(&bounds, gap)) {
                work.spend(Work::STEP + orbit.cells(time).len())?;
                (!is_near(&world, orbit, time, gap)?).then_some(())?;
            }
            self.replay.step(&mut world, 1)?;
        }
        Some(())
    }
}

/// Whether a world has a cell within `gap` of one of an orbit's. `None` if the orbit is too large to tell.
fn is_near(world: &World, orbit: &Orbit, time: i64, gap: [i64; 2]) -> Option<bool> {
    let Bounds([[left, right], [top, bottom]]) = orbit.bounds(time).widened(gap);
    let [width, height] = [right - left, bottom - top].map(|span| span as usize + 1);
    (width.max(height) <= 1 << 10).then_some(())?;
    let seen = world.draw(&Viewport { corner: Point::new(left, top), width, height, zoom: 0 });
    Some(orbit.cells(time).any(|cell| {
        let first = |y: i64| (y - top) as usize * width + (cell.x - gap[0] - left) as usize;
        (cell.y - gap[1]..=cell.y + gap[1])
            .any(|y| seen[first(y)..][..=2 * gap[0] as usize].iter().any(|&state| state != 0))
    }))
}

/// The numbers of laps, from 0 up, after which the second box can come within `gap` of the first. In each lap it moves by
/// `drift / scale`, and afterwards it goes any distance in the direction `passing`. `None` if there is no end to them.
///
/// These are linear inequalities in the laps and the distance, and pairs of them are added so that the distance drops out.
fn laps_near(
    [ours, theirs]: [Bounds; 2],
    gap: [i64; 2],
    scale: i64,
    drift: [i128; 2],
    passing: [i128; 2],
) -> Option<RangeInclusive<i64>> {
    // Each says that a × laps + b × distance ≤ c.
    let mut limits = vec![[0, -1, 0]];
    for axis in 0..2 {
        let ([first, last], [other_first, other_last]) = (ours.0[axis], theirs.0[axis]);
        let [least, most] = [first - other_last - gap[axis], last - other_first + gap[axis]]
            .map(|end| i128::from(end) * i128::from(scale));
        limits.extend([[drift[axis], passing[axis], most], [-drift[axis], -passing[axis], -least]]);
    }
    let (mut first, mut last) = (0, i128::MAX);
    for &[a, b, c] in limits.iter().filter(|limit| limit[1] >= 0) {
        let opposed = limits.iter().filter(|other| b > 0 && other[1] < 0);
        let sums = opposed
            .map(|&[other_a, other_b, other_c]| [other_a * b - a * other_b, other_c * b - c * other_b]);
        for [a, c] in sums.chain((b == 0).then_some([a, c])) {
            match a.signum() {
                1 => last = last.min(c.div_euclid(a)),
                -1 => first = first.max(-c.div_euclid(-a)),
                _ => last = if c < 0 { last.min(-1) } else { last },
            }
        }
    }
    let (first, last) = if first > last { (1, 0) } else { (first, last) };
    (last < 1 << MOST_SIDE_BITS).then_some(first as i64..=last as i64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_lap_in_which_two_boxes_can_meet_is_listed() {
        let mut seed = 1u64;
        let mut draw = |most: i64| {
            seed = seed.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
            (seed >> 40) as i64 % (2 * most + 1) - most
        };
        let (ours, mut bounded_meetings) = (Bounds([[0, 3]; 2]), 0);
        for _ in 0..3000 {
            let (theirs, drift, passing) =
                (ours.moved([draw(30), draw(30)]), [draw(4), draw(4)], [draw(1), draw(1)]);
            let meets = |&laps: &i64| {
                (0..200).any(|way| {
                    theirs
                        .moved([0, 1].map(|axis| laps * drift[axis] + way * passing[axis]))
                        .is_near(&ours, [2; 2])
                })
            };
            if let Some(listed) =
                laps_near([ours, theirs], [2; 2], 1, drift.map(i128::from), passing.map(i128::from))
            {
                let met = Vec::from_iter((0..40).filter(meets));
                assert!(met.iter().all(|laps| listed.contains(laps)), "{theirs:?} {drift:?} {passing:?}");
                bounded_meetings += usize::from(!met.is_empty());
            }
        }
        assert!(bounded_meetings > 300);
    }
}
