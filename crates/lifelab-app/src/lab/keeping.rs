//! Keeping drawn work: asking before it is replaced, saving it, and recovering it after a crash.

use std::path::PathBuf;

use egui::ViewportCommand;
use lifelab_core::Rect;
use lifelab_session::{Command, Export, Exported, Receipt, Setting, Source};

use super::Lab;
use crate::{Request, Slot, dialogs::Dialog};

/// Something that does away with the world.
pub enum Leaving {
    Open(Source, Setting),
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
    writing: Vec<(Receipt, Saving)>,
    recovery: Recovery,
    is_closing: bool,
}

struct Saving {
    /// The count of edits that the file reflects, if it holds all of the work.
    edits: Option<u64>,
    then: Option<Leaving>,
}

/// What the recovery slot holds.
#[derive(Default, PartialEq)]
enum Recovery {
    /// Whatever this session last gave.
    #[default]
    Ours,
    /// Earlier work, which is being opened.
    Opening,
    /// Earlier work, which only newer work may replace.
    Earlier,
}

impl Keeper {
    pub fn opened(&mut self) {
        self.edits += 1;
        self.answered_edits = self.edits;
        if self.recovery == Recovery::Opening {
            self.recovery = Recovery::Ours;
        }
    }

    pub fn failed(&mut self) {
        if self.recovery == Recovery::Opening {
            self.recovery = Recovery::Earlier;
        }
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
        match &self.dialog {
            Some(Dialog::Recover(_)) if matches!(leaving, Leaving::Open(..)) => {}
            _ if self.may_lose_work() => self.dialog = Some(Dialog::Unsaved(leaving)),
            _ => self.discard_and(leaving),
        }
    }

    pub fn discard_and(&mut self, leaving: Leaving) {
        match leaving {
            Leaving::Open(source, setting) => self.send(Command::Open(source, setting)),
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

    pub fn restore(&mut self, bytes: Vec<u8>) {
        self.keeper.recovery = Recovery::Opening;
        self.send(Command::Open(Source::Recovery(bytes), Setting::default()));
        self.notify("Your unsaved drawing is back");
    }

    pub fn forget_earlier_work(&mut self) {
        self.keeper.recovery = Recovery::Ours;
        self.store_recovery(None);
    }

    /// Brings back what was unsaved when the app last ended, or offers to if something else is being opened.
    pub(super) fn recover(&mut self) {
        let Some(bytes) = self.platform.load(Slot::Recovery) else { return };
        if self.is_opening {
            self.keeper.recovery = Recovery::Earlier;
            self.dialog = Some(Dialog::Recover(bytes));
        } else {
            self.restore(bytes);
        }
    }

    pub(super) fn store_recovery(&mut self, bytes: Option<Vec<u8>>) {
        if !self.keeper.is_closing && (bytes.is_some() || self.keeper.recovery == Recovery::Ours) {
            self.keeper.recovery = Recovery::Ours;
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
                None => (Destination::Asked, Saving { edits: None, then: None }),
            };
        saving.edits = saving.edits.filter(|_| file.is_complete);
        self.keeper.writing.push((file.receipt, saving));
        self.platform.request(match destination {
            Destination::Asked => Request::Save { name: file.file_name, bytes: file.bytes },
            Destination::Own { path, may_replace } => Request::Write { path, bytes: file.bytes, may_replace },
        });
    }

    pub(super) fn saved(&mut self, place: &str) {
        self.notify(format!("Saved {place}"));
        self.list_folder();
        let Ok([(receipt, saving)]) = <[_; 1]>::try_from(std::mem::take(&mut self.keeper.writing)) else {
            return;
        };
        let holds_the_work = saving.edits == Some(self.keeper.edits);
        self.send(Command::MarkSaved(receipt));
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
