//! Fills that visit every block.

use std::ops::Range;

use hashbrown::HashSet;
use rayon::prelude::*;

use super::{Area, SIDE, Stream, density::Chance};
use crate::pattern::{BLOCK_SIDE, Block, Placed, Plane};

/// The blocks that threads share at a time: enough to be worth waking them, and few enough to stay in cache.
const BATCH: usize = 2048;

/// The digits that are drawn for every word, needed or not.
const SURE_DIGITS: u32 = 8;

pub(super) fn by_chance(area: Area, rows: Range<u64>, chance: Chance, seed: u64) -> Vec<Placed> {
    place(area, rows.start, draw_blocks(area, &rows, chance, seed))
}

/// Draws nearly enough cells independently, then flips random ones until the count is exact. Neither step
/// tells one cell from another, so every arrangement is equally likely.
pub(super) fn by_count(
    area: Area,
    rows: Range<u64>,
    count: u64,
    seed: u64,
    total: impl FnOnce(u64) -> u64,
) -> Vec<Placed> {
    let chance = chance_short_of(area, count);
    let mut blocks = draw_blocks(area, &rows, chance, seed);
    let population = total(blocks.iter().flatten().map(Block::population).sum());
    let mut flipped_elsewhere = HashSet::new();
    correct_count(area, seed, population, count, |x, y, live| {
        if !rows.contains(&(y / SIDE)) {
            // The flips in other rows count too, and it is quicker to draw their cells again than to ask.
            let (mut plane, row) = ([0; BLOCK_SIDE], (y % SIDE) as usize);
            draw_rows(area, chance, seed, (x / SIDE, y / SIDE), &mut plane[..=row]);
            return (plane[row] >> (x % SIDE) & 1 == 1) == live && flipped_elsewhere.insert((x, y));
        }
        let block = &mut blocks[((y / SIDE - rows.start) * area.columns() + x / SIDE) as usize];
        let plane = block.as_ref().map_or(&[0; BLOCK_SIDE], |block| &block.planes()[0]);
        let (row, bit) = ((y % SIDE) as usize, 1 << (x % SIDE));
        let flips = (plane[row] & bit != 0) == live;
        if flips {
            let mut plane = *plane;
            plane[row] ^= bit;
            *block = Block::new(&[plane]);
        }
        flips
    });
    place(area, rows.start, blocks)
}

/// Aims short of the rarer kind of cell, so that the cells to flip are of the kind that is easy to hit.
pub(super) fn chance_short_of(area: Area, count: u64) -> Chance {
    let short_of = |rare: u128| rare.saturating_sub(3 * rare.isqrt());
    let (live, dead) = (u128::from(count), area.cells() - u128::from(count));
    let aim = if live <= dead { short_of(live) } else { area.cells() - short_of(dead) };
    Chance::ratio(aim, area.cells())
}

/// Offers random cells to `flip`, which flips one if it is live or dead as asked, and says whether it did.
#[inline]
pub(super) fn correct_count(
    area: Area,
    seed: u64,
    population: u64,
    count: u64,
    mut flip: impl FnMut(u64, u64, bool) -> bool,
) {
    let (mut stream, mut left) = (Stream::of_area(seed), population.abs_diff(count));
    while left > 0 {
        let (x, y) = (stream.below(area.width.into()) as u64, stream.below(area.height.into()) as u64);
        left -= u64::from(flip(x, y, population > count));
    }
}

/// The rows of one block that lie within the area.
#[inline]
pub(super) fn draw_rows(area: Area, chance: Chance, seed: u64, (column, row): (u64, u64), rows: &mut [u64]) {
    let mut stream = Stream::of_block(seed, column, row);
    let cells = u64::MAX >> (SIDE - area.block_width(column));
    rows.fill_with(|| draw_word(&mut stream, chance, cells));
}

/// Every block in some rows, row by row.
fn draw_blocks(area: Area, rows: &Range<u64>, chance: Chance, seed: u64) -> Vec<Option<Block>> {
    let draw = |(index, plane): (usize, &mut Plane)| {
        let (column, row) = (index as u64 % area.columns(), rows.start + index as u64 / area.columns());
        let (inside, outside) = plane.split_at_mut(area.block_height(row) as usize);
        draw_rows(area, chance, seed, (column, row), inside);
        outside.fill(0);
    };
    let count = (area.columns() * (rows.end - rows.start)) as usize;
    let (mut blocks, mut batch) = (Vec::with_capacity(count), vec![[0; BLOCK_SIDE]; count.min(BATCH)]);
    // Threads draw, but only this one allocates: their own heaps would grow a system call at a time.
    while blocks.len() < count {
        batch.truncate(count - blocks.len());
        let indices = blocks.len()..count;
        if batch.len() == BATCH {
            indices.into_par_iter().zip(&mut batch).for_each(draw);
        } else {
            indices.zip(&mut batch).for_each(draw);
        }
        blocks.extend(batch.chunks(1).map(Block::new));
    }
    blocks
}

/// Sets each bit of `undecided` with this chance.
///
/// Every cell compares a random binary fraction of its own with the chance, a digit at a time. Half of them
/// learn the answer from each digit, so about seven words settle all 64.
fn draw_word(stream: &mut Stream, chance: Chance, mut undecided: u64) -> u64 {
    let Chance::Fraction(digits) = chance else { return undecided };
    let mut live = 0;
    let mut compare = |place: u32| {
        let digit = ((digits << place) as i64 >> 63) as u64;
        let differing = undecided & (stream.word() ^ digit);
        live |= differing & digit;
        undecided ^= differing;
        undecided
    };
    // A few words too many cost less than a branch that cannot be predicted.
    let places = u64::BITS - digits.trailing_zeros();
    let mut left = (0..places.min(SURE_DIGITS)).fold(0, |_, place| compare(place));
    for place in SURE_DIGITS..places {
        if left == 0 {
            break;
        }
        left = compare(place);
    }
    live
}

fn place(area: Area, first_row: u64, blocks: Vec<Option<Block>>) -> Vec<Placed> {
    let columns = area.columns() as i64;
    let mut placed = Vec::with_capacity(blocks.len());
    placed.extend((0i64..).zip(blocks).filter_map(|(index, block)| {
        Some(Placed { column: index % columns, row: first_row as i64 + index / columns, block: block? })
    }));
    placed
}
