//! `--series`: the population at every generation.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use lifelab_core::{
    BigUint, Budget, Options, Progress, Snapshot, World, WorldError,
    run::{Request, Run},
};

use crate::{Failure, output::table::Table, progress::Bar, terminal, unfinished::Work, wording::grouped};

/// More lines than these would fill a disk.
pub const MOST_GENERATIONS: u32 = 1_000_000_000;

pub struct Series {
    table: Table,
    /// The last generation that has its line.
    recorded: Option<BigUint>,
    /// After a failure to write, the run goes on without its series.
    failure: Option<Failure>,
}

impl Series {
    const SLICE: Duration = Duration::from_millis(50);

    pub fn create(path: &Path) -> Result<Self, Failure> {
        Ok(Self { table: Table::create(path, "generation,population")?, recorded: None, failure: None })
    }

    pub fn is_standard(&self) -> bool {
        self.table.is_standard()
    }

    /// As [`World::advance`], with a line for every generation on the way.
    pub fn follow(
        &mut self,
        world: &mut World,
        target: &BigUint,
        budget: Budget,
    ) -> Result<Progress, WorldError> {
        let clock = Instant::now();
        while self.failure.is_none() && !self.table.is_unread() {
            let now = world.generation();
            if self.recorded.as_ref() != Some(now) {
                self.failure = self.table.write(format!("{now},{}\n", world.population()).as_bytes()).err();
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

    /// Saves the series of a run of so many `steps`. If a start is given, the run is replayed from it first.
    pub fn finish(
        mut self,
        work: Work,
        replay: Option<Snapshot>,
        steps: BigUint,
        options: Options,
    ) -> Result<(), Failure> {
        let request = Request { generations: Some(steps), until_settled: false };
        let run = replay.map(|start| Run::new(start, &request, options)).transpose()?;
        let replayed = run.map_or(Ok(()), |run| {
            run.finish_by(&Bar::stepping(), |world, target, budget| self.follow(world, target, budget))
                .check()
        });
        self.failure.map_or(Ok(()), Err)?;
        self.table.finish(work)?;
        if replayed.is_err() {
            terminal::warn(format!(
                "the series ends at generation {}",
                grouped(self.recorded.unwrap_or_default())
            ));
        }
        Ok(replayed?)
    }
}
