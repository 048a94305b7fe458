//! The messages that pass between an interface and its session.

#![allow(missing_docs, reason = "the names of some fields and variants say all that there is to say")]

mod command;
mod event;
mod pace;
mod question;
mod wire;

pub use command::*;
pub use event::*;
pub use pace::Pace;
pub use question::*;
use serde::{Deserialize, Serialize};
pub use wire::Message;

/// Names a document within its session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct DocumentId(pub u64);

/// Names a request. Later requests have greater ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RequestId(pub u64);

/// What is sent to a session.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Input {
    /// A command for a document. It gets exactly one [`Event::Result`].
    Request(DocumentId, RequestId, Command),
    /// Allows the next frame to be drawn. It gets no result, which would wake the interface for nothing.
    FrameTaken(DocumentId),
}

/// What comes back: an event of a document.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Output(pub DocumentId, pub Event);
