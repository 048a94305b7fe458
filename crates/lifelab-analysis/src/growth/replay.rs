//! Running copies of a world, within its cap on memory and until the caller asks to stop.

use lifelab_engines::{Options, World};
use lifelab_jobs::drive;
use lifelab_model::Snapshot;

use crate::parts::Limits;

const MOST_MEMORY: u64 = 1 << 28;

#[derive(Clone, Copy)]
pub struct Replay<'a> {
    options: Options,
    pub limits: &'a Limits<'a>,
}

impl<'a> Replay<'a> {
    pub fn beside(watched: &World, limits: &'a Limits) -> Self {
        // The world that is watched still has its half of the cap.
        let memory = watched.options().memory.map_or(MOST_MEMORY, |cap| MOST_MEMORY.min(cap / 2));
        Self { options: Options { engine: None, memory: Some(memory), ..watched.options() }, limits }
    }

    pub fn world(&self, start: &Snapshot) -> Option<World> {
        World::new(start.clone(), self.options).ok()
    }

    pub fn step(&self, world: &mut World, generations: u64) -> Option<()> {
        let target = world.generation() + generations;
        drive(self.limits.monitor, |budget| world.advance(&target, budget)).ok()
    }

    pub fn after(&self, start: &Snapshot, generations: u64) -> Option<Snapshot> {
        let mut world = self.world(start)?;
        self.step(&mut world, generations).map(|()| world.snapshot())
    }
}
