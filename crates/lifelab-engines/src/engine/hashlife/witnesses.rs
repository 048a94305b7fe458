//! Choosing the cells by which the present state is [told from earlier ones](super::repeats).

use hashbrown::HashSet;
use lifelab_model::{
    orbit::Bounds,
    pattern::{BLOCK_SIDE, occupied},
};

use super::{
    HashLife,
    store::{BLOCK_LEVEL, Square},
    table::{EMPTY, Id},
};
use crate::runtime::memory::OutOfMemory;

/// A cell, counted from the root's centre, and its present state.
#[derive(Clone, Copy)]
pub struct Witness {
    pub cell: [i64; 2],
    pub state: u8,
}

/// Some cells of an area in which the present state differs from another. One is sure to be found, if there is any, where the
/// area is a whole row or column or everything.
pub struct Sample {
    pub other: Square,
    pub count: usize,
    pub area: Bounds,
    /// Their blocks must be as they are in this state.
    pub unchanged_since: Square,
}

impl HashLife {
    pub(super) fn sample(&self, other: Square, count: usize) -> Sample {
        Sample { other, count, area: Bounds::ALL, unchanged_since: self.root }
    }

    pub(super) fn witnesses(&mut self, samples: Vec<Sample>) -> Result<Vec<Witness>, OutOfMemory> {
        let mut witnesses = Vec::new();
        for Sample { other, count, area, unchanged_since } in samples {
            let (mut squares, level) =
                ([EMPTY; 3], other.level.max(self.root.level).max(unchanged_since.level));
            for (id, square) in squares.iter_mut().zip([self.root, other, unchanged_since]) {
                *id = self.with_level(square, level)?.id;
            }
            let mut search =
                Differences { engine: self, area, seed: witnesses.len() as u64, barren: HashSet::new() };
            witnesses.extend((0..count).map_while(|_| search.find(squares, level, [-1 << (level - 1); 2])));
        }
        Ok(witnesses)
    }
}

struct Differences<'a> {
    engine: &'a HashLife,
    area: Bounds,
    /// It decides which cell is found.
    seed: u64,
    /// The squares in which none was found.
    barren: HashSet<[Id; 3]>,
}

impl Differences<'_> {
    /// The squares are those of the present state, of the other, and of the one since which a block must be unchanged.
    fn find(&mut self, squares: [Id; 3], level: u32, corner: [i64; 2]) -> Option<Witness> {
        let area = self.area.shared_with(Bounds(corner.map(|at| [at, at + (1 << level) - 1])))?;
        (squares[0] != squares[1] && squares[2] != squares[1] && !self.barren.contains(&squares))
            .then_some(())?;
        self.seed = self.seed.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        let turn = (self.seed >> 40) as usize;
        let found = if level == BLOCK_LEVEL {
            (squares[0] == squares[2])
                .then(|| self.find_in_block([squares[0], squares[1]], area, corner, turn))?
        } else {
            let (quadrants, level) = (squares.map(|id| self.engine.store.quadrants(id)), level - 1);
            let mut places = [0, 1, 2, 3].map(|place| (place + turn) % 4);
            // An empty cell says little, since most are empty most of the time.
            places.sort_by_key(|&place| quadrants[0][place] == EMPTY);
            places.into_iter().find_map(|place| {
                let corner = [0, 1].map(|axis| corner[axis] + ((place as i64 >> axis & 1) << level));
                self.find(quadrants.map(|of_square| of_square[place]), level, corner)
            })
        };
        if found.is_none() {
            self.barren.insert(squares);
        }
        found
    }

    fn find_in_block(&self, blocks: [Id; 2], area: Bounds, corner: [i64; 2], turn: usize) -> Option<Witness> {
        let [ours, theirs] = blocks.map(|id| self.engine.store.block_planes(&self.engine.kernel, id));
        let [[left, right], [top, bottom]] =
            area.moved(corner.map(|at| -at)).0.map(|ends| ends.map(|at| at as usize));
        let (columns, live) = (u64::MAX >> (63 - (right - left)) << left, occupied(&ours));
        let rows =
            (0..BLOCK_SIDE).map(|row| (row + turn) % BLOCK_SIDE).filter(|y| (top..=bottom).contains(y));
        let changed =
            |y: usize| ours.iter().zip(&theirs).fold(0, |any, (a, b)| any | (a[y] ^ b[y])) & columns;
        let mut choices =
            rows.clone().map(|y| (y, changed(y) & live[y])).chain(rows.map(|y| (y, changed(y))));
        let (y, x) = choices.find(|&(_, bits)| bits != 0).map(|(y, bits)| (y, bits.trailing_zeros()))?;
        let state = ours.iter().rev().fold(0, |higher, rows| higher << 1 | (rows[y] >> x & 1) as u8);
        Some(Witness { cell: [corner[0] + i64::from(x), corner[1] + y as i64], state })
    }
}
