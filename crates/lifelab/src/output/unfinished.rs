//! Keeping the results of work that was cut short from replacing those of work that was not.

use std::{path::Path, sync::atomic::Ordering};

use lifelab_core::{
    files::{self, Kept, PendingFile},
    wording::name_of,
};

use crate::{Failure, interrupt, terminal};

/// How far the work got whose results are being saved.
#[derive(Clone, Copy)]
pub enum Work<'a> {
    Finished,
    /// Its results replace no file but the one that it started from, if there is one.
    Unfinished {
        start: Option<&'a Path>,
    },
    /// It counts as unfinished if a signal has come by the time that a file is complete.
    UnlessInterrupted,
}

impl Work<'_> {
    pub fn new(is_finished: bool) -> Self {
        if is_finished { Self::Finished } else { Self::Unfinished { start: None } }
    }

    fn may_replace(self, path: &Path) -> bool {
        match self {
            Self::Finished => true,
            Self::Unfinished { start } => {
                start.is_some_and(|start| files::resolve(start).is_ok_and(|start| start == path))
            }
            Self::UnlessInterrupted => !interrupt::REQUESTED.load(Ordering::Relaxed),
        }
    }

    /// Puts a complete file in the place of the file that messages call `name`, or beside it if it may not replace that.
    pub(super) fn persist(self, file: PendingFile, name: &str) -> Result<(), Failure> {
        if file.replaces() && !self.may_replace(file.path()) {
            let beside =
                file.persist_beside("unfinished").map_err(|error| terminal::cannot_write(name, error))?;
            let kept = format!("{name} is left as it was, because the work is unfinished");
            terminal::warn(format!("{kept}; the results so far are in {}", name_of(beside)));
            return Ok(());
        }
        // A command reports only its first failure, but every file that is kept must be named.
        let name_kept = |Kept { cause, path }| {
            terminal::warn(format!("the results for {name} are kept in {}", name_of(path)));
            cause
        };
        let failed = |error| terminal::cannot_write(name, error);
        file.persist().map_err(|error| error.downcast().map_or_else(|other| other, name_kept)).map_err(failed)
    }
}
