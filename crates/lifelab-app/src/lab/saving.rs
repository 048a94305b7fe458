//! Saving files, and asking before unsaved work is replaced. The session alone knows what is unsaved.

use egui::ViewportCommand;
use lifelab_core::Rect;
use lifelab_session::{Command, Contents, Export, RequestId, Setting, Source};

use super::{Dialog, FileKind, Lab, document::Pending, messages::Prompt};
use crate::{Destination, RecoveryCopy, Request, SaveResult, widgets};

const UNSAVED: Prompt = ("Save your drawing?", &["Save…", "Keep for later", "Discard", "Cancel"]);
const DOWNLOADED: Prompt = ("Did the file arrive?", &["I have the file", "Not yet"]);
const REPLACE: Prompt = ("Replace the whole file?", &["Keep the file", "Replace it"]);
const INCOMPLETE: Prompt = ("Some of your work is not in the file", &["OK"]);

/// Something that replaces or closes the world.
pub enum Leaving {
    Open(Source, Setting),
    Recover(RecoveryCopy),
    Close,
}

/// A file on its way to the disk.
pub(super) struct Writing {
    pub request: RequestId,
    pub revisions: Vec<u64>,
    pub losses: Vec<String>,
    pub then: Option<Leaving>,
}

impl Lab {
    pub fn open(&mut self, source: Source) {
        self.leave(Leaving::Open(source, Setting::default()));
    }

    /// Does it, or asks first if that would lose work.
    pub fn leave(&mut self, leaving: Leaving) {
        if !self.doc.client.may_have_unsaved_work() {
            return self.discard_and(leaving);
        }
        let (status, name) = (self.doc.client.status(), self.doc.name());
        let has_run = status.timeline.last > status.timeline.start || !status.left_out.is_empty();
        let when = has_run
            .then(|| format!(" at generation {}", widgets::figure(status.generation_to_save.clone(), 9)));
        let text = format!("Your work on “{name}”{} has not been saved.", when.unwrap_or_default());
        let on_answer = |lab: &mut Self, answer| match answer {
            Some(0) => lab.ask(Dialog::Save(FileKind::Pattern, Some(leaving))),
            Some(1) => lab.doc.request(Command::SaveRecovery, Pending::Keep(leaving)),
            Some(2) => lab.discard_and(leaving),
            _ => {}
        };
        self.ask(Dialog::Confirm(UNSAVED, text, Box::new(on_answer)));
    }

    pub(super) fn discard_and(&mut self, leaving: Leaving) {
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
        self.ctx.send_viewport_cmd(ViewportCommand::CancelClose);
        self.ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
        self.ctx.send_viewport_cmd(ViewportCommand::Focus);
        self.doc.send(Command::SaveRecovery);
        self.leave(Leaving::Close);
    }

    fn allow_closing(&mut self) {
        self.store_recovery(None);
        self.window.is_closing = true;
    }

    pub fn save(&mut self, export: Export, area: Option<Rect>, to: Destination, then: Option<Leaving>) {
        self.doc.request(Command::Export(export, area), Pending::Export(to, then));
    }

    /// Saves a file that holds nothing of the world.
    pub fn save_bytes(&mut self, name: &str, bytes: Vec<u8>) {
        let writing = Writing {
            request: self.doc.client.new_id(),
            revisions: Vec::new(),
            losses: Vec::new(),
            then: None,
        };
        self.write(writing, Destination::Ask(name.to_owned()), Contents::Bytes(bytes));
    }

    pub(super) fn write(&mut self, writing: Writing, to: Destination, contents: Contents) {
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
            SaveResult::Downloaded(name) => {
                let text = format!(
                    "Your browser was asked to download {name}, but does not tell this page whether it did. \
                     Your work counts as unsaved until you confirm that you have the file."
                );
                let on_answer = move |lab: &mut Self, answer| match answer {
                    Some(0) => lab.mark_saved(format!("Saved {name}"), writing),
                    _ => lab.notify("Your work still counts as unsaved"),
                };
                self.ask(Dialog::Confirm(DOWNLOADED, text, Box::new(on_answer)));
            }
            SaveResult::WouldLose { path, contents, losses } => {
                let text = format!("Replacing {} would lose {losses}.", path.display());
                let on_answer = |lab: &mut Self, answer| match answer {
                    Some(1) => lab.write(writing, Destination::Overwrite(path), contents),
                    _ => lab.notify("Nothing was saved"),
                };
                self.ask(Dialog::Confirm(REPLACE, text, Box::new(on_answer)));
            }
            SaveResult::Failed(error) => self.messages.error = Some(error),
            SaveResult::Cancelled => {}
        }
    }

    /// Tells the session that a file is written. `text` will tell the user.
    fn mark_saved(&mut self, text: String, writing: Writing) {
        self.doc.request(Command::MarkSaved(writing.revisions.clone()), Pending::MarkSaved(text, writing));
    }

    pub(super) fn finish_saving(&mut self, text: String, Writing { losses, then, .. }: Writing) {
        let losses = Vec::from_iter(losses.iter().map(|loss| widgets::sentence(loss))).join("\n");
        let go_on = |lab: &mut Self, _| then.into_iter().for_each(|leaving| lab.leave(leaving));
        if self.doc.client.may_have_unsaved_work() && !losses.is_empty() {
            let text = format!("{text}.\n\n{losses}\n\nYour work still counts as unsaved.");
            return self.ask(Dialog::Confirm(INCOMPLETE, text, Box::new(go_on)));
        }
        [text, losses].into_iter().filter(|text| !text.is_empty()).for_each(|text| self.notify(text));
        go_on(self, None);
    }
}
