//! The cells between two points of a stroke, each touching the last.

use lifelab_core::Lattice;

/// The offsets from a cell to the one `(dx, dy)` from it, both included. `points_up` is for a triangle.
pub(crate) fn line(lattice: Lattice, points_up: bool, (dx, dy): (i64, i64)) -> Vec<(i64, i64)> {
    const NONE: (i64, i64) = (0, 0);
    let (mut cells, mut last_step) = (vec![(0, 0)], NONE);
    loop {
        let (x, y) = cells[cells.len() - 1];
        let (across, down) = ((dx - x).signum(), (dy - y).signum());
        let base = if points_up == ((x + y) % 2 == 0) { 1 } else { -1 };
        let steps = match lattice {
            // A hexagon touches only two of the four cells at its corners in the array.
            Lattice::Hexagonal if across != down => [NONE, (across, 0), (0, down)],
            Lattice::Square | Lattice::Hexagonal => [(across, down), (across, 0), (0, down)],
            // A triangle is left by its base. If that is on the wrong side, its neighbours' are not.
            Lattice::Triangular if down == -base => [NONE, (1, 0), (-1, 0)],
            Lattice::Triangular => [NONE, (0, down), (across, 0)],
        };
        let onward = steps.into_iter().filter(|&step| step != NONE && step != (-last_step.0, -last_step.1));
        let straightest = onward.min_by_key(|(right, down)| ((x + right) * dy - (y + down) * dx).abs());
        let Some(step) = straightest else { return cells };
        cells.push((x + step.0, y + step.1));
        last_step = step;
    }
}
