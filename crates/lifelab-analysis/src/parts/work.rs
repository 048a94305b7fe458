//! Bounds on the time and memory that taking a world apart may use.

use lifelab_engines::{World, WorldError, memory};
use lifelab_model::Monitor;

/// What the caller allows, whatever the size of the job.
#[derive(Clone, Copy)]
pub struct Limits<'a> {
    memory: Option<u64>,
    monitor: &'a dyn Monitor,
}

impl<'a> Limits<'a> {
    pub const NONE: Self = Self { memory: None, monitor: &() };

    /// Bytes for a cell of the first generation, as measured where every cell is an object.
    const CELL_BYTES: u64 = 1 << 10;
    /// Bytes for a cell of each further generation, in all the copies that are held at once.
    const LATER_CELL_BYTES: u64 = 8;
    /// So many cells of each kind take little more than the program does.
    const FREE_CELLS: u64 = 1 << 14;
    const FREE_LATER_CELLS: u64 = 1 << 19;

    pub fn of(world: &World, monitor: &'a dyn Monitor) -> Self {
        Self { memory: world.options().memory, monitor }
    }

    pub fn is_cancelled(&self) -> bool {
        self.monitor.is_cancelled()
    }

    /// Refuses to take so many cells apart, if that would not keep to the cap on memory.
    pub fn check_room(&self, population: u64) -> Result<(), WorldError> {
        self.check(population, Self::FREE_CELLS, Self::CELL_BYTES)
    }

    /// The same, for keeping this many cells of consecutive generations.
    pub fn check_room_over_time(&self, cells: u64) -> Result<(), WorldError> {
        self.check(cells, Self::FREE_LATER_CELLS, Self::LATER_CELL_BYTES)
    }

    fn check(&self, cells: u64, free: u64, bytes: u64) -> Result<(), WorldError> {
        if cells <= free || self.memory.is_none() {
            return Ok(());
        }
        Ok(memory::reserve_within(cells.saturating_mul(bytes), self.memory)?)
    }

    pub fn work(self, units: u64) -> Work<'a> {
        Work { left: units, limits: self, shortage: None }
    }
}

/// What is left of a bound on work. One unit is a cell followed for a generation.
#[derive(Clone)]
pub struct Work<'a> {
    left: u64,
    limits: Limits<'a>,
    /// Set if the cap on memory, and not the bound, ended the work.
    pub shortage: Option<WorldError>,
}

impl Work<'_> {
    /// What it costs to take a generation at all.
    pub const STEP: usize = 16;

    pub fn new(units: u64) -> Self {
        Limits::NONE.work(units)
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
    pub fn hold(&mut self, cells: usize) -> Option<()> {
        self.limits.check_room_over_time(cells as u64).map_err(|error| self.shortage = Some(error)).ok()
    }
}
