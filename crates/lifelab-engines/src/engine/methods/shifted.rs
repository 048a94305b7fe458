//! The method `shifted`: the counts are a sum of shifted copies of the grid, one for each neighbour.
//!
//! Move the whole grid one cell to the left, and every cell lies under its right-hand neighbour. Eight such
//! copies add up to all of Life's counts. These are the same additions as in `loop`, but they come in long
//! rows with no question about edges, so the processor does many at once.

use lifelab_model::{
    Lattice,
    rule::{ByCount, Neighbour},
};

use super::Grid;

/// The next state of every cell, row by row.
pub(super) fn step(grid: &Grid, rule: &ByCount, odd_generation: bool) -> Vec<u8> {
    let mut counts = sum_of_copies(grid, rule.neighbours(0, 0), rule.reach);
    if rule.lattice == Lattice::Triangular {
        // Every other triangle is upside down, and takes its count from a second sum.
        let upside_down = sum_of_copies(grid, rule.neighbours(1, 0), rule.reach);
        for (index, (x, y)) in grid.positions().enumerate() {
            if (x + y) % 2 == 1 {
                counts[index] = upside_down[index];
            }
        }
    }
    grid.cells.iter().zip(counts).map(|(&state, count)| rule.next(state, count, odd_generation)).collect()
}

fn sum_of_copies(grid: &Grid, neighbours: &[Neighbour], (across, down): (i64, i64)) -> Vec<i32> {
    // With a margin of what lies beyond the edges, a shifted copy is only a window onto the same numbers.
    let padded = grid.padded(across, down);
    let mut counts = vec![0; grid.cells.len()];
    for &Neighbour { dx, dy, weight } in neighbours {
        let copy = padded[(down + dy) as usize..].iter().map(|row| &row[(across + dx) as usize..]);
        for (counts, row) in counts.chunks_mut(grid.width as usize).zip(copy) {
            for (count, &state) in counts.iter_mut().zip(row) {
                *count += if state == 1 { weight as i32 } else { 0 };
            }
        }
    }
    counts
}
