//! Between plain rows and a bit grid's layout, a row for each lane at a time.
//!
//! A row is 64 patches side by side. Taking up to 64 cells from each gives a square of bits, and its
//! transpose is that many of the layout's columns.

pub mod stacked;

use super::layout::Layout;
use crate::vector::{Job, Vector};

pub struct WriteRows<'a> {
    pub layout: &'a Layout,
    /// The patches' columns, without borders.
    pub words: &'a mut [u64],
    pub fill: &'a mut dyn FnMut(usize, &mut [u64]),
}

impl Job for WriteRows<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Layout { width, height, columns, rows, .. } = *self.layout;
        let mut plain = vec![0; width.div_ceil(64)];
        let mut side_by_side = vec![0; (columns + 1) * V::LANES];
        for row in 0..rows.min(height) {
            for (lane, y) in (row..height).step_by(rows).enumerate() {
                plain.fill(0);
                (self.fill)(y, &mut plain);
                for (vector, &word) in side_by_side.chunks_exact_mut(V::LANES).zip(&plain) {
                    vector[lane] = word;
                }
            }
            for first in (0..columns).step_by(64) {
                let mut square = [V::zero(); 64];
                for (patch, cells) in square.iter_mut().enumerate() {
                    let (word, bit) = split(patch * columns + first);
                    *cells = V::load(&side_by_side, word).shr(bit)
                        | V::load(&side_by_side, word + 1).shl(1).shl(63 - bit);
                }
                transpose(&mut square);
                for (column, cells) in (first..columns).zip(square) {
                    cells.store(self.words, column * (rows + 2) + row + 1);
                }
            }
        }
    }
}

pub struct ReadRows<'a> {
    pub layout: &'a Layout,
    /// The patches' columns, without borders.
    pub words: &'a [u64],
    pub visit: &'a mut dyn FnMut(usize, &[u64]),
}

impl Job for ReadRows<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Layout { width, height, columns, rows, .. } = *self.layout;
        let mut plain = vec![0; width.div_ceil(64)];
        let mut side_by_side = vec![0; (columns + 1) * V::LANES];
        for row in 0..rows.min(height) {
            side_by_side.fill(0);
            for first in (0..columns).step_by(64) {
                let mut square = [V::zero(); 64];
                for (column, cells) in (first..columns).zip(&mut square) {
                    *cells = V::load(self.words, column * (rows + 2) + row + 1);
                }
                transpose(&mut square);
                for (patch, cells) in square.into_iter().enumerate() {
                    let (word, bit) = split(patch * columns + first);
                    (V::load(&side_by_side, word) | cells.shl(bit)).store(&mut side_by_side, word);
                    (V::load(&side_by_side, word + 1) | cells.shr(1).shr(63 - bit))
                        .store(&mut side_by_side, word + 1);
                }
            }
            for (lane, y) in (row..height).step_by(rows).enumerate() {
                for (word, vector) in plain.iter_mut().zip(side_by_side.chunks_exact(V::LANES)) {
                    *word = vector[lane];
                }
                plain[(width - 1) / 64] &= u64::MAX >> (width.wrapping_neg() % 64);
                (self.visit)(y, &plain);
            }
        }
    }
}

#[inline(always)]
fn split(x: usize) -> (usize, u32) {
    (x / 64, (x % 64) as u32)
}

/// Transposes the 64×64 square of bits in each lane, by swapping ever smaller corners.
#[inline(always)]
pub fn transpose<V: Vector>(square: &mut [V; 64]) {
    for size in [32, 16, 8, 4, 2, 1] {
        let low_bits = V::splat(u64::MAX / ((1 << size) + 1));
        for pair in 0..32 {
            let top = pair + (pair & !(size - 1));
            let (upper, lower) = (square[top % 64], square[(top + size) % 64]);
            square[top % 64] = low_bits.select(upper, lower.shl(size as u32));
            square[(top + size) % 64] = low_bits.select(upper.shr(size as u32), lower);
        }
    }
}
