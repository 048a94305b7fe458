//! The ways in which an interface reaches its session.

mod manual;
#[cfg(not(target_family = "wasm"))]
mod thread;

pub use manual::ManualLink;
#[cfg(not(target_family = "wasm"))]
pub use thread::ThreadLink;

use crate::{Command, Event};

/// Carries commands to a session and events back, each in order and without waiting.
pub trait Link {
    /// Sends a command.
    fn send(&mut self, command: Command);

    /// The next event, if one has come.
    fn receive(&mut self) -> Option<Event>;
}
