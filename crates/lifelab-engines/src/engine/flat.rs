//! Engines that take every generation, and count positions in machine words from some origin.

pub use lifelab_model::pattern::Visitor;
use lifelab_model::{
    Budget, Pattern, Point,
    pattern::{Block, Builder, Placed, TooWide},
};
use num_bigint::BigUint;

use super::{Counted, Engine, Failure, Started, Status, Tally, WorldError};
use crate::canvas::{Canvas, View};

/// A shorter way to write an [`Engine`], whose methods these mirror.
pub trait FlatEngine: Send + Sized + 'static {
    /// Whether the squares of a scan are aligned as blocks, which makes copying them quicker.
    const SCANS_BLOCKS: bool = false;

    fn advance(&mut self, generations: u64, from: u64, budget: &mut Budget) -> Result<u64, Failure>;

    /// Shows every cell that is not in state 0 once, in squares that may overlap where they are empty.
    fn scan(&self, visit: Visitor<'_>);

    fn set(&mut self, x: i64, y: i64, state: u8);

    fn fingerprint(&mut self) -> u64;

    fn pattern(&self, origin: &Point) -> Pattern {
        if Self::SCANS_BLOCKS {
            return Pattern::from_blocks(origin, blocks(|visit| self.scan(visit)));
        }
        let mut builder = Builder::default();
        self.scan(&mut |x, y, planes| {
            planes.iter().enumerate().for_each(|(plane, rows)| builder.add_square(x, y, plane, rows));
        });
        builder.build(origin)
    }

    fn count(&self, origin: &Point, counted: &Counted) -> Tally {
        Tally::by_scan(self, origin, counted)
    }

    /// See [`Engine::quick_population`].
    fn quick_population(&self) -> Option<u64> {
        None
    }

    fn draw(&self, view: &mut View<'_>) {
        self.scan(&mut |x, y, planes| view.plot(x, y, planes));
    }

    fn status(&self) -> Status {
        Status::default()
    }

    /// The engine whose cell (0, 0) lies at `origin`.
    fn at(self, origin: Point) -> Started {
        Ok(Box::new(Flat { engine: self, origin }))
    }
}

/// Collects squares that are aligned as blocks already, as those of a dense grid are.
pub fn blocks(scan: impl FnOnce(Visitor<'_>)) -> Vec<Placed> {
    let mut blocks = Vec::new();
    scan(&mut |x, y, planes| {
        blocks.extend(Block::new(planes).map(|block| Placed { column: x / 64, row: y / 64, block }))
    });
    blocks
}

/// The reverse of [`blocks`].
pub fn scan_blocks(blocks: &[Placed], visit: Visitor<'_>) {
    blocks.iter().for_each(|Placed { column, row, block }| visit(64 * column, 64 * row, block.planes()));
}

struct Flat<E> {
    engine: E,
    origin: Point,
}

impl<E: FlatEngine> Engine for Flat<E> {
    fn advance(&mut self, generations: &BigUint, from: u64, budget: &mut Budget) -> Result<BigUint, Failure> {
        self.engine.advance(generations.try_into().unwrap_or(u64::MAX), from, budget).map(BigUint::from)
    }

    fn pattern(&self) -> Pattern {
        self.engine.pattern(&self.origin)
    }

    fn scan(&self, visit: Visitor<'_>) {
        match self.origin.relative_to(&Point::default()) {
            Some((left, top)) => {
                self.engine.scan(&mut |x, y, planes| visit(left.wrapping_add(x), top.wrapping_add(y), planes))
            }
            None => self.pattern().scan(visit),
        }
    }

    fn count(&self, counted: &Counted) -> Tally {
        self.engine.count(&self.origin, counted)
    }

    fn quick_population(&self) -> Option<BigUint> {
        self.engine.quick_population().map(BigUint::from)
    }

    fn draw(&self, canvas: &mut Canvas) {
        self.engine.draw(&mut canvas.view(&self.origin));
    }

    fn set(&mut self, cell: &Point, state: u8) -> Result<(), WorldError> {
        let is_near = |(x, y): &(i64, i64)| x.unsigned_abs().max(y.unsigned_abs()) < 1 << 61;
        let (x, y) = cell.relative_to(&self.origin).filter(is_near).ok_or(TooWide)?;
        self.engine.set(x, y, state);
        Ok(())
    }

    fn fingerprint(&mut self) -> u64 {
        self.engine.fingerprint()
    }

    fn status(&self) -> Status {
        self.engine.status()
    }
}
