//! The cells that have a given cell for a neighbour.
//!
//! Under Life these are just its own neighbours. They are not where a neighbourhood is lopsided, or where an
//! edge is joined in reverse.

use hashbrown::HashSet;
use lifelab_model::{Space, rule::ByCount, space::Topology};

use crate::engine::cell_map::Position;

/// Visits each cell that counts `(x, y)`, with the weight that it gives it, as often as it counts it.
pub(super) fn for_each_dependent(
    (x, y): Position,
    space: &Space,
    rule: &ByCount,
    mut visit: impl FnMut(Position, i32),
) {
    if !is_on_a_twisted_edge((x, y), space) {
        for (index, neighbour) in rule.neighbours(0, 0).iter().enumerate() {
            // Whichever way up a triangle is, its neighbour lies equally many columns and rows away.
            let dy = rule.neighbours(x - neighbour.dx, y - neighbour.dy)[index].dy;
            if let Some(dependent) = space.source(x - neighbour.dx, y - dy) {
                visit(dependent, neighbour.weight as i32);
            }
        }
        return;
    }
    // Steps cannot simply be retraced across such an edge, so each cell nearby is asked what it sees.
    let nearby: HashSet<Position> =
        (0..9).filter_map(|place| space.source(x + place % 3 - 1, y + place / 3 - 1)).collect();
    for (u, v) in nearby {
        for neighbour in rule.neighbours(u, v) {
            if space.source(u + neighbour.dx, v + neighbour.dy) == Some((x, y)) {
                visit((u, v), neighbour.weight as i32);
            }
        }
    }
}

/// On a grid that has such edges, no rule reaches farther than one cell.
fn is_on_a_twisted_edge((x, y): Position, space: &Space) -> bool {
    matches!(space.topology(), Topology::Klein { .. } | Topology::CrossSurface | Topology::Sphere)
        && space.size().is_some_and(|(width, height)| {
            x == 0 || y == 0 || x == width as i64 - 1 || y == height as i64 - 1
        })
}
