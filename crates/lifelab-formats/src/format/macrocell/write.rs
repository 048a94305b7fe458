//! Writing macrocell.

use std::{
    cell::RefCell,
    hint::black_box,
    io::{self, Write},
    mem::take,
};

use lifelab_model::{
    Snapshot,
    pattern::{Block, Plane},
};

use super::{BLOCK, TILE, add, node_table::NodeTable, root_corner};
use crate::format::{Document, Output, Result, Syntax, WriteError, limits::MAX_LEVEL, write::write_notes};

pub(super) fn write(document: &Document, output: &mut Output) -> Result<(), WriteError> {
    let Snapshot { pattern, rule, generation, .. } = &document.snapshot;
    // The bits of the farthest column or row, as seen from the middle of the root.
    let reach = pattern.bounding_box().map_or(0, |bounds| {
        let end = bounds.end();
        let distances = [-&bounds.corner.x - 1, -&bounds.corner.y, end.x - 1, end.y - 2];
        distances.into_iter().max().map_or(0, |farthest: num_bigint::BigInt| farthest.bits())
    });
    if reach >= MAX_LEVEL.into() {
        return Err(WriteError::TooFar(Syntax::Macrocell));
    }
    // The root is at least two blocks wide, so that a pattern is cut into the same blocks in every file.
    let level = BLOCK.max(reach as u32) + 1;

    writeln!(output, "[M2] (lifelab {})", env!("CARGO_PKG_VERSION"))?;
    writeln!(output, "#R {}", document.snapshot.rule_string())?;
    if generation.bits() > 0 {
        writeln!(output, "#G {generation}")?;
    }
    write_notes(document, ["#N ", "#O ", "#C "], output)?;
    let writer = RefCell::new(Writer {
        output,
        many_states: rule.states() > 2 || rule.file_text().is_some(),
        leaves: NodeTable::new(),
        tiles: NodeTable::new(),
        nodes: NodeTable::new(),
        count: 0,
        numbers: vec![0],
        blocks: Vec::new(),
        branches: Vec::new(),
        outcome: Ok(()),
    });
    let mut leaf = |block: &Block| writer.borrow_mut().queue_block(block);
    let mut branch = |below, quarters: [Option<NodeId>; 4]| {
        writer.borrow_mut().queue_branch(below + BLOCK + 1, quarters.map(Option::unwrap_or_default))
    };
    pattern.fold_square(&root_corner(level), level - BLOCK, &mut leaf, &mut branch);
    let mut writer = writer.into_inner();
    writer.write_batch();
    Ok(writer.outcome?)
}

/// Each row of a leaf as it is written, without its trailing dead cells, and its length.
const ROWS: [([u8; 16], usize); 256] = {
    let mut rows = [([0; 16], 0); 256];
    let mut bits = 0;
    while bits < 256 {
        let mut x = 0;
        while bits >> x != 0 {
            rows[bits].0[x] = if bits >> x & 1 == 1 { b'*' } else { b'.' };
            x += 1;
        }
        (rows[bits].0[x], rows[bits].1) = (b'$', x + 1);
        bits += 1;
    }
    rows
};

/// The 16×16 squares in a block.
const TILES: usize = 16;

/// The column and row of a 16×16 square in its block. Squares are counted in Z order, which keeps quarters together.
fn tile_place(index: usize) -> (usize, usize) {
    (index & 1 | index >> 1 & 2, index >> 1 & 1 | index >> 2 & 2)
}

/// The blocks in a batch.
const BATCH: usize = 64;

/// A node of the pattern's tree, by the order in which it was queued. 0 is the empty square.
type NodeId = u32;

/// A square that lies in a block of the batch, by its index there in Z order.
type Position = usize;

/// Numbers the distinct nodes, and writes each when it is first met.
///
/// Nearly all the time goes into cache misses. So blocks are taken in batches and a level at a time, and all
/// that a level needs is fetched at once.
struct Writer<'a, 'b> {
    output: &'a mut Output<'b>,
    many_states: bool,
    /// The smallest squares by their cells: 64 bits, or 4 states.
    leaves: NodeTable<u64>,
    /// Two-state squares of 16×16 by the cells of their leaves.
    tiles: NodeTable<[u64; 4]>,
    /// Other squares by their quarters, whose numbers imply the level.
    nodes: NodeTable<[u32; 4]>,
    count: u32,
    /// The number of each id's node, once its batch is written.
    numbers: Vec<u32>,
    blocks: Vec<(NodeId, Block)>,
    branches: Vec<(NodeId, u32, [NodeId; 4])>,
    outcome: io::Result<()>,
}

impl Writer<'_, '_> {
    fn queue_block(&mut self, block: &Block) -> NodeId {
        if self.blocks.len() == BATCH {
            self.write_batch();
        }
        let id = add(&mut self.numbers, 0);
        self.blocks.push((id, block.clone()));
        id
    }

    fn queue_branch(&mut self, level: u32, quarters: [NodeId; 4]) -> NodeId {
        let id = add(&mut self.numbers, 0);
        self.branches.push((id, level, quarters));
        id
    }

    fn write_batch(&mut self) {
        let blocks = take(&mut self.blocks);
        let mut squares = self.tiles(&blocks);
        for level in TILE + 1..=BLOCK {
            let parents = parents(&squares);
            self.nodes.prefetch(&parents);
            squares.clear();
            squares.extend(parents.into_iter().map(|(at, quarters)| (at, self.node(level, quarters))));
        }
        for (position, number) in squares {
            self.numbers[blocks[position].0 as usize] = number;
        }
        for (id, level, quarters) in take(&mut self.branches) {
            self.numbers[id as usize] =
                self.node(level, quarters.map(|quarter| self.numbers[quarter as usize]));
        }
    }

    /// The number of each 16×16 square that holds a cell, in the order of their positions.
    fn tiles(&mut self, blocks: &[(NodeId, Block)]) -> Vec<(Position, u32)> {
        // Touch each cache line of the blocks, so that they all load at once.
        let cache_lines = blocks.iter().flat_map(|(_, block)| block.planes()[0].iter().step_by(8));
        black_box(cache_lines.fold(0, |any, row| any | row));
        let (mut tiles, mut count) = (vec![(0, [0; 4]); TILES * blocks.len()], 0);
        for (index, (_, block)) in blocks.iter().enumerate() {
            let rows: Plane =
                if self.many_states { std::array::from_fn(|y| block.occupied(y)) } else { block.planes()[0] };
            let eights = transpose_bytes(rows);
            for position in 0..TILES {
                let (column, row) = tile_place(position);
                let leaves = [0, 1, 8, 9].map(|quarter| eights[row * 16 + column * 2 + quarter]);
                tiles[count] = (index * TILES + position, leaves);
                count += usize::from(leaves.iter().fold(0, |any, cells| any | cells) != 0);
            }
        }
        tiles.truncate(count);
        self.tiles.prefetch(&tiles);
        if !self.many_states {
            return tiles.into_iter().map(|(position, leaves)| (position, self.tile(leaves))).collect();
        }
        let number = |(position, _): (Position, _)| {
            let (column, row) = tile_place(position % TILES);
            (position, self.square(&blocks[position / TILES].1, TILE, column * 16, row * 16))
        };
        tiles.into_iter().map(number).collect()
    }

    /// Most tiles have been met before, and then their leaves need not be looked up.
    #[inline(always)]
    fn tile(&mut self, leaves: [u64; 4]) -> u32 {
        self.tiles.get(&leaves).unwrap_or_else(|| {
            let quarters = leaves.map(|cells| self.leaf(cells));
            let number = self.write_node(TILE, quarters);
            self.tiles.number(leaves, number);
            number
        })
    }

    /// The number of the square of this level, with 2×2 leaves, whose top-left cell is `(x, y)`.
    fn square(&mut self, block: &Block, level: u32, x: usize, y: usize) -> u32 {
        let half = 1 << (level - 1);
        let corners = [(x, y), (x + half, y), (x, y + half), (x + half, y + half)];
        if level > 1 {
            let quarters = corners.map(|(x, y)| self.square(block, level - 1, x, y));
            return self.node(level, quarters);
        }
        let states = corners.map(|(x, y)| block.state(x, y));
        self.leaves
            .number(u32::from_le_bytes(states).into(), self.count + 1)
            .unwrap_or_else(|| self.write_node(1, states.map(u32::from)))
    }

    #[inline(always)]
    fn leaf(&mut self, cells: u64) -> u32 {
        self.leaves.number(cells, self.count + 1).unwrap_or_else(|| {
            for &row in &cells.to_le_bytes()[..=cells.ilog2() as usize / 8] {
                let (text, length) = ROWS[usize::from(row)];
                self.output.push(text, length);
            }
            self.end_line()
        })
    }

    #[inline(always)]
    fn node(&mut self, level: u32, quarters: [u32; 4]) -> u32 {
        self.nodes.number(quarters, self.count + 1).unwrap_or_else(|| self.write_node(level, quarters))
    }

    #[inline(never)]
    fn write_node(&mut self, level: u32, quarters: [u32; 4]) -> u32 {
        self.output.push_number(level.into());
        for quarter in quarters {
            self.output.push(*b" ", 1);
            self.output.push_number(quarter.into());
        }
        self.end_line()
    }

    /// Ends a node's line, and returns its number.
    fn end_line(&mut self) -> u32 {
        self.output.push(*b"\n", 1);
        if let Err(error) = self.output.make_room() {
            self.outcome = Err(error);
        }
        self.count += 1;
        self.count
    }
}

/// The squares one level up, each with the numbers of its quarters.
fn parents(squares: &[(Position, u32)]) -> Vec<(Position, [u32; 4])> {
    let mut parents = vec![(0, [0; 4]); squares.len()];
    let (mut count, mut last) = (0, Position::MAX);
    for &(position, number) in squares {
        count += usize::from(position / 4 != last);
        last = position / 4;
        parents[count - 1].0 = last;
        parents[count - 1].1[position % 4] = number;
    }
    parents.truncate(count);
    parents
}

/// The cells of each 8×8 square, row by row: in each strip of eight rows, words and bytes change places.
fn transpose_bytes(mut rows: Plane) -> [u64; 64] {
    for strip in rows.as_chunks_mut::<8>().0 {
        for (half, west) in [(4, 0xffff_ffff), (2, 0xffff_0000_ffff), (1, 0x00ff_00ff_00ff_00ff)] {
            for y in (0..8).filter(|y| y & half == 0) {
                let swapped = (strip[y] >> (8 * half) ^ strip[y + half]) & west;
                strip[y] ^= swapped << (8 * half);
                strip[y + half] ^= swapped;
            }
        }
    }
    rows
}
