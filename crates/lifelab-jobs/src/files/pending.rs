//! The next contents of a file, and the ways in which they get a name.

use std::{
    ffi::OsString,
    fs::{self, File, Permissions},
    io::{self, ErrorKind, Seek, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use lifelab_formats::format::harmless;
use tempfile::{NamedTempFile, TempPath};
use thiserror::Error;

use super::disk;

/// What an [`io::Error`] holds if new contents could not take a file's place, and were kept beside it.
#[derive(Debug, Error)]
#[error("{cause}; the new contents are kept in {}", harmless(&path.to_string_lossy()))]
pub struct Kept {
    /// Why the file was not replaced.
    pub cause: io::Error,
    /// Where the new contents are.
    pub path: PathBuf,
}

/// The next contents of a file. If it is dropped, nothing has changed.
pub struct PendingFile {
    file: Arc<File>,
    /// Where the system allows it it has no name, so that not even a kill leaves it behind.
    name: Option<TempPath>,
    path: PathBuf,
    /// Those of the file that it replaces.
    permissions: Option<Permissions>,
}

impl PendingFile {
    /// An empty one for the path of a [`Target::File`](super::Target), with the permissions that the file has or
    /// would get.
    pub fn new(path: &Path) -> io::Result<Self> {
        let permissions = fs::metadata(path).ok().map(|metadata| metadata.permissions());
        let (file, name) = match path.parent().and_then(|folder| create_nameless(folder, &permissions)) {
            Some(file) => (file, None),
            None => {
                let (file, name) = hidden(path, |name| create(name, &permissions))?.into_parts();
                (file, Some(name))
            }
        };
        permit(&file, &permissions)?;
        Ok(Self { file: file.into(), name, path: path.to_owned(), permissions })
    }

    /// What takes its contents. Drop it first, since not every system can remove or rename an open file.
    pub fn writer(&self) -> impl Write + Send + use<> {
        self.file.clone()
    }

    /// The file that it is meant for.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it is meant for a file that exists, and is not empty.
    pub fn replaces(&self) -> bool {
        fs::metadata(&self.path).is_ok_and(|metadata| metadata.len() > 0)
    }

    /// Puts it in the file's place, in one step. If that fails, as it does on Windows while a spreadsheet has the
    /// file open, it is kept [beside](Self::persist_beside) the file, and the error says where.
    pub fn persist(mut self) -> io::Result<()> {
        // A network file system, where pending files have names, may tell of a full disk no sooner than this.
        if self.name.is_some() && self.replaces() {
            self.sync()?;
        }
        self.rename().map_err(|error| self.rescue(error))
    }

    /// Leaves the file as it is, and takes a free name beside it: `runs.LABEL.csv` for `runs.csv`, or else
    /// `runs.LABEL-2.csv` and so on.
    pub fn persist_beside(mut self, label: &str) -> io::Result<PathBuf> {
        let moved = self.reserve(label).and_then(|path| {
            self.path.clone_from(&path);
            let moved = self.rename().or_else(|_| self.copy_to(&mut File::create(&path)?));
            moved.inspect_err(|_| drop(fs::remove_file(&path))).map(|()| path)
        });
        // A hidden name is better than none.
        moved.or_else(|error| self.take_name().ok().and_then(|name| name.keep().ok()).ok_or(error))
    }

    pub(super) fn sync(&self) -> io::Result<()> {
        disk::sync(&self.file)
    }

    /// Puts it in the file's place. After a failure it is still whole.
    pub(crate) fn rename(&mut self) -> io::Result<()> {
        self.take_name()?.persist(&self.path).map_err(|failure| {
            self.name = Some(failure.path);
            failure.error
        })
    }

    /// Keeps it beside the file, and adds where to the error that kept it out of the file's place.
    pub(crate) fn rescue(self, error: io::Error) -> io::Error {
        let Ok(path) = self.persist_beside("new") else { return error };
        io::Error::new(error.kind(), Kept { cause: error, path })
    }

    /// Its hidden name, which it gets now if it has none: by a link or, where there are no links, by a copy.
    fn take_name(&mut self) -> io::Result<TempPath> {
        if let Some(name) = self.name.take() {
            return Ok(name);
        }
        if let Ok(linked) = hidden(&self.path, |name| link_nameless(&self.file, name)) {
            return Ok(linked.into_temp_path());
        }
        let (mut copy, name) = hidden(&self.path, |name| create(name, &self.permissions))?.into_parts();
        permit(&copy, &self.permissions)?;
        self.copy_to(&mut copy).map(|()| name)
    }

    fn copy_to(&mut self, copy: &mut File) -> io::Result<()> {
        self.file.rewind()?;
        io::copy(&mut &*self.file, copy)?;
        disk::sync(copy)
    }

    /// Makes an empty file under the first free name, so that no other process takes the same one.
    fn reserve(&self, label: &str) -> io::Result<PathBuf> {
        let labels = [label.to_owned()].into_iter().chain((2..).map(|number| format!("{label}-{number}")));
        let paths = labels.map(|label| labelled(&self.path, &label));
        let mut attempts = paths.map(|path| create(&path, &self.permissions).map(|_| path));
        let is_taken = |error: &io::Error| error.kind() == ErrorKind::AlreadyExists;
        attempts.find(|made| !made.as_ref().is_err_and(is_taken)).expect("the names never run out")
    }
}

/// `path` with a label before the ending that names its format, which may be one such as `.mc.gz`.
fn labelled(path: &Path, label: &str) -> PathBuf {
    let is_compressed = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gz"));
    let inner = if is_compressed { path.with_extension("") } else { path.to_owned() };
    let mut name = OsString::from(inner.file_stem().unwrap_or_default());
    let endings = [Some(label.as_ref()), inner.extension(), path.extension().filter(|_| is_compressed)];
    for ending in endings.into_iter().flatten() {
        name.push(".");
        name.push(ending);
    }
    path.with_file_name(name)
}

/// Has `make` create something under a free, hidden name in the folder of `path`.
fn hidden<T>(path: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new().prefix(".lifelab-").make_in(path.parent().unwrap_or(path), make)
}

/// A new file that nobody may read whom `permissions` keep out, even if they cannot be set afterward.
#[cfg_attr(not(unix), expect(unused_variables, reason = "only Unix has modes"))]
fn create(path: &Path, permissions: &Option<Permissions>) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode(permissions));
    options.read(true).write(true).create_new(true).open(path)
}

#[cfg(unix)]
fn mode(permissions: &Option<Permissions>) -> u32 {
    permissions.as_ref().map_or(0o666, std::os::unix::fs::PermissionsExt::mode) & 0o777
}

/// File systems without permissions, such as exFAT and many SMB shares, refuse to set them.
fn permit(file: &File, permissions: &Option<Permissions>) -> io::Result<()> {
    match permissions.clone().map(|permissions| file.set_permissions(permissions)) {
        Some(Err(error)) if error.kind() != ErrorKind::PermissionDenied && !disk::is_unsupported(&error) => {
            Err(error)
        }
        _ => Ok(()),
    }
}

/// Network file systems have no such files, and without `/proc` one could not be given a name.
#[cfg(target_os = "linux")]
fn create_nameless(folder: &Path, permissions: &Option<Permissions>) -> Option<File> {
    use rustix::fs::{Mode, OFlags};
    let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(mode(permissions))).ok()?);
    proc_path(&file).exists().then_some(file)
}

#[cfg(target_os = "linux")]
fn link_nameless(file: &File, name: &Path) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD};
    Ok(rustix::fs::linkat(CWD, proc_path(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(target_os = "linux")]
fn proc_path(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file)).into()
}

#[cfg(not(target_os = "linux"))]
fn create_nameless(_: &Path, _: &Option<Permissions>) -> Option<File> {
    None
}

#[cfg(not(target_os = "linux"))]
fn link_nameless(_: &File, _: &Path) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}
