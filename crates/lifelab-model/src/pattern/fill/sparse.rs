//! Fills that visit only the live cells.
//!
//! Cells are numbered block by block, so that rising numbers finish one block before they start the next.

use std::{iter, ops::Range};

use hashbrown::HashMap;
use num_bigint::BigUint;

use super::{Area, Density, SIDE, Stream};
use crate::pattern::{BLOCK_SIDE, Block, Placed};

pub(super) fn by_count(area: Area, rows: Range<u64>, count: u64, seed: u64) -> Vec<Placed> {
    let mut stream = Stream::of_area(seed);
    let mut cells = Vec::with_capacity(count as usize);
    while cells.len() < count as usize {
        cells.resize_with(count as usize, || stream.below(area.cells()));
        // The stable sort merges the few new draws into what is already in order.
        cells.sort();
        cells.dedup();
    }
    gather(area, rows, cells.into_iter())
}

/// Jumps from one live cell to the next.
pub(super) fn by_density(area: Area, rows: Range<u64>, density: Density, seed: u64) -> Vec<Placed> {
    if density.of(1) == 0 {
        return Vec::new();
    }
    let mut stream = Stream::of_area(seed);
    let chances = gap_digit_chances(density);
    let mut next = 0u128;
    let cells = iter::from_fn(|| {
        let gap = chances
            .iter()
            .rev()
            .fold(0u128, |gap, &chance| gap.saturating_add(gap) | u128::from(stream.word() < chance));
        let cell = next.checked_add(gap).filter(|&cell| cell < area.cells())?;
        next = cell + 1;
        Some(cell)
    });
    gather(area, rows, cells)
}

/// The chance in 2^64 that each binary digit of the gap between two live cells is 1, lowest first.
///
/// The gap is geometric, so its digits are independent: digit i is 1 with the chance q / (1 + q), where q is
/// the chance that 2^i cells in a row are dead.
fn gap_digit_chances(density: Density) -> Vec<u64> {
    const PLACES: u32 = 256;
    let one = BigUint::from(1u8) << PLACES;
    iter::successors(Some(&one - density.scaled(PLACES)), |dead| Some((dead * dead) >> PLACES))
        .map_while(|dead| u64::try_from((&dead << 64u8) / (&one + &dead)).ok().filter(|&chance| chance != 0))
        .collect()
}

/// The blocks in some rows that hold these cells, which come in rising order.
fn gather(area: Area, rows: Range<u64>, cells: impl Iterator<Item = u128>) -> Vec<Placed> {
    let band = u128::from(area.width) * u128::from(SIDE);
    let [start, end] = [rows.start, rows.end].map(|row| u128::from(row) * band);
    let mut cells = cells.skip_while(|&cell| cell < start).take_while(|&cell| cell < end).peekable();
    let mut blocks = Vec::new();
    // In a thin fill most blocks have one cell, and those with the same one share their memory.
    let mut singles: HashMap<(u64, u64), Option<Block>> = HashMap::new();
    while let Some(&cell) = cells.peek() {
        let row = (cell / band) as u64;
        let height = area.block_height(row);
        let column = (cell % band / u128::from(SIDE * height)) as u64;
        let width = area.block_width(column);
        let first = u128::from(row) * band + u128::from(column) * u128::from(SIDE * height);
        let (mut plane, mut count, mut last) = ([0; BLOCK_SIDE], 0, (0, 0));
        while let Some(cell) = cells.next_if(|cell| cell - first < u128::from(width * height)) {
            let offset = (cell - first) as u64;
            (count, last) = (count + 1, (offset % width, offset / width));
            plane[last.1 as usize] |= 1 << last.0;
        }
        let make = || Block::new(&[plane]);
        let block = if count == 1 { singles.entry(last).or_insert_with(make).clone() } else { make() };
        blocks.extend(block.map(|block| Placed { column: column as i64, row: row as i64, block }));
    }
    blocks
}
