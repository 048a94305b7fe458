//! The method `loop`: visit every cell, and look at each of its neighbours.
//!
//! The time follows the number of cells, however few of them are alive.

use lifelab_model::rule::ByCount;

use super::Grid;

/// The next state of every cell, row by row.
pub(super) fn step(grid: &Grid, rule: &ByCount, odd_generation: bool) -> Vec<u8> {
    // The new states go into a second grid, because the cells that come later must still see the old ones.
    let mut next = Vec::with_capacity(grid.cells.len());
    for y in 0..grid.height {
        for x in 0..grid.width {
            let mut count = 0;
            for neighbour in rule.neighbours(x, y) {
                if grid.state(x + neighbour.dx, y + neighbour.dy) == 1 {
                    count += neighbour.weight as i32;
                }
            }
            next.push(rule.next(grid.state(x, y), count, odd_generation));
        }
    }
    next
}
