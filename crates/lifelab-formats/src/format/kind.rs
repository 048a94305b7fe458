//! The formats, with their names and file name endings.

use std::{fmt, path::Path, str::FromStr};

use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::harmless;

/// A way of writing cells down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Syntax {
    /// Run-length encoding, with Golly's extensions.
    #[default]
    Rle,
    /// Rows of `.` and `O`.
    Plaintext,
    /// Blocks of `.` and `*`, each with its position.
    Life105,
    /// A line for each live cell.
    Life106,
    /// Golly's quadtree, which holds repeated parts once.
    Macrocell,
    /// Mirek's Cellebration files, which are only read.
    MCell,
    /// Catagolue's name for a still life, oscillator or spaceship.
    Apgcode,
    /// A number for each cell, written as CSV.
    Matrix,
    /// A table of cells under an `x,y` header, written as CSV.
    Coordinates,
    /// A PNG picture with a pixel for each cell.
    Png,
    /// A Netpbm bitmap with a pixel for each cell.
    Pbm,
}

/// Each syntax with its name in a sentence, and the words and endings that select it, the usual one first.
const NAMES: &[(Syntax, &str, &[&str])] = &[
    (Syntax::Rle, "RLE", &["rle"]),
    (Syntax::Plaintext, "plaintext", &["cells", "txt", "plaintext"]),
    (Syntax::Macrocell, "macrocell", &["mc", "macrocell"]),
    (Syntax::Life105, "Life 1.05", &["lif", "life", "life105"]),
    (Syntax::Life106, "Life 1.06", &["life106"]),
    (Syntax::MCell, "MCell", &[]),
    (Syntax::Apgcode, "apgcode", &["apgcode", "apg"]),
    (Syntax::Matrix, "matrix", &["csv", "matrix"]),
    (Syntax::Coordinates, "coordinate list", &["xy", "coordinates"]),
    (Syntax::Png, "PNG", &["bitmap", "png"]),
    (Syntax::Pbm, "PBM", &["pbm"]),
];

impl fmt::Display for Syntax {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(NAMES.iter().find(|(syntax, ..)| syntax == self).map_or("", |(_, name, _)| name))
    }
}

/// A format to write. It parses from a name such as `rle` or `mc.gz`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Format {
    /// How the cells are written.
    pub syntax: Syntax,
    /// Whether the result is compressed.
    pub gzip: bool,
}

/// A name or ending that selects no format.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("\"{}\" names no format that can be written; use one of {}, with .gz after it to compress", harmless(.0), Format::names().collect::<Vec<_>>().join(", "))]
pub struct UnknownFormat(pub String);

impl Format {
    /// The usual name of each format that can be written.
    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMES.iter().filter_map(|(_, _, words)| words.first().copied())
    }

    /// The format that a file's name asks for, as in `gun.rle` or `gun.mc.gz`.
    pub fn from_path(path: &Path) -> Result<Self, UnknownFormat> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let lower = name.to_ascii_lowercase();
        let ending = lower.strip_suffix(".gz").unwrap_or(&lower).rfind('.');
        ending.and_then(|dot| lower[dot..].parse().ok()).ok_or_else(|| UnknownFormat(name.into_owned()))
    }
}

impl From<Syntax> for Format {
    fn from(syntax: Syntax) -> Self {
        Self { syntax, gzip: false }
    }
}

impl FromStr for Format {
    type Err = UnknownFormat;

    fn from_str(name: &str) -> Result<Self, UnknownFormat> {
        let lower = name.trim_start_matches('.').to_ascii_lowercase();
        let (word, gzip) = lower.strip_suffix(".gz").map_or((&*lower, false), |word| (word, true));
        let known = NAMES.iter().find(|(_, _, words)| words.contains(&word));
        known.map(|&(syntax, ..)| Self { syntax, gzip }).ok_or_else(|| UnknownFormat(name.to_owned()))
    }
}
