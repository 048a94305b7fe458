//! A file that keeps the runs of a batch as they are made.
//!
//! Six lines of text give a version and what decides the runs, and a seventh their CRC-32. Frames follow, each some
//! runs of one condition in order: the length of the rest in eight bytes and a checksum in four, both little-endian,
//! and then a list of [`Record`]s in postcard's encoding. The file only grows, so a kill can harm no more than its
//! last frame.
//!
//! A run's number is its place in the file. So a frame's checksum covers the lines and that place as well as the
//! records, and from the first frame that is changed, missing or misplaced, the runs are made again.
//!
//! Version 1 has no seventh line, and its checksums cover the records alone. Its first and last runs are replayed
//! to see that they are this batch's.

use std::{
    collections::VecDeque,
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write},
    path::Path,
    sync::atomic::{AtomicBool, Ordering},
    time::{Duration, Instant},
};

use thiserror::Error;

use super::{Batch, BatchError, Run, RunKind, Summary, disk, runs::Runner};
use crate::{Options, cluster::Halt};

const HEADING: &str = "lifelab batch ";
const VERSION: &str = "2";
/// The lines between the version and their checksum.
const LINES: usize = 5;

/// How many runs are replayed at each end of a file of version 1.
const REPLAYED: usize = 4;

/// How much a failure of the power may lose.
const SYNC_EVERY: Duration = Duration::from_secs(2);

/// A run's kind as its place in [`RunKind::ALL`], lifespan, period, last generation, first and last population,
/// and series with its sequel.
type Record<S> = (u8, Option<u64>, Option<u64>, u64, u64, u64, S);

/// A checkpoint that a batch cannot use.
#[derive(Debug, Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum CheckpointError {
    #[error("it is not a checkpoint of a batch")]
    Foreign,
    #[error("it has version {0}, which only a later lifelab can read")]
    Version(String),
    #[error("it is damaged: its first lines or its runs have been changed")]
    Damaged,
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
    /// Its lines of text between the version and the checksum, which a new one does not have yet.
    lines: Vec<String>,
    /// The checksum of its lines, unless it has version 1.
    checksum: Option<u32>,
}

/// The place of a run: the number of its condition, and how many runs of that come before it.
type Place = (usize, u64);

impl Checkpoint {
    /// Opens the file, or creates it. What is there is not changed.
    pub fn open(path: &Path) -> Result<Self, CheckpointError> {
        if path.exists() && !path.is_file() {
            return Err(io::Error::other("it is not an ordinary file").into());
        }
        let mut file = BufReader::new(disk::open_locked(path)?.ok_or(CheckpointError::InUse)?);
        let mut read_lines = |count| -> io::Result<Vec<String>> {
            let lines = file.by_ref().take(1000).split(b'\n').take(count);
            lines.map(|line| Ok(String::from_utf8_lossy(&line?).into())).collect()
        };
        let Some(heading) = read_lines(1)?.pop() else {
            return Ok(Self { file, lines: Vec::new(), checksum: None });
        };
        let lines = read_lines(LINES)?;
        let checksum = match heading.strip_prefix(HEADING).ok_or(CheckpointError::Foreign)? {
            "1" if lines.len() == LINES => None,
            VERSION if read_lines(1)? == [checksum_line(&lines)] => Some(checksum(&lines)),
            later if later.parse::<u32>().is_ok_and(|version| version > 2) => {
                return Err(CheckpointError::Version(later.to_owned()));
            }
            _ => return Err(CheckpointError::Damaged),
        };
        Ok(Self { file, lines, checksum })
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

    /// The records of the next frame, unless it is damaged or is not the one for this place.
    fn read_frame(&mut self, place: Place) -> io::Result<Option<Vec<Record<Vec<u64>>>>> {
        let mut read = |length: u64| {
            let mut bytes = Vec::new();
            self.file.by_ref().take(length).read_to_end(&mut bytes).map(|_| bytes)
        };
        let (length, found) = (read(8)?, read(4)?);
        let body = read(length.try_into().map_or(0, u64::from_le_bytes))?;
        let is_sound = found == frame_checksum(self.checksum, place, &body);
        Ok(is_sound.then(|| postcard::from_bytes(&body).ok()).flatten())
    }
}

fn checksum(lines: &[String]) -> u32 {
    crc(&[lines.join("\n").as_bytes()])
}

fn checksum_line(lines: &[String]) -> String {
    format!("checksum {:08x}", checksum(lines))
}

/// `lines` is the checksum of the file's lines, which version 1 lacks.
fn frame_checksum(lines: Option<u32>, (condition, made): Place, body: &[u8]) -> [u8; 4] {
    let context = lines.map(|lines| [lines.into(), condition as u64, made].map(u64::to_le_bytes));
    crc(&[context.as_ref().map_or(&[], |words| words.as_flattened()), body]).to_le_bytes()
}

fn frame(lines: Option<u32>, condition: usize, runs: &[Run]) -> Vec<u8> {
    let records: Vec<Record<Vec<u64>>> = runs
        .iter()
        .map(|run| {
            let Run { kind, lifespan, period, generations, first_population, last_population, .. } = *run;
            let series = [&*run.series, &run.sequel].concat();
            (kind as u8, lifespan, period, generations, first_population, last_population, series)
        })
        .collect();
    let body = postcard::to_stdvec(&records).expect("numbers can be encoded");
    let checksum = frame_checksum(lines, (condition, runs[0].replicate - 1), &body);
    [&(body.len() as u64).to_le_bytes()[..], &checksum, &body].concat()
}

fn crc(parts: &[&[u8]]) -> u32 {
    let mut checksum = flate2::Crc::new();
    parts.iter().for_each(|part| checksum.update(part));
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
