//! Saving files, and asking before unsaved work is replaced. The session alone knows what is unsaved.

use egui::ViewportCommand;
use lifelab_core::Rect;
use lifelab_session::{Command, Export, RequestId, Revisions, Setting, Source};

use super::{Dialog, Lab, document::Pending};
use crate::{Contents, Destination, RecoveryCopy, Request, SaveResult, widgets};

/// Something that replaces or closes the world.
pub enum Leaving {
    Open(Source, Setting),
    Recover(RecoveryCopy),
    Close,
}

/// A file on its way to the disk.
pub struct Writing {
    pub(super) request: RequestId,
    pub(super) revisions: Revisions,
    pub(super) losses: Vec<String>,
    pub(super) then: Option<Leaving>,
}

impl Lab {
    pub fn open(&mut self, source: Source) {
        self.leave(Leaving::Open(source, Setting::default()));
    }

    /// Does it, or asks first if that would lose work.
    pub fn leave(&mut self, leaving: Leaving) {
        if self.doc.client.may_have_unsaved_work() {
            self.ask(Dialog::Unsaved(leaving));
        } else {
            self.discard_and(leaving);
        }
    }

    pub fn discard_and(&mut self, leaving: Leaving) {
        match leaving {
            Leaving::Open(source, setting) => self.doc.send(Command::Open(source, setting)),
            Leaving::Recover(copy) => self.recover(copy),
            Leaving::Close => {
                self.allow_closing();
                self.ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    pub(super) fn guard_closing(&mut self) {
        if self.window.is_closing || !self.ctx.input(|input| input.viewport().close_requested()) {
            return;
        }
        if !self.doc.client.may_have_unsaved_work() {
            return self.allow_closing();
        }
        for command in
            [ViewportCommand::CancelClose, ViewportCommand::Minimized(false), ViewportCommand::Focus]
        {
            self.ctx.send_viewport_cmd(command);
        }
        self.doc.send(Command::SaveRecovery);
        self.ask(Dialog::Unsaved(Leaving::Close));
    }

    fn allow_closing(&mut self) {
        self.store_recovery(None);
        self.window.is_closing = true;
    }

    pub fn save(&mut self, export: Export, area: Option<Rect>, to: Destination, then: Option<Leaving>) {
        let syntax = if let Export::Pattern(format) = export { Some(format.syntax) } else { None };
        self.doc.request(Command::Export(export, area), Pending::Export(to, syntax, then));
    }

    pub fn write(&mut self, writing: Writing, to: Destination, contents: Contents) {
        self.platform.request(Request::Save(writing.request, to, contents));
        self.doc.pending.insert(writing.request, Pending::Write(writing));
    }

    pub(super) fn take_save_result(&mut self, request: RequestId, result: SaveResult) {
        let Some(Pending::Write(writing)) = self.doc.pending.remove(&request) else { return };
        match result {
            SaveResult::Written(place) => {
                self.list_folder();
                self.mark_saved(format!("Saved {place}"), writing);
            }
            SaveResult::Downloaded(name) if writing.revisions.is_empty() => {
                self.mark_saved(format!("Sent {name} to your downloads"), writing);
            }
            // Only the user knows whether a download has arrived.
            SaveResult::Downloaded(name) => self.ask(Dialog::Downloaded(name, writing)),
            SaveResult::WouldLose { path, bytes, losses } => {
                self.ask(Dialog::Replace(path, bytes, losses, writing))
            }
            SaveResult::Failed(error) => self.messages.error = Some(error),
            SaveResult::Cancelled => {}
        }
    }

    /// Tells the session that a file is written. `text` will tell the user.
    pub fn mark_saved(&mut self, text: String, writing: Writing) {
        self.doc.request(Command::MarkSaved(writing.revisions.clone()), Pending::MarkSaved(text, writing));
    }

    pub(super) fn finish_saving(&mut self, text: String, Writing { losses, then, .. }: Writing) {
        let losses = losses.iter().map(|loss| widgets::sentence(loss.trim_end_matches('.')) + ".");
        let losses = Vec::from_iter(losses).join("\n");
        if self.doc.client.may_have_unsaved_work() && !losses.is_empty() {
            let text = format!("{text}.\n\n{losses}\n\nYour work still counts as unsaved.");
            return self.ask(Dialog::Incomplete(text, then));
        }
        [text, losses].into_iter().filter(|text| !text.is_empty()).for_each(|text| self.notify(text));
        then.into_iter().for_each(|leaving| self.leave(leaving));
    }
}
