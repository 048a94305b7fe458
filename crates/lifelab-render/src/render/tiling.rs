//! Where the cells of each lattice lie on a page, and their shapes.
//!
//! A *place* is a column and a row with fractions: the cell (x, y) is centred at the place (x + ½, y + ½).

use lifelab_model::{Lattice, Point, Rule, Space};

const SINE: f64 = 0.866_025_403_784_438_6;

/// A triangle with this side has nearly the area of the unit square.
const TRIANGLE_SIDE: f64 = 1.5;

/// The shape of the cells, and which way the triangles point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Tiling {
    /// The shape of a cell.
    pub lattice: Lattice,
    /// Whether the cell (0, 0), if it is a triangle, points up.
    pub is_flipped: bool,
}

impl Tiling {
    /// The tiling of this rule in this space.
    pub fn of(rule: &Rule, space: &Space) -> Self {
        let lattice = rule.lattice();
        Self { lattice, is_flipped: lattice == Lattice::Triangular && space.corner().is_odd() }
    }

    pub(super) fn points_up(self, cell: &Point) -> bool {
        cell.is_odd() != self.is_flipped
    }

    /// The distance between columns and between rows, and how far each row lies to the left of the one above.
    pub(super) fn steps(self) -> [f64; 3] {
        match self.lattice {
            Lattice::Square => [1.0, 1.0, 0.0],
            Lattice::Hexagonal => [1.0, SINE, 0.5],
            Lattice::Triangular => [TRIANGLE_SIDE / 2.0, TRIANGLE_SIDE * SINE, 0.0],
        }
    }

    /// A difference of places as a distance on the page.
    pub(super) fn on_page(self, [columns, rows]: [f64; 2]) -> [f64; 2] {
        let [across, down, slant] = self.steps();
        [columns * across - rows * slant, rows * down]
    }

    /// A distance on the page as a difference of places.
    pub(super) fn in_cells(self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [across, down, slant] = self.steps();
        [(x + y / down * slant) / across, y / down]
    }

    /// The width and height on the page of so many columns and rows, where a cell is `cell` of a column wide.
    pub(super) fn extent(self, [columns, rows]: [f64; 2], cell: f64) -> [f64; 2] {
        let [across, down, slant] = self.steps();
        let overhang = match self.lattice {
            Lattice::Square => [0.0, 0.0],
            Lattice::Hexagonal => [-0.5, SINE / 3.0],
            Lattice::Triangular => [across, 0.0],
        };
        [columns * across + rows * slant + overhang[0] * cell, rows * down + overhang[1] * cell]
    }

    /// The corners of a cell, clockwise, measured on the page from its place.
    pub(super) fn corners(self, points_up: bool) -> Vec<[f64; 2]> {
        let ([x, y, _], tip) = (self.steps(), 0.5 / SINE);
        match self.lattice {
            Lattice::Square => vec![[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]],
            Lattice::Hexagonal => {
                let side = tip / 2.0;
                vec![[0.0, -tip], [0.5, -side], [0.5, side], [0.0, tip], [-0.5, side], [-0.5, -side]]
            }
            Lattice::Triangular if points_up => vec![[0.0, -y / 2.0], [x, y / 2.0], [-x, y / 2.0]],
            Lattice::Triangular => vec![[-x, -y / 2.0], [x, -y / 2.0], [0.0, y / 2.0]],
        }
    }

    /// The largest circle in a cell: how far its centre lies below the cell's place, and its radius.
    pub(super) fn incircle(self, points_up: bool) -> (f64, f64) {
        let height = self.steps()[1];
        match self.lattice {
            Lattice::Triangular => (if points_up { height / 6.0 } else { -height / 6.0 }, height / 3.0),
            _ => (0.0, 0.5),
        }
    }

    /// The cell that covers a place, which is counted from the cell `origin`.
    pub(super) fn cell_at(self, origin: &Point, place: [f64; 2]) -> Point {
        let [column, row] = place.map(|at| at.floor() as i64);
        // Every lattice is the set of regions that lie nearest to the centres of its cells.
        let distance = |&(x, y): &(i64, i64)| {
            let [dx, dy] = self.on_page([x as f64 + 0.5 - place[0], y as f64 + 0.5 - place[1]]);
            dx.hypot(dy + self.incircle(self.points_up(origin) != ((x + y) & 1 == 1)).0)
        };
        let around = [0, -1, 1].into_iter().flat_map(|dy| [0, -1, 1].map(|dx| (column + dx, row + dy)));
        let (x, y) = around.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or((column, row));
        origin.offset(x, y)
    }
}
