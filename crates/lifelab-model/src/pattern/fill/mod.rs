//! Random fills.
//!
//! A seed gives the same cells on every platform, thread count and release, so only integers are sampled,
//! from xoshiro256++ streams keyed by the seed and a place. Golden tests pin every path below: a change that
//! moves one cell breaks the seeds that users have written down.

mod dense;
mod density;
mod plain;
mod sparse;

use std::ops::Range;

use rand_xoshiro::{
    Xoshiro256PlusPlus,
    rand_core::{Rng, SeedableRng},
};
use serde::{Deserialize, Serialize};
use thiserror::Error;

pub use density::{Density, DensityError};
pub use plain::PlainFill;

use super::{BLOCK_SIDE, Pattern, Placed};
use crate::Point;

const SIDE: u64 = BLOCK_SIDE as u64;

/// With less than one cell in 2^`SPARSE_BITS` alive, it is cheaper to visit the live cells than the blocks.
const SPARSE_BITS: u32 = 10;

/// A width and a height.
type Size = (u64, u64);

/// How many cells of a fill are alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Amount {
    /// Exactly this many, with every arrangement equally likely.
    Count(u64),
    /// Each cell independently, with this chance.
    Density(Density),
}

/// A recipe for a random pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fill {
    /// How many cells are alive.
    pub amount: Amount,
    /// Equal seeds give equal patterns.
    pub seed: u64,
}

/// A fill that cannot be made.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum FillError {
    #[error("{count} live cells do not fit a {width}×{height} grid, which has {} cells", u128::from(*width) * u128::from(*height))]
    TooMany { count: u64, width: u64, height: u64 },
    #[error("this fill of {width}×{height} cells needs about {} MiB of memory, and only {} MiB are free", needed.div_ceil(1 << 20), limit >> 20)]
    Memory { width: u64, height: u64, needed: u128, limit: u64 },
}

impl Fill {
    /// Drawn seeds stay below this, so that R, JavaScript and spreadsheets do not round them.
    pub const SEED_LIMIT: u64 = 10u64.pow(15);

    /// Fills the rectangle of this size at `corner`, unless that would take more than `memory` bytes.
    ///
    /// ```
    /// use lifelab_model::{Point, pattern::{Amount, Fill}};
    ///
    /// let fill = Fill { amount: Amount::Count(50), seed: 1 };
    /// assert_eq!(fill.pattern(&Point::default(), (12, 12), None)?.population(), 50u8.into());
    /// # Ok::<(), lifelab_model::pattern::FillError>(())
    /// ```
    pub fn pattern(&self, corner: &Point, size: Size, memory: Option<u64>) -> Result<Pattern, FillError> {
        self.check(size)?;
        let area @ Area { width, height } = size.into();
        let (needed, limit) = (area.bytes_for(self.expected(size)), memory.unwrap_or(isize::MAX as u64));
        if needed > limit.into() {
            return Err(FillError::Memory { width, height, needed, limit });
        }
        Ok(Pattern::from_blocks(corner, self.blocks(size, 0..area.rows(), |population| population)))
    }

    /// About how many cells of a rectangle of this size are alive.
    pub fn expected(&self, (width, height): (u64, u64)) -> u128 {
        match self.amount {
            Amount::Count(count) => count.into(),
            Amount::Density(density) => density.of(Area { width, height }.cells()),
        }
    }

    /// Refuses a fill that does not fit an area of this size.
    pub fn check(&self, (width, height): (u64, u64)) -> Result<(), FillError> {
        match self.amount {
            Amount::Count(count) if u128::from(count) > (Area { width, height }).cells() => {
                Err(FillError::TooMany { count, width, height })
            }
            _ => Ok(()),
        }
    }

    /// Some rows of the fill's blocks. An exact count depends on the other rows too, so `total` may be asked to add
    /// their populations to one of these.
    pub fn blocks(&self, size: Size, rows: Range<u64>, total: impl FnOnce(u64) -> u64) -> Vec<Placed> {
        let area = Area::from(size);
        match (self.amount, area.is_sparse(self.amount)) {
            (Amount::Count(count), true) => sparse::by_count(area, rows, count, self.seed),
            (Amount::Count(count), false) => dense::by_count(area, rows, count, self.seed, total),
            (Amount::Density(density), true) => sparse::by_density(area, rows, density, self.seed),
            (Amount::Density(density), false) => dense::by_chance(area, rows, density.chance(), self.seed),
        }
    }

    /// The memory that [`Self::blocks`] takes however few its rows are.
    pub fn scratch_bytes(&self, size: Size) -> u64 {
        match self.amount {
            Amount::Count(count) if Area::from(size).is_sparse(self.amount) => count.saturating_mul(24),
            _ => 0,
        }
    }

    /// A seed below [`Self::SEED_LIMIT`] that depends on `seed` and on every one of `parts`, and on nothing else.
    pub fn derived_seed(seed: u64, parts: impl IntoIterator<Item = u64>) -> u64 {
        key(seed, parts) % Self::SEED_LIMIT
    }
}

/// The rectangle to fill, cut into blocks from its corner.
#[derive(Clone, Copy)]
struct Area {
    width: u64,
    height: u64,
}

impl From<Size> for Area {
    fn from((width, height): Size) -> Self {
        Self { width, height }
    }
}

impl Area {
    fn cells(self) -> u128 {
        u128::from(self.width) * u128::from(self.height)
    }

    fn is_sparse(self, amount: Amount) -> bool {
        match amount {
            Amount::Count(count) => u128::from(count) << SPARSE_BITS <= self.cells(),
            Amount::Density(density) => density.chance().is_rarer_than(SPARSE_BITS),
        }
    }

    fn columns(self) -> u64 {
        self.width.div_ceil(SIDE)
    }

    fn rows(self) -> u64 {
        self.height.div_ceil(SIDE)
    }

    /// The width of the blocks in this column: the last may be narrow.
    fn block_width(self, column: u64) -> u64 {
        SIDE.min(self.width - column * SIDE)
    }

    fn block_height(self, row: u64) -> u64 {
        SIDE.min(self.height - row * SIDE)
    }

    /// About how much memory a pattern of this population takes while it is assembled.
    fn bytes_for(self, population: u128) -> u128 {
        const BLOCK: u128 = 620;
        const BRANCH: u128 = 112;
        let places = u128::from(self.columns()) * u128::from(self.rows());
        let blocks = places.min(population);
        // A lone block hangs from a chain of branches of its own.
        let chain = (places / blocks.max(1)).max(1).ilog2() / 2;
        blocks.saturating_mul(BLOCK + BRANCH * u128::from(chain))
    }
}

/// A stream of random words.
struct Stream(Xoshiro256PlusPlus);

impl Stream {
    /// The stream of one block.
    fn of_block(seed: u64, column: u64, row: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(key(seed, [column, row])))
    }

    /// The stream for choices that concern the whole area. No block lies where its key points.
    fn of_area(seed: u64) -> Self {
        Self::of_block(seed, u64::MAX, u64::MAX)
    }

    fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// An exactly uniform number from 0 to `bound - 1`.
    #[inline]
    fn below(&mut self, bound: u128) -> u128 {
        let mask = u128::MAX.unbounded_shr((bound - 1).leading_zeros());
        loop {
            let number = (u128::from(self.word()) << 64 | u128::from(self.word())) & mask;
            if number < bound {
                return number;
            }
        }
    }
}

/// Mixes a seed with some numbers, by a round of SplitMix64 for each.
fn key(seed: u64, parts: impl IntoIterator<Item = u64>) -> u64 {
    let scramble = |key| rand_xoshiro::SplitMix64::seed_from_u64(key).next_u64();
    parts.into_iter().fold(scramble(seed), |key, part| scramble(key ^ part))
}
