//! One place to write to: standard output, a stream, or a file that is replaced only by a complete one.

use std::{
    fmt::Display,
    fs::File,
    io::{self, BufWriter, ErrorKind, Write},
    path::Path,
};

use lifelab_core::files::{PendingFile, Target};

use crate::{
    Failure, interrupt, terminal,
    unfinished::{self, Work},
};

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
        let name = terminal::name_of(path);
        let target = Target::check(path).map_err(|error| cannot_write(&name, error))?;
        Ok(Self { name, target })
    }

    /// Whether it is standard output, which then has room for nothing else.
    pub fn is_standard(&self) -> bool {
        matches!(self.target, Target::Standard)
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
        let save = || {
            let mut sink = self.open()?;
            sink.write_all(contents)?;
            self.finish(work, sink)
        };
        save().or_else(|error| self.excuse(error))
    }

    /// Writes what is left, and puts a file in its place.
    pub fn finish(&self, work: Work, sink: BufWriter<Sink>) -> io::Result<()> {
        Sink::close(sink)?.map_or(Ok(()), |file| unfinished::persist(work, file, &self.name))
    }

    /// A file that vanishes when it is closed. It is on the same disk, since the usual place may be in memory.
    pub fn temporary_file(&self) -> io::Result<File> {
        match &self.target {
            Target::File(path) => tempfile::tempfile_in(path.parent().unwrap_or(path)),
            _ => tempfile::tempfile(),
        }
    }

    /// A reader that has gone away, as `head` does, is no failure.
    pub fn excuse(&self, error: io::Error) -> Result<(), Failure> {
        if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(cannot_write(&self.name, error)) }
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

pub fn cannot_write(name: &str, cause: impl Display) -> Failure {
    Failure::new(format!("cannot write {name}: {cause}"))
}
