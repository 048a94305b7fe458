//! A topology by word.
//!
//! A topology says, cell by cell, what is seen beyond an edge. Neighbouring cells mostly come from
//! neighbouring places, so in any layout the copying comes down to a few moves of masked, rotated words.

/// Where a layout keeps a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub word: usize,
    /// The cell's lowest bit.
    pub bit: u32,
}

/// Copies some bits of one word to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub to: usize,
    pub from: usize,
    /// The bits of `to` that are replaced.
    pub mask: u64,
    pub turn: Turn,
}

/// What happens to a word on its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    Cleared,
    Rotated(u32),
    /// Reversed, then rotated.
    Mirrored(u32),
}

impl Move {
    /// The word at `to` after the move, given the words at `to` and `from` before it.
    #[inline(always)]
    pub fn apply(&self, to: u64, from: u64) -> u64 {
        let moved = match self.turn {
            Turn::Cleared => 0,
            Turn::Rotated(bits) => from.rotate_left(bits),
            Turn::Mirrored(bits) => from.reverse_bits().rotate_left(bits),
        };
        to & !self.mask | moved & self.mask
    }
}

/// Merges copies of single cells into moves. Cells of the same word should be added one after another.
pub struct MoveList {
    cell_mask: u64,
    pub moves: Vec<Move>,
}

impl MoveList {
    /// A word's cells come from few places, so only this many of the latest moves are tried for a merge.
    const RECENT: usize = 3;

    pub fn new(cell_bits: u32) -> Self {
        Self { cell_mask: (1 << cell_bits) - 1, moves: Vec::new() }
    }

    /// Copies a cell to `to`, or clears it.
    pub fn add(&mut self, to: Place, from: Option<Place>) {
        let turn = from.map_or(Turn::Cleared, |from| Turn::Rotated(to.bit.wrapping_sub(from.bit) % 64));
        let mask = self.cell_mask << to.bit;
        let single = Move { to: to.word, from: from.map_or(0, |from| from.word), mask, turn };
        let mirrored = |cell: &Move| match cell.turn {
            Turn::Rotated(bits) if cell.mask.is_power_of_two() => {
                Some(Turn::Mirrored((2 * cell.mask.trailing_zeros() + 65 - bits) % 64))
            }
            Turn::Mirrored(_) => Some(cell.turn),
            _ => None,
        };
        for known in self.moves.iter_mut().rev().take(Self::RECENT) {
            if (known.to, known.from) == (single.to, single.from) {
                let shared = if known.turn == turn {
                    Some(turn)
                } else {
                    mirrored(known).filter(|&turn| Some(turn) == mirrored(&single))
                };
                if let Some(turn) = shared {
                    (known.mask, known.turn) = (known.mask | single.mask, turn);
                    return;
                }
            }
        }
        self.moves.push(single);
    }
}

/// Carries out moves within one array.
#[inline(always)]
pub fn apply_all(moves: &[Move], words: &mut [u64]) {
    for step in moves {
        words[step.to] = step.apply(words[step.to], words[step.from]);
    }
}

pub fn set_bit(word: &mut u64, bit: u32, value: bool) {
    *word = *word & !(1 << bit) | u64::from(value) << bit;
}
