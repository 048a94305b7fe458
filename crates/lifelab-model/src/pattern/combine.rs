//! Laying one pattern over another, and cutting out or inverting rectangles, without expanding shared subtrees.

use hashbrown::HashMap;
use num_bigint::BigInt;

use super::{BLOCK_SIDE, Block, Node, Pattern, Plane, occupied};
use crate::Rect;

/// How two patterns make one. A cell is *present* if it is not in state 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combine {
    /// The cells of either. Where both have one, the second's state wins.
    Or,
    /// The first's cells where the second's are present.
    And,
    /// The cells of either where the other's are absent.
    Xor,
    /// The first's cells where the second's are absent.
    Without,
}

impl Pattern {
    /// This pattern combined with `other`, each where it lies. What is not touched is shared with this one.
    ///
    /// ```
    /// use lifelab_model::{Pattern, pattern::Combine};
    ///
    /// let domino = Pattern::from_cells([(0, 0, 1), (1, 0, 1)]);
    /// assert_eq!(domino.combined(&domino.translated(1, 0), Combine::Or).population(), 3u8.into());
    /// ```
    pub fn combined(&self, other: &Self, how: Combine) -> Self {
        let frame = match (how, other.bounding_box()) {
            (Combine::Or | Combine::Xor, _) if self.is_empty() => return other.clone(),
            (Combine::Or | Combine::Xor, Some(bounds)) => self.grown_round(&bounds),
            _ => self.clone(),
        };
        let second = other.square(&frame.corner, frame.height);
        Self::from_tree(frame.corner, frame.height, zip(&frame.root, &second, how, &mut HashMap::new()))
    }

    /// The cells that lie in `area`.
    pub fn within(&self, area: &Rect) -> Self {
        let (start, end) = (&area.corner, area.end());
        let Self { corner, height, root, .. } = self;
        let sides = [&start.x - &corner.x, end.x - &corner.x, &start.y - &corner.y, end.y - &corner.y];
        Self::from_tree(corner.clone(), *height, clip(root, *height, sides, &mut HashMap::new()))
    }

    /// The cells that lie outside `area`.
    pub fn outside(&self, area: &Rect) -> Self {
        self.combined(&self.within(area), Combine::Without)
    }

    /// The cells of `area` that are in state 0, as state 1. The area may be far too large to list.
    pub fn inverted(&self, area: &Rect) -> Self {
        let blocks = ((&area.width).max(&area.height) + (BLOCK_SIDE - 1)) / BLOCK_SIDE;
        let height = (blocks.max(1u8.into()) - 1u8).bits() as u32;
        let full = Node::from(Block::new(&[[u64::MAX; BLOCK_SIDE]]));
        let root = (0..height).fold(full, |node, _| Node::join([(); 4].map(|()| node.clone())));
        Self::from_tree(area.corner.clone(), height, root).within(area).combined(self, Combine::Without)
    }

    /// The same cells in a tree that covers `area` too.
    fn grown_round(&self, area: &Rect) -> Self {
        let (mut corner, mut height, mut root) = (self.corner.clone(), self.height, self.root.clone());
        let end = area.end();
        loop {
            let side = BigInt::from(BLOCK_SIDE) << height;
            let (grows_left, grows_up) = (area.corner.x < corner.x, area.corner.y < corner.y);
            if !grows_left && !grows_up && end.x <= &corner.x + &side && end.y <= &corner.y + &side {
                return Self::from_tree(corner, height, root);
            }
            let mut quadrants: [Node; 4] = Default::default();
            quadrants[usize::from(grows_left) + 2 * usize::from(grows_up)] = root;
            corner = corner.offset(-&side * u8::from(grows_left), -&side * u8::from(grows_up));
            (height, root) = (height + 1, Node::join(quadrants));
        }
    }
}

fn zip(first: &Node, second: &Node, how: Combine, known: &mut HashMap<(usize, usize), Node>) -> Node {
    let key = (first.is_shared() || second.is_shared()).then(|| (first.address(), second.address()));
    if let Some(node) = key.and_then(|key| known.get(&key)) {
        return node.clone();
    }
    let node = match (first, second) {
        (Node::Leaf(first), Node::Leaf(second)) => zip_blocks(first, second, how).into(),
        (Node::Branch(first), Node::Branch(second)) => {
            Node::join(std::array::from_fn(|index| zip(&first[index], &second[index], how, known)))
        }
        // From here on, one of the two is empty.
        _ if how == Combine::And => return Node::Empty,
        (Node::Empty, _) if how != Combine::Without => return second.clone(),
        _ => return first.clone(),
    };
    known.extend(key.map(|key| (key, node.clone())));
    node
}

fn zip_blocks(first: &Block, second: &Block, how: Combine) -> Option<Block> {
    let (first, second) = (first.planes(), second.planes());
    let (in_first, in_second) = (occupied(first), occupied(second));
    let plane = |index: usize| -> Plane {
        let [first, second] = [first, second].map(|planes| planes.get(index).unwrap_or(&[0; BLOCK_SIDE]));
        std::array::from_fn(|y| match how {
            Combine::Or => first[y] & !in_second[y] | second[y],
            Combine::And => first[y] & in_second[y],
            Combine::Xor => first[y] & !in_second[y] | second[y] & !in_first[y],
            Combine::Without => first[y] & !in_second[y],
        })
    };
    Block::new(&(0..first.len().max(second.len())).map(plane).collect::<Vec<_>>())
}

/// The left, right, top and bottom of a rectangle, from the corner of a node.
type Sides = [BigInt; 4];

fn clip(node: &Node, height: u32, sides: Sides, known: &mut HashMap<(usize, Sides), Node>) -> Node {
    let side = BigInt::from(BLOCK_SIDE) << height;
    let sides = sides.map(|at| at.clamp(BigInt::ZERO, side.clone()));
    let [left, right, top, bottom] = &sides;
    match node {
        Node::Empty => Node::Empty,
        _ if left == right || top == bottom => Node::Empty,
        _ if right - left == side && bottom - top == side => node.clone(),
        Node::Leaf(block) => {
            let [left, right, top, bottom] = sides.map(|at| usize::try_from(at).unwrap_or(0));
            let columns = u64::MAX >> (BLOCK_SIDE - (right - left)) << left;
            let cut = |plane: &Plane| -> Plane {
                std::array::from_fn(|y| if (top..bottom).contains(&y) { plane[y] & columns } else { 0 })
            };
            Block::new(&block.planes().iter().map(cut).collect::<Vec<_>>()).into()
        }
        Node::Branch(quadrants) => {
            let key = (quadrants.as_ptr() as usize, sides.clone());
            if let Some(node) = known.get(&key) {
                return node.clone();
            }
            let half = side / 2u8;
            let node = Node::join(std::array::from_fn(|index| {
                let (dx, dy) = (&half * (index % 2), &half * (index / 2));
                clip(&quadrants[index], height - 1, [left - &dx, right - &dx, top - &dy, bottom - &dy], known)
            }));
            known.insert(key, node.clone());
            node
        }
    }
}
