//! The past of a world, as far as its engine remembers it.

use std::ops::RangeInclusive;

use lifelab_model::Budget;

use super::{Counts, World};
use crate::engine::{Repeat, WorldError};

impl World {
    /// How many of the generations before the present one the engine remembers, if it is one that does. Only HashLife
    /// does, and it forgets them when its memory is full.
    pub fn remembered_generations(&self) -> Option<u64> {
        self.runner.engine.remembered_generations()
    }

    /// Goes back by at least `generations` if they are remembered, and says whether they are.
    pub fn go_back(&mut self, generations: u64) -> bool {
        let undone = self.runner.engine.go_back(generations);
        self.generation -= undone;
        self.counts = Counts::default();
        undone >= generations
    }

    /// Looks for the present state among the remembered ones that lie `beyond` so many generations ago, at a small part of
    /// the cost of visiting them. `None` says that the budget is spent, and another call goes on from there.
    /// The look may itself make the engine forget.
    pub fn look_back(&mut self, beyond: u64, budget: &mut Budget) -> Result<Option<Repeat>, WorldError> {
        Ok(self.runner.engine.look_back(beyond, budget)?)
    }

    /// A sample of the live cells that have changed lately, within the bounds of the earliest state that is remembered. Each
    /// comes with whether it is known never to have had its present state in a stretch of generations, counted back from now.
    pub fn changed_cells(&mut self, ages: RangeInclusive<u64>, budget: &mut Budget) -> Vec<([i64; 2], bool)> {
        self.runner.engine.changed_cells(ages, budget)
    }
}
