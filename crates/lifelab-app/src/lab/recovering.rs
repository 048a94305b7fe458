//! The copies of worlds that windows have left: bringing one back, keeping one for later, and giving one up.

use lifelab_session::{Command, RecoverySummary};

use super::{Lab, Leaving};
use crate::{LeftCopy, Request, Slot, dialogs::Dialog};

#[derive(Default)]
pub struct LeftWork {
    /// The copies that hold unsaved work, newest first.
    pub drawings: Vec<(LeftCopy, RecoverySummary)>,
    has_listed: bool,
    /// The copy that the session is opening, and whether it holds unsaved work.
    opening: Option<(String, bool)>,
    /// What follows once the session has given the copy that is to be kept for later.
    after_keeping: Option<Leaving>,
    /// The same, once the platform is storing that copy.
    after_storing: Option<Leaving>,
}

impl Lab {
    /// At the start, this also brings back a copy, or offers the drawings where the choice is not plain.
    pub(super) fn take_left_copies(&mut self, mut copies: Vec<LeftCopy>) {
        let is_start = !std::mem::replace(&mut self.left.has_listed, true);
        let is_free = is_start && !self.has_world && !self.is_opening;
        copies.sort_by_key(|copy| copy.age);
        let last_shown = copies.iter().find(|copy| copy.is_last_shown && is_free).cloned();
        let wanted = last_shown
            .as_ref()
            .map(|copy| &copy.id)
            .or(self.left.opening.as_ref().map(|(id, _)| id))
            .cloned();
        self.left.drawings.clear();
        for copy in copies {
            let summary = RecoverySummary::of(&copy.bytes);
            if summary.is_unsaved {
                self.left.drawings.push((copy, summary));
            } else if Some(&copy.id) != wanted.as_ref() {
                self.platform.request(Request::Discard(copy.id));
            }
        }
        match (last_shown, &self.left.drawings[..]) {
            (Some(copy), _) => self.recover(copy),
            (None, [(only, _)]) if is_free => self.recover(only.clone()),
            (None, [_, ..]) if is_start => drop(self.dialog.get_or_insert(Dialog::Drawings)),
            _ => {}
        }
    }

    pub(super) fn recover(&mut self, copy: LeftCopy) {
        self.left.opening = Some((copy.id, RecoverySummary::of(&copy.bytes).is_unsaved));
        self.send(Command::Recover(copy.bytes));
    }

    /// Only now that the copy is known to open does it become this window's, to be overwritten as the work goes on.
    pub(super) fn recovered(&mut self) {
        let Some((id, is_unsaved)) = self.left.opening.take() else { return };
        self.left.drawings.retain(|(copy, _)| copy.id != id);
        self.platform.store(Slot::Recovery, None);
        self.platform.request(Request::Adopt(Some(id)));
        if is_unsaved {
            self.notify("Your unsaved drawing is back");
        }
        if !self.left.drawings.is_empty() {
            self.notify("Other work is kept under File → Unsaved drawings");
        }
    }

    pub(super) fn recovery_failed(&mut self) {
        self.left.after_keeping = None;
        match self.left.opening.take() {
            Some((_, true)) => self.notify("It is still kept, under Unsaved drawings"),
            Some((id, false)) => self.discard_copy(id),
            None => {}
        }
    }

    pub fn discard_copy(&mut self, id: String) {
        self.left.drawings.retain(|(copy, _)| copy.id != id);
        self.platform.request(Request::Discard(id));
    }

    pub fn keep_for_later_and(&mut self, leaving: Leaving) {
        self.left.after_keeping = Some(leaving);
        self.send(Command::SaveRecovery);
    }

    /// Call it once the session has answered every command, and so has given its latest copy.
    pub(super) fn finish_keeping_for_later(&mut self) {
        if let Some(leaving) = self.left.after_keeping.take() {
            self.left.after_storing = Some(leaving);
            if !self.platform.check_recovery() {
                self.leave_if_stored(true);
            }
        }
    }

    pub(super) fn leave_if_stored(&mut self, is_stored: bool) {
        let Some(leaving) = self.left.after_storing.take() else { return };
        if !is_stored {
            self.notify("It could not be kept for later, since the app's own folder cannot be written. Save it as a file");
            return self.dialog = Some(Dialog::Unsaved(leaving));
        }
        self.platform.request(Request::Adopt(None));
        self.discard_and(leaving);
        self.notify("Kept under File → Unsaved drawings");
        self.platform.request(Request::ListLeft);
    }
}
