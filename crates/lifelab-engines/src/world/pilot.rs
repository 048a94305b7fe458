//! Choosing the engine, and changing it in flight from what the work has cost.
//!
//! The dense engine's cost is known from the size of the grid. That of the tile engine or of HashLife can only
//! be found by trying it, so the pilot makes trials whose cost is a bounded share of the run. Work is in the
//! engines' own rough nanoseconds, not read from a clock. A graphics card alone is timed, as cards differ so much.

use lifelab_model::Pattern;

use super::{running::Running, setup::Setup};
use crate::{EngineKind, gpu::Gpu};

/// Moving one block from an engine to another.
const MOVE_NANOSECONDS: f64 = 1500.0;

const FIRST_REVIEW: f64 = 200_000.0;

/// A run that will be over in this long is not worth a trial of HashLife, and any other is worth this much.
const SHORT_RUN: f64 = 8_000_000.0;

/// Opening a card and compiling its shaders.
const CARD_START: f64 = 1e9;

#[derive(Default)]
pub(super) struct Pilot {
    /// Whether the engine must stay as it is for now.
    pub is_held: bool,
    /// All the work so far, and the amount at which the next review and the next trial fall due.
    work: f64,
    next_review: f64,
    next_trial: f64,
    /// The work and the generations since the last review.
    recent: (f64, f64),
    generations: f64,
    /// The generations taken by the time that a target was last reached. As many again are likely to follow.
    habit: f64,
    /// The number of blocks when they were last counted.
    blocks: f64,
    /// While HashLife runs: what a generation cost the tile engine on that many blocks, and the amount of
    /// work until which HashLife is still on trial.
    tile_rate: f64,
    trial_end: f64,
    /// What a generation takes on the card, once that has been tried. It is infinite if the card is of no use.
    card_rate: Option<f64>,
}

impl Pilot {
    pub fn take_off(setup: &Setup, pattern: &Pattern) -> (Self, EngineKind) {
        let mut pilot = Self { next_review: FIRST_REVIEW, ..Self::default() };
        if let Some(kind) = setup.options.engine {
            return (pilot, kind);
        }
        let blocks = pattern.block_count();
        pilot.blocks = blocks as f64;
        let is_repetitive = || {
            // A thin fill's blocks repeat too, but only because each has a single cell.
            blocks > 4096
                && blocks - blocks / 8 > pattern.distinct_block_count()
                && pattern.population() > blocks.saturating_mul(3).into()
        };
        let kind = match setup.grid_blocks() {
            // Nearly all of a very thin fill dies at once, however many blocks it touches.
            Some(grid)
                if setup.can_run(EngineKind::Dense)
                    && (grid <= 64 || (blocks >= grid / 4 && pattern.population() / 16u8 >= grid.into())) =>
            {
                EngineKind::Dense
            }
            _ if setup.can_run(EngineKind::HashLife)
                && (!setup.tiles_fit(blocks, pattern.bounding_box()) || is_repetitive()) =>
            {
                (pilot.tile_rate, pilot.trial_end) =
                    (pilot.blocks * setup.block_nanoseconds(), 4.0 * pilot.move_cost());
                pilot.next_review = pilot.trial_end.min(1e9);
                EngineKind::HashLife
            }
            _ => EngineKind::Tiles,
        };
        (pilot, kind)
    }

    pub fn until_review(&self) -> u64 {
        if self.is_held { u64::MAX } else { (self.next_review - self.work) as u64 }
    }

    pub fn record(&mut self, work: u64, generations: f64) {
        self.work += work as f64;
        self.generations += generations;
        self.recent = (self.recent.0 + work as f64, self.recent.1 + generations);
    }

    /// Notes that a target has been reached.
    pub fn arrive(&mut self) {
        self.habit = self.generations;
    }

    pub fn expects_more(&self) -> bool {
        self.habit > 0.0
    }

    fn move_cost(&self) -> f64 {
        20_000.0 + self.blocks * MOVE_NANOSECONDS
    }

    /// If a review is due, changes the engine where that is likely to pay over the `remaining` generations.
    pub fn review(&mut self, setup: &Setup, running: &mut Running, remaining: f64) {
        if self.is_held || self.work < self.next_review {
            return;
        }
        let (work, generations) = std::mem::take(&mut self.recent);
        let (rate, horizon) = (work / generations.max(1e-9), remaining + self.habit);
        self.next_review = self.work * 1.25;
        match (running.kind(), setup.grid_blocks()) {
            (EngineKind::HashLife, _) => self.review_hashlife(setup, running, rate, horizon),
            (EngineKind::Tiles, None) => self.review_plane(setup, running, rate, horizon),
            (kind, Some(blocks)) if blocks >= 8 => {
                self.blocks = blocks as f64;
                self.review_grid(setup, running, kind, rate, horizon);
            }
            _ => self.next_review = f64::INFINITY,
        }
    }

    fn review_grid(
        &mut self,
        setup: &Setup,
        running: &mut Running,
        kind: EngineKind,
        rate: f64,
        horizon: f64,
    ) {
        let (cost, dense_rate) = (self.move_cost(), setup.dense_nanoseconds() as f64);
        if let Some(card) = running.card() {
            self.card_rate = Some(card.nanoseconds() as f64);
            if card.nanoseconds() as f64 > dense_rate / setup.grid_threads() as f64 {
                return self.leave_card(setup, running);
            }
        } else if self.card_pays(setup, rate, horizon) {
            self.change(setup, running, EngineKind::Gpu);
            self.card_rate = running.card().is_none().then_some(f64::INFINITY);
            // The first trips are slow, so it is judged a little later.
            (self.next_trial, self.next_review) = (2.0 * self.work, self.work + CARD_START / 4.0);
            return;
        }
        if kind == EngineKind::Tiles {
            if (rate - 1.2 * dense_rate) * horizon > cost && setup.can_run(EngineKind::Dense) {
                self.change(setup, running, EngineKind::Dense);
                self.next_trial = 2.0 * self.work;
            }
        } else if self.work >= self.next_trial.max(16.0 * cost) && rate * horizon > 16.0 * cost {
            self.next_trial = 2.0 * self.work;
            self.change(setup, running, EngineKind::Tiles);
            self.next_review = self.work + cost;
        }
    }

    /// A run may end at any moment, so the driver is left alone until it has taken a while already.
    fn card_pays(&self, setup: &Setup, rate: f64, horizon: f64) -> bool {
        if self.work < CARD_START / 4.0 || !setup.can_run(EngineKind::Gpu) {
            return false;
        }
        let threads = setup.grid_threads() as f64;
        let card_rate = self.card_rate.unwrap_or(setup.dense_nanoseconds() as f64 / 64.0 + 2000.0);
        self.work / threads >= CARD_START / 4.0
            && (rate / threads - 1.5 * card_rate) * horizon > CARD_START + self.move_cost()
            && setup.options.gpu.is_some_and(Gpu::is_real)
            && setup.reserve_for_card().is_ok()
    }

    /// Moves from the card to the dense engine for good.
    pub fn leave_card(&mut self, setup: &Setup, running: &mut Running) {
        self.card_rate = Some(f64::INFINITY);
        self.change(setup, running, EngineKind::Dense);
    }

    fn review_plane(&mut self, setup: &Setup, running: &mut Running, rate: f64, horizon: f64) {
        // A trial takes a quarter of what the tiles still need, and at most half of what has been spent.
        let allowance = (rate * horizon / 4.0).min(self.work / 2.0 + SHORT_RUN);
        self.blocks = self.blocks.max(rate / setup.block_nanoseconds());
        if self.work < self.next_trial
            || rate * horizon < SHORT_RUN
            || allowance < 2.0 * self.move_cost()
            || !setup.can_run(EngineKind::HashLife)
        {
            return;
        }
        self.change(setup, running, EngineKind::HashLife);
        (self.tile_rate, self.trial_end, self.next_review) =
            (rate, self.work + allowance, self.work + allowance / 3.0);
        self.next_trial = 2.0 * self.work;
    }

    fn review_hashlife(&mut self, setup: &Setup, running: &mut Running, rate: f64, horizon: f64) {
        // HashLife starts knowing nothing, so at first it is only dropped if it is far behind.
        let tolerance = if self.work < self.trial_end { 16.0 } else { 1.0 };
        self.next_review = if self.work < self.trial_end { self.trial_end } else { self.work * 1.5 };
        let pays = |tile_rate: f64, blocks: f64| {
            (rate - tolerance * tile_rate) * horizon > blocks * MOVE_NANOSECONDS
        };
        let Running::Tree(engine) = running else { return };
        if !pays(self.tile_rate, self.blocks) {
            return;
        }
        let blocks = engine.block_count();
        (self.tile_rate, self.blocks) =
            (self.tile_rate * blocks as f64 / self.blocks.max(1.0), blocks as f64);
        if pays(self.tile_rate, self.blocks) && setup.tiles_fit(blocks, engine.bounding_box()) {
            self.change(setup, running, EngineKind::Tiles);
            (self.next_trial, self.next_review) = (2.0 * self.work, self.work + self.move_cost());
        }
    }

    /// After an engine has run out of memory, tries the other that could take over. Says whether it has.
    pub fn bail_out(&mut self, setup: &Setup, running: &mut Running) -> bool {
        let rescuer = if setup.grid_blocks().is_some() { EngineKind::Dense } else { EngineKind::HashLife };
        if self.is_held || running.kind() != EngineKind::Tiles || !setup.can_run(rescuer) {
            return false;
        }
        // The tiles did not fit, so there is no going back to them.
        (self.next_trial, self.tile_rate) = (f64::INFINITY, f64::INFINITY);
        self.change(setup, running, rescuer);
        running.kind() == rescuer
    }

    fn change(&mut self, setup: &Setup, running: &mut Running, kind: EngineKind) {
        setup.change(running, kind);
        if let Running::Tree(engine) = running {
            self.blocks = engine.block_count() as f64;
        }
        self.work += self.move_cost();
    }
}
