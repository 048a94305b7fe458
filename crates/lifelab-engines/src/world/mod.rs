//! A pattern that is running.

mod cells;
mod cycle;
mod error;
mod pilot;
mod running;
mod setup;
mod tally;

use std::sync::OnceLock;

use lifelab_kernel::Isa;
use lifelab_model::{Budget, Pattern, Progress, Rule, Snapshot, Space, pattern::Fill};
use num_bigint::BigUint;
use num_traits::{FromPrimitive, ToPrimitive};

pub use error::WorldError;
pub(crate) use tally::Tally;

use self::{cycle::CycleFinder, pilot::Pilot, running::Running, setup::Setup};
use crate::{EngineKind, engine::HashLife, gpu::Gpu};

/// How a world may use the machine. None of this changes its cells.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The engine to use; `None` lets the world choose.
    pub engine: Option<EngineKind>,
    /// The most threads to use; `None` allows one for each core.
    pub threads: Option<usize>,
    /// The most bytes that the cells may take; `None` sets no cap.
    pub memory: Option<u64>,
    /// The instruction set to use; `None` takes the fastest.
    pub isa: Option<Isa>,
    /// The ranks that this process leads. They share censuses, batches, searches of rules, and grids for which
    /// `engine` names the dense one.
    pub cluster: Option<&'static crate::cluster::Cluster>,
    /// The way to a graphics card, such as `&lifelab_gpu::SYSTEM`; `None` keeps to the processor.
    pub gpu: Option<&'static dyn Gpu>,
}

/// A running pattern, which hides the engine that is at work.
///
/// ```
/// use lifelab_engines::{Options, World};
/// use lifelab_model::{Pattern, Snapshot};
///
/// let r_pentomino = Pattern::from_cells([(1, 0, 1), (2, 0, 1), (0, 1, 1), (1, 1, 1), (1, 2, 1)]);
/// let mut world = World::new(Snapshot::new(r_pentomino), Options::default())?;
/// world.step(1103)?;
/// assert_eq!(world.population(), 116u32.into());
/// # Ok::<(), lifelab_engines::WorldError>(())
/// ```
pub struct World {
    setup: Setup,
    running: Running,
    generation: BigUint,
    /// Changes the engine, unless the user chose one.
    pilot: Pilot,
    cycles: CycleFinder,
    /// Kept until the cells change.
    tally: OnceLock<Tally>,
}

impl World {
    /// A world in the state `start`.
    pub fn new(start: Snapshot, options: Options) -> Result<Self, WorldError> {
        Self::in_shares(start, options, 1)
    }

    /// A world that leaves half of its cap on memory for copies of its cells.
    pub fn with_checkpoints(start: Snapshot, options: Options) -> Result<Self, WorldError> {
        Self::in_shares(start, options, 2)
    }

    fn in_shares(start: Snapshot, options: Options, shares: u64) -> Result<Self, WorldError> {
        let Snapshot { pattern, rule, space, generation } = start;
        rule.check_space(&space)?;
        let state = pattern.highest_state();
        rule.check_wall(state)?;
        if u16::from(state) >= rule.states() {
            return Err(WorldError::State { state, rule });
        }
        if let Some(bounds) = pattern.bounding_box().filter(|bounds| !space.holds(bounds)) {
            return Err(WorldError::OffGrid { bounds: bounds.into(), space });
        }
        let mut setup = Setup::new(rule, space, options);
        setup.shares = shares;
        let (pilot, kind) = Pilot::take_off(&setup, &pattern);
        let running = setup.start(kind, pattern)?;
        Ok(Self { setup, running, generation, pilot, cycles: CycleFinder::default(), tally: OnceLock::new() })
    }

    /// A world at generation 0 whose finite grid is filled at random, as `Overrides::fill`
    /// would. Each rank of the cluster in `options` draws and holds only its own band of it, on the dense engine.
    pub fn filled_in_bands(
        rule: Rule,
        space: Space,
        fill: Fill,
        options: Options,
    ) -> Result<Self, WorldError> {
        rule.check_space(&space)?;
        let setup = Setup::new(rule, space, Options { engine: Some(EngineKind::Dense), ..options });
        let (running, pilot, cycles) = (setup.fill_in_bands(fill)?, Pilot::default(), CycleFinder::default());
        Ok(Self { setup, running, generation: BigUint::ZERO, pilot, cycles, tally: OnceLock::new() })
    }

    /// Steps toward the generation `target`, and returns when it is reached or the budget is spent.
    ///
    /// However it returns, even with an error, the world is in a valid state at [`Self::generation`].
    pub fn advance(&mut self, target: &BigUint, mut budget: Budget) -> Result<Progress, WorldError> {
        self.advance_within(target, &mut budget)
    }

    /// Refuses a target that is beyond the limit on the length of a run, as [`Self::advance`] would.
    pub fn check_target(&self, target: &BigUint) -> Result<(), WorldError> {
        let is_far =
            *target > self.generation && (target - &self.generation).bits() > HashLife::MOST_DOUBLINGS;
        if is_far && self.setup.space == Space::PLANE { Err(WorldError::TooLong) } else { Ok(()) }
    }

    /// As [`Self::advance`], leaving in `budget` what it did not spend.
    pub fn advance_within(&mut self, target: &BigUint, budget: &mut Budget) -> Result<Progress, WorldError> {
        self.check_target(target)?;
        while self.generation < *target {
            let remaining = target - &self.generation;
            self.tally.take();
            if self.setup.options.engine.is_some() {
                let taken = self.running.advance(&remaining, self.generation.bit(0), budget);
                self.generation += taken.map_err(|error| self.setup.memory_error(error))?;
            } else {
                self.advance_by_any_means(remaining, budget)?;
            }
            self.survive_card_loss()?;
            if budget.is_spent() && self.generation < *target {
                return Ok(Progress::BudgetSpent);
            }
        }
        self.pilot.arrive();
        Ok(Progress::Reached)
    }

    /// Gets nearer the target by one stretch of work, after which it may jump round a cycle or change engine.
    fn advance_by_any_means(&mut self, remaining: BigUint, budget: &mut Budget) -> Result<(), WorldError> {
        let seeks_cycle = self.setup.space.size().is_some() && self.setup.has_room_to_spare(&self.running);
        let leg = if seeks_cycle { self.cycles.next_leg(&remaining) } else { remaining.clone() };
        let mut stretch = Budget::nanoseconds(budget.left().min(self.pilot.until_review()));
        let under_way = self.running.unfinished_generations();
        let taken = match self.running.advance(&leg, self.generation.bit(0), &mut stretch) {
            Ok(taken) => taken,
            Err(_) if self.pilot.bail_out(&self.setup, &mut self.running) => BigUint::ZERO,
            Err(error) => return Err(self.setup.memory_error(error)),
        };
        budget.spend(stretch.spent());
        self.generation += &taken;
        let mut remaining = remaining - &taken;
        if seeks_cycle {
            let skipped = self.cycles.skip(&mut self.running, &taken, &remaining);
            remaining -= &skipped;
            self.generation += skipped;
        }
        let to_float = |generations: &BigUint| generations.to_f64().unwrap_or(f64::MAX);
        self.pilot
            .record(stretch.spent(), to_float(&taken) + self.running.unfinished_generations() - under_way);
        if remaining != BigUint::ZERO || self.pilot.expects_more() {
            self.pilot.review(&self.setup, &mut self.running, to_float(&remaining));
        }
        Ok(())
    }

    /// After a card is lost, the dense engine works its way back to the present from the last good state. If the
    /// user asked for the card, the world stays in that state, and it is an error.
    fn survive_card_loss(&mut self) -> Result<(), WorldError> {
        let Some((card, loss)) = self.running.card().and_then(|card| Some((card, card.loss()?.clone())))
        else {
            return Ok(());
        };
        if self.setup.options.engine.is_none() {
            self.pilot.leave_card(&self.setup, &mut self.running);
            return Ok(());
        }
        let (pattern, age) = card.last_saved(&self.space().corner());
        self.setup.replace(&mut self.running, EngineKind::Dense, pattern);
        self.generation -= age;
        Err(WorldError::Gpu(loss))
    }

    /// Takes this many steps, however long they take.
    pub fn step(&mut self, generations: u64) -> Result<(), WorldError> {
        self.advance(&(&self.generation + generations), Budget::UNLIMITED).map(drop)
    }

    /// Goes back to a state that this world was once in, on the same engine.
    pub fn rewind(&mut self, pattern: Pattern, generation: BigUint) -> Result<(), WorldError> {
        let kind = self.running.kind();
        let mut refusal = None;
        if kind == EngineKind::Gpu {
            refusal = self.setup.replace(&mut self.running, kind, pattern);
        } else {
            if kind == EngineKind::Dense || EngineKind::METHODS.contains(&kind) {
                self.setup.vacate(&mut self.running);
            }
            self.running = self.setup.start(kind, pattern)?;
        }
        self.generation = generation;
        self.cycles = CycleFinder::default();
        self.tally.take();
        refusal.filter(|_| self.setup.options.engine.is_some()).map_or(Ok(()), Err)
    }

    /// Stops the world from changing its engine, or lets it again.
    pub fn keep_engine(&mut self, keep: bool) {
        self.pilot.is_held = keep;
    }

    /// See [`FlatEngine::fingerprint`](crate::engine::FlatEngine::fingerprint).
    pub fn fingerprint(&mut self) -> u64 {
        self.running.fingerprint()
    }

    /// How it may use the machine.
    pub fn options(&self) -> Options {
        self.setup.options
    }

    /// The rule.
    pub fn rule(&self) -> &Rule {
        &self.setup.rule
    }

    /// The grid and its edges.
    pub fn space(&self) -> &Space {
        &self.setup.space
    }

    /// The generation that the cells are in.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// Roughly how many generations' worth of work has been done beyond [`Self::generation`]. It is not zero
    /// in the middle of a long HashLife jump, which has no state to show until it ends.
    pub fn generations_under_way(&self) -> BigUint {
        BigUint::from_f64(self.running.unfinished_generations()).unwrap_or_default()
    }

    /// The engine that is at work.
    pub fn engine(&self) -> EngineKind {
        self.running.kind()
    }
}
