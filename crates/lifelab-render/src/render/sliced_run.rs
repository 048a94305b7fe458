//! Running a world a slice at a time, from code that reads as if it were never interrupted.
//!
//! The app cannot wait for a whole animation, and in a browser it has no threads. So the work is an `async` function,
//! which a [`GifWriter`](super::GifWriter) polls until its budget is spent. No runtime is involved.

use std::{
    future::poll_fn,
    sync::{Arc, Mutex, MutexGuard},
    task::Poll,
};

use lifelab_engines::{Options, World, WorldError};
use lifelab_model::{Budget, Progress, Rect, Snapshot};
use num_bigint::BigUint;

use super::{Image, animation::Plan};

pub(super) struct SlicedRun {
    pub start: Snapshot,
    pub options: Options,
    pub shared: Arc<Mutex<Shared>>,
}

/// What the work shares with the writer that polls it.
pub(super) struct Shared {
    /// What is left of the present slice.
    pub budget: Budget,
    pub fraction_done: f64,
    /// A frame that has yet to be written, and the hundredths of a second for which it is shown.
    pub frame: Option<(Image, u16)>,
    pub spare: Image,
}

pub(super) fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().expect("no thread has panicked")
}

impl SlicedRun {
    pub fn new_world(&self) -> Result<World, WorldError> {
        World::new(self.start.clone(), self.options)
    }

    pub fn rewind(&self, world: &mut World) -> Result<(), WorldError> {
        world.rewind(self.start.pattern.clone(), self.start.generation.clone())
    }

    /// Calls `advance` until it has reached its end. The writer has a turn before each call.
    pub async fn drive(
        &self,
        mut advance: impl FnMut(&mut Budget) -> Result<Progress, WorldError>,
    ) -> Result<(), WorldError> {
        loop {
            let mut has_paused = false;
            poll_fn(
                |_| if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending },
            )
            .await;
            let budget = &mut lock(&self.shared).budget;
            match advance(budget)? {
                Progress::Reached => return Ok(()),
                Progress::BudgetSpent => budget.spend(budget.left()),
            }
        }
    }

    /// Takes a world to so many steps after the start, and counts the nanoseconds that looking at it will `cost`.
    pub async fn go_to(&self, world: &mut World, steps: &BigUint, cost: u64) -> Result<(), WorldError> {
        let target = &self.start.generation + steps;
        self.drive(|budget| world.advance_within(&target, budget)).await?;
        lock(&self.shared).budget.spend(cost);
        Ok(())
    }

    /// The area in the first frame's view that holds what `area_of` gives for the world in each frame of a plan.
    pub async fn extent(
        &self,
        world: &mut World,
        plan: &Plan,
        cost: u64,
        area_of: impl Fn(&World, u64) -> Option<Rect>,
    ) -> Result<Option<Rect>, WorldError> {
        let mut extent = None::<Rect>;
        for frame in 0..=plan.last {
            let steps = plan.steps_to(frame);
            self.go_to(world, &steps, cost).await?;
            let seen = area_of(world, frame).map(|area| plan.seen_from_start(area, &steps));
            extent = extent.into_iter().chain(seen).reduce(|all, more| all.union(&more));
        }
        Ok(extent)
    }
}
