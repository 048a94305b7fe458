//! Everything that decides a world's future.

use num_bigint::{BigInt, BigUint};
use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::{Pattern, Rule, Space, pattern::Combine, space::Topology};

/// A pattern with the rule, space and generation that it belongs to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot {
    /// The cells as files hold them: under a B0 rule, those that differ from the background.
    pub pattern: Pattern,
    /// The rule.
    pub rule: Rule,
    /// The grid and its edges.
    pub space: Space,
    /// The generation of the cells.
    pub generation: BigUint,
}

/// A shift that would change what the pattern does.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum ShiftError {
    #[error("that shift would turn every triangle over; go one cell further in any direction")]
    Triangles,
    #[error("that shift would take cells off the grid {0}")]
    OffGrid(Space),
}

impl Snapshot {
    /// `pattern` at generation 0 of Life on the infinite plane.
    pub fn new(pattern: Pattern) -> Self {
        Self { pattern, ..Self::default() }
    }

    /// The cells as people see them. On a finite grid they are the true cells, even under a B0 rule. Where
    /// those would be infinitely many, they are the cells that differ from the background.
    pub fn visible_pattern(&self) -> Pattern {
        let grid = self.rule.inverted_grid(&self.space, &self.generation);
        grid.map_or_else(|| self.pattern.clone(), |grid| self.rule.inverted(&self.pattern, &grid))
    }

    /// This state with its cells changed. `change` sees and returns them as
    /// [`Self::visible_pattern`] does. Any that it puts off the grid are kept.
    pub fn edited(&self, change: impl FnOnce(&Pattern) -> Pattern) -> Self {
        let pattern = match self.rule.inverted_grid(&self.space, &self.generation) {
            Some(grid) => {
                let visible = change(&self.rule.inverted(&self.pattern, &grid));
                // What cannot be inverted stays, so that a world refuses it as it would under any rule.
                let misfits = visible
                    .map_states(|state| if u16::from(state) >= self.rule.states() { state } else { 0 });
                let misfits = misfits.combined(&visible.outside(&grid), Combine::Or);
                self.rule.inverted(&visible, &grid).combined(&misfits, Combine::Or)
            }
            None => change(&self.pattern),
        };
        Self { pattern, ..self.clone() }
    }

    /// This state with its cells moved right by `dx` and down by `dy`. On a plain torus they wrap round.
    ///
    /// ```
    /// use lifelab_model::{Pattern, Snapshot};
    ///
    /// let start = Snapshot { space: ":T4,4".parse()?, ..Snapshot::new(Pattern::from_cells([(1, 0, 1)])) };
    /// assert_eq!(start.shifted(&1.into(), &9.into())?.pattern, Pattern::from_cells([(-2, 1, 1)]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn shifted(&self, dx: &BigInt, dy: &BigInt) -> Result<Self, ShiftError> {
        if !self.rule.allows_shift(dx.bit(0).into(), dy.bit(0).into()) {
            return Err(ShiftError::Triangles);
        }
        let wraps = self.space.topology() == Topology::Torus;
        // Along a side that wraps, each cell lands on the grid by just one of two shifts.
        let shifts = |by: &BigInt, side: Option<u64>| match side.filter(|_| wraps) {
            Some(side) => vec![(by % side + side) % side, (by % side + side) % side - side],
            None => vec![by.clone()],
        };
        let mut pattern = Pattern::default();
        for dx in shifts(dx, self.space.width()) {
            for dy in shifts(dy, self.space.height()) {
                let moved = self.pattern.translated(dx.clone(), dy);
                let Some(bounds) = moved.bounding_box() else { continue };
                if !wraps && !self.space.holds(&bounds) {
                    return Err(ShiftError::OffGrid(self.space));
                }
                pattern = pattern.combined(&moved.within(&self.space.spanned_by(bounds)), Combine::Or);
            }
        }
        Ok(Self { pattern, ..self.clone() })
    }

    /// The canonical rule with its grid suffix, as in `B3/S23:T12,12`.
    pub fn rule_string(&self) -> String {
        format!("{}{}", self.rule, self.space)
    }
}
