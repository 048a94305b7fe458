//! Golly's macrocell format: a quadtree with a line for each distinct node.
//!
//! A node of level k is 2^k cells across, so a [`Block`](lifelab_model::pattern::Block) is one of level 6. Nodes from
//! there up map one to one onto a pattern's tree, and nothing is expanded.

mod node_table;
mod read;
mod write;

use lifelab_model::Point;
use num_bigint::BigInt;

use super::{Codec, Document, Part, Reader, Syntax, text::after};

pub(super) const CODEC: Codec = Codec {
    name: "macrocell",
    endings: &["mc", "macrocell"],
    read: Reader::Signature(|text| after(text, "[M2]").is_some(), read::read),
    write: Some(write::write),
    holds: &[Part::Notes, Part::States, Part::Marks, Part::Generation],
    moves: |_| false,
};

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

/// Adds `item` to `list`, and returns its index.
#[inline]
fn add<T>(list: &mut Vec<T>, item: T) -> u32 {
    list.push(item);
    (list.len() - 1) as u32
}

/// A warning that Golly cannot open the file, although the file holds the whole pattern.
pub fn caveat(document: &Document, syntax: Syntax) -> Option<String> {
    // Golly reads macrocell only into its hashing algorithms, which do not run these rules.
    let rule = &document.snapshot.rule;
    let kind = if rule.to_string().starts_with('R') {
        "a Larger than Life rule"
    } else {
        rule.background_flashes().then_some("a B0 rule whose background flashes")?
    };
    (syntax == Syntax::Macrocell && rule.file_text().is_none())
        .then(|| format!("Golly cannot open a macrocell file under {kind}; save as .rle to open it there"))
}
