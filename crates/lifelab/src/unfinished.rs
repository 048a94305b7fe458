//! Keeping the results of work that was cut short from replacing those of work that was not.

use std::{io, path::Path, sync::atomic::Ordering};

use lifelab_core::files::{self, Kept, PendingFile};

use crate::{interrupt, terminal};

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
}

/// Puts a complete file in the place of the file that messages call `name`. Unfinished results go beside an older file.
pub fn persist(work: Work, file: PendingFile, name: &str) -> io::Result<()> {
    if !file.replaces() || work.may_replace(file.path()) {
        // A command reports only its first failure, but every file that is kept must be named.
        return file.persist().map_err(|error| match error.downcast() {
            Ok(Kept { cause, path }) => {
                terminal::warn(format!("the results for {name} are kept in {}", terminal::name_of(&path)));
                cause
            }
            Err(error) => error,
        });
    }
    let beside = terminal::name_of(&file.persist_beside("unfinished")?);
    terminal::warn(format!(
        "{name} is left as it was, because the work is unfinished; the results so far are in {beside}"
    ));
    Ok(())
}
