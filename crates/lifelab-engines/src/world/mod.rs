//! A pattern that is running.

mod cells;
mod cycle;
mod history;
mod runner;
mod selector;

use std::sync::{Arc, OnceLock};

use lifelab_model::{Budget, Pattern, Progress, Rule, Snapshot, Space, pattern::Fill};
use num_bigint::BigUint;
use num_traits::{FromPrimitive, ToPrimitive};

use self::{cycle::CycleFinder, runner::Runner, selector::Selector};
use crate::engine::{self, EngineKind, Failure, MOST_DOUBLINGS, Options, Setup, Tally, WorldError};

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
    runner: Runner,
    generation: BigUint,
    /// Changes the engine, unless the user chose one.
    selector: Selector,
    cycles: CycleFinder,
    counts: Counts,
}

/// What has been counted since the cells last changed.
#[derive(Default)]
struct Counts {
    population: OnceLock<BigUint>,
    tally: OnceLock<Tally>,
}

impl World {
    /// A world in the state `start`.
    pub fn new(start: Snapshot, options: Options) -> Result<Self, WorldError> {
        Self::in_shares(start, options, 1, Runner::new)
    }

    /// A world that may never be stepped. It only starts its engine when it is, so that is when memory may run out.
    pub fn unstarted(start: Snapshot, options: Options) -> Result<Self, WorldError> {
        Self::in_shares(start, options, 1, |setup, kind, pattern| Ok(Runner::unstarted(setup, kind, pattern)))
    }

    /// A world that leaves half of its cap on memory for copies of its cells.
    pub fn with_checkpoints(start: Snapshot, options: Options) -> Result<Self, WorldError> {
        Self::in_shares(start, options, 2, Runner::new)
    }

    fn in_shares(
        start: Snapshot,
        options: Options,
        shares: u64,
        runner: fn(Arc<Setup>, EngineKind, Pattern) -> Result<Runner, WorldError>,
    ) -> Result<Self, WorldError> {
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
        let setup = Setup::new(rule, space, options, shares);
        let (selector, kind) = Selector::new(&setup, &pattern);
        Ok(Self::running(runner(setup, kind, pattern)?, selector, generation))
    }

    fn running(runner: Runner, selector: Selector, generation: BigUint) -> Self {
        Self { runner, generation, selector, cycles: CycleFinder::default(), counts: Counts::default() }
    }

    /// A world at generation 0 whose finite grid is filled at random. Each rank of the cluster in `options` fills
    /// and holds only its own band of it, on the dense engine. The cells are those that one process would get.
    pub fn filled_in_bands(
        rule: Rule,
        space: Space,
        fill: Fill,
        options: Options,
    ) -> Result<Self, WorldError> {
        rule.check_space(&space)?;
        let kind = EngineKind::Dense;
        let setup = Setup::new(rule, space, Options { engine: Some(kind), ..options }, 1);
        let runner = Runner { engine: engine::start_filled(&setup, fill)?, setup, kind, is_started: true };
        Ok(Self::running(runner, Selector::default(), BigUint::ZERO))
    }

    /// Steps toward the generation `target`, and returns when it is reached or the budget is spent.
    ///
    /// However it returns, even with an error, the world is in a valid state at [`Self::generation`].
    pub fn advance(&mut self, target: &BigUint, mut budget: Budget) -> Result<Progress, WorldError> {
        self.advance_within(target, &mut budget)
    }

    /// Refuses a target that is beyond the limit on the length of a run, as [`Self::advance`] would.
    pub fn check_target(&self, target: &BigUint) -> Result<(), WorldError> {
        let is_far = *target > self.generation && (target - &self.generation).bits() > MOST_DOUBLINGS;
        if is_far && *self.space() == Space::PLANE { Err(WorldError::TooLong) } else { Ok(()) }
    }

    /// As [`Self::advance`], leaving in `budget` what it did not spend.
    pub fn advance_within(&mut self, target: &BigUint, budget: &mut Budget) -> Result<Progress, WorldError> {
        self.check_target(target)?;
        while self.generation < *target {
            self.runner.start()?;
            let remaining = target - &self.generation;
            self.counts = Counts::default();
            let advanced = if self.runner.setup.options.engine.is_some() {
                let taken = self.runner.engine.advance(&remaining, self.generation_word(), budget);
                taken.map(|taken| self.generation += taken)
            } else {
                self.advance_automatically(remaining, budget)
            };
            advanced.map_err(|failure| self.stop_after(failure))?;
            if budget.is_spent() && self.generation < *target {
                return Ok(Progress::BudgetSpent);
            }
        }
        self.selector.reach_target();
        Ok(Progress::Reached)
    }

    /// Does one stretch of work, after which it may skip whole cycles or change engine.
    fn advance_automatically(&mut self, remaining: BigUint, budget: &mut Budget) -> Result<(), Failure> {
        let (before, cap) = (self.runner.engine.status(), self.runner.setup.memory.whole().bytes());
        // Finding a cycle takes more copies of the cells than an engine leaves room for.
        let seeks_cycle =
            self.space().size().is_some() && self.rule().chance().is_none() && before.fixed_bytes <= cap / 2;
        let leg = if seeks_cycle { self.cycles.next_leg(&remaining) } else { remaining.clone() };
        let mut stretch = Budget::nanoseconds(budget.left().min(self.selector.until_review()));
        let taken = match self.runner.engine.advance(&leg, self.generation_word(), &mut stretch) {
            Ok(taken) => taken,
            Err(failure) => self.selector.recover(&mut self.runner, failure).map(|()| BigUint::ZERO)?,
        };
        budget.spend(stretch.spent());
        self.generation += &taken;
        let mut remaining = remaining - &taken;
        if seeks_cycle {
            let skipped = self.cycles.skip(&mut self.runner, &taken, &remaining);
            remaining -= &skipped;
            self.generation += skipped;
        }
        let to_float = |generations: &BigUint| generations.to_f64().unwrap_or(f64::MAX);
        let unfinished = self.runner.engine.status().unfinished_generations;
        self.selector.record(stretch.spent(), to_float(&taken) + unfinished - before.unfinished_generations);
        if remaining != BigUint::ZERO || self.selector.expects_more() {
            self.selector.review(&mut self.runner, to_float(&remaining));
        }
        Ok(())
    }

    /// The generation, modulo 2^64.
    fn generation_word(&self) -> u64 {
        self.generation.iter_u64_digits().next().unwrap_or(0)
    }

    /// The error that ends a run. If the engine lost its cells, the world goes back to the last state that it saved.
    fn stop_after(&mut self, failure: Failure) -> WorldError {
        match failure {
            Failure::Memory(error) => error.into(),
            Failure::Lost { error, saved, age } => {
                self.generation -= age;
                self.runner.replace(self.runner.fallback(), *saved).err().unwrap_or(error)
            }
        }
    }

    /// Takes this many steps, however long they take.
    pub fn step(&mut self, generations: u64) -> Result<(), WorldError> {
        self.advance(&(&self.generation + generations), Budget::UNLIMITED).map(drop)
    }

    /// Goes back to a state that this world was once in, on the same engine.
    pub fn rewind(&mut self, pattern: Pattern, generation: BigUint) -> Result<(), WorldError> {
        let replaced = self.runner.replace(self.runner.kind, pattern);
        self.generation = generation;
        self.cycles = CycleFinder::default();
        self.counts = Counts::default();
        if self.options().engine.is_some() { replaced } else { Ok(()) }
    }

    /// Says that about so many more generations are likely to be asked for, which helps to choose an engine.
    pub fn expect(&mut self, generations: u64) {
        self.selector.announced = generations as f64;
    }

    /// Stops the world from changing its engine, or lets it again.
    pub fn keep_engine(&mut self, keep: bool) {
        self.selector.is_held = keep;
    }

    /// A hash of the cells, which is 0 if there are none. Engines of one kind in one space agree on it. Moving the
    /// cells along an infinite side does not change it.
    pub fn fingerprint(&mut self) -> u64 {
        if self.runner.start().is_err() {
            // The next step reports the lack of memory.
            self.runner.replace(self.runner.kind, self.pattern()).ok();
        }
        if *self.space() == Space::PLANE {
            self.selector.record_fingerprint(self.runner.engine.status().fingerprint_nanoseconds);
        }
        self.runner.engine.fingerprint()
    }

    /// How it may use the machine.
    #[inline]
    pub fn options(&self) -> Options {
        self.runner.setup.options
    }

    /// The rule.
    #[inline]
    pub fn rule(&self) -> &Rule {
        &self.runner.setup.rule
    }

    /// The grid and its edges.
    #[inline]
    #[expect(clippy::misnamed_getters, reason = "the engines' own space leaves out a dead border")]
    pub fn space(&self) -> &Space {
        &self.runner.setup.whole_space
    }

    /// The generation that the cells are in.
    #[inline]
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// Roughly how many generations' worth of work has been done beyond [`Self::generation`]. It is not zero
    /// in the middle of a long HashLife jump, which has no state to show until it ends.
    pub fn generations_under_way(&self) -> BigUint {
        BigUint::from_f64(self.runner.engine.status().unfinished_generations).unwrap_or_default()
    }

    /// The engine that is at work.
    #[inline]
    pub fn engine(&self) -> EngineKind {
        self.runner.kind
    }
}
