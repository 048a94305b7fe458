//! Positions and rectangles of any size. x grows rightward and y downward.

use num_bigint::{BigInt, BigUint};
use serde::{Deserialize, Serialize};

/// The position of a cell.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Point {
    /// The column.
    pub x: BigInt,
    /// The row.
    pub y: BigInt,
}

impl Point {
    /// The point in column `x` and row `y`.
    pub fn new(x: impl Into<BigInt>, y: impl Into<BigInt>) -> Self {
        Self { x: x.into(), y: y.into() }
    }

    /// This point moved right by `dx` and down by `dy`.
    pub fn offset(&self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Self {
        Self { x: &self.x + dx.into(), y: &self.y + dy.into() }
    }

    /// The offset of this point from `origin`, if it fits machine words.
    pub fn relative_to(&self, origin: &Self) -> Option<(i64, i64)> {
        Some(((&self.x - &origin.x).try_into().ok()?, (&self.y - &origin.y).try_into().ok()?))
    }

    /// Whether x + y is odd, as it is for a triangle that points up.
    pub fn is_odd(&self) -> bool {
        self.x.bit(0) != self.y.bit(0)
    }
}

/// A rectangle of cells.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rect {
    /// The top-left cell.
    pub corner: Point,
    /// The number of columns.
    pub width: BigUint,
    /// The number of rows.
    pub height: BigUint,
}

impl Rect {
    /// The rectangle of this size whose top-left cell is `corner`.
    pub fn new(corner: Point, width: impl Into<BigUint>, height: impl Into<BigUint>) -> Self {
        Self { corner, width: width.into(), height: height.into() }
    }

    /// The width and height, if they fit machine words.
    pub fn size(&self) -> Option<(u64, u64)> {
        Some(((&self.width).try_into().ok()?, (&self.height).try_into().ok()?))
    }

    /// The point one step right of and below the bottom-right cell.
    pub fn end(&self) -> Point {
        self.corner.offset(self.width.clone(), self.height.clone())
    }

    /// The smallest rectangle that holds both.
    pub fn union(&self, other: &Self) -> Self {
        let (near, other_near) = (&self.corner, &other.corner);
        let corner =
            Point { x: (&near.x).min(&other_near.x).clone(), y: (&near.y).min(&other_near.y).clone() };
        let (far, other_far) = (self.end(), other.end());
        let (_, width) = (far.x.max(other_far.x) - &corner.x).into_parts();
        let (_, height) = (far.y.max(other_far.y) - &corner.y).into_parts();
        Self { corner, width, height }
    }

    /// The cells that are in both, if any are.
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let (near, far, other_far) = (self.corner.clone(), self.end(), other.end());
        let corner = Point { x: near.x.max(other.corner.x.clone()), y: near.y.max(other.corner.y.clone()) };
        let side = |length: BigInt| (length > BigInt::ZERO).then(|| length.into_parts().1);
        let width = side(far.x.min(other_far.x) - &corner.x)?;
        let height = side(far.y.min(other_far.y) - &corner.y)?;
        Some(Self { corner, width, height })
    }
}
