//! Life 1.05, which draws blocks of cells, and Life 1.06, which lists them. As in Golly, one reader takes both.

use std::io::{self, Write};

use lifelab_model::{Pattern, Point, Rule, Space, pattern::Placed};

use super::{
    Document, Syntax, WriteError,
    draft::Draft,
    limits::{MAX_COORDINATE, MAX_LISTED_POPULATION},
    output::Output,
    plaintext::Painter,
    text::{Fault, after, coordinate, is_space, lines, pair, trimmed},
    write::{blocks, needs_rule, two_states, write_notes},
};

pub(super) fn read<'a>(text: &'a str, draft: &mut Draft<'a>) -> Result<Pattern, Fault> {
    let position = |text| pair(text).and_then(|(x, y)| Ok((coordinate(x)?, coordinate(y)?)));
    let mut painter = Painter::new(draft);
    let (mut x, mut y) = (0, 0);
    for line in lines(text).map(trimmed).filter(|line| !line.is_empty()) {
        if let Some(comment) = line.strip_prefix('#') {
            match comment.split_at_checked(1).filter(|(_, rest)| !rest.starts_with(char::is_alphabetic)) {
                Some(("P" | "p", "")) => {}
                Some(("P" | "p", corner)) => (x, y) = position(corner)?,
                Some(("R" | "r", rule)) if rule.starts_with(is_space) => draft.set_rule(rule),
                Some(("N", "")) => draft.set_usual_rule(line),
                Some(("D" | "d" | "C", comment)) => draft.labelled_comment(comment),
                _ if line.as_ptr() == text.as_ptr() && after(comment.trim_start(), "Life").is_some() => {}
                _ => draft.hash_line(comment, &['R', 'r']),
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
pub(super) fn write_blocks(document: &Document, output: &mut Output) -> Result<(), WriteError> {
    let (blocks, (dx, dy)) = placed_blocks(&two_states(&document.snapshot), Syntax::Life105)?;
    writeln!(output, "#Life 1.05")?;
    write_preamble(document, "#N\n", output)?;
    for Placed { column, row, block } in blocks {
        let rows = &block.planes()[0];
        let left = rows.iter().fold(0, |any, row| any | row).trailing_zeros();
        let top = rows.iter().position(|&row| row != 0).unwrap_or(0);
        let bottom = rows.iter().rposition(|&row| row != 0).unwrap_or(0);
        writeln!(output, "#P {} {}", column * 64 + dx + i64::from(left), row * 64 + dy + top as i64)?;
        for bits in rows[top..=bottom].iter().map(|row| row >> left) {
            let line: [u8; 64] = std::array::from_fn(|x| if bits >> x & 1 == 1 { b'*' } else { b'.' });
            output.make_room()?;
            output.push(line, (bits | 1).ilog2() as usize + 1);
            output.push(*b"\n", 1);
        }
    }
    Ok(())
}

/// Writes Life 1.06. It has no comments or rule of its own, so those of 1.05 are used where there are any.
pub(super) fn write_cells(document: &Document, output: &mut Output) -> Result<(), WriteError> {
    let (blocks, offset) = placed_blocks(&two_states(&document.snapshot), Syntax::Life106)?;
    writeln!(output, "#Life 1.06")?;
    write_preamble(document, if needs_rule(document) { "#N\n" } else { "" }, output)?;
    Ok(list_cells(&blocks, offset, b' ', false, output)?)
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

/// The blocks of `pattern` and the position of block (0, 0), for a format that gives true coordinates.
pub(super) fn placed_blocks(
    pattern: &Pattern,
    syntax: Syntax,
) -> Result<(Vec<Placed>, (i64, i64)), WriteError> {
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
        _ => blocks(pattern, &origin, MAX_LISTED_POPULATION, syntax),
    }
}

/// Writes a line for each cell, row by row: x, y and perhaps the state.
pub(super) fn list_cells(
    blocks: &[Placed],
    (dx, dy): (i64, i64),
    separator: u8,
    with_state: bool,
    output: &mut Output,
) -> io::Result<()> {
    for band in blocks.chunk_by(|first, second| first.row == second.row) {
        for y in 0..64 {
            for Placed { column, row, block } in band {
                for x in lifelab_model::pattern::set_bits(block.occupied(y)) {
                    output.make_room()?;
                    output.push_number(column * 64 + dx + x as i64);
                    output.push([separator], 1);
                    output.push_number(row * 64 + dy + y as i64);
                    if with_state {
                        output.push([separator], 1);
                        output.push_number(block.state(x, y).into());
                    }
                    output.push(*b"\n", 1);
                }
            }
        }
    }
    Ok(())
}
