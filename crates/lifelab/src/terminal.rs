//! All text leaves through here, so that none of it can steer the terminal and a closed pipe is no crash.

use std::{
    fmt::Display,
    io::{self, Write},
    process::ExitCode,
};

use lifelab_core::{Error, ErrorKind, Notice, format::harmless, serial};
use serde::Serialize;

use crate::{Failure, remedies::advice};

/// Prints a result on standard output.
pub fn print(text: &str) -> Result<(), Failure> {
    write_result(&harmless_lines(text))
}

/// Prints a report as JSON, on a line of its own.
pub fn print_json(report: &impl Serialize) -> Result<(), Failure> {
    write_result(&(serial::json(report) + "\n"))
}

/// Prints on standard error. If that fails, there is nowhere left to say so.
pub fn print_aside(text: &str) {
    let _ = io::stderr().write_all(harmless_lines(text).as_bytes());
}

/// Prints `label: text` on standard error.
pub fn remark(label: &str, text: impl Display) {
    print_aside(&format!("{label}: {text}\n"));
}

/// Prints a warning on standard error.
pub fn warn(text: impl Display) {
    remark("warning", text);
}

/// Prints each notice as a warning, with its remedy.
pub fn notify(notices: impl IntoIterator<Item = impl Into<Notice>>) {
    notices.into_iter().for_each(|notice| warn(notice.into().worded(advice)));
}

impl Failure {
    /// Prints it on standard error.
    pub fn report(self) -> ExitCode {
        for (label, text) in [("error", self.cause), ("help", self.help)] {
            text.inspect(|text| remark(label, text));
        }
        self.status.into()
    }
}

/// The result of a write to `name` that failed. A reader that has gone away, as `head` does, is no failure.
pub fn excuse(name: &str, error: impl Into<Error>) -> Result<(), Failure> {
    match error.into() {
        error if error.kind() == ErrorKind::System(io::ErrorKind::BrokenPipe) => Ok(()),
        error => Err(cannot_write(name, error)),
    }
}

pub fn cannot_write(name: &str, error: impl Into<Error>) -> Failure {
    error.into().context(format!("cannot write {name}")).into()
}

fn harmless_lines(text: &str) -> String {
    text.split('\n').map(harmless).collect::<Vec<_>>().join("\n")
}

fn write_result(text: &str) -> Result<(), Failure> {
    let mut output = io::stdout();
    output
        .write_all(text.as_bytes())
        .and_then(|()| output.flush())
        .or_else(|error| excuse("standard output", error))
}
