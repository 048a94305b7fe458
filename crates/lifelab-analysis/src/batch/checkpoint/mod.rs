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

mod resume;

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use thiserror::Error;

use super::{Batch, Run, disk};

const HEADING: &str = "lifelab batch ";
const VERSION: &str = "2";
/// The lines between the version and their checksum.
const LINES: usize = 5;

/// A run's kind as its place in [`RunKind::ALL`](super::RunKind::ALL), lifespan, period, last generation, first and last population,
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
