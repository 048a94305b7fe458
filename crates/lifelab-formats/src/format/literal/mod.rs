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
    PairOrder,
    canvas::Canvas,
    find::Found,
    marks,
    parser::Parser,
    table::{self, ListReader, Marks, pairs},
    text::{Fault, quoted},
};

pub(super) fn read<'a>(found: &Found<'a>, parser: &mut Parser<'a>) -> Result<Pattern, Fault> {
    let (body, mut context) = (found.body, Context::of(found, parser)?);
    let pattern = match Shape::of(body, false) {
        Shape::Flat => read_flat(body, &context, parser),
        Shape::Rows => read_rows(body, &context, parser),
        Shape::Strings => read_strings(body, parser),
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

fn read_flat<'a>(body: &'a str, context: &Context, parser: &mut Parser<'a>) -> Result<Pattern, Fault> {
    if !context.sides.is_given() {
        return read_table(flat_rows(body).map(|row| (row, cells(row))), false, context, parser);
    }
    let count = items(body).count() as u64;
    let (width, height) = context.sides.filled_by(count).ok_or_else(|| {
        Fault::malformed(
            body,
            format!(
                "this list has {count} cells, which do not fill a board of the size that is given beside it"
            ),
        )
    })?;
    // R fills a matrix column by column.
    let by_columns = context.item.is_some_and(|item| item.callee == "c") && !context.sides.by_rows;
    let mut painter = Painter::new(cells(body), parser);
    for (index, cell) in (0..).zip(cells(body)) {
        let (x, y) =
            if by_columns { (index / height, index % height) } else { (index % width, index / width) };
        painter.paint(cell, x, y, parser)?;
    }
    parser.frame = Some((width, height));
    painter.finish()
}

fn read_rows<'a>(body: &'a str, context: &Context, parser: &mut Parser<'a>) -> Result<Pattern, Fault> {
    if let Some(stray) = items(body).find(|row| row.inside().is_none() || row.key.is_some()) {
        return Err(Fault::malformed(
            stray.value,
            format!("expected a row in brackets, but found {}", quoted(stray.value)),
        ));
    }
    let is_tuple = items(body).take(1).any(|row| row.value.starts_with('(') && row.callee != "c");
    read_table(
        items(body).filter_map(|row| Some((row.value, cells(row.inside()?)))),
        is_tuple,
        context,
        parser,
    )
}

/// Reads rows, each with its place, as pairs or as a matrix. Rows of two are pairs if each `is_tuple`.
fn read_table<'a, Row: Iterator<Item = &'a str> + Clone>(
    rows: impl Iterator<Item = (&'a str, Row)> + Clone,
    is_tuple: bool,
    context: &Context,
    parser: &mut Parser<'a>,
) -> Result<Pattern, Fault> {
    let pair = |(_, cells): (&'a str, Row)| pairs::of(cells);
    if rows.clone().all(|row| pair(row).is_some()) {
        let is_listed = is_tuple || context.item.is_some_and(|item| item.has_key(&find::LISTS));
        let listed = rows.clone().filter_map(pair);
        if is_listed || pairs::are_pairs(listed.clone(), parser) {
            return pairs::read(listed, parser);
        }
    }
    let (first_row, pattern) = (rows.clone().next().map_or("", |(place, _)| place), read_grid(rows, parser)?);
    if !context.sides.is_given() {
        table::check_cells(first_row, &pattern, parser)?;
    }
    Ok(pattern)
}

fn read_strings<'a>(body: &'a str, parser: &mut Parser<'a>) -> Result<Pattern, Fault> {
    let marks = |row: &'a str| row.char_indices().map(|(at, mark)| &row[at..at + mark.len_utf8()]);
    let rows = items(body).map(|row| marks(row.text()));
    let (mut painter, mut size) = (Painter::new(rows.clone().flatten(), parser), (0, 0));
    for (y, row) in (0..).zip(rows) {
        for (x, cell) in (0..).zip(row) {
            painter.paint(cell, x, y, parser)?;
            size.0 = size.0.max(x + 1);
        }
        size.1 = y + 1;
    }
    parser.frame = Some(size);
    painter.finish()
}

/// Reads rows of equal length, each with its place.
fn read_grid<'a, Row: Iterator<Item = &'a str> + Clone>(
    rows: impl Iterator<Item = (&'a str, Row)> + Clone,
    parser: &mut Parser<'a>,
) -> Result<Pattern, Fault> {
    let (mut painter, mut size) = (Painter::new(rows.clone().flat_map(|(_, row)| row), parser), None);
    for (y, (place, row)) in (0..).zip(rows) {
        let length =
            (0..).zip(row).try_fold(0, |_, (x, cell)| painter.paint(cell, x, y, parser).map(|()| x + 1))?;
        let (width, _) = size.unwrap_or((length, 0));
        if length != width {
            return Err(table::uneven(place, length, width));
        }
        size = Some((width, y + 1));
    }
    parser.frame = size;
    painter.finish()
}

/// Draws cells that are numbers or marks.
struct Painter<'a> {
    canvas: Canvas,
    /// The live mark, if there are only two and they are not 0 and 1.
    live: Option<char>,
    marks: Marks<'a>,
}

impl<'a> Painter<'a> {
    fn new(cells: impl Iterator<Item = &'a str>, parser: &Parser) -> Self {
        let mut seen = Vec::new();
        for cell in cells {
            let mark = if cell.is_empty() { Ok(' ') } else { cell.parse() };
            match mark {
                Ok(mark) if seen.contains(&Some(mark)) => continue,
                mark => seen.push(mark.ok()),
            }
            if seen.len() > 2 || matches!(seen[..], [Some('0'), Some('1')] | [Some('1'), Some('0')]) {
                seen.clear();
                break;
            }
        }
        let live = match seen[..] {
            [Some(one), Some(other)] => marks::live_of([one, other]),
            [Some('T' | 'F')] => Some('T'),
            _ => None,
        };
        Self { canvas: parser.canvas(), live, marks: Marks::default() }
    }

    fn paint(&mut self, cell: &'a str, x: u64, y: u64, parser: &mut Parser<'a>) -> Result<(), Fault> {
        let state = match self.live {
            Some(live) => u8::from(cell.starts_with(live)),
            None => self.marks.state(cell)?.unwrap_or(0),
        };
        if state == 0 {
            return Ok(());
        }
        parser.saw_state(state, cell);
        self.canvas
            .add_run(parser.indent(y) + x as i64, y as i64, 1, state)
            .map_err(|limit| Fault::at(cell, limit))
    }

    fn finish(self) -> Result<Pattern, Fault> {
        let pattern = self.canvas.finish();
        self.marks.check(&pattern).map(|()| pattern)
    }
}

fn read_points<'a>(body: &'a str, parser: &mut Parser<'a>) -> Result<Pattern, Fault> {
    let (mut list, mut order, mut entries) = (ListReader::new(parser), PairOrder::Xy, Vec::new());
    for point in items(body) {
        entries.clear();
        entries.extend(items(point.inside().unwrap_or_default()).take(table::MAX_COLUMNS));
        let (x, y, own_order) = axes(&entries).ok_or_else(|| {
            Fault::malformed(point.value, "this cell does not give both of its coordinates")
        })?;
        let state = entries.iter().find(|entry| entry.has_key(table::STATES));
        let is_known =
            |entry: &&Item| [Some(&x), Some(&y), state].iter().flatten().any(|known| known.key == entry.key);
        for entry in entries.iter().filter(|entry| !is_known(entry)) {
            let key = entry.key.unwrap_or(entry.value);
            if entry.has_key(table::TIMES) {
                list.note_time(key, entry.text(), parser)?;
            } else {
                if state.is_none() {
                    list.note_other(key, entry.text());
                }
                parser.warn_sparingly(key, format!("{} is ignored", quoted(key)));
                parser.note_unread(key);
            }
        }
        list.add(x.text(), y.text(), state.map(Item::text), parser)?;
        order = own_order;
    }
    list.check_others()?;
    Ok(list.finish(order, parser))
}

fn read_columns<'a>(
    body: &'a str,
    context: &mut Context<'a>,
    parser: &mut Parser<'a>,
) -> Result<Pattern, Fault> {
    let entries: Vec<Item> = items(body).take(1000).collect();
    let (x, y, order) = axes(&entries).ok_or_else(|| Fault::malformed(body, "expected lists of x and y"))?;
    let state =
        entries.iter().copied().find(|entry| entry.has_key(table::STATES) && entry.inside().is_some());
    let columns = [Some(x), Some(y), state];
    context.note(
        entries
            .iter()
            .copied()
            .filter(|entry| columns.iter().flatten().all(|column| column.key != entry.key)),
        parser,
    )?;
    let values = |column: Item<'a>| cells(column.inside().unwrap_or_default());
    if let Some(column) =
        columns.iter().flatten().find(|&&column| values(column).count() != values(x).count())
    {
        return Err(Fault::malformed(column.value, "the lists of coordinates are not equally long"));
    }
    let (mut list, mut states) = (ListReader::new(parser), state.into_iter().flat_map(values));
    for other in entries.iter().filter(|entry| state.is_none() && ![x.key, y.key].contains(&entry.key)) {
        values(*other).for_each(|value| list.note_other(other.key.unwrap_or_default(), value));
    }
    list.check_others()?;
    values(x).zip(values(y)).try_for_each(|(x, y)| list.add(x, y, states.next(), parser))?;
    Ok(list.finish(order, parser))
}
