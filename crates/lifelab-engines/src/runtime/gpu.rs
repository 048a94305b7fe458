//! What the engines ask of a GPU. The crate `lifelab-gpu` provides it, through [`Options::gpu`].
//!
//! [`Options::gpu`]: crate::Options::gpu

use std::{fmt::Debug, ops::Range, panic::RefUnwindSafe};

pub use lifelab_kernel::BitProgram;

use lifelab_model::pattern::Placed;

/// Why a GPU could not be used, in words for the user.
pub type GpuError = String;

/// Access to a GPU. It must not touch a driver until it is asked something.
pub trait Gpu: Debug + Sync + RefUnwindSafe {
    /// Whether there is a GPU, rather than nothing or one that the processor emulates.
    fn is_real(&self) -> bool;

    /// The bytes of main memory that the grid would take. They are all of its bytes if the GPU shares that memory.
    fn main_memory(&self, _request: &GridRequest<'_>) -> Result<u64, GpuError> {
        Ok(0)
    }

    /// The size of a grid that is enough to reach every part of the shaders that `request` needs.
    fn test_size(&self, request: &GridRequest<'_>) -> Result<(u64, u64), GpuError> {
        Ok(request.size)
    }

    /// An empty grid on the GPU.
    fn grid(&self, request: &GridRequest<'_>) -> Result<Box<dyn GpuGrid>, GpuError>;
}

/// The grid that is wanted.
#[derive(Clone, Copy)]
pub struct GridRequest<'a> {
    /// Its rule.
    pub program: &'a BitProgram,
    /// Its width and height.
    pub size: (u64, u64),
    /// The size for which to choose the shaders. A small grid that checks a GPU runs those of the large one.
    pub tuned_for: (u64, u64),
    /// Whether it is a torus. If not, the cells beyond its edges are dead.
    pub wraps: bool,
}

/// A finite grid on a GPU. A call succeeds only if the GPU did all of its work, and after any error the cells are
/// lost.
pub trait GpuGrid: Send {
    /// Replaces all the cells. The blocks count from the grid's corner, row by row.
    fn write(&mut self, blocks: &[Placed]) -> Result<(), GpuError>;

    /// The blocks in some rows of blocks, row by row.
    fn read(&self, rows: Range<u64>) -> Result<Vec<Placed>, GpuError>;

    /// Takes from one to `generations` steps, for about this long at most, and returns how many it took.
    fn advance(&mut self, generations: u64, odd: bool, nanoseconds: u64) -> Result<u64, GpuError>;

    /// How long a generation has been taking.
    fn nanoseconds(&self) -> u64;

    /// Counts the cells not in state 0, or only those in odd states.
    fn statistics(&self, odd_only: bool) -> Result<Statistics, GpuError>;
}

/// What is counted on the GPU, so that the cells need not leave it.
#[derive(Clone, Debug, Default)]
pub struct Statistics {
    /// The number of cells.
    pub population: u64,
    /// The columns and the rows that they span, if there are any.
    pub extent: [Range<i64>; 2],
    /// A hash of all the states, which is 0 if they are all 0.
    pub fingerprint: u64,
}
