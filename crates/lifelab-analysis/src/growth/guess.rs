//! The source and the products of a pattern whose population follows a law. Nothing here is a proof.

use lifelab_model::Snapshot;

use super::{Growth, law::Law, replay::Replay};
use crate::{
    divisors::divisors,
    objects::{Catalogue, Object, parts_of},
    parts::{Automaton, Cell, Parts},
};

/// The most work that goes into finding the objects of one generation.
const MOST_WORK: u64 = 1 << 22;

/// Where products are in doubt, an object must still be on its course this long after it was seen.
const SURVIVAL: u64 = 1024;

/// A source is not looked for under a law with a longer period.
const LONGEST_LAW: u64 = 1 << 15;

/// `first` is the world from which the law holds.
pub fn guess(law: &Law, first: &Snapshot, replay: Replay) -> Growth {
    let (period, gain) = law.least_period();
    let bare = Growth { period, cells: gain, source: None, products: Vec::new() };
    let Some(gain) = gain.filter(|_| period <= LONGEST_LAW) else { return bare };
    let Some((mut products, unsettled)) = products(first, 4 * period, 4.0 * gain, replay) else {
        return bare;
    };
    // In its own period, a source makes whole objects.
    let mut periods = divisors(4 * period);
    periods.retain(|own| products.iter().all(|object| (object.count * own).is_multiple_of(4 * period)));
    let source = source(first, &unsettled, periods, replay).filter(|_| !products.is_empty());
    products.iter_mut().for_each(|object| object.count = 0);
    let own_period = source.map_or(period, |(period, _)| period);
    let cells = Some(gain * own_period as f64 / period as f64);
    Growth { period: own_period, cells, source: source.map(|(_, by)| by.into()), products }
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
        // What stands still, is of a new kind and outweighs the gain of a period is a wick that has got longer.
        let is_wick =
            !object.moves() && old.is_none() && object.pattern.population() > (gain as u64 / 4).into();
        object.count = if is_wick { 0 } else { object.count.saturating_sub(old.map_or(0, |old| old.count)) };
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
