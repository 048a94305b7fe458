//! Bounds on the time and memory that taking a world apart may use.

use std::sync::OnceLock;

use lifelab_engines::{
    World,
    memory::{self, OutOfMemory},
};
use lifelab_model::Monitor;

/// What the caller allows, whatever the size of the job.
pub struct Limits<'a> {
    memory: Option<u64>,
    pub monitor: &'a dyn Monitor,
    shortage: OnceLock<OutOfMemory>,
}

pub static NO_LIMITS: Limits = Limits { memory: None, monitor: &(), shortage: OnceLock::new() };

impl<'a> Limits<'a> {
    /// Bytes for a cell of the first generation, as measured where every cell is an object.
    const CELL_BYTES: u64 = 1 << 10;
    /// Bytes for a cell of each further generation, in all the copies that are held at once.
    const LATER_CELL_BYTES: u64 = 8;
    /// Work that takes no more than this is never refused, since the program itself takes more.
    const FREE_BYTES: u64 = 2 << 20;

    pub fn of(world: &World, monitor: &'a dyn Monitor) -> Self {
        Self { memory: world.options().memory, monitor, shortage: OnceLock::new() }
    }

    pub fn is_cancelled(&self) -> bool {
        self.monitor.is_cancelled()
    }

    /// `None` if the cap on memory leaves no room to take so many cells apart.
    pub fn make_room(&self, population: u64) -> Option<()> {
        self.reserve(population.saturating_mul(Self::CELL_BYTES))
    }

    fn reserve(&self, bytes: u64) -> Option<()> {
        if bytes <= Self::FREE_BYTES || self.memory.is_none() {
            return Some(());
        }
        memory::reserve_within(bytes, self.memory).map_err(|error| self.shortage.set(error)).ok()
    }

    /// Why memory has been refused, if it has. A search that was cut short for that proves nothing.
    pub fn shortage(&self) -> Option<OutOfMemory> {
        self.shortage.get().copied()
    }

    pub fn work(&self, units: u64) -> Work<'_> {
        Work { left: units, limits: self }
    }
}

/// What is left of a bound on work. One unit is a cell followed for a generation.
pub struct Work<'a> {
    left: u64,
    limits: &'a Limits<'a>,
}

impl Work<'_> {
    /// What it costs to take a generation at all.
    pub const STEP: usize = 16;

    pub fn new(units: u64) -> Self {
        NO_LIMITS.work(units)
    }

    /// Work with the same limits on memory and time, for what has been paid for already.
    pub fn prepaid(&self) -> Self {
        Self { left: u64::MAX, limits: self.limits }
    }

    pub fn affords(&self, units: usize) -> bool {
        units as u64 <= self.left
    }

    /// `None` once more has been asked for than there is, or the caller has asked to stop.
    pub fn spend(&mut self, units: usize) -> Option<()> {
        let left = self.left.checked_sub(units as u64).filter(|_| !self.limits.is_cancelled());
        self.left = left.unwrap_or(0);
        left.map(drop)
    }

    /// `None` if there is no room to keep this many cells of consecutive generations.
    pub fn hold(&self, cells: usize) -> Option<()> {
        self.limits.reserve((cells as u64).saturating_mul(Limits::LATER_CELL_BYTES))
    }
}
