//! Cutting the same cells along other lines, without expanding shared subtrees.

use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};

use super::{BLOCK_SIDE, Block, Node, Pattern, Plane};
use crate::Point;

const EMPTY: &Node = &Node::Empty;

impl Pattern {
    /// The square of this height whose top-left cell is `corner`.
    pub fn square(&self, corner: &Point, height: u32) -> Node {
        self.cut(corner, height, |node| node, |_, quadrants| Node::join(quadrants))
    }

    /// [`Node::fold`] over a [square](Self::square), which is cut a block at a time and never held whole.
    pub fn fold_square<T: Clone>(
        &self,
        corner: &Point,
        height: u32,
        leaf: &mut impl FnMut(&Block) -> T,
        branch: &mut impl FnMut(u32, [Option<T>; 4]) -> T,
    ) -> Option<T> {
        let is_whole = |offset: BigInt| offset.trailing_zeros().is_none_or(|zeros| zeros >= 6);
        if is_whole(&corner.x - &self.corner.x) && is_whole(&corner.y - &self.corner.y) {
            // This square shares the pattern's blocks.
            return self.square(corner, height).fold(height, leaf, branch);
        }
        let whole = |node| if let Node::Leaf(block) = node { Some(leaf(&block)) } else { None };
        self.cut(corner, height, whole, |below, quadrants| {
            quadrants.iter().any(Option::is_some).then(|| branch(below, quadrants))
        })
    }

    /// Computes a value for a square from the bottom up. `whole` is given each part that needs no more cutting, and
    /// `join` the height and the values of four quadrants.
    fn cut<T: Clone>(
        &self,
        corner: &Point,
        height: u32,
        whole: impl FnMut(Node) -> T,
        join: impl FnMut(u32, [T; 4]) -> T,
    ) -> T {
        // Grow the root until a 2×2 arrangement of such squares can cover the one that is asked for.
        let tall = self.height.max(height);
        let root = (self.height..tall)
            .fold(self.root.clone(), |node, _| Node::join([node, Node::Empty, Node::Empty, Node::Empty]));
        let side_bits = u64::from(tall) + 6;
        let split = |offset: BigInt| {
            let whole = &offset >> side_bits;
            let rest = (offset - (&whole << side_bits)).into_parts().1;
            (i8::try_from(whole).unwrap_or(i8::MAX), rest)
        };
        let ((column, dx), (row, dy)) =
            (split(&corner.x - &self.corner.x), split(&corner.y - &self.corner.y));
        let cover =
            [(0, 0), (-1, 0), (0, -1), (-1, -1)].map(|at| if at == (column, row) { &root } else { EMPTY });
        let mut cutter = Cutter { dx, dy, root: self.root.address(), known: HashMap::new(), whole, join };
        let cover = (height..tall).rev().fold(cover, |cover, below| cutter.descend(cover, below, 0));
        cutter.cut(cover, height, false)
    }
}

/// Cuts a square out of four equal ones, at the offset whose low bits are those of `(dx, dy)`.
struct Cutter<T, W, J> {
    dx: BigUint,
    dy: BigUint,
    /// The address of the pattern's root, which is met only once however many hold it.
    root: usize,
    known: HashMap<[usize; 4], T>,
    whole: W,
    join: J,
}

impl<T: Clone, W: FnMut(Node) -> T, J: FnMut(u32, [T; 4]) -> T> Cutter<T, W, J> {
    /// The four nodes of height `below` that cover one quadrant of the cut.
    fn descend<'a>(&self, cover: [&'a Node; 4], below: u32, quadrant: usize) -> [&'a Node; 4] {
        let bit = u64::from(below) + 6;
        let left = usize::from(self.dx.bit(bit)) + quadrant % 2;
        let top = usize::from(self.dy.bit(bit)) + quadrant / 2;
        std::array::from_fn(|index| {
            let (x, y) = (left + index % 2, top + index / 2);
            match cover[y / 2 * 2 + x / 2] {
                Node::Branch(quadrants) => &quadrants[y % 2 * 2 + x % 2],
                _ => EMPTY,
            }
        })
    }

    /// A cover can recur only at or below a shared node. Remembering the others could take more memory than the cells.
    fn cut(&mut self, cover: [&Node; 4], height: u32, is_below_shared: bool) -> T {
        let aligned =
            |offset: &BigUint| offset.trailing_zeros().is_none_or(|zeros| zeros >= u64::from(height) + 6);
        if cover.iter().all(|node| node.is_empty()) || (aligned(&self.dx) && aligned(&self.dy)) {
            return (self.whole)(cover[0].clone());
        }
        let key = cover.map(Node::address);
        if let Some(node) = self.known.get(&key) {
            return node.clone();
        }
        let may_recur =
            is_below_shared || cover.iter().any(|node| node.is_shared() && node.address() != self.root);
        let node = if let Some(below) = height.checked_sub(1) {
            let quadrants =
                [0, 1, 2, 3].map(|part| self.cut(self.descend(cover, below, part), below, may_recur));
            (self.join)(below, quadrants)
        } else {
            let leaf = self.cut_leaves(cover).into();
            (self.whole)(leaf)
        };
        self.known.extend(may_recur.then(|| (key, node.clone())));
        node
    }

    fn cut_leaves(&self, cover: [&Node; 4]) -> Option<Block> {
        let [dx, dy] = [&self.dx, &self.dy]
            .map(|offset| offset.iter_u32_digits().next().unwrap_or(0) as usize % BLOCK_SIDE);
        let leaves = cover.map(Node::planes);
        let depth = leaves.iter().map(|planes| planes.len()).max().unwrap_or(0);
        let plane = |plane: usize| -> Plane {
            let parts = leaves.map(|planes| planes.get(plane).unwrap_or(&[0; BLOCK_SIDE]));
            std::array::from_fn(|y| {
                let (half, row) = ((y + dy) / BLOCK_SIDE * 2, (y + dy) % BLOCK_SIDE);
                parts[half][row] >> dx | parts[half + 1][row] << 1 << (63 - dx)
            })
        };
        Block::new(&(0..depth).map(plane).collect::<Vec<_>>())
    }
}
