//! Matrices: a number for each cell.

use std::io::Write;

use lifelab_model::{Lattice, Pattern};
use memchr::memchr3;

use super::{
    fields::{Marks, Separator, Value, rows},
    flattened,
    headings::Headings,
    pairs,
};
use crate::format::{
    Document, Problem, Stagger, Syntax, WriteError,
    canvas::Canvas,
    codec::{Codec, Part, Reader},
    find::{Line, classify},
    limits::MAX_TEXT_AREA,
    output::Output,
    parser::Parser,
    raster::{self, Raster},
    size::{self, Size},
    text::{Fault, is_indent, lines, offset, trimmed},
};

pub(in crate::format) const MATRIX: Codec = Codec {
    name: "matrix",
    endings: &["csv", "matrix"],
    read: Reader::Layout(|found, parser| read(found.body, parser)),
    write: Some(|document, output, _| write(document, output)),
    holds: &[Part::States, Part::Marks, Part::Orientation],
    moves: |document| raster::moves(document, Syntax::Matrix),
};

fn read<'a>(text: &'a str, parser: &mut Parser<'a>) -> Result<Pattern, Fault> {
    let comments = lines(text).filter(|line| {
        line.trim_start_matches(is_indent).starts_with(['#', '!', '%']) && classify(line) == Line::Comment
    });
    let has_comments = memchr3(b'#', b'!', b'%', text.as_bytes()).is_some();
    let comments = comments.take(if has_comments { usize::MAX } else { 0 });
    comments.clone().for_each(|comment| parser.comment_line(comment));
    // A title may name the rule, and the rule's states tell a size or a heading from cells.
    let titles = rows(text).take_while(|row| classify(row) == Line::Prose && size::numbers(row).is_none());
    let titled = titles.clone().count();
    titles.for_each(|title| _ = parser.prose(title));
    let (text, size) = match Size::above(rows(text).skip(titled).take_while(|row| may_be_size(row))) {
        Some(size) => without_size(text, size, parser)?,
        None => (text, None),
    };
    if size.is_none()
        && let Some(pattern) = pairs::read_table(text, parser)?
    {
        return Ok(pattern);
    }

    let separator = separator(text);
    let rule = parser.rule_so_far();
    let headings = Headings::of(rows(text), separator, rule.states());
    if let Some(row) = headings.counting {
        parser.warn(
            row,
            "numbers that count up along the first row or column are taken for headings, not cells",
        );
    }
    let read_titles = if size.is_some() { 0 } else { titled };
    rows(text).take(headings.rows).skip(read_titles).for_each(|heading| _ = parser.prose(heading));
    let rows = rows(text).skip(headings.rows);
    let first_row = rows.clone().next().unwrap_or(text);
    if let Some(header) = headings.header.filter(|_| !parser.options.one_grid) {
        flattened::check_header(header, separator, || rows.clone().count())?;
    }
    if headings.row_names {
        parser.note_unread(first_row);
    }
    if rule.lattice() == Lattice::Hexagonal && separator == Separator::Blanks {
        parser.stagger = parser.stagger.or(drawn_stagger(rows.clone()));
    }
    let (pattern, marks) = read_cells(rows, separator, headings.row_names, parser)?;
    marks.check(&pattern)?;
    let is_row = |line: &&str| separator.split(line).take(9).all(|field| Value::of(field) != Value::Text);
    if let Some(line) = comments.filter(|_| marks.has_live("#")).find(is_row) {
        return Err(Fault::malformed(
            line,
            "it is unclear whether this is a comment or a row; draw live cells as O or 1",
        ));
    }
    let has_leading_zero =
        matches!(first_row.as_bytes(), [b'0', b'0'..=b'9', ..]) && !first_row.contains(",00");
    if size.is_none() && !(has_leading_zero && separator == Separator::Each(b',')) {
        flattened::check_cells(first_row, &pattern, parser)?;
    }
    Ok(pattern)
}

/// What stands between the cells of the matrix in `text`.
fn separator(text: &str) -> Separator {
    let numbers = rows(text).filter(|row| classify(row) == Line::Numbers);
    let is_digits = |row: &str| !row.contains('\t') && trimmed(row).bytes().all(|byte| byte.is_ascii_digit());
    match numbers.clone().next() {
        Some(row) if is_digits(row) && rows(&text[offset(text, row)..]).all(is_digits) => Separator::Digits,
        first => Separator::of(
            numbers.take(100).find(|row| row.contains(char::is_alphanumeric)).or(first).unwrap_or_default(),
        ),
    }
}

/// Whether `row` has the numbers of a size, and not those of a heading that counts the columns.
fn may_be_size(row: &str) -> bool {
    size::numbers(row).is_some_and(|numbers| !numbers.starts_with(&[1, 2, 3]))
}

/// The matrix under the lines of `size` that give its sides, and those lines. Others may be its first rows.
fn without_size<'a>(
    text: &'a str,
    size: Size<'a>,
    parser: &mut Parser<'a>,
) -> Result<(&'a str, Option<Size<'a>>), Fault> {
    let states = f64::from(parser.rule_so_far().states());
    let mut misfit = None;
    for count in 1..=size.lines.len() {
        let (Some(size), last) = (Size::above(size.lines[..count].iter().copied()), size.lines[count - 1])
        else {
            break;
        };
        let rest = &text[offset(text, last) + last.len()..];
        let (Some(next), separator) = (rows(rest).next(), separator(rest)) else { break };
        let is_cells = |row| {
            separator.split(row).all(|field| match Value::of(field) {
                Value::Number(number) => number < states,
                value => value != Value::Text,
            })
        };
        let length = |row: &'a str| separator.split(row.trim_end_matches([',', ';', ' '])).count();
        let width = separator.split(next).count();
        if is_cells(last) && (separator.split(last).count() == width || length(last) == length(next)) {
            continue;
        }
        // Two columns are pairs unless they can all be cells.
        if length(next) <= 2 && (parser.options.pairs.is_some() || !rows(rest).all(is_cells)) {
            continue;
        }
        // A spreadsheet may leave empty rows below.
        let is_filled = |row: &&str| separator.split(row).any(|field| !field.is_empty());
        let heights = [rows(rest).count(), rows(rest).filter(is_filled).count()].map(|height| height as u64);
        let fits = |width: usize| heights.iter().any(|&height| size.fits(width as u64, height, false));
        if (fits(width) || fits(length(next))) && is_cells(next) {
            size.accept(parser);
            return Ok((rest, Some(size)));
        } else if size.is_two_sides() && is_cells(next) && width > 2 {
            misfit = Some(size.misfit(width as u64, heights[0]));
        }
    }
    misfit.map_or(Ok((text, None)), Err)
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
    start: u64,
    end: u64,
}

fn read_cells<'a>(
    rows: impl Iterator<Item = &'a str>,
    separator: Separator,
    row_names: bool,
    parser: &mut Parser<'a>,
) -> Result<(Pattern, Marks<'a>), Fault> {
    let mut reader = RowReader {
        separator,
        row_names,
        canvas: parser.canvas(),
        states: Vec::new(),
        marks: Marks::default(),
    };
    // The first filled row and its extent, the bounds of all filled fields, and the rows that break the shape.
    let mut first: Option<(u64, Extent)> = None;
    let (mut left, mut right, mut bottom, mut width, mut height) = (u64::MAX, 0, 0, 0, 0);
    let (mut ragged, mut empty, mut parted, mut sparsest) = (None, None, None, None::<(u64, &str)>);
    for (y, row) in (0..).zip(rows) {
        let extent = reader.read(row, y, parser)?;
        (width, height) = (width.max(extent.fields), y + 1);
        if extent.filled == 0 {
            empty = empty.or(first.and(Some(row)));
            continue;
        }
        let (_, model) = *first.get_or_insert((y, extent));
        if extent.fields != model.fields && extent.end != model.end {
            ragged = ragged.or(Some((row, extent.end, model.end)));
        }
        (left, right, bottom, parted) = (left.min(extent.start), right.max(extent.end), y + 1, empty);
        sparsest = sparsest.filter(|&(filled, _)| filled <= extent.filled).or(Some((extent.filled, row)));
    }
    let pattern = reader.canvas.finish();
    if height == 0 || width == 0 {
        return Err(Problem::NoPattern("the table has headings but no cells").into());
    }
    // Where dead cells are left empty, every field is a cell. Where they are written, empty ones are margin.
    let can_be_empty = matches!(separator, Separator::Each(_));
    let Some((top, _)) = first.filter(|_| reader.marks.shows_dead() || !can_be_empty) else {
        parser.frame = Some((width, height));
        return Ok((pattern, reader.marks));
    };
    if let Some((row, cells, expected)) = ragged {
        return Err(uneven(row, cells, expected));
    }
    if let Some(row) = parted {
        return Err(Fault::malformed(
            row,
            "an empty row splits the matrix; delete it, fill it with zeros, or save the parts separately",
        ));
    }
    if let Some((_, row)) = sparsest.filter(|&(filled, _)| filled < right - left) {
        parser.warn(row, "empty fields among the zeros are read as dead cells");
    }
    parser.frame = Some((right - left, bottom - top));
    Ok((pattern.translated(-i128::from(left), -i128::from(top)), reader.marks))
}

/// The error for a row of so many cells.
pub(in crate::format) fn uneven(row: &str, cells: u64, expected: u64) -> Fault {
    let message = format!(
        "this row has {cells} cells, but the first has {expected}; make the rows of the matrix equally long"
    );
    Fault::malformed(row, message)
}

struct RowReader<'a> {
    separator: Separator,
    row_names: bool,
    canvas: Canvas,
    states: Vec<u8>,
    marks: Marks<'a>,
}

impl<'a> RowReader<'a> {
    fn read(&mut self, row: &'a str, y: u64, parser: &mut Parser<'a>) -> Result<Extent, Fault> {
        const PIECE: usize = 1 << 14;
        let mut fields = self.separator.split(row);
        if self.row_names {
            fields.next();
        }
        let gap = match self.separator {
            Separator::Each(byte) => byte,
            _ => b' ',
        };
        let mut extent = Extent { start: u64::MAX, ..Extent::default() };
        let mut fill = |from: u64, count: u64| {
            (extent.filled, extent.start, extent.end) =
                (extent.filled + count, extent.start.min(from), from + count)
        };
        let mut x = 0;
        // Long rows go to the canvas in pieces.
        while fields.rest.is_some() {
            self.states.clear();
            while let Some(rest) = fields.rest.filter(|_| self.states.len() < PIECE) {
                let column = x + self.states.len() as u64;
                let (quads, _) = rest.as_bytes().as_chunks::<8>();
                let plain = quads.iter().take(PIECE).map_while(|&quad| plain_cells(quad, gap));
                plain.for_each(|cells| self.states.extend_from_slice(&cells));
                let count = x + self.states.len() as u64 - column;
                if count > 0 {
                    let (marks, states) = (&mut self.marks, &self.states[(column - x) as usize..]);
                    marks.has_zeros = marks.has_zeros || states.contains(&0);
                    marks.has_numbers = marks.has_numbers || states.contains(&1);
                    fill(column, count);
                    fields.rest = Some(&rest[count as usize * 2..]);
                } else if let Some(field) = fields.next() {
                    let state = self.marks.state(field)?;
                    if let Some(state) = state {
                        parser.saw_state(state, field);
                        fill(column, 1);
                    }
                    self.states.push(state.unwrap_or(0));
                } else {
                    fields.rest = None;
                }
            }
            self.canvas
                .add_states(parser.indent(y) + x as i64, y as i64, &self.states)
                .map_err(|limit| Fault::at(row, limit))?;
            x += self.states.len() as u64;
        }
        Ok(Extent { fields: x, ..extent })
    }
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
    // A leading zero on the first number says that this is one grid. Other programs read the same number.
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
