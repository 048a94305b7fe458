//! Cells as bits, in strips that are much lower than a block, so that a small object takes little work.

use std::array::from_fn;

use lifelab_model::pattern::{BLOCK_SIDE, Plane, set_bits};

use super::{Bounds, Cell};

pub const HEIGHT: usize = 16;

/// The cell (x, y) is bit x of word y.
pub type Rows = [u64; HEIGHT];

/// Some cells of one of the rectangles, 64 wide and [`HEIGHT`] high, into which the plane is cut.
#[derive(Clone, Copy)]
pub struct Strip {
    /// The rectangle's column and row.
    pub place: [i64; 2],
    pub rows: Rows,
}

#[inline(always)]
pub fn any(rows: &Rows) -> u64 {
    rows.iter().fold(0, |any, row| any | row)
}

#[inline(always)]
pub fn shared(first: &Rows, second: &Rows) -> Rows {
    from_fn(|y| first[y] & second[y])
}

/// A bit for each row that has a cell.
#[inline(always)]
fn occupied_rows(rows: &Rows) -> u64 {
    (0..HEIGHT).fold(0, |bits, y| bits | u64::from(rows[y] != 0) << y)
}

/// In reading order, the cells of some strips, each of which is given with the plane of the states that it belongs to.
pub fn listed(strips: &[(Strip, u8)]) -> Vec<Cell> {
    let mut order = Vec::from_iter(strips.iter().map(|entry @ (Strip { place: [column, row], rows }, _)| {
        (*row, *column, occupied_rows(rows), entry)
    }));
    order.sort_unstable_by_key(|&(row, column, ..)| (row, column));
    let mut cells = Vec::with_capacity(4 * strips.len());
    for band in order.chunk_by(|first, second| first.0 == second.0) {
        for y in set_bits(band.iter().fold(0, |all, entry| all | entry.2)) {
            for place in band.chunk_by(|first, second| first.1 == second.1) {
                let (row, column, ..) = place[0];
                let words = || place.iter().map(|(.., (strip, plane))| (strip.rows[y], plane));
                cells.extend(set_bits(words().fold(0, |all, (word, _)| all | word)).map(|x| Cell {
                    x: 64 * column + x as i64,
                    y: HEIGHT as i64 * row + y as i64,
                    state: words().fold(0, |state, (word, plane)| state | ((word >> x & 1) as u8) << plane),
                }));
            }
        }
    }
    cells
}

impl Strip {
    pub fn of_cell(Cell { x, y, .. }: Cell) -> Self {
        let mut rows = [0; HEIGHT];
        rows[y.rem_euclid(HEIGHT as i64) as usize] = 1 << (x & 63);
        Self { place: [x >> 6, y.div_euclid(HEIGHT as i64)], rows }
    }

    /// Shows the strips that hold the cells of a square, whose top-left cell is `(x, y)`.
    #[inline(always)]
    pub fn cut(x: i64, y: i64, square: &Plane, mut visit: impl FnMut(Self)) {
        let (mut padded, above) = ([0; BLOCK_SIDE + HEIGHT], y.rem_euclid(HEIGHT as i64) as usize);
        padded[above..][..BLOCK_SIDE].copy_from_slice(square);
        for (row, rows) in (y.div_euclid(HEIGHT as i64)..).zip(padded.as_chunks().0) {
            let (columns, shift) = (any(rows), x & 63);
            if columns << shift != 0 {
                visit(Self { place: [x >> 6, row], rows: from_fn(|y| rows[y] << shift) });
            }
            if columns >> 1 >> (63 - shift) != 0 {
                visit(Self { place: [(x >> 6) + 1, row], rows: from_fn(|y| rows[y] >> (64 - shift)) });
            }
        }
    }

    /// Shows the strips that hold its cells and their neighbours, along those axes that are named.
    #[inline(always)]
    pub fn dilate(&self, [across, down]: [bool; 2], mut visit: impl FnMut(Self)) {
        let (Self { place: [column, row], rows }, columns) = (self, any(&self.rows));
        let [across, down] = [across, down].map(|is_named| if is_named { u64::MAX } else { 0 });
        let sides = [(0, true), (-1, columns & across & 1 != 0), (1, (columns & across) >> 63 != 0)];
        for (side, _) in sides.into_iter().filter(|&(_, is_reached)| is_reached) {
            let mut wide = [0; HEIGHT + 2];
            wide[1..=HEIGHT].copy_from_slice(&match side {
                0 => from_fn::<_, HEIGHT, _>(|y| rows[y] | (rows[y] << 1 | rows[y] >> 1) & across),
                -1 => from_fn(|y| rows[y] << 63),
                _ => from_fn(|y| rows[y] >> 63),
            });
            let rows = from_fn(|y| wide[y + 1] | (wide[y] | wide[y + 2]) & down);
            visit(Self { place: [column + side, *row], rows });
            for (step, from, to) in [(-1, 1, HEIGHT - 1), (1, HEIGHT, 0)] {
                if wide[from] & down != 0 {
                    let rows = from_fn(|y| if y == to { wide[from] } else { 0 });
                    visit(Self { place: [column + side, row + step], rows });
                }
            }
        }
    }

    /// The column and row of the block that it lies in.
    pub fn block(&self) -> [i64; 2] {
        [self.place[0], self.place[1].div_euclid((BLOCK_SIDE / HEIGHT) as i64)]
    }

    /// It must not be empty.
    #[inline(always)]
    pub fn bounds(&self) -> Bounds {
        let ends = [any(&self.rows), occupied_rows(&self.rows)]
            .map(|bits| [bits.trailing_zeros(), 63 - bits.leading_zeros()].map(i64::from));
        Bounds(ends).moved([64 * self.place[0], HEIGHT as i64 * self.place[1]])
    }
}
