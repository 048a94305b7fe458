//! A [`World`] runs a pattern on one of the engines, and changes engine where that pays.

#![forbid(unsafe_code)]

pub mod cluster;
mod engine;
pub mod gpu;
mod grids;
mod runtime;
mod world;

pub use engine::{Canvas, EngineKind, Lanes, Viewport};
pub use grids::{GridError, GridStepper};
pub use runtime::memory;
pub use world::{Options, World, WorldError};
