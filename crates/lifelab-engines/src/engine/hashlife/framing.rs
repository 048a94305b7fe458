//! Putting the cells in a larger or smaller square with the same centre, as a jump needs.

use lifelab_model::Point;
use num_bigint::BigInt;

use super::{
    HashLife,
    store::{BLOCK_LEVEL, Square},
    streams,
    table::{EMPTY, Id},
    walk::Goal,
};
use crate::runtime::memory::OutOfMemory;

impl HashLife {
    /// The square of twice the size that has `square` in its middle, and its corner.
    pub(super) fn surround(
        &mut self,
        square: Square,
        corner: &Point,
    ) -> Result<(Square, Point), OutOfMemory> {
        let mut quadrants = self.store.quadrants(square.id);
        for (index, quadrant) in quadrants.iter_mut().enumerate() {
            let parts = std::array::from_fn(|place| if place == 3 - index { *quadrant } else { EMPTY });
            *quadrant = self.store.join(parts)?;
        }
        let half = BigInt::from(-1) << (square.level - 1);
        let id = self.store.join(quadrants)?;
        Ok((Square { id, level: square.level + 1 }, corner.offset(half.clone(), half)))
    }

    /// The middle half of a square.
    fn centre(&mut self, Square { id, level }: Square) -> Result<Square, OutOfMemory> {
        let parts = self.store.quadrants(id).map(|quadrant| self.store.quadrants(quadrant));
        let id = self.store.join(std::array::from_fn(|quadrant| parts[quadrant][3 - quadrant]))?;
        Ok(Square { id, level: level - 1 })
    }

    /// The square of this level that has the same centre.
    pub(super) fn with_level(&mut self, mut square: Square, level: u32) -> Result<Square, OutOfMemory> {
        while square.level != level {
            square = if square.level > level {
                self.centre(square)?
            } else {
                self.surround(square, &Point::default())?.0
            };
        }
        Ok(square)
    }

    /// The node that stands for `root` as a pair. It is the present root in a larger square.
    pub(super) fn pair_for(&mut self, root: Square, pair: Square) -> Result<Id, OutOfMemory> {
        let mut squares = [root.id, EMPTY];
        if pair.id != EMPTY {
            for (side, id) in self.store.pair(pair.id).into_iter().enumerate() {
                squares[side] = self.with_level(Square { id, ..pair }, root.level)?.id;
            }
        }
        self.store.join(streams::pair_key(squares, Goal::PairFuture))
    }

    /// Shrinks the root while its cells lie in its middle half.
    pub(super) fn crop(&mut self) -> Result<(), OutOfMemory> {
        while self.root.level > BLOCK_LEVEL {
            let parts = self.store.quadrants(self.root.id).map(|quadrant| self.store.quadrants(quadrant));
            if (0..16).any(|part| part % 4 != 3 - part / 4 && parts[part / 4][part % 4] != EMPTY) {
                break;
            }
            let id = self.centre(self.root)?.id;
            (self.root, self.corner) = middle(id, self.root.level, &self.corner);
        }
        Ok(())
    }
}

/// The node `id` and its corner, where it is the middle half of a square of this level and corner.
pub fn middle(id: Id, level: u32, corner: &Point) -> (Square, Point) {
    let quarter = BigInt::from(1u8) << (level - 2);
    (Square { id, level: level - 1 }, corner.offset(quarter.clone(), quarter))
}
