//! The lifelab app: one egui interface for the desktop and the browser.
//!
//! It holds no Life logic. An [`App`] sends commands to a session of `lifelab-session` and shows the frames that
//! come back. All else that differs between a desktop and a browser is behind [`Platform`].

#![forbid(unsafe_code)]

mod action;
mod app;
mod bars;
mod canvas;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod dialogs;
mod double_click;
mod icons;
mod keys;
mod lab;
mod layout;
mod library;
mod panels;
mod platform;
mod settings;
mod start;
mod theme;
mod widgets;

pub use app::App;
#[cfg(not(target_family = "wasm"))]
pub use desktop::{Desktop, WindowError, run};
pub use lab::Launch;
pub use platform::{Destination, Platform, RecoveryCopy, Reply, Request, SaveResult, Slot, file_endings};
