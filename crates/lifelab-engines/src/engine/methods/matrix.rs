//! The method `matrix`: the counts are one sparse matrix times the grid, flattened into a column.
//!
//! The matrix has a row and a column for each cell, and a 1 where the column's cell is a neighbour of the
//! row's. It is built once. After that, the lattice and the edges are nothing but numbers in it.

use lifelab_model::rule::ByCount;

use super::Grid;

/// A matrix in compressed sparse rows: only the entries that are not zero, one row after another.
pub(super) struct SparseMatrix {
    /// Where each row starts among the entries, and where the last one ends.
    row_starts: Vec<usize>,
    /// The column and the value of each.
    entries: Vec<(u32, i32)>,
}

impl SparseMatrix {
    /// The matrix that counts neighbours on this grid.
    pub fn of_neighbours(grid: &Grid, rule: &ByCount) -> Self {
        let mut row_starts = Vec::with_capacity(grid.cells.len() + 1);
        let mut entries = Vec::with_capacity(grid.cells.len() * rule.neighbours(0, 0).len());
        for (x, y) in grid.positions() {
            row_starts.push(entries.len());
            for neighbour in rule.neighbours(x, y) {
                if let Some(column) = grid.index(x + neighbour.dx, y + neighbour.dy) {
                    entries.push((column as u32, neighbour.weight as i32));
                }
            }
        }
        row_starts.push(entries.len());
        Self { row_starts, entries }
    }

    fn times(&self, vector: &[i32]) -> Vec<i32> {
        let rows = self.row_starts.windows(2).map(|ends| &self.entries[ends[0]..ends[1]]);
        rows.map(|row| row.iter().map(|&(column, value)| value * vector[column as usize]).sum()).collect()
    }
}

/// The next state of every cell, row by row.
pub(super) fn step(matrix: &SparseMatrix, grid: &Grid, rule: &ByCount, odd_generation: bool) -> Vec<u8> {
    let alive: Vec<i32> = grid.cells.iter().map(|&state| (state == 1).into()).collect();
    let counts = matrix.times(&alive);
    grid.cells.iter().zip(counts).map(|(&state, count)| rule.next(state, count, odd_generation)).collect()
}
