//! Keeping drawn work: asking before it is replaced, and saving it.

use std::path::PathBuf;

use egui::ViewportCommand;
use lifelab_core::Rect;
use lifelab_session::{Command, Export, Exported, Receipt, Setting, Source};

use super::Lab;
use crate::{Contents, LeftCopy, Request, Slot, dialogs::Dialog, widgets};

/// Something that does away with the world.
pub enum Leaving {
    Open(Source, Setting),
    Recover(LeftCopy),
    Close,
}

pub enum Destination {
    /// Wherever the user says.
    Asked,
    /// A file in the user's folder.
    Own { path: PathBuf, may_replace: bool },
}

#[derive(Default)]
pub(super) struct Keeper {
    /// How many edits have been sent, and how many of them the session's status is known to reflect.
    pub edits: u64,
    pub answered_edits: u64,
    /// A file that the session is making.
    exporting: Option<(Export, Destination, Saving)>,
    /// Files that the platform is writing, which answers for each.
    writing: Vec<Writing>,
    is_closing: bool,
}

#[derive(Default)]
struct Saving {
    /// The count of edits that the file reflects, if it holds all of the work.
    edits: Option<u64>,
    then: Option<Leaving>,
}

/// A file on its way to the disk.
#[derive(Default)]
pub struct Writing {
    receipt: Receipt,
    losses: Vec<String>,
    saving: Saving,
}

impl Keeper {
    pub fn opened(&mut self) {
        self.edits += 1;
        self.answered_edits = self.edits;
    }

    /// The file that a reply is about, if only one is on its way.
    fn written(&mut self) -> Writing {
        <[_; 1]>::try_from(std::mem::take(&mut self.writing)).map(|[only]| only).unwrap_or_default()
    }

    /// With two dialogs open, it is not known which was given up, so neither counts as a save.
    pub fn not_saved(&mut self) {
        self.writing.clear();
    }
}

impl Lab {
    pub fn open(&mut self, source: Source) {
        self.leave(Leaving::Open(source, Setting::default()));
    }

    /// Does it, or asks first if that would lose work.
    pub fn leave(&mut self, leaving: Leaving) {
        if self.may_lose_work() {
            self.dialog = Some(Dialog::Unsaved(leaving));
        } else {
            self.discard_and(leaving);
        }
    }

    pub fn discard_and(&mut self, leaving: Leaving) {
        match leaving {
            Leaving::Open(source, setting) => self.send(Command::Open(source, setting)),
            Leaving::Recover(copy) => self.recover(copy),
            Leaving::Close => {
                self.allow_closing();
                self.ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    pub fn save(
        &mut self,
        export: Export,
        area: Option<Rect>,
        destination: Destination,
        then: Option<Leaving>,
    ) {
        self.keeper.exporting =
            Some((export.clone(), destination, Saving { edits: Some(self.keeper.edits), then }));
        self.send(Command::Export(export, area));
    }

    pub(super) fn store_recovery(&mut self, bytes: Option<Vec<u8>>) {
        if !self.keeper.is_closing {
            self.platform.store(Slot::Recovery, bytes);
        }
    }

    pub(super) fn guard_closing(&mut self) {
        if self.keeper.is_closing || !self.ctx.input(|input| input.viewport().close_requested()) {
            return;
        }
        if !self.may_lose_work() {
            return self.allow_closing();
        }
        for command in
            [ViewportCommand::CancelClose, ViewportCommand::Minimized(false), ViewportCommand::Focus]
        {
            self.ctx.send_viewport_cmd(command);
        }
        self.send(Command::SaveRecovery);
        self.dialog = Some(Dialog::Unsaved(Leaving::Close));
    }

    pub(super) fn write(&mut self, file: Exported) {
        // An animation may be finished long after something else was asked for.
        let (destination, mut saving) =
            match self.keeper.exporting.take_if(|(asked, ..)| *asked == file.export) {
                Some((_, destination, saving)) => (destination, saving),
                None => (Destination::Asked, Saving::default()),
            };
        saving.edits = saving.edits.filter(|_| file.is_complete);
        self.keeper.writing.push(Writing { receipt: file.receipt, losses: file.losses, saving });
        let syntax = if let Export::Pattern(format) = file.export { Some(format.syntax) } else { None };
        let contents = Contents { bytes: file.bytes, syntax };
        self.platform.request(match destination {
            Destination::Asked => Request::Save { name: file.file_name, contents },
            Destination::Own { path, may_replace } => Request::Write { path, contents, may_replace },
        });
    }

    pub(super) fn ask_before_replacing(&mut self, path: PathBuf, bytes: Vec<u8>, losses: &str) {
        let words = format!("The new file would not have {losses}, which {} has now.", path.display());
        self.dialog = Some(Dialog::Replace { words, path, bytes, writing: self.keeper.written() });
    }

    pub fn replace_file(&mut self, path: PathBuf, bytes: Vec<u8>, writing: Writing) {
        self.keeper.writing.push(writing);
        self.platform.request(Request::Write {
            path,
            contents: Contents { bytes, syntax: None },
            may_replace: true,
        });
    }

    pub(super) fn saved(&mut self, place: &str) {
        self.list_folder();
        let writing = self.keeper.written();
        self.count_as_saved(&format!("Saved {place}"), writing);
    }

    /// Only the user knows whether a download has arrived, and is asked if unsaved work depends on it.
    pub(super) fn downloaded(&mut self, name: String) {
        let writing = self.keeper.written();
        if writing.receipt.is_empty() {
            self.count_as_saved(&format!("Sent {name} to your downloads"), writing);
        } else {
            self.dialog = Some(Dialog::Downloaded(name, writing));
        }
    }

    pub fn count_as_saved(&mut self, news: &str, Writing { receipt, losses, saving }: Writing) {
        let holds_the_work = saving.edits == Some(self.keeper.edits);
        let is_work_left = !holds_the_work && self.may_lose_work();
        self.send(Command::MarkSaved(receipt));
        let losses =
            Vec::from_iter(losses.iter().map(|loss| widgets::sentence(loss.trim_end_matches('.')) + "."));
        if is_work_left && !losses.is_empty() {
            let words = format!("{news}.\n\n{}\n\nYour work still counts as unsaved.", losses.join("\n"));
            return self.dialog = Some(Dialog::Incomplete(words, saving.then));
        }
        self.notify(news);
        if !losses.is_empty() {
            self.notify(losses.join("\n"));
        }
        match saving.then {
            Some(leaving) if holds_the_work => self.discard_and(leaving),
            Some(leaving) => self.leave(leaving),
            None => {}
        }
    }

    fn allow_closing(&mut self) {
        self.store_recovery(None);
        self.keeper.is_closing = true;
    }

    fn may_lose_work(&self) -> bool {
        self.client.status().has_unsaved_work || self.keeper.edits > self.keeper.answered_edits
    }
}
