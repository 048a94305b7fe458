//! The timeline: the state after each edit, in order of generation. Every other generation follows from those.

use std::sync::{Arc, OnceLock};

use lifelab_core::{BigUint, Snapshot, format::Document};

use crate::Notes;

/// A state of the world that is kept: an edit or a checkpoint.
pub(crate) struct Keyframe {
    pub snapshot: Snapshot,
    /// The number of the edit that drew it, or 0 if it was not drawn.
    pub revision: u64,
    bytes: OnceLock<u64>,
}

impl Keyframe {
    pub fn new(snapshot: Snapshot, revision: u64) -> Arc<Self> {
        Arc::new(Self { snapshot, revision, bytes: OnceLock::new() })
    }

    /// The memory that it would take if it shared none with other keyframes.
    pub fn bytes(&self) -> u64 {
        *self.bytes.get_or_init(|| self.snapshot.pattern.bytes())
    }

    pub fn generation(&self) -> &BigUint {
        &self.snapshot.generation
    }
}

/// All that the user has opened and changed.
#[derive(Clone)]
pub(crate) struct Timeline {
    pub notes: Notes,
    /// The number of the last change to the notes, or 0 if they are as they were opened.
    pub notes_revision: u64,
    pub seed: Option<u64>,
    /// The same in all timelines that go back to one opening.
    pub opening: u64,
    /// The start, then the state after the edits at each later generation.
    pub edits: Vec<Arc<Keyframe>>,
    /// Drawings that were unsaved when a run or an edit from an earlier generation cut them off. The latest is last.
    pub left_out: Vec<Arc<Keyframe>>,
    /// Whether edits after the start have been forgotten, so that the timeline begins with the next.
    pub has_gap: bool,
    /// The last generation at which drawing began afresh, in a world that was empty.
    pub fresh_start: Option<BigUint>,
}

impl Timeline {
    pub fn new(start: Arc<Keyframe>, notes: Notes, seed: Option<u64>, opening: u64) -> Self {
        let (edits, left_out) = (vec![start], Vec::new());
        Self { notes, notes_revision: 0, seed, opening, edits, left_out, has_gap: false, fresh_start: None }
    }

    /// This timeline up to the generation of `edit`, and then that.
    pub fn with(mut self, edit: Arc<Keyframe>) -> Self {
        self.edits.retain(|earlier| earlier.generation() < edit.generation());
        self.has_gap &= !self.edits.is_empty();
        self.fresh_start.take_if(|fresh| *fresh > *edit.generation());
        self.edits.push(edit);
        self
    }

    /// This timeline with `edit` in place of the one at its generation. Later edits stay.
    pub fn amended(mut self, edit: Arc<Keyframe>) -> Self {
        let same = self.edits.iter_mut().find(|old| old.generation() == edit.generation());
        same.into_iter().for_each(|old| *old = edit.clone());
        self
    }

    pub fn keyframes(&self) -> impl Iterator<Item = &Arc<Keyframe>> {
        self.edits.iter().chain(&self.left_out)
    }

    pub fn start(&self) -> &Arc<Keyframe> {
        &self.edits[0]
    }

    pub fn last_edit(&self) -> &Arc<Keyframe> {
        &self.edits[self.edits.len() - 1]
    }

    /// The edit from which a generation follows.
    pub fn edit_before(&self, generation: &BigUint) -> &Arc<Keyframe> {
        self.edits.iter().rfind(|edit| edit.generation() <= generation).unwrap_or(self.start())
    }

    /// The state that Reset leads to from a generation: the fresh start if that is earlier, or else the start.
    pub fn origin(&self, generation: &BigUint) -> &Arc<Keyframe> {
        let fresh = self.fresh_start.as_ref().filter(|&fresh| fresh < generation);
        fresh.map_or(self.start(), |fresh| self.edit_before(fresh))
    }

    /// The states that are worth saving: the last that was drawn, after its origin. They may be the same.
    pub fn drawings(&self) -> [&Arc<Keyframe>; 2] {
        let last = self.edits.iter().rfind(|edit| edit.revision != 0).unwrap_or(self.start());
        [self.origin(last.generation()), last]
    }

    /// The drawings, and the last edit, which has the rule and the grid that were last chosen.
    pub fn key_edits(&self) -> [&Arc<Keyframe>; 3] {
        let [origin, drawn] = self.drawings();
        [origin, drawn, self.last_edit()]
    }

    /// The last edit that has cells, at or before a generation.
    pub fn cells_before(&self, generation: &BigUint) -> Option<&Arc<Keyframe>> {
        self.edits.iter().rfind(|edit| edit.generation() <= generation && !edit.snapshot.pattern.is_empty())
    }

    pub fn document(&self, snapshot: Snapshot) -> Document {
        let Notes { name, author, comments } = self.notes.clone();
        Document { name, author, comments, ..snapshot.into() }
    }
}
