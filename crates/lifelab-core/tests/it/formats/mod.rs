//! Pattern files.

mod against_golly;
mod apgcodes;
mod as_saved;
mod declarations;
mod errors;
mod flattened;
mod limits;
mod lists;
mod losses;
mod pictures;
mod round_trips;
mod rules;
mod samples;
mod students;
mod tables;
mod turning;

use lifelab_core::{
    Pattern, Point,
    format::{self, Document, Format, ReadError, ReadOptions},
};

const GLIDER: &str = ".1./..1/111";

/// The pattern in a picture whose rows are parted by `/`, with `.` for 0 and a digit for any other state.
fn drawn(picture: &str) -> Pattern {
    let row = |(y, row): (i64, &str)| {
        (0..)
            .zip(row.chars())
            .filter_map(|(x, cell)| Some((x, y, cell.to_digit(36)? as u8)))
            .collect::<Vec<_>>()
    };
    Pattern::from_cells((0..).zip(picture.split('/')).flat_map(row))
}

/// `pattern` with the corner of its bounding box at (0, 0).
fn at_origin(pattern: &Pattern) -> Pattern {
    let Point { x, y } = pattern.bounding_box().map(|bounds| bounds.corner).unwrap_or_default();
    pattern.translated(-x, -y)
}

fn under(rule: &str) -> ReadOptions {
    ReadOptions { rule: Some(rule.parse().unwrap()), ..ReadOptions::default() }
}

#[track_caller]
fn read_with(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Document {
    match format::read(bytes.as_ref(), options) {
        Ok(document) => document,
        Err(error) => panic!("{error}\nin {:?}", opening(bytes.as_ref())),
    }
}

#[track_caller]
fn read(bytes: impl AsRef<[u8]>) -> Document {
    read_with(bytes, &ReadOptions::default())
}

#[track_caller]
fn error_with(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> ReadError {
    match format::read(bytes.as_ref(), options) {
        Ok(document) => panic!("{:?} was read as {document:?}", opening(bytes.as_ref())),
        Err(error) => error,
    }
}

#[track_caller]
fn error_of(bytes: impl AsRef<[u8]>) -> ReadError {
    error_with(bytes, &ReadOptions::default())
}

/// Checks that `file` holds a glider, and returns its document.
#[track_caller]
fn glider_in(file: &str, options: &ReadOptions) -> Document {
    let document = read_with(file, options);
    assert_eq!(at_origin(&document.snapshot.pattern), drawn(GLIDER), "{file:?}");
    document
}

/// A glider's cells, each written as `cell` with its numbers in place of X and Y.
fn listed(cell: &str, between: &str) -> String {
    let cells = [("1", "0"), ("2", "1"), ("0", "2"), ("1", "2"), ("2", "2")];
    cells.map(|(x, y)| cell.replace('X', x).replace('Y', y)).join(between)
}

fn opening(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&bytes[..bytes.len().min(600)]).into_owned()
}

#[track_caller]
fn write(document: &Document, format: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    format::write(document, format.parse::<Format>().unwrap(), &mut bytes).unwrap();
    bytes
}

#[track_caller]
fn text(document: &Document, format: &str) -> String {
    String::from_utf8(write(document, format)).unwrap()
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packer, bytes.as_ref()).unwrap();
    packer.finish().unwrap()
}

/// A macrocell file of a full square with 2^`level` cells to a side.
fn full_square(level: u32) -> String {
    let nodes = (4..=level).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    format!("[M2]\n{}\n{}", "********$".repeat(8), nodes.collect::<String>())
}
