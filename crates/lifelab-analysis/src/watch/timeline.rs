//! A world that can be sent to any generation since its start, by replay from a checkpoint.

use lifelab_engines::{Options, World, WorldError};
use lifelab_model::{Budget, Pattern, Progress, Snapshot};
use num_bigint::BigUint;

/// Generations count from the start.
pub struct Timeline {
    pub world: World,
    start: BigUint,
    now: u64,
    /// In order of generation. The first is never dropped, since any other may come too late.
    checkpoints: Vec<(u64, Pattern)>,
}

impl Timeline {
    /// From this many blocks, as on a full grid of 8192², memory matters more than replays.
    const LARGE: u64 = 1 << 14;

    pub fn new(start: Snapshot, options: Options) -> Result<Self, WorldError> {
        let (generation, checkpoints) = (start.generation.clone(), vec![(0, start.pattern.clone())]);
        Ok(Self { world: World::with_checkpoints(start, options)?, start: generation, now: 0, checkpoints })
    }

    pub fn now(&self) -> u64 {
        self.now
    }

    /// The earliest generation that can be reached.
    pub fn first(&self) -> u64 {
        self.checkpoints[0].0
    }

    /// The state at that generation.
    pub fn earliest(&self) -> Snapshot {
        let (pattern, generation) = (self.checkpoints[0].1.clone(), self.absolute(self.first()));
        Snapshot { pattern, rule: self.world.rule().clone(), space: *self.world.space(), generation }
    }

    pub fn absolute(&self, generation: u64) -> BigUint {
        &self.start + generation
    }

    pub fn seek(&mut self, generation: u64, budget: &mut Budget) -> Result<Progress, WorldError> {
        if generation < self.now {
            self.checkpoints.retain(|(taken, _)| *taken <= generation);
            if !self.world.go_back(self.now - generation) {
                let (taken, pattern) = self.latest().clone();
                self.world.rewind(pattern, self.absolute(taken))?;
            }
        }
        let progress = self.world.advance_within(&self.absolute(generation), budget);
        self.now = u64::try_from(self.world.generation() - &self.start).unwrap_or(generation);
        progress
    }

    /// Goes straight to a later generation whose cells are known.
    pub fn leap(&mut self, generation: u64, pattern: Pattern) -> Result<(), WorldError> {
        self.world.rewind(pattern, self.absolute(generation)).map(|()| self.now = generation)
    }

    pub fn latest(&self) -> &(u64, Pattern) {
        &self.checkpoints[self.checkpoints.len() - 1]
    }

    /// A checkpoint costs about a hundred generations, and a replay costs the distance between two.
    pub fn checkpoint_if_due(&mut self) {
        if self.now - self.latest().0 >= (self.now / 16).max(4096) {
            self.checkpoint();
        }
    }

    pub fn checkpoint(&mut self) {
        if self.latest().0 == self.now {
            return;
        }
        let most = if self.is_large() { 2 } else { 4 };
        while self.checkpoints.len() >= most {
            self.checkpoints.remove(1);
        }
        self.checkpoints.push((self.now, self.world.pattern()));
    }

    /// Frees the memory of all but the latest checkpoint, if it is much.
    pub fn forget_the_past(&mut self) {
        if self.is_large() {
            self.checkpoints.drain(..self.checkpoints.len() - 1);
        }
    }

    fn is_large(&self) -> bool {
        self.latest().1.block_count() >= Self::LARGE
    }
}
