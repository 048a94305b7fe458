//! How a command ends when it does not succeed.

use std::fmt::Display;

use lifelab_core::{Error, ErrorKind};

use crate::remedies::advice;

/// The exit status after Ctrl-C where the process cannot die of a signal, by the shells' convention.
pub const INTERRUPTED: u8 = 130;

/// An exit status, with the cause and the advice to print.
#[derive(Debug)]
pub struct Failure {
    pub status: u8,
    pub cause: Option<String>,
    pub help: Option<String>,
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

    /// A job that ends with this status, and has no more to say.
    pub fn silent(status: u8) -> Self {
        Self { status, cause: None, help: None }
    }

    /// Adds advice, in place of any that it has.
    pub fn help(self, help: impl Display) -> Self {
        Self { help: Some(help.to_string()), ..self }
    }
}

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        let error = error.into();
        let status = match error.kind() {
            ErrorKind::Usage => 2,
            ErrorKind::Input | ErrorKind::Memory | ErrorKind::System(_) => 1,
            ErrorKind::Cancelled => INTERRUPTED,
        };
        let cause = (!matches!(error, Error::Cancelled)).then(|| error.to_string());
        Self { status, cause, help: error.remedy().map(advice) }
    }
}
