//! The past of a document: its timeline with checkpoints, and the steps that undo and redo lead to.
//!
//! Any generation is reached by running again from the last edit or checkpoint before it.

use std::{
    collections::{HashSet, VecDeque},
    sync::Arc,
};

use lifelab_core::{BigUint, plot::float};

use crate::{
    Notes, TimelineSpan,
    populations::{Populations, Recount},
    timeline::{Keyframe, Timeline},
};

/// What undo leads back to.
#[derive(Clone)]
pub(crate) struct UndoStep {
    pub timeline: Timeline,
    pub state: Arc<Keyframe>,
}

pub(crate) struct History {
    pub timeline: Timeline,
    pub populations: Populations,
    /// In order of generation.
    checkpoints: Vec<Arc<Keyframe>>,
    furthest: BigUint,
    pub undo: VecDeque<UndoStep>,
    pub redo: VecDeque<UndoStep>,
    budget: u64,
}

impl History {
    const MAX_STEPS: usize = 1000;
    const MAX_KEYFRAMES: usize = 256;

    pub fn new(timeline: Timeline, budget: u64) -> Self {
        let (undo, redo, checkpoints, populations) = Default::default();
        let furthest = timeline.start().generation().clone();
        Self { timeline, populations, checkpoints, furthest, undo, redo, budget }
    }

    pub fn span(&self) -> TimelineSpan {
        let first = self.timeline.edits[usize::from(self.timeline.has_gap)].generation().clone();
        let start = self.timeline.start().generation().clone();
        TimelineSpan { start, last: (&self.furthest).max(&first).clone(), first }
    }

    /// Changes the notes throughout, so that undoing a stroke does not take away what was typed after it.
    pub fn describe(&mut self, notes: &Notes, revision: u64) {
        let opening = self.timeline.opening;
        let others = self.undo.iter_mut().chain(&mut self.redo).map(|step| &mut step.timeline);
        for timeline in others.filter(|timeline| timeline.opening == opening).chain([&mut self.timeline]) {
            (timeline.notes, timeline.notes_revision) = (notes.clone(), revision);
        }
    }

    /// Notes that a generation has been reached.
    pub fn visit(&mut self, generation: &BigUint) {
        if *generation > self.furthest {
            self.furthest = generation.clone();
        }
    }

    /// The latest state that is kept from which a generation follows.
    pub fn keyframe_before(&self, generation: &BigUint) -> &Arc<Keyframe> {
        let edit = self.timeline.edit_before(generation);
        let between =
            |keyframe: &&Arc<Keyframe>| (edit.generation()..=generation).contains(&keyframe.generation());
        self.checkpoints.iter().rfind(between).unwrap_or(edit)
    }

    /// Changes to another timeline, and forgets the checkpoints and populations from where the two part.
    pub fn adopt(&mut self, timeline: Timeline) {
        let (old, new) = (&self.timeline.edits, &timeline.edits);
        let shared = old.iter().zip(new).take_while(|(old, new)| Arc::ptr_eq(old, new)).count();
        let parting = [old, new].into_iter().filter_map(|edits| Some(edits.get(shared)?.generation())).min();
        if let Some(parting) = parting.cloned() {
            self.checkpoints.retain(|checkpoint| *checkpoint.generation() < parting);
            self.populations.forget_from(float(&parting));
            self.furthest = parting.min(self.furthest.clone()).max(timeline.last_edit().generation().clone());
        }
        self.timeline = timeline;
    }

    /// Makes the present, which is in `state`, the next to be undone to.
    pub fn remember(&mut self, state: Arc<Keyframe>) {
        self.redo.clear();
        self.undo.push_back(UndoStep { timeline: self.timeline.clone(), state });
        self.trim(self.budget, 1);
    }

    pub fn checkpoint(&mut self, state: Arc<Keyframe>) {
        if let Err(place) = self.checkpoints.binary_search_by_key(&state.generation(), |it| it.generation()) {
            self.checkpoints.insert(place, state);
            self.trim(self.budget, 1);
        }
    }

    /// Makes the timeline end in a state after which nothing new happens.
    pub fn end_at(&mut self, state: Arc<Keyframe>) {
        self.furthest = state.generation().clone();
        self.populations.forget_from(float(&self.furthest));
        self.checkpoint(state);
    }

    /// Gives up memory that other work needs, down to half of the budget.
    pub fn shrink(&mut self) {
        self.populations.recount.iter_mut().for_each(Recount::cancel);
        self.trim(self.budget / 2, 0);
    }

    /// Gives half of `budget` to the timeline and half to undo and redo. The start, the edits from the last drawn one
    /// on, and `min_steps` to undo are kept whatever they take.
    fn trim(&mut self, budget: u64, min_steps: usize) {
        let quarter = budget / 4;
        let is_over = |keyframes: &[Arc<Keyframe>]| {
            keyframes.len() > Self::MAX_KEYFRAMES
                || keyframes.iter().map(|keyframe| keyframe.bytes()).sum::<u64>() > quarter
        };
        while is_over(&self.checkpoints) {
            let mut keeps = true;
            self.checkpoints.retain(|_| {
                keeps = !keeps;
                keeps
            });
        }
        let last_drawn = self.timeline.drawings()[1].clone();
        while self.timeline.edits.len() > 2
            && !Arc::ptr_eq(&self.timeline.edits[1], &last_drawn)
            && is_over(&self.timeline.edits[1..])
        {
            self.timeline.edits.remove(1);
            self.timeline.has_gap = true;
        }
        // What a step shares with the timeline or with a later step costs nothing more.
        let mut counted: HashSet<_> = self.timeline.keyframes().map(Arc::as_ptr).collect();
        let mut bytes = 0;
        for steps in [&mut self.undo, &mut self.redo] {
            let fits = |step: &&UndoStep| {
                let keyframes = step.timeline.keyframes().chain([&step.state]);
                let own = keyframes.filter(|keyframe| counted.insert(Arc::as_ptr(keyframe)));
                bytes += own.map(|keyframe| keyframe.bytes()).sum::<u64>();
                bytes <= 2 * quarter
            };
            let kept = steps.iter().rev().take(Self::MAX_STEPS).take_while(fits).count().max(min_steps);
            steps.drain(..steps.len().saturating_sub(kept));
        }
    }
}
