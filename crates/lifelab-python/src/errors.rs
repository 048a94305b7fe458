//! The library's errors as ordinary exceptions. The cause is the command's, and the way out is in Python's terms.

use std::{
    ffi::CString,
    fmt::Display,
    io,
    panic::{self, AssertUnwindSafe},
};

use lifelab_core::{
    WorldError,
    format::{Choice, Limit, Problem, ReadError, Warning},
    library,
    pattern::FillError,
    rule::RuleError,
    start::{OpenError, StartError},
};
use pyo3::{
    exceptions::{
        PyFileNotFoundError, PyIsADirectoryError, PyMemoryError, PyOSError, PyRuntimeError, PyUserWarning,
        PyValueError,
    },
    prelude::*,
};

/// The command's options that the library's messages name, and what Python has for each.
const KEYWORDS: [(&str, &str); 8] = [
    (" --pick N", " pick=N"),
    (" --rule", " rule="),
    (" --invert", " invert=True"),
    (" --stagger", " stagger="),
    (" --memory", " memory="),
    (" --edges infinite", " edges=\"infinite\""),
    (" `--format bitmap`", " format=\"bitmap\""),
    (" convert --trim", " trimmed()"),
];

fn worded(message: impl Display) -> String {
    KEYWORDS.iter().fold(message.to_string(), |text, (option, keyword)| text.replace(option, keyword))
}

/// How a choice is made in Python.
fn way_out(choice: Choice) -> &'static str {
    match choice {
        Choice::Pattern => "choose another with pick=N",
        Choice::PairOrder => "say which with pairs=\"x,y\" or pairs=\"row,col\"",
        Choice::CountFrom => "say where it counts from with count_from=0, 1 or \"centre\"",
        Choice::Rule => "choose the rule with rule=",
    }
}

/// A warning, and the keyword that has the file read another way.
pub fn advised(warning: &Warning) -> String {
    warning.choice.map_or_else(|| warning.to_string(), |choice| format!("{warning}; {}", way_out(choice)))
}

pub fn value(cause: impl Display) -> PyErr {
    PyValueError::new_err(worded(cause))
}

pub fn memory(cause: impl Display) -> PyErr {
    PyMemoryError::new_err(format!("{cause}; allow more with memory=, as in memory=\"16G\""))
}

/// The exception of the class that Python has for `error`, with its own message.
pub fn system(error: &io::Error, message: impl Display) -> PyErr {
    io::Error::new(error.kind(), message.to_string()).into()
}

pub fn world(error: WorldError) -> PyErr {
    match error {
        WorldError::Memory { .. } => memory(error),
        WorldError::UnsuitableEngine { .. } => {
            value(format!("{error}; leave out engine=, and one that can will be chosen"))
        }
        _ => value(error),
    }
}

pub fn rule(error: RuleError) -> PyErr {
    if matches!(error, RuleError::Unreadable { .. }) {
        PyOSError::new_err(error.to_string())
    } else {
        value(error)
    }
}

pub fn start(error: StartError) -> PyErr {
    let way_out = match error {
        StartError::Fill(FillError::Memory { .. }) => return memory(error),
        StartError::SizeContradictsRule { .. } | StartError::EdgesContradictRule { .. } => {
            "leave out the rule's suffix"
        }
        StartError::SizeOfInfinity => "leave out shape=, or choose other edges",
        StartError::SizeMissing(_) => "add a shape, as in shape=100 or shape=(80, 120)",
        StartError::Fill(FillError::TooMany { .. }) => "ask for fewer cells, or for a larger shape",
        StartError::TooLarge { .. } | StartError::OffGrid { .. } | StartError::Flipped { .. } => {
            "give a larger shape, or run it on the plane with edges=\"infinite\""
        }
        StartError::ListOffGrid { .. } => "give a larger shape, or another count_from=",
        StartError::UnclearCounting => way_out(Choice::CountFrom),
        StartError::State { .. } => "choose a rule with more states",
        StartError::Space(_) | StartError::Rule(_) => return value(error),
    };
    value(format!("{error}; {way_out}"))
}

/// `message` is the error's own, perhaps with a file's name.
pub fn read(error: &ReadError, message: impl Display) -> PyErr {
    match &error.problem {
        Problem::Limit(Limit::Memory(_)) => PyMemoryError::new_err(worded(message)),
        Problem::BarePairs => value(format!("{message}\n{}", way_out(Choice::PairOrder))),
        _ => value(message),
    }
}

pub fn open(error: OpenError) -> PyErr {
    match &error {
        OpenError::NotFound(name) => PyFileNotFoundError::new_err(format!(
            "{error}; {}lifelab.patterns() lists the built-in patterns",
            library::guess(name)
        )),
        OpenError::Folder(_) => PyIsADirectoryError::new_err(error.to_string()),
        OpenError::Unreadable(_, cause) => system(cause, &error),
        OpenError::Content(_, cause) => read(cause, &error),
    }
}

/// Issues each as a `UserWarning`, from the line that called the package's Python half.
pub fn warn(py: Python<'_>, warnings: impl IntoIterator<Item = impl Display>) -> PyResult<()> {
    warnings.into_iter().try_for_each(|warning| {
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(worded(warning))?, 2)
    })
}

/// Does `work`. A panic would reach Python as an exception that `except Exception` does not catch.
pub fn guarded<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let cause =
            payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Err(PyRuntimeError::new_err(format!(
            "lifelab has a fault: {}",
            cause.unwrap_or("its cause is unknown")
        )))
    })
}
