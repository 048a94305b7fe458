//! Changing cells: strokes, clearing and filling.

use std::sync::Arc;

use lifelab_core::{
    Error, Pattern, Point, Rect, Snapshot, Space, WorldError, memory,
    pattern::{Combine, Fill},
};

use super::Document;
use crate::{Ink, line::line, timeline::Keyframe, wording::error};

/// The most columns or rows between two points of a stroke.
const LONGEST_LINE: u64 = 1 << 15;

pub(super) struct Stroke {
    last: Point,
    state: u8,
    /// Whether it has changed a cell, and so become a step to undo.
    has_drawn: bool,
}

/// What a state is replaced for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    Drawing,
    /// Another rule or grid.
    Setting,
    /// The same for an earlier edit, which leaves the later ones in the timeline.
    SettingOfPast,
}

impl Document {
    /// Replaces the visible cells, as one step to undo.
    pub(super) fn edit(&mut self, change: impl FnOnce(&Pattern) -> Pattern) -> Result<(), Error> {
        let edited = self.state().snapshot.edited(change);
        self.replace(edited, Change::Drawing)
    }

    /// Goes to another state, which takes the place of its generation in the timeline.
    pub(super) fn replace(&mut self, snapshot: Snapshot, change: Change) -> Result<(), Error> {
        if snapshot == self.state().snapshot {
            return Ok(());
        }
        // A state that replaces an unsaved drawing is unsaved work itself.
        let (before, timeline) = (self.state(), &self.history.timeline);
        let replaced = timeline.edit_before(&snapshot.generation);
        let is_work = change == Change::Drawing
            || (*replaced.generation() == snapshot.generation
                && self.revisions.is_unsaved(replaced.revision));
        let state = Keyframe::new(snapshot, if is_work { self.revisions.next() } else { 0 });
        let world = self.world_in(&state)?;
        self.remember();
        match change {
            Change::SettingOfPast => self.history.adopt(self.history.timeline.clone().amended(state.clone())),
            _ => self.record(&before, state.clone()),
        }
        self.enter(world, state);
        Ok(())
    }

    /// Adds an edit to the timeline.
    fn record(&mut self, before: &Keyframe, edit: Arc<Keyframe>) {
        self.end_timeline_with(edit.clone(), "This change");
        if before.snapshot.pattern.is_empty() && !edit.snapshot.pattern.is_empty() {
            self.history.timeline.fresh_start = Some(edit.generation().clone());
        }
        self.run.note_edit();
    }

    pub(super) fn clear(&mut self, area: Option<&Rect>) -> Result<(), Error> {
        self.edit(|cells| area.map(|area| cells.outside(area)).unwrap_or_default())
    }

    pub(super) fn fill(&mut self, area: &Rect, fill: Fill) -> Result<(), Error> {
        let grid = self.world.space().interior().spanned_by(area.clone());
        let Some(area) = area.intersection(&grid) else { return Ok(()) };
        let size =
            area.size().filter(|&(width, height)| Space::finite(width, height, Default::default()).is_ok());
        let size = size.ok_or_else(|| error("that area is too large to fill; select a smaller one"))?;
        let cap = self.shared.config.options.memory;
        let random = self.with_room(|_| Ok(fill.pattern(&area.corner, size, memory::available(cap))?))?;
        self.edit(|cells| cells.outside(&area).combined(&random, Combine::Or))
    }

    pub(super) fn pen_down(&mut self, cell: Point, ink: Ink) -> Result<(), Error> {
        let (Ink::Toggle(state) | Ink::State(state)) = ink;
        if u16::from(state) >= self.world.rule().states() {
            return Err(WorldError::State { state, rule: self.world.rule().clone() }.into());
        }
        let erases = ink == Ink::Toggle(self.world.state(&cell));
        self.stroke =
            Some(Stroke { last: cell.clone(), state: if erases { 0 } else { state }, has_drawn: false });
        self.pen_to(cell)
    }

    pub(super) fn pen_to(&mut self, cell: Point) -> Result<(), Error> {
        // A stroke that fails is over.
        let Some(Stroke { last, state, has_drawn }) = self.stroke.take() else { return Ok(()) };
        let is_near = |&(dx, dy): &(i64, i64)| dx.unsigned_abs().max(dy.unsigned_abs()) <= LONGEST_LINE;
        let offset = cell.relative_to(&last).filter(is_near);
        let offset = offset.ok_or_else(|| error("a stroke cannot be that long; zoom in to draw"))?;
        let (space, before) = (*self.world.space(), self.state());
        let mut changed = line(self.world.rule().lattice(), last.is_odd() != space.corner().is_odd(), offset);
        let after = before.snapshot.edited(|cells| {
            changed.retain(|&(x, y)| {
                let cell = Rect::new(last.offset(x, y), 1u8, 1u8);
                space.holds(&cell) && cells.state(&cell.corner) != state
            });
            let drawn = Pattern::from_cells(changed.iter().map(|&(x, y)| (x, y, state.max(1))));
            let how = if state == 0 { Combine::Without } else { Combine::Or };
            cells.combined(&drawn.translated(last.x.clone(), last.y.clone()), how)
        });
        if !changed.is_empty() {
            // Setting the cells in the engine is far quicker than starting a large world again.
            let set = changed.iter().try_for_each(|&(x, y)| self.world.set_state(&last.offset(x, y), state));
            if let Err(error) = set {
                self.world = self.world_in(&before)?;
                return Err(error.into());
            }
            if !has_drawn {
                self.history.remember(before.clone());
            }
            let after = Keyframe::new(after, self.revisions.next());
            self.record(&before, after.clone());
            self.state = Some(after);
            self.refresh();
        }
        self.stroke = Some(Stroke { last: cell, state, has_drawn: has_drawn || !changed.is_empty() });
        Ok(())
    }
}
