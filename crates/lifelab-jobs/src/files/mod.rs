//! Writing files in such a way that a failure never harms one.

pub mod disk;
mod pending;

use std::{
    fs::{self, OpenOptions},
    io::{self, BufWriter, ErrorKind, Write},
    iter,
    path::{self, Path, PathBuf},
};

pub use pending::{Kept, PendingFile};

/// Somewhere to write.
pub enum Target {
    /// Standard output.
    Standard,
    /// A device, a named pipe or an open descriptor, none of which can be replaced.
    Stream(PathBuf),
    /// An ordinary file, new or not, by its one path without links.
    File(PathBuf),
}

impl Target {
    /// What `path` is, unless it cannot be written.
    pub fn check(path: &Path) -> io::Result<Self> {
        let target = Self::locate(path)?;
        if let Self::File(path) = &target {
            if path.exists() {
                // Renaming would get round the file's own protection.
                OpenOptions::new().write(true).open(path)?;
            }
            PendingFile::new(path).map_err(|error| {
                io::Error::new(error.kind(), format!("no file can be made in its folder: {error}"))
            })?;
        }
        Ok(target)
    }

    /// What `path` is, whether or not it may be written.
    pub fn locate(path: &Path) -> io::Result<Self> {
        // A file behind `/dev/stderr` or the like belongs to whoever opened it.
        let is_descriptor = |hop: PathBuf| hop.starts_with("/proc") || hop.starts_with("/dev/fd");
        match fs::metadata(path) {
            Ok(metadata) if metadata.is_dir() => Err(io::Error::other("it is a folder")),
            Ok(metadata) if !metadata.is_file() || hops(path).any(is_descriptor) => {
                Ok(Self::Stream(path.to_owned()))
            }
            Ok(_) => resolve(path).map(Self::File),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let last = path::absolute(hops(path).last().unwrap_or_default())?;
                let is_folder = path.to_string_lossy().ends_with(path::is_separator);
                let folder = last.parent().filter(|folder| !is_folder && folder.is_dir());
                let folder = folder.map(resolve).transpose()?;
                let file = folder.zip(last.file_name()).map(|(folder, name)| folder.join(name));
                file.map(Self::File).ok_or_else(|| io::Error::other("its folder does not exist"))
            }
            Err(error) => Err(error),
        }
    }

    /// Its path, if it is an ordinary file.
    pub(crate) fn into_file(self) -> io::Result<PathBuf> {
        match self {
            Self::File(path) => Ok(path),
            _ => Err(io::Error::other("it is not an ordinary file")),
        }
    }
}

/// The one path of something that exists, to tell whether two names mean the same file.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    // Windows has no canonical paths on some drives, such as RAM disks and those of virtual machines.
    fs::canonicalize(path)
        .or_else(|_| fs::metadata(path).and_then(|_| path::absolute(hops(path).last().unwrap_or_default())))
}

/// `path`, and then each path that a chain of links leads to.
fn hops(path: &Path) -> impl Iterator<Item = PathBuf> {
    const MOST: usize = 64;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    iter::successors(Some(path.to_owned()), follow).take(MOST)
}

/// Gives a file these contents, so that it is whole, old or new, even if the power fails. If they are written but
/// cannot take its place, they are [kept beside it](PendingFile::persist).
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    replace_by(path, |sink| sink.write_all(contents))
}

/// As [`replace`], with the contents that `write` gives.
pub fn replace_by<T, E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<T, E>,
) -> Result<T, E> {
    let (pending, result) = written(&Target::check(path)?.into_file()?, write)?;
    pending.persist()?;
    Ok(result)
}

/// As [`replace`], for a file that is saved again and again: a failure leaves no copy beside it.
pub fn update(path: &Path, contents: &[u8]) -> io::Result<()> {
    written(&Target::check(path)?.into_file()?, |sink| sink.write_all(contents))?.0.rename()
}

/// New contents that are complete, and on the disk.
pub(crate) fn written<T, E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<T, E>,
) -> Result<(PendingFile, T), E> {
    let pending = PendingFile::new(path)?;
    let mut sink = BufWriter::new(pending.writer());
    let result = write(&mut sink)?;
    sink.flush().and_then(|()| pending.sync())?;
    Ok((pending, result))
}
