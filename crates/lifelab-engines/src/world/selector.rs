//! The engine selector, which chooses a world's first engine and changes it during the run.
//!
//! The dense engine's cost follows from the size of the grid. That of the tile engine or of HashLife can only be found
//! by trying it, so the selector makes trials, which together take a bounded share of the run. Work is counted in the
//! engines' own rough nanoseconds, without a clock. Only a GPU is timed, because GPUs differ so much.

use std::cell::LazyCell;

use lifelab_model::{Pattern, Rect};

use super::runner::Runner;
use crate::{
    engine::{Cost, Counted, EngineKind, Failure, Setup, WorldError},
    runtime::gpu::Gpu,
};

/// Moving one block from an engine to another.
const MOVE_NANOSECONDS: f64 = 1500.0;

const FIRST_REVIEW: f64 = 200_000.0;

/// A run that will be over in this long is not worth a trial of HashLife, and any other is worth this much.
const SHORT_RUN: f64 = 8_000_000.0;

/// The most that HashLife's one long trial may take.
const LONG_TRIAL: f64 = 5e8;

/// The generations for which the tile engine steps everything, before anything can sleep.
const TILES_WARM_UP: f64 = 8.0;

/// Opening a GPU and compiling its shaders.
const GPU_START: f64 = 1e9;

#[derive(Default)]
pub(super) struct Selector {
    /// Whether the engine must stay as it is for now.
    pub is_held: bool,
    /// All the work so far, and the amount at which the next review and the next trial fall due.
    work: f64,
    next_review: f64,
    next_trial: f64,
    /// The work and the generations since the last review.
    recent: (f64, f64),
    generations: f64,
    /// The work that fingerprints of the tiles have taken, which a watch of HashLife does without.
    fingerprints: f64,
    /// The generations taken by the time that a target was last reached. As many again are likely to follow.
    expected: f64,
    /// The generations that the caller has said are likely to follow.
    pub announced: f64,
    /// The number of blocks when they were last counted.
    blocks: f64,
    /// While HashLife runs: what a generation cost the tile engine on that many blocks, and the amounts of
    /// work between which HashLife is on trial.
    tile_rate: f64,
    trial_start: f64,
    trial_end: f64,
    /// On the plane, the most that a generation has cost the tile engine.
    highest_rate: f64,
    has_tried_long: bool,
    /// On a finite grid, the generation from which a trial of the tiles shows what they cost.
    warm_from: f64,
    /// What a generation takes on the GPU, once that has been tried. It is infinite if the GPU is of no use.
    gpu_rate: Option<f64>,
}

impl Selector {
    /// A selector, and the engine to start on.
    pub fn new(setup: &Setup, pattern: &Pattern) -> (Self, EngineKind) {
        let mut selector = Self { next_review: FIRST_REVIEW, ..Self::default() };
        if let Some(kind) = setup.options.engine {
            return (selector, kind);
        }
        if setup.rule.needs_every_cell() {
            return (Self { next_review: f64::INFINITY, ..selector }, EngineKind::Dense);
        }
        let blocks = pattern.block_count();
        selector.blocks = blocks as f64;
        let population = LazyCell::new(|| pattern.population());
        let is_repetitive = || {
            // A thin fill's blocks repeat too, but only because each has a single cell.
            blocks > 4096
                && blocks - blocks / 8 > pattern.distinct_block_count()
                && *population > blocks.saturating_mul(3).into()
        };
        let kind = match grid_blocks(setup) {
            // Nearly all of a very thin fill dies at once, however many blocks it touches.
            Some(grid)
                if can_run(setup, EngineKind::Dense)
                    && (grid <= 64 || (blocks >= grid / 4 && &*population / 16u8 >= grid.into())) =>
            {
                EngineKind::Dense
            }
            _ if can_run(setup, EngineKind::HashLife)
                && (!tiles_fit(setup, blocks, pattern.bounding_box()) || is_repetitive()) =>
            {
                selector.tile_rate = selector.blocks * cost(setup, EngineKind::Tiles).block_nanoseconds;
                selector.trial_end = 4.0 * selector.move_cost();
                selector.next_review = selector.trial_end.min(1e9);
                EngineKind::HashLife
            }
            _ => EngineKind::Tiles,
        };
        (selector, kind)
    }

    pub fn until_review(&self) -> u64 {
        if self.is_held { u64::MAX } else { (self.next_review - self.work) as u64 }
    }

    pub fn record(&mut self, work: u64, generations: f64) {
        self.work += work as f64;
        self.generations += generations;
        self.recent = (self.recent.0 + work as f64, self.recent.1 + generations);
    }

    pub fn record_fingerprint(&mut self, work: u64) {
        self.work += work as f64;
        self.fingerprints += work as f64;
    }

    /// Notes that a target has been reached.
    pub fn reach_target(&mut self) {
        self.expected = self.generations;
    }

    pub fn expects_more(&self) -> bool {
        self.expected > 0.0
    }

    fn move_cost(&self) -> f64 {
        20_000.0 + self.blocks * MOVE_NANOSECONDS
    }

    /// When to look again at a trial of the tiles on a finite grid.
    fn soon(&self) -> f64 {
        self.work + self.move_cost() / 4.0
    }

    /// If a review is due, changes the engine where that is likely to pay over the `remaining` generations.
    pub fn review(&mut self, runner: &mut Runner, remaining: f64) {
        if self.is_held || self.work < self.next_review {
            return;
        }
        let (work, generations) = std::mem::take(&mut self.recent);
        let (rate, horizon) = (work / generations.max(1e-9), remaining + self.expected.max(self.announced));
        self.next_review = self.work * 1.25;
        match (runner.kind, grid_blocks(&runner.setup)) {
            (EngineKind::HashLife, _) => self.review_hashlife(runner, rate, horizon),
            (EngineKind::Tiles, None) => self.review_plane(runner, rate, horizon),
            (EngineKind::Tiles, _) if self.generations - generations < self.warm_from => {
                self.next_review = self.soon();
            }
            (_, Some(blocks)) if blocks >= 8 => {
                self.blocks = blocks as f64;
                self.review_grid(runner, rate, horizon);
            }
            _ => self.next_review = f64::INFINITY,
        }
    }

    fn review_grid(&mut self, runner: &mut Runner, rate: f64, horizon: f64) {
        let setup = &runner.setup.clone();
        let (move_cost, dense_rate) = (self.move_cost(), cost(setup, EngineKind::Dense).nanoseconds);
        if let Some(measured) = runner.engine.status().measured_nanoseconds {
            self.gpu_rate = Some(measured as f64);
            if measured as f64 > dense_rate / grid_threads(setup) {
                return self.leave_gpu(runner);
            }
        } else if self.gpu_pays(setup, rate, horizon) {
            self.gpu_rate = self.change(runner, EngineKind::Gpu).err().map(|_| f64::INFINITY);
            // The first passes are slow, so it is judged a little later.
            (self.next_trial, self.next_review) = (2.0 * self.work, self.work + GPU_START / 4.0);
            return;
        }
        if runner.kind == EngineKind::Tiles {
            if (rate - 1.2 * dense_rate) * horizon > move_cost && can_run(setup, EngineKind::Dense) {
                self.change(runner, EngineKind::Dense).ok();
                // The nearer the tiles came, the sooner a soup that is settling will suit them.
                self.next_trial = (rate / dense_rate / 2.0).clamp(1.25, 3.0) * self.work;
            }
        } else if self.work >= self.next_trial.max(16.0 * move_cost) && rate * horizon > 16.0 * move_cost {
            self.next_trial = 2.0 * self.work;
            self.change(runner, EngineKind::Tiles).ok();
            (self.warm_from, self.next_review) = (self.generations + TILES_WARM_UP, self.soon());
        }
    }

    /// A run may end at any moment, so the driver is not loaded until the run has taken a while already.
    fn gpu_pays(&self, setup: &Setup, rate: f64, horizon: f64) -> bool {
        if self.work < GPU_START / 4.0 || !can_run(setup, EngineKind::Gpu) {
            return false;
        }
        let threads = grid_threads(setup);
        let gpu_rate = self.gpu_rate.unwrap_or(cost(setup, EngineKind::Gpu).nanoseconds);
        self.work / threads >= GPU_START / 4.0
            && (rate / threads - 1.5 * gpu_rate) * horizon > GPU_START + self.move_cost()
            && setup.options.gpu.is_some_and(Gpu::is_real)
    }

    /// Leaves the GPU for good.
    fn leave_gpu(&mut self, runner: &mut Runner) {
        self.gpu_rate = Some(f64::INFINITY);
        self.change(runner, runner.fallback()).ok();
    }

    fn review_plane(&mut self, runner: &mut Runner, rate: f64, horizon: f64) {
        self.highest_rate = self.highest_rate.max(rate);
        let is_steady = rate >= 0.97 * self.highest_rate && self.generations >= 8.0 * TILES_WARM_UP;
        let rate = rate + self.fingerprints / self.generations.max(1.0);
        // A trial takes a quarter of what the tiles still need, but no more than half of what has been spent.
        let usual = (rate * horizon / 4.0).min(self.work / 2.0 + SHORT_RUN);
        // A soup slows down, but what has not done so is likely to need all that time. One trial may then be longer, since
        // HashLife's first jump shows little progress until it is well under way.
        let long =
            if is_steady && !self.has_tried_long { (rate * horizon / 16.0).min(LONG_TRIAL) } else { 0.0 };
        let warm_up = if self.trial_end == 0.0 {
            cost(&runner.setup, EngineKind::HashLife).warm_up_nanoseconds.min(rate * horizon)
        } else {
            0.0
        };
        let allowance = usual.max(long).max(warm_up);
        self.blocks = self.blocks.max(rate / cost(&runner.setup, EngineKind::Tiles).block_nanoseconds);
        if self.work < self.next_trial
            || rate * horizon < SHORT_RUN
            || allowance < 2.0 * self.move_cost()
            || !can_run(&runner.setup, EngineKind::HashLife)
        {
            return;
        }
        self.has_tried_long |= long > usual;
        self.change(runner, EngineKind::HashLife).ok();
        (self.tile_rate, self.trial_end, self.next_review) =
            (rate, self.work + allowance, self.work + warm_up.max(allowance / 3.0));
        (self.trial_start, self.next_trial) = (self.work, 2.0 * self.work);
    }

    fn review_hashlife(&mut self, runner: &mut Runner, rate: f64, horizon: f64) {
        // On a regular pattern, most of a first jump's work comes before it shows any progress.
        let spent = self.work - self.trial_start;
        // A long run may yet end early, and the cache takes memory, so the wait also follows the pattern's size.
        let longest = LONG_TRIAL + 32.0 * self.move_cost() + self.trial_start / 2.0;
        let patience = (self.tile_rate * horizon / 2.0).min(longest) - spent;
        if patience > 0.0 && runner.engine.status().is_warming_up {
            self.next_review = self.work + patience.min(spent);
            return;
        }
        // HashLife starts with an empty cache, so at first it is only dropped if it is far behind.
        let tolerance = if self.work < self.trial_end { 16.0 } else { 1.0 };
        self.next_review = if self.work < self.trial_end { self.trial_end } else { self.work * 1.5 };
        let pays = |tile_rate: f64, blocks: f64| {
            (rate - tolerance * tile_rate) * horizon > blocks * MOVE_NANOSECONDS
        };
        if !pays(self.tile_rate, self.blocks) {
            return;
        }
        let blocks = runner.engine.block_count();
        (self.tile_rate, self.blocks) =
            (self.tile_rate * blocks as f64 / self.blocks.max(1.0), blocks as f64);
        let fits = |bounds| tiles_fit(&runner.setup, blocks, bounds);
        if pays(self.tile_rate, self.blocks)
            && fits(None)
            && fits(runner.engine.count(&Counted::Occupied).bounds)
        {
            self.change(runner, EngineKind::Tiles).ok();
            (self.next_trial, self.next_review) = (2.0 * self.work, self.work + self.move_cost());
        }
    }

    /// After an engine has failed, moves the cells to another that can go on, if there is one.
    pub fn recover(&mut self, runner: &mut Runner, failure: Failure) -> Result<(), Failure> {
        if matches!(failure, Failure::Lost { .. }) {
            self.leave_gpu(runner);
            return Ok(());
        }
        let kind =
            if grid_blocks(&runner.setup).is_some() { EngineKind::Dense } else { EngineKind::HashLife };
        if self.is_held || runner.kind != EngineKind::Tiles || !can_run(&runner.setup, kind) {
            return Err(failure);
        }
        // The tiles did not fit, so there is no going back to them.
        (self.next_trial, self.tile_rate) = (f64::INFINITY, f64::INFINITY);
        self.change(runner, kind).map_err(|_| failure)
    }

    /// After an engine has refused to set a cell, moves to one that can hold cells at any distance, if there is one.
    pub fn widen(runner: &mut Runner, error: WorldError) -> Result<(), WorldError> {
        let may_change =
            runner.setup.options.engine.is_none() && can_run(&runner.setup, EngineKind::HashLife);
        if may_change && runner.kind != EngineKind::HashLife {
            return runner.replace(EngineKind::HashLife, runner.engine.pattern());
        }
        Err(error)
    }

    /// After an error the world goes on as it was.
    fn change(&mut self, runner: &mut Runner, kind: EngineKind) -> Result<(), WorldError> {
        let changed = runner.replace(kind, runner.engine.pattern());
        if runner.kind == EngineKind::HashLife {
            self.blocks = runner.engine.block_count() as f64;
        }
        self.work += self.move_cost();
        changed
    }
}

fn cost(setup: &Setup, kind: EngineKind) -> Cost {
    kind.cost(setup).unwrap_or_default()
}

/// Whether an engine suits the rule and the space, and has the memory for an empty grid.
fn can_run(setup: &Setup, kind: EngineKind) -> bool {
    kind.cost(setup).is_ok_and(|cost| cost.bytes <= setup.memory.bytes())
}

/// Whether the tile engine can hold a pattern of this many blocks in this box.
fn tiles_fit(setup: &Setup, blocks: u64, bounds: Option<Rect>) -> bool {
    bounds.is_none_or(|bounds| bounds.width.bits().max(bounds.height.bits()) <= 60)
        && blocks.saturating_mul(cost(setup, EngineKind::Tiles).block_bytes) <= setup.memory.bytes()
}

/// The number of blocks in the grid, if it is finite.
fn grid_blocks(setup: &Setup) -> Option<u64> {
    setup.space.size().map(|(width, height)| width.div_ceil(64).saturating_mul(height.div_ceil(64)))
}

/// How many threads share the generations of a finite grid.
fn grid_threads(setup: &Setup) -> f64 {
    setup.threads.count_for((32.0 * cost(setup, EngineKind::Dense).nanoseconds) as u64) as f64
}
