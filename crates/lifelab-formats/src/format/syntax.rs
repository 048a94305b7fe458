//! The list of formats. To add one, write a module with a [`Codec`], and give it a line here.

use std::{fmt, path::Path, str::FromStr};

use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::{Codec, Result, apgcode, harmless, life, macrocell, mcell, npy, picture, plaintext, rle, table};

macro_rules! formats {
    ($($(#[$attribute:meta])* $variant:ident => $codec:path,)*) => {
        /// A way of writing cells down.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Syntax {
            $($(#[$attribute])* $variant,)*
        }

        pub(super) static FORMATS: &[(Syntax, &Codec)] = &[$((Syntax::$variant, &$codec),)*];
    };
}

formats! {
    /// Run-length encoding, with Golly's extensions.
    #[default]
    Rle => rle::CODEC,
    /// Rows of `.` and `O`.
    Plaintext => plaintext::CODEC,
    /// Golly's quadtree, which holds repeated parts once.
    Macrocell => macrocell::CODEC,
    /// Blocks of `.` and `*`, each with its position.
    Life105 => life::BLOCKS,
    /// A line for each live cell.
    Life106 => life::CELLS,
    /// Mirek's Cellebration files, which are only read.
    MCell => mcell::CODEC,
    /// Catagolue's name for a still life, oscillator or spaceship.
    Apgcode => apgcode::CODEC,
    /// A number for each cell, written as CSV.
    Matrix => table::MATRIX,
    /// A table of cells under an `x,y` header, written as CSV.
    Coordinates => table::COORDINATES,
    /// A PNG picture with a pixel for each cell.
    Png => picture::PNG,
    /// A Netpbm bitmap with a pixel for each cell.
    Pbm => picture::PBM,
    /// An array as NumPy saves it.
    Npy => npy::CODEC,
}

impl Syntax {
    pub(super) fn codec(self) -> &'static Codec {
        FORMATS[self as usize].1
    }
}

impl fmt::Display for Syntax {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.codec().name)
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
#[error("\"{}\" names no format that can be written; use one of {} (add .gz to compress)", harmless(.0), Format::names().collect::<Vec<_>>().join(", "))]
pub struct UnknownFormat(pub String);

impl Format {
    /// The usual name of each format that can be written.
    pub fn names() -> impl Iterator<Item = &'static str> {
        FORMATS.iter().filter_map(|(_, codec)| codec.endings.first().copied())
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
        let known = FORMATS.iter().find(|(_, codec)| codec.endings.contains(&word));
        known.map(|&(syntax, ..)| Self { syntax, gzip }).ok_or_else(|| UnknownFormat(name.to_owned()))
    }
}
