//! Everything that lifelab's app and terminal viewer do, with no window and no terminal.
//!
//! A [`Session`] owns the world. It takes [`Command`]s, works in short slices and gives out [`Event`]s. An
//! interface holds a [`Client`], which reaches the session through a [`Link`] and never waits for it: a thread on
//! the desktop, a Web Worker in a browser, where each [`Message`] travels as bytes.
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
mod errand;
mod history;
mod line;
mod link;
mod populations;
mod protocol;
mod question;
mod recovery;
mod refusal;
mod scout;
mod session;
mod storage;

pub use client::Client;
#[cfg(not(target_family = "wasm"))]
pub use link::ThreadLink;
pub use link::{Link, ManualLink};
pub use protocol::*;
pub use recovery::RecoverySummary;
pub use session::{Config, Session};
