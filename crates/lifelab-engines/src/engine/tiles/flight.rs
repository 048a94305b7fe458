//! A spaceship that flies as a formula, and the proofs that nothing is near it.

use lifelab_model::{
    orbit::{Bounds, Orbit},
    pattern::BLOCK_SIDE,
};

use super::field::Field;
use crate::engine::flat::Visitor;

/// An axis, and 0 for its low end or 1 for its high end.
pub type Side = (usize, usize);

pub const SIDES: [Side; 4] = [(0, 0), (0, 1), (1, 0), (1, 1)];

/// A spaceship that has left the field.
pub struct Flight {
    /// Its cells, by the time of its universe.
    pub orbit: Orbit,
    /// A number for the shape in which it left. No other shape of the same universe ever has it.
    pub shape: usize,
    /// When it left, and by which side.
    pub(super) departure: i64,
    pub(super) side: Side,
    /// Nothing can come near it before this.
    pub(super) safe_until: i64,
    /// The orbit's envelope when it left.
    envelope: Bounds,
}

impl Flight {
    pub(super) fn new(orbit: Orbit, shape: usize, side: Side, time: i64) -> Self {
        Self { envelope: orbit.envelope(time), orbit, shape, departure: time, side, safe_until: time }
    }

    pub(super) fn scan(&self, time: i64, visit: Visitor<'_>) {
        let (Bounds([[left, _], [top, _]]), mut square) = (self.orbit.bounds(time), [0; BLOCK_SIDE]);
        self.orbit.cells(time).for_each(|cell| square[(cell.y - top) as usize] |= 1 << (cell.x - left));
        visit(left, top, &[square]);
    }

    pub(super) fn draw(&self, field: &mut Field, time: i64, state: u8) {
        self.orbit.cells(time).for_each(|cell| field.set(cell.x, cell.y, state));
    }

    /// For how many generations it is sure to share no neighbour with anything that spreads from `extent`. It is only
    /// counted on a side to which it is not flying back.
    pub(super) fn safe_for(&self, time: i64, extent: Bounds, reach: [i64; 2]) -> i64 {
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
    pub(super) fn misses(&self, other: &Self, time: i64, gap: [i64; 2]) -> bool {
        const MOST_GENERATIONS: i64 = 4096;
        let (ours, theirs) = (&self.orbit, &other.orbit);
        let is_leaving = |side @ (axis, _): Side| {
            let travel = speed(theirs, side) * (time - other.departure);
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

/// The number of cells of many flights, which takes no longer to tell than that of one.
#[derive(Default)]
pub struct Population {
    /// For the flights of each period, their cells in each phase.
    by_period: Vec<Vec<u64>>,
}

impl Population {
    /// Adds a flight if `sign` is 1, and takes it away if that is −1.
    pub fn add(&mut self, Flight { orbit, .. }: &Flight, sign: i64) {
        let period = orbit.period() as usize;
        let index = self.by_period.iter().position(|phases| phases.len() == period).unwrap_or_else(|| {
            self.by_period.push(vec![0; period]);
            self.by_period.len() - 1
        });
        for (time, cells) in (0..).zip(&mut self.by_period[index]) {
            *cells = cells.wrapping_add_signed(sign * orbit.cells(time).len() as i64);
        }
    }

    pub fn clear(&mut self) {
        self.by_period.iter_mut().for_each(|phases| phases.fill(0));
    }

    pub fn at(&self, time: i64) -> u64 {
        self.by_period.iter().map(|phases| phases[time as usize % phases.len()]).sum()
    }
}

/// How far out some bounds reach on a side.
pub fn outward(Bounds(bounds): Bounds, (axis, end): Side) -> i64 {
    if end == 1 { bounds[axis][1] } else { -bounds[axis][0] }
}

/// How many cells lead from `inner` to `outer`, which lies beyond it on a side if this is positive.
fn lead(outer: Bounds, inner: Bounds, side @ (axis, end): Side) -> i64 {
    -outward(outer, (axis, 1 - end)) - outward(inner, side)
}

/// How far an orbit moves toward a side in a period.
pub fn speed(orbit: &Orbit, (axis, end): Side) -> i64 {
    orbit.displacement()[axis] * (2 * end as i64 - 1)
}
