//! A file that keeps the runs of a batch as they are made.
//!
//! Six lines of text give a version and what decides the runs. Frames follow, each some runs of one condition in
//! order: the length of the rest in eight bytes and its CRC-32 in four, both little-endian, and then a list of
//! [`Record`]s in postcard's encoding. The file only grows, so a kill can harm no more than its last frame.

use std::{
    fs::{File, TryLockError},
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write},
    path::Path,
    sync::atomic::{AtomicBool, Ordering},
    time::{Duration, Instant},
};

use thiserror::Error;

use super::{Batch, BatchError, Run, RunKind, Summary};
use crate::Options;

const HEADING: &str = "lifelab batch ";
const VERSION: &str = "1";
const LINES: usize = 6;

/// How much a failure of the power may lose.
const SYNC_EVERY: Duration = Duration::from_secs(2);

/// A run's kind as its place in [`RunKind::ALL`], lifespan, period, last generation, first and last population,
/// and series.
type Record<S> = (u8, Option<u64>, Option<u64>, u64, u64, u64, S);

/// A checkpoint that a batch cannot use.
#[derive(Debug, Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum CheckpointError {
    #[error("it is not a checkpoint of a batch")]
    Foreign,
    #[error("it has version {0}, which only a later lifelab can read")]
    Version(String),
    #[error("it is for \"{saved}\", but this batch is for \"{wanted}\"")]
    OtherPlan { saved: String, wanted: String },
    #[error("another batch is using it")]
    InUse,
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// An open checkpoint, new or not.
#[derive(Debug)]
pub struct Checkpoint {
    file: BufReader<File>,
    /// Its lines of text, which a new one does not have yet.
    lines: Vec<String>,
}

impl Checkpoint {
    /// Opens the file, or creates it. What is there is not changed.
    pub fn open(path: &Path) -> Result<Self, CheckpointError> {
        if path.exists() && !path.is_file() {
            return Err(io::Error::other("it is not an ordinary file").into());
        }
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        // Some clusters' file systems have no locks, and that is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(CheckpointError::InUse);
        }
        let mut file = BufReader::new(file);
        let lines = file.by_ref().take(1000).split(b'\n').take(LINES);
        let lines: Vec<String> =
            lines.map(|line| Ok(String::from_utf8_lossy(&line?).into())).collect::<io::Result<_>>()?;
        match lines.first().map(|line| line.strip_prefix(HEADING)) {
            None => {}
            Some(Some(VERSION)) if lines.len() == LINES => {}
            Some(None | Some(VERSION)) => return Err(CheckpointError::Foreign),
            Some(Some(other)) => return Err(CheckpointError::Version(other.to_owned())),
        }
        Ok(Self { file, lines })
    }

    /// The seed of the batch that it holds, if it holds one.
    pub fn seed(&self) -> Option<u64> {
        self.lines.iter().find_map(|line| line.strip_prefix("seed ")?.parse().ok())
    }

    /// Refuses a batch other than the one that it holds.
    pub fn check(&self, batch: &Batch) -> Result<(), CheckpointError> {
        match self.lines.iter().zip(batch.lines()).find(|(saved, wanted)| *saved != wanted) {
            Some((saved, wanted)) => Err(CheckpointError::OtherPlan { saved: saved.clone(), wanted }),
            None => Ok(()),
        }
    }

    /// The next frame's records, unless it is missing or damaged.
    fn read_frame(&mut self) -> io::Result<Option<Vec<Record<Vec<u64>>>>> {
        let mut read = |length: u64| {
            let mut bytes = Vec::new();
            self.file.by_ref().take(length).read_to_end(&mut bytes).map(|_| bytes)
        };
        let (length, checksum) = (read(8)?, read(4)?);
        let body = read(length.try_into().map_or(0, u64::from_le_bytes))?;
        Ok(postcard::from_bytes(&body).ok().filter(|_| checksum == crc(&body).to_le_bytes()))
    }
}

fn frame(runs: &[Run]) -> Vec<u8> {
    let records: Vec<Record<&[u64]>> = runs
        .iter()
        .map(|run| {
            let Run { kind, lifespan, period, generations, first_population, last_population, .. } = *run;
            (kind as u8, lifespan, period, generations, first_population, last_population, &*run.series)
        })
        .collect();
    let body = postcard::to_stdvec(&records).expect("numbers can be encoded");
    [&(body.len() as u64).to_le_bytes()[..], &crc(&body).to_le_bytes(), &body].concat()
}

fn crc(bytes: &[u8]) -> u32 {
    let mut checksum = flate2::Crc::new();
    checksum.update(bytes);
    checksum.sum()
}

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
        let (mut index, mut sound) = (0, checkpoint.file.stream_position().map_err(failure)?);
        while let Some(records) = checkpoint.read_frame().map_err(failure)? {
            let Some(runs) = summaries.get(index).and_then(|made| self.restore(index, made.runs(), records))
            else {
                break;
            };
            if stop.load(Ordering::Relaxed) {
                return Ok(summaries);
            }
            runs.iter().for_each(|run| summaries[index].add(run));
            deliver(index, &runs, prepare(index, &runs))?;
            index += usize::from(summaries[index].runs() == self.replicates);
            sound = checkpoint.file.stream_position().map_err(failure)?;
        }

        let (mut file, mut last_sync) = (checkpoint.file.into_inner(), Instant::now());
        file.set_len(sound).and_then(|()| file.seek(SeekFrom::End(0))).map_err(failure)?;
        if checkpoint.lines.is_empty() {
            // Half a heading would be taken for somebody else's file.
            let written = file.write_all((self.lines().join("\n") + "\n").as_bytes());
            written.or_else(|error| file.set_len(0).and(Err(error))).map_err(failure)?;
        }
        let prepare = |index: usize, runs: &[Run]| (prepare(index, runs), frame(runs));
        let summaries =
            self.run_after(summaries, options, stop, prepare, |index, runs, (prepared, frame)| {
                file.write_all(&frame).map_err(failure)?;
                if last_sync.elapsed() > SYNC_EVERY {
                    file.sync_data().map_err(failure)?;
                    last_sync = Instant::now();
                }
                deliver(index, runs, prepared)
            })?;
        file.sync_data().map_err(failure)?;
        Ok(summaries)
    }

    /// The runs of a condition that follow those already `made`, if there can be such runs.
    fn restore(&self, index: usize, made: u64, records: Vec<Record<Vec<u64>>>) -> Option<Vec<Run>> {
        let run = |(replicate, record): (u64, Record<_>)| {
            let (kind, lifespan, period, generations, first_population, last_population, series) = record;
            let kind = *RunKind::ALL.get(usize::from(kind)).filter(|_| replicate <= self.replicates)?;
            let seed = self.conditions[index].seed(self.seed, replicate);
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
            })
        };
        (made + 1..).zip(records).map(run).collect()
    }

    fn lines(&self) -> [String; LINES] {
        let mut checksum = flate2::Crc::new();
        for condition in &self.conditions {
            let (rule, (width, height)) = (condition.rule(), condition.size());
            let amount = super::condition::spelling(condition.amount());
            checksum.update(format!("{rule}{} {width}x{height} {amount}\n", condition.space()).as_bytes());
            // A rule file can change under one name.
            rule.file_text()
                .into_iter()
                .flat_map(str::lines)
                .for_each(|line| checksum.update(line.as_bytes()));
        }
        [
            format!("{HEADING}{VERSION}"),
            format!("seed {}", self.seed),
            format!("replicates {}", self.replicates),
            format!("limit {}", self.limit),
            format!("series {}", if self.series { "yes" } else { "no" }),
            format!(
                "conditions {}, whose rules, grids and amounts have the checksum {:08x}",
                self.conditions.len(),
                checksum.sum()
            ),
        ]
    }
}
