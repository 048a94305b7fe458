//! Making a pattern from cells, runs or words, in any order.

use hashbrown::HashMap;

use super::{BLOCK_SIDE, Block, Pattern, Placed, Plane, set_bits};
use crate::Point;

/// Collects cells at positions relative to a corner that is given at the end. Each cell is set at most once.
#[derive(Debug, Default)]
pub struct Builder {
    /// The column, row and planes of each block, and where each stands in that list.
    blocks: Vec<((i64, i64), Vec<Plane>)>,
    indices: HashMap<(i64, i64), usize>,
    /// The block that was used last, which the next cell mostly lies in too.
    latest: usize,
    bytes: u64,
}

impl Builder {
    /// Adds the cells of `bits` to one plane. Bit 0 is the cell `(x, y)`, and the rest follow to its right.
    #[inline]
    pub fn add_word(&mut self, x: i64, y: i64, plane: usize, bits: u64) {
        let (column, shift) = (x >> 6, x & 63);
        for (column, bits) in [(column, bits << shift), (column + 1, bits >> 1 >> (63 - shift))] {
            if bits != 0 {
                self.plane(column, y >> 6, plane)[(y & 63) as usize] |= bits;
            }
        }
    }

    /// Adds the cells of a 64×64 square, whose top-left cell is `(x, y)`, to one plane.
    pub fn add_square(&mut self, x: i64, y: i64, plane: usize, rows: &Plane) {
        let (upper, lower) = rows.split_at(BLOCK_SIDE - (y & 63) as usize);
        for (row, first, part) in [(y >> 6, BLOCK_SIDE - upper.len(), upper), ((y >> 6) + 1, 0, lower)] {
            let any = part.iter().fold(0, |any, bits| any | bits);
            for half in 0..2 {
                let place = |bits: u64| (u128::from(bits) << (x & 63) >> (64 * half)) as u64;
                if place(any) != 0 {
                    let target = &mut self.plane((x >> 6) + half, row, plane)[first..];
                    target.iter_mut().zip(part).for_each(|(word, &bits)| *word |= place(bits));
                }
            }
        }
    }

    /// Sets `length` cells, from `(x, y)` rightward, to `state`.
    #[inline]
    pub fn add_run(&mut self, x: i64, y: i64, length: u64, state: u8) {
        for plane in set_bits(state.into()) {
            for done in (0..length).step_by(64) {
                self.add_word(x + done as i64, y, plane, u64::MAX >> 64u64.saturating_sub(length - done));
            }
        }
    }

    /// Sets one cell.
    #[inline]
    pub fn add_cell(&mut self, x: i64, y: i64, state: u8) {
        self.add_run(x, y, 1, state);
    }

    /// The number of blocks that have been touched, each of which takes 512 bytes a plane.
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// About how many bytes the cells take, here or in the pattern.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The state that a cell has been given so far.
    pub fn state(&self, x: i64, y: i64) -> u8 {
        let planes = self.indices.get(&(x >> 6, y >> 6)).into_iter().flat_map(|&index| &self.blocks[index].1);
        planes.rev().fold(0, |state, plane| state << 1 | (plane[(y & 63) as usize] >> (x & 63) & 1) as u8)
    }

    /// The pattern in which the position (0, 0) of this builder lies at `corner`.
    pub fn build(self, corner: &Point) -> Pattern {
        let blocks = self
            .blocks
            .into_iter()
            .filter_map(|((column, row), planes)| Some(Placed { column, row, block: Block::new(&planes)? }));
        Pattern::from_blocks(corner, blocks)
    }

    #[inline]
    fn plane(&mut self, column: i64, row: i64, plane: usize) -> &mut Plane {
        if self
            .blocks
            .get(self.latest)
            .is_none_or(|(place, planes)| *place != (column, row) || planes.len() <= plane)
        {
            self.find_or_add(column, row, plane);
        }
        &mut self.blocks[self.latest].1[plane]
    }

    fn find_or_add(&mut self, column: i64, row: i64, plane: usize) {
        self.latest = *self.indices.entry((column, row)).or_insert_with(|| {
            // A block far from the others hangs from a long chain of branches of its own.
            let (last_column, last_row) = self.blocks.last().map_or((0, 0), |(place, _)| *place);
            self.bytes +=
                128 * (1 + u64::from((column.abs_diff(last_column) | row.abs_diff(last_row) | 1).ilog2()));
            self.blocks.push(((column, row), Vec::new()));
            self.blocks.len() - 1
        });
        let planes = &mut self.blocks[self.latest].1;
        if let Some(missing @ 1..) = (plane + 1).checked_sub(planes.len()) {
            self.bytes += (missing * size_of::<Plane>()) as u64;
            planes.reserve_exact(missing);
            planes.resize(plane + 1, [0; BLOCK_SIDE]);
        }
    }
}
