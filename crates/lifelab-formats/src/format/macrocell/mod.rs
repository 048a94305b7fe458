//! Golly's macrocell format: a quadtree with a line for each distinct node.
//!
//! A node of level k is 2^k cells across, so a [`Block`](lifelab_model::pattern::Block) is one of level 6. Nodes from
//! there up map one to one onto a pattern's tree, and nothing is expanded.

mod numbering;
mod read;
mod write;

pub(super) use read::read;
pub(super) use write::write;

use lifelab_model::Point;
use num_bigint::BigInt;

/// The level of a block.
const BLOCK: u32 = 6;
/// The level of a 16×16 square, in which the cells of a block are moved.
const TILE: u32 = 4;
/// The level of a two-state leaf, which is drawn in `.`, `*` and `$`.
const LEAF: u32 = 3;

/// The top-left cell of a root. Its south-east quarter starts at (0, 1), since Golly's y grows upward inside.
fn root_corner(level: u32) -> Point {
    let half = BigInt::from(1) << (level - 1);
    Point { x: -&half, y: 1 - half }
}
