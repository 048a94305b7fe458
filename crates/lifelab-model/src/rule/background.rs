//! B0 rules bring empty space to life. As in Golly, only the cells that differ from it are stored.

use super::{Rule, RuleError, near::WALL};
use crate::{Pattern, Rect, pattern::Combine};

impl Rule {
    /// Turns the stored cells of a grid whose background is alive into the true ones, or the true ones into those
    /// that are stored. Under a History rule, each odd state changes places with the even one below it.
    pub fn inverted(&self, cells: &Pattern, grid: &Rect) -> Pattern {
        let inverse = cells.inverted(grid);
        if !self.is_history() {
            return inverse;
        }
        let marks = cells.within(grid).map_states(|state| if state > 1 { state ^ 1 } else { 0 });
        inverse.combined(&marks, Combine::Or)
    }

    /// Refuses a wall, stored or inverted, under a History rule whose background is alive. By its definition a
    /// wall would kill that background, but in Golly it kills the cells that differ from it.
    pub fn check_wall(&self, state: u8) -> Result<(), RuleError> {
        let is_refused = state & !1 == WALL && self.is_history() && self.background() != Background::DEAD.0;
        if is_refused { Err(RuleError::WallInLiveBackground { rule: self.to_string() }) } else { Ok(()) }
    }
}

/// Whether empty space is alive at an even generation, and at an odd one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Background(pub [bool; 2]);

impl Background {
    pub const DEAD: Self = Self([false; 2]);
    pub const ALIVE: Self = Self([true; 2]);
    pub const STROBING: Self = Self([false, true]);

    /// The background of a rule, given whether a cell lives among only dead cells and among only live ones.
    pub fn new(lives_in_empty_space: bool, lives_in_full_space: bool) -> Self {
        match (lives_in_empty_space, lives_in_full_space) {
            (false, _) => Self::DEAD,
            (true, true) => Self::ALIVE,
            (true, false) => Self::STROBING,
        }
    }

    /// Whether the stored cells are the complement of the true ones before a step, and after it.
    pub fn inversions(self, odd_generation: bool) -> (bool, bool) {
        (self.0[usize::from(odd_generation)], self.0[usize::from(!odd_generation)])
    }
}

/// Why a B0 rule cannot have dying states.
pub(super) const NEEDS_TWO_STATES: &str =
    "birth in empty space (B0) needs exactly two states; remove that count or the extra states";
