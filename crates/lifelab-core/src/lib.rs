//! Conway's Game of Life and its relatives.
//!
//! Data flows one way: text becomes a [`Pattern`], a [`Rule`] and a [`Space`], which together are a
//! [`Snapshot`]; that starts a [`World`]; analysis and files are functions of a world.
//!
//! ```
//! use lifelab_core::{Options, World, format};
//!
//! let glider = format::read("bo$2bo$3o!".as_bytes(), &Default::default())?.snapshot;
//! let mut world = World::new(glider.clone(), Options::default())?;
//! world.step(4_000_000_000)?;
//! assert_eq!(world.pattern(), glider.pattern.translated(1_000_000_000, 1_000_000_000));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use | Example |
//! |---|---|---|
//! | read and write files | [`format`](mod@format), [`library`] | `jump` |
//! | choose a rule and a grid, or fill one at random | [`start::Overrides`] | `settle` |
//! | step, read and edit cells | [`World`] | `jump` |
//! | step arrays of bytes | [`GridStepper`] | `arrays` |
//! | learn what a pattern becomes | [`analysis::Watch`], [`analysis::Identity`] | `settle` |
//! | run many soups | [`analysis::batch`], [`analysis::census`], [`analysis::explore`] | `census` |
//! | draw | [`render`], [`plot`] | `film` |
//!
//! `cargo run --release --example NAME` runs an example.

#![forbid(unsafe_code)]

pub mod analysis;
pub mod cluster;
mod engine;
pub mod format;
mod geometry;
pub mod gpu;
mod grids;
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
pub use grids::{GridError, GridStepper};
pub use lifelab_kernel::Isa;
pub use num_bigint::{BigInt, BigUint};
pub use pattern::Pattern;
pub use rule::Rule;
pub use snapshot::{ShiftError, Snapshot};
pub use space::{Lattice, Space};
pub use world::{Budget, Options, Progress, World, WorldError};
