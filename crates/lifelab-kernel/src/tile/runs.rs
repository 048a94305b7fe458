//! Copying runs of awake segments from tiles to a long strip, and back.

use super::{
    ALL, Changes, Links, Visit,
    layout::*,
    segments::{PER_STRIP, with_margins},
    strip::ROWS,
};
use crate::vector::Vector;

/// Adjacent segments of a strip.
#[derive(Clone, Copy)]
pub struct Run {
    /// Where its first segment lies in a plane of the tiles, and in the long strip.
    place: usize,
    at: u16,
    /// Its place among the visits.
    visit: u16,
    /// The bit of its first segment, and their number.
    first: u16,
    length: u16,
}

/// Copies one plane of the visits' runs, each with a segment of margin at either end, and lists the runs.
///
/// `tiles` starts at that plane, and a tile has `size` halves. Each array of `long` needs a vector more than the segments take.
#[inline(always)]
pub fn gather<V: Vector>(
    tiles: &[u32],
    size: usize,
    links: &[Links],
    visits: &[Visit],
    long: &mut [u32],
    runs: &mut Vec<Run>,
) {
    let stride = long.len() / ROWS;
    let last_tile = tiles.len().checked_sub(PLANE + PADDING).expect("there is a tile");
    // The eastern strip of the western tile, the two of the middle one, and the western of the eastern.
    let strips_of = |row: &[u32]| {
        let [west, own, east] = [row[0], row[1], row[2]].map(|tile| tile as usize * size);
        assert!(west.max(own).max(east) <= last_tile);
        [west + STRIP, own, own + STRIP, east]
    };
    let (tiles, long, mut at) = (tiles.as_ptr(), long.as_mut_ptr(), 0);
    runs.clear();
    for (visit, &Visit { tile, segments }) in visits.iter().enumerate() {
        // A gap of two segments or less costs no more than the margins beside it.
        let (links, wide) = (&links[tile as usize], with_margins(segments & ALL));
        let (mut rest, strips) = (wide & wide << 1 & wide >> 1 & ALL, strips_of(&links[3..6]));
        assert!(at + wide.count_ones() as usize + 2 * V::LANES - 1 <= stride);
        let start = at;
        while rest != 0 {
            let (first, carried) = (rest.trailing_zeros() as usize, rest + (rest & rest.wrapping_neg()));
            let (length, strip) = (carried.trailing_zeros() as usize - first, first / ARRAY % 2);
            let (place, mut done) = (strips[strip + 1] + first % ARRAY, 0);
            // SAFETY: each vector starts within its strip, and within the tile's part of an array of the long strip.
            // The assertions leave room for a whole vector after each.
            unsafe {
                let [west, own, east] =
                    [0, 1, 2].map(|side| tiles.add(strips[strip + side] + first % ARRAY - 1));
                while done < length + 2 {
                    let to = long.add(at + done);
                    for row in 0..ROWS {
                        let from = done + row * ARRAY;
                        let cells = V::read(west.add(from).cast()).shr_halves(COLUMNS as u32)
                            | V::read(own.add(from).cast())
                            | V::read(east.add(from).cast()).shl_halves(COLUMNS as u32);
                        cells.write(to.add(row * stride).cast());
                    }
                    done += 2 * V::LANES;
                }
            }
            runs.push(Run {
                place,
                at: at as u16 + 1,
                visit: visit as u16,
                first: first as u16,
                length: length as u16,
            });
            (at, rest) = (at + length + 2, rest & carried);
        }
        // Margins that lie in the tiles above and below are copied over the spare segments that stood for them.
        let mut beyond = wide & !ALL;
        while beyond != 0 {
            let bit = beyond.trailing_zeros() as usize;
            let (row, segment) = if bit.is_multiple_of(ARRAY) { (0, PER_STRIP) } else { (6, 1) };
            let (strips, to) =
                (strips_of(&links[row..row + 3]), start + (wide & !(u64::MAX << bit)).count_ones() as usize);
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

/// Copies runs back to one plane of their tiles, which starts at place `first`, and adds to each visit's changes.
#[inline(always)]
pub fn commit<V: Vector>(
    long: &[u32],
    runs: &[Run],
    tiles: &mut [u32],
    first: usize,
    changes: &mut [Changes],
) {
    /// From `PER_STRIP − n` on, it keeps the inside of n segments.
    static KEPT: [u32; PER_STRIP + PADDING] = {
        let (mut kept, mut segment) = ([0; _], 0);
        while segment < PER_STRIP {
            (kept[segment], segment) = (INSIDE, segment + 1);
        }
        kept
    };
    let stride = long.len() / ROWS;
    for run in runs {
        let (at, length) = (usize::from(run.at), usize::from(run.length));
        // The last vector starts within the run, and is cut off by a mask.
        let reach = length + 2 * V::LANES - 1;
        let cells = tiles[run.place - first..][..STRIP - ARRAY + reach].as_mut_ptr();
        let (kept, new) =
            (KEPT[PER_STRIP - length..].as_ptr(), long[at..][..(ROWS - 1) * stride + reach].as_ptr());
        let (mut done, mut changed) = (0, [0; 3]);
        while done < length {
            let mut differences = V::zero();
            // SAFETY: each of the three slices has just been cut to hold `reach` halves of every row.
            unsafe {
                let kept = V::read(kept.add(done).cast());
                for row in 0..ROWS {
                    let cells = cells.add(row * ARRAY + done).cast();
                    let old = V::read(cells);
                    let difference = (old ^ V::read(new.add(row * stride + done).cast())) & kept;
                    (old ^ difference).write(cells);
                    differences = differences | difference;
                }
            }
            for (changed, columns) in changed.iter_mut().zip([WEST, u32::MAX, EAST]) {
                *changed |= u64::from(differences.test_halves(columns)) << done;
            }
            done += 2 * V::LANES;
        }
        for (all, changed) in changes[usize::from(run.visit)].0.iter_mut().zip(changed) {
            *all |= changed << run.first;
        }
    }
}
