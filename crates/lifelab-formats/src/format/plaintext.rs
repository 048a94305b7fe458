//! Pictures in text: a line for each row, and comments after `!`.

use std::io::Write;

use lifelab_model::{Pattern, Point, Rect};

use super::{
    Codec, Document, Line, Output, Parser, Part, Placement, ReadError, Reader, Result, Syntax, WriteError,
    canvas::Canvas,
    classify,
    limits::MAX_TEXT_AREA,
    raster::{self, Raster},
    size::Size,
    table::unclear,
    text::{is_indent, is_space, lines, trimmed},
    write::{needs_rule, write_notes},
};

pub(super) const CODEC: Codec = Codec {
    name: "plaintext",
    endings: &["cells", "txt", "plaintext"],
    read: Reader::Layout(|found, parser| read(found.body, parser)),
    write: Some(write),
    holds: &[Part::Notes],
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

/// Whether `word` is one character that draws cells.
pub(super) fn is_mark(word: &str) -> bool {
    word.parse().is_ok_and(|mark| cells(mark).is_some())
}

fn read<'a>(text: &'a str, parser: &mut Parser<'a>) -> Result<Pattern> {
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
    let is_margin = |character| is_indent(character) && (dotted || cells(character).is_none());

    // The rows that draw anything: the first, one past the last, and the least and greatest length.
    let (mut y, mut top, mut bottom, mut shortest, mut width) = (0, None, 0, u64::MAX, 0);
    for line in lines(text) {
        if is_comment(line) {
            parser.comment_line(line);
        } else if !is_size(line) {
            if let length @ 1.. = draw_row(line.trim_start_matches(is_margin), 0, y, &mut parser.canvas)? {
                (top, bottom) = (top.or(Some(y)), y + 1);
                (shortest, width) = (shortest.min(length), width.max(length));
            }
            y += 1;
        }
    }
    let (height, is_ragged) = ((bottom - top.unwrap_or(0)) as u64, shortest < width);
    match size {
        Some(size) if size.fits(width, height, is_ragged) => size.accept(parser),
        Some(size) => return size.mismatch(width, height),
        None => {}
    }
    parser.board = top.map(|top| Rect::new(Point::new(0, top), width, height));
    (parser.document.is_ragged, parser.placement) = (is_ragged, Placement::Centred);
    Ok(parser.canvas.finish())
}

/// Refuses a picture in which `first` may not be the only live mark. `hashed` are the lines that start with `#`
/// and could be rows.
fn check_marks<'a>(
    first: &str,
    mut rows: impl Iterator<Item = &'a str> + Clone,
    mut hashed: impl Iterator<Item = &'a str>,
) -> Result<()> {
    let is_dead_mark = |mark| !is_space(mark) && cells(mark).is_some_and(|states| states[0] == 0);
    let has_dead_mark = rows.clone().any(|line| line.contains(is_dead_mark));
    let live_marks = rows.clone().flat_map(|line| line.matches(|mark| cells(mark) == Some(&[1])));
    if let Some(second) = live_marks.take_while(|_| !has_dead_mark).find(|mark| *mark != first) {
        return unclear(first, second);
    }
    let width = rows.next().map(|row| trimmed(row).chars().count());
    let is_row = |line: &&str| {
        let (line, is_ruled) = (trimmed(line), trimmed(line).bytes().all(|byte| byte == b'#'));
        let is_as_long = width.is_none_or(|width| width == line.chars().count());
        let is_drawn = is_as_long || (line.len() > 2 && !line.contains(' '));
        if is_ruled { is_as_long && !has_dead_mark } else { is_drawn }
    };
    hashed.find(is_row).map_or(Ok(()), |line| unclear(first, &trimmed(line)[..1]))
}

/// Draws a row of characters from `(x, y)` rightward, and returns how many cells it has.
pub(super) fn draw_row(row: &str, x: i64, y: i64, canvas: &mut Canvas) -> Result<u64> {
    let (mut rest, mut length) = (row.trim_end_matches(is_space), 0);
    while !rest.is_empty() {
        let piece;
        (piece, rest) = rest.split_at(rest.floor_char_boundary(1 << 14));
        // Nearly every file is drawn with these, and this loop is vectorised.
        if piece.bytes().fold(true, |usual, byte| usual & matches!(byte, b'.' | b'O' | b'*')) {
            canvas.row.extend(piece.bytes().map(|byte| u8::from(byte != b'.')));
        } else {
            for (at, character) in piece.char_indices() {
                let within = "a picture of cells, where . is dead and O or * is live";
                canvas.row.extend(cells(character).ok_or_else(|| ReadError::stray(&piece[at..], within))?);
            }
        }
        length += canvas.flush_row(x + length as i64, y, piece)? as u64;
    }
    Ok(length)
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
