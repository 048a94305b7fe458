//! The user's files. All of this waits, so none of it runs on the interface's thread.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use lifelab_core::{
    format::{self, Loss, ReadOptions, Syntax},
    open::with_own_folder,
    save,
};

use crate::{Contents, Reply, SaveResult};

/// What the user picks in a file dialog, unless they cancel it.
pub fn answer(dialog: impl Future<Output = Option<rfd::FileHandle>>) -> Result<Option<PathBuf>, String> {
    /// rfd reports a dialog that cannot be shown as one that was cancelled, but nobody cancels this quickly.
    const REACTION: Duration = Duration::from_millis(250);
    let start = Instant::now();
    match pollster::block_on(dialog) {
        None if start.elapsed() < REACTION => {
            Err("this desktop shows no file dialog: install xdg-desktop-portal or \
            zenity. Without one you can still drop a file on the window, and save to My patterns"
                .to_owned())
        }
        picked => Ok(picked.map(|file| file.path().to_owned())),
    }
}

pub fn read(path: PathBuf) -> Result<Reply, String> {
    // A device or a pipe might never end.
    let bytes = match fs::metadata(&path) {
        Ok(metadata) if !metadata.is_file() => Err(std::io::Error::other("it is not a file")),
        _ => fs::read(&path),
    };
    let bytes = bytes.map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    Ok(Reply::File { path, bytes })
}

pub fn write(
    path: &Path,
    Contents { bytes, syntax }: Contents,
    may_replace: bool,
) -> Result<SaveResult, String> {
    if !may_replace && path.exists() {
        return Err(format!("{} already exists; give the pattern another name", path.display()));
    }
    if let Some(losses) = syntax.and_then(|syntax| lost_by_replacing(path, &bytes, syntax)) {
        return Ok(SaveResult::WouldLose { path: path.to_owned(), bytes, losses });
    }
    replace(path, &bytes).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    Ok(SaveResult::Written(path.display().to_string()))
}

/// What the file at `path` says and `new` does not, in words.
fn lost_by_replacing(path: &Path, new: &[u8], syntax: Syntax) -> Option<String> {
    let rule_sources = with_own_folder(Default::default(), Some(path));
    let first = ReadOptions { pick: Some(1), ignore_scripts: true, rule_sources, ..ReadOptions::default() };
    let Ok(losses) =
        save::lost_by_replacing(path, &first, syntax, || format::read(new, &first).unwrap_or_default())
    else {
        return Some("the text that lifelab cannot read".to_owned());
    };
    (!losses.is_empty()).then(|| Loss::list(&losses))
}

fn replace(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    lifelab_core::files::replace(path, bytes)
}

/// The nearest files first, so that a folder as large as a home still gives those at its top.
pub fn list(folder: &Path) -> Reply {
    const MAX_ENTRIES: usize = 20_000;
    let (mut paths, mut files, mut next) = (vec![folder.to_owned()], Vec::new(), 0);
    while let Some(path) = paths.get(next).cloned() {
        next += 1;
        match fs::read_dir(&path) {
            Ok(entries) => {
                let visible =
                    entries.flatten().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
                paths.extend(visible.map(|entry| entry.path()).take(MAX_ENTRIES - paths.len()));
            }
            Err(_) if path.is_file() => files.push(path),
            Err(_) => {}
        }
    }
    Reply::Listing(files)
}
