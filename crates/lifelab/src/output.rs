//! Saving patterns and pictures, in such a way that a failure never harms a file.

mod kind;
pub mod table;

use std::{
    fmt::Display,
    fs::File,
    io::{self, BufWriter, ErrorKind, Write},
    path::{Path, PathBuf},
};

use lifelab_core::{
    format::{self, Document, WriteError},
    render::RenderError,
};
use lifelab_front::files::{self, Target, draft_beside};
use tempfile::NamedTempFile;

use crate::{Failure, picture_options, terminal};
pub use kind::{Kind, Medium};

/// Places to save a pattern or its picture to, each of which could be written when it was checked.
pub struct Outputs(Vec<Output>);

struct Output {
    name: String,
    target: Target,
    format: Kind,
}

impl Outputs {
    /// Checks each path, of which `-` is standard output. `format` is that of `-`, or else of the only file.
    pub fn check(paths: &[PathBuf], format: Option<Kind>) -> Result<Self, Failure> {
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
            let format = format.filter(|_| paths.len() == 1).map_or_else(|| Kind::from_path(path), Ok);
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

    /// Whether any output is a picture.
    pub fn include_picture(&self) -> bool {
        self.0.iter().any(|output| matches!(output.format, Kind::Picture(_)))
    }

    pub fn include_gif(&self) -> bool {
        self.0.iter().any(|output| output.format == Kind::Picture(Medium::Gif))
    }

    /// Writes `document` to every output that is a pattern.
    pub fn save(&self, document: &Document) -> Result<(), Failure> {
        let pattern = |kind| if let Kind::Pattern(format) = kind { Some(format) } else { None };
        self.save_each(pattern, |format, name, sink| match format::write(document, format, sink) {
            Ok(losses) => {
                losses.iter().for_each(|loss| terminal::warn(format!("{name}: {loss}")));
                Ok(())
            }
            Err(WriteError::Io(error)) => Err(Fault::Io(error)),
            Err(error) => Err(Fault::Content(cannot_write(name, error))),
        })
    }

    /// Has `draw` write every output that is a picture. It is given the output's name.
    pub fn save_pictures(
        &self,
        draw: impl Fn(Medium, &str, &mut dyn Write) -> Result<(), RenderError>,
    ) -> Result<(), Failure> {
        let picture = |kind| if let Kind::Picture(medium) = kind { Some(medium) } else { None };
        self.save_each(picture, |medium, name, sink| {
            draw(medium, name, sink).map_err(|error| match error {
                RenderError::Io(error) => Fault::Io(error),
                error => Fault::Content(picture_options::explain(error)),
            })
        })
    }

    /// If one output fails, new files are still saved, so that the work is not lost, but no file is replaced.
    fn save_each<F: Copy>(
        &self,
        select: impl Fn(Kind) -> Option<F>,
        write: impl Fn(F, &str, &mut dyn Write) -> Result<(), Fault>,
    ) -> Result<(), Failure> {
        let (mut drafts, mut failure) = (Vec::new(), None);
        for output in &self.0 {
            let Some(format) = select(output.format) else { continue };
            match output.write(|sink| write(format, &output.name, sink)) {
                Ok(draft) => drafts.extend(draft.map(|draft| (output, draft))),
                Err(Fault::Io(error)) => failure = failure.or(Some(cannot_write(&output.name, error))),
                Err(Fault::Content(error)) => failure = failure.or(Some(error)),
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

/// Why an output was not written.
enum Fault {
    Io(io::Error),
    Content(Failure),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl Output {
    /// Writes to a stream, or to a draft that is returned with the path that it is meant for.
    fn write(
        &self,
        content: impl Fn(&mut dyn Write) -> Result<(), Fault>,
    ) -> Result<Option<(NamedTempFile, &Path)>, Fault> {
        let write_to = |sink: &mut dyn Write| {
            let mut sink = BufWriter::with_capacity(1 << 16, sink);
            content(&mut sink)?;
            Ok(sink.flush()?)
        };
        let streamed = match &self.target {
            Target::Standard => write_to(&mut io::stdout().lock()),
            Target::Stream(path) => write_to(&mut File::create(path)?),
            Target::File(path) => {
                let mut draft = draft_beside(path)?;
                return write_to(draft.as_file_mut()).map(|()| Some((draft, &**path)));
            }
        };
        match streamed {
            Err(Fault::Io(error)) if error.kind() == ErrorKind::BrokenPipe => Ok(None),
            other => other.map(|()| None),
        }
    }
}

/// Gives a file this text, so that it is whole, old or new, even if the power fails.
pub fn replace(path: &Path, text: &str) -> Result<(), Failure> {
    files::replace(path, text.as_bytes()).map_err(|error| cannot_write(&terminal::name_of(path), error))
}

fn cannot_write(name: &str, cause: impl Display) -> Failure {
    Failure::new(format!("cannot write {name}: {cause}"))
}
