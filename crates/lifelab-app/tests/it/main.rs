//! The app, driven through its controls as a user would, with no window.

mod clicks;
mod desktop;
mod editing;
mod keeping;
mod lessons;
mod opening;
mod recovery;
mod rules;
mod user;
mod viewing;
