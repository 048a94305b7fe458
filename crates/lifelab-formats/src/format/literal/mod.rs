//! Cells in brackets, as JSON holds them and as programs write or print them.

mod context;
mod find;
mod shape;
mod syntax;

pub(super) use find::first;

use lifelab_model::Pattern;

use self::{
    context::Context,
    shape::{Shape, axes, flat_rows},
    syntax::{Item, items},
};
use super::{
    Found, Parser, Result, marks,
    table::{self, Columns, ListReader, Marks, pairs},
    text::quoted,
};

pub(super) fn read<'a>(found: &Found<'a>, parser: &mut Parser<'a>) -> Result<Pattern> {
    let (body, mut context) = (found.body, Context::of(found, parser)?);
    let pattern = match Shape::of(body, false) {
        Shape::Flat => read_flat(body, &context, parser),
        Shape::Rows => read_rows(body, &context, parser),
        Shape::Strings => read_grid(items(body).map(|row| (row.value, characters(row.text()))), true, parser),
        Shape::Columns => read_columns(body, &mut context, parser),
        Shape::Points | Shape::Other => read_points(body, parser),
    }?;
    let size = context.sides.width.zip(context.sides.height);
    if size.zip(parser.frame).is_some_and(|(declared, drawn)| declared != drawn) {
        parser.warn(body, "the size beside this matrix does not match it, and is ignored");
    }
    parser.document.list.iter_mut().for_each(|list| list.size = size);
    Ok(pattern)
}

fn cells(row: &str) -> impl Iterator<Item = &str> + Clone {
    items(row).map(|cell| cell.text())
}

fn read_flat<'a>(body: &'a str, context: &Context, parser: &mut Parser<'a>) -> Result<Pattern> {
    if !context.sides.is_given() {
        return read_table(flat_rows(body).map(|row| (row, cells(row))), false, context, parser);
    }
    let count = items(body).count() as u64;
    let Some((width, height)) = context.sides.filled_by(count) else {
        bail!(body, "this list has {count} cells, which do not fill a board of the size given beside it");
    };
    // R fills a matrix column by column.
    let by_columns = context.item.is_some_and(|item| item.callee == "c") && !context.sides.by_rows;
    let mut painter = Painter::new(cells(body));
    for (at, cell) in (0..).zip(cells(body)) {
        let (x, y) = if by_columns { (at / height, at % height) } else { (at % width, at / width) };
        painter.paint(cell, x, y, parser)?;
    }
    parser.frame = Some((width, height));
    painter.finish(parser)
}

fn read_rows<'a>(body: &'a str, context: &Context, parser: &mut Parser<'a>) -> Result<Pattern> {
    if let Some(stray) = items(body).find(|row| row.inside().is_none() || row.key.is_some()) {
        bail!(stray.value, "expected a row in brackets, but found {}", quoted(stray.value));
    }
    let is_tuple = items(body).take(1).any(|row| row.value.starts_with('(') && row.callee != "c");
    let rows = items(body).filter_map(|row| Some((row.value, cells(row.inside()?))));
    read_table(rows, is_tuple, context, parser)
}

/// Reads rows, each with its place, as pairs or as a matrix. Rows of two are pairs if each `is_tuple`.
fn read_table<'a, Row: Iterator<Item = &'a str> + Clone>(
    rows: impl Iterator<Item = (&'a str, Row)> + Clone,
    is_tuple: bool,
    context: &Context,
    parser: &mut Parser<'a>,
) -> Result<Pattern> {
    let pairs = rows.clone().map(|(_, cells)| pairs::of(cells));
    let is_list = is_tuple || context.item.is_some_and(|item| item.has_key(find::LISTS));
    if pairs.clone().all(|pair| pair.is_some())
        && let Some(pattern) = pairs::read(pairs.flatten(), is_list, parser)?
    {
        return Ok(pattern);
    }
    let first_row = rows.clone().next().map_or("", |(place, _)| place);
    let pattern = read_grid(rows, false, parser)?;
    if !context.sides.is_given() {
        table::check_cells(first_row, &pattern, false, parser)?;
    }
    Ok(pattern)
}

fn characters(row: &str) -> impl Iterator<Item = &str> + Clone {
    row.split_inclusive(|_| true)
}

/// Reads rows, each with its place. They must be equally long unless they `may_be_ragged`.
fn read_grid<'a, Row: Iterator<Item = &'a str> + Clone>(
    rows: impl Iterator<Item = (&'a str, Row)> + Clone,
    may_be_ragged: bool,
    parser: &mut Parser<'a>,
) -> Result<Pattern> {
    let mut painter = Painter::new(rows.clone().flat_map(|(_, row)| row));
    for (y, (place, row)) in (0..).zip(rows) {
        let length =
            (0..).zip(row).try_fold(0, |_, (x, cell)| painter.paint(cell, x, y, parser).map(|()| x + 1))?;
        let (width, _) = parser.frame.unwrap_or((length, 0));
        if length != width && !may_be_ragged {
            return table::uneven(place, length, width);
        }
        parser.frame = Some((width.max(length), y + 1));
    }
    painter.finish(parser)
}

/// Draws cells that are numbers or marks.
#[derive(Default)]
struct Painter<'a> {
    /// The live mark, if there are only two and they are not 0 and 1.
    live: Option<char>,
    marks: Marks<'a>,
}

impl<'a> Painter<'a> {
    fn new(cells: impl Iterator<Item = &'a str>) -> Self {
        let mut seen = Vec::new();
        for mark in cells.map(|cell| if cell.is_empty() { Some(' ') } else { cell.parse().ok() }) {
            if mark.is_none() || !seen.contains(&mark) {
                seen.push(mark);
            }
            if seen.len() > 2 || (seen.contains(&Some('0')) && seen.contains(&Some('1'))) {
                return Self::default();
            }
        }
        let live = match seen[..] {
            [Some(one), Some(other)] => marks::live_of([one, other]),
            [Some('T' | 'F')] => Some('T'),
            _ => None,
        };
        Self { live, marks: Marks::default() }
    }

    fn paint(&mut self, cell: &'a str, x: u64, y: u64, parser: &mut Parser<'a>) -> Result<()> {
        let state = match self.live {
            Some(live) => u8::from(cell.starts_with(live)),
            None => self.marks.state(cell)?.unwrap_or(0),
        };
        if state == 0 {
            Ok(())
        } else {
            parser.add_run(parser.indent(y) + x as i64, y as i64, 1, state, cell)
        }
    }

    fn finish(self, parser: &mut Parser) -> Result<Pattern> {
        let pattern = parser.canvas.finish();
        self.marks.check(&pattern).map(|()| pattern)
    }
}

/// Reads a list of objects such as `{"x": 1, "y": 0}`.
fn read_points<'a>(body: &'a str, parser: &mut Parser<'a>) -> Result<Pattern> {
    let (mut list, mut entries) = (ListReader::default(), Vec::new());
    for point in items(body) {
        entries.clear();
        entries.extend(items(point.inside().unwrap_or_default()).take(table::MAX_COLUMNS));
        let names = entries.iter().map(|entry| entry.key.unwrap_or(entry.value));
        if entries.is_empty() || !names.clone().eq(list.columns.names.iter().copied()) {
            let Some(columns) = Columns::named(names.collect()) else {
                bail!(point.value, "this cell does not give both of its coordinates");
            };
            columns.ignored().for_each(|key| parser.ignore(key));
            list.columns = columns;
        }
        list.add(|index| entries[index].text(), parser)?;
    }
    list.finish(parser)
}

/// Reads an object such as `{"x": [1, 0], "y": [0, 1]}`.
fn read_columns<'a>(body: &'a str, context: &mut Context<'a>, parser: &mut Parser<'a>) -> Result<Pattern> {
    let entries: Vec<Item> = items(body).take(1000).collect();
    let Some((x, y, _)) = axes(&entries) else { bail!(body, "expected lists of x and y") };
    let state = entries.iter().find(|entry| entry.has_key(table::STATES) && entry.inside().is_some());
    let columns = [x, y].into_iter().chain(state.copied());
    let names = Vec::from_iter(columns.clone().filter_map(|column| column.key));
    let others = entries.iter().copied().filter(|entry| entry.key.is_none_or(|key| !names.contains(&key)));
    context.note(others.clone(), parser)?;
    let values = |column: Item<'a>| cells(column.inside().unwrap_or_default());
    if let Some(column) = columns.clone().find(|&column| values(column).count() != values(x).count()) {
        bail!(column.value, "the lists of coordinates are not equally long");
    }
    let mut list = ListReader::new(Columns::named(names.clone()).unwrap_or_default());
    for other in others.filter(|_| state.is_none()) {
        values(other).for_each(|value| list.note_other(other.key.unwrap_or_default(), value));
    }
    let mut states = state.into_iter().copied().flat_map(values);
    for row in values(x).zip(values(y)).map(|(x, y)| [x, y, states.next().unwrap_or_default()]) {
        list.add(|index| row[index], parser)?;
    }
    list.finish(parser)
}
