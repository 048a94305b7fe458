//! A plot, which is only turned into a file's contents on request.

use lifelab_core::plot;
use pyo3::prelude::*;

use crate::waiting::unlocked;

#[pyclass(frozen, module = "lifelab._native")]
pub struct Figure(pub plot::Figure);

#[pymethods]
impl Figure {
    fn svg(&self) -> Vec<u8> {
        self.0.svg().into_bytes()
    }

    fn png(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        unlocked(py, || Ok(self.0.png()))
    }
}
