//! Swapping live and dead cells within a rectangle, which may be far too large to list.

use hashbrown::HashMap;

use super::{BLOCK_SIDE, Block, Node, Pattern};
use crate::Rect;

impl Pattern {
    /// The cells of `area` that are in state 0, as state 1.
    ///
    /// # Panics
    /// If a side of the area is 2^64 cells or more, which no grid's is.
    pub fn inverted(&self, area: &Rect) -> Self {
        let (width, height) = area.size().expect("the area of a grid");
        let blocks = width.max(height).div_ceil(BLOCK_SIDE as u64);
        let levels = blocks.next_power_of_two().ilog2();
        let root = invert(&self.square(&area.corner, levels), levels, (width, height), &mut HashMap::new());
        Self::from_tree(area.corner.clone(), levels, root)
    }
}

/// A node's address, or 0 if it is empty, with its height and the size of the part that is inverted.
type Key = (usize, u32, (u64, u64));

fn invert(node: &Node, levels: u32, (width, height): (u64, u64), known: &mut HashMap<Key, Node>) -> Node {
    if width == 0 || height == 0 {
        return Node::Empty;
    }
    let key = if node.is_empty() { Some(0) } else { node.shared_address() }
        .map(|address| (address, levels, (width, height)));
    if let Some(inverse) = key.and_then(|key| known.get(&key)) {
        return inverse.clone();
    }
    let inverse = match levels.checked_sub(1) {
        None => {
            let occupied = |y| if let Node::Leaf(block) = node { block.occupied(y) } else { 0 };
            let columns = u64::MAX >> (64 - width);
            Block::new(&[std::array::from_fn(
                |y| if (y as u64) < height { columns & !occupied(y) } else { 0 },
            )])
            .into()
        }
        Some(below) => Node::join(std::array::from_fn(|index| {
            let quadrant = if let Node::Branch(quadrants) = node { &quadrants[index] } else { &Node::Empty };
            let part = |length: u64, second: bool| {
                if second { length.saturating_sub(64 << below) } else { length.min(64 << below) }
            };
            invert(quadrant, below, (part(width, index % 2 == 1), part(height, index / 2 == 1)), known)
        })),
    };
    known.extend(key.map(|key| (key, inverse.clone())));
    inverse
}
