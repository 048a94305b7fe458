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
//! | run many soups | [`batch`], [`census`], [`explore`] | `census` |
//! | mark answers, and time engines | [`check`], [`bench`](mod@bench) | |
//! | draw | [`render`], [`plot`] | `film` |
//! | do what the command does | [`open`], [`run`], [`identify`], [`convert`], [`draw`], [`history`], [`save`] | |
//! | bind another language | [`operations::call`], [`arrays`] | |
//!
//! `cargo run --release --example NAME` runs an example.

#![forbid(unsafe_code)]

#[cfg(not(target_family = "wasm"))]
pub mod arrays;
pub mod batch;
pub mod bench;
pub mod census;
// `R CMD build` drops any folder called `check` from the R package's copy of this source.
#[path = "marking/mod.rs"]
pub mod check;
pub mod columns;
pub mod convert;
pub mod csv;
pub mod draw;
mod error;
pub mod explore;
pub mod format;
pub mod history;
pub mod identify;
pub mod library;
pub mod lists;
#[cfg(not(target_family = "wasm"))]
pub mod machine;
pub mod numbers;
pub mod objects;
pub mod open;
pub mod operations;
pub mod program;
mod remedy;
pub mod request;
pub mod rules;
pub mod run;
pub mod save;
pub mod serial;
pub mod verdict;
pub mod wording;

pub use error::{Error, ErrorKind, WithNotices};
pub use lifelab_engines::{
    EngineKind, GridError, GridStepper, Options, Viewport, World, WorldError, gpu, memory,
};
pub use lifelab_formats::start;
pub use lifelab_jobs::{files, journal};
pub use lifelab_kernel::Isa;
pub use lifelab_model::{
    Budget, Cancelled, Lattice, Monitor, Pattern, Point, Progress, Rect, Rule, ShiftError, Snapshot, Space,
    pattern, space,
};
pub use lifelab_render::{plot, render};
pub use num_bigint::{BigInt, BigUint};
pub use remedy::{Notice, Remedy};

/// Rules: their notations, what they mean, and what one step does to each cell.
pub mod rule {
    pub use lifelab_model::{CellFate, Detail, Fates, TooManyCells, rule::*};
}

/// What became of a world, or of many.
pub mod analysis {
    pub use lifelab_analysis::*;
    pub use lifelab_classroom::{marking, timing};
}

/// Several processes on one task.
pub mod cluster {
    pub use lifelab_engines::cluster::{Cluster, Link, Mismatch};

    /// Follows the leader until it dismisses this rank. `claim` says how this rank may use its machine.
    pub fn serve(cluster: &'static Cluster, claim: impl FnOnce() -> crate::Options) {
        lifelab_jobs::serve(cluster, &lifelab_analysis::JOBS, claim);
    }
}
