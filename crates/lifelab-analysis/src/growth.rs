//! Guns, puffers and other patterns that seem to grow for ever. Nothing here is a proof.

use lifelab_engines::{Options, World};
use lifelab_jobs::drive;
use lifelab_model::Snapshot;
use num_bigint::{BigInt, BigUint};

use super::{
    divisors::divisors,
    objects::{Catalogue, Object, parts_of},
    parts::{Automaton, Cell, Limits, Parts},
};

/// How a population seems to grow: it followed this law for several periods, and the law also gave the exact
/// population at the end of the run.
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

/// The generations that a pattern gets to start growing steadily, and the generations that are then counted.
const TRIALS: [(u64, u64); 3] = [(256, 512), (1024, 2048), (8192, 8192)];

/// Counting one block for one generation is the unit. A cheap trial is always made, and an expensive one never.
const CHEAP: u64 = 1 << 14;
const EXPENSIVE: u64 = 1 << 22;

const MOST_MEMORY: u64 = 1 << 28;

/// The most work that goes into finding the objects of one generation.
const MOST_WORK: u64 = 1 << 22;

/// Where products are in doubt, an object must still be on its course this long after it was seen.
const SURVIVAL: u64 = 1024;

impl Growth {
    /// The growth that leads from `start` to `end`.
    pub(super) fn find(start: &Snapshot, end: &World, limits: &Limits) -> Option<Self> {
        let elapsed = end.generation() - &start.generation;
        // The world that was watched still has its half of the cap.
        let memory = end.options().memory.map_or(MOST_MEMORY, |cap| MOST_MEMORY.min(cap / 2));
        let replay =
            Replay { options: Options { engine: None, memory: Some(memory), ..end.options() }, limits };
        let mut world = replay.world(start)?;
        let mut now = 0;
        for (warm_up, window) in TRIALS {
            let is_affordable = |world: &World| {
                let cost = world.pattern().block_count().saturating_mul(window);
                elapsed >= warm_up.into()
                    && (cost <= CHEAP || cost <= EXPENSIVE && elapsed >= (4 * (warm_up + window)).into())
            };
            is_affordable(&world).then(|| replay.step(&mut world, warm_up - now))??;
            let first = is_affordable(&world).then(|| world.snapshot())?;
            let mut count = |_| {
                let population = i64::try_from(world.population()).ok()?;
                replay.step(&mut world, 1).map(|()| population)
            };
            let populations = (0..window).map(&mut count).collect::<Option<Vec<_>>>()?;
            now = warm_up + window;
            let law = Law::fitting(&populations)
                .filter(|law| law.after(&(&elapsed - warm_up)) == end.population().into());
            if let Some(law) = law {
                drop(world);
                return law.growth(&first, replay);
            }
        }
        None
    }
}

/// Whether populations, taken at equal intervals, rise by a linear or quadratic law.
pub(super) fn grows_steadily(populations: &[i64]) -> bool {
    Law::fitting(populations).is_some_and(|law| law.difference(1, 0) > 0)
}

/// A population that is a polynomial in time, if it is only looked at once a period.
struct Law<'a> {
    populations: &'a [i64],
    period: usize,
    is_quadratic: bool,
}

impl<'a> Law<'a> {
    fn fitting(populations: &'a [i64]) -> Option<Self> {
        [(false, 2), (true, 3)].into_iter().find_map(|(is_quadratic, order)| {
            (1..=populations.len() / (order + 2))
                .map(|period| Self { populations, period, is_quadratic })
                .find(|law| {
                    (0..populations.len() - order * law.period).all(|time| law.difference(order, time) == 0)
                })
        })
    }

    fn difference(&self, order: usize, time: usize) -> i64 {
        match order.checked_sub(1) {
            None => self.populations[time],
            Some(lower) => self.difference(lower, time + self.period) - self.difference(lower, time),
        }
    }

    fn after(&self, generations: &BigUint) -> BigInt {
        let (laps, phase) = (BigInt::from(generations / self.period), generations % self.period);
        let difference = |order| self.difference(order, usize::try_from(&phase).unwrap_or(0));
        &laps * (&laps - 1) / 2 * difference(2) + laps * difference(1) + difference(0)
    }

    /// `first` is the world at the first of the populations.
    fn growth(&self, first: &Snapshot, replay: Replay) -> Option<Growth> {
        let period = self.period as u64;
        let gain = (0..self.period).map(|time| self.difference(1, time)).sum::<i64>() as f64 / period as f64;
        if gain <= 0.0 {
            return None;
        }
        if self.is_quadratic {
            return Some(Growth { period, cells: None, source: None, products: Vec::new() });
        }
        let (mut products, unsettled) = products(first, 4 * period, 4.0 * gain, replay)?;
        // In its own period, a source makes whole objects.
        let mut periods = divisors(4 * period);
        periods.retain(|own| products.iter().all(|object| (object.count * own).is_multiple_of(4 * period)));
        let source = source(first, &unsettled, periods, replay);
        products.iter_mut().for_each(|object| object.count = 0);
        let own_period = source.map_or(period, |(period, _)| period);
        let cells = Some(gain * own_period as f64 / period as f64);
        Some(Growth { period: own_period, cells, source: source.map(|(_, by)| by.into()), products })
    }
}

/// Running copies of the world, within its cap on memory and until the caller asks to stop.
#[derive(Clone, Copy)]
struct Replay<'a> {
    options: Options,
    limits: &'a Limits<'a>,
}

impl Replay<'_> {
    fn world(&self, start: &Snapshot) -> Option<World> {
        World::new(start.clone(), self.options).ok()
    }

    fn step(&self, world: &mut World, generations: u64) -> Option<()> {
        let target = world.generation() + generations;
        drive(self.limits.monitor, |budget| world.advance(&target, budget)).ok()
    }

    fn after(&self, start: &Snapshot, generations: u64) -> Option<Snapshot> {
        let mut world = self.world(start)?;
        self.step(&mut world, generations).map(|()| world.snapshot())
    }
}

/// The objects of which there are more after `time` generations, in which the population gains `gain` cells on
/// average. Also the cells of `first` that do not even recur alone.
fn products(first: &Snapshot, time: u64, gain: f64, replay: Replay) -> Option<(Vec<Object>, Vec<Cell>)> {
    let later = replay.after(first, time)?;
    let find = |state, work| parts_of(state, time as i64, work, replay.limits);
    let explains_gain = |[before, after]: &[Parts; 2]| {
        (after.mean_population() - before.mean_population() - gain).abs() <= gain / 64.0
    };
    let work = 48 * u64::try_from(first.pattern.population()).ok()? + (1 << 15);
    let mut parts = [find(first, work)?, find(&later, work)?];
    // That finds the usual products. If they do not explain the gain, they may be pieces of something larger.
    if !explains_gain(&parts) {
        let ends = [replay.after(first, SURVIVAL.max(time))?, replay.after(&later, SURVIVAL.max(time))?];
        let lasting = |[before, after]: [Parts; 2]| {
            Some([lasting(before, first, &ends[0])?, lasting(after, &later, &ends[1])?])
        };
        let more = find(first, MOST_WORK).filter(|more| more.rest.len() < parts[0].rest.len());
        let thorough = more.and_then(|more| lasting([more, find(&later, MOST_WORK)?]));
        parts = thorough.filter(explains_gain).or_else(|| lasting(parts))?;
    }
    let mut catalogue = Catalogue::new(&first.rule, replay.limits);
    let [old, mut products] = parts.each_ref().map(|parts| catalogue.separation(parts).objects);
    for object in &mut products {
        let old = old.iter().find(|old| old.apgcode == object.apgcode);
        object.count = object.count.saturating_sub(old.map_or(0, |old| old.count));
    }
    products.retain(|object| object.count > 0);
    let [Parts { rest, .. }, _] = parts;
    Some((products, rest))
}

/// The parts of `start` that are where their orbits lead in the later state `end`. Others, such as the blocks that
/// come and go inside a Cordership, are left out.
fn lasting(mut parts: Parts, start: &Snapshot, end: &Snapshot) -> Option<Parts> {
    let cells = parts.automaton.cells(&end.pattern, &Automaton::origin(start)?)?;
    let time = i64::try_from(&end.generation - &start.generation).ok()?;
    parts.orbits.retain(|orbit| orbit.cells(time).all(|cell| cells.binary_search(&cell).is_ok()));
    Some(parts)
}

/// The last of `periods` with which the cells that belong to no object come back, and where to. It need not be the
/// population's: mirrored halves of a cycle have the same population, and debris adds periods of its own.
fn source(first: &Snapshot, rest: &[Cell], mut periods: Vec<u64>, replay: Replay) -> Option<(u64, [i64; 2])> {
    let (automaton, origin, anchor) = (Automaton::of(first), Automaton::origin(first)?, rest.first()?);
    let holds = |cells: &[Cell], by| rest.iter().all(|cell| cells.binary_search(&cell.moved(by)).is_ok());
    let (mut world, mut now) = (replay.world(first)?, 0);
    periods.retain(|period| period.is_multiple_of(first.rule.time_period()));
    periods.into_iter().rev().find_map(|period| {
        replay.step(&mut world, period - std::mem::replace(&mut now, period))?;
        let cells = automaton.cells(&world.pattern(), &origin)?;
        let is_in_range =
            |by: &[i64; 2]| (0..2).all(|axis| by[axis].abs() <= automaton.reach()[axis] * period as i64);
        let moves = cells.iter().map(|cell| [cell.x - anchor.x, cell.y - anchor.y]);
        let moves = moves.filter(|by| is_in_range(by) && automaton.allows(*by) && holds(&cells, *by));
        let by = moves.min_by_key(|by| by[0].abs() + by[1].abs())?;
        let twice = automaton.cells(&replay.after(&world.snapshot(), period)?.pattern, &origin)?;
        holds(&twice, by.map(|distance| 2 * distance)).then_some((period, by))
    })
}
