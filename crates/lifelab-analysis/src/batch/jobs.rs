//! A batch as jobs, each some consecutive runs of one condition.

use std::borrow::Cow;

use lifelab_engines::{Lanes, Options};
use lifelab_jobs::{JobError, Jobs, threads, workers};
use lifelab_model::Monitor;
use serde::{Deserialize, Serialize};

use super::{Batch, Condition, Run, Summary, runs::Runner};

/// What a thread needs for a small world that runs alone.
const SMALL_WORLD_BYTES: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
pub(crate) struct RunJobs<'a> {
    batch: Cow<'a, Batch>,
    /// One for each condition.
    divisions: Vec<Division>,
    count: u64,
    least_memory: u64,
}

/// How a condition's runs are divided into jobs.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Division {
    first_job: u64,
    /// The runs that have been made already.
    made: u64,
    /// How many runs a job makes side by side. Without lanes, a job is one run.
    lanes: Option<u64>,
}

impl<'a> RunJobs<'a> {
    /// The runs that come after those in `summaries`.
    pub(super) fn after(batch: &'a Batch, summaries: &[Summary], options: &Options) -> Self {
        let (mut divisions, mut count, mut least_memory) = (Vec::new(), 0u64, SMALL_WORLD_BYTES);
        for (condition, made) in batch.conditions.iter().zip(summaries.iter().map(Summary::runs)) {
            let (lanes, bytes) = batch.runs_side_by_side(condition, options).unzip();
            divisions.push(Division { first_job: count, made, lanes });
            count = count.saturating_add((batch.replicates - made).div_ceil(lanes.unwrap_or(1)));
            least_memory = least_memory.max(bytes.unwrap_or(0));
        }
        Self { batch: Cow::Borrowed(batch), divisions, count, least_memory }
    }

    pub(super) fn condition_of(&self, job: u64) -> usize {
        self.divisions.partition_point(|division| division.first_job <= job) - 1
    }
}

impl Jobs for RunJobs<'_> {
    const NAME: &'static str = "batch";
    type Output = Vec<Run>;

    fn count(&self) -> u64 {
        self.count
    }

    fn least_memory(&self) -> u64 {
        self.least_memory
    }

    fn run(&self, job: u64, options: Options, monitor: &dyn Monitor) -> Result<Vec<Run>, JobError> {
        let (batch, index) = (&*self.batch, self.condition_of(job));
        let Division { first_job, made, lanes } = self.divisions[index];
        let done = made + (job - first_job) * lanes.unwrap_or(1);
        let runner = Runner { batch, condition: &batch.conditions[index], options, monitor };
        match lanes {
            Some(runs) => runner.side_by_side(done + 1..=batch.replicates.min(done.saturating_add(runs))),
            None => Ok(vec![runner.alone(done + 1)?]),
        }
    }
}

impl Batch {
    /// How many runs a job makes on lanes and the bytes that those may take, unless runs are better made one at a time.
    fn runs_side_by_side(&self, condition: &Condition, options: &Options) -> Option<(u64, u64)> {
        const LANES: u64 = 512;
        // Lanes take every step, where a world alone skips round its cycle.
        let is_long = condition.is_exact && self.limit > 1 << 17;
        if is_long || options.engine.is_some() || !Lanes::suit(&condition.rule, &condition.space) {
            return None;
        }
        let ((width, height), planes) =
            (condition.size, u64::from((condition.rule.states() - 1).ilog2()) + 1);
        let cells = width * height;
        // Eight vectors for each cell; and for each run, five copies of its cells, its row and its series.
        let fixed_bytes = LANES * cells * planes;
        let series_bytes = if self.series { self.limit.saturating_mul(16) } else { 0 };
        let run_bytes = series_bytes.saturating_add(40 * width.div_ceil(64) * height * planes + 400);
        let fitting =
            |parts: u64| (options.memory.unwrap_or(u64::MAX) / parts).saturating_sub(fixed_bytes) / run_bytes;
        // Full lanes on fewer threads are faster than half-empty lanes on all.
        let mut most = fitting(2 * threads(options) as u64).max(LANES).min(fitting(2));
        if self.series {
            most = most.min((1 << 25) / self.limit.max(1)).max(1);
        }
        let share = self.replicates.div_ceil(workers(options)).min((1 << 23) / cells).min(8192);
        let runs = share.next_multiple_of(LANES).min(most);
        // Lanes cost the same however few are taken, and a larger world alone uses the vectors better.
        (self.replicates.min(most) > cells / 8)
            .then(|| (runs, runs.min(self.replicates).saturating_mul(run_bytes).saturating_add(fixed_bytes)))
    }
}

#[cfg(test)]
mod tests {
    use lifelab_engines::EngineKind;
    use lifelab_formats::start::Overrides;
    use lifelab_model::pattern::Amount;

    use super::*;

    /// The tests that compare lanes with the watch rely on this to reach both.
    #[test]
    fn lanes_take_more_runs_than_an_eighth_of_the_cells_unless_an_engine_is_named() {
        let condition = Condition::new(Overrides::default(), Amount::Count(50)).unwrap();
        let on_lanes = |replicates, engine| {
            let batch = Batch { conditions: Vec::new(), replicates, seed: 1, limit: 400, series: true };
            batch.runs_side_by_side(&condition, &Options { engine, ..Options::default() }).is_some()
        };
        assert!(on_lanes(19, None) && !on_lanes(18, None) && !on_lanes(19, Some(EngineKind::Dense)));
    }
}
