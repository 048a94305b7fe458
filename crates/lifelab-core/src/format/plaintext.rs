//! Pictures in text: a line for each row, and comments after `!`.

use std::io::Write;

use super::{
    Document, Syntax, WriteError,
    canvas::Canvas,
    draft::{Draft, Placement},
    find::{Line, classify},
    limits::MAX_TEXT_AREA,
    output::Output,
    raster::Raster,
    text::{Fault, is_indent, is_space, lines, trimmed},
    write::{two_states, write_notes},
};
use crate::{Pattern, Point, Rect, Rule, Space};

/// The states that a character draws. An editor may have made one `…` of three dots.
pub(super) const fn cells(character: char) -> Option<&'static [u8]> {
    match character {
        'O' | 'o' | '*' | 'X' | 'x' | '#' | '@' | '█' | '■' | '●' | '⬛' => Some(&[1]),
        '.' | ' ' | '_' | '-' | '\u{a0}' | '·' | '□' | '░' | '○' | '⬜' => Some(&[0]),
        '…' => Some(&[0; 3]),
        _ => None,
    }
}

pub(super) fn read<'a>(text: &'a str, draft: &mut Draft<'a>) -> Result<Pattern, Fault> {
    let rows = lines(text).filter(|line| !matches!(classify(line), Line::Comment | Line::Blank));
    // A `#` draws a cell only in a picture that has no other way to.
    let live_marks =
        |line: &'a str| line.match_indices(|character| character != '#' && cells(character) == Some(&[1]));
    let other_mark = rows.clone().flat_map(live_marks).next();
    let is_comment = |line: &str| {
        classify(line) == Line::Comment || (other_mark.is_some() && trimmed(line).starts_with('#'))
    };
    let rows = rows.filter(|line| !is_comment(line));
    if let Some((_, first)) = other_mark
        && !rows
            .clone()
            .any(|line| line.chars().any(|character| cells(character).is_some_and(|states| states[0] == 0)))
        && let Some(second) = rows
            .clone()
            .flat_map(|line| line.matches(|character| cells(character).is_some()))
            .find(|mark| *mark != first)
    {
        return Err(Fault::malformed(
            second,
            format!(
                "it is unclear which of {first} and {second} is the live cell; draw dead cells as . and live ones as O"
            ),
        ));
    }
    // Spaces at the left are dead cells, unless dots are.
    let dotted = rows.clone().any(|line| line.contains('.'));

    let mut painter = Painter::new(draft);
    // The rows that draw anything: the first, one past the last, and the least and greatest length.
    let (mut y, mut top, mut bottom, mut shortest, mut longest) = (0, None, 0, i64::MAX, 0);
    for line in lines(text) {
        if is_comment(line) {
            draft.comment_or_rule(&trimmed(line)[1..]);
        } else {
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
    draft.board = top.map(|top| Rect::new(Point::new(0, top), longest as u64, (bottom - top) as u64));
    if shortest < longest {
        draft.set_ragged();
    }
    draft.placement = Placement::Centred;
    Ok(painter.canvas.finish())
}

/// Draws rows of characters.
pub(super) struct Painter {
    pub canvas: Canvas,
    states: Vec<u8>,
}

impl Painter {
    pub fn new(draft: &Draft) -> Self {
        Self { canvas: draft.canvas(), states: Vec::new() }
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

pub(super) fn write(document: &Document, output: &mut Output) -> Result<(), WriteError> {
    let pattern = two_states(&document.snapshot);
    let raster = Raster::framed(document, &pattern, MAX_TEXT_AREA, Syntax::Plaintext)?;
    let snapshot = &document.snapshot;
    if snapshot.rule != Rule::default() || snapshot.space != Space::PLANE {
        writeln!(output, "!Rule: {}", snapshot.rule_string())?;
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
