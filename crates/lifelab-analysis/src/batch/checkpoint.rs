//! Keeping the runs of a batch in a [`Journal`] as they are made.
//!
//! The header has five lines, which hold all that decides the runs. Each record holds some consecutive runs of one
//! condition. Its position is the number of that condition, and how many of its runs came before. From the first record
//! that is changed, missing or out of place, the runs are made again.
//!
//! Version 1 has no checksum of its header or of positions. Its first and last runs are replayed to check that they
//! belong to this batch.

use std::collections::VecDeque;

use lifelab_engines::Options;
use lifelab_jobs::{
    JobError,
    journal::{Format, Journal, JournalError, Problem, checksum},
};
use lifelab_model::Monitor;

use super::{Batch, BatchError, Condition, Run, RunKind, condition::spelling, runs::Runner};

/// The format of a batch's checkpoint.
pub const CHECKPOINT: Format = Format {
    kind: "batch",
    version: 2,
    read_earlier: |version, lines| {
        Some(lines.take(SETTINGS).collect::<Vec<_>>()).filter(|lines| version == 1 && lines.len() == SETTINGS)
    },
};

const SETTINGS: usize = 5;

/// How many runs are replayed at each end of a file of version 1.
const REPLAYED: usize = 4;

/// The most populations in a record, unless one run has more. A record is held in memory when it is read.
const MOST_POPULATIONS: u64 = 1 << 17;

/// A run's kind as its place in [`RunKind::ALL`], its lifespan, period, last generation, first and last population, and
/// its series followed by its continuation.
type SavedRun = (u8, Option<u64>, Option<u64>, u64, u64, u64, Vec<u64>);

impl Batch {
    /// The header of its checkpoint.
    pub fn settings(&self) -> [String; SETTINGS] {
        let describe = |condition: &Condition| {
            let (rule, (width, height)) = (condition.rule(), condition.size());
            // A rule file can change under one name.
            let file: String = rule.file_text().into_iter().flat_map(str::lines).collect();
            format!("{rule}{} {width}x{height} {}\n{file}", condition.space(), spelling(condition.amount()))
        };
        let (count, checksum) = (self.conditions.len(), checksum(self.conditions.iter().map(describe)));
        [
            format!("seed {}", self.seed),
            format!("replicates {}", self.replicates),
            format!("limit {}", self.limit),
            format!("series {}", if self.series { "yes" } else { "no" }),
            format!("conditions {count}, whose rules, grids and amounts have the checksum {checksum:08x}"),
        ]
    }

    /// Appends consecutive runs of one condition.
    pub(super) fn save(&self, journal: &mut Journal, index: usize, runs: &[Run]) -> Result<(), JournalError> {
        let saved = |run: &Run| -> SavedRun {
            let Run { kind, lifespan, period, generations, first_population, last_population, .. } = *run;
            let series = [&*run.series, &run.continuation].concat();
            (kind as u8, lifespan, period, generations, first_population, last_population, series)
        };
        let most =
            if self.series { (MOST_POPULATIONS / self.limit.max(1)).max(1) as usize } else { usize::MAX };
        runs.chunks(most).try_for_each(|runs| {
            journal
                .append(&[index as u64, runs[0].replicate - 1], &runs.iter().map(saved).collect::<Vec<_>>())
        })
    }

    /// Delivers the runs of a checkpoint as far as it is sound, and cuts off the rest. A new checkpoint gets its header.
    pub(super) fn read_back<E: From<BatchError>>(
        &self,
        journal: &mut Journal,
        options: Options,
        monitor: &dyn Monitor,
        mut deliver: impl FnMut(usize, &[Run]) -> Result<(), E>,
    ) -> Result<(), JobError<E>> {
        let options = Options { cluster: None, ..options };
        let runner =
            |index: usize| Runner { batch: self, condition: &self.conditions[index], options, monitor };
        match journal.header() {
            [] => journal.replace(self.settings().into()).map_err(failed)?,
            _ => journal.check_settings(&self.settings()).map_err(failed)?,
        }
        let is_first_version = journal.version() == 1;
        if is_first_version {
            // A changed header shows in the first runs, and a missing record in the last ones, which it has shifted.
            let (mut first, mut last) = (Vec::new(), VecDeque::new());
            self.for_each_record(journal, monitor, |index, runs| {
                for run in runs {
                    if first.len() < REPLAYED {
                        first.push((index, run))
                    } else {
                        last.push_back((index, run))
                    }
                    last.drain(..last.len().saturating_sub(REPLAYED));
                }
                Ok::<_, JobError<E>>(())
            })?;
            for (index, run) in first.into_iter().chain(last) {
                let replayed = runner(index).populations(run.seed, [0, run.generations]).map_err(widen)?;
                if replayed != [run.first_population, run.last_population] {
                    return Err(failed(journal.error(Problem::Damaged)));
                }
            }
        }
        self.for_each_record(journal, monitor, |index, mut runs| {
            // Version 1 did not keep what a settled run does after its end.
            let is_incomplete = |run: &&mut Run| run.kind == RunKind::Settled && run.continuation.is_empty();
            for run in runs.iter_mut().filter(is_incomplete).filter(|_| self.series && is_first_version) {
                *run = runner(index).alone(run.replicate).map_err(widen)?;
            }
            deliver(index, &runs).map_err(JobError::Failed)
        })?;
        journal.truncate().map_err(failed)
    }

    /// Visits the records up to the first that is not sound.
    fn for_each_record<E: From<BatchError>>(
        &self,
        journal: &mut Journal,
        monitor: &dyn Monitor,
        mut visit: impl FnMut(usize, Vec<Run>) -> Result<(), JobError<E>>,
    ) -> Result<(), JobError<E>> {
        journal.rewind().map_err(failed)?;
        let (mut index, mut made) = (0, 0);
        while let Some(saved) = journal.read(&[index as u64, made]).map_err(failed)? {
            let runs =
                self.restore(index, made, saved).ok_or_else(|| failed(journal.error(Problem::Damaged)))?;
            monitor.check()?;
            made += runs.len() as u64;
            visit(index, runs)?;
            if made == self.replicates {
                (index, made) = (index + 1, 0);
            }
        }
        Ok(())
    }

    /// The runs of a condition after the first `made`, if this batch can have such runs.
    fn restore(&self, index: usize, made: u64, saved: Vec<SavedRun>) -> Option<Vec<Run>> {
        let condition = self.conditions.get(index)?;
        let run = |(replicate, saved): (u64, SavedRun)| {
            let (kind, lifespan, period, generations, first_population, last_population, mut series) = saved;
            let kind = *RunKind::ALL.get(usize::from(kind))?;
            let fits_limit =
                if kind == RunKind::Running { generations == self.limit } else { generations <= self.limit };
            if replicate > self.replicates
                || !fits_limit
                || self.series != (series.len() as u64 > generations)
            {
                return None;
            }
            let continuation =
                if self.series { series.split_off(generations as usize + 1) } else { Vec::new() };
            let seed = condition.seed(self.seed, replicate);
            Some(Run {
                replicate,
                seed,
                kind,
                lifespan,
                period,
                generations,
                first_population,
                last_population,
                series,
                continuation,
            })
        };
        (made + 1..).zip(saved).map(run).collect()
    }
}

fn failed<E: From<BatchError>>(error: JournalError) -> JobError<E> {
    JobError::Failed(BatchError::from(error).into())
}

fn widen<E: From<BatchError>>(error: JobError<BatchError>) -> JobError<E> {
    match error {
        JobError::Cancelled => JobError::Cancelled,
        JobError::Failed(error) => JobError::Failed(error.into()),
    }
}
