//! From text to columns under their headings.

use hashbrown::{HashMap, HashSet};
use lifelab_formats::format::harmless;

use super::{
    TableError, Unit,
    headings::{Heading, Role},
    numbers::{counts_up, is_missing, may_be_grouped, quantity},
};

/// Short rows are filled out to the longest, which must not make a small file large.
const MOST_FIELDS: usize = 1 << 22;

pub(super) struct Table {
    /// Those that hold anything.
    pub columns: Vec<Column>,
    /// The line that each row is on.
    pub lines: Vec<u64>,
    pub notes: Vec<String>,
}

pub(super) struct Column {
    pub heading: Heading,
    pub fields: Vec<String>,
}

struct Row {
    line: u64,
    /// Up to the last that is not empty.
    fields: Vec<String>,
}

impl Column {
    pub fn filled(&self) -> impl Iterator<Item = &str> + Clone {
        self.fields.iter().map(String::as_str).filter(|field| !is_missing(field))
    }

    /// Whether it is meant as numbers. A stray word among them is then an error, not the name of a method.
    pub fn is_numeric(&self) -> bool {
        2 * self.filled().filter(|field| quantity(field).is_some()).count() >= self.filled().count()
    }

    /// Whether it looks measured, whatever it is called: numbers with decimals, which mostly differ.
    pub fn is_measured(&self) -> bool {
        let decimals = self.filled().filter(|field| field.contains(['.', ',']) && quantity(field).is_some());
        2 * decimals.collect::<HashSet<_>>().len() > self.fields.len()
    }

    pub fn is_constant(&self) -> bool {
        self.filled().all(|field| Some(field) == self.filled().next())
    }
}

impl Row {
    fn filled(&self) -> impl Iterator<Item = &str> + Clone {
        self.fields.iter().map(String::as_str).filter(|field| !field.is_empty())
    }

    fn has_values(&self) -> bool {
        self.filled().any(|field| quantity(field).is_some() || is_missing(field))
    }

    /// Whether it heads the columns with numbers, as pandas does and as a row of numbered runs does.
    fn numbers_the_columns(&self, next: Option<&Self>) -> bool {
        let fields = || self.fields.iter().map(String::as_str);
        let corner = Heading::new(&self.fields[0]);
        let next_has_decimals =
            next.is_some_and(|next| next.filled().any(|field| field.contains(['.', ','])));
        corner.role == Role::Method && next.is_some_and(|next| next.fields[0] != corner.text)
            || (corner.text.is_empty() || corner.role == Role::Run) && counts_up(fields().skip(1))
            || counts_up(fields()) && (self.fields.len() > 2 || corner.text == "0" && next_has_decimals)
    }
}

impl Table {
    pub fn parse(text: &str) -> Result<Self, TableError> {
        let text = tidied(text);
        let separator = separator(&text);
        let mut rows = split(&text, separator)?;
        let first = rows.iter().position(Row::has_values).ok_or(TableError::NoTimes)?;
        let first = first + usize::from(rows[first].numbers_the_columns(rows.get(first + 1)));
        let mut body = rows.split_off(first);
        let units = rows.pop_if(|row| first > 1 && row.filled().all(|field| Unit::named(field).is_some()));
        let mut header = rows.pop().map_or_else(Vec::new, |row| row.fields);

        let mut notes = Vec::new();
        body.retain(|row| row.fields != header);
        let all = body.len();
        drop_summaries(&mut body);
        match all - body.len() {
            0 => {}
            _ if body.is_empty() => return Err(TableError::Summaries),
            _ => notes.push("rows of summaries, such as a mean, are left out".to_owned()),
        }
        check_commas(&body, separator)?;
        // R's write.table has no heading for its row names.
        if !header.is_empty()
            && separator != b';'
            && body.iter().all(|row| row.fields.len() == header.len() + 1)
        {
            let is_name =
                |row: &Row| row.fields[0].parse::<u64>().is_ok() || quantity(&row.fields[0]).is_none();
            if body.iter().all(is_name) {
                header.insert(0, String::new());
            }
        }

        let width = body.iter().map(|row| row.fields.len()).max().unwrap_or(0);
        if width * body.len() > MOST_FIELDS {
            return Err(TableError::TooLarge);
        }
        let lines = body.iter().map(|row| row.line).collect();
        let column = |index: usize| {
            let mut heading = Heading::new(header.get(index).map_or("", String::as_str));
            heading.unit = heading.unit.or_else(|| Unit::named(units.as_ref()?.fields.get(index)?));
            let take = |row: &mut Row| row.fields.get_mut(index).map(std::mem::take).unwrap_or_default();
            let mut column = Column { heading, fields: body.iter_mut().map(take).collect() };
            let is_corner = index == 0 && header.first().is_some_and(|text| ["", "#"].contains(&&**text));
            if is_corner && column.filled().all(|field| field.parse::<u64>().is_ok()) {
                column.heading.role = Role::Run;
            }
            column
        };
        let columns = (0..width).map(column).filter(|column| column.filled().next().is_some()).collect();
        Ok(Self { columns, lines, notes })
    }
}

/// Drops rows such as `Average`. One that comes again and again is a method of that name.
fn drop_summaries(rows: &mut Vec<Row>) {
    let summary = |row: &Row| {
        let name = row.filled().next().filter(|field| field.parse::<f64>().is_err())?;
        matches!(Heading::new(name).role, Role::Summary | Role::Total).then(|| name.to_owned())
    };
    let mut counts = HashMap::<String, usize>::new();
    rows.iter().filter_map(summary).for_each(|name| *counts.entry(name).or_default() += 1);
    rows.retain(|row| summary(row).is_none_or(|name| counts[&name] > 1));
}

/// The same lines with one kind of ending and no comments. NumPy writes its headings as a comment.
fn tidied(text: &str) -> String {
    let tidy = |line| match str::strip_prefix(line, "# ").or(line.strip_prefix("% ")) {
        Some(comment) if comment.contains(':') => " ",
        Some(comment) => comment,
        // The reader of CSV would not count an empty line.
        None if line.is_empty() || line.starts_with("sep=") || line.starts_with("```") => " ",
        None => line,
    };
    text.replace("\r\n", "\n").split(['\n', '\r']).map(tidy).collect::<Vec<_>>().join("\n")
}

fn separator(text: &str) -> u8 {
    let unquoted = |line: &str| line.split('"').step_by(2).collect::<Vec<_>>().join("_");
    let lines: Vec<String> =
        text.lines().filter(|line| !line.trim().is_empty()).take(200).map(unquoted).collect();
    let is_usual = |mark: u8| {
        2 * lines.iter().filter(|line| line.trim_matches(' ').contains(mark as char)).count() > lines.len()
    };
    // One column with decimal commas has a heading without a comma, or runs of less than a second.
    let is_decimal =
        |line: &String| line.contains(',') && !line.contains('.') && quantity(line.trim()).is_some();
    let is_one_column = lines.iter().skip(1).all(is_decimal)
        && (lines.first().is_some_and(|heading| !heading.contains(','))
            || lines.iter().all(is_decimal)
                && lines.iter().filter(|line| line.starts_with("0,")).count() > 1);
    let marks = if is_one_column { &b""[..] } else { b"\t;, " };
    marks.iter().copied().find(|&mark| is_usual(mark)).unwrap_or(b'\t')
}

fn split(text: &str, separator: u8) -> Result<Vec<Row>, TableError> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let mut rows = Vec::new();
    for record in reader.records() {
        let record = record.map_err(std::io::Error::from)?;
        let fields = record.iter().map(|field| harmless(field.trim().trim_matches('"')));
        let mut fields: Vec<String> = fields.filter(|field| separator != b' ' || !field.is_empty()).collect();
        while fields.pop_if(|field| field.is_empty()).is_some() {}
        match fields.first() {
            Some(first) if first == "[1]" => return Err(TableError::Printout),
            Some(_) => rows.push(Row { line: record.position().map_or(0, csv::Position::line), fields }),
            None => {}
        }
    }
    Ok(rows)
}

/// Refuses numbers in which a comma cannot be trusted to be a decimal point.
fn check_commas(rows: &[Row], separator: u8) -> Result<(), TableError> {
    let fields = rows.iter().flat_map(|row| row.filled().map(move |field| (row.line, field)));
    let numbers = fields.filter(|(_, field)| quantity(field).is_some());
    let mut commas = numbers.clone().filter(|(_, field)| field.contains(','));
    let Some((line, text)) = commas.clone().next() else { return Ok(()) };
    let has_points = numbers.clone().any(|(_, field)| field.contains('.'));
    if has_points || separator != b';' && commas.all(|(_, field)| may_be_grouped(field)) {
        return Err(TableError::Comma { line, text: text.to_owned() });
    }
    Ok(())
}
