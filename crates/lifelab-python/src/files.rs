//! Saving, in such a way that a failure never harms a file.

use std::{
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use lifelab_core::format::{self, Document, Format, Loss, WriteError, harmless};
use lifelab_front::files::{self, Target};
use pyo3::prelude::*;

use crate::{errors, waiting::unlocked};

fn cannot_write(path: &Path, error: WriteError) -> PyErr {
    let message = format!("cannot write {}: {error}", harmless(&path.to_string_lossy()));
    if let WriteError::Io(cause) = &error { errors::system(cause, message) } else { errors::value(message) }
}

pub fn save(document: &Document, path: &Path, format: Format) -> PyResult<Vec<Loss>> {
    let save = || {
        let Target::File(path) = Target::check(path)? else {
            return Err(io::Error::other("it is not an ordinary file").into());
        };
        let mut draft = files::Draft::new(&path)?;
        let mut sink = BufWriter::new(&mut draft);
        let losses = format::write(document, format, &mut sink)?;
        sink.flush()?;
        drop(sink);
        draft.persist()?;
        Ok(losses)
    };
    save().map_err(|error| cannot_write(path, error))
}

#[pyfunction]
pub fn replace_file(py: Python<'_>, path: PathBuf, contents: &[u8]) -> PyResult<()> {
    unlocked(py, || files::replace(&path, contents).map_err(|error| cannot_write(&path, error.into())))
}
