//! The values that every other layer exchanges: a [`Pattern`], a [`Rule`] and a [`Space`], which together are a
//! [`Snapshot`]. Nothing here steps a world or reads a pattern file.

#![forbid(unsafe_code)]

mod budget;
mod fates;
mod geometry;
mod monitor;
mod named;
pub mod orbit;
pub mod pattern;
pub mod rule;
mod snapshot;
pub mod space;

pub use budget::{Budget, Progress};
pub use fates::{CellFate, Detail, Fates, TooManyCells};
pub use geometry::{Point, Rect};
pub use monitor::{Cancelled, Monitor};
pub use pattern::Pattern;
pub use rule::Rule;
pub use snapshot::{ShiftError, Snapshot};
pub use space::{Lattice, Space};
