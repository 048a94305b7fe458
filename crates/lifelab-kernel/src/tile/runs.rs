//! Copying runs of awake segments from tiles to a long strip, and back.

use super::{
    ALL, Changes, Links, Visit,
    layout::*,
    segments::{PER_STRIP, with_margins},
    strip::ROWS,
};
use crate::vector::{Job, Vector};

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
pub struct Gather<'a> {
    pub tiles: &'a [u32],
    /// The length of a tile.
    pub size: usize,
    pub plane: usize,
    pub links: &'a [Links],
    pub visits: &'a [Visit],
    /// Each array needs a vector more than the segments take.
    pub long: &'a mut [u32],
    pub runs: &'a mut Vec<Run>,
}

impl Job for Gather<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { tiles, size, plane, links, visits, long, runs } = self;
        let (tiles, stride) = (&tiles[plane * PLANE..], long.len() / ROWS);
        let last_strip = tiles.len().checked_sub(STRIP + PADDING).expect("there is a tile");
        // Whatever starts in a strip that is found thus may be read to the end of its vector.
        let strip_at = |tile: u32, strip: usize| {
            let place = tile as usize * size + strip * STRIP;
            assert!(place <= last_strip);
            place
        };
        let (tiles, long, mut at) = (tiles.as_ptr(), long.as_mut_ptr(), 0);
        runs.clear();
        for (visit, &Visit { tile, segments }) in visits.iter().enumerate() {
            // A gap of two segments or less costs no more than the margins beside it.
            let (links, wide) = (&links[tile as usize], with_margins(segments));
            let mut rest = wide & wide << 1 & wide >> 1 & ALL;
            while rest != 0 {
                let (first, carried) = (rest.trailing_zeros() as usize, rest + (rest & rest.wrapping_neg()));
                let (length, strip, top) =
                    (carried.trailing_zeros() as usize - first, first / ARRAY % 2, first % ARRAY);
                // The strip and those beside it, in a row of tiles.
                let strips = |row: usize| {
                    [
                        strip_at(links[3 * row + strip], 1 - strip),
                        strip_at(links[3 * row + 1], strip),
                        strip_at(links[3 * row + 1 + strip], 1 - strip),
                    ]
                };
                let [west, own, east] = strips(1);
                assert!(at + length + 1 + 2 * V::LANES <= stride);
                // SAFETY: each vector starts within its strip, and within the run's part of an array of the long strip.
                // The assertions leave room for a whole vector after each.
                unsafe {
                    let (mut from, mut to) = (tiles.add(top - 1), long.add(at));
                    while to < long.add(at + length + 2) {
                        for row in 0..ROWS {
                            let from = from.add(row * ARRAY);
                            let cells = V::read(from.add(west).cast()).shr_halves(COLUMNS as u32)
                                | V::read(from.add(own).cast())
                                | V::read(from.add(east).cast()).shl_halves(COLUMNS as u32);
                            cells.write(to.add(row * stride).cast());
                        }
                        (from, to) = (from.add(2 * V::LANES), to.add(2 * V::LANES));
                    }
                    if top == 1 {
                        copy_segment(tiles.add(PER_STRIP), strips(0), long.add(at), stride);
                    }
                    if top + length > PER_STRIP {
                        copy_segment(tiles.add(1), strips(2), long.add(at + length + 1), stride);
                    }
                }
                let [visit, first, length] = [visit as u16, first as u16, length as u16];
                runs.push(Run { place: own + top, at: at as u16 + 1, visit, first, length });
                (at, rest) = (at + usize::from(length) + 2, rest & carried);
            }
        }
    }
}

/// Copies a segment with its margins from three strips side by side.
///
/// # Safety
/// A segment must be readable at each of the strips after `from`, and writable at `to`, where its rows are `stride` apart.
#[inline(always)]
unsafe fn copy_segment(from: *const u32, [west, own, east]: [usize; 3], to: *mut u32, stride: usize) {
    for row in 0..ROWS {
        // SAFETY: the caller vouches for each row.
        unsafe {
            let from = from.add(row * ARRAY);
            *to.add(row * stride) = *from.add(west) >> COLUMNS | *from.add(own) | *from.add(east) << COLUMNS;
        }
    }
}

/// Copies runs back to one plane of their tiles, and adds to each visit's changes.
pub struct Commit<'a> {
    pub tiles: &'a mut [u32],
    /// The place at which `tiles` starts.
    pub first: usize,
    pub long: &'a [u32],
    pub runs: &'a [Run],
    pub changes: &'a mut [Changes],
}

impl Job for Commit<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        /// From `PER_STRIP − n` on, it keeps the inside of n segments.
        static KEPT: [u32; PER_STRIP + PADDING] = {
            let (mut kept, mut segment) = ([0; _], 0);
            while segment < PER_STRIP {
                (kept[segment], segment) = (INSIDE, segment + 1);
            }
            kept
        };
        let Self { tiles, first, long, runs, changes } = self;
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
}
