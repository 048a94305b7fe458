//! A finite grid with a byte for each cell.

use lifelab_model::Space;

use crate::engine::cell_map::Position;

pub(super) struct Grid {
    pub width: i64,
    pub height: i64,
    /// The states, row by row.
    pub cells: Vec<u8>,
    space: Space,
}

impl Grid {
    pub fn empty(space: Space, (width, height): (u64, u64)) -> Self {
        Self { width: width as i64, height: height as i64, cells: vec![0; (width * height) as usize], space }
    }

    /// The column and row of each cell, in their order.
    pub fn positions(&self) -> impl Iterator<Item = Position> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| (x, y)))
    }

    /// Which of the cells is seen at a position, which may lie beyond an edge. Beyond a dead edge there is none.
    #[inline]
    pub fn index(&self, x: i64, y: i64) -> Option<usize> {
        let is_inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        let (x, y) = if is_inside { (x, y) } else { self.space.source(x, y)? };
        Some((y * self.width + x) as usize)
    }

    /// The rows, within a margin of what is seen beyond the edges.
    pub fn padded(&self, across: i64, down: i64) -> Vec<Vec<u8>> {
        let row = |y: i64| {
            let mut row = Vec::with_capacity((self.width + 2 * across) as usize);
            row.extend((-across..0).map(|x| self.state(x, y)));
            if (0..self.height).contains(&y) {
                row.extend_from_slice(&self.cells[(y * self.width) as usize..][..self.width as usize]);
            }
            row.extend((row.len() as i64 - across..self.width + across).map(|x| self.state(x, y)));
            row
        };
        (-down..self.height + down).map(row).collect()
    }

    /// The state that is seen at a position.
    #[inline]
    pub fn state(&self, x: i64, y: i64) -> u8 {
        self.index(x, y).map_or(0, |index| self.cells[index])
    }
}
