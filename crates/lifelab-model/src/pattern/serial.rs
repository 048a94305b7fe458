//! A pattern's serde form: a list of its distinct nodes, so that shared subtrees stay shared.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};

use super::{Block, Node, Pattern};
use crate::Point;

/// The top-left cell, and the nodes from the leaves up to the root. They are numbered from 1, and 0 is empty.
#[derive(Serialize, Deserialize)]
pub(super) struct NodeList(Point, Vec<Entry>);

#[derive(Serialize, Deserialize)]
enum Entry {
    /// The rows of each plane.
    Leaf(Vec<u64>),
    Branch([usize; 4]),
}

impl From<Pattern> for NodeList {
    fn from(Pattern { corner, height, root, .. }: Pattern) -> Self {
        let entries = RefCell::new(Vec::new());
        let add = |entry| {
            entries.borrow_mut().push(entry);
            entries.borrow().len()
        };
        let leaf = &mut |block: &Block| add(Entry::Leaf(block.planes().concat()));
        root.fold(height, leaf, &mut |_, quadrants| {
            add(Entry::Branch(quadrants.map(Option::unwrap_or_default)))
        });
        Self(corner, entries.into_inner())
    }
}

impl TryFrom<NodeList> for Pattern {
    type Error = &'static str;

    fn try_from(NodeList(corner, entries): NodeList) -> Result<Self, Self::Error> {
        let mut nodes = vec![(0, Node::Empty)];
        for entry in entries {
            let node = match entry {
                Entry::Leaf(rows) => Block::new(rows.as_chunks().0).map(|block| (0, Node::Leaf(block))),
                Entry::Branch(numbers) => {
                    let mut heights = numbers.iter().filter(|&&at| at > 0).map(|&at| Some(nodes.get(at)?.0));
                    let below =
                        heights.next().flatten().filter(|&first| heights.all(|other| other == Some(first)));
                    below.map(|below| (below + 1, Node::join(numbers.map(|at| nodes[at].1.clone()))))
                }
            };
            nodes.push(node.ok_or("the nodes of the pattern do not form a quadtree")?);
        }
        let (height, root) = nodes.pop().unwrap_or_default();
        Ok(Self::from_tree(corner, height, root))
    }
}
