//! The compiled half of the Python package, `lifelab._native`: it converts values, and calls the library.
//!
//! The half in `python/lifelab` has the public classes. Positions cross between them as a row and a column,
//! counted from the grid's top-left cell, and sizes as rows and columns. Requests and reports cross as JSON.

#![forbid(unsafe_code)]

mod arrays;
mod classroom;
mod errors;
mod operations;
mod past;
mod pickle;
mod plots;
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
mod _native {
    #[pymodule_export]
    use super::{
        classroom::{bench, check, exercises},
        operations::{batch, call, census, explore, replace_file, soup},
        plots::Figure,
        setting::Setting,
        step::step,
        world::Handle,
    };

    #[pymodule_export]
    #[expect(non_upper_case_globals, reason = "it is Python's name")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
