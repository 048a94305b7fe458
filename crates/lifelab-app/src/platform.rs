//! What the app needs from the desktop or the browser around it.

use std::path::{Path, PathBuf};

/// The surroundings of an [`App`](crate::App). No method may keep the interface waiting.
///
/// How the session runs is the [`Link`](lifelab_session::Link) that is handed to the app beside this.
pub trait Platform {
    /// What was last stored in a slot. Each is read once, at the start.
    fn load(&mut self, slot: Slot) -> Option<Vec<u8>>;

    /// Fills or empties a slot. A failure comes back as [`Reply::Failed`].
    fn store(&mut self, slot: Slot, bytes: Option<Vec<u8>>);

    /// Starts on a request. When its reply is ready, the platform asks egui for a repaint.
    fn request(&mut self, request: Request);

    /// The next reply, if one is ready.
    fn reply(&mut self) -> Option<Reply>;

    /// A fresh seed below [`Fill::SEED_LIMIT`](lifelab_core::pattern::Fill::SEED_LIMIT).
    fn seed(&mut self) -> u64;

    /// Where the user's own patterns are until they choose another folder. `None` leaves that feature out.
    fn default_folder(&self) -> Option<PathBuf> {
        None
    }

    /// The address, without a fragment, at which share links open. `None` leaves sharing out.
    fn site(&self) -> Option<String> {
        None
    }
}

/// Something that is kept from one run of the app to the next. Its content carries its own version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    /// The settings.
    Settings,
    /// Drawn work that is not saved. While this is full, a browser should ask before it leaves the page.
    Recovery,
}

/// What the app asks of its platform. Any of these may be answered with [`Reply::Failed`].
#[derive(Debug)]
#[allow(missing_docs, reason = "the fields are described with their variants")]
pub enum Request {
    /// Lets the user pick a file with one of the [`file_endings`], for [`Reply::File`].
    PickFile,
    /// Reads a file that was dropped on the window, for [`Reply::File`].
    ReadDropped(egui::DroppedFileHandle),
    /// Lets the user save these bytes, suggesting a name, for [`Reply::Saved`] or [`Reply::NotSaved`].
    Save { name: String, bytes: Vec<u8> },
    /// Puts text on the clipboard.
    Copy(String),
    /// Reads the clipboard, for [`Reply::Clipboard`].
    ReadClipboard,
    /// Lets the user choose the folder of their patterns, for [`Reply::FolderChosen`].
    PickFolder,
    /// Lists the files in a folder and below it, for [`Reply::Listing`]. A missing folder is empty.
    List(PathBuf),
    /// Reads a file that was listed, for [`Reply::File`].
    Read(PathBuf),
    /// Writes a file in the user's folder, for [`Reply::Saved`]. One that is there is kept, unless `may_replace`.
    Write { path: PathBuf, bytes: Vec<u8>, may_replace: bool },
}

/// What a platform tells the app. It may do so unasked.
#[derive(Debug)]
#[allow(missing_docs, reason = "the fields are described with their variants")]
pub enum Reply {
    /// A file to open. In a browser, `path` is only its name.
    File { path: PathBuf, bytes: Vec<u8> },
    /// A share link to open.
    Link(String),
    /// The file has been written, to this place.
    Saved(String),
    /// The user has chosen not to save.
    NotSaved,
    /// The text on the clipboard.
    Clipboard(String),
    /// The folder that the user has chosen.
    FolderChosen(PathBuf),
    /// The files of a folder.
    Listing(Vec<PathBuf>),
    /// What went wrong, and the way out.
    Failed(String),
}

const PATTERN_ENDINGS: [&str; 16] = [
    "rle", "cells", "txt", "mc", "lif", "life", "life106", "mcl", "l", "apgcode", "csv", "tsv", "xy", "png",
    "pbm", "gz",
];

/// The endings, without their dots, of the files that the app opens: patterns and rules.
pub fn file_endings() -> impl Iterator<Item = &'static str> {
    PATTERN_ENDINGS.into_iter().chain(["rule"])
}

pub(crate) fn is_pattern_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let ending = name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.').map(|(_, ending)| ending);
    !name.starts_with('.') && ending.is_some_and(|ending| PATTERN_ENDINGS.contains(&ending))
}
