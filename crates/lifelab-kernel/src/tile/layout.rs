//! Where a tile of the bit-plane kernel keeps each cell: each plane is its two [strips](super::strip), with their margins
//! cleared.

use super::{segments::PER_STRIP, strip::ROWS};
use crate::{moves::Place, vector::MAX_LANES};

pub const MARGIN: usize = ROWS;
/// The columns of a strip, without its margins.
pub const COLUMNS: usize = 32 - 2 * MARGIN;
pub const WIDTH: usize = 2 * COLUMNS;
pub const HEIGHT: usize = PER_STRIP * ROWS;
pub const INSIDE: u32 = ((1 << COLUMNS) - 1) << MARGIN;
pub const WEST: u32 = ((1 << MARGIN) - 1) << MARGIN;
pub const EAST: u32 = WEST << (COLUMNS - MARGIN);

// Places count halves of words. These are the sizes of one of a strip's arrays, of the strip, and of a plane.
pub const ARRAY: usize = PER_STRIP + 2;
pub const STRIP: usize = ROWS * ARRAY;
pub const PLANE: usize = 2 * STRIP;
/// A tile ends with a line that is never used, so that the same row of different tiles falls in different sets of the cache.
pub const PADDING: usize = 2 * MAX_LANES;

/// Where a tile keeps a row of its western strip. The rows of the margins lie beyond its own.
#[inline(always)]
pub fn row_place(y: i64) -> usize {
    let row = (y + MARGIN as i64) as usize;
    row % ROWS * ARRAY + row / ROWS
}

#[inline(always)]
pub fn place(half: usize, bit: usize) -> Place {
    Place { word: half / 2, bit: (half % 2 * 32 + bit) as u32 }
}

#[inline(always)]
pub fn cell_place(x: i64, y: i64) -> Place {
    place(x as usize / COLUMNS * STRIP + row_place(y), x as usize % COLUMNS + MARGIN)
}

/// Where a long strip that holds one whole tile has a row of one of the tile's strips.
#[inline(always)]
pub fn window_place(stride: usize, strip: usize, y: i64) -> usize {
    row_place(y) / ARRAY * stride + strip * ARRAY + row_place(y) % ARRAY
}
