//! The app, driven through its controls as a user would, with no window.

mod clicks;
mod desktop;
mod editing;
mod experiments;
mod lessons;
mod opening;
mod recovery;
mod rules;
mod saving;
mod user;
mod viewing;
