//! Writing files in such a way that a failure never harms one.

use std::{
    fs::{self, File, OpenOptions},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

/// Somewhere to write.
pub enum Target {
    /// Standard output.
    Standard,
    /// A device or a named pipe, which cannot be replaced.
    Stream(PathBuf),
    /// An ordinary file, new or not, with links to it resolved.
    File(PathBuf),
}

impl Target {
    /// What `path` is, unless it cannot be written.
    pub fn check(path: &Path) -> io::Result<Self> {
        let path = match fs::metadata(path) {
            Ok(metadata) if metadata.is_dir() => return Err(io::Error::other("it is a folder")),
            Ok(metadata) if !metadata.is_file() => return Ok(Self::Stream(path.to_owned())),
            Ok(_) => {
                // Renaming would get round the file's own protection.
                OpenOptions::new().write(true).open(path)?;
                fs::canonicalize(path)?
            }
            Err(error) if error.kind() == ErrorKind::NotFound => std::path::absolute(path)?,
            Err(error) => return Err(error),
        };
        if !path.parent().is_some_and(Path::is_dir) {
            return Err(io::Error::other("its folder does not exist"));
        }
        draft_beside(&path)?;
        Ok(Self::File(path))
    }
}

/// Gives a file these contents, so that it is whole, old or new, even if the power fails.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let Target::File(path) = Target::check(path)? else {
        return Err(io::Error::other("it is not an ordinary file"));
    };
    let mut draft = draft_beside(&path)?;
    draft.write_all(contents)?;
    draft.as_file().sync_all()?;
    Ok(draft.persist(path).map(drop)?)
}

/// An empty file that can be renamed to `path`, with the permissions that `path` has or would get.
pub fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    let draft =
        tempfile::Builder::new().prefix(".lifelab-").make_in(folder, |draft| File::create_new(draft))?;
    if let Ok(metadata) = fs::metadata(path) {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    Ok(draft)
}
