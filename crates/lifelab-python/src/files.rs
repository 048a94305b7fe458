//! Saving, in such a way that a failure never harms a file.

use std::path::{Path, PathBuf};

use lifelab_core::format::{self, Document, Format, Loss, WriteError, harmless};
use lifelab_front::files;
use pyo3::prelude::*;

use crate::{errors, waiting::unlocked};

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
