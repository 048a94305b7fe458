//! Lists of cells under a header that says which column is which.

use std::io::Write;

use lifelab_model::{Pattern, Point, Rect, Space};
use num_bigint::BigInt;

use super::fields::{Separator, Value, bare, comments, rows};
use crate::format::{
    CellList, Codec, Document, Output, PairOrder, Parser, Part, Problem, Reader, Result, Syntax, WriteError,
    life::{check_coordinates, list_cells},
    text::{after, coordinate, first_line, is_among, is_digit, quoted, trimmed},
};

pub(in crate::format) const COORDINATES: Codec = Codec {
    name: "coordinate list",
    endings: &["xy", "coordinates"],
    read: Reader::Layout(|found, parser| read(found.body, parser)),
    write: Some(write),
    holds: &[Part::States, Part::Marks],
    moves: |Document { snapshot, .. }| {
        // Only a negative number shows that a list counts from the centre of its grid.
        let is_negative = |bounds: Rect| bounds.corner.x.min(bounds.corner.y) < BigInt::ZERO;
        snapshot.space != Space::PLANE && !snapshot.pattern.bounding_box().is_some_and(is_negative)
    },
};

/// The most columns that a list has. A matrix whose columns are lettered has an X and a Y too.
pub(in crate::format) const MAX_COLUMNS: usize = 8;

/// What lists call the two coordinates, the state and the time of a cell.
const AXES: [(&str, &str, PairOrder); 3] = [
    ("x", "y", PairOrder::Xy),
    ("col column cols columns", "row rows", PairOrder::RowColumn),
    ("c", "r", PairOrder::RowColumn),
];
pub(in crate::format) const STATES: &str = "state value alive live living is_alive isAlive is_live isLive";
const TIMES: &str = "generation gen step time t frame";

/// The columns of x and y, and the order that their names imply. `find` looks for a column with one of some names.
pub(in crate::format) fn axes<T>(find: impl Fn(&str) -> Option<T>) -> Option<(T, T, PairOrder)> {
    AXES.iter().find_map(|&(x, y, order)| Some((find(x)?, find(y)?, order)))
}

/// What each column of a list holds.
#[derive(Default)]
pub(in crate::format) struct Columns<'a> {
    pub names: Vec<&'a str>,
    order: PairOrder,
    x: usize,
    y: usize,
    state: Option<usize>,
    time: Option<usize>,
}

impl<'a> Columns<'a> {
    /// The columns with these names, if two of them are coordinates.
    pub fn named(names: Vec<&'a str>) -> Option<Self> {
        let find = |known: &str| names.iter().position(|name| is_among(name, known));
        let ((x, y, order), state, time) = (axes(find)?, find(STATES), find(TIMES));
        Some(Self { names, order, x, y, state, time })
    }

    /// Two columns in this order.
    pub fn pair(order: PairOrder) -> Self {
        let (x, y) = if order == PairOrder::Xy { (0, 1) } else { (1, 0) };
        Self { order, x, y, ..Self::default() }
    }

    /// The columns under a header, which NumPy writes as a comment.
    fn under(header: &'a str) -> Option<Self> {
        let header = trimmed(header);
        let header = header.strip_prefix(['#', '%']).unwrap_or(header);
        let separator = Separator::delimiters(header).next().unwrap_or(Separator::Blanks);
        let names = Vec::from_iter(separator.split(header).map(bare).take(MAX_COLUMNS + 1));
        Self::named(names).filter(|columns| columns.names.len() <= MAX_COLUMNS)
    }

    /// Whether a column is not understood.
    fn is_other(&self, index: usize) -> bool {
        ![Some(self.x), Some(self.y), self.state, self.time].contains(&Some(index))
    }

    /// The names of the columns that are not understood.
    pub fn ignored(&self) -> impl Iterator<Item = &'a str> {
        let others = (0..self.names.len()).filter(|&index| self.is_other(index));
        others.map(|index| self.names[index]).filter(|name| !name.is_empty())
    }
}

pub(in crate::format) fn is_coordinate_header(line: &str) -> bool {
    // Prose such as "the x and y of each cell" is no header.
    let is_table = |columns: Columns| line.contains([';', '\t', ',', '|', '"']) || columns.names.len() <= 3;
    line.len() <= 200 && line.contains(['y', 'Y', 'r', 'R']) && Columns::under(line).is_some_and(is_table)
}

fn read<'a>(text: &'a str, parser: &mut Parser<'a>) -> Result<Pattern> {
    let (header, body) = text.split_at(first_line(text).len());
    let columns = Columns::under(header).ok_or(Problem::Unrecognised)?;
    if let Some(name) = columns.ignored().next() {
        parser.warn(header, format!("the column {} is ignored", quoted(name)));
        parser.note_unread(header);
    }
    comments(body).for_each(|line| parser.comment_line(line));

    let (count, first) = (columns.names.len(), rows(body).next().unwrap_or_default());
    let separator = Separator::of(first);
    // R gives the column of row names no heading.
    let mut fields = Vec::from_iter(separator.split(first).take(MAX_COLUMNS + 2));
    let is_name = |(name, number): (&str, i32)| name.starts_with(['"', '[']) || name.parse() == Ok(number);
    let has_row_names = fields.iter().rposition(|field| !field.is_empty()) == Some(count)
        && (separator == Separator::Blanks || fields[0].starts_with('"'))
        && rows(body).map(|row| separator.first(row)).zip(1..=3).all(is_name);
    let mut list = ListReader::new(columns);
    for row in rows(body) {
        fields.clear();
        fields.extend(separator.split(row).skip(has_row_names.into()).take(MAX_COLUMNS + 1));
        if let Some(extra) = fields.iter().skip(count).find(|field| !bare(field).is_empty()) {
            bail!(extra, "this row has more fields than the header has names");
        } else if fields.iter().any(|field| !bare(field).is_empty()) {
            list.add(|index| fields.get(index).copied().unwrap_or(&row[row.len()..]), parser)?;
        }
    }
    list.finish(parser)
}

/// Collects the cells of a list.
#[derive(Default)]
pub(in crate::format) struct ListReader<'a> {
    pub columns: Columns<'a>,
    /// The left, top, right and bottom of the listed cells.
    bounds: Option<[i64; 4]>,
    time: Option<&'a str>,
    /// The columns that are not understood, and how many of their values say no, yes, and something else.
    others: Vec<(&'a str, [usize; 3])>,
}

impl<'a> ListReader<'a> {
    pub fn new(columns: Columns<'a>) -> Self {
        Self { columns, ..Self::default() }
    }

    /// Adds the cell in a row, where `field` gives the value in each column. Without a state it is live.
    #[inline]
    pub fn add(&mut self, field: impl Fn(usize) -> &'a str, parser: &mut Parser<'a>) -> Result<()> {
        let Columns { x, y, state, time, .. } = self.columns;
        if let Some((name, now)) = time.map(|index| (self.columns.names[index], field(index))) {
            match self.time.replace(now) {
                Some(time) if time == now => {}
                Some(_) => bail!(now, "the list holds more than one generation; keep only the rows of one"),
                None if after(name, "gen").is_some() => parser.set_generation(bare(now)),
                None => parser.note_unread(name),
            }
        }
        for index in (0..self.columns.names.len()).filter(|_| state.is_none()) {
            if self.columns.is_other(index) {
                self.note_other(self.columns.names[index], field(index));
            }
        }
        let (place, x, y, state) = (field(x.min(y)), whole(field(x))?, whole(field(y))?, state.map(&field));
        let value = state.map_or(Ok(Some(1)), Value::state)?.unwrap_or(0);
        if state.is_some() && ![0, value].contains(&parser.canvas.state(x, y)) {
            bail!(place, "the cell ({x}, {y}) is listed twice, in different states");
        }
        let [left, top, right, bottom] = self.bounds.unwrap_or([x, y, x, y]);
        self.bounds = Some([left.min(x), top.min(y), right.max(x), bottom.max(y)]);
        parser.add_run(x, y, 1, value, state.unwrap_or(place))
    }

    /// Notes a value that is not understood, of a cell that has no state.
    pub fn note_other(&mut self, name: &'a str, value: &str) {
        let answers = ["0 false no off dead 0.0", "1 true yes on alive 1.0"];
        let answer = answers.iter().position(|known| is_among(bare(value), known)).unwrap_or(2);
        if let Some((_, counts)) = self.others.iter_mut().find(|(other, _)| *other == name) {
            counts[answer] += 1;
        } else if self.others.len() < MAX_COLUMNS {
            self.others.push((name, std::array::from_fn(|index| (index == answer).into())));
        }
    }

    /// The cells. A column of yes and no that is not understood is an error, since it may mark dead cells.
    pub fn finish(self, parser: &mut Parser) -> Result<Pattern> {
        for (name, [no, yes, other]) in self.others {
            // Two rows that are numbered 0 and 1 show nothing.
            if other == 0 && no.min(yes) > 0 && no + yes > 2 {
                let advice = "if it does, rename it to \"alive\", and otherwise delete it";
                bail!(name, "it is unclear whether {} says which cells are alive; {advice}", quoted(name));
            }
        }
        let [left, top, right, bottom] = self.bounds.unwrap_or([0, 0, -1, -1]);
        let extent = Rect::new(Point::new(left, top), left.abs_diff(right + 1), top.abs_diff(bottom + 1));
        let (order, count_from) = (self.columns.order, parser.options.count_from);
        parser.document.list = Some(CellList { order, extent, size: None, count_from });
        Ok(parser.canvas.finish())
    }
}

/// A coordinate, which may be written as a floating-point number as long as that is exact.
pub(super) fn whole(field: &str) -> Result<i64> {
    let text = bare(field);
    let is_whole = |number: f64| number.fract() == 0.0 && number.abs() < 9e15 && text.contains(is_digit);
    coordinate(text).or_else(|error| match Value::of(field) {
        Value::Number(number) if is_whole(number) && !is_grouped(text) => Ok(number as i64),
        _ => Err(error),
    })
}

/// Whether `number` may have a mark between its thousands, as 12,000 and 12.000 do.
fn is_grouped(number: &str) -> bool {
    let thousands = number.strip_suffix(",000").or(number.strip_suffix(".000"));
    thousands.is_some_and(|thousands| thousands.trim_start_matches('-') != "0")
}

fn write(Document { snapshot, .. }: &Document, output: &mut Output) -> Result<(), WriteError> {
    check_coordinates(&snapshot.pattern, Syntax::Coordinates)?;
    let with_state = snapshot.rule.states() > 2;
    writeln!(output, "x,y{}", if with_state { ",state" } else { "" })?;
    Ok(list_cells(&snapshot.pattern, b',', with_state, output)?)
}
