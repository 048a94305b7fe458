//! A finite grid that steps every one of its cells, on one thread.

mod bits;
mod blend;
mod bytes;
mod edges;
mod layout;
mod narrow;
mod stack;
mod step;
mod transpose;

#[cfg(all(test, target_arch = "x86_64"))]
pub(crate) use {
    layout::Layout,
    step::{Border, LivePlane},
};

use std::ops::Range;

pub use stack::{Stack, Worlds};

use self::narrow::NarrowGrid;
use crate::{Draws, Isa, Program};

/// A topology: for a position outside the grid, the cell that is seen there, or `None` if it is dead.
pub type Source<'a> = &'a dyn Fn(i64, i64) -> Option<(i64, i64)>;

/// The cells of a finite grid, laid out for a kernel.
///
/// Rows are exchanged a bit plane at a time, as words with the cell x in bit `x % 64` of word `x / 64`.
pub trait DenseGrid: Send + Sync {
    /// Takes some steps, the first of them from an odd generation if `odd`.
    fn advance(&mut self, generations: usize, odd: bool);

    /// Takes some steps, the first of them from the generation `from`, with what chance does to each.
    fn advance_by_chance(&mut self, generations: usize, from: u64, draws: &Draws);

    /// Sets a plane of an empty grid. `fill` is given each row's number, in no order, and zeros to overwrite.
    fn write(&mut self, plane: usize, fill: &mut dyn FnMut(usize, &mut [u64]));

    /// Shows `visit` each row of a plane with its number, in no order.
    fn read(&self, plane: usize, visit: &mut dyn FnMut(usize, &[u64]));

    /// Replaces every cell, given a byte for each, row by row.
    fn load(&mut self, cells: &[u8]);

    /// The reverse of [`Self::load`].
    fn store(&self, cells: &mut [u8]);

    /// The states of the cells at each of `columns` in each of `rows`, row by row.
    fn sample(&self, columns: &[usize], rows: &[usize]) -> Vec<u8>;

    /// Sets the state of one cell.
    fn set(&mut self, x: usize, y: usize, state: u8);

    /// Copies out some rows, in a form that any dense grid of the same width and program can import.
    fn export(&self, rows: Range<usize>, words: &mut Vec<u64>);

    /// Overwrites some rows with as many that were exported.
    fn import(&mut self, rows: Range<usize>, words: &[u64]);

    /// A hash of some rows, which is 0 if they are empty. It means nothing to a dense grid of another size.
    fn fingerprint(&self, rows: Range<usize>) -> u64;

    /// A dense grid of the same cells. It shares the work that went into the topology.
    fn duplicate(&self) -> Box<dyn DenseGrid>;
}

impl Program {
    /// An empty grid. Its top-left cell, if it is a triangle, points down.
    pub fn dense_grid(&self, isa: Isa, size: (usize, usize), source: Source<'_>) -> Box<dyn DenseGrid> {
        match self {
            Self::Bits(program) if NarrowGrid::suits(program, (size.0 as u64, size.1 as u64)) => {
                Box::new(NarrowGrid::new(program, isa, size, source))
            }
            Self::Bits(program) => Box::new(bits::BitGrid::new(program, isa, size, source)),
            Self::Bytes(program) => Box::new(bytes::ByteGrid::new(program.clone(), isa, size, source)),
        }
    }

    /// How many cells are stepped for each row of a dense grid, with those that only fill its vectors.
    pub fn stepped_width(&self, size @ (width, _): (u64, u64)) -> u64 {
        let is_narrow = matches!(self, Self::Bits(program) if NarrowGrid::suits(program, size));
        width.next_multiple_of(if is_narrow { 16 } else { 128 })
    }

    /// The bytes beside [`Self::row_bytes`] that a row takes while it is stepped by chance.
    pub fn chance_row_bytes(&self, size: (u64, u64), draws: &Draws) -> u64 {
        let is_packed = matches!(self, Self::Bits(program) if !NarrowGrid::suits(program, size));
        if is_packed && draws.columns().is_some() { self.row_bytes(size) } else { 3 * size.0 }
    }

    /// The bytes that a row of a dense grid takes.
    pub fn row_bytes(&self, size @ (width, _): (u64, u64)) -> u64 {
        match self {
            Self::Bits(program) => {
                // A narrow grid is read and written through a word for each row.
                let planes = crate::layers::Stepper::new(program, Isa::best()).extra_planes() as u64 + 1;
                (self.stepped_width(size) / 8 + if NarrowGrid::suits(program, size) { 10 } else { 24 })
                    * planes
            }
            Self::Bytes(program) => 2 * (width + 2 * program.reach().0 as u64),
        }
    }
}

/// The generations that so many steps begin in.
fn generations_from(from: u64, steps: usize) -> impl Iterator<Item = u64> {
    (0..steps as u64).map(move |step| from.wrapping_add(step))
}

/// [`DenseGrid::load`], for a grid that keeps planes of bits.
fn load_rows(
    grid: &mut impl DenseGrid,
    isa: Isa,
    (width, height): (usize, usize),
    planes: usize,
    cells: &[u8],
) {
    let stride = width.div_ceil(64);
    let mut plain = vec![0; stride * height];
    for plane in 0..planes {
        isa.pack(cells, width, plane, &mut plain);
        grid.write(plane, &mut |y, words| words.copy_from_slice(&plain[y * stride..][..stride]));
    }
}

/// Likewise [`DenseGrid::store`].
fn store_rows(
    grid: &impl DenseGrid,
    isa: Isa,
    (width, height): (usize, usize),
    planes: usize,
    cells: &mut [u8],
) {
    let stride = width.div_ceil(64);
    let mut plain = vec![0; stride * height];
    for plane in 0..planes {
        grid.read(plane, &mut |y, words| plain[y * stride..][..stride].copy_from_slice(words));
        isa.unpack(&plain, width, plane, cells);
    }
}

/// Folds a value into a running hash.
fn mix(hash: u64, value: u64) -> u64 {
    let product = u128::from(hash ^ value) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}
