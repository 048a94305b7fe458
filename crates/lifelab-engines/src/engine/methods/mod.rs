//! The four methods of the classroom, written to be read rather than to be fast.
//!
//! Each file's `step` is one way to count neighbours. This file only makes engines of them.

mod cell_loop;
mod grid;
mod matrix;
mod onlookers;
mod shifted;
mod sparse;

use std::hash::{DefaultHasher, Hash, Hasher};

use lifelab_model::{Budget, Pattern, Point, Rule, Space, rule::ByCount};

use self::{grid::Grid, matrix::SparseMatrix};
use super::{
    FlatEngine, OutOfMemory, Visitor,
    cell_map::{self, CellMap},
};
use crate::{EngineKind, WorldError};

/// The columns of the matrix are numbered in 32 bits.
const MOST_CELLS: u64 = u32::MAX as u64;

/// One of [`EngineKind::METHODS`], with a rule and a space that suit it.
pub(crate) struct Method {
    kind: EngineKind,
    rule: ByCount,
    space: Space,
}

impl Method {
    pub fn new(kind: EngineKind, rule: &Rule, space: Space) -> Result<Self, WorldError> {
        let unsuitable = |reason| WorldError::UnsuitableEngine { engine: kind, reason };
        let rule = ByCount::of(rule).map_err(unsuitable)?;
        match space.size() {
            _ if kind == EngineKind::Sparse => {}
            None => return Err(unsuitable("needs a grid with a finite width and height")),
            Some((width, height)) if width.saturating_mul(height) > MOST_CELLS => {
                return Err(unsuitable("visits every cell, and so needs a grid of fewer than 2^32"));
            }
            Some(_) => {}
        }
        Ok(Self { kind, rule, space })
    }

    /// The size of the grid, if every cell of it is stored.
    fn stored_size(&self) -> Option<(u64, u64)> {
        self.space.size().filter(|_| self.kind != EngineKind::Sparse)
    }

    fn neighbour_count(&self) -> u64 {
        self.rule.neighbours(0, 0).len() as u64
    }

    /// About how much memory it takes to step `pattern`.
    pub fn bytes_needed(&self, pattern: &Pattern) -> u64 {
        let Some((width, height)) = self.stored_size() else {
            return u64::try_from(pattern.population() * sparse::COUNT_BYTES).unwrap_or(u64::MAX);
        };
        let (cells, (across, down)) = (width * height, self.rule.reach);
        let working = match self.kind {
            EngineKind::Shifted => 8 * cells + (width + 2 * across as u64 + 48) * (height + 2 * down as u64),
            EngineKind::Matrix => (16 + 8 * self.neighbour_count()) * cells,
            _ => 0,
        };
        2 * cells + working
    }

    /// An engine that holds `pattern`, counting its positions from `origin`.
    pub fn start(
        self,
        pattern: &Pattern,
        origin: &Point,
        memory: u64,
    ) -> Result<Box<dyn FlatEngine>, WorldError> {
        let mut engine: Box<dyn FlatEngine> = match self.stored_size() {
            Some(size) => {
                let grid = Grid::empty(self.space, size);
                let matrix =
                    (self.kind == EngineKind::Matrix).then(|| SparseMatrix::of_neighbours(&grid, &self.rule));
                Box::new(EveryCell { method: self, grid, matrix })
            }
            None => Box::new(LiveCells { method: self, cells: CellMap::new(), memory }),
        };
        for placed in pattern.blocks(origin)? {
            for (x, y, state) in placed.block.cells() {
                engine.set(placed.column * 64 + x as i64, placed.row * 64 + y as i64, state);
            }
        }
        Ok(engine)
    }
}

/// The engine of `loop`, `shifted` and `matrix`.
struct EveryCell {
    method: Method,
    grid: Grid,
    matrix: Option<SparseMatrix>,
}

impl FlatEngine for EveryCell {
    fn advance(&mut self, _generations: u64, odd: bool, budget: &mut Budget) -> Result<u64, OutOfMemory> {
        let (grid, rule) = (&self.grid, &self.method.rule);
        self.grid.cells = match &self.matrix {
            Some(matrix) => matrix::step(matrix, grid, rule, odd),
            None if self.method.kind == EngineKind::Shifted => shifted::step(grid, rule, odd),
            None => cell_loop::step(grid, rule, odd),
        };
        budget.spend(100 + self.grid.cells.len() as u64 * (2 + self.method.neighbour_count()));
        Ok(1)
    }

    fn scan(&self, visit: Visitor<'_>) {
        let cells = self.grid.positions().zip(self.grid.cells.iter().copied());
        cell_map::scan(cells.filter(|&(_, state)| state != 0), visit);
    }

    fn set(&mut self, x: i64, y: i64, state: u8) {
        self.grid.cells[(y * self.grid.width + x) as usize] = state;
    }

    fn fingerprint(&mut self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.grid.cells.hash(&mut hasher);
        if self.grid.cells.iter().all(|&state| state == 0) { 0 } else { hasher.finish() }
    }
}

/// The engine of `sparse`.
struct LiveCells {
    method: Method,
    cells: CellMap,
    memory: u64,
}

impl FlatEngine for LiveCells {
    fn advance(&mut self, _generations: u64, odd: bool, budget: &mut Budget) -> Result<u64, OutOfMemory> {
        let Method { rule, space, .. } = &self.method;
        budget.spend(100 + self.cells.len() as u64 * 20 * (1 + self.method.neighbour_count()));
        self.cells = sparse::step(&self.cells, space, rule, odd, self.memory)?;
        Ok(1)
    }

    fn scan(&self, visit: Visitor<'_>) {
        cell_map::scan(self.cells.iter().map(|(&cell, &state)| (cell, state)), visit);
    }

    fn set(&mut self, x: i64, y: i64, state: u8) {
        cell_map::set(&mut self.cells, (x, y), state);
    }

    fn fingerprint(&mut self) -> u64 {
        cell_map::fingerprint(&self.cells, &self.method.space, self.method.rule.lattice)
    }
}
