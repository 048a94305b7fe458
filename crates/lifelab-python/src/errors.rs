//! The library's errors as ordinary exceptions. The cause is the command's, and the remedy is in Python's terms.

use std::{
    ffi::CString,
    fmt::Display,
    io,
    panic::{self, AssertUnwindSafe},
};

use lifelab_core::{Error, ErrorKind, Notice, Options, Remedy, format::Choice};
use pyo3::{exceptions, prelude::*};

/// What to write instead.
pub fn advice(remedy: Remedy) -> String {
    let advice = match remedy {
        Remedy::Choose(Choice::Pattern) => "choose one with pick=N",
        Remedy::Choose(Choice::PairOrder) => r#"say which with pairs="x,y" or pairs="row,col""#,
        Remedy::Choose(Choice::CountFrom) => r#"say where it counts from with count_from=0, 1 or "centre""#,
        Remedy::Choose(Choice::Rule) => "give the rule with rule=",
        Remedy::Choose(Choice::Invert) => {
            "pass invert=True to read white pixels as live, or leave it out for black ones"
        }
        Remedy::Choose(Choice::Stagger) => "give a hexagonal rule, or leave out stagger=",
        Remedy::Choose(Choice::OneGrid) => {
            "save one board with a line for each row, or pass one_grid=True if the table is one board"
        }
        Remedy::Choose(Choice::IgnoreScripts) => {
            "pass ignore_scripts=True to run the pattern without those cells"
        }
        Remedy::WriteBitmap => {
            r#"save the pattern as .rle, or with format="bitmap" for a PNG with a pixel for each cell"#
        }
        Remedy::FindPattern(None) => "lifelab.patterns() lists the built-in patterns",
        Remedy::FindPattern(Some(name)) => {
            return format!("did you mean {name}? {}", advice(Remedy::FindPattern(None)));
        }
        Remedy::FindRule => "rule= also takes the path of a .rule file",
        Remedy::OneStart => "use World.random for a random fill",
        Remedy::GiveSeed => "give one with seed=",
        Remedy::DropLattice => "leave out lattice=",
        Remedy::DropRuleSuffix => "leave out the rule's suffix",
        Remedy::DropSize => "leave out shape=, or choose other edges",
        Remedy::GiveSize => "add a shape, as in shape=100 or shape=(80, 120)",
        Remedy::OtherGrid => "choose another shape or other edges",
        Remedy::LargerGrid => r#"give a larger shape, or run it on the plane with edges="infinite""#,
        Remedy::LargerGridOrOtherCounting => "give a larger shape, or another count_from=",
        Remedy::UsePlane => r#"put it on the plane with edges="infinite""#,
        Remedy::FewerCells => "ask for fewer cells, or for a larger shape",
        Remedy::MoreStates => "choose a rule with more states",
        Remedy::ClearBorder => {
            "for edges that stay dead, pad the array with zeros before each step, and cut them off after it"
        }
        Remedy::WriteExercises => {
            "Checking the function itself exposes such mistakes, as do the starts of lifelab.exercises"
        }
        Remedy::PassGenerations => {
            "the program is not told how many generations to take, unless its command has {generations}"
        }
        Remedy::UseBorder => {
            r#"if the array is meant to hold its own border of dead cells, give edges="border""#
        }
        Remedy::CheckProgram => "lifelab.check says what it does wrong",
        Remedy::DropChance => "give the part before the first ~ with rule=",
        Remedy::MoreMemory => r#"allow more with memory=, as in memory="16G""#,
        Remedy::SmallerFill => "ask for a smaller shape or fewer cells, or allow more with memory=",
        Remedy::SmallerPicture => "ask for a smaller width=, or allow the world more with memory=",
        Remedy::AutomaticEngine => "leave out engine=, and lifelab will choose an engine that can do the job",
        Remedy::FewerGenerations => "ask for fewer generations",
        Remedy::OtherFraming => "change width=, cell_size= or window=",
        Remedy::MoveRegion(..) => "window= counts from the top-left cell of the grid",
        Remedy::FewerFrames => "ask for fewer generations, or give a larger every=",
        Remedy::OtherFrameRate => "change rate=",
        Remedy::OtherFrameStep => "change every=, or leave it out",
        Remedy::DropFollow => r#"leave out follow=, or put the world on the plane with edges="infinite""#,
        Remedy::Trim => "move it to (0, 0) with trimmed()",
        Remedy::Overwrite => "save under another name, or add overwrite=True to replace it anyway",
        Remedy::UseBatch => "leave out the rule's suffix, or use lifelab.batch to run soups on a finite grid",
        Remedy::LargerSteps => "take larger steps, or split the work among several calls with the same seed",
        Remedy::OtherEngines => "leave it out of engines=",
        Remedy::MoreMemoryOrOtherEngines => {
            "allow more with memory=, or choose other engines or a smaller shape"
        }
        // The package has no checkpoints, and reads no tables of timings.
        Remedy::SameSettings | Remedy::WaitForCheckpoint | Remedy::OtherCheckpoint | Remedy::MoreSoups => "",
        Remedy::TrustCheckpoint | Remedy::VerifyCheckpoint | Remedy::ChooseColumn | Remedy::GiveUnit => "",
    };
    advice.to_owned()
}

/// The exception of the class that Python has for `error`.
pub fn raise(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let mut message = error.to_string();
    if let Some(remedy) = error.remedy() {
        message += if message.contains('\n') { "\n" } else { "; " };
        message += &advice(remedy);
    }
    match error.kind() {
        _ if error.remedy() == Some(Remedy::Overwrite) => exceptions::PyFileExistsError::new_err(message),
        ErrorKind::Usage | ErrorKind::Input => exceptions::PyValueError::new_err(message),
        ErrorKind::Memory => exceptions::PyMemoryError::new_err(message),
        ErrorKind::System(kind) => io::Error::new(kind, message).into(),
        ErrorKind::Cancelled => exceptions::PyKeyboardInterrupt::new_err(()),
    }
}

pub fn value(cause: impl Display) -> PyErr {
    exceptions::PyValueError::new_err(cause.to_string())
}

/// Refuses to make `what` if its bytes are more than the cap on memory.
pub fn check_size(bytes: impl TryInto<u64>, options: Options, what: impl Display) -> Result<(), Error> {
    let limit = options.memory.unwrap_or(isize::MAX as u64);
    if bytes.try_into().is_ok_and(|bytes| bytes <= limit) {
        return Ok(());
    }
    let cause = format!("{what} would take more than the limit of {} MiB", limit >> 20);
    Err(Error::new(ErrorKind::Memory, cause, Some(Remedy::MoreMemory)))
}

/// Issues each as a `UserWarning`, from the line that called the package's Python half.
pub fn warn(py: Python<'_>, notices: impl IntoIterator<Item = Notice>) -> PyResult<()> {
    let class = py.get_type::<exceptions::PyUserWarning>();
    notices
        .into_iter()
        .try_for_each(|notice| PyErr::warn(py, &class, &CString::new(notice.worded(advice))?, 2))
}

/// Does `work`. A panic would reach Python as an exception that `except Exception` does not catch.
pub fn guarded<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let cause = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        let cause = cause.unwrap_or("its cause is unknown");
        Err(exceptions::PyRuntimeError::new_err(format!("lifelab has a bug: {cause}")))
    })
}
