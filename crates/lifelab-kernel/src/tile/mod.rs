//! Small pieces of the plane, each stepped on its own for a few generations a visit.
//!
//! A visit gathers a *window*, which is the tile with a margin of its neighbours' cells, and steps that. Each
//! generation spoils one more reach of the margin, and the tile itself comes out right.

mod bits;
mod bytes;
mod edge;

use std::ops::Range;

pub use edge::Edge;

use crate::{Isa, Program, moves::Place};

/// The tiles of a 3×3 neighbourhood, row by row, as numbers in an array of tiles.
pub type Links = [u32; 9];

/// The entry of [`Links`] that is the tile itself.
pub const CENTRE: usize = 4;

/// A bit for each entry of [`Links`] whose window holds a cell that a visit changed.
pub type Changes = u16;

/// The measurements of a kernel's tiles.
#[derive(Clone, Copy, Debug)]
pub struct TileShape {
    /// The columns in a tile. It is even.
    pub width: usize,
    /// The rows in a tile. It is even.
    pub height: usize,
    /// The depth of a window's margin, in cells.
    pub margin: usize,
    /// The most generations that one visit can take.
    pub generations: usize,
    /// The words that a tile takes. An empty tile is all zeros.
    pub words: usize,
}

/// Visits to some tiles, all for the same generations.
pub struct Round<'a> {
    /// The neighbourhood of every tile.
    pub links: &'a [Links],
    /// The words of every tile.
    pub source: &'a [u64],
    /// How many steps to take.
    pub generations: usize,
    /// Whether the first is from an odd generation.
    pub odd: bool,
}

/// Where a round puts its results. Each is compared with what it overwrites.
pub struct Target<'a> {
    /// The words of a run of tiles.
    pub words: &'a mut [u64],
    /// The number of the first of them.
    pub first: usize,
}

impl Target<'_> {
    /// The words of one tile, which has this many.
    #[inline]
    pub fn tile(&mut self, tile: u32, words: usize) -> &mut [u64] {
        &mut self.words[(tile as usize - self.first) * words..][..words]
    }
}

/// An [`Edge`], and the numbers of the tiles that it reads.
pub type Crossing<'a> = (&'a Edge, &'a [u32]);

/// Steps tiles, and knows how their cells are laid out.
pub trait TileKernel: Send + Sync {
    /// The measurements of a tile.
    fn shape(&self) -> TileShape;

    /// Visits `tiles`, and reports in `changes` how each differs from what the target held.
    fn visit(&self, round: &Round<'_>, tiles: &[u32], target: Target<'_>, changes: &mut [Changes]);

    /// Visits a tile whose window crosses the edge of the grid.
    fn visit_edge(&self, round: &Round<'_>, tile: u32, edge: Crossing<'_>, target: &mut [u64]) -> Changes;

    /// Prepares for [`Self::visit_edge`]. All positions count from the tile's top-left cell: `columns` and
    /// `rows` are the part of its window that lies on the grid, and `source` gives for any other cell the
    /// index in the [`Crossing`] of the tile that is seen there and the position in that tile, unless it is dead.
    fn edge(&self, columns: Range<i64>, rows: Range<i64>, source: EdgeSource<'_>) -> Edge;

    /// Adds cells to a plane of a tile: one word of `rows` to each row from `y` down, with bit 0 in column `x`.
    /// All of them must lie in the tile.
    fn write(&self, tile: &mut [u64], plane: usize, x: usize, y: usize, rows: &[u64]);

    /// Sets the state of one cell of a tile.
    fn set(&self, tile: &mut [u64], x: usize, y: usize, state: u8);

    /// The 64×64 cells of a plane from `(x, y)`, with zeros beyond the tile.
    fn read(&self, tile: &[u64], plane: usize, x: usize, y: usize) -> [u64; 64];
}

/// See [`TileKernel::edge`].
pub type EdgeSource<'a> = &'a mut dyn FnMut(i64, i64) -> Option<(usize, i64, i64)>;

/// Where a layout keeps the cell at a position counted from the tile's top-left cell.
type Locate<'a> = &'a dyn Fn(i64, i64) -> Place;

impl Program {
    /// The kernel that steps this program's tiles.
    pub fn tile_kernel(&self, isa: Isa) -> Box<dyn TileKernel> {
        match self {
            Self::Bits(program) => Box::new(bits::BitTiles::new(program, isa)),
            Self::Bytes(program) => Box::new(bytes::ByteTiles::new(program.clone(), isa)),
        }
    }
}

/// The changes of a tile, given for its top margin, its whole and its bottom margin whether there are any
/// in their western margin, anywhere, and in their eastern margin.
#[inline(always)]
fn changes(found: [[bool; 3]; 3]) -> Changes {
    found.as_flattened().iter().rev().fold(0, |changes, &found| changes << 1 | Changes::from(found))
}
