//! What the app needs from the desktop or the browser around it.

#![allow(missing_docs, reason = "the fields are described with their variants")]

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use lifelab_session::{Contents, Experiment, ExperimentEvent, RequestId, Source};

/// The surroundings of an [`App`](crate::App). No method may keep the interface waiting.
///
/// How the session runs is the [`Link`](lifelab_session::Link) that is handed to the app beside this.
pub trait Platform {
    /// The settings that were last stored. They are read once, at the start.
    fn settings(&mut self) -> Option<Vec<u8>>;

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
    Settings,
    /// The copy of this window's world. It starts empty, and is left behind if the window ends without emptying it.
    Recovery,
}

/// The [`Slot::Recovery`] of a window that has gone, or that has kept it for later.
#[derive(Clone, Debug)]
pub struct RecoveryCopy {
    /// What the platform knows it by.
    pub id: String,
    pub bytes: Vec<u8>,
    /// The time since it was stored.
    pub age: Duration,
    /// Whether this window takes the place of the one that left it, as after a reload.
    pub is_last_shown: bool,
}

/// What the app asks of its platform. One that has no id may be answered with [`Reply::Failed`].
#[derive(Debug)]
pub enum Request {
    /// Lets the user pick a file with one of the [`file_endings`], for [`Reply::File`] or [`Reply::Open`].
    PickFile,
    /// Reads a file that was dropped on the window, for [`Reply::File`] or [`Reply::Open`].
    ReadDropped(egui::DroppedFileHandle),
    /// Saves a file, for exactly one [`Reply::Saved`] with the same id.
    Save(RequestId, Destination, Contents),
    /// Puts text on the clipboard.
    Copy(String),
    /// Reads the clipboard, for a [`Reply::Clipboard`] that repeats `opens`.
    ReadClipboard { opens: bool },
    /// Lets the user choose the folder of their patterns, for [`Reply::FolderChosen`].
    PickFolder,
    /// Lists the files in a folder and below it, for [`Reply::Listing`]. A missing folder is empty.
    List(PathBuf),
    /// Reads a file that was listed, for [`Reply::File`] or [`Reply::Open`].
    Read(PathBuf),
    /// Stops any experiment that is under way, and starts this one. Its [`Reply::Experiment`]s have its id.
    Experiment(Option<(RequestId, Experiment)>),
    /// Fills or empties a slot. This and the requests below take effect in the order in which they come.
    Store(Slot, Option<Vec<u8>>),
    /// Lists the copies that no window has, for [`Reply::Copies`].
    ListCopies,
    /// Leaves this window's [`Slot::Recovery`] as it is, and makes the listed copy with this id its slot. Without an
    /// id, or if another window has taken that copy, the slot is a new one.
    Adopt(Option<String>),
    /// Deletes a listed copy, unless another window has taken it.
    Discard(String),
    /// Asks whether the last [`Slot::Recovery`] was stored, for exactly one [`Reply::Stored`] with the same id.
    CheckRecovery(RequestId),
}

/// Where a file is saved.
#[derive(Debug)]
pub enum Destination {
    /// Wherever the user says, with this name as a suggestion.
    Ask(String),
    /// A path at which there must be no file yet.
    New(PathBuf),
    /// A path. If its file says things that a new pattern does not, the answer is [`SaveResult::WouldLose`].
    Replace(PathBuf),
    /// A path, whatever is there.
    Overwrite(PathBuf),
}

/// What a platform tells the app. It may do so unasked.
#[derive(Debug)]
pub enum Reply {
    /// The name and the content of a file to open.
    File { path: PathBuf, bytes: Vec<u8> },
    /// A pattern to open, such as a share link or a file that the session can read for itself.
    Open(Source),
    /// What became of a file that was to be saved.
    Saved(RequestId, SaveResult),
    /// Whether this window's copy is stored.
    Stored(RequestId, bool),
    /// The recovery copies that no window has.
    Copies(Vec<RecoveryCopy>),
    /// The text on the clipboard, and whether it is to be opened rather than pasted.
    Clipboard { text: String, opens: bool },
    /// The folder that the user has chosen.
    FolderChosen(PathBuf),
    /// The files of a folder.
    Listing(Vec<PathBuf>),
    /// What an experiment has come to.
    Experiment(RequestId, ExperimentEvent),
    /// The browser's Back button leads to the start screen, and its Forward button to the world.
    Navigate { shows_world: bool },
    /// What went wrong, and the way out.
    Failed(String),
    /// The system asks the app to end, so there is nobody to ask about unsaved work.
    Quit,
}

/// What became of a [`Request::Save`].
#[derive(Debug)]
pub enum SaveResult {
    /// The file has been written, to this place.
    Written(String),
    /// The file of this name has been handed to a browser, which does not tell whether it is written.
    Downloaded(String),
    /// Nothing has been written, since the file at `path` would lose what `losses` lists.
    WouldLose { path: PathBuf, contents: Contents, losses: String },
    /// The user has chosen not to save.
    Cancelled,
    /// The file could not be written, for this reason.
    Failed(String),
}

const PATTERN_ENDINGS: [&str; 17] = [
    "rle", "cells", "txt", "mc", "lif", "life", "life106", "mcl", "l", "apgcode", "csv", "tsv", "xy", "png",
    "pbm", "json", "gz",
];

/// The endings, without their dots, of the files that the app opens: patterns and rules.
pub fn file_endings() -> impl Iterator<Item = &'static str> {
    PATTERN_ENDINGS.into_iter().chain(["rule"])
}

/// Browsers add `.txt` to the name of a text that they save.
pub(crate) fn is_rule_file(path: &Path) -> bool {
    let name = path.to_string_lossy().to_ascii_lowercase();
    name.strip_suffix(".txt").unwrap_or(&name).ends_with(".rule")
}

pub(crate) fn is_pattern_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let ending = name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.').map(|(_, ending)| ending);
    !name.starts_with('.') && ending.is_some_and(|ending| PATTERN_ENDINGS.contains(&ending))
}
