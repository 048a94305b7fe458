//! How a command ends when it does not succeed.

use std::{fmt::Display, process::ExitCode};

use crate::terminal;

/// The exit status after Ctrl-C where the process cannot die of a signal, by the shells' convention.
pub const INTERRUPTED: u8 = 130;

/// A cause, a way out and an exit status. Any error converts to one with status 1.
#[derive(Debug)]
pub struct Failure {
    status: u8,
    cause: Option<String>,
    help: Option<String>,
}

impl Failure {
    /// A job that could not be done: status 1.
    pub fn new(cause: impl Display) -> Self {
        Self { status: 1, cause: Some(cause.to_string()), help: None }
    }

    /// A command line that makes no sense: status 2.
    pub fn usage(cause: impl Display) -> Self {
        Self { status: 2, ..Self::new(cause) }
    }

    /// A command line that clap refused.
    pub fn from_clap(error: &clap::Error) -> Self {
        let message = error.to_string();
        Self::usage(message.strip_prefix("error: ").unwrap_or(&message).trim_end())
    }

    /// A job that was stopped by Ctrl-C, and has already said so.
    pub fn interrupted() -> Self {
        Self::silent(INTERRUPTED)
    }

    /// A job that ends with this status, and has no more to say.
    pub fn silent(status: u8) -> Self {
        Self { status, cause: None, help: None }
    }

    /// The same words, for a job that Ctrl-C has stopped.
    pub fn after_interruption(self) -> Self {
        Self { status: INTERRUPTED, ..self }
    }

    /// Adds the way out.
    pub fn help(self, help: impl Display) -> Self {
        Self { help: Some(help.to_string()), ..self }
    }

    /// Prints it on standard error.
    pub fn report(self) -> ExitCode {
        for (label, text) in [("error", self.cause), ("help", self.help)] {
            text.inspect(|text| terminal::remark(label, text));
        }
        self.status.into()
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}
