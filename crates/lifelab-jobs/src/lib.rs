//! Work that is cut into numbered jobs, which threads and ranks take from one queue. Results come out in order.

#![forbid(unsafe_code)]

mod following;
mod jobs;
mod leading;

pub use following::{Kind, serve};
pub use jobs::{Halt, Jobs, in_order, threads, workers};
