//! Between plain worlds and a stack's layout.
//!
//! The same word of 64 worlds is a square of bits, and its transpose is up to 64 cells of one row.

use std::ops::Range;

use super::transpose;
use crate::{
    dense::layout::Layout,
    vector::{Job, MAX_LANES, Vector},
};

/// For each word of one plane of a plain world, its row and its columns.
fn places(layout: &Layout) -> impl Iterator<Item = (usize, Range<usize>)> {
    let row = move |y| (0..layout.width).step_by(64).map(move |x| (y, x..layout.width.min(x + 64)));
    (0..layout.height).flat_map(row)
}

/// The word of a square of vectors that belongs to a world.
#[inline(always)]
fn slot<V: Vector>(world: usize) -> usize {
    world % 64 * V::LANES + world / 64
}

pub struct WriteWorlds<'a> {
    pub layout: &'a Layout,
    /// One plane's columns, without borders.
    pub words: &'a mut [u64],
    pub worlds: &'a [&'a [u64]],
    /// The plane's first word within a world.
    pub offset: usize,
}

impl Job for WriteWorlds<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let mut plain = [0; 64 * MAX_LANES];
        for (word, (y, columns)) in (self.offset..).zip(places(self.layout)) {
            for (index, world) in self.worlds.iter().enumerate() {
                plain[slot::<V>(index)] = world[word];
            }
            let mut square = [V::zero(); 64];
            for (index, cells) in square.iter_mut().enumerate() {
                *cells = V::load(&plain, index);
            }
            transpose(&mut square);
            for (x, cells) in columns.zip(&square) {
                cells.store(self.words, x * (self.layout.rows + 2) + y + 1);
            }
        }
    }
}

pub struct ReadWorlds<'a> {
    pub layout: &'a Layout,
    /// One plane's columns, without borders.
    pub words: &'a [u64],
    /// One after another, each of `length` words.
    pub worlds: &'a mut [u64],
    pub length: usize,
    /// The plane's first word within a world.
    pub offset: usize,
}

impl Job for ReadWorlds<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let mut plain = [0; 64 * MAX_LANES];
        for (word, (y, columns)) in (self.offset..).zip(places(self.layout)) {
            let mut square = [V::zero(); 64];
            for (x, cells) in columns.zip(&mut square) {
                *cells = V::load(self.words, x * (self.layout.rows + 2) + y + 1);
            }
            transpose(&mut square);
            for (index, cells) in square.iter().enumerate() {
                cells.store(&mut plain, index);
            }
            for (index, world) in self.worlds.chunks_exact_mut(self.length).enumerate() {
                world[word] = plain[slot::<V>(index)];
            }
        }
    }
}
