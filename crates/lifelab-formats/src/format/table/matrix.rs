//! Matrices: a number for each cell.

use std::io::Write;

use lifelab_model::{Lattice, Pattern};

use super::{
    fields::{Fields, Marks, Separator, Value, comments, rows},
    flattened,
    headings::Headings,
    pairs,
};
use crate::format::{
    Codec, Document, Line, Output, Parser, Part, Problem, Reader, Result, Stagger, Syntax, WriteError,
    classify,
    limits::MAX_TEXT_AREA,
    raster::{self, Raster},
    size::{self, Size},
    text::{following, trimmed},
};

pub(in crate::format) const MATRIX: Codec = Codec {
    name: "matrix",
    endings: &["csv", "matrix"],
    read: Reader::Layout(|found, parser| read(found.body, parser)),
    write: Some(write),
    holds: &[Part::States, Part::Marks],
    moves: |document| raster::moves(document, Syntax::Matrix),
};

fn read<'a>(text: &'a str, parser: &mut Parser<'a>) -> Result<Pattern> {
    let mut comments = comments(text);
    comments.clone().for_each(|comment| parser.comment_line(comment));
    // A title may name the rule, and the rule's states tell a size or a heading from cells.
    let titles = rows(text).take_while(|row| classify(row) == Line::Prose && size::numbers(row).is_none());
    let titled = titles.clone().count();
    titles.for_each(|title| _ = parser.prose(title));
    let below_size = strip_size(text, rows(text).skip(titled), parser)?;
    let (text, has_size) = (below_size.unwrap_or(text), below_size.is_some());
    if !has_size && let Some(pattern) = pairs::read_table(text, parser)? {
        return Ok(pattern);
    }

    let separator = separator(text);
    let rule = parser.rule_so_far();
    let headings = Headings::of(rows(text), separator, rule.states());
    if let Some(row) = headings.counting {
        parser.warn(row, "the first row or column counts up, so it is read as headings, not as cells");
    }
    let read_titles = if has_size { 0 } else { titled };
    rows(text).take(headings.rows).skip(read_titles).for_each(|heading| _ = parser.prose(heading));
    let rows = rows(text).skip(headings.rows);
    let first_row = rows.clone().next().unwrap_or(text);
    if let Some(header) = headings.header.filter(|_| !parser.options.one_grid) {
        flattened::check_header(header, separator, || rows.clone().count())?;
    }
    if headings.row_names {
        parser.note_unread(first_row);
    }
    if rule.lattice() == Lattice::Hexagonal && separator == Separator::Blanks && !parser.options.keeps_rows {
        parser.options.stagger = parser.options.stagger.or(drawn_stagger(rows.clone()));
    }
    let (pattern, marks) = read_cells(rows, separator, headings.row_names, parser)?;
    marks.check(&pattern)?;
    let is_row = |line: &&str| separator.split(line).take(9).all(|field| Value::of(field) != Value::Text);
    if marks.live.contains(&"#")
        && let Some(line) = comments.find(is_row)
    {
        bail!(line, "it is unclear whether this is a comment or a row; draw live cells as O or 1");
    }
    let is_csv = separator == Separator::Each(b',');
    let has_leading_zero = matches!(first_row.as_bytes(), [b'0', b'0'..=b'9', ..]);
    let is_marked_as_grid = is_csv && has_leading_zero && !first_row.contains(",00");
    if !has_size && !is_marked_as_grid {
        flattened::check_cells(first_row, &pattern, is_csv, parser)?;
    }
    Ok(pattern)
}

/// What stands between the cells of the matrix in `text`.
fn separator(text: &str) -> Separator {
    let numbers = rows(text).filter(|row| classify(row) == Line::Numbers);
    let is_digits = |row: &str| !row.contains('\t') && trimmed(row).bytes().all(|byte| byte.is_ascii_digit());
    let first = numbers.clone().next();
    if first.is_some_and(|row| is_digits(row) && rows(following(text, row)).all(is_digits)) {
        return Separator::Digits;
    }
    let filled = numbers.take(100).find(|row| row.contains(char::is_alphanumeric));
    Separator::of(filled.or(first).unwrap_or_default())
}

/// The rest of `text`, if the lines at its `top` give the size of the matrix below. They could also be its first rows.
fn strip_size<'a>(
    text: &'a str,
    top: impl Iterator<Item = &'a str> + Clone,
    parser: &mut Parser<'a>,
) -> Result<Option<&'a str>> {
    // A heading that counts the columns is no size.
    let top =
        top.take_while(|row| size::numbers(row).is_some_and(|numbers| !numbers.starts_with(&[1, 2, 3])));
    let mut mismatch = Ok(None);
    for (count, last) in (1..=size::MAX_LINES).zip(top.clone()) {
        let Some(size) = Size::above(top.clone().take(count)) else { break };
        let (rest, states) = (following(text, last), f64::from(parser.rule_so_far().states()));
        let (Some(next), separator) = (rows(rest).next(), separator(rest)) else { break };
        let is_cells = |row| {
            separator.split(row).all(|field| match Value::of(field) {
                Value::Number(number) => number < states,
                value => value != Value::Text,
            })
        };
        let length = |row: &'a str| separator.split(row.trim_end_matches([',', ';', ' '])).count();
        let width = separator.split(next).count();
        let is_first_row =
            is_cells(last) && (separator.split(last).count() == width || length(last) == length(next));
        // Two columns are pairs unless they can all be cells.
        let are_pairs = || length(next) <= 2 && (parser.options.pairs.is_some() || !rows(rest).all(is_cells));
        if is_first_row || are_pairs() || !is_cells(next) {
            continue;
        }
        // A spreadsheet may leave empty rows below.
        let is_filled = |row: &&str| separator.split(row).any(|field| !field.is_empty());
        let heights = [rows(rest).count(), rows(rest).filter(is_filled).count()].map(|height| height as u64);
        let fits = |width: usize| heights.iter().any(|&height| size.fits(width as u64, height, false));
        if fits(width) || fits(length(next)) {
            size.accept(parser);
            return Ok(Some(rest));
        } else if size.is_two_sides() && width > 2 {
            mismatch = size.mismatch(width as u64, heights[0]);
        }
    }
    mismatch
}

/// The stagger of rows that are indented by turns.
fn drawn_stagger<'a>(rows: impl Iterator<Item = &'a str> + Clone) -> Option<Stagger> {
    let indents = rows.map(|row| row.len() - row.trim_start().len());
    let (first, second) = indents.clone().next().zip(indents.clone().nth(1))?;
    let alternates = first != second
        && indents.zip([first, second].into_iter().cycle()).all(|(indent, expected)| indent == expected);
    alternates.then_some(if first < second { Stagger::Odd } else { Stagger::Even })
}

/// One row, as it has been read.
#[derive(Clone, Copy, Default)]
struct Extent {
    fields: u64,
    /// The fields that are not empty: how many, the first, and one past the last.
    filled: u64,
    start: Option<u64>,
    end: u64,
}

fn read_cells<'a>(
    rows: impl Iterator<Item = &'a str>,
    separator: Separator,
    row_names: bool,
    parser: &mut Parser<'a>,
) -> Result<(Pattern, Marks<'a>)> {
    let mut marks = Marks::default();
    // The first filled row and its extent, the bounds of all filled fields, and the rows that break the shape.
    let mut first: Option<(u64, Extent)> = None;
    let (mut left, mut right, mut bottom, mut width, mut height) = (u64::MAX, 0, 0, 0, 0);
    let (mut ragged, mut empty, mut gap_row, mut sparsest) = (None, None, None, None::<(u64, &str)>);
    for (y, row) in (0..).zip(rows) {
        let mut fields = separator.split(row);
        if row_names {
            fields.next();
        }
        let extent = read_row(fields, y, &mut marks, parser)?;
        (width, height) = (width.max(extent.fields), y + 1);
        let Some(start) = extent.start else {
            empty = empty.or(first.and(Some(row)));
            continue;
        };
        let (_, model) = *first.get_or_insert((y, extent));
        if extent.fields != model.fields && extent.end != model.end {
            ragged = ragged.or(Some((row, extent.end, model.end)));
        }
        (left, right, bottom, gap_row) = (left.min(start), right.max(extent.end), y + 1, empty);
        sparsest = sparsest.filter(|&(filled, _)| filled <= extent.filled).or(Some((extent.filled, row)));
    }
    let pattern = parser.canvas.finish();
    if height == 0 || width == 0 {
        return Err(Problem::NoPattern("the table has headings but no cells").into());
    }
    // Where dead cells are left empty, every field is a cell. Where they are written, empty ones are margin.
    let can_be_empty = matches!(separator, Separator::Each(_));
    let Some((top, _)) = first.filter(|_| marks.shows_dead() || !can_be_empty) else {
        parser.frame = Some((width, height));
        return Ok((pattern, marks));
    };
    if let Some((row, cells, expected)) = ragged {
        return uneven(row, cells, expected);
    } else if let Some(row) = gap_row {
        bail!(
            row,
            "this empty row splits the matrix; delete it, fill it with zeros, or save each part alone"
        );
    }
    if let Some((_, row)) = sparsest.filter(|&(filled, _)| filled < right - left) {
        parser.warn(row, "empty fields among the zeros are read as dead cells");
    }
    parser.frame = Some((right - left, bottom - top));
    Ok((pattern.translated(-i128::from(left), -i128::from(top)), marks))
}

/// The error for a row of so many cells.
pub(in crate::format) fn uneven<T>(row: &str, cells: u64, expected: u64) -> Result<T> {
    bail!(row, "this row has {cells} cells, but the first has {expected}; make all the rows equally long")
}

/// Draws the `fields` as row `y`.
fn read_row<'a>(
    mut fields: Fields<'a>,
    y: u64,
    marks: &mut Marks<'a>,
    parser: &mut Parser<'a>,
) -> Result<Extent> {
    // Long rows go to the canvas in pieces.
    const PIECE: usize = 1 << 14;
    let gap = if let Separator::Each(byte) = fields.separator { byte } else { b' ' };
    let (row, mut extent) = (fields.rest.unwrap_or_default(), Extent::default());
    while let Some(rest) = fields.rest {
        let (states, column) = (&mut parser.canvas.row, extent.fields);
        let (waiting, (quads, _)) = (states.len(), rest.as_bytes().as_chunks::<8>());
        let plain = quads.iter().take(PIECE).map_while(|&quad| plain_cells(quad, gap));
        plain.for_each(|cells| states.extend_from_slice(&cells));
        let filled = if let added @ [_, ..] = &states[waiting..] {
            marks.has_zeros = marks.has_zeros || added.contains(&0);
            marks.has_numbers = marks.has_numbers || added.contains(&1);
            fields.rest = Some(&rest[added.len() * 2..]);
            added.len() as u64
        } else if let Some(field) = fields.next() {
            let state = marks.state(field)?;
            states.push(state.unwrap_or(0));
            parser.saw_state(state.unwrap_or(0), field);
            state.is_some().into()
        } else {
            fields.rest = None;
            0
        };
        if filled > 0 {
            extent.start = extent.start.or(Some(column));
            (extent.filled, extent.end) = (extent.filled + filled, column + filled);
        }
        let length = parser.canvas.row.len();
        extent.fields += (length - waiting) as u64;
        if length >= PIECE || fields.rest.is_none() {
            let x = parser.indent(y) + (extent.fields - length as u64) as i64;
            parser.canvas.flush_row(x, y as i64, row)?;
        }
    }
    Ok(extent)
}

/// The four cells in these bytes, if each is a 0 or a 1 with `gap` after it.
#[inline]
fn plain_cells(bytes: [u8; 8], gap: u8) -> Option<[u8; 4]> {
    let zeros = u64::from_le_bytes([b'0', gap, b'0', gap, b'0', gap, b'0', gap]);
    let cells = u64::from_le_bytes(bytes) ^ zeros;
    (cells & !0x0001_0001_0001_0001 == 0).then(|| std::array::from_fn(|index| (cells >> (16 * index)) as u8))
}

/// Writes bare CSV, which `read.csv(header = FALSE)`, `readmatrix` and `numpy.loadtxt` take as it is.
fn write(document: &Document, output: &mut Output) -> Result<(), WriteError> {
    let raster = Raster::new(document, MAX_TEXT_AREA, Syntax::Matrix)?;
    let single_digits = document.snapshot.pattern.highest_state() < 10;
    // A leading zero marks a grid that would otherwise be taken for boards. Other programs read the same number.
    let size = (raster.width as u64, raster.height as u64);
    if flattened::board_size(size, &document.snapshot.rule, |states| raster.copy_top(states)).is_some() {
        output.write_all(b"0")?;
    }
    let mut line = Vec::new();
    Ok(raster.for_each_row(|states| {
        line.clear();
        match states {
            _ if single_digits => line.extend(states.iter().flat_map(|state| [b'0' + state, b','])),
            // Digits alone on a line would be read back as a cell each.
            [state] => write!(line, "{state}.0,")?,
            _ => states.iter().try_for_each(|state| write!(line, "{state},"))?,
        }
        line.pop();
        line.push(b'\n');
        output.write_all(&line)
    })?)
}
