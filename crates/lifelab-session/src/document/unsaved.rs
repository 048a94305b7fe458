//! What the user has drawn and typed, and whether a file holds it. Nothing else in the program keeps track of that.
//!
//! Each edit of the cells and each change of the notes has a number, its revision. An exported file comes with the
//! revisions that it holds, and the interface hands those back once the file is written.

use std::{collections::HashSet, sync::Arc};

use lifelab_core::{Error, format::Loss};

use super::{Document, setting::difference};
use crate::{Notes, timeline::Keyframe};

/// Gives out revisions, and records which of them are in files.
#[derive(Default)]
pub(super) struct RevisionLog {
    latest: u64,
    pub saved: HashSet<u64>,
}

impl RevisionLog {
    pub fn next(&mut self) -> u64 {
        self.latest += 1;
        self.latest
    }

    pub fn is_unsaved(&self, revision: u64) -> bool {
        revision != 0 && !self.saved.contains(&revision)
    }
}

impl Document {
    pub(super) fn describe(&mut self, notes: &Notes) {
        if *notes != self.history.timeline.notes {
            self.history.describe(notes, self.revisions.next());
            self.refresh();
        }
    }

    /// The unsaved drawings on the timeline.
    pub(super) fn unsaved_drawings(&self) -> impl Iterator<Item = &Arc<Keyframe>> {
        self.history.timeline.drawings().into_iter().filter(|drawing| self.is_unsaved(drawing))
    }

    /// The unsaved drawings that have been cut off the timeline.
    pub(super) fn left_out(&self) -> impl Iterator<Item = &Arc<Keyframe>> {
        self.history.timeline.left_out.iter().filter(|drawing| self.is_unsaved(drawing))
    }

    fn is_unsaved(&self, drawing: &Keyframe) -> bool {
        self.revisions.is_unsaved(drawing.revision) && !drawing.snapshot.pattern.is_empty()
    }

    /// The revisions of cells and notes that would be lost with the world.
    pub(super) fn unsaved_revisions(&self) -> Vec<u64> {
        let timeline = &self.history.timeline;
        let has_cells = timeline.drawings().iter().any(|drawing| !drawing.snapshot.pattern.is_empty());
        let notes =
            Some(timeline.notes_revision).filter(|&notes| has_cells && self.revisions.is_unsaved(notes));
        self.unsaved_drawings().chain(self.left_out()).map(|drawing| drawing.revision).chain(notes).collect()
    }

    /// The state to offer for saving: the unsaved drawing that the present follows from, or else any that is
    /// unsaved, or else the last edit that left cells.
    pub(super) fn drawing_to_save(&self) -> &Arc<Keyframe> {
        let (timeline, generation) = (&self.history.timeline, self.generation());
        let behind = self.unsaved_drawings().filter(|drawing| drawing.generation() <= generation).last();
        let unsaved = behind.or_else(|| self.unsaved_drawings().next()).or_else(|| self.left_out().last());
        unsaved.or(timeline.cells_before(generation)).unwrap_or(timeline.edit_before(generation))
    }

    /// The unsaved work that a file of the present state holds, in spite of its losses.
    pub(super) fn revisions_in_file(&self, losses: &[Loss]) -> Vec<u64> {
        let is_of_notes = |loss: &Loss| matches!(loss, Loss::Name | Loss::Author | Loss::Comments);
        let timeline = &self.history.timeline;
        let edit = timeline.edit_before(self.generation());
        let holds_cells = edit.generation() == self.generation() && losses.iter().all(is_of_notes);
        let holds_notes = !losses.iter().any(is_of_notes);
        let is_held = |&revision: &u64| {
            (holds_cells && revision == edit.revision) || (holds_notes && revision == timeline.notes_revision)
        };
        self.unsaved_revisions().into_iter().filter(is_held).collect()
    }

    /// Drops the edits that lie ahead, since the world is about to run on from here.
    pub(super) fn branch(&mut self) {
        let timeline = &self.history.timeline;
        if timeline.last_edit().generation() > self.generation() {
            self.end_timeline_with(timeline.edit_before(self.generation()).clone(), "This run");
        }
    }

    /// Makes `edit` the last on the timeline. Unsaved drawings after it are kept as left out. A notice, whose subject
    /// is `cause`, tells of a later rule or grid that is dropped.
    pub(super) fn end_timeline_with(&mut self, edit: Arc<Keyframe>, cause: &str) {
        let last = self.history.timeline.last_edit();
        let chosen =
            difference(&edit.snapshot, &last.snapshot).filter(|_| last.generation() > edit.generation());
        if let Some(chosen) = chosen {
            self.notice(format!("{cause} leaves out your later choice of {chosen}. Undo brings it back."));
        }
        self.cut_timeline(edit.clone(), |drawing| drawing.generation() > edit.generation());
    }

    /// Makes `edit` the last on the timeline. Of the unsaved drawings that then stop counting as such, those for which
    /// `is_lost` holds become left out. The others live on in `edit`.
    fn cut_timeline(&mut self, edit: Arc<Keyframe>, is_lost: impl Fn(&Keyframe) -> bool) {
        let mut timeline = self.history.timeline.clone().with(edit);
        let lost = self.unsaved_drawings().filter(|drawing| is_lost(drawing));
        let is_gone = |old: &&Arc<Keyframe>| !timeline.drawings().iter().any(|new| Arc::ptr_eq(old, new));
        timeline.left_out = self.left_out().chain(lost).filter(is_gone).cloned().collect();
        timeline.left_out.dedup_by_key(|drawing| drawing.revision);
        self.history.adopt(timeline);
    }

    pub(super) fn restore_left_out(&mut self) -> Result<(), Error> {
        self.left_out().last().cloned().map_or(Ok(()), |drawing| self.go_to_drawing(drawing))
    }

    pub(super) fn discard_left_out(&mut self) {
        if let Some(revision) = self.left_out().last().map(|drawing| drawing.revision) {
            self.remember();
            self.history.timeline.left_out.retain(|drawing| drawing.revision != revision);
        }
    }

    /// Goes to an edit on the timeline, or puts a drawing that was left out back on it.
    pub(super) fn go_to_drawing(&mut self, drawing: Arc<Keyframe>) -> Result<(), Error> {
        if !self.left_out().any(|left| Arc::ptr_eq(left, &drawing)) {
            return self.scrub(drawing.generation().clone());
        }
        let world = self.world_in(&drawing)?;
        self.remember();
        // It does not follow from anything that was drawn after it.
        self.cut_timeline(drawing.clone(), |other| {
            other.generation() >= drawing.generation() || other.revision > drawing.revision
        });
        self.enter(world, drawing);
        self.reset_run();
        Ok(())
    }
}
