//! Recovery copies of the world, which the interface stores in case of a crash or a reload.

use std::{
    sync::{Arc, Weak},
    time::Duration,
};

use lifelab_core::{Error, Snapshot};

use super::Document;
use crate::{
    Event, RecoverySummary, Response,
    recovery::Recovery,
    task::Task,
    timeline::{Keyframe, Timeline},
};

/// How long after a change the copy is made. Later changes are taken along.
const DELAY: Duration = Duration::from_millis(500);

/// Copying a world with no unsaved work must not hold up its run. Such a world is compressed only up to the first of
/// these sizes, and kept only up to the second.
const MAX_GZIPPED_BYTES: u64 = 256 << 10;
const MAX_BYTES: u64 = 4 << 20;

#[derive(Default)]
pub(super) struct Autosave {
    /// Whether a world is copied even when none of it is unsaved work.
    pub keeps_any_world: bool,
    /// What the interface holds, or soon will.
    given: Option<Fingerprint>,
    due: Option<Duration>,
    packing: Option<Task<Vec<u8>>>,
}

/// Tells copies apart.
struct Fingerprint {
    states: [Weak<Keyframe>; 3],
    notes_revision: u64,
    unsaved: Vec<u64>,
}

impl PartialEq for Fingerprint {
    fn eq(&self, other: &Self) -> bool {
        self.states.iter().zip(&other.states).all(|(one, other)| one.ptr_eq(other))
            && (self.notes_revision, &self.unsaved) == (other.notes_revision, &other.unsaved)
    }
}

impl Document {
    pub(super) fn save_recovery(&mut self) -> Result<Option<Vec<u8>>, Error> {
        let current = self.fingerprint();
        let bytes = current.is_some().then(|| self.packer()()).transpose()?;
        (self.autosave.given, self.autosave.due, self.autosave.packing) = (current, None, None);
        Ok(bytes)
    }

    /// Sees that the interface has the latest copy, and says how soon to look again.
    pub(super) fn autosave(&mut self) -> Option<Duration> {
        let (current, now) = (self.fingerprint(), self.now());
        if current.is_none() && self.autosave.given.is_some() {
            (self.autosave.given, self.autosave.packing) = (None, None);
            self.events.push(Event::Recovery(None));
        }
        if let Some(packing) = &mut self.autosave.packing {
            let Some(result) = packing.advance() else { return Some(packing.pause()) };
            self.autosave.packing = None;
            match result {
                Ok(bytes) => self.events.push(Event::Recovery(Some(bytes))),
                Err(error) => self.notice(format!("This work will not come back after a crash: {error}")),
            }
        }
        if current == self.autosave.given {
            self.autosave.due = None;
            return None;
        }
        // Work that has just been saved or given up is not left to be offered again.
        let is_unsaved = |copy: &Option<Fingerprint>| copy.as_ref().is_some_and(|it| !it.unsaved.is_empty());
        if is_unsaved(&self.autosave.given) && !is_unsaved(&current) {
            self.autosave.due = Some(now);
        }
        let due = *self.autosave.due.get_or_insert(now + DELAY);
        if due <= now {
            if is_unsaved(&current) {
                // On its way out of a Web Worker, the copy is there twice.
                self.make_room(2 * self.copy_bytes()).ok();
            }
            let packing = Task::single(self.shared.has_threads, self.packer());
            (self.autosave.given, self.autosave.due, self.autosave.packing) = (current, None, Some(packing));
        }
        Some(due.saturating_sub(now))
    }

    /// Opens a copy. Undo ends there, since going further back would leave its work in no world and no copy.
    pub(super) fn recover(&mut self, bytes: &[u8]) -> Result<Response, Error> {
        let Recovery { seed, states, left_out, has_unsaved_notes, .. } = Recovery::from_bytes(bytes)?;
        let (notes, opening) = ((&states[0].0).into(), self.revisions.next());
        let mut revision = |is_unsaved| if is_unsaved { self.revisions.next() } else { 0 };
        let edits =
            states.into_iter().map(|(file, is_unsaved)| Keyframe::new(file.snapshot, revision(is_unsaved)));
        let mut edits = Vec::from_iter(edits);
        let (left_out, start) = (edits.split_off(edits.len() - left_out), edits.remove(0));
        // The edits between those that were kept are not known.
        let after_gap = |timeline, edit| Timeline { has_gap: true, ..timeline }.with(edit);
        let mut timeline = edits.into_iter().fold(Timeline::new(start, notes, seed, opening), after_gap);
        timeline.left_out = left_out;
        if has_unsaved_notes && timeline.notes != Default::default() {
            timeline.notes_revision = self.revisions.next();
        }
        self.start_timeline(timeline, RecoverySummary::of(bytes).is_unsaved)?;
        self.history.undo.clear();
        // The interface holds these very bytes, which a copy of the last world must not replace.
        (self.autosave.given, self.autosave.packing) = (None, None);
        Ok(Response::Opened(None))
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        let (timeline, unsaved) = (&self.history.timeline, self.unsaved_revisions());
        let is_blank = || timeline.key_edits().iter().all(|state| state.snapshot == Snapshot::default());
        (!unsaved.is_empty() || (self.autosave.keeps_any_world && !is_blank())).then(|| Fingerprint {
            states: timeline.key_edits().map(Arc::downgrade),
            notes_revision: timeline.notes_revision,
            unsaved,
        })
    }

    /// The job of making the copy.
    fn packer(&self) -> impl Fn() -> Result<Vec<u8>, Error> + Send + use<> {
        let (timeline, unsaved) = (self.history.timeline.clone(), self.unsaved_revisions());
        let left_out = Vec::from_iter(self.left_out().cloned());
        move || {
            let mut states = timeline.key_edits().to_vec();
            if unsaved.is_empty() && !states.iter().all(|state| is_small(state)) {
                states.clear();
            }
            // The last holds no more than a later rule or grid.
            states.pop_if(|last| !is_small(last));
            states.dedup_by(|later, earlier| Arc::ptr_eq(later, earlier));
            let gzip = !unsaved.is_empty() || states.iter().all(|state| state.bytes() <= MAX_GZIPPED_BYTES);
            let capacity = states.iter().map(|state| state.bytes() as usize).sum();
            let kept = |state: &Arc<Keyframe>| {
                (timeline.document(state.snapshot.clone()), unsaved.contains(&state.revision))
            };
            let recovery = Recovery {
                name: timeline.notes.name.clone(),
                seed: timeline.seed,
                states: states.into_iter().chain(&left_out).map(kept).collect(),
                left_out: left_out.len(),
                has_unsaved_notes: unsaved.contains(&timeline.notes_revision),
            };
            recovery.to_bytes(gzip, capacity)
        }
    }
}

/// Under a rule file the copy is RLE, which can be far larger than the tree, since it shares no blocks.
fn is_small(state: &Keyframe) -> bool {
    let Snapshot { pattern, rule, .. } = &state.snapshot;
    state.bytes() <= MAX_BYTES && (rule.file_text().is_none() || pattern.block_count() <= 1 << 14)
}
