//! Laying the cells of a grid out on the plane, so that what straddles a seam is in one piece.

use std::{cmp::Reverse, collections::BinaryHeap};

use hashbrown::HashMap;
use lifelab_model::{
    Space,
    space::{EdgePair, Topology},
};

use super::Cell;

/// Where more cells than this hang together with the edges, they reach all round the grid in any case.
const MOST_CELLS: usize = 1 << 16;

type Pair = (i64, i64);

/// Where a cell of the grid lies on the plane, and which ways right and down point there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Lift {
    at: Pair,
    right: Pair,
    down: Pair,
}

impl Lift {
    /// The lift of the next cell, which is reached across a seam of this topology, if any.
    fn step(self, (dx, dy): Pair, seam: Option<Topology>) -> Self {
        let Self { at, right, down } = self;
        let at = (at.0 + dx * right.0 + dy * down.0, at.1 + dx * right.1 + dy * down.1);
        let crossed = if dx == 0 { EdgePair::TopAndBottom } else { EdgePair::LeftAndRight };
        let back = |(x, y): Pair| (-x, -y);
        let is_twisted = matches!(seam, Some(Topology::Klein { twisted, .. }) if twisted == crossed);
        let (right, down) = match (seam, crossed) {
            (Some(Topology::Sphere), EdgePair::TopAndBottom) => (back(down), right),
            (Some(Topology::Sphere), EdgePair::LeftAndRight) => (down, back(right)),
            _ if !is_twisted && seam != Some(Topology::CrossSurface) => (right, down),
            (_, EdgePair::TopAndBottom) => (back(right), down),
            (_, EdgePair::LeftAndRight) => (right, back(down)),
        };
        Self { at, right, down }
    }
}

/// `cells` count from the grid's corner. From each one near an edge, those within `steps` along rows and
/// columns are followed, nearest first, so that the grid is cut open where its gaps are widest.
pub fn unroll(space: &Space, cells: &[Cell], steps: i64) -> Vec<Cell> {
    let is_near =
        |at: i64, side: Option<u64>| side.is_some_and(|side| at < steps || side as i64 - at <= steps);
    let find = |(x, y): Pair| cells.binary_search_by_key(&(y, x), |cell| (cell.y, cell.x)).ok();
    let (mut unrolled, mut nearest, mut queue) = (cells.to_vec(), HashMap::new(), BinaryHeap::new());
    let (mut is_placed, mut placed) = (vec![false; cells.len()], 0);
    for (index, seed) in cells.iter().enumerate() {
        if is_placed[index] || !is_near(seed.x, space.width()) && !is_near(seed.y, space.height()) {
            continue;
        }
        let at = (seed.x, seed.y);
        nearest.clear();
        queue.push(Reverse((0, at, Lift { at, right: (1, 0), down: (0, 1) })));
        while let Some(Reverse((mut distance, (x, y), lift))) = queue.pop() {
            if let Some(index) = find((x, y)) {
                if std::mem::replace(&mut is_placed[index], true) {
                    continue;
                }
                placed += 1;
                if placed > MOST_CELLS {
                    return cells.to_vec();
                }
                (unrolled[index].x, unrolled[index].y, distance) = (lift.at.0, lift.at.1, 0);
            } else if distance >= *nearest.entry((x, y)).or_insert(steps) {
                continue;
            } else {
                nearest.insert((x, y), distance);
            }
            for (dx, dy) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
                let Some(next) = space.source(x + dx, y + dy) else { continue };
                let seam = (next != (x + dx, y + dy)).then_some(space.topology());
                queue.push(Reverse((distance + 1, next, lift.step((dx, dy), seam))));
            }
        }
    }
    // Round the poles of a sphere two cells may land on one, and then the grid is left as it is.
    unrolled.sort_unstable();
    let overlaps = unrolled.windows(2).any(|pair| (pair[0].x, pair[0].y) == (pair[1].x, pair[1].y));
    if overlaps { cells.to_vec() } else { unrolled }
}

/// The cell of the grid that an unrolled one lies on, however far it has travelled. One beyond a dead edge stays there.
pub fn fold(space: &Space, cell: Cell) -> Cell {
    let (x, y) = match (space.topology(), space.size()) {
        (Topology::Klein { .. } | Topology::CrossSurface | Topology::Sphere, Some((width, height))) => {
            // Twice across a seam, a cell faces the same way again.
            let (width, height) = (width as i64, height as i64);
            let (u, v) = (cell.x.rem_euclid(2 * width), cell.y.rem_euclid(2 * height));
            let (x, y) = (u % width, v % height);
            let (mirror_x, mirror_y) = (width - 1 - x, height - 1 - y);
            match (space.topology(), u >= width, v >= height) {
                (Topology::Klein { .. }, ..) => space.source(u, v).unwrap_or((x, y)),
                (_, false, false) => (x, y),
                (_, true, true) => (mirror_x, mirror_y),
                (Topology::Sphere, true, false) => (y, mirror_x),
                (Topology::Sphere, false, true) => (mirror_y, x),
                (_, true, false) => (x, mirror_y),
                (_, false, true) => (mirror_x, y),
            }
        }
        _ => space.source(cell.x, cell.y).unwrap_or((cell.x, cell.y)),
    };
    Cell { x, y, ..cell }
}
