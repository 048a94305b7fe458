//! Recovery copies: storing this window's, and reopening, keeping or discarding those that no window has.

use crc32fast::hash;
use lifelab_session::{Command, RecoverySummary, RequestId};

use super::{Dialog, Lab, Leaving, document::Pending};
use crate::{RecoveryCopy, Request, Slot};

#[derive(Default)]
pub struct RecoveryList {
    /// The copies that hold unsaved work, newest first.
    pub drawings: Vec<(RecoveryCopy, RecoverySummary)>,
    has_listed: bool,
}

impl Lab {
    pub(super) fn store_recovery(&mut self, bytes: Option<Vec<u8>>) {
        if !self.window.is_closing {
            self.platform.request(Request::Store(Slot::Recovery, bytes));
        }
    }

    pub(super) fn take_copies(&mut self, mut copies: Vec<RecoveryCopy>) {
        copies.sort_by_key(|copy| copy.age);
        if !std::mem::replace(&mut self.recovery.has_listed, true) {
            self.offer_at_start(&copies);
        }
        self.recovery.drawings.clear();
        for copy in copies {
            let summary = RecoverySummary::of(&copy.bytes);
            let is_opening = |pending: &Pending| matches!(pending, Pending::Recover(it) if it.id == copy.id);
            if summary.is_unsaved {
                self.recovery.drawings.push((copy, summary));
            } else if !self.doc.pending.values().any(is_opening) {
                self.platform.request(Request::Discard(copy.id));
            }
        }
    }

    /// Reopens what a crash or a reload has left, or lists it if there is a choice. What the user has kept for later
    /// stays in the menu.
    fn offer_at_start(&mut self, copies: &[RecoveryCopy]) {
        let hashes = Vec::from_iter(copies.iter().map(|copy| hash(&copy.bytes)));
        self.settings.kept_for_later.retain(|kept| hashes.contains(kept));
        let new = copies.iter().zip(hashes).filter(|(_, hash)| !self.settings.kept_for_later.contains(hash));
        let new = Vec::from_iter(new.map(|(copy, _)| copy));
        let unsaved = Vec::from_iter(new.iter().filter(|copy| RecoverySummary::of(&copy.bytes).is_unsaved));
        let is_free = !self.doc.has_world && !self.doc.is_opening();
        match (new.iter().find(|copy| copy.is_last_shown), &unsaved[..]) {
            (Some(&copy), _) | (None, &[&copy]) if is_free => self.recover(copy.clone()),
            (_, [_, ..]) => drop(self.messages.dialog.get_or_insert(Dialog::Drawings)),
            _ => {}
        }
    }

    pub(super) fn recover(&mut self, copy: RecoveryCopy) {
        self.doc.request(Command::Recover(copy.bytes.clone()), Pending::Recover(copy));
    }

    /// Only now that the copy is known to open does it become this window's, to be overwritten as the work goes on.
    pub(super) fn recovered(&mut self, RecoveryCopy { id, bytes, .. }: RecoveryCopy) {
        self.settings.kept_for_later.remove(&hash(&bytes));
        self.recovery.drawings.retain(|(copy, _)| copy.id != id);
        self.store_recovery(None);
        self.platform.request(Request::Adopt(Some(id)));
        if RecoverySummary::of(&bytes).is_unsaved {
            self.notify("Your unsaved drawing is back");
        }
        if !self.recovery.drawings.is_empty() {
            self.notify("Your other drawings are under File → Unsaved drawings");
        }
    }

    pub(super) fn recovery_failed(&mut self, copy: RecoveryCopy) {
        if !RecoverySummary::of(&copy.bytes).is_unsaved {
            return self.discard_copy(copy.id);
        }
        self.settings.kept_for_later.insert(hash(&copy.bytes));
        self.notify("The drawing is still kept under File → Unsaved drawings");
    }

    pub fn discard_copy(&mut self, id: String) {
        self.recovery.drawings.retain(|(copy, _)| copy.id != id);
        self.platform.request(Request::Discard(id));
    }

    /// Notes that the user has seen the listed drawings, so that the next start does not offer them again.
    pub fn keep_listed_for_later(&mut self) {
        self.settings.kept_for_later.extend(self.recovery.drawings.iter().map(|(copy, _)| hash(&copy.bytes)));
    }

    pub(super) fn store_for_later(&mut self, request: RequestId, bytes: Option<Vec<u8>>, leaving: Leaving) {
        self.settings.kept_for_later.extend(bytes.as_deref().map(hash));
        self.store_recovery(bytes);
        self.platform.request(Request::CheckRecovery(request));
        self.doc.pending.insert(request, Pending::Keep(leaving));
    }

    pub(super) fn leave_if_stored(&mut self, request: RequestId, is_stored: bool) {
        let Some(Pending::Keep(leaving)) = self.doc.pending.remove(&request) else { return };
        if !is_stored {
            self.notify("lifelab cannot write to its folder, so it cannot keep the drawing. Save it instead");
            return self.leave(leaving);
        }
        self.platform.request(Request::Adopt(None));
        self.discard_and(leaving);
        self.notify("The drawing is kept under File → Unsaved drawings");
        self.platform.request(Request::ListCopies);
    }
}
