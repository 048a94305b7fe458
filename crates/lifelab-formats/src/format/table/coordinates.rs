//! Lists of cells under a header that says which column is which.

use std::io::Write;

use lifelab_model::{Pattern, Point, Rect, Space};
use num_bigint::BigInt;

use super::fields::{Separator, Value, bare, rows};
use crate::format::{
    CellList, Document, PairOrder, Syntax, WriteError,
    canvas::Canvas,
    codec::{Codec, Part, Reader},
    find::{Line, classify},
    life::{check_coordinates, list_cells},
    output::Output,
    parser::Parser,
    text::{Fault, after, coordinate, first_line, is_among, lines, quoted, trimmed},
};

pub(in crate::format) const COORDINATES: Codec = Codec {
    name: "coordinate list",
    endings: &["xy", "coordinates"],
    read: Reader::Layout(|found, parser| read(found.body, parser)),
    write: Some(|document, output, _| write(document, output)),
    holds: &[Part::States, Part::Marks, Part::Orientation],
    moves: |Document { snapshot, .. }| {
        // Only a negative number shows that a list counts from the centre of its grid.
        let is_negative = |bounds: Rect| bounds.corner.x.min(bounds.corner.y) < BigInt::ZERO;
        snapshot.space != Space::PLANE && !snapshot.pattern.bounding_box().is_some_and(is_negative)
    },
};

/// The most columns that a list has. A matrix whose columns are lettered has an X and a Y too.
pub(in crate::format) const MAX_COLUMNS: usize = 8;

/// What lists call the two coordinates, the state and the time of a cell.
pub(in crate::format) const AXES: [(&[&str], &[&str], PairOrder); 3] = [
    (&["x"], &["y"], PairOrder::Xy),
    (&["col", "column", "cols", "columns"], &["row", "rows"], PairOrder::RowColumn),
    (&["c"], &["r"], PairOrder::RowColumn),
];
pub(in crate::format) const STATES: &[&str] =
    &["state", "value", "alive", "live", "living", "is_alive", "isAlive", "is_live", "isLive"];
pub(in crate::format) const TIMES: &[&str] = &["generation", "gen", "step", "time", "t", "frame"];

/// The names in a header, which NumPy writes as a comment.
fn names(header: &str) -> Vec<&str> {
    let header = trimmed(header);
    let header = header.strip_prefix(['#', '%']).unwrap_or(header);
    let separator = b";\t,|"
        .iter()
        .find(|byte| header.as_bytes().contains(byte))
        .map_or(Separator::Blanks, |&byte| Separator::Each(byte));
    separator.split(header).map(bare).take(MAX_COLUMNS + 1).collect()
}

fn column(names: &[&str], known: &[&str]) -> Option<usize> {
    names.iter().position(|name| is_among(name, known))
}

/// The columns of x and y, and what the list calls them.
fn axes(names: &[&str]) -> Option<(usize, usize, PairOrder)> {
    let named = |&(x, y, order): &(&[&str], &[&str], _)| Some((column(names, x)?, column(names, y)?, order));
    AXES.iter().find_map(named).filter(|_| names.len() <= MAX_COLUMNS)
}

pub(in crate::format) fn is_coordinate_header(line: &str) -> bool {
    if line.len() > 200 || !line.contains(['y', 'Y', 'r', 'R']) {
        return false;
    }
    // Prose such as "the x and y of each cell" is no header.
    let names = names(line);
    axes(&names).is_some() && (line.contains([';', '\t', ',', '|', '"']) || names.len() <= 3)
}

fn read<'a>(text: &'a str, parser: &mut Parser<'a>) -> Result<Pattern, Fault> {
    let header = first_line(text);
    let names = names(header);
    let (x_column, y_column, order) = axes(&names).unwrap_or((0, 1, PairOrder::Xy));
    let state_column = column(&names, STATES);
    let time_column = column(&names, TIMES);
    let known = [Some(x_column), Some(y_column), state_column, time_column];
    if let Some((_, name)) =
        names.iter().enumerate().find(|&(index, name)| !name.is_empty() && !known.contains(&Some(index)))
    {
        parser.warn(header, format!("the column {} is ignored", quoted(name)));
        parser.note_unread(header);
    }
    if memchr::memchr3(b'#', b'!', b'%', &text.as_bytes()[header.len()..]).is_some() {
        lines(text)
            .skip(1)
            .filter(|line| classify(line) == Line::Comment)
            .for_each(|line| parser.comment_line(line));
    }

    let rows = rows(&text[header.len()..]);
    let separator = Separator::of(rows.clone().next().unwrap_or_default());
    let filled = |row| {
        separator
            .split(row)
            .take(MAX_COLUMNS + 2)
            .enumerate()
            .filter(|(_, field)| !field.is_empty())
            .last()
            .map_or(0, |(index, _)| index + 1)
    };
    // R gives the column of row names no heading.
    let named = rows.clone().next().is_some_and(|row| {
        let is_name = |field: &str| separator == Separator::Blanks || field.starts_with('"');
        filled(row) == names.len() + 1
            && separator.split(row).next().is_some_and(is_name)
            && rows.clone().zip(1..).take(3).all(|(row, number)| {
                separator
                    .split(row)
                    .next()
                    .is_some_and(|name| name.starts_with(['"', '[']) || name.parse() == Ok(number))
            })
    });
    let (mut list, mut fields) = (ListReader::new(parser), Vec::new());
    for row in rows {
        fields.clear();
        fields.extend(separator.split(row).skip(named.into()).take(MAX_COLUMNS + 1));
        if let Some(extra) = fields.iter().skip(names.len()).find(|field| !bare(field).is_empty()) {
            return Err(Fault::malformed(extra, "this row has more fields than the header has names"));
        } else if fields.iter().all(|field| bare(field).is_empty()) {
            continue;
        }
        let field = |index: usize| fields.get(index).copied().unwrap_or(&row[row.len()..]);
        if let Some(index) = time_column {
            list.note_time(names[index], field(index), parser)?;
        }
        for index in (0..names.len()).filter(|&index| state_column.is_none() && !known.contains(&Some(index)))
        {
            list.note_other(names[index], field(index));
        }
        list.add(field(x_column), field(y_column), state_column.map(field), parser)?;
    }
    list.check_others()?;
    Ok(list.finish(order, parser))
}

/// Collects the cells of a list.
pub(in crate::format) struct ListReader<'a> {
    canvas: Canvas,
    /// The least and the greatest x and y.
    least: (i64, i64),
    greatest: (i64, i64),
    time: Option<&'a str>,
    others: Vec<Other<'a>>,
}

/// A column that is not understood, in a list with no states.
struct Other<'a> {
    name: &'a str,
    /// How many of its values say no, how many yes, and how many something else.
    answers: [usize; 3],
}

impl<'a> ListReader<'a> {
    pub fn new(parser: &Parser) -> Self {
        Self {
            canvas: parser.canvas(),
            least: (i64::MAX, i64::MAX),
            greatest: (i64::MIN, i64::MIN),
            time: None,
            others: Vec::new(),
        }
    }

    /// Notes the time of a cell, which is given under this name.
    pub fn note_time(&mut self, name: &'a str, now: &'a str, parser: &mut Parser<'a>) -> Result<(), Fault> {
        match self.time.replace(now) {
            Some(time) if time != now => {
                return Err(Fault::malformed(
                    now,
                    "the list holds more than one generation; keep the rows of one",
                ));
            }
            None if after(name, "gen").is_some() => parser.set_generation(bare(now)),
            None => parser.note_unread(name),
            Some(_) => {}
        }
        Ok(())
    }

    /// Notes a value that is not understood, of a cell that has no state.
    pub fn note_other(&mut self, name: &'a str, value: &str) {
        let is = |words: [&str; 6]| is_among(bare(value), &words);
        let answers =
            [["0", "false", "no", "off", "dead", "0.0"], ["1", "true", "yes", "on", "alive", "1.0"]];
        let answer = answers.into_iter().position(is).unwrap_or(2);
        if !self.others.iter().any(|other| other.name == name) && self.others.len() < MAX_COLUMNS {
            self.others.push(Other { name, answers: [0; 3] });
        }
        self.others
            .iter_mut()
            .filter(|other| other.name == name)
            .for_each(|other| other.answers[answer] += 1);
    }

    /// Refuses a column that sorts the cells into two kinds, since one of those may be the dead.
    pub fn check_others(&self) -> Result<(), Fault> {
        // Two rows that are numbered 0 and 1 show nothing.
        let sorts = |other: &&Other| matches!(other.answers, [no, yes, 0] if no.min(yes) > 0 && no + yes > 2);
        self.others.iter().find(sorts).map_or(Ok(()), |Other { name, .. }| {
            let message = format!(
                "it is unclear whether {} says which cells are alive; call it \"alive\" if 1 or true means that, or delete it",
                quoted(name)
            );
            Err(Fault::malformed(name, message))
        })
    }

    /// Adds the cell in these fields. Without a state it is live.
    #[inline]
    pub fn add(
        &mut self,
        x: &'a str,
        y: &'a str,
        state: Option<&'a str>,
        parser: &mut Parser<'a>,
    ) -> Result<(), Fault> {
        let (place, x, y) = (if x.as_ptr() < y.as_ptr() { x } else { y }, whole(x)?, whole(y)?);
        let value = state.map_or(Ok(Some(1)), Value::state)?.unwrap_or(0);
        if state.is_some() && ![0, value].contains(&self.canvas.state(x, y)) {
            return Err(Fault::malformed(
                place,
                format!("the cell ({x}, {y}) is listed twice, in different states"),
            ));
        }
        parser.saw_state(value, state.unwrap_or(place));
        self.least = (self.least.0.min(x), self.least.1.min(y));
        self.greatest = (self.greatest.0.max(x), self.greatest.1.max(y));
        self.canvas.add_run(x, y, 1, value).map_err(|limit| Fault::at(place, limit))
    }

    pub fn finish(self, order: PairOrder, parser: &mut Parser) -> Pattern {
        let ((left, top), (right, bottom)) = (self.least, self.greatest);
        let extent = match left <= right {
            true => Rect::new(Point::new(left, top), right.abs_diff(left) + 1, bottom.abs_diff(top) + 1),
            false => Rect::new(Point::default(), 0u8, 0u8),
        };
        parser.document.list =
            Some(CellList { order, extent, size: None, count_from: parser.options.count_from });
        self.canvas.finish()
    }
}

/// A coordinate, which may be written as a floating-point number as long as that is exact.
pub(super) fn whole(field: &str) -> Result<i64, Fault> {
    coordinate(bare(field)).or_else(|fault| match Value::of(field) {
        Value::Number(number)
            if number.fract() == 0.0
                && number.abs() < 9e15
                && !is_grouped(bare(field))
                && field.contains(|digit: char| digit.is_ascii_digit()) =>
        {
            Ok(number as i64)
        }
        _ => Err(fault),
    })
}

/// Whether `number` may have a mark between its thousands, as 12,000 and 12.000 do.
fn is_grouped(number: &str) -> bool {
    number
        .strip_suffix("000")
        .and_then(|rest| rest.strip_suffix([',', '.']))
        .is_some_and(|rest| rest.trim_start_matches('-') != "0")
}

fn write(Document { snapshot, .. }: &Document, output: &mut Output) -> Result<(), WriteError> {
    check_coordinates(&snapshot.pattern, Syntax::Coordinates)?;
    let with_state = snapshot.rule.states() > 2;
    writeln!(output, "x,y{}", if with_state { ",state" } else { "" })?;
    Ok(list_cells(&snapshot.pattern, b',', with_state, output)?)
}
