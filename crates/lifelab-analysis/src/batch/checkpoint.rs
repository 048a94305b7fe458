//! Keeping the runs of a batch in a [`Journal`] as they are made.
//!
//! The header has five lines, which hold all that decides the runs. Each record holds some consecutive runs of one
//! condition. Its position is the number of that condition, and how many of its runs came before. From the first record
//! that is changed, missing or out of place, the runs are made again.
//!
//! Version 1 has no checksum of its header or of positions. Its first and last runs are replayed to check that they
//! belong to this batch. Nor does it hold the runs' activity, for which the short ones are replayed too.

use lifelab_engines::{Options, World};
use lifelab_jobs::{
    JobError,
    journal::{Format, Journal, JournalError, Problem, checksum},
};
use lifelab_model::Monitor;

use super::{Batch, Condition, Run, RunKind, condition::spelling, runs::Runner};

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

/// A run of version 1 is replayed for its activity if its cells times its generations are at most this many.
const SHORT_RUN: u128 = 1 << 30;

/// The most populations in a record, unless one run has more. A record is held in memory when it is read.
const MOST_POPULATIONS: u64 = 1 << 17;

/// A run's kind, lifespan, period, last generation, first and last population, and
/// its series followed by its continuation.
type SavedRun = (RunKind, Option<u64>, Option<u64>, u64, u64, u64, Vec<u64>);

impl Batch {
    /// The header of its checkpoint.
    pub fn settings(&self) -> [String; SETTINGS] {
        let describe = |condition: &Condition| {
            let (rule, (width, height)) = (&condition.rule, condition.size);
            // A rule file can change under one name.
            let file: String = rule.file_text().into_iter().flat_map(str::lines).collect();
            let exact = if condition.is_exact { " exact" } else { "" };
            format!(
                "{rule}{} {width}x{height} {}{exact}\n{file}",
                condition.space,
                spelling(condition.amount)
            )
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
            (kind, lifespan, period, generations, first_population, last_population, series)
        };
        let most =
            if self.series { (MOST_POPULATIONS / self.limit.max(1)).max(1) as usize } else { usize::MAX };
        runs.chunks(most).try_for_each(|runs| {
            let (position, saved) =
                ([index as u64, runs[0].replicate - 1], Vec::from_iter(runs.iter().map(saved)));
            match journal.version() {
                1 => journal.append(&position, &saved),
                _ => journal.append(&position, &(saved, Vec::from_iter(runs.iter().map(|run| run.changes)))),
            }
        })
    }

    /// The next record, which follows so many runs in all, with the number of its condition. `None` if it is not sound.
    fn read(&self, journal: &mut Journal, made: u64) -> Result<Option<(usize, Vec<Run>)>, JournalError> {
        let (index, before) = (made / self.replicates.max(1), made % self.replicates.max(1));
        let record: Option<(Vec<SavedRun>, Vec<Option<u64>>)> = match journal.version() {
            1 => journal.read(&[index, before])?.map(|saved| (saved, Vec::new())),
            _ => journal.read(&[index, before])?,
        };
        let Some((saved, changes)) = record else { return Ok(None) };
        let damaged = || journal.error(Problem::Damaged);
        let seed = self.conditions.get(index as usize).ok_or_else(damaged)?.seeds(self.seed);
        let restore = |(replicate, saved): (u64, SavedRun)| {
            let (mut run, last) = (Run::new(replicate, seed(replicate)), saved.3);
            (run.kind, run.lifespan, run.period, _, run.first_population, run.last_population, run.series) =
                saved;
            run.changes = changes.get((replicate - before - 1) as usize).copied().flatten();
            let fits_limit = if matches!(run.kind, RunKind::Running | RunKind::Exact) {
                last == self.limit
            } else {
                last <= self.limit
            };
            if replicate > self.replicates || !fits_limit || self.series != (run.series.len() as u64 > last) {
                return Err(damaged());
            }
            let continuation = if self.series { run.series.split_off(last as usize + 1) } else { Vec::new() };
            Ok(Run { generations: last, continuation, ..run })
        };
        Ok(Some((index as usize, (before + 1..).zip(saved).map(restore).collect::<Result<_, _>>()?)))
    }

    /// Gives `deliver` the runs of a checkpoint as far as they are sound, and cuts off the rest. A new checkpoint gets
    /// its header. The inner error is that of `deliver`.
    pub(super) fn read_back<E>(
        &self,
        journal: &mut Journal,
        options: Options,
        monitor: &dyn Monitor,
        mut deliver: impl FnMut(usize, &[Run]) -> Result<(), E>,
    ) -> Result<Result<(), E>, JobError> {
        let options = Options { cluster: None, ..options };
        let runner =
            |index: usize| Runner { batch: self, condition: &self.conditions[index], options, monitor };
        match journal.header() {
            [] => journal.replace(self.settings().into())?,
            _ => journal.check_settings(&self.settings())?,
        }
        // A changed header shows in the first runs, and a missing record in the last ones, which it has shifted.
        let (mut ends, mut made, is_first_version) = (Vec::new(), 0, journal.version() == 1);
        while is_first_version && let Some((index, runs)) = self.read(journal, made)? {
            monitor.check()?;
            made += runs.len() as u64;
            ends.extend(runs.into_iter().map(|run| (index, run)));
            if ends.len() > 2 * REPLAYED {
                ends.drain(REPLAYED..ends.len() - REPLAYED);
            }
        }
        for (index, run) in ends {
            let replayed = runner(index).populations(run.seed, [0, run.generations].into_iter())?;
            if replayed != [run.first_population, run.last_population] {
                return Err(journal.error(Problem::Damaged).into());
            }
        }
        journal.rewind()?;
        made = 0;
        while let Some((index, mut runs)) = self.read(journal, made)? {
            monitor.check()?;
            // Version 1 did not keep what a settled run does after its end.
            let is_incomplete = |run: &&mut Run| run.kind == RunKind::Settled && run.continuation.is_empty();
            for run in runs.iter_mut().filter(is_incomplete).filter(|_| self.series && is_first_version) {
                *run = runner(index).alone(run.replicate)?;
            }
            let (condition, (width, height)) = (&self.conditions[index], self.conditions[index].size);
            let is_short = |run: &&mut Run| {
                u128::from(width) * u128::from(height) <= SHORT_RUN / u128::from(run.generations + 1)
            };
            for run in runs.iter_mut().filter(|run| run.changes.is_none()).filter(is_short) {
                let world = World::new(condition.start(run.seed, options.memory)?, options)?;
                run.changes = Some(runner(index).changes(world, run.generations)?);
            }
            made += runs.len() as u64;
            if let Err(error) = deliver(index, &runs) {
                return Ok(Err(error));
            }
        }
        Ok(Ok(journal.truncate()?))
    }
}
