//! A [`World`] runs a pattern on one of the engines, and changes engine when another is likely to be faster.

#![forbid(unsafe_code)]

mod canvas;
mod engine;
mod grids;
mod lanes;
mod runtime;
mod world;

pub use canvas::{Canvas, Viewport};
pub use engine::{
    EngineKind, Options, Repeat, WorldError,
    tiles::{Cluster, Flight, Shapes, Universe},
};
pub use grids::{GridError, GridStepper};
pub use lanes::Lanes;
pub use runtime::{cluster, gpu, memory};
pub use world::World;
