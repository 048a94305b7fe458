//! Turning a pattern and changing its states, without expanding shared subtrees.

use num_bigint::BigInt;

use super::{BLOCK_SIDE, Block, Node, Pattern, Plane, set_bits};
use crate::Point;

/// One of the eight symmetries of the square array. The steps are taken in the order of the fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Orientation {
    /// x and y change places.
    pub transpose: bool,
    /// x becomes −x.
    pub mirror_x: bool,
    /// y becomes −y.
    pub mirror_y: bool,
}

impl Pattern {
    /// The pattern turned or mirrored about the cell (0, 0).
    pub fn oriented(&self, orientation: Orientation) -> Self {
        let Orientation { transpose, mirror_x, mirror_y } = orientation;
        let leaf = &mut |block: &Block| {
            let planes: Vec<Plane> =
                block.planes().iter().map(|&plane| orient_plane(plane, orientation)).collect();
            Node::from(Block::new(&planes))
        };
        let branch = &mut |_, mut quadrants: [Option<Node>; 4]| {
            if transpose {
                quadrants.swap(1, 2);
            }
            let mirror = usize::from(mirror_x) | usize::from(mirror_y) << 1;
            Node::join(std::array::from_fn(|index| quadrants[index ^ mirror].take().unwrap_or_default()))
        };
        let root = self.root.fold(self.height, leaf, branch).unwrap_or_default();
        let Point { x, y } = &self.corner;
        let (x, y) = if transpose { (y, x) } else { (x, y) };
        let start = |at: &BigInt, mirror| {
            if mirror { 1 - at - (BigInt::from(BLOCK_SIDE) << self.height) } else { at.clone() }
        };
        Self::from_tree(Point { x: start(x, mirror_x), y: start(y, mirror_y) }, self.height, root)
    }

    /// The pattern with each state above 0 replaced.
    pub fn map_states(&self, change: impl Fn(u8) -> u8) -> Self {
        self.map_blocks(|block| {
            let mut planes = [[0; BLOCK_SIDE]; 8];
            for y in 0..BLOCK_SIDE {
                let mut left = block.occupied(y);
                while left != 0 {
                    let state = block.state(left.trailing_zeros() as usize, y);
                    let mut alike = left;
                    for (bit, plane) in block.planes().iter().enumerate() {
                        alike &= if state >> bit & 1 == 1 { plane[y] } else { !plane[y] };
                    }
                    set_bits(change(state).into()).for_each(|bit| planes[bit][y] |= alike);
                    left &= !alike;
                }
            }
            Block::new(&planes)
        })
    }
}

fn orient_plane(mut rows: Plane, Orientation { transpose, mirror_x, mirror_y }: Orientation) -> Plane {
    if transpose {
        // Swap the north-east and south-west quarters of every square, from the largest to the smallest.
        for half in [32, 16, 8, 4, 2, 1] {
            let west = u64::MAX / ((1 << half) + 1);
            for y in (0..BLOCK_SIDE).filter(|y| y & half == 0) {
                let swapped = (rows[y] >> half ^ rows[y + half]) & west;
                rows[y] ^= swapped << half;
                rows[y + half] ^= swapped;
            }
        }
    }
    if mirror_x {
        rows = rows.map(u64::reverse_bits);
    }
    if mirror_y {
        rows.reverse();
    }
    rows
}
