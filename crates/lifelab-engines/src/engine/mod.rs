//! The engines. They store the cells and schedule the work, and the kernels apply the rule.
//!
//! Each has a [`Factory`], which says whether it can run a world and at what cost, and starts an [`Engine`].

mod cell_map;
mod dense;
mod distributed;
mod error;
mod flat;
mod gpu;
mod hashlife;
mod list;
mod methods;
mod polynomial;
mod reference;
mod setup;
mod tally;
mod unstarted;
pub(crate) use unstarted::Unstarted;
pub mod tiles;
mod window;

use std::{ops::RangeInclusive, sync::Arc};

use lifelab_model::{Budget, Pattern, Point, pattern::Visitor};
use num_bigint::BigUint;

pub(crate) use self::{dense::Dense, distributed::start_filled, error::Failure, setup::Setup};
pub use self::{error::WorldError, list::EngineKind, setup::Options};
pub(crate) use tally::{Counted, Tally};

use crate::{
    canvas::Canvas,
    runtime::memory::{OutOfMemory, Quota},
};

/// A run on the plane has fewer than 2^this generations, which bounds the depth of HashLife's recursion.
pub(crate) const MOST_DOUBLINGS: u64 = 1000;

pub(crate) type Started = Result<Box<dyn Engine>, WorldError>;

/// Starts engines of one kind.
pub(crate) trait Factory {
    /// What the engine would cost, or why it cannot run this rule or space. The reason follows "the NAME engine".
    fn cost(&self, setup: &Setup) -> Result<Cost, &'static str>;

    /// Loads `pattern` within `memory`, and from then on keeps to the setup's quota. [`Self::cost`] has succeeded.
    fn start(&self, setup: &Arc<Setup>, pattern: Pattern, memory: Quota) -> Started;

    /// Whether it can run a rule that [needs every cell](lifelab_model::Rule::needs_every_cell) to be stepped.
    fn steps_every_cell(&self) -> bool {
        false
    }

    /// The engine that takes over if this one loses its cells, or cannot be started again.
    fn fallback(&self) -> Option<EngineKind> {
        None
    }
}

/// An estimate, in rough nanoseconds for a generation and in bytes. A part that cannot be predicted is zero.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    /// For the grid, however empty it is.
    pub nanoseconds: f64,
    pub bytes: u64,
    /// For each 64×64 block that holds cells.
    pub block_nanoseconds: f64,
    pub block_bytes: u64,
    /// The work that a pattern of the usual kind takes before the engine shows any progress.
    pub warm_up_nanoseconds: f64,
}

/// Holds the cells of a world, and steps them.
pub(crate) trait Engine: Send {
    /// Takes up to `generations` steps, and returns how many it took. `from` is the present generation, modulo 2^64. It
    /// does some work even if the budget is spent. After an error it has taken no steps.
    fn advance(&mut self, generations: &BigUint, from: u64, budget: &mut Budget) -> Result<BigUint, Failure>;

    /// A copy of the cells. It is never refused for lack of memory.
    fn pattern(&self) -> Pattern;

    /// See [`World::scan`](crate::World::scan).
    fn scan(&self, visit: Visitor<'_>) {
        self.pattern().scan(visit);
    }

    fn count(&self, counted: &Counted) -> Tally;

    /// The number of occupied cells, if that is much quicker to find without their bounds.
    fn quick_population(&self) -> Option<BigUint> {
        None
    }

    /// The number of 64×64 blocks that hold a cell, saturating.
    fn block_count(&self) -> u64 {
        self.pattern().block_count()
    }

    fn draw(&self, canvas: &mut Canvas);

    /// Sets the state of a cell that is on the grid.
    fn set(&mut self, cell: &Point, state: u8) -> Result<(), WorldError>;

    /// See [`World::fingerprint`](crate::World::fingerprint).
    fn fingerprint(&mut self) -> u64;

    fn status(&self) -> Status;

    /// See [`World::remembered_generations`](crate::World::remembered_generations).
    fn remembered_generations(&self) -> Option<u64> {
        None
    }

    /// Returns to the latest state that it remembers from at least `generations` ago, if there is one. Returns its age, or 0.
    fn go_back(&mut self, _generations: u64) -> u64 {
        0
    }

    /// See [`World::look_back`](crate::World::look_back).
    fn look_back(&mut self, _beyond: u64, _budget: &mut Budget) -> Result<Option<Repeat>, OutOfMemory> {
        Ok(Some(Repeat::Never))
    }

    /// See [`World::changed_cells`](crate::World::changed_cells).
    fn changed_cells(&mut self, _ages: RangeInclusive<u64>, _budget: &mut Budget) -> Vec<([i64; 2], bool)> {
        Vec::new()
    }
}

/// Whether a world was in its present state before, in the same place or another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeat {
    /// It was not, in any generation that its engine remembers.
    Never,
    /// It may have been so many generations ago, and surely was not at any shorter distance that was looked at.
    Likely(u64),
}

/// What an engine knows of its own work.
#[derive(Clone, Copy, Default)]
pub(crate) struct Status {
    /// Roughly how many generations the work on an unfinished jump amounts to.
    pub unfinished_generations: f64,
    /// Whether a jump has hardly begun, and is filling the cache with squares of a kind that recur. Its speed cannot be told yet.
    pub is_warming_up: bool,
    /// How long a generation has been taking, if the engine is timed by a clock.
    pub measured_nanoseconds: Option<u64>,
    /// Roughly how long a fingerprint takes, if that can be long beside its steps.
    pub fingerprint_nanoseconds: u64,
    /// The memory that it set aside when it started.
    pub fixed_bytes: u64,
}
