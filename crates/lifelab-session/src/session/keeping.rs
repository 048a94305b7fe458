//! What the user has drawn and typed: whether a file holds it, and the copy that is kept against a crash.

use std::{collections::HashSet, sync::Arc, time::Duration};

use lifelab_core::{BigUint, format::Document};
use lifelab_front::wording::grouped;

use super::Session;
use crate::{
    Event, Notes, Receipt,
    errand::{Errand, Stage},
    history::Mark,
    refusal::Refusal,
    storage,
};

/// How long after an edit the work is put by. Later edits are taken along.
const RECOVERY_DELAY: Duration = Duration::from_millis(500);

/// Which editions of the work are where.
#[derive(Default)]
pub(super) struct Safekeeping {
    latest: u64,
    saved: HashSet<u64>,
    /// Those that the interface holds for recovery, or soon will.
    put_by: Vec<u64>,
    due: Option<Duration>,
    packing: Option<Errand<Vec<u8>>>,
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
    /// unsaved, or else the edit that the present follows from.
    pub(super) fn generation_to_save(&self) -> &BigUint {
        let behind =
            self.unsaved_drawings().filter(|drawing| drawing.generation() <= self.generation()).last();
        let unsaved = behind.or_else(|| self.unsaved_drawings().next());
        unsaved.unwrap_or(self.history.story.edit_before(self.generation())).generation()
    }

    /// What a file of the present state holds, and whether that leaves nothing unsaved.
    pub(super) fn receipt(&self) -> (Receipt, bool) {
        let story = &self.history.story;
        let edit =
            Some(story.edit_before(self.generation())).filter(|edit| edit.generation() == self.generation());
        let held = Vec::from_iter(edit.map(|edit| edit.edition).into_iter().chain([story.notes_edition]));
        let is_complete = self.unsaved_editions().iter().all(|edition| held.contains(edition));
        (Receipt(held), is_complete)
    }

    /// Drops the edits that lie ahead, since the world is about to run on from here, and says if that takes work.
    pub(super) fn branch(&mut self) {
        let dropped = self.unsaved_drawings().find(|drawing| drawing.generation() > self.generation());
        if let Some(generation) = dropped.map(|drawing| grouped(drawing.generation())) {
            self.notice(format!(
                "This run leaves out what you drew at generation {generation}. Undo brings it back."
            ));
        }
        self.history.branch(self.world.generation());
    }

    pub(super) fn save_recovery(&mut self) -> Result<(), Refusal> {
        let editions = self.unsaved_editions();
        let blob = (!editions.is_empty()).then(|| storage::recovery(&self.drawn_work())).transpose()?;
        (self.safekeeping.put_by, self.safekeeping.due, self.safekeeping.packing) = (editions, None, None);
        self.events.push(Event::Recovery(blob));
        Ok(())
    }

    /// Sees that the interface has the latest work, and says how soon to look again.
    pub(super) fn keep_safe(&mut self) -> Option<Duration> {
        let (editions, now) = (self.unsaved_editions(), self.now());
        if editions.is_empty() && !self.safekeeping.put_by.is_empty() {
            self.save_recovery().ok();
        }
        if let Some(packing) = &mut self.safekeeping.packing {
            let Some(result) = packing.advance() else { return Some(packing.pause()) };
            self.safekeeping.packing = None;
            match result {
                Ok(blob) => self.events.push(Event::Recovery(Some(blob))),
                Err(refusal) => self.notice(format!("This work cannot be kept against a crash: {refusal}")),
            }
        }
        if editions == self.safekeeping.put_by {
            self.safekeeping.due = None;
            return None;
        }
        let due = *self.safekeeping.due.get_or_insert(now + RECOVERY_DELAY);
        if due <= now {
            let documents = self.drawn_work();
            let packing =
                Errand::new(self.has_threads, move |_| storage::recovery(&documents).map(Stage::Done));
            (self.safekeeping.put_by, self.safekeeping.due, self.safekeeping.packing) =
                (editions, None, Some(packing));
        }
        Some(due.saturating_sub(now))
    }

    fn unsaved_drawings(&self) -> impl Iterator<Item = &Arc<Mark>> {
        let drawings = self.history.story.drawings().into_iter();
        drawings.filter(|drawing| {
            self.safekeeping.is_unsaved(drawing.edition) && !drawing.snapshot.pattern.is_empty()
        })
    }

    fn drawn_work(&self) -> Vec<Document> {
        let story = &self.history.story;
        let mut drawings = story.drawings().to_vec();
        drawings.dedup_by(|later, earlier| Arc::ptr_eq(later, earlier));
        drawings.into_iter().map(|drawing| story.document(drawing.snapshot.clone())).collect()
    }
}
