//! Life 1.05, which draws blocks of cells, and Life 1.06, which lists them. As in Golly, one reader takes both.

use std::io::{self, Write};

use lifelab_model::{
    Pattern, Point, Rule, Space,
    pattern::{occupied, set_bits},
};

use super::{
    Codec, Document, Output, Parser, Part, Reader, Result, Syntax, WriteError,
    limits::{MAX_COORDINATE, MAX_LISTED_POPULATION},
    plaintext::draw_row,
    text::{after, coordinate, is_blank, is_digit, is_space, lines, pair, trimmed},
    write::{check_size, needs_rule, write_notes},
};

pub(super) const BLOCKS: Codec = Codec {
    name: "Life 1.05",
    endings: &["lif", "life", "life105"],
    read: Reader::Signature(|text| has_version(text, "1.05"), |found, parser| read(found.body, parser)),
    write: Some(write_blocks),
    holds: &[Part::Notes],
    moves: |_| false,
};

pub(super) const CELLS: Codec = Codec {
    name: "Life 1.06",
    endings: &["life106"],
    read: Reader::Signature(|text| has_version(text, "1.06"), |found, parser| read(found.body, parser)),
    write: Some(write_cells),
    ..BLOCKS
};

fn has_version(text: &str, version: &str) -> bool {
    let life = text.strip_prefix('#').and_then(|rest| after(rest.trim_start_matches(is_blank), "Life"));
    life.is_some_and(|rest| rest.trim_start_matches(is_blank).starts_with(version))
}

fn read<'a>(text: &'a str, parser: &mut Parser<'a>) -> Result<Pattern> {
    let position = |text| pair(text).and_then(|(x, y)| Ok((coordinate(x)?, coordinate(y)?)));
    let (mut x, mut y) = (0, 0);
    for line in lines(text).map(trimmed).filter(|line| !line.is_empty()) {
        if let Some(comment) = line.strip_prefix('#') {
            match comment.split_at_checked(1).filter(|(_, rest)| !rest.starts_with(char::is_alphabetic)) {
                Some(("P" | "p", "")) => {}
                Some(("P" | "p", corner)) => (x, y) = position(corner)?,
                Some(("R" | "r", rule)) if rule.starts_with(is_space) => parser.set_rule(rule),
                Some(("N", "")) => parser.set_default_rule(line),
                Some(("D" | "d" | "C", comment)) => parser.labelled_comment(comment),
                _ if line.as_ptr() == text.as_ptr() && after(comment.trim_start(), "Life").is_some() => {}
                _ => parser.hash_line(comment, &['R', 'r']),
            }
        } else if line.starts_with(|first| is_digit(first) || matches!(first, '-' | '+' | '−')) {
            let (x, y) = position(line)?;
            parser.canvas.add_run(x, y, 1, 1, line)?;
        } else {
            draw_row(line, x, y, &mut parser.canvas)?;
            y += 1;
        }
    }
    Ok(parser.canvas.finish())
}

/// Writes Life 1.05, with a `#P` for each block of the pattern. That keeps lines within its 80 characters.
fn write_blocks(document: &Document, output: &mut Output) -> Result<(), WriteError> {
    let pattern = write_header(document, Syntax::Life105, output)?;
    pattern.for_each_band(&Point::default(), |y, blocks| {
        for (x, block) in blocks {
            let rows = occupied(block.planes());
            let left = rows.iter().fold(0, |any, row| any | row).trailing_zeros();
            let top = rows.iter().position(|&row| row != 0).unwrap_or(0);
            let bottom = rows.iter().rposition(|&row| row != 0).unwrap_or(0);
            writeln!(output, "#P {} {}", x + i64::from(left), y + top as i64)?;
            for bits in rows[top..=bottom].iter().map(|row| row >> left) {
                let line: [u8; 64] = std::array::from_fn(|x| if bits >> x & 1 == 1 { b'*' } else { b'.' });
                output.make_room()?;
                output.push(line, (bits | 1).ilog2() as usize + 1);
                output.push(*b"\n", 1);
            }
        }
        Ok(())
    })
}

fn write_cells(document: &Document, output: &mut Output) -> Result<(), WriteError> {
    Ok(list_cells(&write_header(document, Syntax::Life106, output)?, b' ', false, output)?)
}

/// Writes all that precedes the cells, and returns those. Life 1.06 borrows the comments and the rule line of 1.05.
fn write_header(document: &Document, syntax: Syntax, output: &mut Output) -> Result<Pattern, WriteError> {
    let snapshot = &document.snapshot;
    let pattern = snapshot.rule.counted_cells(&snapshot.pattern);
    check_coordinates(&pattern, syntax)?;
    writeln!(output, "#{syntax}")?;
    write_notes(document, ["#D Name: ", "#D Author: ", "#D "], output)?;
    if snapshot.rule != Rule::default() || snapshot.space != Space::PLANE {
        writeln!(output, "#R {}", snapshot.rule_string())?;
    } else if syntax == Syntax::Life105 || needs_rule(document) {
        writeln!(output, "#N")?;
    }
    Ok(pattern)
}

/// Refuses a pattern that is too large or too far out for a format that gives true coordinates.
pub(super) fn check_coordinates(pattern: &Pattern, syntax: Syntax) -> Result<(), WriteError> {
    let Some(bounds) = pattern.bounding_box() else { return Ok(()) };
    let is_far = |Point { x, y }: &Point| *x.magnitude().max(y.magnitude()) > MAX_COORDINATE.into();
    if bounds.size().is_none_or(|(width, height)| width.max(height) > 2 * MAX_COORDINATE) {
        Err(WriteError::TooLarge(syntax))
    } else if is_far(&bounds.corner) || is_far(&bounds.end().offset(-1, -1)) {
        Err(WriteError::TooFar(syntax))
    } else {
        check_size(pattern, MAX_LISTED_POPULATION, syntax)
    }
}

/// Writes a line for each cell, row by row: x, y and perhaps the state, with `gap` between them.
pub(super) fn list_cells(
    pattern: &Pattern,
    gap: u8,
    with_state: bool,
    output: &mut Output,
) -> io::Result<()> {
    pattern.for_each_band(&Point::default(), |top, blocks| {
        for y in 0..64 {
            for (left, block) in blocks {
                for x in set_bits(block.occupied(y)) {
                    output.make_room()?;
                    output.push_number(left + x as i64);
                    output.push([gap], 1);
                    output.push_number(top + y as i64);
                    if with_state {
                        output.push([gap], 1);
                        output.push_number(block.state(x, y).into());
                    }
                    output.push(*b"\n", 1);
                }
            }
        }
        Ok(())
    })
}
