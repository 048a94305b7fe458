//! Something that recurs alone, at any time past or future.

mod cells;
mod generations;

use std::{borrow::Cow, ops::RangeInclusive, sync::Arc};

pub use cells::{Bounds, Cell, displacement, pattern_of};
pub use generations::{Generations, Shape};
use num_integer::{gcd, lcm};

use crate::Rule;

/// The first and last of some generations.
pub type Times = RangeInclusive<i64>;

/// A still life, an oscillator or a spaceship, as a formula for its cells in every generation.
#[derive(Clone, Debug)]
pub struct Orbit {
    cycle: Arc<Cycle>,
    /// The cycle is moved this far, and its first phase comes at this time.
    offset: [i64; 2],
    epoch: i64,
}

#[derive(Debug)]
struct Cycle {
    /// One period and the generation after it.
    generations: Generations,
    /// Of each phase.
    bounds: Vec<Bounds>,
    displacement: [i64; 2],
    /// Around all phases, each moved back by its share of the displacement.
    envelope: Bounds,
}

impl Orbit {
    /// The orbit of the first of some generations, if it recurs among them. Otherwise they are given back.
    pub fn among(rule: &Rule, mut generations: Generations) -> Result<Self, Generations> {
        let recurs = |time| Some((time, displacement(rule, generations.cells(0), generations.cells(time))?));
        let step = rule.time_period() as usize;
        let Some((period, displacement)) = (step..generations.len()).step_by(step).find_map(recurs) else {
            return Err(generations);
        };
        generations.truncate(period + 1);
        let bounds: Vec<_> = (0..period).map(|time| Bounds::of(generations.cells(time))).collect();
        let held_still = (0..).zip(&bounds).map(|(time, bounds)| {
            let back = displacement.map(|distance| -distance * time);
            let [down, up] =
                [0, period as i64 - 1].map(|add| back.map(|by| (by + add).div_euclid(period as i64)));
            bounds.moved(down).joined(bounds.moved(up))
        });
        let envelope = held_still.fold(Bounds::EMPTY, Bounds::joined);
        let cycle = Arc::new(Cycle { generations, bounds, displacement, envelope });
        Ok(Self { cycle, offset: [0; 2], epoch: 0 })
    }

    /// The same, moved and made later.
    pub fn placed(&self, by: [i64; 2], delay: i64) -> Self {
        let offset = [0, 1].map(|axis| self.offset[axis] + by[axis]);
        Self { cycle: self.cycle.clone(), offset, epoch: self.epoch + delay }
    }

    /// The generations after which it has its shape again.
    #[inline]
    pub fn period(&self) -> i64 {
        self.cycle.bounds.len() as i64
    }

    /// How far right and down it moves in a period.
    #[inline]
    pub fn displacement(&self) -> [i64; 2] {
        self.cycle.displacement
    }

    /// Whether it is a spaceship.
    pub fn moves(&self) -> bool {
        self.displacement() != [0; 2]
    }

    /// Columns, rows and generations, in lowest terms.
    pub fn velocity(&self) -> [i64; 3] {
        let [dx, dy] = self.displacement();
        let common = gcd(gcd(dx.abs(), dy.abs()), self.period());
        [dx, dy, self.period()].map(|term| term / common)
    }

    /// The phase at a time, and how far it has to be moved.
    fn phase(&self, time: i64) -> (usize, [i64; 2]) {
        let laps = (time - self.epoch).div_euclid(self.period());
        let (phase, [x, y], [dx, dy]) =
            (time - self.epoch - laps * self.period(), self.offset, self.displacement());
        (phase as usize, [x + laps * dx, y + laps * dy])
    }

    /// Its cells at a time, in reading order.
    pub fn cells(&self, time: i64) -> impl ExactSizeIterator<Item = Cell> + Clone {
        let (phase, by) = self.phase(time);
        self.cycle.generations.cells(phase).map(move |cell| cell.moved(by))
    }

    /// The bounds of those cells.
    pub fn bounds(&self, time: i64) -> Bounds {
        let (phase, by) = self.phase(time);
        self.cycle.bounds[phase].moved(by)
    }

    /// One period and the generation after it, from time 0. They may lie anywhere.
    pub fn generations(&self) -> Cow<'_, Generations> {
        if self.epoch == 0 {
            return Cow::Borrowed(&self.cycle.generations);
        }
        let mut generations = Generations::default();
        (0..=self.period()).for_each(|time| generations.extend(time as usize, self.cells(time)));
        Cow::Owned(generations)
    }

    /// A box that holds every cell at every time, if it is at this place at `time` and keeps the velocity.
    pub fn envelope(&self, time: i64) -> Bounds {
        let travel = self.displacement().map(|distance| distance * (time - self.epoch));
        let [down, up] = [0, self.period() - 1]
            .map(|add| [0, 1].map(|axis| self.offset[axis] + (travel[axis] + add).div_euclid(self.period())));
        self.cycle.envelope.moved(down).joined(self.cycle.envelope.moved(up))
    }

    /// The times at which the envelopes are within `gap`, if there are any. If that is always, they are the
    /// times from 0 until both are back in phase.
    pub fn encounter(&self, other: &Self, gap: [i64; 2]) -> Option<Times> {
        const FOREVER: i128 = 1 << 61;
        let (ours, theirs) = (self.envelope(0).0, other.envelope(0).0);
        let (scale, mut from, mut to) = (i128::from(self.period() * other.period()), -FOREVER, FOREVER);
        for axis in 0..2 {
            let speed =
                other.displacement()[axis] * self.period() - self.displacement()[axis] * other.period();
            // The other's travel, as seen from this one, has to lie between these.
            let ends =
                [ours[axis][0] - theirs[axis][1] - gap[axis], ours[axis][1] - theirs[axis][0] + gap[axis]];
            let ([least, most], speed) = (ends.map(|end| i128::from(end) * scale), i128::from(speed));
            let (least, most, speed) = if speed < 0 { (-most, -least, -speed) } else { (least, most, speed) };
            if speed != 0 {
                (from, to) = (from.max(least.div_euclid(speed)), to.min(most.div_euclid(speed)));
            } else if least > 0 || most < 0 {
                return None;
            }
        }
        if (from, to) == (-FOREVER, FOREVER) {
            return Some(0..=lcm(self.period(), other.period()) - 1);
        }
        (from <= to).then_some(from as i64..=to as i64)
    }

    /// Whether a cell of each is within `gap` of the other at a time.
    pub fn is_near(&self, other: &Self, time: i64, gap: [i64; 2]) -> bool {
        let (our_bounds, their_bounds) = (self.bounds(time), other.bounds(time));
        if !our_bounds.is_near(&their_bounds, gap) {
            return false;
        }
        let lies_near = |bounds: Bounds| move |cell: &Cell| Bounds::of([cell]).is_near(&bounds, gap);
        let theirs: Vec<_> = other.cells(time).filter(lies_near(our_bounds)).collect();
        let is_near = |cell: Cell| {
            let first = theirs.partition_point(|their| their.y < cell.y - gap[1]);
            let mut rows = theirs[first..].iter().take_while(|their| their.y <= cell.y + gap[1]);
            rows.any(|their| (their.x - cell.x).abs() <= gap[0])
        };
        !theirs.is_empty() && self.cells(time).filter(lies_near(their_bounds)).any(is_near)
    }
}
