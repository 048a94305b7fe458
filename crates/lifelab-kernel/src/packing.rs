//! Between cells in bytes and one of their bit planes.

use crate::{
    Isa,
    vector::{Job, Vector, pack},
};

/// Sets bit `plane` of those of up to 64 cells that `bits` marks.
pub fn unpack(bits: u64, cells: &mut [u8], plane: usize) {
    if bits != 0 {
        cells.iter_mut().enumerate().for_each(|(x, cell)| *cell |= (bits >> x & 1) as u8 * (1 << plane));
    }
}

/// Packs a plane of the first `width` cells into just enough words, and adds their bytes to `union`. To save a
/// copy, that may take in cells that follow them.
#[inline(always)]
pub fn pack_row<V: Vector>(cells: &[u8], width: usize, plane: usize, words: &mut [u64], union: &mut V) {
    let Some(whole) = cells.as_chunks().0.get(..words.len()) else {
        *union = *union | V::splat(pack_last_row(&cells[..width], plane, words).into());
        return;
    };
    for (word, cells) in words.iter_mut().zip(whole) {
        *word = V::pack(cells, plane, union);
    }
    words[words.len() - 1] &= u64::MAX >> (width.wrapping_neg() % 64);
}

#[inline(never)]
fn pack_last_row(cells: &[u8], plane: usize, words: &mut [u64]) -> u8 {
    words.iter_mut().zip(cells.chunks(64)).for_each(|(word, cells)| *word = pack(cells, plane));
    cells.iter().fold(0, |union, cell| union | cell)
}

/// Sets the first `width` cells to 0 or 1, from just enough words. To save a copy, it may spoil cells that follow.
#[inline(always)]
pub fn unpack_row<V: Vector>(words: &[u64], width: usize, cells: &mut [u8]) {
    let Some(whole) = cells.as_chunks_mut().0.get_mut(..words.len()) else {
        return unpack_last_row(words, &mut cells[..width]);
    };
    for (&word, cells) in words.iter().zip(whole) {
        *cells = V::unpack(word);
    }
}

#[inline(never)]
fn unpack_last_row(words: &[u64], cells: &mut [u8]) {
    for (&word, cells) in words.iter().zip(cells.chunks_mut(64)) {
        cells.copy_from_slice(&u64::unpack(word)[..cells.len()]);
    }
}

impl Isa {
    /// Packs a plane of rows of `width` cells. Each row starts on a word, with the cell x in bit `x % 64` of word
    /// `x / 64`.
    pub fn pack(self, cells: &[u8], width: usize, plane: usize, words: &mut [u64]) {
        self.dispatch(PackRows { cells, width, plane, words });
    }

    /// The reverse of [`Self::pack`]. Plane 0 overwrites the cells, and each later one is added to them.
    pub fn unpack(self, words: &[u64], width: usize, plane: usize, cells: &mut [u8]) {
        self.dispatch(UnpackRows { cells, width, plane, words });
    }
}

struct PackRows<'a> {
    cells: &'a [u8],
    width: usize,
    plane: usize,
    words: &'a mut [u64],
}

impl Job for PackRows<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { cells, width, plane, words } = self;
        for (row, words) in words.chunks_exact_mut(width.div_ceil(64)).take(cells.len() / width).enumerate() {
            pack_row::<V>(&cells[row * width..], width, plane, words, &mut V::zero());
        }
    }
}

struct UnpackRows<'a> {
    cells: &'a mut [u8],
    width: usize,
    plane: usize,
    words: &'a [u64],
}

impl Job for UnpackRows<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { cells, width, plane, words } = self;
        for (row, words) in words.chunks_exact(width.div_ceil(64)).take(cells.len() / width).enumerate() {
            let cells = &mut cells[row * width..];
            if plane == 0 {
                unpack_row::<V>(words, width, cells);
                continue;
            }
            for (&word, cells) in words.iter().zip(cells[..width].chunks_mut(64)) {
                for (cell, bit) in cells.iter_mut().zip(V::unpack(word)) {
                    *cell |= bit.wrapping_neg() & 1 << plane;
                }
            }
        }
    }
}
