//! The neutral value that formats, engines and front ends exchange.

mod align;
mod block;
mod builder;
mod combine;
mod fill;
mod flat;
mod node;
mod outline;
mod serial;
mod states;
mod transform;

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use hashbrown::HashSet;
use num_bigint::{BigInt, BigUint};
use serde::{Deserialize, Serialize};

pub use block::{BLOCK_SIDE, Block, Plane, count_cells, occupied, set_bits};
pub use builder::Builder;
pub use combine::Combine;
pub use fill::{Amount, Density, DensityError, Fill, FillError, PlainFill};
pub use flat::{Placed, TooWide, Visitor};
pub use node::Node;
pub use outline::Outline;
pub use transform::Orientation;

use crate::{Point, Rect};

/// An immutable arrangement of cells on the plane, cheap to clone. Two are equal if their cells are.
///
/// ```
/// use lifelab_model::{Pattern, Point, Rect};
///
/// let blinker = Pattern::from_cells([(0, 0, 1), (1, 0, 1), (2, 0, 1)]).translated(10, -5);
/// assert_eq!(blinker.bounding_box(), Some(Rect::new(Point::new(10, -5), 3u8, 1u8)));
/// assert_eq!(blinker.state(&Point::new(11, -5)), 1);
/// ```
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(into = "serial::NodeList", try_from = "serial::NodeList")]
pub struct Pattern {
    corner: Point,
    height: u32,
    root: Node,
    /// What has been measured so far.
    bounds: OnceLock<Option<Arc<Rect>>>,
    totals: OnceLock<Totals>,
    /// It saturates.
    population: OnceLock<u64>,
}

/// What one walk over the tree finds, without counting cells.
#[derive(Clone, Copy, Default)]
struct Totals {
    blocks: u64,
    distinct_blocks: u64,
    highest_state: u8,
}

impl Pattern {
    /// The pattern whose cells are those of `root`, a square of this height with its top-left at `corner`.
    pub fn from_tree(corner: Point, height: u32, root: Node) -> Self {
        Self { corner, height, root, ..Self::default() }
    }

    /// The pattern with these `(x, y, state)` cells.
    pub fn from_cells(cells: impl IntoIterator<Item = (i64, i64, u8)>) -> Self {
        let mut builder = Builder::default();
        cells.into_iter().for_each(|(x, y, state)| builder.add_cell(x, y, state));
        builder.build(&Point::default())
    }

    /// The top-left cell, height and root of the tree.
    pub fn tree(&self) -> (&Point, u32, &Node) {
        (&self.corner, self.height, &self.root)
    }

    /// Whether every cell is in state 0.
    pub fn is_empty(&self) -> bool {
        self.root.is_empty()
    }

    /// The number of cells not in state 0.
    pub fn population(&self) -> BigUint {
        let count = || self.root.fold(self.height, &mut Block::population, &mut saturating_sum).unwrap_or(0);
        let population = *self.population.get_or_init(count);
        if population < u64::MAX {
            return population.into();
        }
        let sum = &mut |_, counts: [Option<BigUint>; 4]| counts.into_iter().flatten().sum();
        self.root.fold(self.height, &mut |block| block.population().into(), sum).unwrap_or_default()
    }

    /// The highest state of any cell.
    pub fn highest_state(&self) -> u8 {
        self.totals().highest_state
    }

    /// The number of leaves with shared ones counted each time, saturating. Cut along other lines, the
    /// pattern has at most four times as many.
    pub fn block_count(&self) -> u64 {
        self.totals().blocks
    }

    /// The number of leaves with shared ones counted once.
    pub fn distinct_block_count(&self) -> u64 {
        self.totals().distinct_blocks
    }

    fn totals(&self) -> Totals {
        *self.totals.get_or_init(|| {
            let mut totals = Totals::default();
            let leaf = &mut |block: &Block| {
                totals.distinct_blocks += 1;
                totals.highest_state = totals.highest_state.max(block.highest_state());
                1
            };
            Totals { blocks: self.root.fold(self.height, leaf, &mut saturating_sum).unwrap_or(0), ..totals }
        })
    }

    /// The smallest rectangle around the cells not in state 0.
    pub fn bounding_box(&self) -> Option<Rect> {
        self.bounds
            .get_or_init(|| self.measure(&self.root, self.height, &self.corner).map(Arc::new))
            .as_deref()
            .cloned()
    }

    /// The state of one cell.
    pub fn state(&self, at: &Point) -> u8 {
        if let Node::Leaf(block) = self.square(at, 0) { block.state(0, 0) } else { 0 }
    }

    /// The same cells moved right by `dx` and down by `dy`.
    pub fn translated(&self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Self {
        Self { corner: self.corner.offset(dx, dy), bounds: OnceLock::new(), ..self.clone() }
    }

    /// The pattern with each distinct block replaced. `change` is not told where a block lies.
    pub(crate) fn map_blocks(&self, mut change: impl FnMut(&Block) -> Option<Block>) -> Self {
        let join =
            &mut |_, quadrants: [Option<Node>; 4]| Node::join(quadrants.map(Option::unwrap_or_default));
        let root = self.root.fold(self.height, &mut |block| change(block).into(), join);
        Self::from_tree(self.corner.clone(), self.height, root.unwrap_or_default())
    }

    /// The cells in odd states, as state 1: the live cells of a History pattern.
    pub fn odd_states(&self) -> Self {
        self.map_blocks(|block| {
            if block.planes().len() == 1 { Some(block.clone()) } else { Block::new(&block.planes()[..1]) }
        })
    }
}

fn saturating_sum(_height: u32, counts: [Option<u64>; 4]) -> u64 {
    counts.into_iter().flatten().fold(0, u64::saturating_add)
}

impl Outline for Pattern {
    type Node<'a> = &'a Node;

    #[inline]
    fn quadrants<'a>(&'a self, node: &'a Node) -> [Option<&'a Node>; 4] {
        let Node::Branch(quadrants) = node else { return [None; 4] };
        quadrants.each_ref().map(|quadrant| (!quadrant.is_empty()).then_some(quadrant))
    }

    #[inline]
    fn identity(&self, node: &Node) -> usize {
        node.address()
    }

    #[inline]
    fn with_planes<T>(&self, node: &Node, read: impl FnOnce(&[Plane]) -> T) -> T {
        read(node.planes())
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.bounding_box() == other.bounding_box()
            && same_cells(&self.root, &other.square(&self.corner, self.height), &mut HashSet::new())
    }
}

impl Eq for Pattern {}

fn same_cells(first: &Node, second: &Node, compared: &mut HashSet<(usize, usize)>) -> bool {
    match (first, second) {
        (Node::Empty, Node::Empty) => true,
        (Node::Leaf(first), Node::Leaf(second)) => first == second,
        (Node::Branch(first), Node::Branch(second)) => {
            // A pair that was met before was equal, or the comparison would have ended there.
            !compared.insert((first.as_ptr() as usize, second.as_ptr() as usize))
                || first.iter().zip(second.iter()).all(|(first, second)| same_cells(first, second, compared))
        }
        _ => false,
    }
}

/// Draws a small pattern, so that a failed test shows its cells.
impl fmt::Debug for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(bounds) = self.bounding_box() else { return formatter.write_str("no cells") };
        let Rect { corner, width, height } = &bounds;
        write!(formatter, "{} cells in {width}×{height} at ({}, {})", self.population(), corner.x, corner.y)?;
        if let Some((width @ ..=64, height @ ..=64)) = bounds.size()
            && let Node::Leaf(block) = self.square(corner, 0)
        {
            for y in 0..height as usize {
                let symbol = |x| match block.state(x, y) {
                    0 => '.',
                    state => char::from_digit(state.into(), 36).unwrap_or('+'),
                };
                write!(formatter, "\n{}", (0..width as usize).map(symbol).collect::<String>())?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_subtrees_are_never_expanded() {
        let leaf = Node::from(Block::new(&[[0b101; 64]]));
        let root = (0..100).fold(leaf, |node, _| Node::join([(); 4].map(|()| node.clone())));
        let pattern = Pattern::from_tree(Point::new(-5, 7), 100, root);
        assert_eq!(pattern.population(), BigUint::from(128u8) << 200);
        assert_eq!(pattern.block_count(), u64::MAX);
        let corner = Point::new(-1000, -77);
        assert_eq!(Pattern::from_tree(corner.clone(), 101, pattern.square(&corner, 101)), pattern);
        assert!(pattern.blocks(&corner).is_err());
    }
}
