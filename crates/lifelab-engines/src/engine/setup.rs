//! What stays the same throughout a world's life, whichever engine runs it.

use std::sync::{Arc, OnceLock};

use lifelab_kernel::{Draws, Isa, Program};
use lifelab_model::{Lattice, Pattern, Point, Rule, Space, space::Topology};
use num_bigint::BigInt;

use super::EngineKind;
use crate::runtime::{
    Threads,
    cluster::Cluster,
    gpu::{Gpu, GpuError},
    memory::Quota,
};

/// How a world may use the machine. None of this changes its cells.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The engine to use; `None` lets the world choose.
    pub engine: Option<EngineKind>,
    /// The most threads to use; `None` allows one for each core.
    pub threads: Option<usize>,
    /// The most bytes that the cells may take; `None` sets no cap. [`crate::memory`] can limit all worlds together.
    pub memory: Option<u64>,
    /// The instruction set to use; `None` takes the fastest.
    pub isa: Option<Isa>,
    /// The ranks that this process leads. They share censuses, batches, searches of rules, and grids for which
    /// `engine` names the dense one.
    pub cluster: Option<&'static Cluster>,
    /// The GPU to use, such as `&lifelab_gpu::SYSTEM`; `None` keeps to the processor.
    pub gpu: Option<&'static dyn Gpu>,
}

impl Options {
    /// Runs `job` in the pool of [`Self::threads`] threads that worlds use, so that its parallel iterators share it.
    pub fn install<T: Send>(&self, job: impl FnOnce() -> T + Send) -> T {
        Threads::install(self.threads, job)
    }
}

pub(crate) struct Setup {
    pub rule: Rule,
    /// The grid that an engine steps, which leaves out any border of the whole space.
    pub space: Space,
    pub whole_space: Space,
    /// What chance does, counted from the corner of `space`.
    pub draws: Option<Draws>,
    pub program: Program,
    pub options: Options,
    pub isa: Isa,
    /// The thread pool and the account of memory behind these two belong to the process.
    pub threads: Threads,
    pub memory: Quota,
    /// Whether the GPU gave the processor's cells on a test grid, once that has been tried.
    pub gpu_check: OnceLock<Result<(), GpuError>>,
}

impl Setup {
    /// The engine gets one of so many equal `shares` of the cap on memory.
    pub fn new(rule: Rule, space: Space, options: Options, shares: u64) -> Arc<Self> {
        let (rule, whole_space, space) = (rule.on(&space), space, space.interior());
        let (program, isa) = (rule.program(), options.isa.unwrap_or_else(Isa::best));
        let (threads, memory) = (Threads::new(options.threads), Quota::new(options.memory, shares));
        let (draws, gpu_check) = (rule.draws(&space), OnceLock::new());
        Arc::new(Self { rule, space, whole_space, draws, program, options, isa, threads, memory, gpu_check })
    }

    /// The setup of a finite part of an infinite grid, whose top-left cell is `corner`.
    pub fn window(&self, space: Space, corner: &Point) -> Arc<Self> {
        let (rule, program, draws) = (self.rule.clone(), self.program.clone(), self.draws_from(corner));
        let (threads, gpu_check) = (Threads::new(self.options.threads), OnceLock::new());
        Arc::new(Self { rule, space, whole_space: space, draws, program, threads, gpu_check, ..*self })
    }

    /// What chance does, counted from another cell.
    pub fn draws_from(&self, origin: &Point) -> Option<Draws> {
        let corner = self.space.corner();
        let wrapped =
            |at: BigInt| u64::try_from(at & BigInt::from(u64::MAX)).unwrap_or_default().cast_signed();
        Some(Draws { origin: [&origin.x - corner.x, &origin.y - corner.y].map(wrapped), ..self.draws? })
    }

    /// The size of the grid, for an engine that needs one.
    pub fn size(&self) -> Result<(u64, u64), &'static str> {
        self.space.size().ok_or("needs a grid with a finite width and height")
    }

    /// The grid's corner. Along an infinite side it is the start of the pattern's first blocks, so that a
    /// pattern runs however far from zero it lies.
    pub fn origin(&self, pattern: &Pattern) -> Point {
        let (grid, tree) = (self.space.corner(), pattern.tree().0);
        let Some(bounds) = pattern.bounding_box() else { return grid };
        let start = |first: &BigInt, tree: &BigInt| tree + ((first - tree) >> 6 << 6);
        let origin = Point {
            x: if self.space.width().is_none() { start(&bounds.corner.x, &tree.x) } else { grid.x.clone() },
            y: if self.space.height().is_none() { start(&bounds.corner.y, &tree.y) } else { grid.y.clone() },
        };
        let is_turned_over = self.rule.lattice() == Lattice::Triangular && origin.is_odd() != grid.is_odd();
        match (is_turned_over, self.space.width()) {
            (false, _) => origin,
            (true, None) => origin.offset(-1, 0),
            (true, Some(_)) => origin.offset(0, -1),
        }
    }
}

/// The size of a grid that can be cut into bands of rows, because each row joins only the rows next to it.
pub fn plain_size(space: &Space) -> Option<(u64, u64)> {
    space.size().filter(|_| matches!(space.topology(), Topology::Torus | Topology::Dead))
}
