//! What share links and recovery copies have in common.
//!
//! Each is a version and then pattern files, so that every later release can read them.

use lifelab_core::{
    Error,
    format::{self, Document, Format, Problem, ReadOptions, Syntax},
};

use crate::wording::error;

/// One of the session's own formats.
pub(crate) struct Stored {
    /// What messages call it.
    pub name: &'static str,
    /// The version that this release writes.
    pub latest: u32,
}

impl Stored {
    /// Appends a file that holds all of a document. A large pattern is macrocell, unless it needs a rule file.
    pub fn write(document: &Document, gzip: bool, bytes: &mut Vec<u8>) -> Result<(), Error> {
        let (pattern, rule) = (&document.snapshot.pattern, &document.snapshot.rule);
        let is_wide =
            pattern.bounding_box().is_some_and(|bounds| bounds.width.max(bounds.height).bits() > 59);
        let is_large = is_wide || pattern.block_count() > 1 << 14;
        let syntax = if is_large && rule.file_text().is_none() { Syntax::Macrocell } else { Syntax::Rle };
        Ok(format::write(document, Format { syntax, gzip }, bytes).map(drop)?)
    }

    pub fn read(&self, file: &[u8], memory: Option<u64>) -> Result<Document, Error> {
        let options = ReadOptions { memory, ignore_scripts: true, ..ReadOptions::default() };
        format::read(file, &options).map_err(|error| match error.problem {
            Problem::Gzip(_) => self.damaged(),
            _ => Error::Read { name: Some(format!("the {}", self.name)), error },
        })
    }

    /// The version that `text` gives, if this release can read it.
    pub fn version(&self, text: &str) -> Result<u32, Error> {
        let (name, version) = (self.name, text.parse().ok().filter(|&version| version > 0));
        let too_new = format!("the {name} was made by a later version of lifelab; open it with that version");
        let version = version.ok_or_else(|| self.damaged())?;
        if version <= self.latest { Ok(version) } else { Err(error(too_new)) }
    }

    pub fn damaged(&self) -> Error {
        error(format!("the {} is damaged or cut short", self.name))
    }
}
