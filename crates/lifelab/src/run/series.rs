//! `--series`: the population at every generation.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use lifelab_core::{BigUint, Budget, Error, Progress, World, WorldError, run::Request, wording::grouped};

use crate::{
    Failure,
    output::{Outputs, Work, table::Table},
    terminal,
};

/// More lines than these would fill a disk.
const MOST_GENERATIONS: u32 = 1_000_000_000;

pub struct Series {
    table: Table,
    /// The last generation that has its line.
    recorded: Option<BigUint>,
    /// After a failure to write, the run goes on without its series.
    failure: Option<Failure>,
}

impl Series {
    const SLICE: Duration = Duration::from_millis(50);

    /// Begins the series of a run, if a file is named for it.
    pub fn begin(
        outputs: &mut Outputs,
        path: &Option<PathBuf>,
        run: &Request,
    ) -> Result<Option<Self>, Failure> {
        if path.is_some() && !run.until_settled && run.generations > Some(MOST_GENERATIONS.into()) {
            let cause =
                "a series has a line for every generation, and can have at most 1,000,000,000 of them";
            return Err(Failure::usage(cause).help("ask for fewer --generations, or leave out --series"));
        }
        let mut table = outputs.table("--series", path)?;
        table.begin("generation,population")?;
        Ok(table.is_open().then_some(Self { table, recorded: None, failure: None }))
    }

    /// As [`World::advance`], with a line for every generation on the way.
    pub fn follow(
        &mut self,
        world: &mut World,
        target: &BigUint,
        budget: Budget,
    ) -> Result<Progress, WorldError> {
        let clock = Instant::now();
        while self.table.is_open() {
            let now = world.generation();
            if self.recorded.as_ref() != Some(now) {
                self.failure = self.table.write(format!("{now},{}\n", world.population())).err();
                self.recorded = Some(now.clone());
            }
            if now >= target {
                return Ok(Progress::Reached);
            }
            if clock.elapsed() > Self::SLICE {
                return Ok(Progress::BudgetSpent);
            }
            world.advance(&(now + 1u8), budget)?;
        }
        world.advance(target, budget)
    }

    /// Saves the series. It ends early if the run was `replayed` and that failed.
    pub fn finish(self, work: Work, replayed: &Result<(), Error>) -> Result<(), Failure> {
        self.failure.map_or(Ok(()), Err)?;
        self.table.finish(work)?;
        if replayed.is_err() {
            let last = grouped(self.recorded.unwrap_or_default());
            terminal::warn(format!("the series ends at generation {last}"));
        }
        Ok(())
    }
}
