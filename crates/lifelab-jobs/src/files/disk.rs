//! Locking and flushing a file, as far as its file system can.

use std::{
    fs::{File, TryLockError},
    io::{self, ErrorKind},
    path::Path,
};

/// Opens or creates a file to read and write, and locks it, unless another process has it locked.
pub fn open_locked(path: &Path) -> io::Result<Option<File>> {
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    // Some clusters' file systems have no locks, and that is no reason to refuse.
    Ok((!matches!(file.try_lock(), Err(TryLockError::WouldBlock))).then_some(file))
}

/// Waits until what has been written is on the disk, if the file system has a way to tell.
pub fn sync(file: &File) -> io::Result<()> {
    file.sync_all().or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// Whether the error means that the file system lacks an operation, and not that the operation failed.
pub fn is_unsupported(error: &io::Error) -> bool {
    // These have no kind: ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED, then ENOTTY and Apple's ENOTSUP.
    let codes: &[i32] = match () {
        () if cfg!(windows) => &[1, 50],
        () if cfg!(target_vendor = "apple") => &[25, 45],
        () => &[25],
    };
    matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
        || error.raw_os_error().is_some_and(|code| codes.contains(&code))
}
