//! The user's files. All of this waits, so none of it runs on the interface's thread.

use std::{
    fmt::Display,
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use lifelab_core::{
    Error, draw, files,
    format::{Loss, Syntax},
    save::{self, FileKind},
};
use lifelab_session::{Contents, Source, error_message};

use crate::{Reply, SaveResult, platform::is_rule_file};

/// What the user picks in a file dialog, unless they cancel it.
pub fn answer(dialog: impl Future<Output = Option<rfd::FileHandle>>) -> Result<Option<PathBuf>, String> {
    /// rfd reports a dialog that cannot be shown as one that was cancelled, but nobody cancels this quickly.
    const REACTION: Duration = Duration::from_millis(250);
    const NO_DIALOG: &str = "this desktop shows no file dialog: install xdg-desktop-portal or zenity. Without one \
        you can still drop a file on the window, and save to My patterns";
    let start = Instant::now();
    match pollster::block_on(dialog) {
        None if start.elapsed() < REACTION => Err(NO_DIALOG.to_owned()),
        picked => Ok(picked.map(|file| file.path().to_owned())),
    }
}

/// A pattern is left for the session to read, which keeps to the limit on memory.
pub fn read(path: PathBuf) -> Result<Reply, String> {
    let unreadable = |cause: &dyn Display| format!("cannot read {}: {cause}", path.display());
    match fs::metadata(&path).map_err(|error| unreadable(&error))?.is_file() {
        // A device or a pipe might never end.
        false => Err(unreadable(&"it is not a file")),
        true if is_rule_file(&path) => {
            Ok(Reply::File { bytes: fs::read(&path).map_err(|error| unreadable(&error))?, path })
        }
        true => Ok(Reply::Open(Source::Path(path))),
    }
}

pub fn create(path: &Path, contents: Contents) -> Result<SaveResult, String> {
    if path.exists() {
        return Err(format!("{} already exists; give the pattern another name", path.display()));
    }
    overwrite(path, contents)
}

pub fn replace(path: &Path, contents: Contents) -> Result<SaveResult, String> {
    let chosen = match &contents {
        Contents::Pattern(_, format) => FileKind::Pattern(*format),
        Contents::Bytes(bytes) if bytes.starts_with(b"GIF") => FileKind::Picture(draw::Medium::Gif),
        Contents::Bytes(bytes) if bytes.starts_with(b"\x89PNG") => FileKind::Picture(draw::Medium::Png),
        Contents::Bytes(_) => FileKind::Pattern(Syntax::Matrix.into()),
    };
    // People keep every format in `.txt` files.
    let is_text = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("txt"));
    if !is_text && FileKind::from_path(path).is_ok_and(|named| named != chosen) {
        let advice = "keep the ending that is suggested, or choose that format before you click “Save as…”";
        return Err(format!("cannot write {}: that is another format's ending; {advice}", path.display()));
    }
    if let Contents::Pattern(document, format) = &contents {
        let lost = save::lost_by_replacing(path, None, format.syntax, document);
        let losses = lost.map_or("the text that lifelab cannot read".to_owned(), |lost| Loss::list(&lost));
        if !losses.is_empty() {
            return Ok(SaveResult::WouldLose { path: path.to_owned(), contents, losses });
        }
    }
    overwrite(path, contents)
}

pub fn overwrite(path: &Path, contents: Contents) -> Result<SaveResult, String> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::from);
    let written = folder.and_then(|()| files::replace_by(path, |sink| contents.write(sink)));
    written.map_err(|error| error_message(&error.context(format!("cannot write {}", path.display()))))?;
    Ok(SaveResult::Written(path.display().to_string()))
}

/// The nearest files first, so that a folder as large as a home still gives those at its top.
pub fn list(folder: &Path) -> Reply {
    const MAX_ENTRIES: usize = 20_000;
    let (mut paths, mut files, mut next) = (vec![folder.to_owned()], Vec::new(), 0);
    while let Some(path) = paths.get(next).cloned() {
        next += 1;
        if path.is_file() {
            files.push(path);
        } else if let Ok(entries) = fs::read_dir(&path) {
            let visible = entries.flatten().filter(|it| !it.file_name().as_encoded_bytes().starts_with(b"."));
            paths.extend(visible.map(|entry| entry.path()).take(MAX_ENTRIES - paths.len()));
        }
    }
    Reply::Listing(files)
}
