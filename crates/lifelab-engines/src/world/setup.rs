//! What each engine can run, and starting one.

use std::sync::{Arc, OnceLock};

use lifelab_kernel::{Isa, Program};
use lifelab_model::{
    Lattice, Pattern, Point, Rect, Rule, Space,
    pattern::{Fill, Placed},
    space::Topology,
};
use num_bigint::BigInt;

use super::{Options, WorldError, running::Running};
use crate::{
    EngineKind,
    cluster::{Cells, Cluster, Spread},
    engine::{Card, Dense, FlatEngine, HashLife, Method, OutOfMemory, Reference, Setting, Tiles, Workers},
    gpu::{CardError, Gpu, GridRequest},
};

/// All that stays the same throughout a world's life.
pub(super) struct Setup {
    pub rule: Rule,
    pub space: Space,
    pub options: Options,
    /// The engine has one of this many equal shares of the cap on memory.
    pub shares: u64,
    program: Program,
    workers: Arc<Workers>,
    /// Whether the card gave the processor's cells on a test grid, once that has been tried.
    card_check: OnceLock<Result<(), CardError>>,
}

impl Setup {
    pub fn new(rule: Rule, space: Space, options: Options) -> Self {
        Self {
            program: rule.program(),
            workers: Arc::new(Workers::new(options.threads)),
            rule,
            space,
            options,
            shares: 1,
            card_check: OnceLock::new(),
        }
    }

    fn cap(&self) -> u64 {
        self.options.memory.unwrap_or(u64::MAX).min(isize::MAX as u64)
    }

    fn memory(&self) -> u64 {
        self.cap() / self.shares
    }

    pub fn memory_error(&self, OutOfMemory(needed): OutOfMemory) -> WorldError {
        WorldError::Memory { needed: needed.saturating_mul(self.shares), limit: self.cap() }
    }

    fn reserve(&self, bytes: u64) -> Result<(), WorldError> {
        if bytes > self.memory() { Err(self.memory_error(OutOfMemory(bytes))) } else { Ok(()) }
    }

    fn isa(&self) -> Isa {
        self.options.isa.unwrap_or_else(Isa::best)
    }

    /// The number of blocks in the grid, if it is finite.
    pub fn grid_blocks(&self) -> Option<u64> {
        self.space.size().map(|(width, height)| width.div_ceil(64).saturating_mul(height.div_ceil(64)))
    }

    /// Roughly how long the dense engine would take over a generation.
    pub fn dense_nanoseconds(&self) -> u64 {
        self.space.size().map_or(u64::MAX, |size| Dense::nanoseconds(&self.program, self.isa(), size))
    }

    /// Roughly how long the tile engine takes over a generation of a block that is awake.
    pub fn block_nanoseconds(&self) -> f64 {
        (64 * 64 * self.program.cost(self.isa()) / 1000).max(20) as f64
    }

    /// Whether an engine suits the rule and the space, and for the dense one whether the grid fits.
    pub fn can_run(&self, kind: EngineKind) -> bool {
        match kind {
            EngineKind::Dense => self
                .space
                .size()
                .is_some_and(|size| Dense::bytes_needed(&self.program, size) <= self.memory()),
            EngineKind::Gpu => self.card_request().is_ok() && self.can_run(EngineKind::Dense),
            EngineKind::HashLife => {
                self.space == Space::PLANE && self.program.leaf_kernel(self.isa()).is_some()
            }
            EngineKind::Tiles | EngineKind::Reference => true,
            EngineKind::Loop | EngineKind::Shifted | EngineKind::Matrix | EngineKind::Sparse => {
                Method::new(kind, &self.rule, self.space).is_ok()
            }
        }
    }

    /// Whether the tile engine can hold a pattern of this many blocks in this box, with room to grow.
    pub fn tiles_fit(&self, blocks: u64, bounds: Option<Rect>) -> bool {
        let is_narrow = bounds.is_none_or(|bounds| bounds.width.bits().max(bounds.height.bits()) <= 60);
        is_narrow && blocks.saturating_mul(6000 * self.program.planes() as u64) <= self.memory()
    }

    /// Whether the cap leaves room for more copies of the cells than an engine provides for.
    pub fn has_room_to_spare(&self, running: &Running) -> bool {
        let needed = self.space.size().map_or(0, |size| Dense::bytes_needed(&self.program, size));
        let on_card = running.card().map_or(0, Card::main_memory);
        !matches!(running.kind(), EngineKind::Dense | EngineKind::Gpu)
            || needed.saturating_mul(2).saturating_add(on_card) <= self.cap()
    }

    /// The bytes of main memory that the card's buffers would take, if the cap has room for them. It must also
    /// have room for the saved cells, and for the dense engine if the card is lost.
    pub fn reserve_for_card(&self) -> Result<u64, WorldError> {
        let unsuitable = |reason| WorldError::UnsuitableEngine { engine: EngineKind::Gpu, reason };
        let (gpu, request) = self.card_request().map_err(unsuitable)?;
        let buffers = gpu.main_memory(&request).map_err(WorldError::Gpu)?;
        self.reserve(Dense::bytes_needed(&self.program, request.size).saturating_add(buffers))?;
        Ok(buffers)
    }

    pub fn start(&self, kind: EngineKind, pattern: Pattern) -> Result<Running, WorldError> {
        self.launch(kind, pattern, false)
    }

    /// Moves a world to another engine, unless that cannot start.
    pub fn change(&self, running: &mut Running, kind: EngineKind) {
        let pattern = running.pattern();
        self.replace(running, kind, pattern);
    }

    /// Puts cells like those that are running on an engine. If it cannot start, says why, and they go on
    /// the old kind, or on the dense engine in place of a card.
    pub fn replace(&self, running: &mut Running, kind: EngineKind, pattern: Pattern) -> Option<WorldError> {
        let old_kind = if running.kind() == EngineKind::Gpu { EngineKind::Dense } else { running.kind() };
        self.vacate(running);
        let mut refusal = None;
        let started = self.start(kind, pattern.clone()).or_else(|error| {
            refusal = Some(error);
            self.launch(old_kind, pattern, true)
        });
        *running = started.expect("an engine can hold the cells that it has just held");
        refusal
    }

    /// Drops an engine, so that a grid which fills the memory is not there twice when the next starts.
    pub fn vacate(&self, running: &mut Running) {
        *running = self.start(EngineKind::Reference, Pattern::default()).expect("no cells need no memory");
    }

    /// The card and the grid to ask it for, or why the gpu engine does not suit.
    fn card_request(&self) -> Result<(&'static dyn Gpu, GridRequest<'_>), &'static str> {
        let gpu = self.options.gpu.ok_or("is not part of this build")?;
        let topology = self.space.topology();
        let size = self.space.size().filter(|_| matches!(topology, Topology::Torus | Topology::Dead));
        let size = size.ok_or("needs a finite grid that is a plain torus or has dead edges")?;
        let Program::Bits(program) = &self.program else {
            return Err("cannot run wide neighbourhoods, or rule files of more than two states");
        };
        Ok((gpu, GridRequest { program, size, tuned_for: size, wraps: topology == Topology::Torus }))
    }

    /// How many threads share the generations of a finite grid.
    pub fn grid_threads(&self) -> usize {
        self.workers.count_for(self.dense_nanoseconds().saturating_mul(32))
    }

    pub fn fill_in_bands(&self, fill: Fill) -> Result<Running, WorldError> {
        self.space.size().map_or(Ok(()), |size| fill.check(size))?;
        self.spread(Cells::Random(fill))
    }

    /// The cluster and how many of its ranks share the grid, if they do.
    fn bands(&self) -> Option<(&'static Cluster, usize)> {
        let cluster = self.options.cluster.filter(|_| self.options.engine == Some(EngineKind::Dense))?;
        Some((cluster, cluster.bands(&self.rule, &self.space).ok()?))
    }

    fn spread(&self, cells: Cells) -> Result<Running, WorldError> {
        let (kind, origin) = (EngineKind::Dense, self.space.corner());
        let (cluster, bands) = self.bands().ok_or(WorldError::UnsuitableEngine {
            engine: kind,
            reason: "cannot spread this grid over a cluster",
        })?;
        let engine = Box::new(Spread::new(cluster, bands, (&self.rule, self.space), cells, self.options)?);
        Ok(Running::Flat { kind, engine, origin })
    }

    fn launch(&self, kind: EngineKind, pattern: Pattern, is_resuming: bool) -> Result<Running, WorldError> {
        let (program, space, isa, memory) = (&self.program, self.space, self.isa(), self.memory());

        let new_setting = || Setting {
            program,
            lattice: self.rule.lattice(),
            alternates: self.rule.time_period() > 1,
            space,
            isa,
            memory,
            workers: self.workers.clone(),
        };
        let setting = new_setting();
        let unsuitable = |reason| WorldError::UnsuitableEngine { engine: kind, reason };
        let origin = self.origin(&pattern);
        let engine: Box<dyn FlatEngine> = match kind {
            EngineKind::Reference => {
                self.reserve(
                    u64::try_from(pattern.population() * Reference::CELL_BYTES).unwrap_or(u64::MAX),
                )?;
                Box::new(Reference::new(self.rule.clone(), space, pattern.cells(&origin)?, memory))
            }
            EngineKind::Loop | EngineKind::Shifted | EngineKind::Matrix | EngineKind::Sparse => {
                let method = Method::new(kind, &self.rule, space)?;
                self.reserve(method.bytes_needed(&pattern))?;
                method.start(&pattern, &origin, memory)?
            }
            EngineKind::Dense if self.bands().is_some() => {
                self.reserve(pattern.block_count().saturating_mul(size_of::<Placed>() as u64))?;
                return self.spread(Cells::Blocks(pattern.blocks(&origin)?));
            }
            EngineKind::Dense => {
                let size = space.size().ok_or(unsuitable("needs a grid with a finite width and height"))?;
                self.reserve(Dense::bytes_needed(program, size))?;
                Box::new(Dense::new(setting, &pattern.blocks(&origin)?))
            }
            EngineKind::Gpu => {
                let (gpu, request) = self.card_request().map_err(unsuitable)?;
                let buffers = self.reserve_for_card()?;
                let check = || Card::check(gpu, request, self.rule.states(), new_setting());
                self.card_check.get_or_init(check).clone().map_err(WorldError::Gpu)?;
                let grid = gpu.grid(&request).map_err(WorldError::Gpu)?;
                Box::new(
                    Card::new(setting, grid, buffers, pattern.blocks(&origin)?).map_err(WorldError::Gpu)?,
                )
            }
            EngineKind::Tiles => {
                self.reserve(if is_resuming { 0 } else { pattern.block_count().saturating_mul(1024) })?;
                let blocks = pattern.blocks(&origin)?;
                drop(pattern);
                Box::new(Tiles::new(setting, blocks, is_resuming).map_err(|error| self.memory_error(error))?)
            }
            EngineKind::HashLife if space != Space::PLANE => {
                return Err(unsuitable("runs on the infinite plane only"));
            }
            EngineKind::HashLife => {
                let kernel =
                    program.leaf_kernel(isa).ok_or(unsuitable("cannot run a rule that reaches this far"))?;
                let engine =
                    HashLife::new(setting, kernel, &pattern).map_err(|error| self.memory_error(error))?;
                return Ok(Running::Tree(engine.into()));
            }
        };
        Ok(Running::Flat { kind, engine, origin })
    }

    /// The grid's corner. Along an infinite side it is the start of the pattern's first blocks, so that a
    /// pattern runs however far from zero it lies.
    fn origin(&self, pattern: &Pattern) -> Point {
        let (grid, tree) = (self.space.corner(), pattern.tree().0);
        let Some(bounds) = pattern.bounding_box() else { return grid };
        let start = |first: &BigInt, tree: &BigInt| tree + ((first - tree) >> 6 << 6);
        let origin = Point {
            x: if self.space.width().is_none() { start(&bounds.corner.x, &tree.x) } else { grid.x.clone() },
            y: if self.space.height().is_none() { start(&bounds.corner.y, &tree.y) } else { grid.y.clone() },
        };
        match (
            self.rule.lattice() == Lattice::Triangular && origin.is_odd() != grid.is_odd(),
            self.space.width(),
        ) {
            (false, _) => origin,
            (true, None) => origin.offset(-1, 0),
            (true, Some(_)) => origin.offset(0, -1),
        }
    }
}
