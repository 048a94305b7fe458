//! Long work that is divided into numbered [`Jobs`], and the files that let it resume.
//!
//! [`run_in_order`] shares the jobs among threads and ranks, and delivers their results in the order of their numbers.
//! A [`journal`] keeps the results in a checkpoint file.

#![forbid(unsafe_code)]

pub mod files;
mod follower;
mod jobs;
pub mod journal;
mod leader;
mod ordered;
mod queue;

pub use follower::{Kind, serve};
pub use jobs::{JobError, Jobs, drive, threads, workers};
pub use ordered::run_in_order;
