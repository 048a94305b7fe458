//! The ways in which an interface reaches its session.

mod manual;
#[cfg(not(target_family = "wasm"))]
mod thread;

pub use manual::ManualLink;
#[cfg(not(target_family = "wasm"))]
pub use thread::ThreadLink;

use crate::{Input, Output};

/// Carries inputs to a session and its outputs back, each in order and without waiting.
pub trait Link {
    /// Sends an input.
    fn send(&mut self, input: Input);

    /// The next output, if one has come.
    fn receive(&mut self) -> Option<Output>;
}
