//! Everything that lifelab's app and terminal viewer do, with no window and no terminal.
//!
//! A [`Session`] holds documents. Each has a world, a view, a history and its own record of what is saved. The
//! session takes [`Command`]s, works in short slices and gives out [`Event`]s. Every command is sent with an id, and
//! gets exactly one [`Event::Result`] with that id.
//!
//! An interface holds a [`Client`] for each document. A client reaches the session through a [`Link`] and never waits
//! for it. The link is a thread on the desktop. In a browser it is a Web Worker, and each [`Message`] travels as bytes.
//!
//! ```
//! use std::time::Duration;
//!
//! use lifelab_session::{Client, Command, Config, ManualLink, Setting, Source};
//!
//! let link = ManualLink::new(Config::default());
//! let mut client = Client::new(link.clone(), 320, 200, Default::default());
//! client.send(Command::Open(Source::Library("glider".into()), Setting::default()));
//! client.send(Command::Play);
//! for _ in 0..10 {
//!     link.wait(Duration::from_millis(100));
//!     client.poll();
//! }
//! assert_eq!(client.frame().unwrap().population, 5u8.into());
//! ```

mod client;
mod config;
mod document;
mod experiment;
mod history;
mod line;
mod link;
mod period_detector;
mod populations;
mod protocol;
mod question;
mod recovery;
mod session;
mod share_link;
mod storage;
mod task;
mod timeline;
mod wording;

pub use client::Client;
pub use config::Config;
pub use experiment::{Chart, Experiment, ExperimentEvent, Findings};
#[cfg(not(target_family = "wasm"))]
pub use link::ThreadLink;
pub use link::{Link, ManualLink};
pub use protocol::*;
pub use recovery::RecoverySummary;
pub use session::Session;
pub use task::STACK_BYTES;
pub use wording::{error_message, figure, summary};
