//! Everything that decides a world's future.

use num_bigint::BigUint;

use crate::{Pattern, Rule, Space, pattern::Combine};

/// A pattern with the rule, space and generation that it belongs to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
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

impl Snapshot {
    /// `pattern` at generation 0 of Life on the infinite plane.
    pub fn new(pattern: Pattern) -> Self {
        Self { pattern, ..Self::default() }
    }

    /// This state with its cells changed. `change` sees and returns them as
    /// [`World::visible_pattern`](crate::World::visible_pattern) does. Any that it puts off the grid are kept.
    pub fn edited(&self, change: impl FnOnce(&Pattern) -> Pattern) -> Self {
        let is_alive = self.rule.background()[usize::from(self.generation.bit(0))];
        let pattern = match self.space.area().filter(|_| is_alive) {
            Some(grid) => {
                let visible = change(&self.pattern.inverted(&grid));
                // What cannot be inverted stays, so that a world refuses it as it would under any rule.
                let misfits = visible.map_states(|state| if state > 1 { state } else { 0 });
                let misfits = misfits.combined(&visible.outside(&grid), Combine::Or);
                visible.inverted(&grid).combined(&misfits, Combine::Or)
            }
            None => change(&self.pattern),
        };
        Self { pattern, ..self.clone() }
    }

    /// The canonical rule with its grid suffix, as in `B3/S23:T12,12`.
    pub fn rule_string(&self) -> String {
        format!("{}{}", self.rule, self.space)
    }
}
