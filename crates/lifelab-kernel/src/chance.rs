//! Steps in which chance decides which cells are updated, and which are flipped afterward.
//!
//! The random numbers are a function of the seed, the generation and the place. So they are the same on any number of
//! threads, any generation can be replayed, and a cell that the rule would not change needs none.
//!
//! Each cell compares a random binary fraction with the probability, a digit at a time. The 64 cells of a word take
//! their digits from the bits of one stream of numbers. Half of them learn the answer from each digit, so about ten
//! numbers settle a whole vector. The stream is SplitMix64's, but for those first numbers. AVX2 cannot multiply 64 bits,
//! so they are cheaper hashes of the very first. Users write seeds down, so none of this may change what it gives.

use crate::{
    Isa,
    dense::DenseGrid,
    vector::{Job, Vector},
};

/// The step of SplitMix64's counter.
const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// How far apart the streams of adjacent words start: in a row, and in a column.
const WORD_STRIDE: u64 = GAMMA.wrapping_mul(67);
const ROW_STRIDE: u64 = GAMMA.wrapping_mul((1 << 32) + 15);

/// The random choices of one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Draws {
    /// The chance that a cell is updated, in 2^64.
    pub update: u128,
    /// The chance that a cell is flipped, in 2^64. It must be 0 unless there are two states and the width is finite.
    pub noise: u128,
    /// Equal seeds give equal choices.
    pub seed: u64,
    /// Whether the meaning of the stored states 0 and 1 is swapped in each step, as under a flashing B0 rule.
    pub alternates: bool,
    /// The width and the height of the whole grid, where they are finite.
    pub size: [Option<u64>; 2],
    /// The column and row, on the whole grid, of the cell that the caller counts from.
    pub origin: [i64; 2],
}

impl Draws {
    /// Whether a cell is updated in the step from `generation`, and whether it is then flipped. This is the definition.
    pub fn of_cell(&self, generation: u64, x: i64, y: i64) -> [bool; 2] {
        let (word, bit) = self.place(x);
        self.streams(generation).map(|(chance, start)| {
            let start = start.wrapping_add(self.row(y)).wrapping_add(word_offset(word));
            let digit = |place: u32| number(start, scramble(start), place) >> bit & 1;
            u128::from((0..64).fold(0, |fraction, place| fraction << 1 | digit(place))) < chance
        })
    }

    /// The number of words in a row of a finite grid. Its cells are dealt out among them in turn, as in a bit grid.
    pub(crate) fn columns(&self) -> Option<usize> {
        self.size[0].map(|width| width.div_ceil(128) as usize * 2)
    }

    /// The word that a column belongs to, and its bit.
    fn place(&self, x: i64) -> (i64, u32) {
        let x = self.origin[0].wrapping_add(x);
        match self.columns() {
            Some(columns) => (x % columns as i64, (x / columns as i64) as u32),
            None => (x >> 6, x as u32 % 64),
        }
    }

    /// What a row adds to the start of a stream. Rows beyond a finite grid are those of its other end.
    pub(crate) fn row(&self, y: i64) -> u64 {
        let y = self.origin[1].wrapping_add(y);
        (self.size[1].map_or(y, |height| y.rem_euclid(height as i64)) as u64).wrapping_mul(ROW_STRIDE)
    }

    /// The chance and the start of the streams: of the updates, and of the noise.
    pub(crate) fn streams(&self, generation: u64) -> [(u128, u64); 2] {
        let start = |purpose: u64| {
            let key = scramble(scramble(self.seed.wrapping_add(GAMMA)) ^ purpose);
            scramble(key.wrapping_add(generation.wrapping_mul(GAMMA)))
        };
        [(self.update, start(1)), (self.noise, start(2))]
    }
}

pub(crate) fn word_offset(word: i64) -> u64 {
    (word as u64).wrapping_mul(WORD_STRIDE)
}

/// SplitMix64's output for a value of its counter.
#[inline(always)]
fn scramble<V: Vector>(counter: V) -> V {
    let mixed = (counter ^ counter.shr(30)).times(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed.shr(27)).times(0x94d0_49bb_1331_11eb);
    mixed ^ mixed.shr(31)
}

/// The number at a place in the stream that has this start and this first number.
#[inline(always)]
fn number<V: Vector>(start: V, first: V, place: u32) -> V {
    let step = GAMMA.wrapping_mul(place.into());
    match place {
        0 => first,
        // Two rounds with the constants of Chris Wellons's lowbias32, on each half. Its 32 bits would not do for the later digits of a tiny chance.
        1..16 => {
            let mixed = (first ^ V::splat(scramble(step))).times_halves(0x7feb_352d);
            let mixed = (mixed ^ mixed.shr(15)).times_halves(0x846c_a68b);
            mixed ^ mixed.shr(16)
        }
        _ => scramble(start.add(V::splat(step))),
    }
}

/// Keeps each bit of `open` with this chance, given the starts of their streams.
#[inline(always)]
pub(crate) fn draw<V: Vector>(chance: u128, starts: [V; 2], mut open: [V; 2]) -> [V; 2] {
    /// A few digits too many cost less than a branch that cannot be predicted.
    const SURE_DIGITS: u32 = 12;
    let Ok(digits) = u64::try_from(chance) else { return open };
    let (length, mut hits) = (u64::BITS - digits.trailing_zeros(), [V::zero(); 2]);
    if length == 0 || (open[0] | open[1]).test_halves(u32::MAX) == 0 {
        return hits;
    }
    let firsts = [scramble(starts[0]), scramble(starts[1])];
    // With a constant length, the loop is unrolled.
    let sure = if length >= SURE_DIGITS { SURE_DIGITS } else { 0 };
    if sure > 0 {
        for place in 0..SURE_DIGITS {
            compare(digits, place, starts, firsts, &mut open, &mut hits);
        }
    }
    for place in sure..length {
        if place > 0 && (open[0] | open[1]).test_halves(u32::MAX) == 0 {
            break;
        }
        compare(digits, place, starts, firsts, &mut open, &mut hits);
    }
    // A fraction that has every digit of the chance is not below it.
    [hits[0] ^ (hits[0] & open[0]), hits[1] ^ (hits[1] & open[1])]
}

/// Gives the `open` bits the chance's digit at this place as their answer, and closes those whose own digit differs.
#[inline(always)]
fn compare<V: Vector>(
    digits: u64,
    place: u32,
    starts: [V; 2],
    firsts: [V; 2],
    open: &mut [V; 2],
    hits: &mut [V; 2],
) {
    let at_place = |digits: u64| V::splat(((digits << place) as i64 >> 63) as u64);
    let (change, opposite) = (at_place(digits ^ digits >> 1), at_place(!digits));
    for half in 0..2 {
        hits[half] = hits[half] ^ (open[half] & change);
        open[half] = open[half] & (number(starts[half], firsts[half], place) ^ opposite);
    }
}

/// [`DenseGrid::advance_by_chance`] for any grid, through a byte for each cell.
pub(crate) fn advance_as_bytes(
    grid: &mut impl DenseGrid,
    isa: Isa,
    (width, height): (usize, usize),
    draws: &Draws,
    generations: impl Iterator<Item = u64>,
) {
    let first_word = draws.place(0).0;
    let place = |x: usize| {
        let (word, bit) = draws.place(x as i64);
        (word.wrapping_sub(first_word) as usize, 1 << bit)
    };
    let places: Vec<(usize, u64)> = (0..width).map(place).collect();
    let mut words = vec![0; (width / 64 + 2).next_multiple_of(16)];
    let offsets: Vec<u64> =
        (0..words.len() as i64).map(|word| word_offset(first_word.wrapping_add(word))).collect();
    let (mut old, mut new, mut changed) = (vec![0; width * height], vec![0; width * height], Vec::new());
    grid.store(&mut old);
    for generation in generations {
        grid.advance(1, generation % 2 == 1);
        grid.store(&mut new);
        let [update, noise] = draws.streams(generation);
        for (y, (old, new)) in (0..).zip(old.chunks_exact_mut(width).zip(new.chunks_exact_mut(width))) {
            let draw_row = |(chance, start): (u128, u64), words: &mut [u64]| {
                isa.dispatch(DrawRow {
                    chance,
                    start: start.wrapping_add(draws.row(y)),
                    offsets: &offsets,
                    words,
                })
            };
            old.iter_mut().filter(|_| draws.alternates).for_each(|cell| *cell ^= 1);
            changed.clear();
            for (left, (old, new)) in (0..).step_by(16).zip(old.chunks(16).zip(new.chunks(16))) {
                if old != new {
                    changed.extend((0..old.len()).filter(|&x| old[x] != new[x]).map(|x| left + x));
                }
            }
            words.fill(0);
            changed.iter().for_each(|&x| words[places[x].0] |= places[x].1);
            draw_row(update, &mut words);
            changed.iter().filter(|&&x| words[places[x].0] & places[x].1 == 0).for_each(|&x| new[x] = old[x]);
            if draws.noise > 0 {
                words.fill(u64::MAX);
                draw_row(noise, &mut words);
                new.iter_mut()
                    .zip(&places)
                    .for_each(|(cell, &(word, bit))| *cell ^= u8::from(words[word] & bit != 0));
            }
        }
        grid.load(&new);
        std::mem::swap(&mut old, &mut new);
    }
}

/// [`draw`] for the words of a row.
struct DrawRow<'a> {
    chance: u128,
    start: u64,
    offsets: &'a [u64],
    words: &'a mut [u64],
}

impl Job for DrawRow<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let (start, pair) = (V::splat(self.start), 2 * V::LANES);
        for (words, offsets) in self.words.chunks_exact_mut(pair).zip(self.offsets.chunks_exact(pair)) {
            let counters = [start.add(V::load(offsets, 0)), start.add(V::load(offsets, 1))];
            let hits = draw(self.chance, counters, [V::load(words, 0), V::load(words, 1)]);
            hits[0].store(words, 0);
            hits[1].store(words, 1);
        }
    }
}
