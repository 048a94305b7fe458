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
    target: Target,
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
    pub fn open(&self) -> io::Result<BufWriter<Sink>> {
        if self.is_file() {
            interrupt::flag();
        }
        self.open_early()
    }

    /// Opens it before the work has begun. Opening a named pipe waits for its reader.
    pub fn open_early(&self) -> io::Result<BufWriter<Sink>> {
        let sink = match &self.target {
            Target::Standard => Sink::Stream(Box::new(io::stdout())),
            Target::Stream(path) => Sink::Stream(Box::new(File::options().append(true).open(path)?)),
            Target::File(path) => Sink::File(PendingFile::new(path)?),
        };
        Ok(BufWriter::with_capacity(1 << 16, sink))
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
        let written = self.open().map_err(Error::from).and_then(|mut sink| write(&mut sink).map(|()| sink));
        written.map_or_else(|error| terminal::excuse(&self.name, error), |sink| self.finish(work, sink))
    }

    /// Writes what is left, and puts a file in its place.
    pub fn finish(&self, work: Work, sink: BufWriter<Sink>) -> Result<(), Failure> {
        match Sink::close(sink) {
            Ok(file) => file.map_or(Ok(()), |file| work.persist(file, &self.name)),
            Err(error) => terminal::excuse(&self.name, error),
        }
    }

    /// A file that vanishes when it is closed. It is on the same disk, since the usual place may be in memory.
    pub fn temporary_file(&self) -> io::Result<File> {
        match &self.target {
            Target::File(path) => tempfile::tempfile_in(path.parent().unwrap_or(path)),
            _ => tempfile::tempfile(),
        }
    }
}

/// A destination that is being written.
pub enum Sink {
    Stream(Box<dyn Write + Send>),
    File(PendingFile),
}

impl Sink {
    /// Writes what is left. A file is not yet in its place, and is returned.
    pub fn close(mut sink: BufWriter<Self>) -> io::Result<Option<PendingFile>> {
        sink.flush()?;
        Ok(if let (Self::File(file), _) = sink.into_parts() { Some(file) } else { None })
    }

    fn inner(&mut self) -> &mut dyn Write {
        match self {
            Self::Stream(stream) => stream,
            Self::File(file) => file,
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.inner().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner().flush()
    }
}

/// Whether `path` is a name of standard output.
pub fn is_standard(path: &Path) -> bool {
    ["-", "/dev/stdout", "/dev/fd/1"].iter().any(|name| path == Path::new(name))
}
