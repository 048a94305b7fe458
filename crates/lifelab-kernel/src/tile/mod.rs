//! Small pieces of the plane, each stepped on its own for a few generations a visit.
//!
//! A visit gathers a *window*, which is the tile with a margin of its neighbours' cells, and steps that. Each
//! generation spoils one more reach of the margin, and the tile itself comes out right.

mod bits;
mod bytes;
mod edge;
mod layout;
mod packing;
mod segments;
mod strip;

use std::ops::Range;

pub use edge::Edge;
pub use segments::{ALL, Changes, Segments};
#[cfg(all(test, target_arch = "x86_64"))]
pub(crate) use strip::Strip;

use crate::{Isa, Program, moves::Place};

/// The tiles of a 3×3 neighbourhood, row by row, as numbers in an array of tiles.
pub type Links = [u32; 9];

/// The entry of [`Links`] that is the tile itself.
pub const CENTRE: usize = 4;

/// A tile to step, and which of its cells. The target keeps the others as they are.
#[derive(Clone, Copy, Debug)]
pub struct Visit {
    /// Its number.
    pub tile: u32,
    /// At least these are stepped.
    pub segments: Segments,
}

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
    /// Roughly the working memory of each thread that makes visits, if that is more than a few kilobytes.
    pub scratch_bytes: u64,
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

    /// Makes `visits`, and reports in `changes`, which start empty, how each tile differs from what the target held.
    fn visit(&self, round: &Round<'_>, visits: &[Visit], target: Target<'_>, changes: &mut [Changes]);

    /// Visits the whole of a tile whose window crosses the edge of the grid.
    fn visit_edge(&self, round: &Round<'_>, tile: u32, edge: Crossing<'_>, target: &mut [u64]) -> Changes;

    /// Prepares for [`Self::visit_edge`]. All positions count from the tile's top-left cell: `columns` and
    /// `rows` are the part of its window that lies on the grid, and `source` gives for any other cell the
    /// index in the [`Crossing`] of the tile that is seen there and the position in that tile, unless it is dead.
    fn edge(&self, columns: Range<i64>, rows: Range<i64>, source: EdgeSource<'_>) -> Edge;

    /// Adds cells to a plane of a tile: one word of `rows` to each row from `y` down, with bit 0 in column `x`.
    /// All of them must lie in the tile.
    fn write(&self, tile: &mut [u64], plane: usize, x: usize, y: usize, rows: &[u64]);

    /// Sets the state of one cell of a tile, and reports that as a change.
    fn set(&self, tile: &mut [u64], x: usize, y: usize, state: u8) -> Changes;

    /// Copies up to 64 cells of each row of a plane from `(x, y)`, until `rows` or the tile ends.
    fn read(&self, tile: &[u64], plane: usize, x: usize, y: usize, rows: &mut [u64]);

    /// The first and last column, and the first and last row, of a tile's cells in state 1 that lie within `columns`.
    fn bounds(&self, tile: &[u64], columns: Range<usize>) -> Option<[[usize; 2]; 2]>;
}

/// See [`TileKernel::edge`].
pub type EdgeSource<'a> = &'a mut dyn FnMut(i64, i64) -> Option<(usize, i64, i64)>;

/// Where a layout keeps the cell at a position counted from the tile's top-left cell.
type Locate<'a, T = Place> = &'a dyn Fn(i64, i64) -> T;

impl Program {
    /// The kernel that steps this program's tiles.
    pub fn tile_kernel(&self, isa: Isa) -> Box<dyn TileKernel> {
        match self {
            Self::Bits(program) => Box::new(bits::BitTiles::new(program, isa)),
            Self::Bytes(program) => Box::new(bytes::ByteTiles::new(program.clone(), isa)),
        }
    }
}
