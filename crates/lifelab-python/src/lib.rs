//! The compiled half of the Python package, `lifelab._native`: it converts values, and calls the library.
//!
//! The half in `python/lifelab` has the public classes. Positions cross between them as a row and a column,
//! counted from the grid's top-left cell, and sizes as rows and columns. Requests and reports cross as JSON.

#![forbid(unsafe_code)]

mod arrays;
mod errors;
mod experiments;
mod operations;
mod past;
mod pickle;
mod setting;
mod step;
mod values;
mod waiting;
mod world;

use lifelab_core::memory::CountingAllocator;
use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<setting::Setting>()?;
    module.add_class::<world::Handle>()?;
    module.add_function(wrap_pyfunction!(step::step, module)?)?;
    module.add_function(wrap_pyfunction!(operations::call, module)?)?;
    module.add_function(wrap_pyfunction!(operations::replace_file, module)?)?;
    module.add_function(wrap_pyfunction!(experiments::batch, module)?)?;
    module.add_function(wrap_pyfunction!(experiments::census, module)?)?;
    module.add_function(wrap_pyfunction!(experiments::soup, module)?)?;
    module.add_function(wrap_pyfunction!(experiments::explore, module)?)
}
