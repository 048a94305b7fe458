//! Reading macrocell.

use lifelab_model::{
    Pattern,
    pattern::{BLOCK_SIDE, Block, Node, Plane},
};

use super::{BLOCK, LEAF, TILE, add, root_corner};
use crate::format::{
    Found, Limit, Parser, ReadError, Result,
    limits::MAX_LEVEL,
    text::{after, end_of, first_line, is_digit, is_indent, is_space, offset, split_while, state},
};

/// One bit of each state in a 16×16 square, a row to a word. Smaller nodes fill its top-left corner.
type Tile = [u16; 16];

/// What a line of the file defines. The default is the empty square of any level.
#[derive(Clone, Copy, Default)]
struct Record {
    /// Its place among the tiles, the quads or the nodes, as its level decides.
    index: u32,
    level: u16,
    /// Whether a later node names this one.
    used: bool,
}

/// The nodes so far. The first of each list is the empty square, so that no code need branch on emptiness.
struct Tree {
    /// Each node by its number.
    records: Vec<Record>,
    /// The cells of the nodes up to level 4, for each plane that the states so far need.
    tiles: Vec<Vec<Tile>>,
    /// The four tiles of each node of level 5.
    quads: Vec<[u32; 4]>,
    /// The nodes from the level of a block up.
    nodes: Vec<Node>,
    /// Where a block is put together.
    planes: [Plane; 8],
    /// What the nodes take.
    node_bytes: usize,
}

pub(super) fn read<'a>(found: &Found<'a>, parser: &mut Parser<'a>) -> Result<Pattern> {
    let text = found.body;
    let mut tree = Tree {
        records: vec![Record::default()],
        tiles: vec![vec![Tile::default()]],
        quads: vec![[0; 4]],
        nodes: vec![Node::Empty],
        planes: [[0; BLOCK_SIDE]; 8],
        node_bytes: 0,
    };
    parser.notes.ignores_generations = true;
    let mut has_frames = false;
    let mut rest = &text[first_line(text).len()..];
    while let Some(first) = rest.bytes().next() {
        let line = rest;
        rest = match first {
            b'\n' => &rest[1..],
            b'.' | b'*' | b'$' => tree.read_leaf(line)?,
            b'0'..=b'9' => tree.read_node(line, parser)?,
            b'#' => {
                let comment = first_line(&line[1..]);
                match comment.split_at_checked(1).filter(|(_, value)| value.starts_with([' ', '\t'])) {
                    Some(("R", rule)) => parser.set_rule(rule),
                    Some(("G", generation)) => parser.set_generation(generation),
                    _ if after(comment, "FRAME").is_some() => {
                        has_frames = true;
                        parser.note_unread(comment);
                    }
                    _ => parser.hash_line(comment, &['R', 'r']),
                }
                &line[1 + comment.len()..]
            }
            _ => line
                .strip_prefix(|first| is_space(first) || is_indent(first))
                .ok_or_else(|| ReadError::stray(line, "a macrocell file"))?,
        };
        parser.canvas.check(tree.bytes(), line)?;
    }

    let Some((&root, earlier)) = tree.records[1..].split_last() else { return Ok(Pattern::default()) };
    // Nodes are written from the leaves up, so a file that stops early leaves many squares unused, or one as
    // large as its last. A timeline has a root for each frame.
    let unused = earlier.iter().filter(|record| !record.used && !has_frames);
    if let Some(level) = unused.clone().map(|record| record.level).max() {
        if level >= root.level || unused.count() > 16 {
            let reason = "its last node does not contain the earlier ones; get the whole file";
            return Err(ReadError::cut_short(text, reason));
        }
        parser.warn(end_of(text), "the last node is the pattern, and some earlier nodes are not part of it");
    }
    let level = u32::from(root.level);
    let node = match level {
        ..=TILE => tree.block([[root.index, 0, 0, 0], [0; 4], [0; 4], [0; 4]]),
        BLOCK.. => tree.nodes[root.index as usize].clone(),
        _ => tree.block([tree.quads[root.index as usize], [0; 4], [0; 4], [0; 4]]),
    };
    Ok(Pattern::from_tree(root_corner(level), level.saturating_sub(BLOCK), node))
}

impl Tree {
    /// Reads the leaf at the start of `text`, and returns what follows it.
    fn read_leaf<'a>(&mut self, text: &'a str) -> Result<&'a str> {
        let (mut cells, mut x, mut y, mut length) = (0u64, 0u32, 0u32, 0);
        // Which of the three symbols comes next cannot be predicted, so nothing here branches on it.
        for byte in text.bytes() {
            if 1u64.checked_shl(byte.into()).unwrap_or(0) & (1 << b'.' | 1 << b'*' | 1 << b'$') == 0 {
                break;
            }
            let is_cell = u32::from(byte != b'$');
            if (x | y) * is_cell >= 8 || y > 8 {
                bail!(&text[length..], "a macrocell leaf has at most 8 rows of 8 cells");
            }
            cells |= u64::from(byte == b'*').wrapping_shl(y * 8 + x);
            (x, y, length) = ((x + 1) * is_cell, y + 1 - is_cell, length + 1);
        }
        let rows = u128::from(cells).to_le_bytes().map(u16::from);
        let index = self.add_tile(|plane, _| if plane == 0 { rows } else { Tile::default() });
        self.records.push(Record { index, level: LEAF as u16, used: false });
        line_end(&text[length..], "a macrocell leaf, which is drawn with ., * and $")
    }

    /// Reads the node at the start of `text`, and returns what follows it.
    fn read_node<'a>(&mut self, text: &'a str, parser: &mut Parser<'a>) -> Result<&'a str> {
        let (level, mut at) = integer(text, 0)?;
        if level > MAX_LEVEL {
            return Err(ReadError::at(text, Limit::Level));
        } else if level == 0 {
            bail!(text, "a node's level must be at least 1");
        }
        // The states of a node of level 1, or the index of each quarter of any other.
        let mut parts = [0; 4];
        for part in &mut parts {
            let (start, number);
            (start, (number, at)) = (at, integer(text, at)?);
            let place = || text[start..].trim_start();
            *part = if level == 1 {
                self.state(number, place(), parser)?
            } else {
                self.quarter(number, level, place)?
            };
        }
        let index = match level {
            1 => self.add_tile(|plane, _| {
                let row = |west: u32, east: u32| (west >> plane & 1 | (east >> plane & 1) << 1) as u16;
                std::array::from_fn(|y| if y < 2 { row(parts[2 * y], parts[2 * y + 1]) } else { 0 })
            }),
            2 => self.join_tiles::<2>(parts),
            3 => self.join_tiles::<4>(parts),
            TILE => self.join_tiles::<8>(parts),
            BLOCK => {
                let block = self.block(parts.map(|quad| self.quads[quad as usize]));
                self.add_node(block, self.tiles.len() * size_of::<Plane>())
            }
            5 => add(&mut self.quads, parts),
            _ => self.add_node(Node::join(parts.map(|node| self.nodes[node as usize].clone())), 0),
        };
        self.records.push(Record { index, level: level as u16, used: false });
        line_end(&text[at..], "a macrocell node, which is a level and four numbers")
    }

    /// Checks a state, and makes sure that there are planes enough for it.
    fn state<'a>(&mut self, number: u32, place: &'a str, parser: &mut Parser<'a>) -> Result<u32> {
        parser.saw_state(state(number, place)?, place);
        while number >> self.tiles.len() != 0 {
            self.tiles.push(vec![Tile::default(); self.tiles[0].len()]);
        }
        Ok(number)
    }

    /// The index of the node with this number, which one of `level` names.
    #[inline]
    fn quarter<'a>(&mut self, number: u32, level: u32, place: impl Fn() -> &'a str) -> Result<u32> {
        let next = self.records.len();
        let Some(quarter) = self.records.get_mut(number as usize) else {
            bail!(place(), "node {next} refers to node {number}, but a node may only refer to earlier ones");
        };
        let (expected, found) = (level - 1, u32::from(quarter.level));
        // Only the empty square has level 0.
        if found * found != found * expected {
            bail!(place(), "node {number} is of level {found}, but level {expected} is needed here");
        }
        quarter.used = true;
        Ok(quarter.index)
    }

    /// Adds the tile that `draw` makes for each plane from the earlier tiles of that plane.
    #[inline]
    fn add_tile(&mut self, draw: impl Fn(usize, &[Tile]) -> Tile) -> u32 {
        self.tiles.iter_mut().enumerate().fold(0, |_, (plane, tiles)| add(tiles, draw(plane, tiles)))
    }

    /// Adds the tile that is made of four of this side.
    fn join_tiles<const SIDE: usize>(&mut self, quarters: [u32; 4]) -> u32 {
        self.add_tile(|_, tiles| {
            let mut tile = Tile::default();
            for (half, [west, east]) in quarters.as_chunks().0.iter().enumerate() {
                let (west, east) = (&tiles[*west as usize], &tiles[*east as usize]);
                (0..SIDE).for_each(|y| tile[half * SIDE + y] = west[y] | east[y] << SIDE);
            }
            tile
        })
    }

    fn add_node(&mut self, node: Node, cell_bytes: usize) -> u32 {
        self.node_bytes += cell_bytes + 160;
        add(&mut self.nodes, node)
    }

    /// The block that is made of the tiles of these four quads.
    fn block(&mut self, quads: [[u32; 4]; 4]) -> Node {
        for (plane, tiles) in self.planes.iter_mut().zip(&self.tiles) {
            for (strip, rows) in plane.as_chunks_mut::<16>().0.iter_mut().enumerate() {
                let tile = |column: usize| {
                    &tiles[quads[strip / 2 * 2 + column / 2][strip % 2 * 2 + column % 2] as usize]
                };
                let across = [tile(0), tile(1), tile(2), tile(3)];
                for (y, row) in rows.iter_mut().enumerate() {
                    *row = across.iter().rev().fold(0, |row, tile| row << 16 | u64::from(tile[y]));
                }
            }
        }
        Block::new(&self.planes[..self.tiles.len()]).into()
    }

    fn bytes(&self) -> u64 {
        let tiles = self.tiles.len() * size_of_val(&self.tiles[0][..]);
        (size_of_val(&self.records[..]) + tiles + size_of_val(&self.quads[..]) + self.node_bytes) as u64
    }
}

/// The number at or after `at`, and where it ends. Its length cannot be predicted, so the usual case of up
/// to seven digits after one space is read from one word.
#[inline(always)]
fn integer(text: &str, at: usize) -> Result<(u32, usize)> {
    let start = at + usize::from(at > 0);
    if let Some(&word) = text.as_bytes().get(start..).and_then(<[u8]>::first_chunk) {
        let digits = u64::from_le_bytes(word) ^ 0x3030_3030_3030_3030;
        let others = (digits | digits.wrapping_add(0x0606_0606_0606_0606)) & 0xf0f0_f0f0_f0f0_f0f0;
        let length = others.trailing_zeros() / 8;
        if (1..8).contains(&length) && (at == 0 || text.as_bytes()[at] == b' ') {
            let twos = (digits << (64 - 8 * length)).wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
            let fours = twos.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
            return Ok(((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32, start + length as usize));
        }
    }
    any_integer(text, at)
}

/// The number after any blanks at `at`, saturating, and where it ends.
#[cold]
fn any_integer(text: &str, at: usize) -> Result<(u32, usize)> {
    let (digits, rest) = split_while(text[at..].trim_start_matches([' ', '\t']), is_digit);
    if !digits.is_empty() {
        Ok((digits.parse().unwrap_or(u32::MAX), offset(text, rest)))
    } else if rest.trim().is_empty() {
        Err(ReadError::cut_short(rest, "it ends in the middle of a node; get the whole file"))
    } else {
        bail!(rest, "a macrocell node must be a level and four numbers")
    }
}

/// What follows the end of the line, which must be all that is left of it.
#[inline]
fn line_end<'a>(text: &'a str, within: &str) -> Result<&'a str> {
    if let Some(rest) = text.strip_prefix('\n') {
        return Ok(rest);
    }
    let junk = first_line(text).trim_start_matches(is_space);
    if junk.is_empty() { Ok(text) } else { Err(ReadError::stray(junk, within)) }
}
