//! What became of a world.

#![forbid(unsafe_code)]

mod apgcode;
pub mod batch;
pub mod census;
mod divisors;
pub mod explore;
mod growth;
mod identify;
mod measures;
mod names;
mod objects;
mod outcome;
mod parts;
mod remains;
mod watch;

use lifelab_jobs::Kind as JobKind;

pub use apgcode::apgcode_of;
pub use growth::{Effort, Growth, Outlook, Trend};
pub use identify::{Identity, Kind};
pub use lifelab_jobs::JobError;
pub use measures::Measures;
pub use objects::{Object, Separation, separate};
pub use outcome::Outcome;
pub use parts::difference;
pub use watch::Watch;

/// The jobs of this crate that a rank can be given.
pub const JOBS: [JobKind; 4] = [
    JobKind::of::<census::SoupJobs>(),
    JobKind::of::<batch::RunJobs>(),
    JobKind::of::<explore::Exploration>(),
    JobKind::of::<explore::SecondPass>(),
];
