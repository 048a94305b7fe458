//! The app, driven through its controls as a user would, with no window.

mod desktop;
mod editing;
mod keeping;
mod lessons;
mod rules;
mod user;
mod viewing;
