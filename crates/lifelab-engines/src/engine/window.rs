//! The dense engine on an infinite grid, for a rule with chance, under which no region can be left to sleep.
//!
//! It steps a finite window around the pattern, and takes a new one before any cell could reach an edge.

use std::sync::Arc;

use lifelab_model::{Budget, Pattern, Point, Rect, Space, pattern::TooWide};
use num_bigint::{BigInt, BigUint};

use super::{Counted, Dense, Engine, Failure, Setup, Started, Status, Tally, WorldError};
use crate::{
    canvas::Canvas,
    runtime::memory::{OutOfMemory, Quota},
};

/// The generations from one look at the pattern's bounds to the next.
const ROUND: u64 = 16;

struct Window {
    setup: Arc<Setup>,
    area: Rect,
    engine: Box<dyn Engine>,
    /// For how many more generations no cell can reach an edge.
    safe: u64,
}

pub fn is_needed(setup: &Setup) -> bool {
    setup.draws.is_some() && setup.space.size().is_none()
}

pub fn start(setup: &Arc<Setup>, pattern: &Pattern, memory: Quota) -> Started {
    let area = roomy(setup, pattern.bounding_box());
    Ok(Box::new(Window {
        engine: engine(setup, pattern, &area, memory)?,
        setup: setup.clone(),
        area,
        safe: 0,
    }))
}

fn engine(setup: &Setup, pattern: &Pattern, area: &Rect, memory: Quota) -> Started {
    let space =
        area.size().and_then(|(width, height)| Space::finite(width, height, setup.space.topology()).ok());
    Dense::start(&setup.window(space.ok_or(TooWide)?, &area.corner), pattern, area.corner.clone(), memory)
}

/// The cells that those within `bounds` can affect in a round, and `extra` more on each side.
fn within_reach(setup: &Setup, bounds: &Rect, extra: &BigUint) -> Rect {
    let (across, down) = setup.rule.reach();
    let [across, down] = [across, down].map(|reach| extra + (ROUND + 1) * u64::from(reach));
    let corner = bounds.corner.offset(-BigInt::from(across.clone()), -BigInt::from(down.clone()));
    setup.space.spanned_by(Rect::new(corner, &bounds.width + 2u8 * across, &bounds.height + 2u8 * down))
}

/// A window with room to grow. Its edges lie on multiples of 16, so that triangles keep pointing the same way.
fn roomy(setup: &Setup, bounds: Option<Rect>) -> Rect {
    let bounds = bounds.unwrap_or_else(|| Rect::new(Point::default(), 1u8, 1u8));
    let area = within_reach(setup, &bounds, &((&bounds.width).min(&bounds.height) / 16u8));
    let (corner, end) = (Point::new(&area.corner.x >> 4 << 4, &area.corner.y >> 4 << 4), area.end());
    let side = |length: BigInt| (length.magnitude() + 15u8) >> 4u8 << 4u8;
    setup.space.spanned_by(Rect::new(corner.clone(), side(end.x - corner.x), side(end.y - corner.y)))
}

impl Window {
    /// Takes another window if this one is too small for a round of the cells within `bounds`, or far too large.
    fn fit(&mut self, bounds: Option<Rect>) -> Result<(), WorldError> {
        let needed = bounds.as_ref().map(|bounds| within_reach(&self.setup, bounds, &BigUint::ZERO));
        let area = roomy(&self.setup, bounds);
        let is_wasteful = &self.area.width * &self.area.height > 4u8 * &area.width * &area.height;
        if is_wasteful || needed.is_some_and(|needed| self.area.union(&needed) != self.area) {
            (self.engine, self.area) =
                (engine(&self.setup, &self.pattern(), &area, self.setup.memory)?, area);
        }
        Ok(())
    }
}

impl Engine for Window {
    fn advance(&mut self, generations: &BigUint, from: u64, budget: &mut Budget) -> Result<BigUint, Failure> {
        if self.safe == 0 {
            let Some(bounds) = self.count(&Counted::Occupied).bounds else { return Ok(generations.clone()) };
            self.fit(Some(bounds)).map_err(|error| match error {
                WorldError::Memory(error) => error,
                _ => OutOfMemory { needed: u64::MAX, limit: self.setup.memory.bytes() },
            })?;
            self.safe = ROUND;
        }
        let taken = self.engine.advance(generations.min(&self.safe.into()), from, budget)?;
        self.safe -= u64::try_from(&taken).unwrap_or(self.safe);
        Ok(taken)
    }

    fn pattern(&self) -> Pattern {
        self.engine.pattern()
    }

    fn count(&self, counted: &Counted) -> Tally {
        self.engine.count(counted)
    }

    fn draw(&self, canvas: &mut Canvas) {
        self.engine.draw(canvas);
    }

    fn set(&mut self, cell: &Point, state: u8) -> Result<(), WorldError> {
        let place = Rect::new(cell.clone(), 1u8, 1u8);
        if self.area.union(&place) != self.area {
            let bounds = self.count(&Counted::Occupied).bounds;
            self.fit(Some(bounds.map_or_else(|| place.clone(), |bounds| bounds.union(&place))))?;
        }
        self.safe = 0;
        self.engine.set(cell, state)
    }

    fn fingerprint(&mut self) -> u64 {
        self.engine.fingerprint()
    }

    fn status(&self) -> Status {
        self.engine.status()
    }
}
