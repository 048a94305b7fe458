//! Taking escaping spaceships out of a field, so that they keep nothing awake.
//!
//! Now and then a *review* looks at the outermost cell on each side of the field. If it belongs to a spaceship that is
//! flying outward, and will meet none that left before, the ship is taken out and flies on as a formula. Nothing in the
//! field spreads faster than the rule's reach, so a ship's lead over the field's bounds says how long it is safe. One that
//! is not safe until the next review is put back. So no cell ever depends on whether a ship was taken out.

use lifelab_kernel::Isa;
use lifelab_model::{
    Rule, Space,
    orbit::{Bounds, Cell, Generations, Orbit, displacement},
    pattern::BLOCK_SIDE,
};

use super::{
    field::Field,
    shapes::{Cluster, Shapes},
};
use crate::{engine::flat::Visitor, runtime::Threads};

/// A spaceship that has left the field.
pub struct Flight {
    /// Its cells, by the time of its universe.
    pub orbit: Orbit,
    /// A number for the shape in which it left. No other shape of the same universe ever has it.
    pub shape: usize,
    /// When it left, and by which of the [`SIDES`].
    left: i64,
    side: usize,
    /// Nothing can come near it before this.
    safe_until: i64,
    /// The orbit's envelope when it left.
    envelope: Bounds,
}

/// An axis, and 0 for its low end or 1 for its high end.
type Side = (usize, usize);

const SIDES: [Side; 4] = [(0, 0), (0, 1), (1, 0), (1, 1)];

/// How a side of the field's bounds has been moving outward, from review to review.
#[derive(Clone, Copy, Default)]
struct Trend {
    edge: i64,
    advance: i64,
    /// How many advances in a row were about the same.
    streak: u32,
    /// Ships that leave are put straight back if others follow closely, as in a stream. Each time, the side waits longer.
    failures: u32,
    waits_until: i64,
}

pub struct Ships {
    rule: Rule,
    isa: Isa,
    reach: [i64; 2],
    pub flights: Vec<Flight>,
    /// The flights are safe until this time.
    pub next_review: i64,
    trends: [Trend; 4],
    /// The tiles that have cells, with their bounds.
    occupied: Vec<(u32, Bounds)>,
    shapes: Shapes<Option<(Orbit, usize)>>,
    shapes_learnt: usize,
    /// Where a new shape runs alone.
    trial: Option<Box<Field>>,
}

impl Ships {
    /// Reviews are at least this far apart. A field of many tiles with little awake has fewer.
    pub const INTERVAL: i64 = 32;
    /// Ships are looked for on a side that has advanced steadily, and on every side once in this many generations.
    const STEADY: u32 = 3;
    const ALL_SIDES: i64 = 1024;
    /// Larger and slower ships stay in the field.
    const WIDEST: i64 = 24;
    const LONGEST_PERIOD: usize = 32;
    /// A review takes no more from one side.
    const MOST_AT_ONCE: usize = 256;

    /// `None` unless the rule has two states and a short reach.
    pub fn new(rule: &Rule, isa: Isa) -> Option<Self> {
        let reach = <[u32; 2]>::from(rule.reach()).map(|reach| i64::from(reach.max(1)));
        let (flights, trends, occupied, shapes) = Default::default();
        let (next_review, shapes_learnt, trial) = (Self::INTERVAL, 0, None);
        (rule.states() == 2 && reach[0].max(reach[1]) <= 8).then(|| Self {
            rule: rule.clone(),
            isa,
            reach,
            flights,
            next_review,
            trends,
            occupied,
            shapes,
            shapes_learnt,
            trial,
        })
    }

    /// Starts again at time 0, with no flights.
    pub fn clear(&mut self) {
        self.flights.clear();
        (self.next_review, self.trends) = (Self::INTERVAL, Default::default());
    }

    /// Takes ships out and puts them back. Under a rule that alternates, the generation must be even.
    pub fn review(&mut self, field: &mut Field, time: i64) {
        let (store, copy) = (&field.store, field.current);
        self.occupied.clear();
        self.occupied.extend(
            store.tiles().filter_map(|tile| Some((tile, store.bounds(copy, tile, 0..store.shape.width)?))),
        );
        // This counts no time, so that it is the same on every processor.
        let awake: u32 =
            field.awake.tiles().iter().map(|&tile| field.awake.segments(tile).count_ones()).sum();
        let cost = (self.occupied.len() + 2 * self.flights.len()) as i64;
        let interval = Self::INTERVAL * (1 + 8 * cost / (256 + i64::from(awake)));

        let mut extent = self.extent();
        for (index, side) in SIDES.into_iter().enumerate() {
            let (trend, edge) = (&mut self.trends[index], outward(extent, side));
            let advance = edge - trend.edge;
            let is_steady = advance > 0 && (advance - trend.advance).abs() <= 1;
            *trend = Trend { edge, advance, streak: if is_steady { trend.streak + 1 } else { 0 }, ..*trend };
            // A ship that could not leave alone may be followed closely by others.
            let is_thorough = trend.streak > Self::STEADY
                || interval > Self::INTERVAL
                || time % Self::ALL_SIDES < Self::INTERVAL;
            if (is_thorough || trend.streak == Self::STEADY) && time >= trend.waits_until {
                (0..if is_thorough { Self::MOST_AT_ONCE } else { 1 })
                    .try_for_each(|_| self.take_outermost(field, side, time));
                extent = self.extent();
            }
        }
        let mut wasted = [0; 4];

        // A ship that is put back widens the field, so all the others are then looked at again.
        let (mut next, mut due) = (interval, time + interval);
        loop {
            let count = self.flights.len();
            self.flights.retain_mut(|flight| {
                if flight.safe_until >= due {
                    return true;
                }
                let safe = flight.safe_for(time, extent, self.reach) / Self::INTERVAL * Self::INTERVAL;
                if safe == 0 || flight.left == time && safe < interval / 2 {
                    wasted[flight.side] += i64::from(flight.left == time);
                    flight.draw(field, time, 1);
                    extent = extent.joined(flight.orbit.bounds(time));
                    return false;
                }
                if flight.left == time {
                    self.trends[flight.side].failures = 0;
                }
                (flight.safe_until, next) = (time + safe, next.min(safe));
                true
            });
            if self.flights.len() == count {
                break;
            }
            due = i64::MAX;
        }
        for (trend, wasted) in self.trends.iter_mut().zip(wasted).filter(|(_, wasted)| *wasted > 0) {
            trend.waits_until = time + ((interval * wasted / 2) << trend.failures.min(8));
            trend.failures += 1;
        }
        self.next_review = time + next;
    }

    /// Returns every ship to the field.
    pub fn put_back(&mut self, field: &mut Field, time: i64) {
        self.flights.drain(..).for_each(|flight| flight.draw(field, time, 1));
    }

    /// Whether every flight is sure never to meet anything that stays within `extent`.
    pub fn have_left(&self, time: i64, extent: Bounds) -> bool {
        self.flights.iter().all(|flight| flight.safe_for(time, extent, self.reach) > 0)
    }

    fn extent(&self) -> Bounds {
        self.occupied.iter().fold(Bounds::EMPTY, |extent, &(_, bounds)| extent.joined(bounds))
    }

    /// Takes out the ship that has the outermost cell on a side. `None` if there is none that can leave.
    fn take_outermost(&mut self, field: &mut Field, side @ (axis, end): Side, time: i64) -> Option<()> {
        let &(tile, bounds) = self.occupied.iter().max_by_key(|&&(_, bounds)| outward(bounds, side))?;
        (field.awake.segments(tile) != 0).then_some(())?;
        let (store, gap) = (&field.store, self.reach.map(|reach| 2 * reach));
        let (mut rows, corner) = ([0; 64], store.corner(tile));
        let [x, y] = if axis == 0 {
            let column = (bounds.0[0][end] - corner.0) as usize;
            [bounds.0[0][end], store.bounds(field.current, tile, column..column + 1)?.0[1][0]]
        } else {
            store.read(field.current, bounds.0[0][0], bounds.0[1][end], &mut rows[..1]);
            [bounds.0[0][0] + i64::from(std::mem::take(&mut rows[0]).trailing_zeros()), bounds.0[1][end]]
        };
        // The cluster is only a guess. If it is part of something larger, the rest leaves it no lead.
        let (mut cluster, corner) = (Cluster::default(), [x - 31, y - Self::WIDEST]);
        store.read(field.current, corner[0], corner[1], &mut rows[..2 * Self::WIDEST as usize + 1]);
        cluster.flood(|row| rows[row] << 1 >> 1, (31, Self::WIDEST as usize), gap);
        let shadow = cluster.shadow();
        (cluster.rows.len().max((shadow.ilog2() - shadow.trailing_zeros()) as usize) < Self::WIDEST as usize)
            .then_some(())?;

        let Self { rule, isa, shapes, shapes_learnt, trial, .. } = self;
        let (ship, place) = shapes.look_up(rule, &mut cluster, corner, |cells| {
            let trial =
                trial.get_or_insert_with(|| Box::new(Field::new(&rule.program(), Space::PLANE, *isa)));
            *shapes_learnt += 1;
            Some((Self::orbit_alone(rule, trial, &cells).filter(Orbit::moves)?, *shapes_learnt))
        });
        let (orbit, shape) = ship.as_ref().filter(|(orbit, _)| speed(orbit, side) > 0)?;
        let orbit = orbit.placed(place, time);
        let flight = Flight {
            envelope: orbit.envelope(time),
            orbit,
            shape: *shape,
            left: time,
            side: 2 * axis + end,
            safe_until: time,
        };
        self.flights.iter().all(|other| flight.misses(other, time, gap)).then_some(())?;

        flight.draw(field, time, 0);
        let (removed, store) = (flight.orbit.bounds(time), &field.store);
        self.occupied.retain_mut(|(tile, bounds)| {
            !bounds.is_near(&removed, [0; 2])
                || store
                    .bounds(field.current, *tile, 0..store.shape.width)
                    .map(|rest| *bounds = rest)
                    .is_some()
        });
        self.flights.push(flight);
        Some(())
    }

    /// The orbit of some cells, if they soon recur and stay small.
    fn orbit_alone(rule: &Rule, trial: &mut Field, first: &[Cell]) -> Option<Orbit> {
        let threads = Threads::new(Some(1));
        let start = |trial: &mut Field| {
            trial.clear();
            first.iter().for_each(|cell| trial.set(cell.x + Self::WIDEST / 2, cell.y + Self::WIDEST, 1));
            trial.restart(1, &threads);
        };
        let cells = |trial: &Field| {
            let mut cells = Vec::from_iter(
                trial.cells().into_iter().map(|cell| cell.moved([-Self::WIDEST / 2, -Self::WIDEST])),
            );
            cells.sort_unstable();
            cells
        };
        // Few shapes are ships, so the cells are not listed until their number says that they may have recurred.
        start(trial);
        let period = (1..=Self::LONGEST_PERIOD).find(|&time| {
            trial.round(time % 2 == 0, &threads);
            trial.is_asleep()
                || time % rule.time_period() as usize == 0
                    && trial.population() == first.len() as u64
                    && displacement(rule, first.iter().copied(), cells(trial)).is_some()
        });
        let (period, mut generations) = (period.filter(|_| !trial.is_asleep())?, Generations::default());
        start(trial);
        for time in 0..=period {
            let cells = cells(trial);
            Bounds::of(&cells).0.iter().all(|[first, last]| last - first < Self::WIDEST).then_some(())?;
            generations.extend(time, cells);
            trial.round(time % 2 == 1, &threads);
        }
        Orbit::among(rule, generations).ok()
    }
}

impl Flight {
    pub(super) fn scan(&self, time: i64, visit: Visitor<'_>) {
        let (Bounds([[left, _], [top, _]]), mut square) = (self.orbit.bounds(time), [0; BLOCK_SIDE]);
        self.orbit.cells(time).for_each(|cell| square[(cell.y - top) as usize] |= 1 << (cell.x - left));
        visit(left, top, &[square]);
    }

    fn draw(&self, field: &mut Field, time: i64, state: u8) {
        self.orbit.cells(time).for_each(|cell| field.set(cell.x, cell.y, state));
    }

    /// For how many generations it is sure to share no neighbour with anything that spreads from `extent`. It is only
    /// counted on a side to which it is not flying back.
    fn safe_for(&self, time: i64, extent: Bounds, reach: [i64; 2]) -> i64 {
        let envelope = self.orbit.envelope(time);
        let on_side = |side @ (axis, _): Side| {
            let (speed, period) = (speed(&self.orbit, side), self.orbit.period());
            // The envelope is rounded outward, and may be rounded further at another time.
            let lead = lead(envelope, extent, side).min(1 << 40) - 2 * reach[axis] - 2;
            if speed < 0 || lead < 0 { 0 } else { lead * period / (reach[axis] * period - speed).max(1) }
        };
        SIDES.into_iter().map(on_side).fold(0, i64::max)
    }

    /// Whether this one, which is just leaving, and another are sure never to come within `gap`.
    fn misses(&self, other: &Self, time: i64, gap: [i64; 2]) -> bool {
        const MOST_GENERATIONS: i64 = 4096;
        let (ours, theirs) = (&self.orbit, &other.orbit);
        let is_leaving = |side @ (axis, _): Side| {
            let travel = speed(theirs, side) * (time - other.left);
            (lead(other.envelope, self.envelope, side).clamp(-1 << 56, 1 << 56) - gap[axis] - 1)
                * theirs.period()
                + travel
                > 0
                && speed(theirs, side) * ours.period() >= speed(ours, side) * theirs.period()
        };
        SIDES.into_iter().any(is_leaving) || {
            let [ours, theirs] = [ours, theirs].map(|orbit| orbit.placed([0; 2], -time));
            ours.encounter(&theirs, gap).is_none_or(|times| {
                let mut times = (*times.start()).max(0)..=*times.end();
                times.end() - times.start() < MOST_GENERATIONS
                    && !times.any(|time| ours.is_near(&theirs, time, gap))
            })
        }
    }
}

/// How far out some bounds reach on a side.
fn outward(Bounds(bounds): Bounds, (axis, end): Side) -> i64 {
    if end == 1 { bounds[axis][1] } else { -bounds[axis][0] }
}

/// How many cells lead from `inner` to `outer`, which lies beyond it on a side if this is positive.
fn lead(outer: Bounds, inner: Bounds, side @ (axis, end): Side) -> i64 {
    -outward(outer, (axis, 1 - end)) - outward(inner, side)
}

/// How far an orbit moves toward a side in a period.
fn speed(orbit: &Orbit, (axis, end): Side) -> i64 {
    orbit.displacement()[axis] * (2 * end as i64 - 1)
}
