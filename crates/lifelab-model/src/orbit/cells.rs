//! Patterns as sorted lists of cells.

use std::borrow::Borrow;

use crate::{Pattern, Point, Rect, Rule};

/// Lists of cells are kept in this type's order, which is reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// Its row.
    pub y: i64,
    /// Its column.
    pub x: i64,
    /// Never 0.
    pub state: u8,
}

impl Cell {
    /// The cell this far right and down.
    pub fn moved(self, [dx, dy]: [i64; 2]) -> Self {
        Self { x: self.x + dx, y: self.y + dy, ..self }
    }
}

/// The first and last column, and the first and last row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds(pub [[i64; 2]; 2]);

impl Bounds {
    /// Those of no cells.
    pub const EMPTY: Self = Self([[i64::MAX / 2, i64::MIN / 2]; 2]);

    /// Those of every cell.
    pub const ALL: Self = Self([[i64::MIN / 2, i64::MAX / 2]; 2]);

    /// The smallest that hold some cells.
    pub fn of(cells: impl IntoIterator<Item = impl Borrow<Cell>>) -> Self {
        let around = |&Cell { x, y, .. }: &Cell| Self([[x; 2], [y; 2]]);
        cells.into_iter().fold(Self::EMPTY, |bounds, cell| bounds.joined(around(cell.borrow())))
    }

    /// The smallest that hold both.
    #[inline]
    pub fn joined(self, other: Self) -> Self {
        Self(
            [0, 1].map(|axis| [self.0[axis][0].min(other.0[axis][0]), self.0[axis][1].max(other.0[axis][1])]),
        )
    }

    /// The cells that lie in both, if any do.
    #[inline]
    pub fn shared_with(self, other: Self) -> Option<Self> {
        let shared =
            [0, 1].map(|axis| [self.0[axis][0].max(other.0[axis][0]), self.0[axis][1].min(other.0[axis][1])]);
        shared.iter().all(|[first, last]| first <= last).then_some(Self(shared))
    }

    /// Those of a rectangle, if they fit machine words.
    pub fn of_rect(rect: &Rect) -> Option<Self> {
        let [(left, top), (right, bottom)] =
            [rect.corner.relative_to(&Point::default())?, rect.end().relative_to(&Point::default())?];
        Some(Self([[left, right - 1], [top, bottom - 1]]))
    }

    /// The same with so many more columns and rows on each side.
    pub fn widened(self, by: [i64; 2]) -> Self {
        Self([0, 1].map(|axis| [self.0[axis][0] - by[axis], self.0[axis][1] + by[axis]]))
    }

    /// The same, this far right and down.
    #[inline]
    pub fn moved(self, [dx, dy]: [i64; 2]) -> Self {
        let [[left, right], [top, bottom]] = self.0;
        Self([[left + dx, right + dx], [top + dy, bottom + dy]])
    }

    /// Whether at most `gap` columns and rows lead from one to the other.
    #[inline]
    pub fn is_near(&self, other: &Self, gap: [i64; 2]) -> bool {
        (0..2).all(|axis| {
            self.0[axis][0] <= other.0[axis][1] + gap[axis] && other.0[axis][0] <= self.0[axis][1] + gap[axis]
        })
    }
}

/// The pattern that has these cells.
pub fn pattern_of(cells: impl IntoIterator<Item = impl Borrow<Cell>>) -> Pattern {
    Pattern::from_cells(cells.into_iter().map(|cell| *cell.borrow()).map(|cell| (cell.x, cell.y, cell.state)))
}

/// How far `before` must move to be `after`, if it can.
pub fn displacement(
    rule: &Rule,
    before: impl ExactSizeIterator<Item = Cell>,
    after: impl IntoIterator<Item = Cell, IntoIter: ExactSizeIterator>,
) -> Option<[i64; 2]> {
    let after = after.into_iter();
    let mut pairs = (before.len() == after.len()).then(|| before.zip(after))?.peekable();
    let (from, to) = pairs.peek()?;
    let by = [to.x - from.x, to.y - from.y];
    (rule.allows_shift(by[0], by[1]) && pairs.all(|(from, to)| from.moved(by) == to)).then_some(by)
}
