//! Timings that were made elsewhere, as R, Python, MATLAB and spreadsheets save them.
//!
//! `columns` cuts the text into columns, `headings` knows what their names mean, and `layout` finds the times
//! and the methods among them.

mod columns;
mod headings;
mod layout;
mod numbers;

use std::io::Read;

use lifelab_engines::memory::{self, OutOfMemory};
use thiserror::Error;

pub use numbers::Unit;

use super::Timings;

const MOST_BYTES: u64 = 16 << 20;

/// About what reading takes for each line, and for each further field.
const LINE_BYTES: u64 = 300;
const FIELD_BYTES: u64 = 100;

const MOST_METHODS: usize = 100;
const MOST_SIZES: usize = 1000;

/// What the user says about a table.
#[derive(Clone, Debug, Default)]
pub struct TableOptions {
    /// The unit of times that name none. The default is seconds.
    pub unit: Option<Unit>,
    /// The heading of the one column that holds the times.
    pub column: Option<String>,
}

/// A table that cannot be read as timings.
#[derive(Debug, Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum TableError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    #[error("a table of timings may have at most 16 MiB, {MOST_METHODS} methods and {MOST_SIZES} sizes")]
    TooLarge,
    #[error("this is not a text file; save the timings as CSV")]
    NotText,
    #[error("found no times; save a column of numbers for each method, or one of methods and one of times")]
    NoTimes,
    #[error(
        "this table holds summaries such as means, but the quartiles and the tests need the time of every run"
    )]
    Summaries,
    #[error("this is what R prints, not a table; save the timings with write.csv")]
    Printout,
    #[error("line {line}: {text:?} is not a {what}; correct it or delete it")]
    Field { line: u64, text: String, what: &'static str },
    #[error("line {line}: this row has a time but no {what}; fill it in or delete the row")]
    Missing { line: u64, what: &'static str },
    #[error(
        "line {line}: the comma in {text:?} may mark decimals or thousands; save the numbers without grouping, and with a decimal point"
    )]
    Comma { line: u64, text: String },
    #[error("{0:?} is not a unit of time; write min, s, ms, us or ns")]
    Unit(String),
    #[error("cannot tell which of the columns {0:?} holds the times")]
    WhichColumn(Vec<String>),
    #[error("there is no column of numbers called {0:?}; choose one of {1:?}")]
    NoSuchColumn(String, Vec<String>),
    #[error(
        "cannot tell whether the rows or the columns are the methods; save a column for each method and a row for each run"
    )]
    WhichWay,
}

/// Something that the user should know about how a table was read.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum Note {
    #[error("the times have no unit, so they are read as {}", .0.spellings()[0])]
    AssumedUnit(Unit),
    #[error("{0}")]
    Layout(String),
}

impl Timings {
    /// Reads a table, and says in notes how it was understood. A method that has no name is called `name`.
    pub fn read(
        source: impl Read,
        name: &str,
        options: &TableOptions,
    ) -> Result<(Self, Vec<Note>), TableError> {
        let mut bytes = Vec::new();
        if source.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES {
            return Err(TableError::TooLarge);
        }
        let cost = |byte: &u8| match byte {
            b'\n' => LINE_BYTES,
            b',' | b';' | b'\t' | b' ' => FIELD_BYTES,
            _ => 3,
        };
        memory::reserve(bytes.iter().map(cost).sum())?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        if text.contains('\0') {
            return Err(TableError::NotText);
        }
        layout::timings(columns::Table::parse(&text)?, name, options)
    }
}
