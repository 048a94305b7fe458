//! Copying awake segments from tiles to a long strip, and back.
//!
//! A tile is read and written in whole, aligned vectors, whose awake segments are packed together on the way.

use std::num::NonZero;

use super::{
    ALL, Changes, Links, Segments, Visit,
    layout::*,
    segments::{PER_STRIP, with_margins},
    strip::ROWS,
};
use crate::vector::Vector;

/// Cuts some segments into *groups*, each of which lies in one vector. It gives a group's first bit, and its segments from there.
#[inline(always)]
fn groups<V: Vector>(mut segments: Segments) -> impl Iterator<Item = (usize, u32)> {
    const { assert!(ARRAY.is_multiple_of(2 * V::LANES)) };
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let first = NonZero::new(segments)?.trailing_zeros() as usize / (2 * V::LANES) * (2 * V::LANES);
            let group = segments & ((1 << (2 * V::LANES)) - 1) << first;
            segments ^= group;
            Some((first, (group >> first) as u32))
        },
    )
}

/// Copies one plane of the visits' segments, with a segment of margin at either end of each run.
///
/// `tiles` starts at that plane, and a tile has `size` halves. Each array of `long` needs a vector more than the segments take.
#[inline(always)]
pub fn gather<V: Vector>(tiles: &[u32], size: usize, links: &[Links], visits: &[Visit], long: &mut [u32]) {
    let stride = long.len() / ROWS;
    let last_tile = tiles.len().checked_sub(PLANE).expect("there is a tile");
    // The eastern strip of the western tile, the two of the middle one, and the western of the eastern.
    let strips_of = |row: &[u32]| {
        let [west, own, east] = [row[0], row[1], row[2]].map(|tile| tile as usize * size);
        assert!(west.max(own).max(east) <= last_tile);
        [west + STRIP, own, own + STRIP, east]
    };
    let (tiles, long, mut at) = (tiles.as_ptr(), long.as_mut_ptr(), 0);
    for &Visit { tile, segments } in visits {
        let (links, wide) = (&links[tile as usize], with_margins(segments & ALL));
        assert!(at + wide.count_ones() as usize + 2 * V::LANES - 1 <= stride);
        let (start, strips) = (at, strips_of(&links[3..6]));
        for (first, copied) in groups::<V>(wide) {
            let strip = first / ARRAY % 2;
            // SAFETY: an array is a whole number of groups, so each vector that is read lies within its strip. Each that is
            // written starts within the tile's part of an array of the long strip, and the assertion leaves room for it.
            unsafe {
                let [west, own, east] = [0, 1, 2].map(|side| tiles.add(strips[strip + side] + first % ARRAY));
                for row in 0..ROWS {
                    let cells = V::read(west.add(row * ARRAY).cast()).shr_halves(COLUMNS as u32)
                        | V::read(own.add(row * ARRAY).cast())
                        | V::read(east.add(row * ARRAY).cast()).shl_halves(COLUMNS as u32);
                    cells.compress_halves(copied).write(long.add(at + row * stride).cast());
                }
            }
            at += copied.count_ones() as usize;
        }
        // Margins that lie in the tiles above and below are copied over the spare segments that stood for them.
        let mut beyond = wide & !ALL;
        while beyond != 0 {
            let bit = beyond.trailing_zeros() as usize;
            let (link, segment) = if bit.is_multiple_of(ARRAY) { (0, PER_STRIP) } else { (6, 1) };
            let (strips, to) = (
                strips_of(&links[link..link + 3]),
                start + (wide & !(u64::MAX << bit)).count_ones() as usize,
            );
            for row in 0..ROWS {
                // SAFETY: the segment lies in each strip, and `to` lies in the tile's part of the long strip.
                unsafe {
                    let [west, own, east] = [0, 1, 2]
                        .map(|side| *tiles.add(strips[bit / ARRAY % 2 + side] + row * ARRAY + segment));
                    *long.add(row * stride + to) = west >> COLUMNS | own | east << COLUMNS;
                }
            }
            beyond &= beyond - 1;
        }
    }
}

/// Copies the visits' segments back to one plane of their tiles, and adds to each visit's changes.
///
/// `tiles` starts at that plane of the tile numbered `first_tile`.
#[inline(always)]
pub fn commit<V: Vector>(
    long: &[u32],
    visits: &[Visit],
    (tiles, first_tile): (&mut [u32], usize),
    size: usize,
    changes: &mut [Changes],
) {
    let (stride, mut at) = (long.len() / ROWS, 0);
    for (&Visit { tile, segments }, changes) in visits.iter().zip(changes) {
        let (plane, wide) =
            (&mut tiles[(tile as usize - first_tile) * size..][..PLANE], with_margins(segments & ALL));
        assert!(at + wide.count_ones() as usize + 2 * V::LANES - 1 <= stride);
        let mut changed = changes.0;
        for (first, copied) in groups::<V>(wide) {
            let (kept, mut differences) =
                (V::select_halves(INSIDE, ((segments & ALL) >> first) as u32), V::zero());
            for row in 0..ROWS {
                // SAFETY: as in `gather`, with reading and writing exchanged.
                unsafe {
                    let cells =
                        plane.as_mut_ptr().add(first / ARRAY * STRIP + first % ARRAY + row * ARRAY).cast();
                    let (old, new) = (V::read(cells), V::read(long.as_ptr().add(at + row * stride).cast()));
                    let difference = (old ^ new.expand_halves(copied)) & kept;
                    (old ^ difference).write(cells);
                    differences = differences | difference;
                }
            }
            for (changed, columns) in changed.iter_mut().zip([WEST, u32::MAX, EAST]) {
                *changed |= u64::from(differences.test_halves(columns)) << first;
            }
            at += copied.count_ones() as usize;
        }
        changes.0 = changed;
    }
}
