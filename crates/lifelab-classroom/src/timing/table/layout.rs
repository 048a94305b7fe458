//! Finding the methods, sizes and times among a table's columns.

use hashbrown::HashSet;

use super::{
    MOST_METHODS, MOST_SIZES, Note, TableError, TableOptions, Unit,
    columns::{Column, Table},
    headings::{Heading, Role, are_numbered},
    numbers::{counts_up, is_missing, quantity},
};
use crate::timing::{Size, Timings};

/// A table's columns, sorted by what they hold.
#[derive(Default)]
struct Columns {
    labels: Vec<Column>,
    numbers: Vec<Column>,
    size: Option<Column>,
    height: Option<Column>,
    unit: Option<Column>,
    unused: Vec<Column>,
}

/// Where the name of the method that took a time is found.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Methods {
    Rows,
    Columns,
}

pub(super) fn timings(
    Table { columns, lines, mut notes }: Table,
    name: &str,
    options: &TableOptions,
) -> Result<(Timings, Vec<Note>), TableError> {
    let mut columns = Columns::sort(columns, options.column.as_deref())?;
    let labels: Vec<String> = (0..lines.len()).map(|row| columns.label(row)).collect();
    let methods = columns.find_methods(&labels)?;
    // R's replicate() turns what system.time() gives into rows.
    let is_system_time = labels.iter().any(|label| Heading::new(label).role == Role::ProcessorTime)
        && labels.iter().any(|label| label == "elapsed");
    let is_microbenchmark = matches!((&columns.labels[..], &columns.numbers[..]),
        ([label], [time]) if label.heading.text == "expr" && time.heading.text == "time");
    let usual_unit =
        options.unit.unwrap_or(if is_microbenchmark { Unit::Nanoseconds } else { Unit::Seconds });

    let mut timings = Timings { size_name: columns.size_name(), cases: Vec::new() };
    let (mut names, mut is_unit_assumed) = (HashSet::new(), false);
    let column_names = columns.names(name);
    for (row, &line) in
        lines.iter().enumerate().filter(|&(row, _)| !is_system_time || labels[row] == "elapsed")
    {
        let label = Heading::new(&labels[row]);
        let row_name = match () {
            () if is_system_time || columns.labels.is_empty() && lines.len() == 1 => name.to_owned(),
            () if columns.labels.is_empty() => format!("row {}", row + 1),
            () => label.name,
        };
        for (column, column_name) in columns.numbers.iter().zip(&column_names) {
            let field = &column.fields[row];
            if is_missing(field) {
                continue;
            }
            let (value, unit) = quantity(field)
                .filter(|(value, _)| (0.0..1e30).contains(value))
                .ok_or_else(|| TableError::Field { line, text: field.clone(), what: "time" })?;
            let beside = || Unit::named(&columns.unit.as_ref()?.fields[row]);
            let unit = unit.or_else(beside).or(column.heading.unit).or(label.unit);
            is_unit_assumed |= unit.is_none();
            let method = if methods == Methods::Rows { &row_name } else { column_name };
            if method.is_empty() {
                return Err(TableError::Missing { line, what: "method" });
            }
            timings.record(
                columns.size(row, line)?.as_ref(),
                method,
                unit.unwrap_or(usual_unit).to_seconds(value),
            );
            names.get_or_insert_with(method, String::clone);
            if names.len() > MOST_METHODS || timings.cases.len() > MOST_SIZES {
                return Err(TableError::TooLarge);
            }
        }
    }
    if timings.cases.is_empty() {
        return Err(TableError::NoTimes);
    }
    if methods == Methods::Columns {
        // Speed-ups are over the first column, even if its first time is missing.
        for case in &mut timings.cases {
            case.samples.sort_by_key(|sample| column_names.iter().position(|name| *name == sample.method));
        }
    }
    notes.extend(near_namesakes(&timings.methods()));
    if methods == Methods::Rows && columns.labels.is_empty() {
        notes.push("there are more columns than rows, so each row is read as a method".to_owned());
    }
    let varying = columns.unused.iter().filter(|column| !column.is_constant());
    notes.extend(varying.map(|column| format!("the column \"{}\" is not used", column.heading.text)));
    let unit = (is_unit_assumed && options.unit.is_none()).then_some(Note::AssumedUnit(usual_unit));
    Ok((timings, notes.into_iter().map(Note::Layout).chain(unit).collect()))
}

/// A note on each name that looks like an earlier one typed in another way.
fn near_namesakes(methods: &[&str]) -> Vec<String> {
    let plain = |name: &str| name.trim_matches(['.', '*', '_', ' ']).to_lowercase();
    let note = |(index, name): (usize, &&str)| {
        let earlier = methods[..index].iter().find(|earlier| plain(earlier) == plain(name))?;
        Some(format!(
            "\"{earlier}\" and \"{name}\" are treated as two methods; if they are one, spell them alike"
        ))
    };
    methods.iter().enumerate().filter_map(note).collect()
}

impl Columns {
    fn sort(all: Vec<Column>, chosen: Option<&str>) -> Result<Self, TableError> {
        let (mut sorted, is_alone) = (Self::default(), all.len() == 1);
        let is_chosen = |column: &Column| {
            chosen.is_some_and(|name| {
                [&column.heading.text, &column.heading.name]
                    .iter()
                    .any(|text| text.eq_ignore_ascii_case(name))
            })
        };
        for column in all {
            let is_numeric = column.is_numeric();
            let is_numbering = !is_alone && column.fields.len() > 2 && counts_up(column.filled());
            match column.heading.role {
                _ if is_chosen(&column) && is_numeric => sorted.numbers.push(column),
                Role::Method | Role::Run | Role::Size if column.is_measured() => sorted.numbers.push(column),
                Role::Method => sorted.labels.push(column),
                Role::Run => {}
                Role::Unknown | Role::Size if is_numbering => {}
                _ if column.filled().all(|field| Unit::named(field).is_some()) => sorted.unit = Some(column),
                Role::Unit => {
                    let unknown = column.filled().find(|field| Unit::named(field).is_none());
                    return Err(TableError::Unit(unknown.unwrap_or_default().to_owned()));
                }
                Role::Size if sorted.size.is_none() => sorted.size = Some(column),
                Role::Height => sorted.height = Some(column),
                Role::Size | Role::Condition => sorted.unused.push(column),
                _ if is_numeric => sorted.numbers.push(column),
                _ => sorted.labels.push(column),
            }
        }
        if let Some(name) = chosen {
            if !sorted.numbers.iter().any(is_chosen) {
                return Err(TableError::NoSuchColumn(name.to_owned(), sorted.headings()));
            }
            sorted.numbers.retain(is_chosen);
        } else if sorted.numbers.iter().any(|column| column.heading.role == Role::Summary) {
            sorted.drop_summaries()?;
        }
        sorted.drop_remarks();
        Ok(sorted)
    }

    /// A mean beside each row of runs is spare, but a table of nothing else is of no use.
    fn drop_summaries(&mut self) -> Result<(), TableError> {
        self.unused.extend(self.numbers.extract_if(.., |column| column.heading.role == Role::Summary));
        let has_runs = self.numbers.len() > 1 && (self.labels.is_empty() || self.are_numbered());
        if has_runs { Ok(()) } else { Err(TableError::Summaries) }
    }

    /// Drops text that names no method: what is the same on every row, and beside a method's name what is
    /// different on every row or missing from some.
    fn drop_remarks(&mut self) {
        if self.labels.len() > 1 || self.numbers.len() > 1 && self.numbers[0].fields.len() > 1 {
            let has_other_names =
                self.numbers.len() > 1 || self.labels.iter().any(|label| !label.is_constant());
            self.labels.retain(|label| {
                label.heading.role == Role::Method || !(label.is_constant() && has_other_names)
            });
        }
        let has_method = self.labels.iter().any(|label| label.heading.role == Role::Method);
        let is_remark = |label: &mut Column| {
            let (distinct, rows) = (label.filled().collect::<HashSet<_>>().len(), label.fields.len());
            label.heading.role != Role::Method
                && (2 * label.filled().count() < rows
                    || has_method && (distinct == rows || label.filled().count() < rows))
        };
        self.unused.extend(self.labels.extract_if(.., is_remark));
    }

    /// Says which way the methods lie, and keeps only the columns that hold their times.
    fn find_methods(&mut self, labels: &[String]) -> Result<Methods, TableError> {
        let (rows, columns) = (labels.len(), self.numbers.len());
        let has_role = |role| self.numbers.iter().any(|column| column.heading.role == role);
        let longer_way = if columns > rows { Methods::Rows } else { Methods::Columns };
        if columns == 0 {
            return Err(TableError::NoTimes);
        }
        if self.labels.is_empty() {
            if has_role(Role::Elapsed) && has_role(Role::ProcessorTime) {
                self.keep_the_time()?;
            }
            let is_plain =
                self.numbers.iter().all(|column| column.heading.is_anonymous()) && self.size.is_none();
            return Ok(if is_plain && self.numbers.len() > 1 { longer_way } else { Methods::Columns });
        }
        let size = |row: usize| self.size.as_ref().map(|size| &size.fields[row]);
        let repeat =
            labels.iter().enumerate().map(|(row, label)| (label, size(row))).collect::<HashSet<_>>().len()
                < rows;
        let are_rows_runs = rows > 1
            && self.labels[0].heading.role != Role::Method
            && are_numbered(labels.iter().map(String::as_str));
        let is_long = repeat || has_role(Role::Elapsed) || has_role(Role::Time);
        match (columns > 1 && self.are_numbered(), are_rows_runs) {
            (true, true) => Ok(longer_way),
            (true, false) if !repeat => Ok(Methods::Rows),
            (false, true) => Ok(Methods::Columns),
            _ if is_long || columns == 1 => self.keep_the_time().map(|()| Methods::Rows),
            _ => Err(TableError::WhichWay),
        }
    }

    /// Whether the columns of numbers have no names, or names like those of runs.
    fn are_numbered(&self) -> bool {
        let names = self.numbers.iter().map(|column| &*column.heading.name);
        self.numbers.iter().all(|column| column.heading.text.is_empty()) || are_numbered(names)
    }

    /// Keeps the one column of numbers that is the time.
    fn keep_the_time(&mut self) -> Result<(), TableError> {
        let likelihood = |column: &Column| match column.heading.role {
            Role::Elapsed => 3,
            Role::Time => 2,
            _ => u8::from(column.heading.unit.is_some()),
        };
        let best = self.numbers.iter().map(likelihood).max();
        if self.numbers.iter().filter(|column| Some(likelihood(column)) == best).count() > 1 {
            return Err(TableError::WhichColumn(self.headings()));
        }
        let others = self.numbers.extract_if(.., |column| Some(likelihood(column)) != best);
        self.unused
            .extend(others.filter(|column| likelihood(column) == 0 && column.heading.role == Role::Unknown));
        Ok(())
    }

    fn headings(&self) -> Vec<String> {
        self.numbers.iter().take(20).map(|column| column.heading.text.clone()).collect()
    }

    /// What each column of numbers is called if it is a method. One without a name is called after its `table`.
    fn names(&self, table: &str) -> Vec<String> {
        let mut seen = HashSet::new();
        let name = |(number, column): (usize, &Column)| match &column.heading {
            heading if heading.is_anonymous() && self.numbers.len() == 1 => table.to_owned(),
            heading if heading.name.is_empty() => format!("column {number}"),
            heading if !seen.insert(heading.name.clone()) => format!("{} (column {number})", heading.name),
            heading => heading.name.clone(),
        };
        (1..).zip(&self.numbers).map(name).collect()
    }

    fn label(&self, row: usize) -> String {
        self.labels.iter().map(|column| &*column.fields[row]).collect::<Vec<_>>().join(" ").trim().to_owned()
    }

    fn size_name(&self) -> String {
        match &self.size {
            Some(size) if self.height.is_none() && size.is_numeric() => size.heading.name.clone(),
            Some(_) => "cells".to_owned(),
            None => String::new(),
        }
    }

    fn size(&self, row: usize, line: u64) -> Result<Option<Size>, TableError> {
        let Some(size) = &self.size else { return Ok(None) };
        let text = &size.fields[row];
        if is_missing(text) {
            return Err(TableError::Missing { line, what: "size" });
        }
        let number =
            |text: &str| quantity(text.trim()).map(|(number, _)| number).filter(|&number| number > 0.0);
        let sides = self
            .height
            .as_ref()
            .map(|height| (&**text, &*height.fields[row]))
            .or(text.split_once(['x', '×']));
        let size = match sides {
            Some((width, height)) => number(width)
                .zip(number(height))
                .map(|(width, height)| Size::of_grid(width as u64, height as u64)),
            None => number(text).map(|value| Size { label: format!("{} {value}", size.heading.name), value }),
        };
        size.map(Some).ok_or_else(|| TableError::Field { line, text: text.clone(), what: "size" })
    }
}
