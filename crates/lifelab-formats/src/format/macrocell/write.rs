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

use super::{BLOCK, TILE, numbering::Numbering, root_corner};
use crate::format::{Document, Syntax, WriteError, limits::MAX_LEVEL, output::Output, write::write_notes};

pub(in crate::format) fn write(document: &Document, output: &mut Output) -> Result<(), WriteError> {
    let Snapshot { pattern, rule, generation, .. } = &document.snapshot;
    // The bits of the farthest column or row, as seen from the middle of the root.
    let reach = pattern.bounding_box().map_or(0, |bounds| {
        let end = bounds.end();
        let distances = [-&bounds.corner.x - 1, -&bounds.corner.y, end.x - 1, end.y - 2];
        distances.into_iter().max().map_or(0, |farthest: num_bigint::BigInt| farthest.bits())
    });
    let level = u32::try_from(reach + 1)
        .ok()
        .filter(|&level| level <= MAX_LEVEL)
        .ok_or(WriteError::TooFar(Syntax::Macrocell))?;
    // The quarters of a larger root are whole blocks, so that a pattern keeps its cut from file to file.
    let level = level.max(BLOCK + 1);

    writeln!(output, "[M2] (lifelab {})", env!("CARGO_PKG_VERSION"))?;
    writeln!(output, "#R {}", document.snapshot.rule_string())?;
    if generation.bits() > 0 {
        writeln!(output, "#G {generation}")?;
    }
    write_notes(document, ["#N ", "#O ", "#C "], output)?;
    let many_states = rule.states() > 2 || rule.file_text().is_some();
    let writer = RefCell::new(Writer::new(output, many_states));
    pattern.fold_square(
        &root_corner(level),
        level - BLOCK,
        &mut |block| writer.borrow_mut().queue_block(block),
        &mut |below, quarters| {
            writer.borrow_mut().queue_branch(below + BLOCK + 1, quarters.map(Option::unwrap_or_default))
        },
    );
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

/// The column and row of each 16×16 square of a block, with each four quarters together.
const POSITIONS: [(usize, usize); 16] = {
    let mut positions = [(0, 0); 16];
    let mut position = 0;
    while position < 16 {
        positions[position] = (position & 1 | position >> 1 & 2, position >> 1 & 1 | position >> 2 & 2);
        position += 1;
    }
    positions
};

/// The blocks in a batch.
const BATCH: usize = 64;

/// A node of the pattern's tree, by the order in which it was queued. 0 is the empty square.
type NodeId = u32;

/// A square that lies in a block of the batch, by its index there, with each four quarters together.
type Position = usize;

/// Numbers the distinct nodes, and writes each when it is first met.
///
/// Nearly all the time goes into cache misses. So blocks are taken in batches and a level at a time, and all
/// that a level needs is fetched at once.
struct Writer<'a, 'b> {
    output: &'a mut Output<'b>,
    many_states: bool,
    /// The smallest squares by their cells: 64 bits, or 4 states.
    leaves: Numbering<u64>,
    /// Two-state squares of 16×16 by the cells of their leaves.
    tiles: Numbering<[u64; 4]>,
    /// Other squares by their quarters, whose numbers imply the level.
    nodes: Numbering<[u32; 4]>,
    count: u32,
    /// The number of each id's node, once its batch is written.
    numbers: Vec<u32>,
    blocks: Vec<(NodeId, Block)>,
    branches: Vec<(NodeId, u32, [NodeId; 4])>,
    outcome: io::Result<()>,
}

impl<'a, 'b> Writer<'a, 'b> {
    fn new(output: &'a mut Output<'b>, many_states: bool) -> Self {
        Self {
            output,
            many_states,
            leaves: Numbering::new(),
            tiles: Numbering::new(),
            nodes: Numbering::new(),
            count: 0,
            numbers: vec![0],
            blocks: Vec::new(),
            branches: Vec::new(),
            outcome: Ok(()),
        }
    }

    fn new_id(&mut self) -> NodeId {
        self.numbers.push(0);
        (self.numbers.len() - 1) as NodeId
    }

    fn queue_block(&mut self, block: &Block) -> NodeId {
        if self.blocks.len() == BATCH {
            self.write_batch();
        }
        let id = self.new_id();
        self.blocks.push((id, block.clone()));
        id
    }

    fn queue_branch(&mut self, level: u32, quarters: [NodeId; 4]) -> NodeId {
        let id = self.new_id();
        self.branches.push((id, level, quarters));
        id
    }

    fn write_batch(&mut self) {
        let blocks = take(&mut self.blocks);
        let mut squares = self.tiles(&blocks);
        for level in TILE + 1..=BLOCK {
            let parents = parents(&squares);
            self.nodes.fetch(parents.iter().map(|(_, quarters)| quarters));
            squares.clear();
            squares.extend(
                parents.into_iter().map(|(position, quarters)| (position, self.node(level, quarters))),
            );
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
        black_box(
            blocks
                .iter()
                .flat_map(|(_, block)| block.planes()[0].iter().step_by(8))
                .fold(0, |any, row| any | row),
        );
        let (mut tiles, mut count) = (vec![(0, [0; 4]); POSITIONS.len() * blocks.len()], 0);
        for (index, (_, block)) in blocks.iter().enumerate() {
            let rows: Plane =
                if self.many_states { std::array::from_fn(|y| block.occupied(y)) } else { block.planes()[0] };
            let eights = eights_of(rows);
            for (position, &(column, row)) in POSITIONS.iter().enumerate() {
                let leaves = [0, 1, 8, 9].map(|quarter| eights[row * 16 + column * 2 + quarter]);
                tiles[count] = (index * POSITIONS.len() + position, leaves);
                count += usize::from(leaves.iter().fold(0, |any, cells| any | cells) != 0);
            }
        }
        tiles.truncate(count);
        self.tiles.fetch(tiles.iter().map(|(_, leaves)| leaves));
        let number = |(position, leaves): (Position, [u64; 4])| {
            let (block, (column, row)) =
                (&blocks[position / POSITIONS.len()].1, POSITIONS[position % POSITIONS.len()]);
            (
                position,
                if self.many_states {
                    self.square(block, TILE, column * 16, row * 16)
                } else {
                    self.tile(leaves)
                },
            )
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
fn eights_of(mut rows: Plane) -> [u64; 64] {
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
