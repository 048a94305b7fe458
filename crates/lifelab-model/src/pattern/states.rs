//! A pattern as a rectangle of states, a byte for each cell.

use lifelab_kernel::Isa;

use super::{BLOCK_SIDE, Block, Pattern, Placed, Plane};
use crate::{Point, Rect};

impl Pattern {
    /// The pattern whose rows of `width` states start at `corner`.
    ///
    /// ```
    /// use lifelab_model::{Pattern, Point};
    ///
    /// let diagonal = Pattern::from_states(&Point::new(5, 5), 2, &[1, 0, 0, 1]);
    /// assert_eq!(diagonal, Pattern::from_cells([(5, 5, 1), (6, 6, 1)]));
    /// ```
    ///
    /// # Panics
    /// If `width` is 0, or the states are not whole rows.
    pub fn from_states(corner: &Point, width: usize, states: &[u8]) -> Self {
        assert!(width > 0 && states.len().is_multiple_of(width), "the states are whole rows");
        let (isa, columns) = (Isa::best(), width.div_ceil(BLOCK_SIDE));
        let (mut blocks, mut words) = (Vec::new(), Vec::new());
        for (row, strip) in (0..).zip(states.chunks(width * BLOCK_SIDE)) {
            let union = strip.iter().fold(0, |union, state| union | state);
            let (planes, plane_words) =
                ((u8::BITS - union.leading_zeros()) as usize, strip.len() / width * columns);
            words.resize(planes * plane_words, 0);
            for (plane, words) in words.chunks_exact_mut(plane_words).enumerate() {
                isa.pack(strip, width, plane, words);
            }
            let mut square: Vec<Plane> = vec![[0; BLOCK_SIDE]; planes];
            for column in 0..columns {
                for (rows, words) in square.iter_mut().zip(words.chunks_exact(plane_words)) {
                    for (row, words) in rows.iter_mut().zip(words.chunks_exact(columns)) {
                        *row = words[column];
                    }
                }
                blocks.extend(Block::new(&square).map(|block| Placed { column: column as i64, row, block }));
            }
        }
        Self::from_blocks(corner, blocks)
    }

    /// Fills `states` with the rows of `width` cells that start at `corner`.
    ///
    /// # Panics
    /// If `width` is 0, or the states are not whole rows.
    pub fn copy_states(&self, corner: &Point, width: usize, states: &mut [u8]) {
        assert!(width > 0 && states.len().is_multiple_of(width), "the states are whole rows");
        let area = Rect::new(corner.clone(), width, states.len() / width);
        let blocks = self.within(&area).blocks(corner).expect("the area is no wider than memory");
        let (isa, columns) = (Isa::best(), width.div_ceil(BLOCK_SIDE));
        let (mut rest, mut words) = (&blocks[..], Vec::new());
        for (row, strip) in (0..).zip(states.chunks_mut(width * BLOCK_SIDE)) {
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|placed| placed.row == row));
            for plane in 0..own.iter().map(|placed| placed.block.planes().len()).max().unwrap_or(1) {
                words.clear();
                words.resize(strip.len() / width * columns, 0);
                for Placed { column, block, .. } in own {
                    let rows = block.planes().get(plane).into_iter().flatten();
                    for (words, &row) in words.chunks_exact_mut(columns).zip(rows) {
                        words[*column as usize] = row;
                    }
                }
                isa.unpack(&words, width, plane, strip);
            }
        }
    }
}
