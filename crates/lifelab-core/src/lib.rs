//! Conway's Game of Life and its relatives.
//!
//! Data flows one way: text becomes a [`Pattern`], a [`Rule`] and a [`Space`], which together are a
//! [`Snapshot`]; that starts a [`World`]; analysis and files are functions of a world.

#![forbid(unsafe_code)]

pub mod analysis;
pub mod cluster;
mod engine;
pub mod format;
mod geometry;
pub mod gpu;
pub mod library;
pub mod pattern;
pub mod plot;
pub mod render;
pub mod rule;
mod snapshot;
pub mod space;
pub mod start;
mod world;

pub use engine::{EngineKind, Viewport};
pub use geometry::{Point, Rect};
pub use lifelab_kernel::Isa;
pub use num_bigint::{BigInt, BigUint};
pub use pattern::Pattern;
pub use rule::Rule;
pub use snapshot::Snapshot;
pub use space::{Lattice, Space};
pub use world::{Budget, Options, Progress, World, WorldError};
