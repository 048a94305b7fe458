//! CSV tables that are written as their rows come, and replace a file only when they are complete.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, BufWriter, Write},
    path::Path,
};

use super::{Destination, Sink, cannot_write};
use crate::{Failure, unfinished::Work};

pub struct Table {
    destination: Destination,
    /// `None` once a write has failed, or the reader of a pipe has gone away.
    sink: Option<BufWriter<Sink>>,
}

impl Table {
    /// Begins a table at `path`, of which `-` is standard output, with a line of column names.
    pub fn create(path: &Path, columns: &str) -> Result<Self, Failure> {
        let destination = Destination::check(path)?;
        let name = &destination.name;
        if destination.is_file() && !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv"))
        {
            return Err(Failure::usage(format!(
                "{name} does not end in .csv, but a table is written as CSV"
            ))
            .help("give a name such as table.csv, or - for standard output"));
        }
        let sink = Some(destination.open_early().map_err(|error| cannot_write(name, error))?);
        let mut table = Self { destination, sink };
        table.write(format!("{columns}\n").as_bytes())?;
        Ok(table)
    }

    /// Whether it goes to standard output, which then has room for nothing else.
    pub fn is_standard(&self) -> bool {
        self.destination.is_standard()
    }

    /// Whether nobody reads it any more, as after `| head`.
    pub fn is_unread(&self) -> bool {
        self.sink.is_none()
    }

    /// Adds whole lines.
    pub fn write(&mut self, lines: &[u8]) -> Result<(), Failure> {
        let written = self.sink.as_mut().map_or(Ok(()), |sink| sink.write_all(lines));
        written.or_else(|error| self.give_up(error))
    }

    /// Ends the table after a failure, so that a part of it never replaces a file.
    pub fn give_up(&mut self, error: io::Error) -> Result<(), Failure> {
        self.sink = None;
        self.destination.excuse(error)
    }

    /// A place for rows that cannot be written yet.
    pub fn temporary_file(&self) -> io::Result<File> {
        self.destination.temporary_file()
    }

    /// Puts the table in its place.
    pub fn finish(self, work: Work) -> Result<(), Failure> {
        let Self { destination, sink } = self;
        sink.map_or(Ok(()), |sink| destination.finish(work, sink)).or_else(|error| destination.excuse(error))
    }
}

/// A rule string as a field that a spreadsheet takes for neither a date nor a formula.
pub fn rule_field(rule: &str) -> String {
    let text: Cow<str> = match rule.splitn(3, '/').collect::<Vec<_>>()[..] {
        // Generations rules are canonical as S/B/C, which looks like a date.
        [survival, birth, states] if !rule.starts_with(['B', 'M']) => {
            format!("B{birth}/S{survival}/{states}").into()
        }
        _ if !rule.starts_with(char::is_alphabetic) => format!("'{rule}").into(),
        _ => rule.into(),
    };
    if text.contains([',', '"', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text.into()
    }
}
