//! CSV tables that are written as their rows come, and replace a file only when they are complete.

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
};

use lifelab_core::files::Target;

use super::{Destination, Outputs, Work, destination::Sink};
use crate::{Failure, terminal};

/// A table. The default is one that nobody asked for, which drops its rows.
#[derive(Default)]
pub struct Table {
    destination: Option<Destination>,
    /// It is gone once a write has failed, or the reader of a pipe has gone away.
    sink: Option<Sink>,
}

impl Outputs {
    /// The CSV file that an option names, if it was given.
    pub fn table(&mut self, option: &'static str, path: &Option<PathBuf>) -> Result<Table, Failure> {
        let Some(path) = path else { return Ok(Table::default()) };
        self.claim(option, path, false)?;
        let destination = Destination::check(path)?;
        if destination.is_file() && !is_csv(path) {
            let cause = format!("{} does not end in .csv, but a table is written as CSV", destination.name);
            return Err(Failure::usage(cause).help("give a name such as table.csv, or - for standard output"));
        }
        Ok(Table { destination: Some(destination), sink: None })
    }
}

impl Table {
    /// Opens it, and writes a line of column names.
    pub fn begin(&mut self, columns: &str) -> Result<(), Failure> {
        let Some(file) = &self.destination else { return Ok(()) };
        self.sink = Some(file.open_early().map_err(|error| terminal::cannot_write(&file.name, error))?);
        self.write(format!("{columns}\n"))
    }

    /// Whether its rows go anywhere.
    pub fn is_open(&self) -> bool {
        self.sink.is_some()
    }

    /// Adds whole lines.
    pub fn write(&mut self, lines: impl AsRef<[u8]>) -> Result<(), Failure> {
        let written = self.sink.as_mut().map_or(Ok(()), |sink| sink.writer.write_all(lines.as_ref()));
        written.or_else(|error| self.give_up(error))
    }

    /// Ends the table after a failure, so that a part of it never replaces a file.
    pub fn give_up(&mut self, error: io::Error) -> Result<(), Failure> {
        self.sink = None;
        self.destination.as_ref().map_or(Ok(()), |file| terminal::excuse(&file.name, error))
    }

    /// A place for rows that cannot be written yet. It is on the same disk, since the usual place may be in memory.
    pub fn temporary_file(&self) -> io::Result<File> {
        match self.destination.as_ref().map(|file| &file.target) {
            Some(Target::File(path)) => tempfile::tempfile_in(path.parent().unwrap_or(path)),
            _ => tempfile::tempfile(),
        }
    }

    /// Puts the table in its place.
    pub fn finish(self, work: Work) -> Result<(), Failure> {
        self.destination.zip(self.sink).map_or(Ok(()), |(file, sink)| file.finish(work, sink))
    }
}

pub fn is_csv(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv"))
}
