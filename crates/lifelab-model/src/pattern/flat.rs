//! A pattern as a flat list of blocks, which is how readers, fills and engines exchange cells.

use std::convert::Infallible;

use num_bigint::BigInt;
use thiserror::Error;

use super::{BLOCK_SIDE, Block, Node, Pattern, Plane, set_bits};
use crate::Point;

/// A block and its place, counted in blocks from some corner.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placed {
    /// Its left edge is 64 times this far right of the corner.
    pub column: i64,
    /// Its top edge is 64 times this far below the corner.
    pub row: i64,
    /// Its cells.
    pub block: Block,
}

/// Receives the position of a 64×64 square's top-left cell, and its planes.
pub type Visitor<'a> = &'a mut dyn FnMut(i64, i64, &[Plane]);

/// Some cells lie too far from a corner for their positions to fit machine words.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("the pattern spans more than 2^61 cells")]
pub struct TooWide;

/// Positions stay well inside `i64`, so that sums and differences of them do too.
const MAX_OFFSET: u64 = 1 << 61;

/// Visits the rows of blocks in `nodes[first..]`, which lie side by side. Their halves are stacked after them in turn.
fn visit_band<E>(
    nodes: &mut Vec<(i64, &Node)>,
    first: usize,
    height: u32,
    top: i64,
    visit: &mut impl FnMut(i64, &[(i64, &Block)]) -> Result<(), E>,
) -> Result<(), E> {
    let (end, half) = (nodes.len(), 32i64.checked_shl(height).unwrap_or(0));
    let leaves = nodes[first..]
        .iter()
        .filter_map(|&(left, node)| if let Node::Leaf(block) = node { Some((left, block)) } else { None });
    let blocks = Vec::from_iter(leaves);
    if !blocks.is_empty() {
        return visit(top, &blocks);
    }
    for (row, top) in [(0, top), (2, top.wrapping_add(half))] {
        for index in first..end {
            let (left, Node::Branch(quadrants)) = nodes[index] else { continue };
            let pair = [(left, &quadrants[row]), (left.wrapping_add(half), &quadrants[row + 1])];
            nodes.extend(pair.into_iter().filter(|(_, node)| !node.is_empty()));
        }
        if nodes.len() > end {
            visit_band(nodes, end, height - 1, top, visit)?;
            nodes.truncate(end);
        }
    }
    Ok(())
}

impl Pattern {
    /// The pattern made of these blocks, which may come in any order but must not share a place.
    pub fn from_blocks(corner: &Point, blocks: impl IntoIterator<Item = Placed>) -> Self {
        let mut blocks: Vec<Placed> = blocks.into_iter().collect();
        let left = blocks.iter().map(|placed| placed.column).min().unwrap_or(0);
        let top = blocks.iter().map(|placed| placed.row).min().unwrap_or(0);
        let mut extent = 0;
        for placed in &mut blocks {
            (placed.column, placed.row) = (placed.column - left, placed.row - top);
            extent |= placed.column | placed.row;
        }
        let height = i64::BITS - extent.leading_zeros();
        let corner = corner.offset(i128::from(left) * 64, i128::from(top) * 64);
        Self::from_tree(corner, height, assemble(&mut blocks, height))
    }

    /// The blocks that are not empty when the plane is cut into squares from `corner`, row by row.
    ///
    /// Shared subtrees are listed wherever they appear: ask [`Self::block_count`] first.
    pub fn blocks(&self, corner: &Point) -> Result<Vec<Placed>, TooWide> {
        let Some(bounds) = self.bounding_box() else { return Ok(Vec::new()) };
        let is_near = |&(x, y): &(i64, i64)| x.unsigned_abs().max(y.unsigned_abs()) <= MAX_OFFSET;
        let near = |point: &Point| point.relative_to(corner).filter(is_near);
        let ((left, top), (right, bottom)) = near(&bounds.corner).zip(near(&bounds.end())).ok_or(TooWide)?;
        let (column, row) = (left >> 6, top >> 6);
        let height =
            i64::BITS - ((((right - 1) >> 6) - column) | (((bottom - 1) >> 6) - row)).leading_zeros();
        let (start, mut blocks) = (corner.offset(column * 64, row * 64), Vec::new());
        let root = self.square(&start, height);
        Self::from_tree(start, height, root).for_each_band(corner, |y, band| {
            let place =
                |&(x, block): &(i64, &Block)| Placed { column: x >> 6, row: y >> 6, block: block.clone() };
            blocks.extend(band.iter().map(place));
            Ok(())
        })?;
        Ok(blocks)
    }

    /// Calls `visit` for each row of blocks, from the top, with the y of its top edge, and with its blocks from left to
    /// right, each with the x of its left edge. The blocks are the tree's own, so no cell is copied.
    ///
    /// Positions count from `origin`, and wrap if they do not fit an `i64`.
    pub fn for_each_band<E>(
        &self,
        origin: &Point,
        mut visit: impl FnMut(i64, &[(i64, &Block)]) -> Result<(), E>,
    ) -> Result<(), E> {
        let wrapped = |offset: BigInt| u64::try_from(offset & BigInt::from(u64::MAX)).unwrap_or(0) as i64;
        let (left, top) = (wrapped(&self.corner.x - &origin.x), wrapped(&self.corner.y - &origin.y));
        visit_band(&mut vec![(left, &self.root)], 0, self.height, top, &mut visit)
    }

    /// Shows each of the tree's own blocks. Positions wrap if they do not fit an `i64`.
    pub fn scan(&self, visit: Visitor<'_>) {
        let Ok(()) = self.for_each_band(&Point::default(), |y, band| {
            band.iter().for_each(|(x, block)| visit(*x, y, block.planes()));
            Ok::<_, Infallible>(())
        });
    }

    /// About the memory that it would take if it shared none with other patterns.
    pub fn bytes(&self) -> u64 {
        let (mut leaves, mut branches) = (0, 0);
        let leaf = &mut |block: &Block| leaves += 32 + size_of_val(block.planes()) as u64;
        self.root.fold(self.height, leaf, &mut |_, _| branches += 128);
        256 + leaves + branches
    }

    /// The position from `corner` and the state of every cell not in state 0, row by row. For small patterns.
    pub fn cells(&self, corner: &Point) -> Result<Vec<(i64, i64, u8)>, TooWide> {
        let mut cells = Vec::new();
        for band in self.blocks(corner)?.chunk_by(|first, second| first.row == second.row) {
            for y in 0..BLOCK_SIDE {
                for Placed { column, row, block } in band {
                    for x in set_bits(block.occupied(y)) {
                        cells.push((column * 64 + x as i64, row * 64 + y as i64, block.state(x, y)));
                    }
                }
            }
        }
        Ok(cells)
    }
}

fn assemble(blocks: &mut [Placed], height: u32) -> Node {
    let Some(below) = height.checked_sub(1).filter(|_| !blocks.is_empty()) else {
        return blocks.first().map(|placed| placed.block.clone()).into();
    };
    let (north, south) = partition(blocks, |placed| placed.row >> below & 1 == 0);
    let is_west = |placed: &Placed| placed.column >> below & 1 == 0;
    let ((north_west, north_east), (south_west, south_east)) =
        (partition(north, is_west), partition(south, is_west));
    Node::join([north_west, north_east, south_west, south_east].map(|quadrant| assemble(quadrant, below)))
}

fn partition(blocks: &mut [Placed], goes_first: impl Fn(&Placed) -> bool) -> (&mut [Placed], &mut [Placed]) {
    let mut boundary = 0;
    for index in 0..blocks.len() {
        if goes_first(&blocks[index]) {
            blocks.swap(boundary, index);
            boundary += 1;
        }
    }
    blocks.split_at_mut(boundary)
}
