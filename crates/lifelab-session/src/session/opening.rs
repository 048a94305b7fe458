//! Putting another world in place of the present one.

use lifelab_core::format::Document;

use super::Session;
use crate::{
    Event, Task,
    history::{Mark, Story},
    refusal::Refusal,
};

impl Session {
    pub(super) fn open(&mut self, document: Document, seed: Option<u64>) -> Result<(), Refusal> {
        let (notes, opening) = ((&document).into(), self.safekeeping.next_edition());
        self.start_story(Story::new(Mark::new(document.snapshot, 0), notes, seed, opening))?;
        document.warnings.iter().for_each(|warning| self.notice(warning));
        Ok(())
    }

    /// Goes to the last edit of a new story.
    pub(super) fn start_story(&mut self, story: Story) -> Result<(), Refusal> {
        let state = story.last_edit().clone();
        let (before, world) = (self.now(), self.world_in(&state)?);
        self.run.checkpoint_cost = self.now().saturating_sub(before);

        let old = &self.history.story;
        if !(old.start().snapshot.pattern.is_empty() && old.drawings()[1].edition == 0) {
            self.remember();
        }
        self.history.redo.clear();
        self.history.adopt(story);
        self.set_paste(None);
        self.errands.retain(|(task, _)| *task != Task::Identifying);
        self.enter(world, state);
        self.start_afresh();
        self.fit_opening();
        self.events.push(Event::Opened);
        Ok(())
    }
}
