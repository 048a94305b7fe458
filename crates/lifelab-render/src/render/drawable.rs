//! What can be pictured.

use lifelab_engines::{Canvas, Viewport, World};
use lifelab_model::{Rect, Rule, Snapshot, Space};
use num_bigint::BigUint;

/// A [`World`] or a [`Snapshot`]. Each method is as the world's of the same name.
#[allow(missing_docs, reason = "the world documents them")]
pub trait Drawable {
    fn rule(&self) -> &Rule;
    fn space(&self) -> &Space;
    fn generation(&self) -> &BigUint;
    fn population(&self) -> BigUint;
    fn draw(&self, viewport: &Viewport) -> Vec<u8>;

    /// The smallest rectangle around all that a picture shows, which includes the trails of a History rule.
    fn extent(&self) -> Option<Rect>;
}

impl Drawable for World {
    fn rule(&self) -> &Rule {
        self.rule()
    }

    fn space(&self) -> &Space {
        self.space()
    }

    fn generation(&self) -> &BigUint {
        self.generation()
    }

    fn population(&self) -> BigUint {
        self.population()
    }

    fn draw(&self, viewport: &Viewport) -> Vec<u8> {
        self.draw(viewport)
    }

    fn extent(&self) -> Option<Rect> {
        if self.rule().has_marks() { self.pattern().bounding_box() } else { self.bounding_box() }
    }
}

impl Drawable for Snapshot {
    fn rule(&self) -> &Rule {
        &self.rule
    }

    fn space(&self) -> &Space {
        &self.space
    }

    fn generation(&self) -> &BigUint {
        &self.generation
    }

    fn population(&self) -> BigUint {
        let stored = self.rule.counted_cells(&self.pattern).population();
        match live_background(self) {
            Some(grid) => grid.width * grid.height - stored,
            None => stored,
        }
    }

    fn draw(&self, viewport: &Viewport) -> Vec<u8> {
        let mut canvas = Canvas::new(viewport);
        match live_background(self) {
            // Only states can be inverted once they are drawn. Densities are estimates, whose opposites could hide a cell.
            Some(grid) if viewport.zoom == 0 => {
                canvas.draw_pattern(&self.pattern);
                canvas.invert(&grid);
            }
            _ => canvas.draw_pattern(&self.visible_pattern()),
        }
        canvas.finish()
    }

    fn extent(&self) -> Option<Rect> {
        live_background(self).or_else(|| self.pattern.bounding_box())
    }
}

/// The whole grid, if it is finite and its stored cells are the opposite of those that are seen.
pub(super) fn live_background(world: &dyn Drawable) -> Option<Rect> {
    world.rule().inverted_grid(world.space(), world.generation())
}
