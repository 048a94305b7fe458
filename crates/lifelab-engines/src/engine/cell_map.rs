//! An engine that keeps cells one by one under their positions. The reference and the sparse method each step it.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

use hashbrown::HashMap;
use lifelab_model::{Budget, Lattice, Pattern, Point};

use super::{
    Failure, Setup, Started,
    flat::{FlatEngine, Visitor, scan_blocks},
};
use crate::runtime::memory::{OutOfMemory, Quota};

pub type Position = (i64, i64);

/// The cells that are not in state 0.
pub type CellMap = HashMap<Position, u8>;

type Step = dyn Fn(&Setup, &CellMap, u64, &mut Budget) -> Result<CellMap, OutOfMemory> + Send;

struct Cells {
    setup: Arc<Setup>,
    cells: CellMap,
    step: Box<Step>,
}

/// `step` gives the generation after the one of that number, and takes about `cell_bytes` for each cell.
pub fn start(
    setup: &Arc<Setup>,
    pattern: &Pattern,
    memory: Quota,
    cell_bytes: u64,
    step: impl Fn(&Setup, &CellMap, u64, &mut Budget) -> Result<CellMap, OutOfMemory> + Send + 'static,
) -> Started {
    let (bytes, origin) =
        (u64::try_from(pattern.population() * cell_bytes).unwrap_or(u64::MAX), setup.origin(pattern));
    memory.check(bytes, bytes)?;
    let cells = pattern.cells(&origin)?.into_iter().map(|(x, y, state)| ((x, y), state)).collect();
    Cells { setup: setup.clone(), cells, step: Box::new(step) }.at(origin)
}

pub fn scan(cells: impl Iterator<Item = (Position, u8)>, visit: Visitor<'_>) {
    let pattern = Pattern::from_cells(cells.map(|((x, y), state)| (x, y, state)));
    scan_blocks(&pattern.blocks(&Point::default()).expect("cells cannot travel far at this speed"), visit);
}

impl FlatEngine for Cells {
    fn advance(&mut self, _generations: u64, from: u64, budget: &mut Budget) -> Result<u64, Failure> {
        self.cells = (self.step)(&self.setup, &self.cells, from, budget)?;
        Ok(1)
    }

    fn scan(&self, visit: Visitor<'_>) {
        scan(self.cells.iter().map(|(&cell, &state)| (cell, state)), visit);
    }

    fn set(&mut self, x: i64, y: i64, state: u8) {
        match state {
            0 => self.cells.remove(&(x, y)),
            _ => self.cells.insert((x, y), state),
        };
    }

    fn fingerprint(&mut self) -> u64 {
        let (cells, space, lattice) = (&self.cells, self.setup.space, self.setup.rule.lattice());
        let left = cells.keys().map(|cell| cell.0).min().filter(|_| space.width().is_none()).unwrap_or(0);
        let top = cells.keys().map(|cell| cell.1).min().filter(|_| space.height().is_none()).unwrap_or(0);
        let hash = |(&(x, y), state): (&Position, &u8)| {
            let mut hasher = DefaultHasher::new();
            (x - left, y - top, state, lattice == Lattice::Triangular && (x + y) & 1 == 1).hash(&mut hasher);
            hasher.finish()
        };
        cells.iter().map(hash).fold(0, u64::wrapping_add)
    }
}
