//! Keeping the interface supplied with a copy of the world, which it stores against a crash or a reload.

use std::{
    sync::{Arc, Weak},
    time::Duration,
};

use lifelab_core::{Snapshot, format::Document};

use super::Session;
use crate::{
    Event,
    errand::{Errand, Stage},
    history::{Mark, Story},
    recovery::Recovery,
    refusal::Refusal,
};

/// How long after a change the copy is made. Later changes are taken along.
const DELAY: Duration = Duration::from_millis(500);

/// Copying a world that is no unsaved work must not hold up its run. So it is compressed only up to the first of
/// these sizes, and kept only up to the second.
const MOST_GZIPPED_BYTES: u64 = 256 << 10;
const MOST_BYTES: u64 = 4 << 20;

#[derive(Default)]
pub(super) struct Backup {
    /// Whether a world is copied even when none of it is unsaved work.
    pub keeps_any_world: bool,
    /// What the interface holds, or soon will.
    given: Option<Contents>,
    due: Option<Duration>,
    packing: Option<Errand<Vec<u8>>>,
}

/// Tells copies apart.
struct Contents {
    states: [Weak<Mark>; 3],
    notes_edition: u64,
    unsaved: Vec<u64>,
}

impl PartialEq for Contents {
    fn eq(&self, other: &Self) -> bool {
        self.states.iter().zip(&other.states).all(|(one, other)| one.ptr_eq(other))
            && (self.notes_edition, &self.unsaved) == (other.notes_edition, &other.unsaved)
    }
}

impl Session {
    pub(super) fn save_recovery(&mut self) -> Result<(), Refusal> {
        let contents = self.contents();
        let bytes = contents.is_some().then(|| self.packer()()).transpose()?;
        (self.backup.given, self.backup.due, self.backup.packing) = (contents, None, None);
        self.events.push(Event::Recovery(bytes));
        Ok(())
    }

    /// Sees that the interface has the latest copy, and says how soon to look again.
    pub(super) fn keep_safe(&mut self) -> Option<Duration> {
        let (contents, now) = (self.contents(), self.now());
        if contents.is_none() && self.backup.given.is_some() {
            self.save_recovery().ok();
        }
        if let Some(packing) = &mut self.backup.packing {
            let Some(result) = packing.advance() else { return Some(packing.pause()) };
            self.backup.packing = None;
            match result {
                Ok(bytes) => self.events.push(Event::Recovery(Some(bytes))),
                Err(refusal) => self.notice(format!("This work cannot be kept against a crash: {refusal}")),
            }
        }
        if contents == self.backup.given {
            self.backup.due = None;
            return None;
        }
        // Work that has just been saved or given up is not left to be offered again.
        let is_unsaved =
            |contents: &Option<Contents>| contents.as_ref().is_some_and(|it| !it.unsaved.is_empty());
        if is_unsaved(&self.backup.given) && !is_unsaved(&contents) {
            self.backup.due = Some(now);
        }
        let due = *self.backup.due.get_or_insert(now + DELAY);
        if due <= now {
            let pack = self.packer();
            let packing = Errand::new(self.has_threads, move |_| pack().map(Stage::Done));
            (self.backup.given, self.backup.due, self.backup.packing) = (contents, None, Some(packing));
        }
        Some(due.saturating_sub(now))
    }

    /// Opens a copy. Undo ends there, since going further back would leave its work in no world and no copy.
    pub(super) fn recover(&mut self, bytes: &[u8]) -> Result<(), Refusal> {
        let Recovery { seed, states, has_unsaved_notes, .. } =
            Recovery::from_bytes(bytes, self.config.options.memory)?;
        let (notes, opening) = ((&states[0].0).into(), self.safekeeping.next_edition());
        let mut marks = states.into_iter().map(|(Document { snapshot, .. }, is_unsaved)| {
            Mark::new(snapshot, if is_unsaved { self.safekeeping.next_edition() } else { 0 })
        });
        let start = marks.next().expect("a recovery has a state");
        // The edits between those that were kept are not known.
        let mut story = marks.fold(Story::new(start, notes, seed, opening), Story::after_gap);
        if has_unsaved_notes && story.notes != Default::default() {
            story.notes_edition = self.safekeeping.next_edition();
        }
        self.start_story(story)?;
        self.history.undo.clear();
        // The interface holds these very bytes, which a copy of the last world must not replace.
        (self.backup.given, self.backup.packing) = (None, None);
        self.events.push(Event::Recovered);
        Ok(())
    }

    fn contents(&self) -> Option<Contents> {
        let (story, unsaved) = (&self.history.story, self.unsaved_editions());
        let is_blank = || story.landmarks().iter().all(|state| state.snapshot == Snapshot::default());
        (!unsaved.is_empty() || (self.backup.keeps_any_world && !is_blank())).then(|| Contents {
            states: story.landmarks().map(Arc::downgrade),
            notes_edition: story.notes_edition,
            unsaved,
        })
    }

    /// The job of making the copy.
    fn packer(&self) -> impl Fn() -> Result<Vec<u8>, Refusal> + Send + use<> {
        let (story, unsaved) = (self.history.story.clone(), self.unsaved_editions());
        move || {
            let mut states = story.landmarks().to_vec();
            if unsaved.is_empty() && !states.iter().all(|state| is_small(state)) {
                states.clear();
            }
            // The last holds no more than a later rule or grid.
            states.pop_if(|last| !is_small(last));
            states.dedup_by(|later, earlier| Arc::ptr_eq(later, earlier));
            let gzip = !unsaved.is_empty() || states.iter().all(|state| state.bytes() <= MOST_GZIPPED_BYTES);
            let kept = |state: &Arc<Mark>| {
                (story.document(state.snapshot.clone()), unsaved.contains(&state.edition))
            };
            let recovery = Recovery {
                name: story.notes.name.clone(),
                seed: story.seed,
                states: states.into_iter().map(kept).collect(),
                has_unsaved_notes: unsaved.contains(&story.notes_edition),
            };
            recovery.to_bytes(gzip)
        }
    }
}

/// Under a rule file, the copy is RLE, which repeats what the tree shares.
fn is_small(state: &Mark) -> bool {
    let Snapshot { pattern, rule, .. } = &state.snapshot;
    state.bytes() <= MOST_BYTES && (rule.file_text().is_none() || pattern.block_count() <= 1 << 14)
}
