//! Steps in which chance decides which cells are updated, and which are flipped afterward.
//!
//! The random numbers are a function of the seed, the generation and the place. So they are the same on any number of
//! threads, any generation can be replayed, and a cell that the rule would not change needs none.
//!
//! Each cell compares a random binary fraction with the probability, a digit at a time. The 64 cells of a word take
//! their digits from the bits of one SplitMix64 stream. Half of them learn the answer from each digit, so about ten
//! numbers settle a whole vector. Users write seeds down, so none of this may change what it gives.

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
            let digit = |place: u64| scramble(start.wrapping_add(GAMMA.wrapping_mul(place))) >> bit & 1;
            u128::from((1..=64).fold(0, |fraction, place| fraction << 1 | digit(place))) < chance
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

/// Keeps each bit of `open` with this chance, given the starts of their streams.
#[inline(always)]
pub(crate) fn draw<V: Vector>(chance: u128, mut counters: [V; 2], mut open: [V; 2]) -> [V; 2] {
    /// A few digits too many cost less than a branch that cannot be predicted.
    const SURE_DIGITS: u32 = 7;
    let Ok(digits) = u64::try_from(chance) else { return open };
    let mut hits = [V::zero(); 2];
    for place in 0..u64::BITS - digits.trailing_zeros() {
        if (place == 0 || place >= SURE_DIGITS) && (open[0] | open[1]).test_halves(u32::MAX) == 0 {
            break;
        }
        let digit = V::splat(((digits << place) as i64 >> 63) as u64);
        for half in 0..2 {
            counters[half] = counters[half].add(V::splat(GAMMA));
            let decided = open[half] & (scramble(counters[half]) ^ digit);
            hits[half] = hits[half] | (decided & digit);
            open[half] = open[half] ^ decided;
        }
    }
    hits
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
