//! Making runs, either side by side on lanes or alone under a [`Watch`]. Both ways give the same results.

use std::ops::RangeInclusive;

use lifelab_engines::{Lanes, Options, World, memory};
use lifelab_jobs::{JobError, drive};
use lifelab_kernel::Isa;
use lifelab_model::{Monitor, pattern::PlainFill};
use num_bigint::BigUint;

use super::{Batch, Condition};
use crate::{Outcome, Watch, difference};

/// One random fill, and what became of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Run {
    /// Its number within its condition, from 1.
    pub replicate: u64,
    /// The seed of its fill.
    pub seed: u64,
    /// How it ended.
    pub kind: RunKind,
    /// The first generation of its final behaviour, unless it is censored.
    pub lifespan: Option<u64>,
    /// The period of that behaviour, unless it is censored or extinct.
    pub period: Option<u64>,
    /// The generation at which it ended.
    pub generations: u64,
    /// The population at generation 0.
    pub first_population: u64,
    /// The population at the end.
    pub last_population: u64,
    /// How many cells change in the step from the end, if that is known.
    pub changes: Option<u64>,
    /// The population at every generation from 0 to the end, if that was asked for.
    pub series: Vec<u64>,
    /// For a settled run with a series, the populations that follow it: one cycle of them, or all up to the limit.
    pub continuation: Vec<u64>,
}

impl Run {
    pub(super) fn new(replicate: u64, seed: u64) -> Self {
        Self { replicate, seed, ..Self::default() }
    }

    /// The population at every generation from 0, if a series was asked for. A run that has ended continues with its
    /// proved cycle, so that every run has a population at every generation up to the batch's limit.
    pub fn populations(&self) -> impl Iterator<Item = u64> {
        let period = match self.kind {
            RunKind::Extinct => 1,
            _ => self.period.unwrap_or(0) as usize,
        };
        let cycle = match self.kind {
            RunKind::Settled => &self.continuation,
            _ => &self.series[self.series.len().saturating_sub(period)..],
        };
        self.series.iter().chain(cycle.iter().cycle()).copied()
    }
}

lifelab_model::named_enum! {
    /// The kind of a run's [`Outcome`].
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
    #[allow(missing_docs, reason = "the outcomes of the same names describe them")]
    pub enum RunKind {
        Extinct = "extinct",
        Still = "still",
        Periodic = "periodic",
        Moving = "moving",
        Settled = "settled",
        /// Nothing was proved by the limit: the run is censored.
        #[default]
        Running = "running",
        /// It ran for exactly the limit, and no end was looked for.
        Exact = "exact",
    }
}

pub(super) struct Runner<'a> {
    pub batch: &'a Batch,
    pub condition: &'a Condition,
    pub options: Options,
    pub monitor: &'a dyn Monitor,
}

impl Runner<'_> {
    pub fn side_by_side(&self, replicates: RangeInclusive<u64>) -> Result<Vec<Run>, JobError> {
        let Self { batch, condition, options, monitor } = *self;
        let isa = options.isa.unwrap_or_else(Isa::best);
        let mut lanes =
            Lanes::new(&condition.rule, &condition.space, isa, monitor).expect("lanes suit the job");
        let (fill, length) = (PlainFill::new(condition.amount, condition.filled_size()), lanes.world_words());
        let seed = condition.seeds(batch.seed);
        let mut runs: Vec<Run> = replicates.map(|replicate| Run::new(replicate, seed(replicate))).collect();
        let mut starts = vec![0; runs.len() * length];
        for (run, cells) in runs.iter_mut().zip(starts.chunks_mut(length)) {
            fill.draw(run.seed, cells);
            run.first_population = lanes.population(cells);
        }
        let verdicts = match condition.is_exact {
            true => lanes.run(&Vec::from_iter(starts.chunks(length)), batch.limit)?,
            false => lanes.settle(&starts, batch.limit)?,
        };
        for (run, verdict) in runs.iter_mut().zip(verdicts) {
            run.changes = Some(verdict.changes);
            (run.lifespan, run.last_population) = (verdict.cycle.map(|(since, _)| since), verdict.population);
            (run.kind, run.period, run.generations) = match verdict.cycle {
                None if condition.is_exact => (RunKind::Exact, None, batch.limit),
                None => (RunKind::Running, None, batch.limit),
                Some((since, 1)) if verdict.population == 0 => (RunKind::Extinct, None, since),
                Some((since, 1)) => (RunKind::Still, Some(1), since + 1),
                Some((since, period)) => (RunKind::Periodic, Some(period), since + period),
            };
        }
        if batch.series {
            let ends: Vec<u64> = runs.iter().map(|run| run.generations).collect();
            runs.iter_mut().zip(lanes.series(&starts, &ends)?).for_each(|(run, series)| run.series = series);
        }
        Ok(runs)
    }

    pub fn alone(&self, replicate: u64) -> Result<Run, JobError> {
        let Self { batch, condition, options, monitor } = *self;
        let mut run = Run::new(replicate, condition.seeds(batch.seed)(replicate));
        let (start, limit) = (condition.start(run.seed, options.memory)?, batch.limit.into());
        let (world, outcome) = if condition.is_exact {
            let mut world = World::new(start, options)?;
            (run.kind, run.first_population) = (RunKind::Exact, word(&world.population()));
            drive(monitor, |budget| world.advance(&limit, budget))?;
            (world, None)
        } else {
            let mut watch = Watch::new(start, options, limit)?;
            run.first_population = word(&watch.world().population());
            drive(monitor, |budget| watch.advance_with(budget, monitor))?;
            watch.finish()
        };
        (run.generations, run.last_population) = (word(world.generation()), word(&world.population()));
        run.changes = Some(self.changes(world, run.generations)?);
        let mut last = run.generations;
        if let Some(outcome) = outcome {
            run.kind = match outcome {
                Outcome::Extinct { .. } => RunKind::Extinct,
                Outcome::Still { .. } => RunKind::Still,
                Outcome::Periodic { .. } => RunKind::Periodic,
                Outcome::Moving { .. } => RunKind::Moving,
                Outcome::Settled { .. } => RunKind::Settled,
                Outcome::Growing { .. } => unreachable!("the watch was not asked to prove growth"),
            };
            run.lifespan = Some(word(outcome.since()));
            run.period = outcome.recurrence().map(|whole| whole.period);
            if run.kind == RunKind::Settled {
                // The period of the population is taken to be even, since a rule with B0 may alternate.
                let cycle = outcome.common_period().and_then(|period| period.checked_mul(1 + period % 2));
                last = last.saturating_add(cycle.unwrap_or(u64::MAX)).min(batch.limit);
            }
        }
        if batch.series {
            // There may be a second copy, for the checkpoint or for another rank.
            memory::reserve_within(last.saturating_mul(16), options.memory)?;
            run.series = self.populations(run.seed, 0..=last)?;
            run.continuation = run.series.split_off(run.generations as usize + 1);
        }
        Ok(run)
    }

    /// How many cells of a world change in the step from a generation that it has not passed.
    pub fn changes(&self, mut world: World, generation: u64) -> Result<u64, JobError> {
        let mut cells_at = |generation: u64| {
            drive(self.monitor, |budget| world.advance(&generation.into(), budget))?;
            Ok::<_, JobError>(world.rule().counted_cells(&world.visible_pattern()))
        };
        Ok(word(&difference(&cells_at(generation)?, &cells_at(generation + 1)?).population()))
    }

    /// The populations of the fill with this seed, at some generations in order.
    pub fn populations(&self, seed: u64, times: impl Iterator<Item = u64>) -> Result<Vec<u64>, JobError> {
        let mut world = World::new(self.condition.start(seed, self.options.memory)?, self.options)?;
        let mut populations = Vec::with_capacity(times.size_hint().0);
        for generation in times {
            drive(self.monitor, |budget| world.advance(&generation.into(), budget))?;
            populations.push(word(&world.population()));
        }
        Ok(populations)
    }
}

/// A generation is at most the limit. A population of 2^64 would have to grow from a random fill.
fn word(number: &BigUint) -> u64 {
    number.try_into().unwrap_or(u64::MAX)
}
