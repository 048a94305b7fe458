//! The commonest wide rules: Moore neighbourhoods of moderate range. The square's sum gains one row and loses
//! another as it slides down, and each row is added up straight from the source, four cells to a word.

use super::{
    Kernel, Patch, SumRule,
    chunk::{CHUNK, Chunk, Sum, WORDS, aligned, cover, lanes, load, sliding_sums, words},
    decision::Decision,
};
use crate::{Buffer, Isa};

/// Beyond this range, running totals are cheaper, since they cost the same at any range.
const MOST_RANGE: usize = 36;

const ANY_RANGE: usize = 0;

#[derive(Debug)]
pub(super) struct Square<S> {
    range: usize,
    states: u16,
    decisions: [Decision<S>; 2],
}

impl<S: Sum> Kernel for Square<S> {
    fn cost(&self) -> u64 {
        (20 * size_of::<S>() + 4 * self.range) as u64 + self.decisions[0].cost()
    }

    fn step(&self, isa: Isa, patch: Patch<'_>, rows: &mut [Buffer; 2]) {
        // The commonest rules get code of their own, in which the loop over a row's words is unrolled.
        let step = match (self.range, self.states) {
            (2, 2) if size_of::<S>() == 1 => Self::step_with::<2, true>,
            (3, 2) if size_of::<S>() == 1 => Self::step_with::<3, true>,
            (4, 2) if size_of::<S>() == 1 => Self::step_with::<4, true>,
            (5, 2) if size_of::<S>() == 1 => Self::step_with::<5, true>,
            (6, 2) if size_of::<S>() == 1 => Self::step_with::<6, true>,
            (7, 2) if size_of::<S>() == 1 => Self::step_with::<7, true>,
            (_, 2) => Self::step_with::<ANY_RANGE, true>,
            _ => Self::step_with::<ANY_RANGE, false>,
        };
        step(self, isa, patch, rows);
    }
}

impl<S: Sum> Square<S> {
    pub fn new(rule: &SumRule) -> Option<Self> {
        let (range, down) = rule.reach;
        let unweighted = || rule.state_weights.is_none() && rule.weights.iter().all(|&weight| weight == 1);
        let suits = range == down && range <= MOST_RANGE && unweighted();
        suits.then(|| Self { range, states: rule.states, decisions: Decision::of(rule) })
    }

    /// `PLAIN` says that there are two states, so that a cell's state is what it counts for.
    fn step_with<const RANGE: usize, const PLAIN: bool>(
        &self,
        isa: Isa,
        patch: Patch<'_>,
        [cells, sums]: &mut [Buffer; 2],
    ) {
        let Patch { source, target, stride, width, height, odd_generation, .. } = patch;
        let chunks = width.div_ceil(CHUNK);
        let (ring, squares) =
            (aligned::<u8>(cells, (2 * self.range + 1) * chunks * CHUNK), aligned(sums, chunks * CHUNK));
        ring.fill(0);
        squares.fill(S::default());
        let (ring, squares) = (ring.as_chunks_mut().0, squares.as_chunks_mut().0);
        let decision = &self.decisions[usize::from(odd_generation)];
        isa.run(
            #[inline(always)]
            move || {
                let range = if RANGE == ANY_RANGE { self.range } else { RANGE };
                let (side, mut oldest) = (2 * range + 1, 0);
                for bottom in 0..height + side - 1 {
                    let entering = &source[bottom * stride..][..width + side - 1];
                    let mut kept = squares.iter_mut().zip(&mut ring[oldest..]);
                    oldest = if oldest + chunks == side * chunks { 0 } else { oldest + chunks };
                    match bottom.checked_sub(side - 1) {
                        None => cover(
                            width,
                            #[inline(always)]
                            |at| {
                                slide(&mut kept, row_sums::<PLAIN>(&entering[at..], side));
                            },
                        ),
                        Some(row) => decision.step_row(
                            &source[(row + range) * stride + range..][..width],
                            &mut target[row * stride..],
                            #[inline(always)]
                            |at| slide(&mut kept, row_sums::<PLAIN>(&entering[at..], side)),
                        ),
                    }
                }
            },
        );
    }
}

/// Replaces the oldest row of the next chunk's squares, and returns their sums.
#[inline(always)]
fn slide<'a, S: Sum + 'a>(
    kept: &mut impl Iterator<Item = (&'a mut Chunk<S>, &'a mut Chunk<u8>)>,
    newest: Chunk<u8>,
) -> Chunk<S> {
    let (squares, oldest) = kept.next().expect("sums are kept for each chunk");
    let change = lanes(|lane| newest[lane].wrapping_sub(oldest[lane]) as i8);
    let change = lanes(|lane| S::truncate(change[lane] as u32));
    let sums = lanes(|lane| squares[lane] + change[lane]);
    (*squares, *oldest) = (sums, newest);
    sums
}

/// For each cell of a chunk, the number of live ones among the `side` cells that start with it.
///
/// Only the first of every four is summed in full. Each of the others gains a cell and loses one, and those
/// changes are totalled within a word. A load for every column would cost more, since each straddles two
/// cache lines.
#[inline(always)]
fn row_sums<const PLAIN: bool>(row: &[u8], side: usize) -> Chunk<u8> {
    let row = &row[..CHUNK + side - 1];
    let (losing, gaining) = (live_words::<PLAIN>(row, 0), live_words::<PLAIN>(row, side - 1));
    // All but the last cell of the first sum, shared among the bytes of a word.
    let (whole, part) = ((side - 1) / 4, (1 << ((side - 1) % 4 * 8)) - 1);
    let mut first_sum = live_words::<PLAIN>(row, 4 * whole);
    for word in &mut first_sum {
        *word &= part;
    }
    for index in 0..whole {
        let more = live_words::<PLAIN>(row, 4 * index);
        for word in 0..WORDS {
            first_sum[word] += more[word];
        }
    }
    sliding_sums(first_sum, gaining, losing, 1)
}

/// A chunk with 1 for each live cell and 0 for the others.
#[inline(always)]
fn live_words<const PLAIN: bool>(row: &[u8], at: usize) -> [u32; WORDS] {
    let cells = load(row, at);
    words(if PLAIN { cells } else { lanes(|lane| u8::from(cells[lane] == 1)) })
}
