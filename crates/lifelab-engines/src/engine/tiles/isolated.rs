//! Isolated cells, which will die in the first generation without touching anything.
//!
//! A thin random fill consists almost wholly of these. Keeping them out of the tiles saves kilobytes for each cell.

use lifelab_kernel::{BitProgram, Layers, Program, Transition};
use lifelab_model::{
    Space,
    pattern::{BLOCK_SIDE, Placed},
};

use crate::engine::{Setup, flat::Visitor};

pub struct IsolatedCells {
    /// Whether the rule kills an isolated cell.
    is_possible: bool,
    /// Cells that are further apart than this have no neighbour in common.
    gap: i64,
    space: Space,
    pub cells: Vec<(i64, i64)>,
}

impl IsolatedCells {
    const MOST_IN_A_BLOCK: usize = 4;

    pub fn new(Setup { program, rule, space, .. }: &Setup) -> Self {
        let kills_a_lone_cell = |transition: &Transition| match transition {
            Transition::Counted { birth, survival, .. } => birth & 0b10 == 0 && survival & 0b1 == 0,
            Transition::Mapped(table) => {
                (0..9).map(|cell| 1 << cell).all(|square: usize| table[square / 64] >> (square % 64) & 1 == 0)
            }
        };
        let is_possible = matches!(program, Program::Bits(BitProgram { transitions, layers: Layers::Plain, .. })
            if transitions.iter().all(kills_a_lone_cell));
        let (across, down) = rule.reach();
        Self { is_possible, gap: 2 * i64::from(across.max(down)), space: *space, cells: Vec::new() }
    }

    /// Takes in a block if all its cells are isolated, whatever lies around it.
    pub fn absorb(&mut self, Placed { column, row, block }: &Placed) -> bool {
        let is_inside = |at: i64, side: Option<u64>| {
            (self.gap..64 - self.gap).contains(&(at & 63))
                && side.is_none_or(|side| at + self.gap < side as i64)
        };
        let first = self.cells.len();
        let is_isolated = self.is_possible
            && block.cells().all(|(x, y, _)| {
                let (x, y, others) = (64 * column + x as i64, 64 * row + y as i64, &self.cells[first..]);
                let is_alone = others.iter().all(|other| (x - other.0).abs().max(y - other.1) > self.gap);
                let is_few = others.len() < Self::MOST_IN_A_BLOCK;
                self.cells.push((x, y));
                is_few && is_alone && is_inside(x, self.space.width()) && is_inside(y, self.space.height())
            });
        if !is_isolated {
            self.cells.truncate(first);
        }
        is_isolated
    }

    pub fn scan(&self, visit: Visitor<'_>) {
        let mut square = [[0; BLOCK_SIDE]];
        for block in self.cells.chunk_by(|a, b| (a.0 >> 6, a.1 >> 6) == (b.0 >> 6, b.1 >> 6)) {
            block.iter().for_each(|(x, y)| square[0][(y & 63) as usize] |= 1 << (x & 63));
            visit(block[0].0 & !63, block[0].1 & !63, &square);
            block.iter().for_each(|(_, y)| square[0][(y & 63) as usize] = 0);
        }
    }
}
