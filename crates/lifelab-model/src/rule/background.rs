//! B0 rules bring empty space to life. As in Golly, only the cells that differ from this background are stored.

use num_bigint::BigUint;

use super::{Rule, RuleError, StateKind};
use crate::{Pattern, Rect, Space, pattern::Combine};

impl Rule {
    /// Whether empty space is ever alive, as it is under a B0 rule.
    pub fn has_live_background(&self) -> bool {
        self.0.properties.background != Background::Dead
    }

    /// Whether empty space is alive at odd generations and dead at even ones.
    pub fn background_flashes(&self) -> bool {
        self.0.properties.background == Background::Flashing
    }

    /// Whether empty space is alive at this generation.
    pub fn is_background_alive(&self, generation: &BigUint) -> bool {
        self.inversions(generation.bit(0))[0]
    }

    /// Whether the stored cells are the complement of the true ones before a step, and after it.
    pub(crate) fn inversions(&self, odd_generation: bool) -> [bool; 2] {
        self.0.properties.background.inversions(odd_generation)
    }

    /// The whole grid, if it is finite and its background is alive at this generation. Its stored cells are
    /// then the complement of the true ones.
    pub fn inverted_grid(&self, space: &Space, generation: &BigUint) -> Option<Rect> {
        self.is_background_alive(generation).then(|| space.area())?
    }

    /// Turns the stored cells of an [inverted grid](Self::inverted_grid) into the true ones, or the true ones into
    /// the stored ones. Under a rule with marks, each odd state changes places with the even one below it.
    pub fn inverted(&self, cells: &Pattern, grid: &Rect) -> Pattern {
        let inverse = cells.inverted(grid);
        if !self.has_marks() {
            return inverse;
        }
        let marks = cells.within(grid).map_states(|state| if state > 1 { state ^ 1 } else { 0 });
        inverse.combined(&marks, Combine::Or)
    }

    /// Refuses a wall, stored or inverted, under a rule whose background is alive. By its definition a wall
    /// would kill that background, but in Golly it kills the cells that differ from it.
    pub fn check_wall(&self, state: u8) -> Result<(), RuleError> {
        let is_refused = self.has_live_background() && self.state_kind(state & !1) == StateKind::Wall;
        if is_refused { Err(RuleError::WallInLiveBackground { rule: self.to_string() }) } else { Ok(()) }
    }
}

const NEEDS_TWO_STATES: &str =
    "birth in empty space (B0) needs exactly two states; remove that count or the extra states";

/// The state of empty space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Background {
    Dead,
    Alive,
    /// Alive at odd generations only.
    Flashing,
}

impl Background {
    /// The background of a rule, given whether a cell lives among only dead cells and among only live ones.
    pub fn new(lives_in_empty_space: bool, lives_in_full_space: bool, states: u16) -> Result<Self, String> {
        match (lives_in_empty_space, lives_in_full_space) {
            (false, _) => Ok(Self::Dead),
            _ if states > 2 => Err(NEEDS_TWO_STATES.into()),
            (true, true) => Ok(Self::Alive),
            (true, false) => Ok(Self::Flashing),
        }
    }

    /// See [`Rule::inversions`].
    pub fn inversions(self, odd_generation: bool) -> [bool; 2] {
        [odd_generation, !odd_generation].map(|odd| self == Self::Alive || (self == Self::Flashing && odd))
    }
}
