//! What a pattern that grows by no exact law seems to be. It is run again, whole and in pieces, to find out.

use std::ops::Range;

use lifelab_engines::World;
use lifelab_jobs::drive;
use lifelab_model::{Budget, Monitor, Pattern, Point, Progress, Rect, Snapshot, Space, pattern::Combine};

use super::{Trend, replay::Replay};
use crate::{
    Kind,
    parts::{Automaton, Bounds, Cell, Limits, future, without_clusters},
};

/// A shorter run says too little of a source, and should not take seconds.
const LONG_RUN: u64 = 100_000;

/// The exponents that are measured for a source which works at an uneven pace.
const ABOUT_LINEAR: Range<f64> = 0.8..1.2;

const MOST_COPIES: usize = 64;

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
        let length = u64::try_from(end.generation() - &start.generation).unwrap_or(u64::MAX);
        if start.space != Space::PLANE {
            return plain;
        } else if let replication @ Some(_) = replication(start, length, replay) {
            return Self { kind: Kind::Replicator, replication, ..plain };
        }
        let is_promising =
            |trend: &Trend| trend.exponent > ABOUT_LINEAR.start && kind != Kind::QuadraticGrowth;
        let Some(trend) = trend.filter(|trend| length >= LONG_RUN && is_promising(trend)) else {
            return plain;
        };
        match quadratic_later(start, trend, replay) {
            trend @ Some(_) => Self { kind: Kind::QuadraticGrowth, trend, ..plain },
            None if ABOUT_LINEAR.contains(&trend.exponent) => {
                Self { kind: source(start, end, length, replay).unwrap_or(kind), ..plain }
            }
            None => plain,
        }
    }
}

/// The first time at which a small pattern is several copies of itself, and their number. It must be nothing but copies after two
/// and four times as long, too, which it is not where the copies destroy each other.
fn replication(start: &Snapshot, length: u64, replay: Replay) -> Option<(u64, usize)> {
    const MOST_CELLS: u64 = 1 << 10;
    const LONGEST: u64 = 256;
    (start.pattern.population() <= MOST_CELLS.into()).then_some(())?;
    let (automaton, origin) = (Automaton::of(start), Automaton::origin(start)?);
    let shape = automaton.cells(&start.pattern, &origin)?;
    let is_small = |pattern: &Pattern| pattern.population() <= (MOST_COPIES as u64 * MOST_CELLS).into();
    let copies = |pattern: &Pattern| {
        is_small(pattern).then(|| copies(&automaton, &shape, &automaton.cells(pattern, &origin)?))?
    };
    let states = (1..=LONGEST.min(length / 4)).zip(future(start.clone()));
    let states = states.take_while(|(_, pattern)| is_small(pattern) && !replay.limits.is_cancelled());
    states.filter(|(time, _)| time.is_multiple_of(start.rule.time_period())).find_map(|(time, pattern)| {
        let count = copies(&pattern)?;
        [2, 4]
            .into_iter()
            .try_for_each(|times| copies(&replay.after(start, times * time)?.pattern).map(drop))?;
        Some((time, count))
    })
}

/// How many moved copies of `shape` some cells consist of, if there are several and none touches another.
fn copies(automaton: &Automaton, shape: &[Cell], cells: &[Cell]) -> Option<usize> {
    let count = cells.len().checked_div(shape.len()).filter(|count| (2..=MOST_COPIES).contains(count))?;
    let mut left = cells.to_vec();
    // The first cell that is left can only be the first of a copy.
    while let Some(first) = left.first() {
        let by = Some([first.x - shape[0].x, first.y - shape[0].y]).filter(|&by| automaton.allows(by))?;
        let (copy, before) = (Vec::from_iter(shape.iter().map(|cell| cell.moved(by))), left.len());
        copy.iter().all(|cell| left.binary_search(cell).is_ok()).then_some(())?;
        left = without_clusters(left, copy, automaton.reach());
        (left.len() + shape.len() == before).then_some(())?;
    }
    Some(count)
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

/// The kind of source that a world has after so long a run, if a piece that is cut from it goes on growing alone. The pieces are
/// the place where it started, and its four edges.
fn source(start: &Snapshot, end: &World, length: u64, replay: Replay) -> Option<Kind> {
    /// A source may reach this far beyond its first cells.
    const MARGIN: i64 = 64;
    /// The periods of ordinary ash divide this, and by then a spaceship has left its cells.
    const ASH_PERIODS: u64 = 120;
    let [first, last] =
        [start.pattern.bounding_box(), end.bounding_box()].map(|bounds| Bounds::of_rect(&bounds?));
    let (home, last, end) = (first?.widened([MARGIN; 2]), last?, end.snapshot());
    let count = |pattern: &Pattern| i64::try_from(pattern.population()).ok();
    let ash = |state: &Snapshot| {
        count(&replay.after(state, ASH_PERIODS)?.pattern.combined(&state.pattern, Combine::And))
    };
    let whole_gain = count(&end.pattern)? - count(&start.pattern)?;
    // If a piece gains at least half as fast as the whole did: whether a good part of that is ash.
    let leaves_ash = |Bounds([[left, right], [top, bottom]])| {
        let area = Rect::new(Point::new(left, top), (right - left + 1) as u64, (bottom - top + 1) as u64);
        let piece = Snapshot { pattern: end.pattern.within(&area), ..end.clone() };
        let later = replay.after(&piece, length / 8)?;
        let gain =
            Some(count(&later.pattern)? - count(&piece.pattern)?).filter(|&gain| gain >= whole_gain / 16)?;
        Some(ash(&later)? - ash(&piece)? > gain / 4)
    };
    let depth = home.0.map(|[first, last]| last - first).into_iter().max()?;
    let edges = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(axis, side)| {
        let mut edge = last;
        edge.0[axis][1 - side] = last.0[axis][side] + [depth, -depth][side];
        edge
    });
    match (
        leaves_ash(home),
        edges.into_iter().filter(|edge| !edge.is_near(&home, [0; 2])).find_map(leaves_ash),
    ) {
        (Some(false), None) => Some(Kind::Gun),
        (None, Some(true)) => Some(Kind::Puffer),
        (None, Some(false)) => Some(Kind::Rake),
        _ => None,
    }
}
