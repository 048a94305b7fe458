//! Reading a batch's runs back from its checkpoint, and adding the rest.

use std::{
    collections::VecDeque,
    io::{self, Seek, SeekFrom, Write},
    sync::atomic::{AtomicBool, Ordering},
    time::{Duration, Instant},
};

use lifelab_engines::Options;
use lifelab_jobs::Halt;

use super::{Checkpoint, CheckpointError, HEADING, Place, Record, VERSION, checksum, checksum_line, frame};
use crate::batch::{Batch, BatchError, Run, RunKind, Summary, disk, runs::Runner};

/// How many runs are replayed at each end of a file of version 1.
const REPLAYED: usize = 4;

/// How much a failure of the power may lose.
const SYNC_EVERY: Duration = Duration::from_secs(2);

impl Batch {
    /// As [`Self::run`], but the runs that `checkpoint` holds are delivered from there, and the rest are added to it.
    pub fn run_with_checkpoint<T: Send, E: From<BatchError> + From<CheckpointError> + Send>(
        &self,
        mut checkpoint: Checkpoint,
        options: Options,
        stop: &AtomicBool,
        prepare: impl Fn(usize, &[Run]) -> T + Sync,
        mut deliver: impl FnMut(usize, &[Run], T) -> Result<(), E> + Send,
    ) -> Result<Vec<Summary>, E> {
        let failure = |error: io::Error| E::from(CheckpointError::Io(error));
        checkpoint.check(self)?;
        let mut summaries = vec![Summary::default(); self.conditions.len()];
        let sound = match self.read_back(&mut checkpoint, options, stop, |index, runs| {
            runs.iter().for_each(|run| summaries[index].add(run));
            deliver(index, runs, prepare(index, runs))
        }) {
            Ok(sound) => sound,
            Err(Halt::Stopped) => return Ok(summaries),
            Err(Halt::Failed(error)) => return Err(error),
        };

        let (mut file, mut lines) = (checkpoint.file.into_inner(), checkpoint.checksum);
        file.set_len(sound).and_then(|()| file.seek(SeekFrom::End(0))).map_err(failure)?;
        let (mut length, mut last_sync) = (sound, Instant::now());
        if checkpoint.lines.is_empty() {
            let own = self.lines();
            let text = format!("{HEADING}{VERSION}\n{}\n{}\n", own.join("\n"), checksum_line(&own));
            // Half a heading would be taken for a damaged file.
            file.write_all(text.as_bytes())
                .or_else(|error| file.set_len(0).and(Err(error)))
                .map_err(failure)?;
            (length, lines) = (text.len() as u64, Some(checksum(&own)));
        }
        let prepare = |index: usize, runs: &[Run]| (prepare(index, runs), frame(lines, index, runs));
        let summaries =
            self.run_after(summaries, options, stop, prepare, |index, runs, (prepared, frame)| {
                // Where there are no locks, this is how a second batch shows.
                if file.seek(SeekFrom::End(0)).map_err(failure)? != length {
                    return Err(CheckpointError::InUse.into());
                }
                file.write_all(&frame).map_err(failure)?;
                length += frame.len() as u64;
                if last_sync.elapsed() > SYNC_EVERY {
                    disk::sync(&file).map_err(failure)?;
                    last_sync = Instant::now();
                }
                deliver(index, runs, prepared)
            })?;
        disk::sync(&file).map_err(failure)?;
        Ok(summaries)
    }

    /// Delivers the runs of a checkpoint as far as it is sound, and returns how many bytes that is.
    fn read_back<E: From<BatchError> + From<CheckpointError>>(
        &self,
        checkpoint: &mut Checkpoint,
        options: Options,
        stop: &AtomicBool,
        mut deliver: impl FnMut(usize, &[Run]) -> Result<(), E>,
    ) -> Result<u64, Halt<E>> {
        let options = Options { cluster: None, ..options };
        let runner = |index: usize| Runner { batch: self, condition: &self.conditions[index], options, stop };
        let widen = |halt: Halt<BatchError>| match halt {
            Halt::Stopped => Halt::Stopped,
            Halt::Failed(error) => Halt::Failed(E::from(error)),
        };
        let is_first_version = checkpoint.checksum.is_none();
        if is_first_version {
            // A changed line shows in the first runs, and a missing frame in the last, which it has shifted.
            let (mut first, mut last) = (Vec::new(), VecDeque::new());
            self.for_each_frame(checkpoint, stop, |index, runs| {
                for run in runs {
                    if first.len() < REPLAYED {
                        first.push((index, run))
                    } else {
                        last.push_back((index, run))
                    }
                    last.drain(..last.len().saturating_sub(REPLAYED));
                }
                Ok::<_, Halt<E>>(())
            })?;
            for (index, run) in first.into_iter().chain(last) {
                let replayed = runner(index).populations(run.seed, [0, run.generations]).map_err(widen)?;
                if replayed != [run.first_population, run.last_population] {
                    return Err(Halt::Failed(CheckpointError::Damaged.into()));
                }
            }
        }
        self.for_each_frame(checkpoint, stop, |index, mut runs| {
            // Version 1 kept no sequels.
            let lacks_sequel = |run: &&mut Run| run.kind == RunKind::Settled && run.sequel.is_empty();
            for run in runs.iter_mut().filter(lacks_sequel).filter(|_| self.series && is_first_version) {
                *run = runner(index).alone(run.replicate).map_err(widen)?;
            }
            deliver(index, &runs).map_err(Halt::Failed)
        })
    }

    /// Visits the frames up to the first that is not sound, and returns where that starts. The file is left where
    /// it was.
    fn for_each_frame<E: From<CheckpointError>>(
        &self,
        checkpoint: &mut Checkpoint,
        stop: &AtomicBool,
        mut visit: impl FnMut(usize, Vec<Run>) -> Result<(), Halt<E>>,
    ) -> Result<u64, Halt<E>> {
        let failure = |error: io::Error| Halt::Failed(E::from(error.into()));
        let start = checkpoint.file.stream_position().map_err(failure)?;
        let (mut sound, mut place) = (start, (0, 0));
        while let Some(records) = checkpoint.read_frame(place).map_err(failure)? {
            let runs =
                self.restore(place, records).ok_or_else(|| Halt::Failed(CheckpointError::Damaged.into()))?;
            if stop.load(Ordering::Relaxed) {
                return Err(Halt::Stopped);
            }
            let (index, made) = (place.0, place.1 + runs.len() as u64);
            visit(index, runs)?;
            place = if made == self.replicates { (index + 1, 0) } else { (index, made) };
            sound = checkpoint.file.stream_position().map_err(failure)?;
        }
        checkpoint.file.seek(SeekFrom::Start(start)).map_err(failure)?;
        Ok(sound)
    }

    /// The runs from a place on, if this batch can have such runs there.
    fn restore(&self, (index, made): Place, records: Vec<Record<Vec<u64>>>) -> Option<Vec<Run>> {
        let condition = self.conditions.get(index)?;
        let run = |(replicate, record): (u64, Record<Vec<u64>>)| {
            let (kind, lifespan, period, generations, first_population, last_population, mut series) = record;
            let kind = *RunKind::ALL.get(usize::from(kind))?;
            let fits_limit =
                if kind == RunKind::Running { generations == self.limit } else { generations <= self.limit };
            if replicate > self.replicates
                || !fits_limit
                || self.series != (series.len() as u64 > generations)
            {
                return None;
            }
            let sequel = if self.series { series.split_off(generations as usize + 1) } else { Vec::new() };
            Some(Run {
                replicate,
                seed: condition.seed(self.seed, replicate),
                kind,
                lifespan,
                period,
                generations,
                first_population,
                last_population,
                series,
                sequel,
            })
        };
        (made + 1..).zip(records).map(run).collect()
    }
}
