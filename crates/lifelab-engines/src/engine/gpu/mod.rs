//! The engine that keeps a grid on a GPU.
//!
//! A GPU can fail at any moment, and lose its cells. So the last state that was written to it or read from it stays
//! in main memory, and the dense engine can work out the present state from that.

mod check;

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

use lifelab_kernel::{Program, heap::External};
use lifelab_model::{
    Budget, Pattern, Point,
    pattern::{Combine, Placed},
    space::Topology,
};

use super::{
    Cost, Counted, Dense, EngineKind, Factory, Failure, Setup, Started, Status, Tally, WorldError,
    dense::DenseFactory,
    flat::{FlatEngine, Visitor, scan_blocks},
    setup::plain_size,
};
use crate::{
    canvas::View,
    runtime::{
        gpu::{Gpu, GpuError, GpuGrid, GridRequest},
        memory::Quota,
    },
};

pub struct GpuFactory;

impl Factory for GpuFactory {
    /// It is a guess for a typical GPU, since asking would load the driver.
    fn cost(&self, setup: &Setup) -> Result<Cost, &'static str> {
        let dense = request(setup).and_then(|_| DenseFactory.cost(setup))?;
        Ok(Cost { nanoseconds: dense.nanoseconds / 64.0 + 2000.0, ..dense })
    }

    fn start(&self, setup: &Arc<Setup>, pattern: Pattern, memory: Quota) -> Started {
        let ((gpu, request), origin) = (request(setup).expect("it has a cost"), setup.space.corner());
        // There must be room for the saved cells, and for the dense engine in case the GPU is lost.
        let buffer_bytes = gpu.main_memory(&request).map_err(WorldError::Gpu)?;
        let (grid_bytes, bytes) = Dense::bytes(setup, request.size);
        let bytes = bytes.saturating_add(buffer_bytes);
        memory.check(bytes, grid_bytes.saturating_add(buffer_bytes))?;

        setup.gpu_check.get_or_init(|| check::check(gpu, request, setup)).clone().map_err(WorldError::Gpu)?;
        let (mut grid, mut buffers) = (gpu.grid(&request).map_err(WorldError::Gpu)?, External::default());
        buffers.resize(buffer_bytes);
        grid.write(&pattern.blocks(&origin)?).map_err(WorldError::Gpu)?;
        let saved = Saved { pattern, ..Saved::default() };
        GpuEngine { setup: setup.clone(), grid, _buffers: buffers, bytes, saved, loss: OnceLock::new() }
            .at(origin)
    }

    fn fallback(&self) -> Option<EngineKind> {
        Some(EngineKind::Dense)
    }
}

/// The GPU and the grid to ask it for, or why this engine does not suit.
fn request(setup: &Setup) -> Result<(&'static dyn Gpu, GridRequest<'_>), &'static str> {
    let gpu = setup.options.gpu.ok_or("is not part of this build")?;
    let size =
        plain_size(&setup.space).ok_or("needs a finite grid that is a plain torus or has dead edges")?;
    let Program::Bits(program) = &setup.program else {
        return Err("cannot run wide neighbourhoods, or rule files of more than two states");
    };
    let wraps = setup.space.topology() == Topology::Torus;
    Ok((gpu, GridRequest { program, size, tuned_for: size, wraps }))
}

struct GpuEngine {
    setup: Arc<Setup>,
    grid: Box<dyn GpuGrid>,
    /// Counts the main memory that `grid` takes.
    _buffers: External,
    bytes: u64,
    saved: Saved,
    /// Why the GPU was lost.
    loss: OnceLock<GpuError>,
}

/// The cells of `age` generations ago, in main memory.
#[derive(Default)]
struct Saved {
    pattern: Pattern,
    /// Whether that generation was odd.
    is_odd: bool,
    age: u64,
    /// Whether they have been edited since the GPU was last written.
    is_edited: bool,
    /// The present cells, if they have been asked for since the GPU was lost.
    replayed: OnceLock<Vec<Placed>>,
}

impl GpuEngine {
    /// Saving the cells takes as long as some thousands of generations, on a grid of any size.
    const GENERATIONS_BETWEEN_SAVES: u64 = 1 << 17;

    /// `None` if the GPU does not have the present cells.
    fn ask<T>(&self, question: impl FnOnce(&dyn GpuGrid) -> Result<T, GpuError>) -> Option<T> {
        if self.saved.is_edited || self.loss.get().is_some() {
            return None;
        }
        question(&*self.grid).map_err(|error| self.loss.set(error)).ok()
    }

    /// The present blocks in some rows of blocks, and perhaps in others.
    fn blocks(&self, rows: Range<u64>) -> Vec<Placed> {
        if self.saved.age == 0 {
            return self.saved_blocks();
        }
        let replay = || {
            let mut dense = Dense::new(&self.setup, &self.saved_blocks());
            dense.step(self.saved.age, self.saved.is_odd.into());
            dense.blocks()
        };
        self.ask(|grid| grid.read(rows)).unwrap_or_else(|| self.saved.replayed.get_or_init(replay).clone())
    }

    fn saved_blocks(&self) -> Vec<Placed> {
        self.saved.pattern.blocks(&self.setup.space.corner()).expect("the cells lie on the grid")
    }

    fn upload_edits(&mut self) {
        if std::mem::take(&mut self.saved.is_edited) && self.loss.get().is_none() {
            self.loss = self.grid.write(&self.saved_blocks()).err().map(OnceLock::from).unwrap_or_default();
        }
    }

    fn step(&mut self, generations: u64, odd: bool, nanoseconds: u64) -> Result<u64, GpuError> {
        self.upload_edits();
        self.loss.get().cloned().map_or(Ok(()), Err)?;
        if self.saved.age >= Self::GENERATIONS_BETWEEN_SAVES {
            let pattern = Pattern::from_blocks(&self.setup.space.corner(), self.grid.read(ALL_ROWS)?);
            self.saved = Saved { pattern, ..Saved::default() };
        }
        if self.saved.age == 0 {
            self.saved.is_odd = odd;
        }
        self.grid.advance(generations.min(Self::GENERATIONS_BETWEEN_SAVES), odd, nanoseconds)
    }
}

const ALL_ROWS: Range<u64> = 0..u64::MAX;

impl FlatEngine for GpuEngine {
    fn advance(&mut self, generations: u64, from: u64, budget: &mut Budget) -> Result<u64, Failure> {
        let odd = from % 2 == 1;
        let taken = self.step(generations, odd, budget.left()).map_err(|error| Failure::Lost {
            error: WorldError::Gpu(self.loss.get_or_init(|| error).clone()),
            saved: self.saved.pattern.clone().into(),
            age: self.saved.age,
        })?;
        self.saved.age += taken;
        budget.spend(taken.saturating_mul(self.grid.nanoseconds()));
        Ok(taken)
    }

    fn scan(&self, visit: Visitor<'_>) {
        scan_blocks(&self.blocks(ALL_ROWS), visit);
    }

    fn pattern(&self, origin: &Point) -> Pattern {
        match self.saved.age {
            0 => self.saved.pattern.clone(),
            _ => Pattern::from_blocks(origin, self.blocks(ALL_ROWS)),
        }
    }

    fn count(&self, origin: &Point, counted: &Counted) -> Tally {
        let on_gpu = match counted {
            Counted::Empty(_) => None,
            _ => self.ask(|grid| grid.statistics(matches!(counted, Counted::OddStates))),
        };
        on_gpu.map_or_else(|| Tally::by_scan(self, origin, counted), |counts| Tally::new(counts, origin))
    }

    fn status(&self) -> Status {
        let measured_nanoseconds = Some(self.grid.nanoseconds());
        Status { measured_nanoseconds, fixed_bytes: self.bytes, ..Status::default() }
    }

    fn draw(&self, view: &mut View<'_>) {
        let Range { start, end } = view.down.visible();
        let blocks = self.blocks(start.max(0) as u64 / 64..end.max(0) as u64 / 64 + 1);
        scan_blocks(&blocks, &mut |x, y, planes| view.plot(x, y, planes));
    }

    fn set(&mut self, x: i64, y: i64, state: u8) {
        let origin = self.setup.space.corner();
        let cell = |state| Pattern::from_states(&origin.offset(x, y), 1, &[state]);
        let pattern = self.pattern(&origin).combined(&cell(1), Combine::Without);
        let pattern = pattern.combined(&cell(state), Combine::Or);
        self.saved = Saved { pattern, is_edited: true, ..Saved::default() };
    }

    /// It means nothing once the GPU is lost, which the next step will show.
    fn fingerprint(&mut self) -> u64 {
        self.upload_edits();
        self.ask(|grid| grid.statistics(false)).map_or(0, |statistics| statistics.fingerprint)
    }
}
