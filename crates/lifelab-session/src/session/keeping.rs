//! What the user has drawn and typed, and whether a file holds it.

use std::{collections::HashSet, sync::Arc};

use lifelab_core::{BigUint, Snapshot, format::Loss, wording::grouped};

use super::{Session, setting::difference};
use crate::{Notes, Receipt, history::Mark};

/// Which editions of the work are in files.
#[derive(Default)]
pub(super) struct Safekeeping {
    latest: u64,
    saved: HashSet<u64>,
}

impl Safekeeping {
    pub fn next_edition(&mut self) -> u64 {
        self.latest += 1;
        self.latest
    }

    pub fn mark_saved(&mut self, receipt: Receipt) {
        self.saved.extend(receipt.0);
    }

    pub fn is_unsaved(&self, edition: u64) -> bool {
        edition != 0 && !self.saved.contains(&edition)
    }
}

impl Session {
    pub(super) fn describe(&mut self, notes: &Notes) {
        if *notes != self.history.story.notes {
            self.history.describe(notes, self.safekeeping.next_edition());
            self.take_stock();
        }
    }

    /// The editions of cells and notes that would be lost with the world.
    pub(super) fn unsaved_editions(&self) -> Vec<u64> {
        let story = &self.history.story;
        let has_cells = story.drawings().iter().any(|drawing| !drawing.snapshot.pattern.is_empty());
        let notes =
            Some(story.notes_edition).filter(|&notes| has_cells && self.safekeeping.is_unsaved(notes));
        self.unsaved_drawings().map(|drawing| drawing.edition).chain(notes).collect()
    }

    /// The generation to offer for saving: the unsaved drawing that the present follows from, or else any that is
    /// unsaved, or else the last edit that left cells.
    pub(super) fn generation_to_save(&self) -> &BigUint {
        let (story, generation) = (&self.history.story, self.generation());
        let behind = self.unsaved_drawings().filter(|drawing| drawing.generation() <= generation).last();
        let unsaved = behind.or_else(|| self.unsaved_drawings().next());
        unsaved.or(story.cells_before(generation)).unwrap_or(story.edit_before(generation)).generation()
    }

    /// The unsaved work that a file of the present state holds, in spite of its losses, and whether that is all.
    pub(super) fn receipt(&self, losses: &[Loss]) -> (Receipt, bool) {
        let story = &self.history.story;
        let edit = story.edit_before(self.generation());
        let holds_cells = edit.generation() == self.generation() && losses.iter().all(is_of_notes);
        let holds_notes = !losses.iter().any(is_of_notes);
        let is_held = |&edition: &u64| {
            (holds_cells && edition == edit.edition) || (holds_notes && edition == story.notes_edition)
        };
        let (held, rest): (Vec<_>, Vec<_>) = self.unsaved_editions().into_iter().partition(is_held);
        (Receipt(held), rest.is_empty())
    }

    /// Drops the edits that lie ahead, since the world is about to run on from here.
    pub(super) fn branch(&mut self) {
        let generation = self.generation().clone();
        let edit = self.history.story.edit_before(&generation).clone();
        self.tell_what_is_left_out("This run", &generation, &edit.snapshot);
        self.history.branch(&generation);
    }

    /// Says what is lost with the edits after a generation, from which the world goes on with the rule and the grid
    /// of `setting`.
    pub(super) fn tell_what_is_left_out(&mut self, cause: &str, generation: &BigUint, setting: &Snapshot) {
        let last = self.history.story.last_edit();
        if last.generation() <= generation {
            return;
        }
        let drawn = self.unsaved_drawings().find(|drawing| drawing.generation() > generation);
        let drawn =
            drawn.map(|drawing| format!("what you drew at generation {}", grouped(drawing.generation())));
        let chosen =
            difference(setting, &last.snapshot).map(|chosen| format!("your later choice of {chosen}"));
        if let Some(lost) =
            drawn.into_iter().chain(chosen).reduce(|drawn, chosen| format!("{drawn}, and {chosen}"))
        {
            self.notice(format!("{cause} leaves out {lost}. Undo brings it back."));
        }
    }

    pub(super) fn unsaved_drawings(&self) -> impl Iterator<Item = &Arc<Mark>> {
        let drawings = self.history.story.drawings().into_iter();
        drawings.filter(|drawing| {
            self.safekeeping.is_unsaved(drawing.edition) && !drawing.snapshot.pattern.is_empty()
        })
    }
}

fn is_of_notes(loss: &Loss) -> bool {
    matches!(loss, Loss::Name(_) | Loss::Author(_) | Loss::Comments(_))
}
