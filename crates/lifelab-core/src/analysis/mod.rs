//! What became of a world.

pub mod batch;
pub mod census;
pub mod explore;
mod growth;
mod identify;
pub mod marking;
mod measures;
mod names;
mod objects;
mod outcome;
mod parts;
mod remains;
mod schedule;
mod settling;
mod timeline;
pub mod timing;
mod watch;

pub use growth::Growth;
pub use identify::{Identity, Kind};
pub use measures::Measures;
pub use objects::{Object, Separation, separate};
pub use outcome::Outcome;
pub use watch::Watch;
