//! The quadtree behind a pattern. Equal subtrees may be shared, so a small tree can hold 10^18 cells.

use std::sync::Arc;

use hashbrown::HashMap;

use super::{Block, Plane};

/// A square of cells. One of height h is `64 << h` cells across: leaves have height 0.
#[derive(Clone, Debug, Default)]
pub enum Node {
    /// A square of any size with every cell in state 0.
    #[default]
    Empty,
    /// The smallest square.
    Leaf(Block),
    /// Four squares of equal height, not all empty: north-west, north-east, south-west, south-east.
    Branch(Arc<[Node; 4]>),
}

impl Node {
    /// The square made of these quadrants: north-west, north-east, south-west, south-east.
    pub fn join(quadrants: [Self; 4]) -> Self {
        if quadrants.iter().all(Self::is_empty) { Self::Empty } else { Self::Branch(Arc::new(quadrants)) }
    }

    /// Whether every cell is in state 0.
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }

    /// The same for a node wherever it appears in a tree. It is 0 for an empty one.
    #[inline]
    pub(super) fn address(&self) -> usize {
        match self {
            Self::Empty => 0,
            Self::Leaf(block) => block.planes().as_ptr() as usize,
            Self::Branch(quadrants) => quadrants.as_ptr() as usize,
        }
    }

    /// Whether a walk may meet it more than once.
    #[inline]
    pub(super) fn is_shared(&self) -> bool {
        match self {
            Self::Empty => false,
            Self::Leaf(block) => block.is_shared(),
            Self::Branch(quadrants) => Arc::strong_count(quadrants) > 1,
        }
    }

    /// The planes of a leaf. Other nodes have none.
    #[inline]
    pub(super) fn planes(&self) -> &[Plane] {
        if let Self::Leaf(block) = self { block.planes() } else { &[] }
    }

    /// Computes a value from the leaves up, once for each distinct node. Empty squares yield `None`.
    ///
    /// `branch` is given the height of the quadrants, and their values.
    pub fn fold<T: Clone>(
        &self,
        height: u32,
        leaf: &mut impl FnMut(&Block) -> T,
        branch: &mut impl FnMut(u32, [Option<T>; 4]) -> T,
    ) -> Option<T> {
        self.fold_remembering(height, leaf, branch, &mut HashMap::new())
    }

    fn fold_remembering<T: Clone>(
        &self,
        height: u32,
        leaf: &mut impl FnMut(&Block) -> T,
        branch: &mut impl FnMut(u32, [Option<T>; 4]) -> T,
        known: &mut HashMap<usize, T>,
    ) -> Option<T> {
        let address = self.is_shared().then(|| self.address());
        if let Some(value) = address.and_then(|address| known.get(&address)) {
            return Some(value.clone());
        }
        let value = match self {
            Self::Empty => return None,
            Self::Leaf(block) => leaf(block),
            Self::Branch(quadrants) => {
                // Most quadrants of a sparse pattern are empty, and are not worth a call.
                let values = quadrants.each_ref().map(|node| match node {
                    Self::Empty => None,
                    _ => node.fold_remembering(height - 1, leaf, branch, known),
                });
                branch(height - 1, values)
            }
        };
        known.extend(address.map(|address| (address, value.clone())));
        Some(value)
    }
}

impl From<Option<Block>> for Node {
    fn from(block: Option<Block>) -> Self {
        block.map_or(Self::Empty, Self::Leaf)
    }
}
