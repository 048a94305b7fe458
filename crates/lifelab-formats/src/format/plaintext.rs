//! Pictures in text: a line for each row, and comments after `!`.

use std::io::Write;

use lifelab_model::{Pattern, Point, Rect};

use super::{
    Document, Syntax, WriteError,
    canvas::Canvas,
    codec::{Codec, Part, Reader},
    find::{Line, classify},
    limits::MAX_TEXT_AREA,
    output::Output,
    parser::{Parser, Placement},
    raster::{self, Raster},
    size::Size,
    table::unclear,
    text::{Fault, is_indent, is_space, lines, trimmed},
    write::{needs_rule, write_notes},
};

pub(super) const CODEC: Codec = Codec {
    name: "plaintext",
    endings: &["cells", "txt", "plaintext"],
    read: Reader::Layout(|found, parser| read(found.body, parser)),
    write: Some(|document, output, _| write(document, output)),
    holds: &[Part::Notes, Part::Orientation],
    moves: |document| raster::moves(document, Syntax::Plaintext),
};

/// The states that a character draws. An editor may have made one `…` of three dots.
pub(super) const fn cells(character: char) -> Option<&'static [u8]> {
    match character {
        'O' | 'o' | '*' | 'X' | 'x' | '#' | '@' | '█' | '■' | '●' | '⬛' => Some(&[1]),
        '.' | ' ' | '_' | '-' | '\u{a0}' | '·' | '□' | '░' | '○' | '⬜' => Some(&[0]),
        '…' => Some(&[0; 3]),
        _ => None,
    }
}

fn read<'a>(text: &'a str, parser: &mut Parser<'a>) -> Result<Pattern, Fault> {
    let drawn = lines(text).filter(|line| !matches!(classify(line), Line::Comment | Line::Blank));
    let size = Size::above(drawn.clone());
    let is_size =
        |line: &str| size.iter().flat_map(|size| &size.lines).any(|known| known.as_ptr() == line.as_ptr());
    let drawn = drawn.filter(|line| !is_size(line));
    // A `#` draws a cell only in a picture that has no other way to.
    let other_mark =
        drawn.clone().flat_map(|line| line.matches(|mark| mark != '#' && cells(mark) == Some(&[1]))).next();
    let is_comment = |line: &str| {
        classify(line) == Line::Comment || (other_mark.is_some() && trimmed(line).starts_with('#'))
    };
    let rows = drawn.clone().filter(|line| !is_comment(line));
    if let Some(first) = other_mark {
        let hashed =
            lines(text).filter(|line| trimmed(line).starts_with('#') && classify(line) != Line::Comment);
        check_marks(first, rows.clone(), hashed)?;
    }
    // Spaces at the left are dead cells, unless dots are.
    let dotted = rows.clone().any(|line| line.contains('.'));

    let mut painter = Painter::new(parser);
    // The rows that draw anything: the first, one past the last, and the least and greatest length.
    let (mut y, mut top, mut bottom, mut shortest, mut longest) = (0, None, 0, i64::MAX, 0);
    for line in lines(text) {
        if is_comment(line) {
            parser.comment_line(line);
        } else if !is_size(line) {
            let length = painter.paint(
                line.trim_start_matches(|character| {
                    is_indent(character) && (dotted || cells(character).is_none())
                }),
                0,
                y,
            )?;
            if length > 0 {
                (top, bottom) = (top.or(Some(y)), y + 1);
                (shortest, longest) = (shortest.min(length), longest.max(length));
            }
            y += 1;
        }
    }
    parser.board = top.map(|top| Rect::new(Point::new(0, top), longest as u64, (bottom - top) as u64));
    if let Some(size) = &size {
        let (width, height) = (longest as u64, (bottom - top.unwrap_or(0)) as u64);
        if !size.fits(width, height, shortest < longest) {
            return Err(size.misfit(width, height));
        }
        size.accept(parser);
    }
    parser.document.is_ragged = shortest < longest;
    parser.placement = Placement::Centred;
    Ok(painter.canvas.finish())
}

/// Refuses a picture in which `first` may not be the only live mark. `hashed` are the lines that start with `#`
/// and could be rows.
fn check_marks<'a>(
    first: &str,
    mut rows: impl Iterator<Item = &'a str> + Clone,
    mut hashed: impl Iterator<Item = &'a str>,
) -> Result<(), Fault> {
    let is_dead_mark = |mark| !is_space(mark) && cells(mark).is_some_and(|states| states[0] == 0);
    let has_dead_mark = rows.clone().any(|line| line.contains(is_dead_mark));
    let live_marks = rows.clone().flat_map(|line| line.matches(|mark| cells(mark) == Some(&[1])));
    if let Some(second) = live_marks.take_while(|_| !has_dead_mark).find(|mark| *mark != first) {
        return Err(unclear(first, second));
    }
    let width = rows.next().map(|row| trimmed(row).chars().count());
    let is_row = |line: &&str| {
        let (line, is_ruled) = (trimmed(line), trimmed(line).bytes().all(|byte| byte == b'#'));
        let is_as_long = width.is_none_or(|width| width == line.chars().count());
        if is_ruled {
            is_as_long && !has_dead_mark
        } else {
            is_as_long || (line.len() > 2 && !line.contains(' '))
        }
    };
    hashed.find(is_row).map_or(Ok(()), |line| Err(unclear(first, &trimmed(line)[..1])))
}

/// Draws rows of characters.
pub(super) struct Painter {
    pub canvas: Canvas,
    states: Vec<u8>,
}

impl Painter {
    pub fn new(parser: &Parser) -> Self {
        Self { canvas: parser.canvas(), states: Vec::new() }
    }

    /// Draws `row` from `(x, y)` rightward, and returns the column after its last.
    pub fn paint(&mut self, row: &str, mut x: i64, y: i64) -> Result<i64, Fault> {
        let mut rest = row.trim_end_matches(is_space);
        while !rest.is_empty() {
            let piece;
            (piece, rest) = rest.split_at(rest.floor_char_boundary(1 << 14));
            self.states.clear();
            // Nearly every file is drawn with these, and this loop is vectorised.
            if piece.bytes().fold(true, |usual, byte| usual & matches!(byte, b'.' | b'O' | b'*')) {
                self.states.extend(piece.bytes().map(|byte| u8::from(byte != b'.')));
            } else {
                for (at, character) in piece.char_indices() {
                    let expected = "a picture of cells, where . is dead and O or * is live";
                    self.states.extend(cells(character).ok_or_else(|| Fault::stray(&piece[at..], expected))?);
                }
            }
            self.canvas.add_states(x, y, &self.states).map_err(|limit| Fault::at(piece, limit))?;
            x += self.states.len() as i64;
        }
        Ok(x)
    }
}

fn write(document: &Document, output: &mut Output) -> Result<(), WriteError> {
    let raster = Raster::new(document, MAX_TEXT_AREA, Syntax::Plaintext)?;
    if needs_rule(document) {
        writeln!(output, "!Rule: {}", document.snapshot.rule_string())?;
    }
    write_notes(document, ["!Name: ", "!Author: ", "!"], output)?;
    let mut line = Vec::new();
    Ok(raster.for_each_row(|states| {
        line.clear();
        line.extend(states.iter().map(|&state| if state == 0 { b'.' } else { b'O' }));
        line.push(b'\n');
        output.write_all(&line)
    })?)
}
