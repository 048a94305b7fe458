//! What turning a pattern, or naming it, needs to know of its rule.

use super::{Family, Offset, Parity, Rule};
use crate::Lattice;

impl Rule {
    /// Whether the states above 1 are the ages of a dying cell.
    pub fn is_generations(&self) -> bool {
        self.states() > 2 && !self.is_history() && !matches!(self.family(), Family::File(_))
    }

    /// Whether every pattern is known to run the same way after `turn`, a symmetry of the lattice. A rule
    /// file is never known to, since its states may stand for directions.
    pub fn is_symmetric_under(&self, turn: impl Fn(Offset) -> Offset) -> bool {
        let triangular = self.lattice() == Lattice::Triangular;
        // Upside down, a triangle's neighbourhood is mirrored by definition.
        let turn = |offset: Offset| if triangular { (turn(offset).0, offset.1) } else { turn(offset) };
        match self.family() {
            Family::File(rule) => rule.text.is_none(),
            Family::Wide(rule) => {
                rule.shape.offsets().all(|offset| rule.weight(turn(offset)) == rule.weight(offset))
            }
            Family::Near(_) if triangular => true,
            Family::Near(_) => (0..512).all(|cells: u32| {
                let state = |(dx, dy): Offset| {
                    u8::from(dx.abs().max(dy.abs()) <= 1 && cells >> (dy * 3 + dx + 4) & 1 == 1)
                };
                let next = |state_at: &dyn Fn(i64, i64) -> u8| self.next_state(state_at, Parity::default());
                next(&|dx, dy| state((dx, dy))) == next(&|dx, dy| state(turn((dx, dy))))
            }),
        }
    }
}
