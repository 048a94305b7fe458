//! Finding the pattern that a user names.

use std::{
    fs::File,
    io::{self, ErrorKind},
    path::Path,
};

pub use lifelab_formats::start::*;
use thiserror::Error;

use crate::{
    format::{self, Document, Loss, ReadError, ReadOptions, Syntax, harmless},
    rule::RuleSources,
};

/// A pattern that cannot be had. The text in each is its name.
#[derive(Debug, Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum OpenError {
    #[error("there is no file or built-in pattern called \"{0}\"")]
    NotFound(String),
    #[error("{0} is a folder")]
    Folder(String),
    #[error("cannot read {0}: {1}")]
    Unreadable(String, io::Error),
    #[error("{0}: {1}")]
    Content(String, ReadError),
}

/// `sources`, after the folder of `pattern` if that is a file.
pub fn with_own_folder(mut sources: RuleSources, pattern: Option<&Path>) -> RuleSources {
    if let Some(folder) = pattern.filter(|path| path.is_file()).and_then(Path::parent) {
        sources.folders.insert(0, Path::new(".").join(folder));
    }
    sources
}

/// The pattern that a path, a name in the library or an apgcode stands for.
pub fn open(path: &Path, options: &ReadOptions) -> Result<Document, OpenError> {
    let name = harmless(&path.to_string_lossy());
    let named = |otherwise: OpenError| named(&name, options).ok_or(otherwise);
    // A file beats a pattern of the same name, even one that cannot be read. A folder does not.
    let document = match File::open(path) {
        _ if path.is_dir() => named(OpenError::Folder(name.clone()))?,
        Ok(file) => format::read(file, options),
        Err(error) if path.exists() => return Err(OpenError::Unreadable(name, error)),
        Err(error) if error.kind() == ErrorKind::NotFound => named(OpenError::NotFound(name.clone()))?,
        Err(error) => named(OpenError::Unreadable(name.clone(), error))?,
    };
    document.map_err(|error| OpenError::Content(name, error))
}

/// The one name of the file that `path` leads to, if that is an ordinary file.
#[cfg(not(target_family = "wasm"))]
pub fn place_of(path: &Path) -> Option<std::path::PathBuf> {
    crate::files::resolve(path).ok().filter(|place| place.is_file())
}

/// What the file at `path` says now, and would no longer say if its pattern were saved over it in this format.
/// A file that cannot be read as it was before has been replaced already, and loses nothing.
pub fn lost_by_replacing(path: &Path, options: &ReadOptions, syntax: Syntax) -> Vec<Loss> {
    let document = File::open(path).ok().and_then(|file| format::read(file, options).ok());
    document.map_or_else(Vec::new, |document| format::lost_by_replacing(&document, syntax))
}
