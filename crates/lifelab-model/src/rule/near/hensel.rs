//! Hensel's letters, which name the ways to arrange a number of live neighbours, up to rotation and
//! reflection, and LifeViewer's letters for hexagons.

use std::sync::LazyLock;

/// The letters of a ring of neighbours.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Letters {
    /// The number of cells in the ring.
    ring: usize,
    /// How many places round the ring the smallest rotation moves them.
    turn: usize,
    /// For 1, 2, ... live cells up to half the ring, each letter with a picture of the ring, clockwise from N.
    /// A higher count has the letters of its complement.
    examples: &'static [&'static [(char, &'static str)]],
}

#[rustfmt::skip]
pub(super) const SQUARE: Letters = Letters {
    ring: 8,
    turn: 2,
    examples: &[
        &[('c', ".......o"), ('e', "o.......")],
        &[
            ('a', "o......o"), ('c', ".o.....o"), ('e', "o.....o."), ('i', "o...o..."), ('k', "..o....o"),
            ('n', "...o...o"),
        ],
        &[
            ('a', "o.....oo"), ('c', ".o...o.o"), ('e', "o.o...o."), ('i', "oo.....o"), ('j', "o.o....o"),
            ('k', "..o.o..o"), ('n', "o....o.o"), ('q', "o..o...o"), ('r', "o...o..o"), ('y', ".o..o..o"),
        ],
        &[
            ('a', "oo....oo"), ('c', ".o.o.o.o"), ('e', "o.o.o.o."), ('i', "o...oo.o"), ('j', "o.o.o..o"),
            ('k', "o.o..o.o"), ('n', "oo...o.o"), ('q', "o..o..oo"), ('r', "o.o...oo"), ('t', "oo..o..o"),
            ('w', "o.oo...o"), ('y', "o..o.o.o"), ('z', "o..oo..o"),
        ],
    ],
};

pub(super) const HEXAGONAL: Letters = Letters {
    ring: 6,
    turn: 1,
    examples: &[
        &[],
        &[('o', "oo...."), ('m', "o.o..."), ('p', "o..o..")],
        &[('o', "ooo..."), ('m', "oo.o.."), ('p', "o.o.o.")],
    ],
};

impl Letters {
    fn examples(&self, count: usize) -> &'static [(char, &'static str)] {
        count.min(self.ring - count).checked_sub(1).map_or(&[], |index| self.examples[index])
    }

    /// The letters that may follow a count, in canonical order.
    pub fn of_count(&self, count: usize) -> String {
        self.examples(count).iter().map(|&(letter, _)| letter).collect()
    }

    /// The position of an arrangement's letter among those of its count, or 0 if that count has none.
    pub fn position(&self, arrangement: u16) -> u8 {
        static POSITIONS: LazyLock<[Vec<u8>; 2]> =
            LazyLock::new(|| [SQUARE, HEXAGONAL].map(Letters::positions));
        POSITIONS[usize::from(self.ring == HEXAGONAL.ring)][usize::from(arrangement)]
    }

    fn positions(self) -> Vec<u8> {
        let mut positions = vec![0; 1 << self.ring];
        for count in 0..=self.ring {
            let live = if count <= self.ring / 2 { 'o' } else { '.' };
            for (position, (_, picture)) in (0..).zip(self.examples(count)) {
                for rotation in (0..self.ring).step_by(self.turn) {
                    for direction in [1, self.ring - 1] {
                        let cells = picture.match_indices(live).map(|(place, _)| place);
                        let turned: usize =
                            cells.map(|place| 1 << ((place * direction + rotation) % self.ring)).sum();
                        positions[turned] = position;
                    }
                }
            }
        }
        positions
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_letters_split_the_arrangements_into_classes_of_the_known_sizes() {
        let sizes = |letters: &Letters, count: u32| {
            let mut sizes = vec![0; letters.of_count(count as usize).len()];
            for arrangement in (0..1u16 << letters.ring).filter(|cells| cells.count_ones() == count) {
                sizes[usize::from(letters.position(arrangement))] += 1;
            }
            sizes
        };
        assert_eq!(sizes(&SQUARE, 1), [4, 4]);
        assert_eq!(sizes(&SQUARE, 2), [8, 4, 4, 2, 8, 2]);
        assert_eq!(sizes(&SQUARE, 5), [4, 4, 4, 4, 8, 4, 8, 8, 8, 4]);
        assert_eq!(sizes(&SQUARE, 4), [8, 1, 1, 4, 8, 8, 8, 4, 8, 4, 4, 8, 4]);
        assert_eq!(sizes(&HEXAGONAL, 3), [6, 12, 2]);
        assert_eq!(sizes(&HEXAGONAL, 4), [6, 6, 3]);
    }
}
