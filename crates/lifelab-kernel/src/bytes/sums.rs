//! Weighted sums of any shape and range, from running totals: `stencil` explains how.
//!
//! Each row of the source is totalled once, into a ring that holds as many rows as a sum spans. Totals start
//! anywhere and wrap freely, since the weights that are applied to them cancel all but the cells in range.

use super::{
    Kernel, Patch, SumRule,
    chunk::{
        CHUNK, Chunk, Sum, aligned, chunks, comb, comb_row, cover, lanes, load, sliding_sums, store, words,
    },
    decision::Decision,
    stencil::{MARGIN, Stencil, Tap},
};
use crate::{Buffer, Isa};

#[derive(Debug)]
pub(super) struct Sums<S> {
    reach: (usize, usize),
    state_weights: Option<[u8; 256]>,
    stencil: Stencil,
    decisions: [Decision<S>; 2],
}

impl<S: Sum> Kernel for Sums<S> {
    fn cost(&self) -> u64 {
        let by_state = if self.state_weights.is_some() { 300 } else { 0 };
        40 + by_state + (5 * size_of::<S>() * self.stencil.work()) as u64 + self.decisions[0].cost()
    }

    fn scratch_bytes(&self, width: usize) -> usize {
        (2 * self.reach.1 + 2 * MARGIN) * (width + 2 * self.reach.0 + 2 * CHUNK) * size_of::<S>()
    }

    fn step(&self, isa: Isa, patch: Patch<'_>, [cells, totals]: &mut [Buffer; 2]) {
        let Patch { source, target, stride, width, height, odd_corner, odd_generation } = patch;
        let (across, down) = self.reach;
        let (length, rows) = (width + 2 * across, height + 2 * down);
        // Sums are taken in whole chunks, so their taps may run up to a chunk beyond the totals that matter.
        let used = (length + 2 * MARGIN).next_multiple_of(CHUNK);
        let room = used + CHUNK;
        let (ring_rows, line_room) = (2 * down + 1 + MARGIN, (used + rows).next_multiple_of(CHUNK));

        let cells = aligned::<u8>(cells, 3 * room);
        cells.fill(0);
        let totals = aligned(totals, (ring_rows + 2) * room + self.stencil.slants.len() * line_room);
        let (ring, rest) = totals.split_at_mut(ring_rows * room);
        ring[..MARGIN * room].fill(S::default());
        rest.fill(S::default());
        let (sums, lines) = rest.split_at_mut(2 * room);

        let decision = &self.decisions[usize::from(odd_generation)];
        isa.run(
            #[inline(always)]
            move || {
                let mut newest = MARGIN - 1;
                for bottom in 0..rows {
                    newest = if newest + 1 == ring_rows { 0 } else { newest + 1 };
                    self.weigh(&source[bottom * stride..][..length], &mut cells[CHUNK + MARGIN..]);
                    // A slanting line's total stays in one place, and the row slides past it.
                    let lines =
                        lines.chunks_mut(line_room).zip(&self.stencil.slants).map(|(line, &slant)| {
                            line[if slant > 0 { rows - bottom } else { bottom * slant.unsigned_abs() }..]
                                .as_chunks_mut()
                                .0
                        });
                    self.total(cells, lines, ring[newest * room..][..used].as_chunks_mut().0);

                    let Some(row) = bottom.checked_sub(2 * down) else { continue };
                    let ring = Ring { totals: ring, room, rows: ring_rows, oldest: newest + 1 };
                    let (centres, target) =
                        (&source[(row + down) * stride + across..][..width], &mut target[row * stride..]);
                    if let [taps] = &self.stencil.taps[..]
                        && let [corners] = &taps[..]
                        && is_balanced(corners)
                    {
                        let [a, b, c, d] = [
                            ring.at(&corners[0]),
                            ring.at(&corners[1]),
                            ring.at(&corners[2]),
                            ring.at(&corners[3]),
                        ];
                        let [a, b, c, d] = [&a[..width], &b[..width], &c[..width], &d[..width]];
                        decision.step_row(
                            centres,
                            target,
                            #[inline(always)]
                            |at| balance([&load(a, at), &load(b, at), &load(c, at), &load(d, at)]),
                        );
                    } else {
                        let sums = self.sum(&ring, odd_corner != (row % 2 == 1), width, sums);
                        decision.step_row(
                            centres,
                            target,
                            #[inline(always)]
                            |at| load(sums, at),
                        );
                    }
                }
            },
        );
    }
}

impl<S: Sum> Sums<S> {
    pub fn new(rule: &SumRule) -> Self {
        let every_state =
            |weights: &Vec<u8>| std::array::from_fn(|state| weights.get(state).copied().unwrap_or(0));
        let state_weights = rule.state_weights.as_ref().map(every_state);
        Self { reach: rule.reach, state_weights, stencil: Stencil::new(rule), decisions: Decision::of(rule) }
    }

    /// Totals the weighed row along each direction, given the totals of the lines that lead down to it.
    #[inline(always)]
    fn total<'a>(
        &self,
        cells: &mut [u8],
        mut lines: impl Iterator<Item = &'a mut [Chunk<S>]>,
        totals: &mut [Chunk<S>],
    ) where
        S: 'a,
    {
        if self.stencil.across {
            total_across(cells, lines.next().expect("totals across go with totals down"), totals);
        } else {
            for (totals, cells) in totals.iter_mut().zip(chunks(cells, CHUNK)) {
                *totals = lanes(|lane| S::truncate(cells[lane].into()));
            }
        }
        for line in lines {
            for (totals, line) in totals.iter_mut().zip(line) {
                let sums = lanes(|lane| line[lane] + totals[lane]);
                (*line, *totals) = (sums, sums);
            }
        }
    }

    /// The sums of a row, in `sums`, which has room for two.
    #[inline(always)]
    fn sum<'a>(&self, ring: &Ring<'_, S>, starts_odd: bool, width: usize, sums: &'a mut [S]) -> &'a [S] {
        let (upright, inverted) = sums.split_at_mut(width.next_multiple_of(CHUNK));
        ring.sum(&self.stencil.taps[0], upright);
        if let Some(taps) = self.stencil.taps.get(1) {
            ring.sum(taps, &mut inverted[..upright.len()]);
            let odd = lanes(|lane| S::truncate(if starts_odd != (lane % 2 == 1) { u32::MAX } else { 0 }));
            for (sums, others) in upright.as_chunks_mut::<CHUNK>().0.iter_mut().zip(chunks(inverted, 0)) {
                *sums = lanes(|lane| sums[lane] + ((others[lane] - sums[lane]) & odd[lane]));
            }
        }
        &upright[..width]
    }

    /// Writes what each cell of a row counts for.
    #[inline(always)]
    fn weigh(&self, row: &[u8], weights: &mut [u8]) {
        let weights = &mut weights[..row.len()];
        match &self.state_weights {
            Some(by_state) => {
                weights.iter_mut().zip(row).for_each(|(weight, &cell)| *weight = by_state[usize::from(cell)])
            }
            None => cover(
                row.len(),
                #[inline(always)]
                |at| {
                    let cells = load(row, at);
                    store(weights, at, lanes(|lane| u8::from(cells[lane] == 1)));
                },
            ),
        }
    }
}

/// Totals a row from its left end, and then down `line`. `cells` is the row and room for two more, each after a
/// chunk of zeros.
///
/// No carry passes from lane to lane: each total is the one a chunk earlier plus the 64 cells between. For the
/// first cell of a word, those are the 16 words before it, summed four at a time; each of the others gains a
/// cell and loses one.
#[inline(always)]
fn total_across<S: Sum>(cells: &mut [u8], line: &mut [Chunk<S>], totals: &mut [Chunk<S>]) {
    let (ones, rest) = cells.split_at_mut(cells.len() / 3);
    let (fours, between) = rest.split_at_mut(ones.len());
    comb_row::<4>(&ones[CHUNK - 16..], 4, &mut fours[CHUNK..]);
    let windows = fours[CHUNK - 48..].windows(CHUNK + 48).step_by(CHUNK);
    let changes = chunks(ones, CHUNK).zip(chunks(ones, 0));
    for ((between, window), (gaining, losing)) in
        between.as_chunks_mut().0.iter_mut().zip(windows).zip(changes)
    {
        *between = sliding_sums(words(comb::<4>(window, 0, 16)), words(*gaining), words(*losing), 0);
    }
    // A pass of its own, since words that are widened as bytes in one loop are not vectorised.
    let mut running = [S::default(); CHUNK];
    for ((totals, line), between) in totals.iter_mut().zip(line).zip(chunks(between, 0)) {
        running = lanes(|lane| running[lane] + S::truncate(between[lane].into()));
        let sums = lanes(|lane| line[lane] + running[lane]);
        (*line, *totals) = (sums, sums);
    }
}

/// Whether four taps need no multiplication, but only [`balance`].
fn is_balanced(taps: &[Tap; 4]) -> bool {
    taps.map(|tap| tap.weight) == [-1, -1, 1, 1]
}

#[inline(always)]
fn balance<S: Sum>([a, b, c, d]: [&Chunk<S>; 4]) -> Chunk<S> {
    let (minus, plus) = (lanes(|lane| a[lane] + b[lane]), lanes(|lane| c[lane] + d[lane]));
    lanes(|lane| plus[lane] - minus[lane])
}

/// The totals of the rows that one row of sums spans.
struct Ring<'a, S> {
    totals: &'a [S],
    /// The distance from a row to the next.
    room: usize,
    rows: usize,
    /// Which row is the top one, or `rows` for the first.
    oldest: usize,
}

impl<S: Sum> Ring<'_, S> {
    /// The totals that a tap sees from each cell of the row.
    #[inline(always)]
    fn at(&self, tap: &Tap) -> &[S] {
        let row = self.oldest + tap.row;
        &self.totals[if row < self.rows { row } else { row - self.rows } * self.room + tap.column..]
    }

    /// Sums a row, four taps to a pass.
    #[inline(always)]
    fn sum(&self, taps: &[[Tap; 4]], sums: &mut [S]) {
        sums.fill(S::default());
        for four @ [first, second, third, fourth] in taps {
            let left = chunks(self.at(first), 0).zip(chunks(self.at(second), 0));
            let right = chunks(self.at(third), 0).zip(chunks(self.at(fourth), 0));
            let sums = sums.as_chunks_mut::<CHUNK>().0.iter_mut().zip(left.zip(right));
            if is_balanced(four) {
                for (sums, ((a, b), (c, d))) in sums {
                    let more = balance([a, b, c, d]);
                    *sums = lanes(|lane| sums[lane] + more[lane]);
                }
            } else {
                let [p, q, r, s] = four.map(|tap| S::truncate(tap.weight as u32));
                for (sums, ((a, b), (c, d))) in sums {
                    *sums = lanes(|lane| sums[lane] + p * a[lane] + q * b[lane] + r * c[lane] + s * d[lane]);
                }
            }
        }
    }
}
