//! Writing files in such a way that a failure never harms one.

use std::{
    fs::{self, File, OpenOptions},
    io::{self, BufWriter, ErrorKind, Write},
    iter,
    path::{self, Path, PathBuf},
};

use tempfile::{NamedTempFile, TempPath};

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
            Draft::new(path).map_err(|error| {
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
            Ok(_) => fs::canonicalize(path).map(Self::File),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let last = path::absolute(hops(path).last().unwrap_or_default())?;
                let is_folder = path.to_string_lossy().ends_with(path::is_separator);
                let folder =
                    last.parent().filter(|_| !is_folder).and_then(|folder| folder.canonicalize().ok());
                let file = folder.zip(last.file_name()).map(|(folder, name)| folder.join(name));
                file.map(Self::File).ok_or_else(|| io::Error::other("its folder does not exist"))
            }
            Err(error) => Err(error),
        }
    }
}

/// `path`, and then each path that a chain of links leads to.
fn hops(path: &Path) -> impl Iterator<Item = PathBuf> {
    const MOST: usize = 64;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    iter::successors(Some(path.to_owned()), follow).take(MOST)
}

/// Gives a file these contents, so that it is whole, old or new, even if the power fails.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    replace_by(path, |sink| sink.write_all(contents))
}

/// As [`replace`], with the contents that `write` gives.
pub fn replace_by<T, E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<Draft>) -> Result<T, E>,
) -> Result<T, E> {
    let Target::File(path) = Target::check(path)? else {
        return Err(io::Error::other("it is not an ordinary file").into());
    };
    let mut sink = BufWriter::new(Draft::new(&path)?);
    let result = write(&mut sink)?;
    let draft = sink.into_inner().map_err(io::Error::from)?;
    draft.file.sync_all()?;
    draft.persist()?;
    Ok(result)
}

/// The next contents of a file. If it is dropped, nothing has changed.
pub struct Draft {
    file: File,
    /// Where the system allows it a draft has no name, so that not even a kill leaves it behind.
    name: Option<TempPath>,
    path: PathBuf,
}

impl Draft {
    /// An empty draft for the path of a [`Target::File`], with the permissions that the file has or would get.
    pub fn new(path: &Path) -> io::Result<Self> {
        let (file, name) = match path.parent().and_then(nameless::create) {
            Some(file) => (file, None),
            None => {
                let (file, name) = beside(path, |name| File::create_new(name))?.into_parts();
                (file, Some(name))
            }
        };
        if let Ok(metadata) = fs::metadata(path) {
            file.set_permissions(metadata.permissions())?;
        }
        Ok(Self { file, name, path: path.to_owned() })
    }

    /// Whether it is meant for a file that exists.
    pub fn replaces(&self) -> bool {
        self.path.exists()
    }

    /// Puts it in the file's place, in one step.
    pub fn persist(self) -> io::Result<()> {
        let link = || beside(&self.path, |name| nameless::link(&self.file, name));
        let name = self.name.map_or_else(|| link().map(NamedTempFile::into_temp_path), Ok)?;
        Ok(name.persist(&self.path)?)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Has `make` create something under a free, hidden name in the folder of `path`.
fn beside<T>(path: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new().prefix(".lifelab-").make_in(path.parent().unwrap_or(path), make)
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::{fs::File, io, os::fd::AsRawFd, path::Path};

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    /// Network file systems have no such files, and without `/proc` one could not be given a name.
    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?);
        Path::new(&handle(&file)).exists().then_some(file)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, handle(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn handle(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use std::{fs::File, io, path::Path};

    pub fn create(_: &Path) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
