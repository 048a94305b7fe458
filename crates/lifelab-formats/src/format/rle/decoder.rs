//! Counts and symbols, as RLE and MCell write them.
//!
//! In a soup, whether the next byte is a digit, a dead run or a live one cannot be predicted, so the inner
//! loop does not ask. It treats every byte alike: it stores eight cells (none of them live, for a digit),
//! moves right (by nothing, for a digit) and updates the count, all from a table. It stops only at what is
//! rare, such as the end of a row or a long live run, which the slow path then reads.

use lifelab_model::{Pattern, pattern::set_bits};

use crate::format::{
    Limit, Parser, ReadError, Result,
    canvas::Canvas,
    limits::MAX_COORDINATE,
    text::{after, is_digit, is_space, state},
};

/// Which letters multiply the next capital's state.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::format) enum Dialect {
    /// `p` to `y`.
    Rle,
    /// `a` to `j`.
    MCell,
}

/// What the inner loop does with one byte.
#[derive(Clone, Copy)]
struct Action {
    /// The byte's state eight times over.
    cells: u64,
    /// The byte goes to the slow path unless the count so far lies in `least..=least + margin`.
    least: u64,
    margin: u64,
    digit: u32,
    /// All ones if the byte ends a run, and 0 if not.
    ends_run: i32,
}

impl Action {
    const SLOW: Self = Self { cells: 0, least: u64::MAX, margin: 0, digit: 0, ends_run: 0 };
    const SKIP: Self = Self { least: 0, ..Self::SLOW };

    fn run(state: u8) -> Self {
        let margin = if state == 0 { WINDOW as u64 } else { 8 };
        Self { cells: u64::from_ne_bytes([state; 8]), margin, ends_run: -1, ..Self::SKIP }
    }
}

/// The cells of a row that are gathered before they are packed: 64 groups of 64.
const WINDOW: usize = 4096;

pub(in crate::format) struct Decoder {
    dialect: Dialect,
    actions: [Action; 256],
    /// A state for each cell from column `left` on, with room for the last store.
    window: [u8; WINDOW + 64],
    /// The groups of the window that may hold a cell.
    touched: u64,
    left: u64,
    /// The next cell's place in the window.
    x: usize,
    y: u64,
    count: u64,
    /// The size in the header, until the data is found to outgrow it.
    declared: Option<(u64, u64)>,
    widest: u64,
}

impl Decoder {
    /// A reader for data that is declared to be of this size, where 0 says nothing.
    pub fn new(dialect: Dialect, declared: (u64, u64)) -> Self {
        let mut actions = [Action::SLOW; 256];
        for digit in 0..10 {
            actions[usize::from(b'0') + digit as usize] =
                Action { least: u64::from(digit == 0), margin: 1 << 32, digit, ..Action::SKIP };
        }
        for (symbol, action) in [(b'\n', Action::SKIP), (b'\r', Action::SKIP), (b'.', Action::run(0))] {
            actions[usize::from(symbol)] = action;
        }
        Self {
            dialect,
            actions,
            window: [0; WINDOW + 64],
            touched: 0,
            left: 0,
            x: 0,
            y: 0,
            count: 0,
            declared: Some(declared).filter(|&(width, height)| width > 0 && height > 0),
            widest: 0,
        }
    }

    /// Reads up to a `!`, a `#` or the end of `text`, and returns what is left.
    pub fn feed<'a>(&mut self, mut text: &'a str, parser: &mut Parser<'a>) -> Result<&'a str> {
        loop {
            text = &text[self.read_fast(text.as_bytes())..];
            if matches!(text.as_bytes(), [] | [b'!' | b'#', ..]) {
                return Ok(text);
            }
            text = &text[self.read_slow(text, parser)?..];
        }
    }

    /// The cells, and the width and height that the data spans. `end` is where it ended.
    pub fn finish<'a>(mut self, end: &'a str, parser: &mut Parser<'a>) -> Result<(Pattern, (u64, u64))> {
        if self.count > 0 && !end.starts_with('!') {
            return Err(ReadError::cut_short(end, "it ends in the middle of a count; get the whole file"));
        } else if self.count > 0 {
            parser.warn(end, "the count before the ! has no symbol after it, and is ignored");
        }
        let height = self.y + u64::from(self.column() > 0);
        self.end_row(end, parser)?;
        Ok((parser.canvas.finish(), (self.widest, height)))
    }

    /// Reads the bytes that the table can handle, and returns how many there were.
    #[inline(never)]
    fn read_fast(&mut self, bytes: &[u8]) -> usize {
        let (mut x, mut count, mut touched) = (self.x, self.count, self.touched);
        let mut read = 0;
        for &byte in bytes {
            let action = &self.actions[usize::from(byte)];
            let ends_run = i64::from(action.ends_run) as u64;
            let length = count.max(1) & ends_run;
            let next = (x as u64).wrapping_add(length);
            if count.wrapping_sub(action.least) > action.margin || next >= WINDOW as u64 {
                break;
            }
            let cells = action.cells.wrapping_shr((length as u32).wrapping_mul(8).wrapping_neg());
            self.window[x % WINDOW..][..8].copy_from_slice(&cells.to_le_bytes());
            x = next as usize;
            touched |= 1 << (x / 64);
            count = (count * 10 + u64::from(action.digit)) & !ends_run;
            read += 1;
        }
        self.touched = touched | 1 << (self.x / 64);
        (self.x, self.count) = (x, count);
        read
    }

    /// Reads the symbol at the start of `text`, and returns its length.
    fn read_slow<'a>(&mut self, text: &'a str, parser: &mut Parser<'a>) -> Result<usize> {
        let rle = self.dialect == Dialect::Rle;
        let byte = text.as_bytes()[0];
        let (state, length) = match byte {
            b'$' => {
                self.end_row(text, parser)?;
                self.y = within_reach(self.y + std::mem::take(&mut self.count).max(1), text)?;
                return Ok(1);
            }
            // Programs disagree on whether this is no cell or one.
            b'0' if self.count == 0 && !text[1..].starts_with(is_digit) => {
                bail!(text, "a count cannot be 0; delete it and the symbol after it");
            }
            b'0'..=b'9' => {
                self.count = within_reach(self.count * 10 + u64::from(byte - b'0'), text)?;
                return Ok(1);
            }
            b'.' => (0, 1),
            b'b' if rle => (0, 1),
            b'o' if rle => (1, 1),
            b'A'..=b'X' => (byte - b'@', 1),
            b'p'..=b'z' if rle => Self::prefixed(text, byte - b'o', parser)?,
            b'a'..=b'j' if !rle => Self::prefixed(text, byte - b'`', parser)?,
            _ => {
                let within = if rle { "RLE data (counts, b, o, $ and a last !)" } else { "MCell data" };
                return filler(text).ok_or_else(|| ReadError::stray(text, within));
            }
        };
        // From now on the inner loop may read this symbol, since its state has been noted.
        if length == 1 && !(b'p'..=b'z').contains(&byte) && (rle || byte < b'a') {
            self.actions[usize::from(byte)] = Action::run(state);
        }
        let count = std::mem::take(&mut self.count).max(1);
        let (start, end) = (self.column(), within_reach(self.column() + count, text)?);
        parser.add_run(start as i64, self.y as i64, count, state, text)?;
        if end - self.left >= WINDOW as u64 {
            self.flush(text, &mut parser.canvas)?;
            self.left = end & !63;
        }
        self.x = (end - self.left) as usize;
        Ok(length)
    }

    /// The state and length of the symbol whose first letter stands for `multiple` times 24.
    fn prefixed<'a>(text: &'a str, multiple: u8, parser: &mut Parser<'a>) -> Result<(u8, usize)> {
        // Hard wrapping may separate the two letters.
        let rest = text[1..].trim_start_matches(['\r', '\n']);
        let Some(capital @ b'A'..=b'X') = rest.bytes().next() else {
            parser.warn(text, "letters such as x, y and z are read as live cells");
            return Ok((1, 1));
        };
        let number = u32::from(multiple) * 24 + u32::from(capital - b'@');
        Ok((state(number, text)?, text.len() - rest.len() + 1))
    }

    fn column(&self) -> u64 {
        self.left + self.x as u64
    }

    fn end_row<'a>(&mut self, place: &'a str, parser: &mut Parser<'a>) -> Result<()> {
        self.flush(place, &mut parser.canvas)?;
        let (column, row) = (self.column(), self.y);
        let is_outside = |&mut (width, height): &mut _| column > width || (column > 0 && row >= height);
        if let Some((width, height)) = self.declared.take_if(is_outside) {
            let message = format!("the pattern exceeds its header's {width}×{height}; all of it is read");
            parser.warn(place, message);
        }
        (self.widest, self.left, self.x) = (self.widest.max(column), 0, 0);
        Ok(())
    }

    fn flush(&mut self, place: &str, canvas: &mut Canvas) -> Result<()> {
        for index in set_bits(std::mem::take(&mut self.touched)) {
            let group = &mut self.window.as_chunks_mut().0[index];
            let x = self.left as i64 + 64 * index as i64;
            canvas.add_group(x, self.y as i64, group, place)?;
            group.fill(0);
        }
        Ok(())
    }
}

fn within_reach(distance: u64, place: &str) -> Result<u64> {
    if distance <= MAX_COORDINATE { Ok(distance) } else { Err(ReadError::at(place, Limit::Coordinate)) }
}

/// The length of what wrapping, quoting or a web page has put at the start of `text`.
fn filler(text: &str) -> Option<usize> {
    let rest = text.strip_prefix(|character| is_space(character) || character == '>');
    rest.or_else(|| ["<br>", "<br/>", "<br />"].iter().find_map(|tag| after(text, tag)))
        .map(|rest| text.len() - rest.len())
}
