//! What a pattern that grows by no exact law seems to be. Copies of it, and of its parts, are run to find out.

use lifelab_engines::World;
use lifelab_jobs::drive;
use lifelab_model::{Budget, Monitor, Point, Progress, Rect, Snapshot, Space, pattern::Combine};

use super::{Trend, replay::Replay};
use crate::{
    Kind,
    parts::{Automaton, Bounds, Cell, Limits, future},
};

/// What is known of a pattern that has neither an outcome nor a [`Growth`](super::Growth).
#[derive(Clone, Copy, Debug, Default)]
pub struct Outlook {
    /// What it seems to be.
    pub kind: Kind,
    /// How its population rose, in the run or in a longer one.
    pub trend: Option<Trend>,
    /// For a replicator, the generations after which it is nothing but copies of itself, and how many.
    pub replication: Option<(u64, usize)>,
}

impl Outlook {
    /// `end` is the world that `start` became, and `trend` is that run's. This may take a few seconds.
    pub fn of(start: &Snapshot, end: &World, trend: Option<Trend>, monitor: &dyn Monitor) -> Self {
        let (limits, kind) = (&Limits::of(end, monitor), trend.map_or(Kind::Unknown, |trend| trend.kind()));
        let (replay, plain) = (Replay::beside(end, limits), Self { kind, trend, replication: None });
        let length =
            u64::try_from(end.generation() - &start.generation).ok().filter(|_| start.space == Space::PLANE);
        if let replication @ Some(_) = length.and_then(|length| replication(start, length, limits)) {
            return Self { kind: Kind::Replicator, replication, ..plain };
        }
        // Below this exponent, the products of a source would be dying out.
        let Some(trend) = trend.filter(|trend| trend.exponent > 0.8 && kind != Kind::QuadraticGrowth) else {
            return plain;
        };
        match quadratic_later(start, trend, replay) {
            trend @ Some(_) => Self { kind: Kind::QuadraticGrowth, trend, ..plain },
            None if trend.exponent < 1.2 => {
                Self { kind: source(start, end, replay).unwrap_or(kind), ..plain }
            }
            None => plain,
        }
    }
}

/// The first time at which a small pattern is several copies of itself, and their number. That must hold again after twice the
/// time, which it does not where the copies destroy each other.
fn replication(start: &Snapshot, length: u64, limits: &Limits) -> Option<(u64, usize)> {
    const MOST_CELLS: u64 = 1 << 10;
    const LONGEST: u64 = 512;
    (start.pattern.population() <= MOST_CELLS.into()).then_some(())?;
    let (automaton, origin) = (Automaton::of(start), Automaton::origin(start)?);
    let (first, mut counts) = (automaton.cells(&start.pattern, &origin)?, vec![None]);
    for pattern in future(start.clone()).take(length.min(LONGEST) as usize) {
        (pattern.population() <= (16 * MOST_CELLS).into() && !limits.is_cancelled()).then_some(())?;
        let (time, count) = (counts.len(), copies(&automaton, &first, &automaton.cells(&pattern, &origin)?));
        if let (Some(_), Some(count)) =
            (count, counts[time / 2].filter(|_| time % (2 * automaton.time_period()) == 0))
        {
            return Some((time as u64 / 2, count));
        }
        counts.push(count);
    }
    None
}

/// How many moved copies of `shape` some cells consist of, if there are several.
fn copies(automaton: &Automaton, shape: &[Cell], cells: &[Cell]) -> Option<usize> {
    (cells.len() > shape.len() && cells.len().is_multiple_of(shape.len())).then_some(())?;
    let mut is_left = vec![true; cells.len()];
    for (index, cell) in cells.iter().enumerate() {
        // The first cell that is left can only be the first of a copy.
        let by = [cell.x - shape[0].x, cell.y - shape[0].y];
        let is_first = is_left[index];
        let take =
            |own: &Cell| cells.binary_search(&own.moved(by)).is_ok_and(|at| std::mem::take(&mut is_left[at]));
        (!is_first || automaton.allows(by) && shape.iter().all(take)).then_some(())?;
    }
    Some(cells.len() / shape.len())
}

/// The trend of a longer run, if that is quadratic. A breeder that starts slowly looks linear for a long time.
fn quadratic_later(start: &Snapshot, trend: Trend, replay: Replay) -> Option<Trend> {
    const MOST_NANOSECONDS: u64 = 1_500_000_000;
    let (mut world, mut budget) = (replay.world(start)?, Budget::nanoseconds(MOST_NANOSECONDS));
    let mut samples = vec![(0, u64::try_from(world.population()).ok()?)];
    for time in (trend.generations.ilog2()..40).map(|power| 1u64 << power) {
        world.expect(time << 4);
        let target = &start.generation + time;
        let advance = |mut slice: Budget| {
            let progress = world.advance_within(&target, &mut slice);
            budget.spend(slice.spent());
            if budget.is_spent() { Ok(Progress::Reached) } else { progress }
        };
        drive(replay.limits.monitor, advance).ok().filter(|()| !budget.is_spent())?;
        samples.push((time, u64::try_from(world.population()).ok()?));
        if let Some(trend) = Trend::of(&samples).filter(|trend| trend.kind() == Kind::QuadraticGrowth) {
            return Some(trend);
        }
    }
    None
}

/// The kind of source that a world has, if a piece that is cut from it goes on growing alone. The pieces are the place where
/// it started, and its four edges.
fn source(start: &Snapshot, end: &World, replay: Replay) -> Option<Kind> {
    const MARGIN: i64 = 64;
    let [first, last] =
        [start.pattern.bounding_box(), end.bounding_box()].map(|bounds| Bounds::of_rect(&bounds?));
    let (home, last, end) = (first?.widened([MARGIN; 2]), last?, end.snapshot());
    let (depth, time) = (
        home.0.map(|[first, last]| last - first).into_iter().max()?,
        u64::try_from((&end.generation - &start.generation) / 8u8).ok()?,
    );
    let regrown = |Bounds([[left, right], [top, bottom]])| {
        let area = Rect::new(Point::new(left, top), (right - left + 1) as u64, (bottom - top + 1) as u64);
        let piece = Snapshot { pattern: end.pattern.within(&area), ..end.clone() };
        let later = replay.after(&piece, time)?;
        // It must make at least half of what the whole did in such a time.
        let gain = |from: &Snapshot, to: &Snapshot| {
            to.pattern.population().max(from.pattern.population()) - from.pattern.population()
        };
        (gain(&piece, &later) * 16u8 >= gain(start, &end)).then_some(later)
    };
    let edges = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(axis, side)| {
        let mut edge = last;
        edge.0[axis][1 - side] = last.0[axis][side] + [depth, -depth][side];
        edge
    });
    let front = edges.into_iter().filter(|edge| !edge.is_near(&home, [0; 2])).find_map(regrown);
    match (regrown(home), front) {
        (Some(_), None) => Some(Kind::Gun),
        (None, Some(later)) => {
            // Spaceships soon leave their cells, and ash keeps most of them.
            let kept = replay.after(&later, 120)?.pattern.combined(&later.pattern, Combine::And).population();
            Some(if kept * 4u8 > later.pattern.population() { Kind::Puffer } else { Kind::Rake })
        }
        _ => None,
    }
}
