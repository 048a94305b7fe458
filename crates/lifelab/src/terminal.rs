//! All text leaves through here, so that none of it can steer the terminal and a closed pipe is no crash.

use std::{
    fmt::Display,
    io::{self, ErrorKind, Write},
    path::Path,
    process::ExitCode,
};

use lifelab_core::{Notice, format::harmless, serial};
use serde::Serialize;

use crate::{Failure, remedies::advice};

/// Prints a result on standard output. A reader that has gone away, as `head` does, is no failure.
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

/// Prints a report, on standard error if standard output is taken by a pattern or a table.
pub fn print_beside(text: &str, is_taken: bool) -> Result<(), Failure> {
    if is_taken {
        print_aside(text);
        return Ok(());
    }
    print(text)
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

/// A file's name, fit for one line of a message.
pub fn name_of(path: &Path) -> String {
    harmless(&path.to_string_lossy())
}

/// The same for a file to be read, of which `-` is standard input.
pub fn input_name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { name_of(path) }
}

fn harmless_lines(text: &str) -> String {
    text.split('\n').map(harmless).collect::<Vec<_>>().join("\n")
}

fn write_result(text: &str) -> Result<(), Failure> {
    let mut output = io::stdout();
    match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::new(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}
