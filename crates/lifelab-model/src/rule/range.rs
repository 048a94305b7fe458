//! The rules that agree with one on everything that a pattern does.

use super::{Family, Offset, Rule};

/// Shows its argument the true state at each offset from a cell, once for each cell of each generation.
pub(crate) type Views<'a> = &'a mut dyn FnMut(&mut dyn FnMut(&dyn Fn(Offset) -> u8));

impl Rule {
    /// The rules with the fewest and the most births and survivals that treat all these cells as this one does.
    /// They use Hensel's letters if this one does. MAP, Wolfram and file rules have no such order.
    pub fn range(&self, views: Views<'_>) -> Option<[String; 2]> {
        match self.family() {
            Family::Near(rule) => rule.range(views),
            Family::Wide(rule) => rule.range(views),
            Family::File(_) => None,
        }
    }
}
