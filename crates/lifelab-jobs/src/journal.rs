//! The file behind every checkpoint.
//!
//! A journal starts with a *header* of text. Its first line names the kind of work and the version of the format, and
//! its last line is the CRC-32 of the lines between:
//!
//! ```text
//! lifelab batch 2
//! seed 4
//! replicates 2
//! ...
//! checksum e13a9a9d
//! ```
//!
//! *Records* may follow. Each has its length in eight bytes and a checksum in four, both little-endian, and then a value
//! in postcard's encoding. The checksum also covers the header and the record's *position*, which is a few numbers that
//! say which part of the work it holds. So a record that is cut short, changed, repeated or out of place is noticed.
//!
//! Work with a small state, such as a census, keeps that state in the header and [replaces](Journal::replace) the file
//! in one step. Work with many results, such as a batch, [appends](Journal::append) them. A kill can then harm only the
//! last record.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use lifelab_formats::format::harmless;
use serde::{Serialize, de::DeserializeOwned};
use thiserror::Error;

use crate::files::{self, PendingFile, Target, disk};

/// How often work should reach the disk, and so how much of it a power failure may lose.
pub const SAVE_INTERVAL: Duration = Duration::from_secs(2);

/// The lines of a header, without their endings.
pub type Lines<'a> = &'a mut dyn Iterator<Item = String>;

/// The kind of work that a journal holds.
#[derive(Debug)]
pub struct Format {
    /// Its name in the first line and in messages, such as `census`.
    pub kind: &'static str,
    /// The version that is written.
    pub version: u32,
    /// Reads the rest of a header that has this earlier version, or gives `None` if it is damaged. The checksum of a
    /// record of an earlier version covers only its value.
    pub read_earlier: fn(u32, Lines<'_>) -> Option<Vec<String>>,
}

/// A checkpoint that cannot be used.
#[derive(Debug, Error)]
#[error("cannot use the checkpoint {name}: {problem}")]
pub struct JournalError {
    /// The file's name.
    pub name: String,
    /// What is wrong.
    pub problem: Problem,
}

/// What is wrong with a checkpoint.
#[derive(Debug, Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum Problem {
    #[error("it is not a checkpoint of a {0}")]
    Foreign(&'static str),
    #[error("it has version {0}, which only a later lifelab can read")]
    Version(u32),
    #[error("it is damaged: a part of it has been changed or is missing")]
    Damaged,
    #[error("it is for \"{saved}\", but this {kind} is for \"{wanted}\"")]
    OtherSettings { kind: &'static str, saved: String, wanted: String },
    #[error("another {0} is using it")]
    InUse(&'static str),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// An open checkpoint, which is locked against other processes.
///
/// Not every file system has locks, so each write also checks that nobody else has changed the file.
#[derive(Debug)]
pub struct Journal {
    format: &'static Format,
    name: String,
    path: PathBuf,
    /// `None` while the file is being replaced.
    file: Option<BufReader<File>>,
    version: u32,
    header: Vec<String>,
    /// The header as it stands in the file.
    header_bytes: Vec<u8>,
    /// Where the last record that was read or written ends.
    end: u64,
    last_sync: Instant,
    /// Whether the file was created only to be locked.
    is_placeholder: bool,
}

impl Journal {
    /// Locks the file and reads its header. A file that does not exist counts as empty. Nothing in it is changed.
    pub fn open(path: &Path, format: &'static Format) -> Result<Self, JournalError> {
        let mut journal = Self {
            format,
            name: harmless(&path.to_string_lossy()),
            path: path.to_owned(),
            file: None,
            version: format.version,
            header: Vec::new(),
            header_bytes: Vec::new(),
            end: 0,
            last_sync: Instant::now(),
            is_placeholder: false,
        };
        journal.attempt(|journal| {
            journal.path = Target::locate(path)?.into_file()?;
            journal.is_placeholder = !journal.path.exists();
            journal.read_header()
        })?;
        Ok(journal)
    }

    fn read_header(&mut self) -> Result<(), Problem> {
        let Format { kind, version: current, read_earlier } = *self.format;
        let (file, mut bytes) = (self.file()?, Vec::new());
        // Another kind of file may be large, and have no line breaks.
        if file.take(100).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(());
        }
        let first = String::from_utf8_lossy(&bytes);
        let version = first.trim_start_matches('\u{feff}').strip_prefix(&format!("lifelab {kind} "));
        let version = version.ok_or(Problem::Foreign(kind))?.trim().parse().map_err(|_| Problem::Damaged)?;
        let mut failure = Ok(0);
        let mut lines = std::iter::from_fn(|| {
            let start = bytes.len();
            failure = file.read_until(b'\n', &mut bytes);
            Some(str::from_utf8(&bytes[start..]).ok().filter(|line| !line.is_empty())?.trim().to_owned())
        });
        let header = match version {
            _ if version > current => return Err(Problem::Version(version)),
            _ if version < current => read_earlier(version, &mut lines),
            _ => {
                let (header, last) = lines_before("checksum ", &mut lines).unzip();
                header.filter(|header| last == Some(checksum_line(header)))
            }
        };
        failure?;
        self.header = header.ok_or(Problem::Damaged)?;
        (self.version, self.end, self.header_bytes) = (version, bytes.len() as u64, bytes);
        Ok(())
    }

    /// The file's name in messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The version of the format that the file has.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// The lines between the first and the checksum. A new journal has none.
    pub fn header(&self) -> &[String] {
        &self.header
    }

    /// The number in the header's line `KEY NUMBER`, if it has one.
    pub fn number(&self, key: &str) -> Option<u64> {
        self.header.iter().find_map(|line| line.strip_prefix(key)?.strip_prefix(' ')?.parse().ok())
    }

    /// Refuses a journal whose header starts with other lines than these, which are all that decides the results.
    pub fn check_settings(&self, settings: &[String]) -> Result<(), JournalError> {
        let Some((saved, wanted)) = self.header.iter().zip(settings).find(|(saved, wanted)| saved != wanted)
        else {
            return Ok(());
        };
        let (kind, saved, wanted) = (self.format.kind, harmless(saved), wanted.clone());
        Err(self.error(Problem::OtherSettings { kind, saved, wanted }))
    }

    /// The error of this journal that has this problem.
    pub fn error(&self, problem: Problem) -> JournalError {
        JournalError { name: self.name.clone(), problem }
    }

    /// Replaces the file, in one step, by one that has this header and no records.
    pub fn replace(&mut self, header: Vec<String>) -> Result<(), JournalError> {
        self.attempt(|journal| {
            let (mut pending, bytes) = journal.pending(&header)?;
            journal.rename(&mut pending)?;
            (journal.version, journal.end) = (journal.format.version, bytes.len() as u64);
            (journal.header, journal.header_bytes) = (header, bytes);
            journal.file().map(drop)
        })
    }

    /// Replaces the file for the last time. If it cannot be replaced, the new header is kept in a file beside it, and
    /// the error names that file.
    pub fn close(mut self, header: Vec<String>) -> Result<(), JournalError> {
        self.attempt(|journal| {
            let mut pending = journal.pending(&header)?.0;
            Ok(journal.rename(&mut pending).map_err(|problem| pending.rescue(io::Error::other(problem)))?)
        })
    }

    fn pending(&self, header: &[String]) -> io::Result<(PendingFile, Vec<u8>)> {
        let Format { kind, version, .. } = self.format;
        let text = format!("lifelab {kind} {version}\n{}\n{}\n", header.join("\n"), checksum_line(header));
        let (pending, ()) = files::written(&self.path, |sink| sink.write_all(text.as_bytes()))?;
        Ok((pending, text.into()))
    }

    fn rename(&mut self, pending: &mut PendingFile) -> Result<(), Problem> {
        // Windows and SMB let nobody read a file that is locked, or replace one that is open.
        self.file = None;
        let is_own = |found: &[u8]| !self.header_bytes.is_empty() && found.starts_with(&self.header_bytes);
        let renamed = match fs::read(&self.path) {
            Ok(found) if !found.is_empty() && !is_own(&found) => Err(Problem::InUse(self.format.kind)),
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
            _ => pending.rename().map_err(Problem::from),
        };
        self.file = disk::open_locked(&self.path).ok().flatten().map(BufReader::new);
        renamed
    }

    /// The value of the next record. `None` at the end, or if the record is damaged or is not for this position.
    pub fn read<T: DeserializeOwned>(&mut self, position: &[u64]) -> Result<Option<T>, JournalError> {
        self.attempt(|journal| {
            let file = journal.file()?;
            let mut read = |length: u64| {
                let mut bytes = Vec::new();
                file.take(length).read_to_end(&mut bytes).map(|_| bytes)
            };
            let (length, found) = (read(8)?, read(4)?);
            let body = read(length.try_into().map_or(0, u64::from_le_bytes))?;
            let is_sound = found == journal.record_checksum(position, &body);
            let value = is_sound.then(|| postcard::from_bytes(&body).ok()).flatten();
            journal.end += if value.is_some() { 12 + body.len() as u64 } else { 0 };
            Ok(value)
        })
    }

    /// Goes back to the first record.
    pub fn rewind(&mut self) -> Result<(), JournalError> {
        let start = self.header_bytes.len() as u64;
        self.end = start;
        self.attempt(|journal| Ok(journal.file()?.seek(SeekFrom::Start(start)).map(drop)?))
    }

    /// Cuts off all that follows the last record that was read, so that records can be appended there.
    pub fn truncate(&mut self) -> Result<(), JournalError> {
        let end = self.end;
        self.attempt(|journal| Ok(journal.file()?.get_ref().set_len(end)?))
    }

    /// Adds a record. It survives a kill at once, and a power failure after the next [`Self::sync`], which this calls
    /// when [`SAVE_INTERVAL`] has passed.
    pub fn append(&mut self, position: &[u64], value: &impl Serialize) -> Result<(), JournalError> {
        self.attempt(|journal| {
            let body = postcard::to_stdvec(value).map_err(io::Error::other)?;
            let checksum = journal.record_checksum(position, &body);
            let record = [&(body.len() as u64).to_le_bytes()[..], &checksum, &body].concat();
            if journal.file()?.seek(SeekFrom::End(0))? != journal.end {
                return Err(Problem::InUse(journal.format.kind));
            }
            journal.file()?.get_mut().write_all(&record)?;
            journal.end += record.len() as u64;
            Ok(())
        })?;
        if self.last_sync.elapsed() > SAVE_INTERVAL { self.sync() } else { Ok(()) }
    }

    /// Waits until the records are on the disk.
    pub fn sync(&mut self) -> Result<(), JournalError> {
        self.attempt(|journal| Ok(disk::sync(journal.file()?.get_ref())?))?;
        self.last_sync = Instant::now();
        Ok(())
    }

    fn record_checksum(&self, position: &[u64], body: &[u8]) -> [u8; 4] {
        let mut checksum = crc32fast::Hasher::new();
        if self.version == self.format.version {
            let context = [header_checksum(&self.header).into()].into_iter().chain(position.iter().copied());
            context.for_each(|number: u64| checksum.update(&number.to_le_bytes()));
        }
        checksum.update(body);
        checksum.finalize().to_le_bytes()
    }

    /// The file, which is opened and locked if it is not yet.
    fn file(&mut self) -> Result<&mut BufReader<File>, Problem> {
        if self.file.is_none() {
            self.file = disk::open_locked(&self.path)?.map(BufReader::new);
        }
        self.file.as_mut().ok_or(Problem::InUse(self.format.kind))
    }

    fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Problem>) -> Result<T, JournalError> {
        work(self).map_err(|problem| self.error(problem))
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        let is_empty = fs::metadata(&self.path).is_ok_and(|metadata| metadata.len() == 0);
        if self.is_placeholder && self.file.is_some() && is_empty {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// The lines before the first that starts with `start`, and that line. `None` if there is no such line.
pub fn lines_before(start: &str, lines: Lines<'_>) -> Option<(Vec<String>, String)> {
    let mut before = Vec::new();
    for line in lines {
        if line.starts_with(start) {
            return Some((before, line));
        }
        before.push(line);
    }
    None
}

/// The CRC-32 of some texts, one after another.
pub fn checksum(texts: impl IntoIterator<Item = impl AsRef<str>>) -> u32 {
    let mut checksum = crc32fast::Hasher::new();
    texts.into_iter().for_each(|text| checksum.update(text.as_ref().as_bytes()));
    checksum.finalize()
}

fn header_checksum(header: &[String]) -> u32 {
    checksum([header.join("\n")])
}

fn checksum_line(header: &[String]) -> String {
    format!("checksum {:08x}", header_checksum(header))
}
