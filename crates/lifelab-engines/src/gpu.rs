//! What the core asks of a graphics card. The crate `lifelab-gpu` provides it, through [`Options::gpu`].
//!
//! [`Options::gpu`]: crate::Options::gpu

use std::{fmt::Debug, ops::Range, panic::RefUnwindSafe};

pub use lifelab_kernel::BitProgram;

use lifelab_model::pattern::Placed;

/// Why a card could not be used, in words for the user.
pub type CardError = String;

/// A way to reach a card. It must not touch a driver until it is asked something.
pub trait Gpu: Debug + Sync + RefUnwindSafe {
    /// Whether there is a card, rather than nothing or one that the processor emulates.
    fn is_real(&self) -> bool;

    /// The bytes of main memory that the grid would take. They are all of its bytes if the card shares that memory.
    fn main_memory(&self, _request: &GridRequest<'_>) -> Result<u64, CardError> {
        Ok(0)
    }

    /// An empty grid on the card.
    fn grid(&self, request: &GridRequest<'_>) -> Result<Box<dyn CardGrid>, CardError>;
}

/// The grid that is wanted.
#[derive(Clone, Copy)]
pub struct GridRequest<'a> {
    /// Its rule.
    pub program: &'a BitProgram,
    /// Its width and height.
    pub size: (u64, u64),
    /// The size for which to choose the shaders. A small grid that checks a card runs those of the large one.
    pub tuned_for: (u64, u64),
    /// Whether it is a torus. If not, the cells beyond its edges are dead.
    pub wraps: bool,
}

/// A finite grid on a card. A call succeeds only if the card did all of its work, and after any error the cells are
/// lost.
pub trait CardGrid: Send {
    /// Replaces all the cells. The blocks count from the grid's corner, row by row.
    fn write(&mut self, blocks: &[Placed]) -> Result<(), CardError>;

    /// The blocks in some rows of blocks, row by row.
    fn read(&self, rows: Range<u64>) -> Result<Vec<Placed>, CardError>;

    /// Takes from one to `generations` steps, for about this long at most, and returns how many it took.
    fn advance(&mut self, generations: u64, odd: bool, nanoseconds: u64) -> Result<u64, CardError>;

    /// How long a generation has been taking.
    fn nanoseconds(&self) -> u64;

    /// Counts the cells not in state 0, or only those in odd states.
    fn survey(&self, odd_only: bool) -> Result<Survey, CardError>;
}

/// What is counted on the card, so that the cells need not leave it.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// The number of cells.
    pub population: u64,
    /// The columns and the rows that they span, if there are any.
    pub extent: [Range<i64>; 2],
    /// A hash of all the states, which is 0 if they are all 0.
    pub fingerprint: u64,
}
