//! Where a bit grid keeps each cell.
//!
//! The grid is cut into patches of `columns` × `rows` cells, 64 across and one for each lane down, and every
//! patch gets one bit position of the vector. So the vector at (column, row) holds that cell of every patch,
//! and a cell's neighbours are the same bit of the adjacent vectors: stepping needs no shifts.
//!
//! Around the array of vectors runs a border that repeats the facing edges of the adjacent patches. Where a
//! patch has no such neighbour, that bit of the border holds a *ghost*: the cell that the topology puts
//! there. If the patches overhang the grid, the ghosts lie among them, and what is beyond is rubbish.
//!
//! Vectors are stored column by column.

use std::ops::Range;

use crate::{moves::Place, vector::MAX_LANES};

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub width: usize,
    pub height: usize,
    pub lanes: usize,
    /// The columns of border on each side.
    pub border: usize,
    /// The width of a patch. It is even.
    pub columns: usize,
    /// The height of a patch. It is even.
    pub rows: usize,
}

impl Layout {
    pub fn new(width: usize, height: usize, lanes: usize, border: usize) -> Self {
        let (columns, rows) = (width.div_ceil(128) * 2, height.div_ceil(2 * lanes) * 2);
        Self { width, height, lanes, border, columns, rows }
    }

    /// The words in a column of vectors, its two border rows included.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        (self.rows + 2) * self.lanes
    }

    /// The words from the first column of patches to the end of the last.
    pub fn inner_words(&self) -> usize {
        self.columns * self.stride()
    }

    /// The word of the row `y`, from −1 to the height, within any column.
    #[inline(always)]
    pub fn row_word(&self, y: i64) -> usize {
        let (row, lane) = match usize::try_from(y) {
            Err(_) => (0, 0),
            Ok(y) if y == self.rows * self.lanes => (self.rows + 1, self.lanes - 1),
            Ok(y) => (y % self.rows + 1, y / self.rows),
        };
        row * self.lanes + lane
    }

    /// The place of a cell or a ghost, counted from the start of the western border.
    pub fn place(&self, x: i64, y: i64) -> Place {
        let (columns, border) = (self.columns as i64, self.border as i64);
        let bit = (x / columns).clamp(0, 63);
        let word = (x - bit * columns + border) as usize * self.stride() + self.row_word(y);
        Place { word, bit: bit as u32 }
    }

    /// The bits of a column that lie on the grid.
    #[inline(always)]
    pub fn column_mask(&self, column: usize) -> u64 {
        let bits = self.width.saturating_sub(column).div_ceil(self.columns);
        u64::MAX.checked_shr(64 - bits as u32).unwrap_or(0)
    }

    /// All ones in the lanes of a row of vectors that lie within `range`.
    #[inline(always)]
    pub fn row_mask(&self, row: usize, range: &Range<usize>) -> [u64; MAX_LANES] {
        std::array::from_fn(|lane| u64::from(range.contains(&(lane * self.rows + row))).wrapping_neg())
    }
}
