//! From a cell's sum to its next state.

use std::ops::RangeInclusive;

use super::{
    Outcomes, SumRule,
    chunk::{CHUNK, Chunk, Sum, cover, lanes, load, store},
};

/// The most runs of sums that are worth comparing with, rather than looking each sum up.
const MOST_COMPARED: usize = 64;

/// The lowest and highest sums that a rule can meet, or a little beyond.
pub(super) fn possible_sums(rule: &SumRule) -> RangeInclusive<i64> {
    let heaviest = rule.state_weights.iter().flatten().max().map_or(1, |&weight| i64::from(weight));
    let total = |clamp: fn(i16, i16) -> i16| {
        rule.weights.iter().map(|&weight| i64::from(clamp(weight, 0))).sum::<i64>()
    };
    heaviest * total(i16::min)..=heaviest * total(i16::max)
}

/// The step from one kind of generation.
#[derive(Debug)]
pub(super) struct Decision<S> {
    /// Runs of sums that give birth, paired with runs that give survival. Spare ones are empty.
    runs: Vec<Runs<S>>,
    /// Where there are many runs: for each sum from the lowest, bit 0 for birth and bit 1 for survival.
    table: Option<(S, Vec<u8>)>,
    last_state: u8,
}

/// A run for birth, and what must be added to make the run for survival, repeated in every lane.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Runs<S> {
    starts: [Chunk<S>; 2],
    lengths: [Chunk<S>; 2],
}

impl<S: Sum> Decision<S> {
    /// The steps from an even generation and from an odd one.
    pub fn of(rule: &SumRule) -> [Self; 2] {
        let possible = possible_sums(rule);
        rule.outcomes.each_ref().map(|outcomes| Self::new(outcomes, &possible, rule.states))
    }

    fn new(outcomes: &Outcomes, possible: &RangeInclusive<i64>, states: u16) -> Self {
        let (lowest, highest) = (*possible.start(), *possible.end());
        let halves = [&outcomes.birth, &outcomes.survival].map(|runs| -> Vec<_> {
            let clipped = runs.iter().map(|run| lowest.max(*run.start())..=highest.min(*run.end()));
            clipped.filter(|run| !run.is_empty()).collect()
        });
        let pairs = halves[0].len().max(halves[1].len()).max(1);
        let repeated = |index: usize, value: fn(&RangeInclusive<i64>) -> i64| {
            let [birth, survival] = halves.each_ref().map(|runs| runs.get(index).map_or(0, value));
            [birth, survival - birth].map(|value| [S::truncate(value as u32); CHUNK])
        };
        let runs = (0..pairs).map(|index| Runs {
            starts: repeated(index, |run| *run.start()),
            lengths: repeated(index, |run| run.end() - run.start() + 1),
        });
        let table = (pairs > MOST_COMPARED && highest - lowest < 1 << 24).then(|| {
            let mut table = vec![0; (highest - lowest + 1) as usize];
            for (bit, runs) in halves.iter().enumerate() {
                runs.iter().cloned().flatten().for_each(|sum| table[(sum - lowest) as usize] |= 1 << bit);
            }
            (S::truncate(lowest as u32), table)
        });
        let runs = if table.is_none() { runs.collect() } else { Vec::new() };
        Self { runs, table, last_state: (states - 1) as u8 }
    }

    /// Roughly how many picoseconds a cell takes.
    pub fn cost(&self) -> u64 {
        if self.table.is_some() { 600 } else { (self.runs.len() * 10 * size_of::<S>()) as u64 }
    }

    /// Writes the next states of a row of cells, given the sums of each chunk that [`cover`] visits.
    #[inline(always)]
    pub fn step_row(&self, cells: &[u8], target: &mut [u8], mut sums_at: impl FnMut(usize) -> Chunk<S>) {
        let target = &mut target[..cells.len()];
        match (&self.runs[..], &self.table) {
            (&[runs], _) if self.last_state == 1 => cover(
                cells.len(),
                #[inline(always)]
                |at| {
                    store(target, at, within(&runs, sums_at(at), load(cells, at)));
                },
            ),
            (runs, None) => cover(
                cells.len(),
                #[inline(always)]
                |at| {
                    let (sums, cells, mut lives) = (sums_at(at), load(cells, at), [0; CHUNK]);
                    for runs in runs {
                        let more = within(runs, sums, cells);
                        lives = lanes(|lane| lives[lane] | more[lane]);
                    }
                    store(target, at, self.aged(lives, cells));
                },
            ),
            (_, Some((lowest, table))) => cover(
                cells.len(),
                #[inline(always)]
                |at| {
                    let (sums, cells) = (sums_at(at), load(cells, at));
                    let lives = lanes(|lane| {
                        table[(sums[lane] - *lowest).widen() as usize] >> cells[lane].min(1) & 1
                    });
                    store(target, at, self.aged(lives, cells));
                },
            ),
        }
    }

    #[inline(always)]
    fn aged(&self, lives: Chunk<u8>, cells: Chunk<u8>) -> Chunk<u8> {
        lanes(|lane| {
            let cell = cells[lane];
            let older = if (cell == 0) | (cell == self.last_state) { 0 } else { cell.wrapping_add(1) };
            if (lives[lane] != 0) & (cell < 2) { 1 } else { older }
        })
    }
}

/// 1 for each cell whose sum is in the run that applies to it.
#[inline(always)]
fn within<S: Sum>(Runs { starts, lengths }: &Runs<S>, sums: Chunk<S>, cells: Chunk<u8>) -> Chunk<u8> {
    // Masks, not branches, and one width to a loop: otherwise the compiler picks the runs a lane at a time.
    let alive = lanes(|lane| S::truncate(-i32::from(cells[lane] != 0) as u32));
    let offsets = lanes(|lane| sums[lane] - starts[0][lane] - (starts[1][lane] & alive[lane]));
    let lengths = lanes(|lane| lengths[0][lane] + (lengths[1][lane] & alive[lane]));
    lanes(|lane| u8::from(offsets[lane] < lengths[lane]))
}
