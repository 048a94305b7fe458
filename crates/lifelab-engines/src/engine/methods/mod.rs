//! The four methods of the classroom, written to be read rather than to be fast.
//!
//! Each file's `step` is one way to count neighbours. This file only makes engines of them.

mod cell_loop;
mod dependents;
mod grid;
mod matrix;
mod shifted;
mod sparse;

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    sync::Arc,
};

use lifelab_model::{Budget, Pattern, rule::ByCount};

use self::{grid::Grid, matrix::SparseMatrix};
use super::{
    Cost, Factory, Failure, Setup, Started,
    cell_map::{self, CellMap},
    flat::{FlatEngine, Visitor},
};
use crate::runtime::memory::Quota;

/// The columns of the matrix are numbered in 32 bits.
const MOST_CELLS: u64 = u32::MAX as u64;

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    Loop,
    Shifted,
    Matrix,
    Sparse,
}

impl Factory for Method {
    fn cost(&self, setup: &Setup) -> Result<Cost, &'static str> {
        let rule = ByCount::of(&setup.rule)?;
        if *self == Self::Sparse {
            return Ok(Cost::default());
        }
        let ((width, height), (across, down)) = (setup.size()?, rule.reach);
        let (cells, neighbours) = (width.saturating_mul(height), rule.neighbours(0, 0).len() as u64);
        let working = match self {
            _ if cells > MOST_CELLS => {
                return Err("visits every cell, and so needs a grid of fewer than 2^32 cells");
            }
            Self::Shifted => 8 * cells + (width + 2 * across as u64 + 48) * (height + 2 * down as u64),
            Self::Matrix => (16 + 8 * neighbours) * cells,
            _ => 0,
        };
        let nanoseconds = (100 + cells * (2 + neighbours)) as f64;
        Ok(Cost { bytes: 2 * cells + working, nanoseconds, ..Cost::default() })
    }

    fn start(&self, setup: &Arc<Setup>, pattern: Pattern, memory: Quota) -> Started {
        let (cost, rule) = self.cost(setup).ok().zip(ByCount::of(&setup.rule).ok()).expect("it has a cost");
        let Some(size) = setup.space.size().filter(|_| *self != Self::Sparse) else {
            let step = move |setup: &Setup, cells: &CellMap, from: u64, budget: &mut Budget| {
                budget.spend(100 + cells.len() as u64 * 20 * (1 + rule.neighbours(0, 0).len() as u64));
                sparse::step(cells, &setup.space, &rule, from % 2 == 1, setup.memory)
            };
            return cell_map::start(setup, &pattern, memory, sparse::COUNT_BYTES, step);
        };
        memory.check(cost.bytes, cost.bytes)?;
        let (mut grid, origin) = (Grid::empty(setup.space, size), setup.space.corner());
        pattern.copy_states(&origin, size.0 as usize, &mut grid.cells);
        let matrix = (*self == Self::Matrix).then(|| SparseMatrix::of_neighbours(&grid, &rule));
        EveryCell { method: *self, nanoseconds: cost.nanoseconds as u64, rule, grid, matrix }.at(origin)
    }
}

/// The engine of `loop`, `shifted` and `matrix`.
struct EveryCell {
    method: Method,
    nanoseconds: u64,
    rule: ByCount,
    grid: Grid,
    matrix: Option<SparseMatrix>,
}

impl FlatEngine for EveryCell {
    fn advance(&mut self, _generations: u64, from: u64, budget: &mut Budget) -> Result<u64, Failure> {
        let odd = from % 2 == 1;
        let (grid, rule) = (&self.grid, &self.rule);
        self.grid.cells = match &self.matrix {
            Some(matrix) => matrix::step(matrix, grid, rule, odd),
            None if self.method == Method::Shifted => shifted::step(grid, rule, odd),
            None => cell_loop::step(grid, rule, odd),
        };
        budget.spend(self.nanoseconds);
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
        let (cells, hasher) = (&self.grid.cells, BuildHasherDefault::<DefaultHasher>::new());
        if cells.iter().all(|&state| state == 0) { 0 } else { hasher.hash_one(cells) }
    }
}
