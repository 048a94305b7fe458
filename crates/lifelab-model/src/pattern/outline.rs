//! The bounding box of any quadtree of blocks. Only the nodes along each edge of it are visited.

use hashbrown::HashSet;
use num_bigint::BigUint;

use super::{Plane, occupied};
use crate::{Point, Rect};

/// A quadtree of blocks, which can be measured or drawn without visiting every node.
pub trait Outline {
    /// A square of the tree.
    type Node<'a>: Copy
    where
        Self: 'a;

    /// The quadrants that are not empty: NW, NE, SW, SE.
    fn quadrants<'a>(&'a self, node: Self::Node<'a>) -> [Option<Self::Node<'a>>; 4];

    /// The same for a node wherever it appears.
    fn identity(&self, node: Self::Node<'_>) -> usize;

    /// Shows `read` the cells of a node of height 0.
    fn with_planes<T>(&self, node: Self::Node<'_>, read: impl FnOnce(&[Plane]) -> T) -> T;

    /// The bounding box of a tree of this height, whose top-left cell is `corner`.
    fn measure<'a>(&'a self, root: Self::Node<'a>, height: u32, corner: &Point) -> Option<Rect> {
        let [left, right, top, bottom] = [(0, false), (0, true), (1, false), (1, true)]
            .map(|(axis, far)| self.extreme(root, height, axis, far));
        let (left, top) = (left?, top?);
        let (width, height) = (right? - &left + 1u8, bottom? - &top + 1u8);
        Some(Rect::new(corner.offset(left, top), width, height))
    }

    /// The offset of the first or last occupied column (axis 0) or row (axis 1).
    fn extreme<'a>(&'a self, root: Self::Node<'a>, height: u32, axis: usize, far: bool) -> Option<BigUint> {
        let mut offset = BigUint::ZERO;
        let mut front = vec![root];
        for below in (0..height).rev() {
            let half = |second: bool| {
                let mut seen = HashSet::new();
                let quadrants = front.iter().flat_map(|&node| self.quadrants(node).into_iter().enumerate());
                let in_half =
                    quadrants.filter_map(|(index, node)| node.filter(|_| (index >> axis & 1 == 1) == second));
                in_half.filter(|&node| seen.insert(self.identity(node))).collect::<Vec<_>>()
            };
            let outer = half(far);
            offset.set_bit(u64::from(below) + 6, far != outer.is_empty());
            front = if outer.is_empty() { half(!far) } else { outer };
        }
        let rows =
            front.into_iter().flat_map(|node| self.with_planes(node, occupied).into_iter().enumerate());
        let shadow =
            rows.fold(0, |shadow, (y, row)| shadow | if axis == 0 { row } else { u64::from(row != 0) << y });
        (shadow != 0).then(|| offset + if far { shadow.ilog2() } else { shadow.trailing_zeros() })
    }
}
