//! A file that one process replaces again and again, and that no other may write meanwhile.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Read, Write},
    path::{Path, PathBuf},
};

use thiserror::Error;

use super::{Draft, ordinary, written};
use crate::analysis::batch::disk;

/// Why a [`LockedFile`] cannot be opened or saved.
#[derive(Debug, Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum LockError {
    #[error("another process is using it")]
    InUse,
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// A file that is locked for as long as this lives.
///
/// Not every file system has locks, and each new version of the file needs a new one. So a save also checks that
/// the file still holds what it held.
pub struct LockedFile {
    path: PathBuf,
    lock: Option<File>,
    contents: Vec<u8>,
    /// Whether it was made only to be locked, and nothing has been saved in it yet.
    is_placeholder: bool,
}

impl LockedFile {
    /// Locks and reads the file. One that does not exist counts as empty.
    pub fn open(path: &Path) -> Result<Self, LockError> {
        let path = ordinary(path)?;
        let is_placeholder = !path.exists();
        let (mut file, mut contents) = (disk::open_locked(&path)?.ok_or(LockError::InUse)?, Vec::new());
        file.read_to_end(&mut contents)?;
        Ok(Self { path, lock: Some(file), contents, is_placeholder })
    }

    /// What it held when it was opened or last saved.
    pub fn contents(&self) -> &[u8] {
        &self.contents
    }

    /// Gives it these contents, as [`update`](super::update) does.
    pub fn save(&mut self, contents: &[u8]) -> Result<(), LockError> {
        let mut draft = self.draft(contents)?;
        self.put(&mut draft)?;
        self.contents = contents.to_owned();
        Ok(())
    }

    /// Saves it for the last time. Contents that cannot take its place are [kept beside it](Draft::persist).
    pub fn close(mut self, contents: &[u8]) -> io::Result<()> {
        let mut draft = self.draft(contents)?;
        self.put(&mut draft).map_err(|error| draft.rescue(io::Error::other(error)))
    }

    fn draft(&self, contents: &[u8]) -> io::Result<Draft> {
        written(&self.path, |sink| sink.write_all(contents)).map(|(draft, ())| draft)
    }

    fn put(&mut self, draft: &mut Draft) -> Result<(), LockError> {
        // Windows and SMB let nobody read a file that is locked, or replace one that is open.
        self.lock = None;
        let result = self.check_unchanged().and_then(|()| Ok(draft.rename()?));
        self.is_placeholder &= result.is_err();
        self.lock = disk::open_locked(&self.path).ok().flatten();
        result
    }

    fn check_unchanged(&self) -> Result<(), LockError> {
        match fs::read(&self.path) {
            Ok(found) if !found.is_empty() && found != self.contents => Err(LockError::InUse),
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
            _ => Ok(()),
        }
    }
}

impl Drop for LockedFile {
    fn drop(&mut self) {
        if self.is_placeholder && fs::metadata(&self.path).is_ok_and(|metadata| metadata.len() == 0) {
            let _ = fs::remove_file(&self.path);
        }
    }
}
