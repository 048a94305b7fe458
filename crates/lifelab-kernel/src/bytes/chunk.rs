//! Chunks of a row, whose fixed length lets the compiler keep them in vector registers.

use std::{
    fmt::Debug,
    num::Wrapping,
    ops::{Add, BitAnd, Mul, Sub},
};

use bytemuck::Pod;

use crate::Buffer;

/// The number of cells that are worked on together.
pub(super) const CHUNK: usize = 64;

pub(super) type Chunk<T> = [T; CHUNK];

/// A number that wraps. Running totals overflow freely, since only their differences are used.
pub(super) trait Sum:
    Pod
    + Send
    + Sync
    + Debug
    + Default
    + Ord
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + BitAnd<Output = Self>
{
    fn truncate(value: u32) -> Self;
    fn widen(self) -> u32;
}

macro_rules! sum {
    ($($type:ty),*) => {$(
        impl Sum for Wrapping<$type> {
            #[inline(always)]
            fn truncate(value: u32) -> Self {
                Wrapping(value as $type)
            }

            #[inline(always)]
            fn widen(self) -> u32 {
                self.0.into()
            }
        }
    )*};
}
sum!(u8, u16, u32);

/// Works on chunks that cover `length` cells, which is at least a chunk, given where each starts. The last may
/// overlap the one before, so the work must bear repeating.
#[inline(always)]
pub(super) fn cover(length: usize, mut work: impl FnMut(usize)) {
    let last = length.checked_sub(CHUNK).expect("narrow patches are widened");
    let mut at = 0;
    while at < last {
        work(at);
        at += CHUNK;
    }
    work(last);
}

/// The whole chunks of a row from `at` on.
#[inline(always)]
pub(super) fn chunks<T>(row: &[T], at: usize) -> std::slice::Iter<'_, Chunk<T>> {
    row[at..].as_chunks().0.iter()
}

#[inline(always)]
pub(super) fn load<T: Copy>(row: &[T], at: usize) -> Chunk<T> {
    *row[at..].first_chunk().expect("the chunk lies within the row")
}

#[inline(always)]
pub(super) fn store<T: Copy>(row: &mut [T], at: usize, chunk: Chunk<T>) {
    *row[at..].first_chunk_mut().expect("the chunk lies within the row") = chunk;
}

/// The chunk whose lanes are `lane(0)`, `lane(1)`, ...
#[inline(always)]
pub(super) fn lanes<T: Copy + Default>(lane: impl Fn(usize) -> T) -> Chunk<T> {
    let mut chunk = [T::default(); CHUNK];
    #[allow(clippy::needless_range_loop, reason = "a counted loop is what the compiler vectorises best")]
    for index in 0..CHUNK {
        chunk[index] = lane(index);
    }
    chunk
}

/// For each cell of a chunk, the sum of `TERMS` cells that lie `spacing` apart, starting with its own.
#[inline(always)]
pub(super) fn comb<const TERMS: usize>(row: &[u8], at: usize, spacing: usize) -> Chunk<u8> {
    let row = &row[at..][..CHUNK + (TERMS - 1) * spacing];
    let mut sums = load(row, 0);
    for term in 1..TERMS {
        let cells = load(row, term * spacing);
        sums = lanes(|lane| sums[lane].wrapping_add(cells[lane]));
    }
    sums
}

/// Fills the whole chunks of `sums` as [`comb`] does.
#[inline(always)]
pub(super) fn comb_row<const TERMS: usize>(row: &[u8], spacing: usize, sums: &mut [u8]) {
    let windows = row.windows(CHUNK + (TERMS - 1) * spacing).step_by(CHUNK);
    for (sums, window) in sums.as_chunks_mut().0.iter_mut().zip(windows) {
        *sums = comb::<TERMS>(window, 0, spacing);
    }
}

pub(super) const WORDS: usize = CHUNK / 4;

/// A chunk as words whose low byte is their first.
#[inline(always)]
pub(super) fn words(chunk: Chunk<u8>) -> [u32; WORDS] {
    let mut words = [0; WORDS];
    for (word, bytes) in words.iter_mut().zip(chunk.as_chunks().0) {
        *word = u32::from_le_bytes(*bytes);
    }
    words
}

/// The sums of a window that slides along each word. It starts as the sum of the bytes of `first_sum`, and at each
/// byte gains that byte of `gaining`, and loses the byte of `losing` that is `delay` before.
#[inline(always)]
pub(super) fn sliding_sums(
    first_sum: [u32; WORDS],
    gaining: [u32; WORDS],
    losing: [u32; WORDS],
    delay: u32,
) -> Chunk<u8> {
    // Multiplying by this adds to each byte all those below it.
    const ONES: u32 = u32::from_le_bytes([1; 4]);
    let mut sums = [0; CHUNK];
    for word in 0..WORDS {
        let changes = ((first_sum[word].wrapping_mul(ONES) >> 24) + gaining[word])
            .wrapping_sub(losing[word] << (8 * delay));
        sums[4 * word..][..4].copy_from_slice(&changes.wrapping_mul(ONES).to_le_bytes());
    }
    sums
}

/// `length` items of `buffer`, starting on a cache line. They hold whatever they held before.
pub(super) fn aligned<T: Pod>(buffer: &mut Buffer, length: usize) -> &mut [T] {
    buffer.grow((length * size_of::<T>()).div_ceil(8));
    &mut bytemuck::cast_slice_mut(buffer)[..length]
}
