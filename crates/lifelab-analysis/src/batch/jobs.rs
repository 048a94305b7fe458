//! A batch as jobs, each some consecutive runs of one condition.

use std::{borrow::Cow, sync::atomic::AtomicBool};

use lifelab_engines::{Options, cluster::RuleText};
use lifelab_formats::start::Overrides;
use lifelab_jobs::{Halt, Jobs, threads, workers};
use lifelab_model::{pattern::Amount, rule::RuleSpec};
use serde::{Deserialize, Serialize};

use super::{Batch, BatchError, Condition, Run, Summary, runs::Runner};

/// How a condition's runs are cut into jobs.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Plan {
    first_job: u64,
    /// The runs that have been made already.
    made: u64,
    runs_per_job: u64,
    on_lanes: bool,
}

pub(crate) struct Runs<'a> {
    batch: Cow<'a, Batch>,
    plans: Vec<Plan>,
    count: u64,
    /// For one job.
    options: Options,
}

impl<'a> Runs<'a> {
    /// The runs that come after those in `summaries`.
    pub(super) fn after(batch: &'a Batch, summaries: &[Summary], options: Options) -> Self {
        let (mut plans, mut count) = (Vec::new(), 0u64);
        for (condition, made) in batch.conditions.iter().zip(summaries.iter().map(Summary::runs)) {
            let (runs_per_job, on_lanes) = batch.cut(condition, options.engine, workers(&options));
            plans.push(Plan { first_job: count, made, runs_per_job, on_lanes });
            count = count.saturating_add((batch.replicates - made).div_ceil(runs_per_job));
        }
        Self::new(Cow::Borrowed(batch), plans, count, options)
    }

    fn new(batch: Cow<'a, Batch>, plans: Vec<Plan>, count: u64, options: Options) -> Self {
        let threads = threads(&options);
        let at_once = count.clamp(1, threads as u64);
        let options = Options {
            threads: Some(threads / at_once as usize),
            memory: options.memory.map(|memory| memory / at_once),
            cluster: None,
            ..options
        };
        Self { batch, plans, count, options }
    }

    pub(super) fn condition_of(&self, job: u64) -> usize {
        self.plans.partition_point(|plan| plan.first_job <= job) - 1
    }
}

impl Jobs for Runs<'_> {
    const NAME: &'static str = "batch";
    type Spec = Brief;
    type Yield = Vec<Run>;
    type Error = BatchError;

    fn count(&self) -> u64 {
        self.count
    }

    fn work(&self, job: u64, stop: &AtomicBool) -> Result<Vec<Run>, Halt<BatchError>> {
        let (batch, index) = (&*self.batch, self.condition_of(job));
        let Plan { first_job, made, runs_per_job, on_lanes } = self.plans[index];
        let done = made + (job - first_job) * runs_per_job;
        let replicates = done + 1..=batch.replicates.min(done.saturating_add(runs_per_job));
        let runner = Runner { batch, condition: &batch.conditions[index], options: self.options, stop };
        match on_lanes {
            true => Ok(runner.side_by_side(replicates)?),
            false => replicates.map(|replicate| runner.alone(replicate)).collect(),
        }
    }

    fn from_spec(spec: Brief, options: Options) -> Self {
        spec.jobs(options)
    }

    fn spec(&self) -> Brief {
        let Batch { ref conditions, replicates, seed, limit, series } = *self.batch;
        let start =
            |condition: &Condition| (condition.space().to_string(), condition.size(), condition.amount());
        let groups = conditions.chunk_by(|first, second| first.rule() == second.rule());
        let groups =
            groups.map(|group| (RuleText::of(group[0].rule()), group.iter().map(start).collect())).collect();
        Brief { groups, replicates, seed, limit, series, plans: self.plans.clone(), count: self.count }
    }
}

/// A grid's suffix, the size of the fill and its amount.
type Start = (String, (u64, u64), Amount);

/// What another rank needs to know.
#[derive(Serialize, Deserialize)]
pub(crate) struct Brief {
    /// The conditions, with each rule once, since it may come with a long file.
    groups: Vec<(RuleText, Vec<Start>)>,
    replicates: u64,
    seed: u64,
    limit: u64,
    series: bool,
    plans: Vec<Plan>,
    count: u64,
}

impl Brief {
    pub fn jobs(self, options: Options) -> Runs<'static> {
        let Self { groups, replicates, seed, limit, series, plans, count } = self;
        let mut conditions = Vec::new();
        for (rule, starts) in groups {
            let rule = rule.rule();
            conditions.extend(starts.into_iter().map(|(suffix, size, amount)| {
                let space = suffix.parse().expect("a grid reads back");
                let rule = Some(RuleSpec { rule: rule.clone(), space: Some(space), warning: None });
                Condition::new(Overrides { rule, size: Some(size), edges: None }, amount)
                    .expect("the leader made it")
            }));
        }
        Runs::new(Cow::Owned(Batch { conditions, replicates, seed, limit, series }), plans, count, options)
    }
}
