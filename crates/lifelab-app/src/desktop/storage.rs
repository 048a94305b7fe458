//! Settings and recovery files.
//!
//! Each window locks a recovery file of its own for as long as it lives. An unlocked one was left by a crash or
//! kept for later, and no window writes to it before it has opened what it holds.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    time::SystemTime,
};

use lifelab_core::files::{self, disk};
use lifelab_session::RecoverySummary;

use super::ReplySender;
use crate::{RecoveryCopy, Reply, Request, Slot};

pub const SETTINGS: &str = "settings.json";
const RECOVERY: &str = "unsaved-";

pub(super) struct Folder {
    path: PathBuf,
    /// This window's recovery file and its lock, once it has needed one.
    own: Option<(PathBuf, File)>,
    /// Whether that file holds the last copy.
    is_stored: bool,
    /// When each file in the last list was written.
    listed: HashMap<String, SystemTime>,
    sender: ReplySender,
    is_failing: bool,
}

impl Folder {
    pub fn new(path: PathBuf, sender: ReplySender) -> Self {
        Self { path, own: None, is_stored: false, listed: HashMap::new(), sender, is_failing: false }
    }

    pub fn handle(&mut self, request: Request) {
        match request {
            Request::Store(slot, bytes) => self.store(slot, bytes),
            Request::CheckRecovery(id) => self.sender.send(Reply::Stored(id, self.is_stored)),
            Request::ListCopies => self.list(),
            Request::Adopt(name) => {
                self.own = name.and_then(|name| self.claim_listed(&name));
                self.is_stored = self.own.is_some();
            }
            Request::Discard(name) => {
                if let Some((path, _lock)) = self.claim_listed(&name) {
                    self.report(remove(&path));
                }
            }
            _ => unreachable!("the other requests do not concern this folder"),
        }
    }

    fn store(&mut self, slot: Slot, bytes: Option<Vec<u8>>) {
        let path = match slot {
            Slot::Settings => Ok(self.path.join(SETTINGS)),
            Slot::Recovery if bytes.is_none() && self.own.is_none() => return,
            Slot::Recovery => self.own_path(),
        };
        let result = path.and_then(|path| match &bytes {
            Some(bytes) => fs::create_dir_all(&self.path).and_then(|()| files::update(&path, bytes)),
            None => remove(&path),
        });
        if slot == Slot::Recovery {
            self.is_stored = result.is_ok() && bytes.is_some();
        }
        self.report(result);
    }

    fn list(&mut self) {
        let names = fs::read_dir(&self.path).into_iter().flatten().flatten();
        let names = names.filter_map(|entry| entry.file_name().into_string().ok());
        let is_recovery =
            |name: &String| name.strip_prefix(RECOVERY).is_some_and(|index| index.parse::<u32>().is_ok());
        self.listed =
            names.filter(is_recovery).filter_map(|name| Some((name.clone(), self.claim(&name)?.1))).collect();
        let newest = self.listed.values().max();
        let copy = |(name, written): (&String, &SystemTime)| {
            let bytes = fs::read(self.path.join(name)).unwrap_or_default();
            // Only a crash leaves a copy that holds no unsaved work.
            let has_crashed = Some(written) == newest && !RecoverySummary::of(&bytes).is_unsaved;
            let is_last_shown = self.listed.len() == 1 || has_crashed;
            let age = written.elapsed().unwrap_or_default();
            RecoveryCopy { id: name.clone(), bytes, age, is_last_shown }
        };
        self.sender.send(Reply::Copies(self.listed.iter().map(copy).collect()));
    }

    fn own_path(&mut self) -> io::Result<PathBuf> {
        fs::create_dir_all(&self.path)?;
        let mut paths = (0u32..).map(|index| self.path.join(format!("{RECOVERY}{index}")));
        while self.own.is_none() {
            let path = paths.next().ok_or(ErrorKind::StorageFull)?;
            self.own = lock(&path)?.filter(|_| !path.exists()).map(|lock| (path, lock));
        }
        Ok(self.own.iter().map(|(path, _)| path).collect())
    }

    /// The lock on a recovery file that no window has, and when the file was written.
    fn claim(&self, name: &str) -> Option<(File, SystemTime)> {
        let path = self.path.join(name);
        Some((lock(&path).ok()??, path.metadata().ok()?.modified().ok()?))
    }

    /// The same, unless another window has put other work there since it was listed.
    fn claim_listed(&self, name: &str) -> Option<(PathBuf, File)> {
        let (lock, written) = self.claim(name)?;
        (self.listed.get(name) == Some(&written)).then(|| (self.path.join(name), lock))
    }

    /// Tells the user of the first of a series of failures.
    fn report(&mut self, result: io::Result<()>) {
        let was_failing = std::mem::replace(&mut self.is_failing, result.is_err());
        if let (Err(error), false) = (result, was_failing) {
            let path = self.path.display();
            let effect = "Settings will not be kept, and a drawing will not come back after a crash";
            self.sender.send(Reply::Failed(format!("cannot write in {path}: {error}. {effect}")));
        }
    }
}

/// The lock on a recovery file, unless a window has it. On a file system without locks, no window has.
fn lock(path: &Path) -> io::Result<Option<File>> {
    disk::open_locked(&path.with_extension("lock"))
}

fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
        .or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
