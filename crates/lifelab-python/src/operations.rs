//! The library's operations that need no world.

use std::path::PathBuf;

use lifelab_core::{Error, Options, files, format::harmless, operations};
use pyo3::prelude::*;

use crate::{errors, waiting::unlocked};

/// The report of a quick operation.
#[pyfunction]
pub fn call(py: Python<'_>, name: &str, request: &str) -> PyResult<String> {
    let reply = unlocked(py, || {
        operations::call(name, request, None, Options::default(), &()).map_err(errors::raise)
    })?;
    errors::warn(py, reply.notices).map(|()| reply.report)
}

/// Gives a file these contents. A failure leaves an older file whole.
#[pyfunction]
pub fn replace_file(py: Python<'_>, path: PathBuf, contents: &[u8]) -> PyResult<()> {
    let context = format!("cannot write {}", harmless(&path.to_string_lossy()));
    unlocked(py, || {
        files::replace(&path, contents).map_err(|error| errors::raise(Error::Io(error).context(context)))
    })
}
