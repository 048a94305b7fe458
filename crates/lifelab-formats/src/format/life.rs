//! Life 1.05, which draws blocks of cells, and Life 1.06, which lists them. As in Golly, one reader takes both.

use std::io::{self, Write};

use lifelab_model::{
    Pattern, Point, Rule, Space,
    pattern::{occupied, set_bits},
};

use super::{
    Document, Syntax, WriteError,
    codec::{Codec, Part, Reader},
    limits::{MAX_COORDINATE, MAX_LISTED_POPULATION},
    output::Output,
    parser::Parser,
    plaintext::Painter,
    text::{Fault, after, coordinate, is_blank, is_space, lines, pair, trimmed},
    write::{check_size, needs_rule, write_notes},
};

pub(super) const BLOCKS: Codec = Codec {
    name: "Life 1.05",
    endings: &["lif", "life", "life105"],
    read: Reader::Signature(|text| has_version(text, "1.05"), |found, parser| read(found.body, parser)),
    write: Some(|document, output, _| write_blocks(document, output)),
    holds: &[Part::Notes, Part::Orientation],
    moves: |_| false,
};

pub(super) const CELLS: Codec = Codec {
    name: "Life 1.06",
    endings: &["life106"],
    read: Reader::Signature(|text| has_version(text, "1.06"), |found, parser| read(found.body, parser)),
    write: Some(|document, output, _| write_cells(document, output)),
    ..BLOCKS
};

fn has_version(text: &str, version: &str) -> bool {
    let life = text.strip_prefix('#').and_then(|rest| after(rest.trim_start_matches(is_blank), "Life"));
    life.is_some_and(|rest| rest.trim_start_matches(is_blank).starts_with(version))
}

fn read<'a>(text: &'a str, parser: &mut Parser<'a>) -> Result<Pattern, Fault> {
    let position = |text| pair(text).and_then(|(x, y)| Ok((coordinate(x)?, coordinate(y)?)));
    let mut painter = Painter::new(parser);
    let (mut x, mut y) = (0, 0);
    for line in lines(text).map(trimmed).filter(|line| !line.is_empty()) {
        if let Some(comment) = line.strip_prefix('#') {
            match comment.split_at_checked(1).filter(|(_, rest)| !rest.starts_with(char::is_alphabetic)) {
                Some(("P" | "p", "")) => {}
                Some(("P" | "p", corner)) => (x, y) = position(corner)?,
                Some(("R" | "r", rule)) if rule.starts_with(is_space) => parser.set_rule(rule),
                Some(("N", "")) => parser.set_usual_rule(line),
                Some(("D" | "d" | "C", comment)) => parser.labelled_comment(comment),
                _ if line.as_ptr() == text.as_ptr() && after(comment.trim_start(), "Life").is_some() => {}
                _ => parser.hash_line(comment, &['R', 'r']),
            }
        } else if line.starts_with(|first: char| first.is_ascii_digit() || matches!(first, '-' | '+' | '−'))
        {
            let (x, y) = position(line)?;
            painter.canvas.add_run(x, y, 1, 1).map_err(|limit| Fault::at(line, limit))?;
        } else {
            painter.paint(line, x, y)?;
            y += 1;
        }
    }
    Ok(painter.canvas.finish())
}

/// Writes Life 1.05, with a `#P` for each block of the pattern. That keeps lines within its 80 characters.
fn write_blocks(document: &Document, output: &mut Output) -> Result<(), WriteError> {
    let pattern = document.snapshot.rule.counted_cells(&document.snapshot.pattern);
    check_coordinates(&pattern, Syntax::Life105)?;
    writeln!(output, "#Life 1.05")?;
    write_preamble(document, "#N\n", output)?;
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

/// Writes Life 1.06. It has no comments or rule of its own, so those of 1.05 are used where there are any.
fn write_cells(document: &Document, output: &mut Output) -> Result<(), WriteError> {
    let pattern = document.snapshot.rule.counted_cells(&document.snapshot.pattern);
    check_coordinates(&pattern, Syntax::Life106)?;
    writeln!(output, "#Life 1.06")?;
    write_preamble(document, if needs_rule(document) { "#N\n" } else { "" }, output)?;
    Ok(list_cells(&pattern, b' ', false, output)?)
}

fn write_preamble(document: &Document, life: &str, output: &mut Output) -> io::Result<()> {
    let snapshot = &document.snapshot;
    write_notes(document, ["#D Name: ", "#D Author: ", "#D "], output)?;
    if snapshot.rule == Rule::default() && snapshot.space == Space::PLANE {
        write!(output, "{life}")
    } else {
        writeln!(output, "#R {}", snapshot.rule_string())
    }
}

/// Refuses a pattern that is too large or too far out for a format that gives true coordinates.
pub(super) fn check_coordinates(pattern: &Pattern, syntax: Syntax) -> Result<(), WriteError> {
    let origin = Point::default();
    let near = |point: &Point| {
        point
            .relative_to(&origin)
            .is_some_and(|(x, y)| x.unsigned_abs().max(y.unsigned_abs()) <= MAX_COORDINATE)
    };
    match pattern.bounding_box() {
        Some(bounds)
            if bounds.size().is_none_or(|(width, height)| width.max(height) > 2 * MAX_COORDINATE) =>
        {
            Err(WriteError::TooLarge(syntax))
        }
        Some(bounds) if !near(&bounds.corner) || !near(&bounds.end().offset(-1, -1)) => {
            Err(WriteError::TooFar(syntax))
        }
        _ => check_size(pattern, MAX_LISTED_POPULATION, syntax),
    }
}

/// Writes a line for each cell, row by row: x, y and perhaps the state.
pub(super) fn list_cells(
    pattern: &Pattern,
    separator: u8,
    with_state: bool,
    output: &mut Output,
) -> io::Result<()> {
    pattern.for_each_band(&Point::default(), |top, blocks| {
        for y in 0..64 {
            for (left, block) in blocks {
                for x in set_bits(block.occupied(y)) {
                    output.make_room()?;
                    output.push_number(left + x as i64);
                    output.push([separator], 1);
                    output.push_number(top + y as i64);
                    if with_state {
                        output.push([separator], 1);
                        output.push_number(block.state(x, y).into());
                    }
                    output.push(*b"\n", 1);
                }
            }
        }
        Ok(())
    })
}
