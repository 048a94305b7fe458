//! Saving, in such a way that a failure never harms a file.

use std::path::{Path, PathBuf};

use lifelab_core::{
    files,
    format::{self, Document, Format, Loss, ReadOptions, Syntax, WriteError, harmless},
    start::{self, place_of},
};
use pyo3::{exceptions::PyFileExistsError, prelude::*};

use crate::{errors, waiting::unlocked};

/// The file that a world was read from, and how.
#[derive(Clone)]
pub struct Source {
    place: PathBuf,
    options: ReadOptions,
}

impl Source {
    /// `None` if `path` is no ordinary file.
    pub fn new(path: &Path, options: ReadOptions) -> Option<Self> {
        Some(Self { place: place_of(path)?, options })
    }

    /// Refuses to replace this file by one that holds less. A picture has no `syntax`.
    pub fn check_replacing(&self, path: &Path, syntax: Option<Syntax>) -> PyResult<()> {
        if place_of(path).as_ref() != Some(&self.place) {
            return Ok(());
        }
        let lost = match syntax {
            Some(syntax) => Loss::list(&start::lost_by_replacing(path, &self.options, syntax)),
            None => "the pattern".to_owned(),
        };
        if lost.is_empty() {
            return Ok(());
        }
        Err(PyFileExistsError::new_err(format!(
            "replacing {} would lose {lost}; save under another name, or add overwrite=True to replace it all the same",
            harmless(&path.to_string_lossy())
        )))
    }
}

fn cannot_write(path: &Path, error: WriteError) -> PyErr {
    let message = format!("cannot write {}: {error}", harmless(&path.to_string_lossy()));
    if let WriteError::Io(cause) = &error { errors::system(cause, message) } else { errors::value(message) }
}

pub fn save(document: &Document, path: &Path, format: Format) -> PyResult<Vec<Loss>> {
    files::replace_by(path, |sink| format::write(document, format, sink))
        .map_err(|error| cannot_write(path, error))
}

#[pyfunction]
pub fn replace_file(py: Python<'_>, path: PathBuf, contents: &[u8]) -> PyResult<()> {
    unlocked(py, || files::replace(&path, contents).map_err(|error| cannot_write(&path, error.into())))
}
