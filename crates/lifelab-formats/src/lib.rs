//! Where a pattern comes from: a file in some [`format`](mod@format), the [`library`], or a random fill of a [`start`].

#![forbid(unsafe_code)]

pub mod format;
pub mod library;
pub mod start;
