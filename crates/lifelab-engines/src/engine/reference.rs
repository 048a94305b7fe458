//! The judge of all other engines: a cell at a time, for every rule and topology.

use hashbrown::HashSet;
use lifelab_model::{Budget, Rule, Space, rule::Parity};

use super::{
    FlatEngine, OutOfMemory, Visitor,
    cell_map::{self, CellMap, Position},
};

pub(crate) struct Reference {
    rule: Rule,
    space: Space,
    cells: CellMap,
    memory: u64,
}

impl Reference {
    /// Roughly what a cell and its candidates take.
    pub const CELL_BYTES: u64 = 256;

    pub fn new(rule: Rule, space: Space, cells: Vec<(i64, i64, u8)>, memory: u64) -> Self {
        Self { rule, space, memory, cells: cells.into_iter().map(|(x, y, state)| ((x, y), state)).collect() }
    }

    fn state(&self, x: i64, y: i64) -> u8 {
        self.space.source(x, y).and_then(|cell| self.cells.get(&cell)).copied().unwrap_or(0)
    }

    /// The cells within reach of one that is not in state 0. No other cell can change.
    fn candidates(&self) -> HashSet<Position> {
        let (across, down) = self.rule.reach();
        let span = |reach: u32| -i64::from(reach)..=i64::from(reach);
        let around =
            |&(x, y): &Position| span(down).flat_map(move |dy| span(across).map(move |dx| (x + dx, y + dy)));
        self.cells.keys().flat_map(around).filter_map(|(x, y)| self.space.source(x, y)).collect()
    }
}

impl FlatEngine for Reference {
    fn advance(
        &mut self,
        _generations: u64,
        odd_generation: bool,
        budget: &mut Budget,
    ) -> Result<u64, OutOfMemory> {
        let needed = self.cells.len() as u64 * Self::CELL_BYTES;
        if needed > self.memory {
            return Err(OutOfMemory(needed));
        }
        let next_state = |(x, y): Position| {
            let parity = Parity { odd_cell: (x + y) & 1 == 1, odd_generation };
            ((x, y), self.rule.next_state(&|dx, dy| self.state(x + dx, y + dy), parity))
        };
        let (candidates, (across, down)) = (self.candidates(), self.rule.reach());
        budget.spend(100 + candidates.len() as u64 * 20 * u64::from((2 * across + 1) * (2 * down + 1)));
        self.cells = candidates.into_iter().map(next_state).filter(|&(_, state)| state != 0).collect();
        Ok(1)
    }

    fn scan(&self, visit: Visitor<'_>) {
        cell_map::scan(self.cells.iter().map(|(&cell, &state)| (cell, state)), visit);
    }

    fn set(&mut self, x: i64, y: i64, state: u8) {
        cell_map::set(&mut self.cells, (x, y), state);
    }

    fn fingerprint(&mut self) -> u64 {
        cell_map::fingerprint(&self.cells, &self.space, self.rule.lattice())
    }
}
