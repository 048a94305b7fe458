//! Reading and editing a world's cells.

use lifelab_model::{
    Pattern, Point, Rect, Snapshot,
    pattern::{Plane, Visitor},
};
use num_bigint::BigUint;

use super::{Counts, CycleFinder, Selector, World};
use crate::{
    canvas::{Canvas, Viewport},
    engine::{Counted, Tally, WorldError},
    runtime::memory::{self, OutOfMemory},
};

impl World {
    /// The cells as files hold them: under a B0 rule, those that differ from the background.
    pub fn pattern(&self) -> Pattern {
        self.runner.engine.pattern()
    }

    /// Shows each cell of [`Self::pattern`] once, without making that copy. Squares may overlap where they are empty, and
    /// positions wrap if they do not fit an `i64`.
    pub fn scan(&self, visit: Visitor<'_>) {
        self.runner.engine.scan(visit);
    }

    /// The cells as people see them. See [`Snapshot::visible_pattern`].
    pub fn visible_pattern(&self) -> Pattern {
        self.snapshot().visible_pattern()
    }

    /// The present state, from which an equal world can be made.
    pub fn snapshot(&self) -> Snapshot {
        let (rule, generation) = (self.rule().clone(), self.generation.clone());
        Snapshot { pattern: self.pattern(), rule, space: *self.space(), generation }
    }

    /// The last state. The engine's memory is free once this returns, but not while the cells are copied.
    pub fn into_snapshot(self) -> Snapshot {
        self.snapshot()
    }

    /// Sees that a copy of the cells would take the process no more than a fifth beyond its limit on memory. Only a
    /// dense grid's copy can, since any other is small beside its engine.
    pub fn reserve_copy(&self) -> Result<(), OutOfMemory> {
        let excess = |bytes: u64| bytes.saturating_sub(memory::margin());
        let grid = self.runner.engine.status().fixed_bytes;
        let blocks = || u64::try_from(self.population() * size_of::<Plane>()).unwrap_or(u64::MAX);
        memory::reserve(excess(grid)).or_else(|_| memory::reserve(excess(grid.min(blocks()))))
    }

    /// The number of visible cells not in state 0, or under a History rule the number of live ones.
    pub fn population(&self) -> BigUint {
        let count = || {
            let counts_occupied = !self.rule().has_marks() && self.live_background().is_none();
            let is_quick = counts_occupied && self.counts.tally.get().is_none();
            let quick = if is_quick { self.runner.engine.quick_population() } else { None };
            quick.unwrap_or_else(|| self.tally().population.clone())
        };
        self.counts.population.get_or_init(count).clone()
    }

    /// The smallest rectangle around the cells that [`Self::population`] counts.
    pub fn bounding_box(&self) -> Option<Rect> {
        self.tally().bounds.clone()
    }

    /// A picture of the visible cells, row by row, in time that follows its pixels and not the population.
    ///
    /// At zoom 0 a pixel is a cell's state. Otherwise it is the share of its cells that are not in state 0, from 1
    /// to 255, or 0 if there are none. A cell may then be counted in the pixel next to its own, and from afar the
    /// share is an estimate.
    pub fn draw(&self, viewport: &Viewport) -> Vec<u8> {
        let mut canvas = Canvas::new(viewport);
        match self.live_background() {
            // Densities are estimates, whose opposites could hide a cell.
            Some(_) if viewport.zoom > 0 => canvas.draw_pattern(&self.visible_pattern()),
            background => {
                self.runner.engine.draw(&mut canvas);
                background.inspect(|grid| canvas.invert(grid));
            }
        }
        canvas.finish()
    }

    /// The state of one visible cell.
    pub fn state(&self, cell: &Point) -> u8 {
        self.draw(&Viewport { corner: cell.clone(), width: 1, height: 1, zoom: 0 })[0]
    }

    /// Sets the state of one visible cell.
    pub fn set_state(&mut self, cell: &Point, state: u8) -> Result<(), WorldError> {
        if u16::from(state) >= self.rule().states() {
            return Err(WorldError::State { state, rule: self.rule().clone() });
        }
        self.rule().check_wall(state)?;
        if !self.space().holds(&Rect::new(cell.clone(), 1u8, 1u8)) {
            return Err(WorldError::CellOffGrid { cell: cell.clone().into(), space: *self.space() });
        }
        self.runner.start()?;
        let stored = state ^ u8::from(self.live_background().is_some());
        self.counts = Counts::default();
        self.cycles = CycleFinder::default();
        self.runner.engine.set(cell, stored).or_else(|error| {
            Selector::widen(&mut self.runner, error)?;
            self.runner.engine.set(cell, stored)
        })
    }

    /// Replaces the visible cells by what `change` makes of them. After an error nothing has changed.
    ///
    /// The engine starts afresh, so for a few cells [`Self::set_state`] is quicker.
    pub fn edit(&mut self, change: impl FnOnce(&Pattern) -> Pattern) -> Result<(), WorldError> {
        let (before, options) = (self.snapshot(), self.options());
        let after = before.edited(change);
        self.runner.free();
        let restore = |_: &_| drop(self.runner.replace(self.runner.kind, before.pattern));
        *self = Self::new(after, options).inspect_err(restore)?;
        Ok(())
    }

    /// The whole grid, if it is finite and its background is alive now.
    fn live_background(&self) -> Option<Rect> {
        self.rule().inverted_grid(self.space(), &self.generation)
    }

    fn tally(&self) -> &Tally {
        let has_marks = self.rule().has_marks();
        self.counts.tally.get_or_init(|| match self.live_background() {
            Some(grid) if has_marks => Tally::of_pattern(&self.pattern().odd_states(), &Counted::Empty(grid)),
            Some(grid) => self.runner.engine.count(&Counted::Empty(grid)),
            None if has_marks => self.runner.engine.count(&Counted::OddStates),
            None => self.runner.engine.count(&Counted::Occupied),
        })
    }
}
