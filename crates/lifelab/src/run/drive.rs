//! The loop that steps a world in short slices, between which it can be stopped.

use std::time::{Duration, Instant};

use lifelab_core::{
    BigUint, Budget, Options, Progress, Snapshot, World, WorldError,
    analysis::{Growth, Outcome, Separation, Watch},
};

use super::{progress::ProgressBar, series::Series};
use crate::interrupt;

pub(super) const SLICE: Budget = Budget::milliseconds(50);

/// When a run is to end.
pub struct Goal {
    /// At this generation at the latest.
    pub generation: BigUint,
    /// Whether that is the default limit, rather than the user's wish.
    pub is_default: bool,
    /// Whether it ends as soon as it has an outcome.
    pub watches: bool,
}

/// Why a run ended.
pub enum Stop {
    Generations,
    Settled,
    Limit,
    Interrupted,
    Failed(WorldError),
}

/// A run that is over.
pub struct Ending {
    pub world: World,
    pub stop: Stop,
    /// Whether an outcome was looked for.
    pub watched: bool,
    pub outcome: Option<Outcome>,
    pub growth: Option<Growth>,
    pub step_time: Duration,
}

impl Ending {
    /// The objects that are left, if there is an outcome and no signal cuts the search for them short.
    pub fn objects(&self) -> Option<Separation> {
        self.outcome.as_ref()?.objects_with(&self.world, interrupt::flag())
    }
}

/// A run that is ready to go.
pub struct Runner {
    subject: Subject,
    goal: Goal,
}

enum Subject {
    Plain(Box<World>),
    Watched(Box<Watch>),
}

impl Runner {
    /// From here on, the first Ctrl-C only asks the run to stop. A second ends the process.
    pub fn new(start: Snapshot, options: Options, goal: Goal) -> Result<Self, WorldError> {
        let subject = if goal.watches {
            Subject::Watched(Watch::new(start, options, goal.generation.clone())?.into())
        } else {
            Subject::Plain(World::new(start, options)?.into())
        };
        Self::ready(subject, goal)
    }

    /// As [`Self::new`], for a world that exists already.
    pub fn unwatched(world: World, goal: Goal) -> Result<Self, WorldError> {
        Self::ready(Subject::Plain(world.into()), goal)
    }

    fn ready(subject: Subject, goal: Goal) -> Result<Self, WorldError> {
        let runner = Self { subject, goal };
        runner.world().check_target(&runner.goal.generation)?;
        interrupt::flag();
        Ok(runner)
    }

    pub fn world(&self) -> &World {
        match &self.subject {
            Subject::Plain(world) => world,
            Subject::Watched(watch) => watch.world(),
        }
    }

    pub fn run(self) -> Ending {
        self.run_with(None)
    }

    /// A run that is not watched goes a generation at a time if there is a `series` to record.
    pub(super) fn run_with(mut self, mut series: Option<&mut Series>) -> Ending {
        let mut bar = ProgressBar::new(self.world().generation().clone(), self.goal.generation.clone());
        let mut step_time = Duration::ZERO;
        let cut_short = loop {
            let clock = Instant::now();
            let progress = match &mut self.subject {
                Subject::Plain(world) => match &mut series {
                    Some(series) => series.follow(world, &self.goal.generation, SLICE),
                    None => world.advance(&self.goal.generation, SLICE),
                },
                Subject::Watched(watch) => watch.advance_with(SLICE, interrupt::flag()),
            };
            step_time += clock.elapsed();
            match progress {
                Ok(Progress::Reached) => break None,
                Err(error) => break Some(Stop::Failed(error)),
                Ok(Progress::BudgetSpent) if interrupt::is_requested() => {
                    break Some(Stop::Interrupted);
                }
                Ok(Progress::BudgetSpent) => bar.show(self.world(), step_time),
            }
        };
        let (growth, (world, outcome)) = match self.subject {
            Subject::Plain(world) => (None, (*world, None)),
            Subject::Watched(watch) => (watch.growth_with(interrupt::flag()), watch.finish()),
        };
        let stop = cut_short.unwrap_or(match outcome {
            Some(_) => Stop::Settled,
            None if self.goal.is_default => Stop::Limit,
            None => Stop::Generations,
        });
        Ending { world, stop, watched: self.goal.watches, outcome, growth, step_time }
    }
}
