//! Saving patterns, in such a way that a failure never harms a file.

pub mod table;

use std::{
    fmt::Display,
    fs::File,
    io::{self, BufWriter, ErrorKind, Write},
    path::{Path, PathBuf},
};

use lifelab_core::format::{self, Document, Format, WriteError};
use lifelab_front::files::{self, Target, draft_beside};
use tempfile::NamedTempFile;

use crate::{Failure, terminal};

/// Places to save a pattern to, each of which could be written when it was checked.
pub struct Outputs(Vec<Output>);

struct Output {
    name: String,
    target: Target,
    format: Format,
}

impl Outputs {
    /// Checks each path, of which `-` is standard output. `format` is that of `-`, or else of the only file.
    pub fn check(paths: &[PathBuf], format: Option<Format>) -> Result<Self, Failure> {
        let is_standard = |path: &PathBuf| path == Path::new("-");
        if format.is_some() && paths.len() != 1 && !paths.iter().any(is_standard) {
            return Err(Failure::usage("--format needs one output that it applies to")
                .help("add `--output -` to print the pattern; files take their formats from their endings"));
        }
        let check = |path: &PathBuf| {
            if is_standard(path) {
                let name = "standard output".to_owned();
                return Ok(Output { name, target: Target::Standard, format: format.unwrap_or_default() });
            }
            let name = terminal::name_of(path);
            let format = format.filter(|_| paths.len() == 1).map_or_else(|| Format::from_path(path), Ok);
            let format = format.map_err(Failure::usage)?;
            let target = Target::check(path).map_err(|error| cannot_write(&name, error))?;
            Ok(Output { name, target, format })
        };
        paths.iter().map(check).collect::<Result<_, _>>().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the pattern goes to standard output, which then has room for nothing else.
    pub fn include_standard(&self) -> bool {
        self.0.iter().any(|output| matches!(output.target, Target::Standard))
    }

    /// Writes `document` everywhere. If one output fails, new files are still saved, so that the work is not
    /// lost, but no file is replaced.
    pub fn save(&self, document: &Document) -> Result<(), Failure> {
        let (mut drafts, mut failure) = (Vec::new(), None);
        for output in &self.0 {
            match output.write(document) {
                Ok(draft) => drafts.extend(draft.map(|draft| (output, draft))),
                Err(error) => failure = failure.or(Some(cannot_write(&output.name, error))),
            }
        }
        for (output, (draft, path)) in drafts {
            if failure.is_some() && path.exists() {
                terminal::warn(format!("{} is left as it was, since another output failed", output.name));
            } else if let Err(error) = draft.persist(path) {
                failure = failure.or(Some(cannot_write(&output.name, error.error)));
            }
        }
        failure.map_or(Ok(()), Err)
    }
}

impl Output {
    /// Writes to a stream, or to a draft that is returned with the path that it is meant for.
    fn write(&self, document: &Document) -> Result<Option<(NamedTempFile, &Path)>, WriteError> {
        let streamed = match &self.target {
            Target::Standard => self.write_to(document, &mut io::stdout().lock()),
            Target::Stream(path) => self.write_to(document, &mut File::create(path)?),
            Target::File(path) => {
                let mut draft = draft_beside(path)?;
                return self.write_to(document, draft.as_file_mut()).map(|()| Some((draft, &**path)));
            }
        };
        match streamed {
            Err(WriteError::Io(error)) if error.kind() == ErrorKind::BrokenPipe => Ok(None),
            other => other.map(|()| None),
        }
    }

    fn write_to(&self, document: &Document, sink: &mut dyn Write) -> Result<(), WriteError> {
        let mut sink = BufWriter::with_capacity(1 << 16, sink);
        let losses = format::write(document, self.format, &mut sink)?;
        sink.flush()?;
        losses.iter().for_each(|loss| terminal::warn(format!("{}: {loss}", self.name)));
        Ok(())
    }
}

/// Gives a file this text, so that it is whole, old or new, even if the power fails.
pub fn replace(path: &Path, text: &str) -> Result<(), Failure> {
    files::replace(path, text.as_bytes()).map_err(|error| cannot_write(&terminal::name_of(path), error))
}

fn cannot_write(name: &str, cause: impl Display) -> Failure {
    Failure::new(format!("cannot write {name}: {cause}"))
}
