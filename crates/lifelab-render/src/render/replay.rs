//! Running the last generations before a picture again, for the looks that colour cells by their past.

use std::collections::VecDeque;

use lifelab_engines::{Options, World};
use lifelab_model::{Budget, Progress, Snapshot};
use num_bigint::BigUint;

use super::{Camera, Drawable, RenderError, Renderer, Still, Style, history::next_to_observe};

/// Shows a [`Renderer`] the generations that lead up to a picture, in slices.
pub struct Replay {
    /// It knows the past once the picture can be taken.
    pub renderer: Renderer,
    camera: Camera,
    options: Options,
    /// The states that have yet to be entered.
    states: VecDeque<Snapshot>,
    world: Option<World>,
    /// The generation to look at next, and that of the picture.
    next: BigUint,
    last: BigUint,
    depth: u64,
}

impl Replay {
    /// Prepares a picture of `last`. The `states` are an earlier one and then, in order, the state after each edit
    /// since that. With none, the picture has no past.
    pub fn new(
        style: Style,
        camera: Camera,
        states: impl IntoIterator<Item = Snapshot>,
        last: &dyn Drawable,
        options: Options,
    ) -> Self {
        let renderer = Renderer::new(style);
        let depth = renderer.history_depth(last, &camera);
        let states = states.into_iter().filter(|_| depth > 0).collect();
        let (next, last) = (BigUint::ZERO, last.generation().clone());
        Self { renderer, camera, options, states, world: None, next, last, depth }
    }

    /// Goes on until the picture can be taken, which is [`Progress::Reached`], or the budget is spent.
    pub fn advance(&mut self, mut budget: Budget) -> Result<Progress, RenderError> {
        while !budget.is_spent() {
            let Some(world) = &mut self.world else {
                let Some(state) = self.states.pop_front() else { return Ok(Progress::Reached) };
                self.next = state.generation.clone();
                self.world = Some(World::new(state, self.options)?);
                continue;
            };
            if world.advance_within(&self.next, &mut budget)? == Progress::BudgetSpent {
                break;
            }
            self.renderer.observe(world, &self.camera);
            budget.spend(u64::from(self.camera.width) * u64::from(self.camera.height));
            let edit = self.states.front().map_or(&self.last, |edit| &edit.generation);
            match next_to_observe(&self.next, &self.last, self.depth).filter(|_| self.next < *edit) {
                Some(next) => self.next = next.min(edit.clone()),
                None => self.world = None,
            }
        }
        Ok(Progress::BudgetSpent)
    }

    /// The picture of the world that it was prepared for.
    pub fn still(mut self, last: &dyn Drawable) -> Result<Still, RenderError> {
        self.renderer.compose(last, &self.camera).complete()
    }
}
