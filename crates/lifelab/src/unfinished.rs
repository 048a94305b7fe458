//! Keeping the results of work that was cut short from replacing those of work that was not.

use std::{
    cell::RefCell,
    io,
    path::{Path, PathBuf},
    sync::atomic::Ordering,
};

use lifelab_core::files::{self, Kept, PendingFile};

use crate::{interrupt, terminal};

/// How far the work got whose results are being saved.
#[derive(Clone)]
pub enum Work {
    Finished,
    /// Its results replace no file but the one that it went on from, if there is one.
    Unfinished {
        start: Option<PathBuf>,
    },
}

thread_local! {
    /// Where a command has not said, its work counts as unfinished once it has been asked to stop.
    static DECLARED: RefCell<Option<Work>> = const { RefCell::new(None) };
}

impl Work {
    pub fn new(is_finished: bool) -> Self {
        if is_finished { Self::Finished } else { Self::Unfinished { start: None } }
    }

    /// Calls `save`, which saves results of this work.
    pub fn saving<T>(self, save: impl FnOnce() -> T) -> T {
        let outer = DECLARED.replace(Some(self));
        let result = save();
        DECLARED.set(outer);
        result
    }

    fn may_replace(path: &Path) -> bool {
        match DECLARED.with_borrow(Clone::clone) {
            None => !interrupt::REQUESTED.load(Ordering::Relaxed),
            Some(Self::Finished) => true,
            Some(Self::Unfinished { start }) => {
                start.is_some_and(|start| files::resolve(&start).is_ok_and(|start| start == path))
            }
        }
    }
}

/// Puts a draft in the place of the file that messages call `name`. Unfinished results go beside an older file.
pub fn persist(draft: PendingFile, name: &str) -> io::Result<()> {
    if !draft.replaces() || Work::may_replace(draft.path()) {
        // A command reports only its first failure, but every file that is kept must be named.
        return draft.persist().map_err(|error| match error.downcast() {
            Ok(Kept { cause, path }) => {
                terminal::warn(format!("the results for {name} are kept in {}", terminal::name_of(&path)));
                cause
            }
            Err(error) => error,
        });
    }
    let beside = terminal::name_of(&draft.persist_beside("unfinished")?);
    terminal::warn(format!(
        "{name} is left as it was, since the work is unfinished; what there is went to {beside}"
    ));
    Ok(())
}
