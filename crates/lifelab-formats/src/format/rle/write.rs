//! Writing RLE as Golly does, from the places where the state changes along each row.

use std::io::{self, Write};

use lifelab_model::{
    Pattern, Point,
    pattern::{BLOCK_SIDE, Block, set_bits},
};

use crate::format::{
    Document, Output, Result, Syntax, WriteError, harmless,
    limits::{MAX_COORDINATE, MAX_RLE_POPULATION},
    text::lines,
    write::{check_size, tight_box, write_notes},
};

const LINE: usize = 70;

pub(super) fn write(document: &Document, output: &mut Output) -> Result<(), WriteError> {
    let snapshot = &document.snapshot;
    let area = tight_box(snapshot, &snapshot.pattern);
    let size = area.size().filter(|&(width, height)| width.max(height) <= MAX_COORDINATE);
    let (width, height) = size.ok_or(WriteError::TooLarge(Syntax::Rle))?;
    check_size(&snapshot.pattern, MAX_RLE_POPULATION, Syntax::Rle)?;

    write!(output, "#CXRLE Pos={},{}", area.corner.x, area.corner.y)?;
    if snapshot.generation.bits() > 0 {
        write!(output, " Gen={}", snapshot.generation)?;
    }
    writeln!(output)?;
    write_notes(document, ["#N ", "#O ", "#C "], output)?;
    writeln!(output, "x = {width}, y = {height}, rule = {}", snapshot.rule_string())?;
    if snapshot.rule.states() > 2 || snapshot.pattern.highest_state() > 1 {
        Encoder::<true> { output, column: 0 }.write_cells(&snapshot.pattern, &area.corner)?;
    } else {
        Encoder::<false> { output, column: 0 }.write_cells(&snapshot.pattern, &area.corner)?;
    }
    if let Some(rule) = snapshot.rule.file_text() {
        lines(rule).try_for_each(|line| writeln!(output, "{}", harmless(line)))?;
    }
    Ok(())
}

/// The characters of a symbol or count, low byte first, and how many there are.
type Token = (u32, usize);

/// The counts below 100. A count of 1 is left out.
const COUNTS: [Token; 100] = {
    let mut counts = [(0, 0); 100];
    let mut count = 2;
    while count < 100 {
        let (tens, units) = (0x30 + count / 10, 0x30 + count % 10);
        counts[count as usize] = if count < 10 { (units, 1) } else { (tens | units << 8, 2) };
        count += 1;
    }
    counts
};

/// Writes counts and symbols, in the letters for `MANY` states or for two.
struct Encoder<'a, 'b, const MANY: bool> {
    output: &'a mut Output<'b>,
    column: usize,
}

impl<const MANY: bool> Encoder<'_, '_, MANY> {
    /// `corner` is the top-left cell of the RLE box.
    fn write_cells(&mut self, pattern: &Pattern, corner: &Point) -> io::Result<()> {
        let mut last_row = 0;
        pattern.for_each_band(corner, |top, blocks| {
            // A band may be long and nearly empty, so each row visits only the blocks that it meets.
            let mut rows: [Vec<u32>; BLOCK_SIDE] = std::array::from_fn(|_| Vec::new());
            for (index, (_, block)) in (0..).zip(blocks) {
                let occupied =
                    (0..BLOCK_SIDE).fold(0, |rows, y| rows | u64::from(Self::occupied(block, y) != 0) << y);
                set_bits(occupied).for_each(|y| rows[y].push(index));
            }
            for (y, row) in rows.iter().enumerate().filter(|(_, row)| !row.is_empty()) {
                self.output.make_room()?;
                self.push((top + y as i64 - last_row) as u64, (b'$'.into(), 1));
                last_row = top + y as i64;
                self.write_row(row.iter().map(|&index| blocks[index as usize]), y)?;
            }
            io::Result::Ok(())
        })?;
        self.push(1, (b'!'.into(), 1));
        writeln!(self.output)
    }

    #[inline]
    fn occupied(block: &Block, y: usize) -> u64 {
        if MANY { block.occupied(y) } else { block.planes()[0][y] }
    }

    fn write_row<'a>(&mut self, row: impl Iterator<Item = (i64, &'a Block)>, y: usize) -> io::Result<()> {
        // The run that is open, and where the last block ended.
        let (mut start, mut state, mut end) = (0, 0, 0);
        for (left, block) in row {
            self.output.make_room()?;

            if left != end && state != 0 {
                self.push((end - start) as u64, Self::symbol(state));
                (start, state) = (end, 0);
            }
            let planes = if MANY { block.planes() } else { &block.planes()[..1] };
            let changes = planes.iter().enumerate().fold(0, |changes, (bit, plane)| {
                changes | plane[y] ^ (plane[y] << 1 | u64::from(state >> bit & 1))
            });
            // A state with more planes than this block has cannot go on into it.
            for x in set_bits(changes | u64::from(MANY && u16::from(state) >> planes.len() != 0)) {
                self.push((left + x as i64 - start) as u64, Self::symbol(state));
                (start, state) = (left + x as i64, if MANY { block.state(x, y) } else { state ^ 1 });
            }
            end = left + 64;
        }
        if state != 0 {
            self.push((end - start) as u64, Self::symbol(state));
        }
        Ok(())
    }

    #[inline]
    fn symbol(state: u8) -> Token {
        let state = u32::from(state);
        match state {
            _ if !MANY => (u32::from(b'b') + state * u32::from(b'o' - b'b'), 1),
            0..=24 => (if state == 0 { u32::from(b'.') } else { u32::from(b'@') + state }, 1),
            _ => ((u32::from(b'o') + (state - 1) / 24) | (u32::from(b'A') + (state - 1) % 24) << 8, 2),
        }
    }

    /// Writes an item, unless its count is 0.
    #[inline(always)]
    fn push(&mut self, count: u64, (symbol, letters): Token) {
        if let 1..100 = count {
            let (digits, length) = COUNTS[count as usize];
            self.wrap(length, letters);
            self.output.push((digits | symbol << (8 * length)).to_le_bytes(), length + letters);
        } else if count > 0 {
            self.wrap(count.ilog10() as usize + 1, letters);
            self.output.push_number(count as i64);
            self.output.push(symbol.to_le_bytes(), letters);
        }
    }

    /// Starts a new line if the item might not fit on this one.
    #[inline(always)]
    fn wrap(&mut self, digits: usize, letters: usize) {
        if self.column + digits + 1 + usize::from(MANY) > LINE {
            self.output.push(*b"\n", 1);
            self.column = 0;
        }
        self.column += digits + letters;
    }
}
