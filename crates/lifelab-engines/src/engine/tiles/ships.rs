//! Taking escaping spaceships out of a field, so that they keep nothing awake.
//!
//! Now and then a *review* looks at the outermost cell on each side of the field. If it belongs to a spaceship that is
//! flying outward, and will meet none that left before, the ship is taken out and flies on as a formula. Nothing in the
//! field spreads faster than the rule's reach, so a ship's lead over the field's bounds says how long it is safe. One that
//! is not safe until the next review is put back. So no cell ever depends on whether a ship was taken out.

use lifelab_kernel::Isa;
use lifelab_model::{Rule, orbit::Bounds};

use super::{
    field::Field,
    flight::{Flight, Population, SIDES, Side, outward, speed},
    recogniser::{Recogniser, WIDEST},
    shapes::Cluster,
};

/// How a side of the field's bounds has been moving outward, from review to review.
#[derive(Clone, Copy, Default)]
struct Trend {
    edge: i64,
    advance: i64,
    /// How many advances in a row were about the same.
    streak: u32,
    /// Ships that leave are put straight back if something follows them closely. Each time, the side waits longer.
    failures: u32,
    waits_until: i64,
}

impl Trend {
    fn follow(&mut self, edge: i64) {
        let advance = edge - self.edge;
        let is_steady = advance > 0 && advance.abs_diff(self.advance) <= 1;
        *self = Self { edge, advance, streak: if is_steady { self.streak + 1 } else { 0 }, ..*self };
    }
}

pub struct Ships {
    reach: [i64; 2],
    pub flights: Vec<Flight>,
    pub in_flight: Population,
    /// The flights are safe until this time.
    pub next_review: i64,
    /// By axis and end.
    trends: [[Trend; 2]; 2],
    /// The tiles that have cells, with their bounds.
    occupied: Vec<(u32, Bounds)>,
    recogniser: Recogniser,
}

impl Ships {
    /// Reviews are at least this far apart. A field of many tiles with little awake has fewer.
    const INTERVAL: i64 = 32;
    /// Ships are looked for on a side that has advanced steadily, and on every side once in this many generations.
    const STEADY: u32 = 3;
    const ALL_SIDES: i64 = 1024;
    /// A review takes no more from one side.
    const MOST_AT_ONCE: usize = 256;

    /// `None` unless the rule has two states and a short reach.
    pub fn new(rule: &Rule, isa: Isa) -> Option<Self> {
        let reach = <[u32; 2]>::from(rule.reach()).map(i64::from);
        (rule.states() == 2 && reach[0].max(reach[1]) <= 8).then(|| {
            let ((flights, in_flight, trends, occupied), recogniser) =
                (Default::default(), Recogniser::new(rule, isa));
            Self { reach, flights, in_flight, next_review: Self::INTERVAL, trends, occupied, recogniser }
        })
    }

    /// Starts again with no flights.
    pub fn clear(&mut self) {
        self.flights.clear();
        self.in_flight.clear();
        (self.next_review, self.trends) = (Self::INTERVAL, Default::default());
    }

    /// Takes ships out and puts them back. Under a rule that alternates, the generation must be even.
    pub fn review(&mut self, field: &mut Field, time: i64) {
        self.occupied.clear();
        self.occupied.extend(field.occupied());
        // This counts no time, so that it is the same on every processor.
        let awake: u32 =
            field.awake.tiles().iter().map(|&tile| field.awake.segments(tile).count_ones()).sum();
        let cost = (self.occupied.len() + 2 * self.flights.len()) as i64;
        let interval = Self::INTERVAL * (1 + 8 * cost / (256 + i64::from(awake)));
        let extent = self.take_leaving(field, time, interval);
        self.next_review = time + self.put_back_threatened(field, time, interval, extent);
    }

    /// Takes out ships on the sides that are worth a look. Returns the bounds of what is left.
    fn take_leaving(&mut self, field: &mut Field, time: i64, interval: i64) -> Bounds {
        let mut extent = self.extent();
        for side @ (axis, end) in SIDES {
            let trend = &mut self.trends[axis][end];
            trend.follow(outward(extent, side));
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
        extent
    }

    /// Puts back the ships that what spreads from `extent` could soon reach. Returns how long the rest are safe, up to `interval`.
    ///
    /// A ship that is put back threatens no other: it misses them all, and keeps its course until what spreads from `extent`
    /// reaches it. So a stream leaves too, but for its last ships.
    fn put_back_threatened(&mut self, field: &mut Field, time: i64, interval: i64, extent: Bounds) -> i64 {
        let (mut next, mut wasted) = (interval, [[0; 2]; 2]);
        self.flights.retain_mut(|flight| {
            if flight.safe_until >= time + interval {
                return true;
            }
            let (is_new, (axis, end)) = (flight.departure == time, flight.side);
            let safe = flight.safe_for(time, extent, self.reach) / Self::INTERVAL * Self::INTERVAL;
            if safe == 0 || is_new && safe < interval / 2 {
                wasted[axis][end] += i64::from(is_new);
                flight.draw(field, time, 1);
                self.in_flight.add(flight, -1);
                return false;
            }
            if is_new {
                self.trends[axis][end].failures = 0;
            }
            (flight.safe_until, next) = (time + safe, next.min(safe));
            true
        });
        for (axis, end) in SIDES.into_iter().filter(|&(axis, end)| wasted[axis][end] > 0) {
            let trend = &mut self.trends[axis][end];
            trend.waits_until = time + ((interval * wasted[axis][end] / 2) << trend.failures.min(8));
            trend.failures += 1;
        }
        next
    }

    /// Returns every ship to the field.
    pub fn put_back(&mut self, field: &mut Field, time: i64) {
        self.flights.drain(..).for_each(|flight| flight.draw(field, time, 1));
        self.in_flight.clear();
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
        let (mut cluster, corner) = (Cluster::default(), [x - 31, y - WIDEST]);
        store.read(field.current, corner[0], corner[1], &mut rows[..2 * WIDEST as usize + 1]);
        cluster.flood(|row| rows[row] << 1 >> 1, (31, WIDEST as usize), gap);
        let ship = self.recogniser.ship(&mut cluster, corner, time);
        let (orbit, shape) = ship.filter(|(orbit, _)| speed(orbit, side) > 0)?;
        let flight = Flight::new(orbit, shape, side, time);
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
        self.in_flight.add(&flight, 1);
        self.flights.push(flight);
        Some(())
    }
}
