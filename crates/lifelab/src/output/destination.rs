//! One place to write to: standard output, a stream, or a file that is replaced only by a complete one.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::Path,
};

use lifelab_core::{
    Error,
    files::{PendingFile, Target},
    wording::name_of,
};

use super::Work;
use crate::{Failure, interrupt, terminal};

/// A place that could be written when it was checked.
pub struct Destination {
    /// What messages call it.
    pub name: String,
    pub(super) target: Target,
}

impl Destination {
    pub fn check(path: &Path) -> Result<Self, Failure> {
        if is_standard(path) {
            return Ok(Self { name: "standard output".to_owned(), target: Target::Standard });
        }
        let name = name_of(path);
        let target = Target::check(path).map_err(|error| terminal::cannot_write(&name, error))?;
        Ok(Self { name, target })
    }

    /// The same, after making any folders on the way to `path`.
    pub fn with_folder(path: &Path) -> Result<Self, Failure> {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder).map_err(|error| terminal::cannot_write(&name_of(folder), error))?;
        Self::check(path)
    }

    pub fn is_file(&self) -> bool {
        matches!(self.target, Target::File(_))
    }

    /// Opens it for results that are ready. From now on a signal waits until a file is saved.
    pub fn open(&self) -> io::Result<Sink> {
        if self.is_file() {
            interrupt::defer();
        }
        self.open_early()
    }

    /// Opens it before the work has begun. Opening a named pipe waits for its reader.
    pub fn open_early(&self) -> io::Result<Sink> {
        let mut file = None;
        let writer: Box<dyn Write + Send> = match &self.target {
            Target::Standard => Box::new(io::stdout()),
            Target::Stream(path) => Box::new(File::options().append(true).open(path)?),
            Target::File(path) => Box::new(file.insert(PendingFile::new(path)?).writer()),
        };
        Ok(Sink { writer: BufWriter::with_capacity(1 << 16, writer), file })
    }

    /// Gives it these contents.
    pub fn save(&self, work: Work, contents: &[u8]) -> Result<(), Failure> {
        self.save_by(work, |sink| Ok(sink.write_all(contents)?))
    }

    /// Gives it what `write` writes.
    pub fn save_by(
        &self,
        work: Work,
        write: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
    ) -> Result<(), Failure> {
        let fill = |mut sink: Sink| write(&mut sink.writer).map(|()| sink);
        let written = self.open().map_err(Error::from).and_then(fill);
        written.map_or_else(|error| terminal::excuse(&self.name, error), |sink| self.finish(work, sink))
    }

    /// Writes what is left, and puts a file in its place.
    pub fn finish(&self, work: Work, sink: Sink) -> Result<(), Failure> {
        match sink.close() {
            Ok(file) => file.map_or(Ok(()), |file| work.persist(file, &self.name)),
            Err(error) => terminal::excuse(&self.name, error),
        }
    }
}

/// A destination that is being written.
pub struct Sink {
    pub writer: BufWriter<Box<dyn Write + Send>>,
    file: Option<PendingFile>,
}

impl Sink {
    /// Writes what is left. A file is not yet in its place, and is returned.
    pub fn close(mut self) -> io::Result<Option<PendingFile>> {
        self.writer.flush().map(|()| self.file)
    }
}

/// Whether `path` is a name of standard output.
pub fn is_standard(path: &Path) -> bool {
    ["-", "/dev/stdout", "/dev/fd/1"].iter().any(|name| path == Path::new(name))
}
