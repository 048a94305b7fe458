//! The `run` operation: stepping a pattern to a generation, or until there is a verdict.
//!
//! ```
//! use lifelab_core::{Options, library, run::{Request, Run}};
//!
//! let diehard = library::find("diehard").unwrap().document().snapshot;
//! let report = Run::new(diehard, &Request::default(), Options::default())?.finish(&()).report(None, &());
//! assert_eq!(report.text, "Died out at generation 130.");
//! # Ok::<(), lifelab_core::Error>(())
//! ```

mod report;

use std::{num::NonZeroU64, time::Duration};

pub use report::{Grid, Report, State, Stop};
use web_time::Instant;

use crate::{
    BigUint, Budget, Error, Monitor, Options, Progress, Snapshot, World, WorldError,
    analysis::{Effort, Growth, Outcome, Trend, Watch},
    request::request,
    serial::Big,
    verdict::DEFAULT_LIMIT,
};

/// The work between two looks at a monitor.
pub(crate) const SLICE: Budget = Budget::milliseconds(30);

request! {
    /// How long to run. The default is until there is a verdict, for at most [`DEFAULT_LIMIT`] generations.
    pub struct Request {
        /// Run exactly N generations. Write N as 1000000, 1,000,000, 1e6 or 2pow20 [default: until the pattern settles,
        /// but at most 100,000]
        #[option(short, long, value_name = "N")]
        pub generations: Option<BigUint>,
        /// Stop before N generations if the pattern dies out, stands still, repeats, settles or is proved to grow for ever
        #[option(long)]
        pub until_settled: bool,
    }
}

impl Request {
    /// Whether a verdict is looked for.
    pub fn seeks_verdict(&self) -> bool {
        self.until_settled || self.generations.is_none()
    }

    fn target(&self, start: &BigUint) -> BigUint {
        start + self.generations.clone().unwrap_or(DEFAULT_LIMIT.into())
    }
}

/// A run that is under way.
pub struct Run {
    stepper: Stepper,
    request: Request,
    start: State,
    target: BigUint,
    checks_period: bool,
}

enum Stepper {
    Plain(Box<World>),
    Watched(Box<Watch>),
}

/// A run that is over.
pub struct Ending {
    /// The world in its last state.
    pub world: World,
    /// Why the run ended.
    pub stop: Stop,
    /// Why the world could not go on, if it could not.
    pub failure: Option<WorldError>,
    /// What the pattern was proved to become.
    pub outcome: Option<Outcome>,
    /// How it grows, or seems to if there is no outcome.
    pub growth: Option<Growth>,
    /// How its population was measured to rise, if there is no outcome.
    pub trend: Option<Trend>,
    seeks_verdict: bool,
    pub(crate) checks_period: bool,
    start: State,
    step_time: Duration,
}

impl Run {
    /// Prepares a run, and takes no step yet.
    pub fn new(start: Snapshot, request: &Request, options: Options) -> Result<Self, Error> {
        if !request.seeks_verdict() {
            // An engine that the user names is always started, so that it can be refused.
            let needs_engine =
                request.target(&start.generation) > start.generation || options.engine.is_some();
            return Self::of_world(
                if needs_engine { World::new } else { World::unstarted }(start, options)?,
                request,
            );
        }
        Self::watched(start, request, Effort::Usual, options)
    }

    pub(crate) fn watched(
        start: Snapshot,
        request: &Request,
        effort: Effort,
        options: Options,
    ) -> Result<Self, Error> {
        let target = request.target(&start.generation);
        Self::of(Stepper::Watched(Watch::new(start, options, target)?.proving_growth(effort).into()), request)
    }

    /// A run that only checks whether `start` recurs after `period` generations.
    pub(crate) fn of_period(start: Snapshot, period: NonZeroU64, options: Options) -> Result<Self, Error> {
        let request = Request { generations: Some(period.get().into()), until_settled: true };
        let run = Self::of(Stepper::Watched(Watch::of_period(start, options, period)?.into()), &request)?;
        Ok(Self { checks_period: true, ..run })
    }

    /// The same for a world that exists already. No verdict is looked for.
    pub fn of_world(world: World, request: &Request) -> Result<Self, Error> {
        Self::of(Stepper::Plain(world.into()), request)
    }

    fn of(stepper: Stepper, request: &Request) -> Result<Self, Error> {
        let world = stepper.world();
        let target = request.target(world.generation());
        world.check_target(&target)?;
        let start =
            State { generation: Big(world.generation().clone()), population: Big(world.population()) };
        Ok(Self { stepper, request: request.clone(), start, target, checks_period: false })
    }

    /// The world. While a verdict is being located, it may go back in time.
    pub fn world(&self) -> &World {
        self.stepper.world()
    }

    /// Does one slice of the work, for a caller that has other things to do between slices.
    pub fn advance(&mut self, budget: Budget, monitor: &dyn Monitor) -> Result<Progress, WorldError> {
        match &mut self.stepper {
            Stepper::Plain(world) => world.advance(&self.target, budget),
            Stepper::Watched(watch) => watch.advance_with(budget, monitor),
        }
    }

    /// Runs to the end, or until the world fails or `monitor` cancels. The monitor hears of the steps taken.
    pub fn finish(self, monitor: &dyn Monitor) -> Ending {
        self.finish_by(monitor, World::advance)
    }

    /// As [`Self::finish`]. Unless a verdict is looked for, `advance` is called in place of [`World::advance`].
    pub fn finish_by(
        mut self,
        monitor: &dyn Monitor,
        mut advance: impl FnMut(&mut World, &BigUint, Budget) -> Result<Progress, WorldError>,
    ) -> Ending {
        let (first, clock) = (self.start.generation.0.clone(), Instant::now());
        let progress = loop {
            let progress = match &mut self.stepper {
                Stepper::Plain(world) => advance(world, &self.target, SLICE),
                Stepper::Watched(watch) => watch.advance_with(SLICE, monitor),
            };
            if progress != Ok(Progress::BudgetSpent) || monitor.is_cancelled() {
                break progress;
            }
            let reached = self.world().generation() + self.world().generations_under_way();
            monitor.report(&(reached - &first), Some(&(&self.target - &first)));
        };
        let (step_time, seeks_verdict) = (clock.elapsed(), matches!(self.stepper, Stepper::Watched(_)));
        let (growth, trend, (world, outcome)) = match self.stepper {
            Stepper::Plain(world) => (None, None, (*world, None)),
            Stepper::Watched(watch) => (watch.growth_with(monitor), watch.trend(), watch.finish()),
        };
        let growth =
            if let Some(Outcome::Growing { growth, .. }) = &outcome { Some(growth.clone()) } else { growth };
        let stop = match progress {
            Err(WorldError::TooWide(_)) => Stop::Limit,
            Err(WorldError::Gpu(_)) => Stop::Gpu,
            Err(_) => Stop::Memory,
            Ok(Progress::BudgetSpent) => Stop::Interrupted,
            Ok(_) if outcome.is_some() => Stop::Settled,
            Ok(_) if self.request.generations.is_none() => Stop::Limit,
            Ok(_) => Stop::Generations,
        };
        let (failure, start, checks_period) = (progress.err(), self.start, self.checks_period);
        Ending {
            world,
            stop,
            failure,
            outcome,
            growth,
            trend,
            seeks_verdict,
            checks_period,
            start,
            step_time,
        }
    }
}

impl Stepper {
    fn world(&self) -> &World {
        match self {
            Self::Plain(world) => world,
            Self::Watched(watch) => watch.world(),
        }
    }
}

impl Ending {
    /// The number of steps from the start to the last state.
    pub fn steps(&self) -> BigUint {
        self.world.generation() - &self.start.generation.0
    }

    /// An error if the run failed or was cancelled before its end.
    pub fn check(&self) -> Result<(), Error> {
        match &self.failure {
            Some(error) => Err(error.clone().into()),
            None if self.stop == Stop::Interrupted => Err(Error::Cancelled),
            None => Ok(()),
        }
    }
}
