//! What the command, the app and the Python module share, so that they read the same words and say the same things.
//!
//! Errors here give the cause. Each front end adds the way out, in the terms of its own options.

pub mod batch;
pub mod census;
pub mod explore;
#[cfg(not(target_family = "wasm"))]
pub mod files;
pub mod identify;
pub mod library;
#[cfg(not(target_family = "wasm"))]
pub mod machine;
pub mod numbers;
pub mod objects;
pub mod rules;
pub mod start;
pub mod verdict;
pub mod wording;
