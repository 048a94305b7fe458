//! The past: the timeline of the present world, and the moments that undo and redo lead to.
//!
//! A timeline is the state after each edit, in order of generation, and some checkpoints between them. Any
//! generation is reached by replay from the last of those before it.

use std::{
    collections::{HashSet, VecDeque},
    sync::{Arc, OnceLock},
};

use lifelab_core::{BigUint, Snapshot, format::Document};

use crate::{Notes, Timeline, populations::Populations, scout::float};

/// A state that is kept.
pub(crate) struct Mark {
    pub snapshot: Snapshot,
    /// Tells drawn work apart. It is 0 if nothing has been drawn.
    pub edition: u64,
    bytes: OnceLock<u64>,
}

impl Mark {
    pub fn new(snapshot: Snapshot, edition: u64) -> Arc<Self> {
        Arc::new(Self { snapshot, edition, bytes: OnceLock::new() })
    }

    /// The memory that it would take if it shared none with other marks.
    pub fn bytes(&self) -> u64 {
        *self.bytes.get_or_init(|| {
            let (_, height, root) = self.snapshot.pattern.tree();
            let (mut leaves, mut branches) = (0, 0);
            root.fold(height, &mut |block| leaves += 32 + size_of_val(block.planes()) as u64, &mut |_, _| {
                branches += 128
            });
            256 + leaves + branches
        })
    }

    pub fn generation(&self) -> &BigUint {
        &self.snapshot.generation
    }
}

/// All that the user has opened and changed, from which the rest of the timeline follows.
#[derive(Clone)]
pub(crate) struct Story {
    pub notes: Notes,
    /// Tells typed notes apart, as a mark's edition does cells.
    pub notes_edition: u64,
    pub seed: Option<u64>,
    /// The same in all stories that go back to one opening.
    pub opening: u64,
    /// The start, then the state after the edits at each later generation.
    edits: Vec<Arc<Mark>>,
    /// Whether edits after the start have been forgotten, so that the timeline begins with the next.
    has_gap: bool,
    /// The last generation at which drawing began afresh, in a world that was empty.
    pub fresh_start: Option<BigUint>,
}

impl Story {
    pub fn new(start: Arc<Mark>, notes: Notes, seed: Option<u64>, opening: u64) -> Self {
        Self { notes, notes_edition: 0, seed, opening, edits: vec![start], has_gap: false, fresh_start: None }
    }

    /// This story up to the generation of `edit`, and then that.
    pub fn with(mut self, edit: Arc<Mark>) -> Self {
        self.edits.retain(|earlier| earlier.generation() < edit.generation());
        self.has_gap &= !self.edits.is_empty();
        self.fresh_start.take_if(|fresh| *fresh > *edit.generation());
        self.edits.push(edit);
        self
    }

    /// This story with `edit` in place of the one at its generation. Later edits stay.
    pub fn amended(mut self, edit: Arc<Mark>) -> Self {
        let same = self.edits.iter_mut().find(|old| old.generation() == edit.generation());
        same.into_iter().for_each(|old| *old = edit.clone());
        self
    }

    /// As [`Self::with`], where other edits may have come between.
    pub fn after_gap(self, edit: Arc<Mark>) -> Self {
        Self { has_gap: true, ..self }.with(edit)
    }

    pub fn start(&self) -> &Arc<Mark> {
        &self.edits[0]
    }

    pub fn last_edit(&self) -> &Arc<Mark> {
        &self.edits[self.edits.len() - 1]
    }

    /// The edit from which a generation follows.
    pub fn edit_before(&self, generation: &BigUint) -> &Arc<Mark> {
        self.edits.iter().rfind(|edit| edit.generation() <= generation).unwrap_or(self.start())
    }

    /// Where a run that has come to a generation set out: the fresh start if that is earlier, or else the start.
    pub fn origin(&self, generation: &BigUint) -> &Arc<Mark> {
        let fresh = self.fresh_start.as_ref().filter(|&fresh| fresh < generation);
        fresh.map_or(self.start(), |fresh| self.edit_before(fresh))
    }

    /// The states that are worth keeping: the origin of the last that was drawn, and that one. They may be the same.
    pub fn drawings(&self) -> [&Arc<Mark>; 2] {
        let last = self.edits.iter().rfind(|edit| edit.edition != 0).unwrap_or(self.start());
        [self.origin(last.generation()), last]
    }

    /// The drawings, and the last edit, which has the rule and the grid that were last chosen.
    pub fn landmarks(&self) -> [&Arc<Mark>; 3] {
        let [origin, drawn] = self.drawings();
        [origin, drawn, self.last_edit()]
    }

    /// The last edit that has cells, at or before a generation.
    pub fn cells_before(&self, generation: &BigUint) -> Option<&Arc<Mark>> {
        self.edits.iter().rfind(|edit| edit.generation() <= generation && !edit.snapshot.pattern.is_empty())
    }

    pub fn document(&self, snapshot: Snapshot) -> Document {
        let Notes { name, author, comments } = self.notes.clone();
        Document { name, author, comments, ..snapshot.into() }
    }
}

/// What undo leads back to.
#[derive(Clone)]
pub(crate) struct Moment {
    pub story: Story,
    pub state: Arc<Mark>,
}

pub(crate) struct History {
    pub story: Story,
    pub populations: Populations,
    /// In order of generation.
    checkpoints: Vec<Arc<Mark>>,
    furthest: BigUint,
    pub undo: VecDeque<Moment>,
    pub redo: VecDeque<Moment>,
    budget: u64,
}

impl History {
    const MOST_MOMENTS: usize = 1000;
    const MOST_MARKS: usize = 256;

    pub fn new(story: Story, budget: u64) -> Self {
        let (undo, redo, checkpoints, populations) = Default::default();
        Self {
            furthest: story.start().generation().clone(),
            story,
            populations,
            checkpoints,
            undo,
            redo,
            budget,
        }
    }

    pub fn timeline(&self) -> Timeline {
        let first = self.story.edits[usize::from(self.story.has_gap)].generation().clone();
        let start = self.story.start().generation().clone();
        Timeline { start, last: (&self.furthest).max(&first).clone(), first }
    }

    /// Changes the notes throughout, so that undoing a stroke does not take away what was typed after it.
    pub fn describe(&mut self, notes: &Notes, edition: u64) {
        let opening = self.story.opening;
        let others = self.undo.iter_mut().chain(&mut self.redo).map(|moment| &mut moment.story);
        for story in others.filter(|story| story.opening == opening).chain([&mut self.story]) {
            (story.notes, story.notes_edition) = (notes.clone(), edition);
        }
    }

    /// Notes that a generation has been reached.
    pub fn visit(&mut self, generation: &BigUint) {
        if *generation > self.furthest {
            self.furthest = generation.clone();
        }
    }

    /// The latest state that is kept from which a generation follows.
    pub fn mark_before(&self, generation: &BigUint) -> &Arc<Mark> {
        let edit = self.story.edit_before(generation);
        let between = |mark: &&Arc<Mark>| (edit.generation()..=generation).contains(&mark.generation());
        self.checkpoints.iter().rfind(between).unwrap_or(edit)
    }

    /// Changes to another story, and forgets the timeline from where the two part.
    pub fn adopt(&mut self, story: Story) {
        let (old, new) = (&self.story.edits, &story.edits);
        let shared = old.iter().zip(new).take_while(|(old, new)| Arc::ptr_eq(old, new)).count();
        let parting = [old, new].into_iter().filter_map(|edits| Some(edits.get(shared)?.generation())).min();
        if let Some(parting) = parting.cloned() {
            self.checkpoints.retain(|checkpoint| *checkpoint.generation() < parting);
            self.populations.forget_from(float(&parting));
            self.furthest = parting.min(self.furthest.clone()).max(story.last_edit().generation().clone());
        }
        self.story = story;
    }

    /// Drops the edits after a generation, from which the world is about to run afresh.
    pub fn branch(&mut self, generation: &BigUint) {
        if self.story.last_edit().generation() > generation {
            self.adopt(self.story.clone().with(self.story.edit_before(generation).clone()));
        }
    }

    /// Makes the present, which is in `state`, the next to be undone to.
    pub fn remember(&mut self, state: Arc<Mark>) {
        self.redo.clear();
        self.undo.push_back(Moment { story: self.story.clone(), state });
        self.trim();
    }

    pub fn checkpoint(&mut self, state: Arc<Mark>) {
        if let Err(place) =
            self.checkpoints.binary_search_by_key(&state.generation(), |mark| mark.generation())
        {
            self.checkpoints.insert(place, state);
            self.trim();
        }
    }

    /// Makes the timeline end in a state after which nothing new happens.
    pub fn end_at(&mut self, state: Arc<Mark>) {
        self.furthest = state.generation().clone();
        self.populations.forget_from(float(&self.furthest));
        self.checkpoint(state);
    }

    /// Gives half of the budget to the timeline and half to undo. The start, the edits from the last drawn one on,
    /// and one undo are kept whatever they take.
    fn trim(&mut self) {
        let quarter = self.budget / 4;
        let is_over = |marks: &[Arc<Mark>]| {
            marks.len() > Self::MOST_MARKS || marks.iter().map(|mark| mark.bytes()).sum::<u64>() > quarter
        };
        while is_over(&self.checkpoints) {
            let mut keeps = true;
            self.checkpoints.retain(|_| {
                keeps = !keeps;
                keeps
            });
        }
        let last_drawn = self.story.drawings()[1].clone();
        while self.story.edits.len() > 2
            && !Arc::ptr_eq(&self.story.edits[1], &last_drawn)
            && is_over(&self.story.edits[1..])
        {
            self.story.edits.remove(1);
            self.story.has_gap = true;
        }
        let (mut counted, mut bytes) = (HashSet::new(), 0);
        let fits = |moment: &&Moment| {
            let marks = moment.story.edits.iter().chain([&moment.state]);
            bytes +=
                marks.filter(|mark| counted.insert(Arc::as_ptr(mark))).map(|mark| mark.bytes()).sum::<u64>();
            bytes <= 2 * quarter
        };
        let kept = self.undo.iter().rev().take(Self::MOST_MOMENTS).take_while(fits).count().max(1);
        self.undo.drain(..self.undo.len().saturating_sub(kept));
    }
}
