//! Cells that are kept one by one under their positions, as the reference engine and the sparse method do.

use std::hash::{DefaultHasher, Hash, Hasher};

use hashbrown::HashMap;
use lifelab_model::{Lattice, Pattern, Point, Space};

use super::Visitor;

pub(super) type Position = (i64, i64);

/// The cells that are not in state 0.
pub(super) type CellMap = HashMap<Position, u8>;

pub(super) fn scan(cells: impl Iterator<Item = (Position, u8)>, visit: Visitor<'_>) {
    let pattern = Pattern::from_cells(cells.map(|((x, y), state)| (x, y, state)));
    for placed in pattern.blocks(&Point::default()).expect("cells cannot travel far at this speed") {
        visit(placed.column * 64, placed.row * 64, placed.block.planes());
    }
}

pub(super) fn set(cells: &mut CellMap, cell: Position, state: u8) {
    match state {
        0 => cells.remove(&cell),
        _ => cells.insert(cell, state),
    };
}

pub(super) fn fingerprint(cells: &CellMap, space: &Space, lattice: Lattice) -> u64 {
    let left = cells.keys().map(|cell| cell.0).min().filter(|_| space.width().is_none()).unwrap_or(0);
    let top = cells.keys().map(|cell| cell.1).min().filter(|_| space.height().is_none()).unwrap_or(0);
    let hash = |(&(x, y), state): (&Position, &u8)| {
        let mut hasher = DefaultHasher::new();
        (x - left, y - top, state, lattice == Lattice::Triangular && (x + y) & 1 == 1).hash(&mut hasher);
        hasher.finish()
    };
    cells.iter().map(hash).fold(0, u64::wrapping_add)
}
