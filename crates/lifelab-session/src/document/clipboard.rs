//! Copying, and the pattern that floats until it is pasted.

use std::sync::Arc;

use lifelab_core::{
    BigInt, Error, Lattice, Pattern, Point, Rect, Rule, Snapshot, Space,
    format::{self, Syntax, Turn},
    pattern::Combine,
    rule::RuleSpec,
    start::Overrides,
    wording,
};

use super::{Document, setting::in_states_of};
use crate::{Event, Floating, Load, Reading, Response, question, timeline::Keyframe, wording::error};

const MAX_COPIED_CELLS: u32 = 1 << 26;
const MAX_SHOWN_CELLS: u32 = 1 << 14;

#[derive(Default)]
pub(super) struct Paste {
    /// The cells as they lie on the plane, which says which way each triangle points.
    cells: Pattern,
    /// The cells that leave the world when these are put down.
    lifted: Pattern,
    /// The state that they were lifted from, if any were.
    lifted_from: Option<Arc<Keyframe>>,
    /// Whether it has been put down, and stays afloat as a stamp.
    is_placed: bool,
}

impl Document {
    /// The whole world, or the cells of an area alone on the plane, as files hold them.
    pub(super) fn excerpt(&self, area: Option<&Rect>) -> Snapshot {
        let whole = self.state.as_ref().map_or_else(|| self.world.snapshot(), |state| state.snapshot.clone());
        let Some(area) = area else { return whole };
        let (pattern, rule) = (on_plane(whole.pattern.within(area), &whole), whole.rule.without_chance());
        Snapshot { pattern, rule, space: Space::PLANE, ..whole }
    }

    pub(super) fn copy(&mut self, area: Option<&Rect>) -> Result<Response, Error> {
        let whole = self.state().snapshot.clone();
        let visible = whole.visible_pattern();
        let cells = area.map(|area| visible.within(area)).unwrap_or(visible);
        let snapshot = Snapshot {
            pattern: on_plane(cells, &whole),
            rule: whole.rule.without_chance(),
            ..Snapshot::default()
        };
        rle(&snapshot.into()).map(Response::Clipboard)
    }

    pub(super) fn copy_for_forum(&mut self, area: Option<&Rect>) -> Result<Response, Error> {
        let mut text = rle(&self.history.timeline.document(self.excerpt(area)))?;
        // A comment must not be able to close the tag.
        for (at, _) in text.to_ascii_lowercase().rmatch_indices("[/code") {
            text.insert(at + 1, ' ');
        }
        Ok(Response::Clipboard(format!("[code]\n{text}[/code]\n")))
    }

    /// Floats a pattern, unless the user must first say which rule is to hold.
    pub(super) fn start_paste(&mut self, document: format::Document, load: &Load) -> Result<Response, Error> {
        let format::Document { snapshot, names_rule, .. } = document;
        let cells = on_plane(snapshot.visible_pattern(), &snapshot);
        if cells.is_empty() {
            return Err(no_cells());
        }
        let own = self.world.rule().clone();
        // A History rule runs the patterns of the rule that it is built on.
        let differs = names_rule && snapshot.rule != own && own.base_rule().as_ref() != Some(&snapshot.rule);
        let is_empty = self.state_or_earlier().snapshot.pattern.is_empty();
        let space = Some(snapshot.space).filter(|&space| space != Space::PLANE);
        let adopts = is_empty || load.readings.contains(&Reading::AdoptRule);
        if differs && !adopts && !load.readings.contains(&Reading::KeepRule) {
            return Ok(Response::Question(question::about_pasted_rule(load, &snapshot.rule, &own)));
        }
        if adopts && (differs || space.is_some()) {
            self.adopt(if differs { snapshot.rule.clone() } else { own }, space.filter(|_| is_empty))?;
        }
        let (cells, loss) = in_states_of(self.world.rule(), cells, &snapshot.rule);
        loss.iter().for_each(|loss| self.notice(loss));
        self.set_paste(Some(Paste { cells, ..Paste::default() }));
        Ok(Response::Done)
    }

    pub(super) fn lift(&mut self, area: &Rect) -> Result<(), Error> {
        let whole = self.state().snapshot.clone();
        let lifted = whole.visible_pattern().within(area);
        if lifted.is_empty() {
            return Err(no_cells());
        }
        self.pause();
        let (cells, lifted_from) = (on_plane(lifted.clone(), &whole), Some(self.state()));
        self.set_paste(Some(Paste { cells, lifted, lifted_from, is_placed: false }));
        Ok(())
    }

    pub(super) fn has_unplaced_paste(&self) -> bool {
        self.paste.as_ref().is_some_and(|paste| !paste.is_placed)
    }

    /// Ends a move once the world runs or changes, since it would then erase other cells than were lifted.
    pub(super) fn put_back_if_stale(&mut self) {
        let Some(origin) = self.paste.as_ref().and_then(|paste| paste.lifted_from.as_ref()) else { return };
        if self.run.is_moving() || self.state.as_ref().is_none_or(|state| !Arc::ptr_eq(state, origin)) {
            self.set_paste(None);
        }
    }

    pub(super) fn turn_paste(&mut self, turn: Turn) -> Result<(), Error> {
        let Some(paste) = &mut self.paste else { return Ok(()) };
        let alone = Snapshot { rule: self.world.rule().clone(), ..Snapshot::new(paste.cells.clone()) };
        let turned = format::Document::from(alone).turned(turn)?;
        paste.cells = turned.snapshot.pattern;
        turned.warnings.iter().for_each(|warning| self.notice(warning));
        self.show_paste();
        Ok(())
    }

    pub(super) fn place(&mut self, at: &Point, stays_afloat: bool) -> Result<(), Error> {
        let (Some(paste), Some((floating, middle))) = (&self.paste, self.floating()) else { return Ok(()) };
        let anchor = floating.anchor(at);
        let (cells, lifted) =
            (paste.cells.translated(anchor.x - middle.x, anchor.y - middle.y), paste.lifted.clone());
        if cells.bounding_box().is_some_and(|bounds| !self.world.space().holds(&bounds)) {
            return Err(error("the pattern would lie partly off the grid; move it, or enlarge the grid"));
        }
        self.edit(|old| old.combined(&lifted, Combine::Without).combined(&cells, Combine::Or))?;
        match &mut self.paste {
            Some(paste) if stays_afloat => {
                (paste.lifted, paste.lifted_from, paste.is_placed) = (Pattern::default(), None, true)
            }
            _ => self.set_paste(None),
        }
        Ok(())
    }

    pub(super) fn set_paste(&mut self, paste: Option<Paste>) {
        self.paste = paste;
        self.show_paste();
    }

    pub(super) fn show_paste(&mut self) {
        self.events.push(Event::Floating(self.floating().map(|(floating, _)| floating)));
    }

    /// What floats, and which of its own cells is its middle.
    fn floating(&self) -> Option<(Floating, Point)> {
        let cells = &self.paste.as_ref()?.cells;
        let Rect { corner, width, height } = cells.bounding_box()?;
        let [dx, dy] = [&width, &height].map(|side| BigInt::from(side / 2u8));
        let (middle, area) =
            (corner.offset(dx.clone(), dy.clone()), Rect::new(Point::new(-dx, -dy), width, height));
        let is_few = cells.population() <= MAX_SHOWN_CELLS.into();
        let cells = is_few.then(|| cells.cells(&middle).ok()).flatten().unwrap_or_default();
        let parity = (self.world.rule().lattice() == Lattice::Triangular)
            .then(|| middle.is_odd() != self.world.space().corner().is_odd());
        Some((Floating { area, cells, parity }, middle))
    }

    fn adopt(&mut self, rule: Rule, space: Option<Space>) -> Result<(), Error> {
        let before = (self.world.rule().clone(), *self.world.space());
        let rule = Some(RuleSpec { rule, space, warning: None });
        self.change(Overrides { rule, ..Overrides::default() })?;
        if before.0 != *self.world.rule() {
            self.notice(format!("The rule is now {}.", wording::rule(self.world.rule())));
        }
        if before.1 != *self.world.space() {
            self.notice(format!("The grid is now {}.", wording::grid(self.world.space())));
        }
        Ok(())
    }
}

pub(super) fn no_cells() -> Error {
    error("there are no live cells there")
}

/// Cells from the grid of `origin`, moved if need be so that triangles point the same way on the plane.
fn on_plane(cells: Pattern, origin: &Snapshot) -> Pattern {
    let is_shifted = origin.rule.lattice() == Lattice::Triangular && origin.space.corner().is_odd();
    cells.translated(u8::from(is_shifted), 0)
}

/// RLE, with its position and generation only where they change how it runs.
fn rle(document: &format::Document) -> Result<String, Error> {
    let Snapshot { pattern, rule, space, .. } = &document.snapshot;
    if pattern.is_empty() {
        return Err(no_cells());
    }
    if pattern.population() > MAX_COPIED_CELLS.into() {
        return Err(error("that is too many cells for the clipboard; save them as a macrocell file"));
    }
    let mut bytes = Vec::new();
    format::write(document, Syntax::Rle.into(), &mut bytes)?;
    let is_placeless =
        |line: &&str| line.starts_with("#CXRLE") && *space == Space::PLANE && rule.time_period() == 1;
    Ok(String::from_utf8_lossy(&bytes).split_inclusive('\n').skip_while(is_placeless).collect())
}
