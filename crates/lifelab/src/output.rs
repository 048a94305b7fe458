//! Saving patterns and pictures, in such a way that a failure never harms a file.

mod destination;
mod kind;
mod places;
pub mod table;

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use clap::{
    Args,
    builder::{PathBufValueParser, TypedValueParser},
};
pub use destination::{Destination, cannot_write};
use destination::{Sink, is_standard};
pub use kind::{Kind, Medium};
use lifelab_core::{
    files::PendingFile,
    format::{self, Document, Loss, WriteError},
    render::RenderError,
};
pub use places::Places;
use places::place_of_input;

use crate::{Failure, picture_options, start_options::StartOptions, terminal, unfinished};

/// Places to save a pattern or its picture to, each of which could be written when it was checked.
pub struct Outputs(Vec<Output>);

/// Whether the start's own file may be replaced by one that holds less.
#[derive(Args)]
pub struct Overwrite {
    /// Replace START's own file even if that loses its prose, its comments or its other patterns
    #[arg(long, requires = "start")]
    overwrite: bool,
}

impl Overwrite {
    /// Refuses an output that would replace the file that `document` has been read from, and hold less.
    pub fn check(&self, outputs: &Outputs, start: &StartOptions, document: &Document) -> Result<(), Failure> {
        let source = start.start.as_deref().and_then(place_of_input).filter(|_| !self.overwrite);
        for Output { path, destination, format } in &outputs.0 {
            let Kind::Pattern(format) = format else { continue };
            if source.is_none() || is_standard(path) || place_of_input(path) != source {
                continue;
            }
            let lost = format::lost_by_replacing(document, format.syntax);
            if !lost.is_empty() {
                let (name, lost) = (&destination.name, Loss::list(&lost));
                return Err(Failure::usage(format!("replacing {name} would lose {lost}"))
                    .help("save under another name, or add --overwrite to replace it all the same"));
            }
        }
        Ok(())
    }
}

struct Output {
    path: PathBuf,
    destination: Destination,
    format: Kind,
}

impl Outputs {
    /// Checks each path, of which `-` is standard output. `format` is that of `-`, or else of the only file.
    pub fn check(paths: &[PathBuf], format: Option<Kind>) -> Result<Self, Failure> {
        if format.is_some() && paths.len() != 1 && !paths.iter().any(|path| is_standard(path)) {
            return Err(Failure::usage("--format needs one output that it applies to")
                .help("add `--output -` to print the pattern; files take their formats from their endings"));
        }
        let check = |path: &PathBuf| {
            let format = match format {
                _ if is_standard(path) => format.unwrap_or_default(),
                Some(format) if paths.len() == 1 => format,
                _ => Kind::from_path(path).map_err(Failure::usage)?,
            };
            Ok(Output { path: path.clone(), destination: Destination::check(path)?, format })
        };
        paths.iter().map(check).collect::<Result<_, _>>().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each path, and whether a pattern goes there.
    fn paths(&self) -> impl Iterator<Item = (&Path, bool)> {
        self.0.iter().map(|output| (&*output.path, matches!(output.format, Kind::Pattern(_))))
    }

    /// Whether the pattern goes to standard output, which then has room for nothing else.
    pub fn include_standard(&self) -> bool {
        self.0.iter().any(|output| output.destination.is_standard())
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
                Loss::sentences(&losses)
                    .into_iter()
                    .chain(format::caveat(document, format.syntax))
                    .for_each(|loss| terminal::warn(format!("{name}: {loss}")));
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
        for Output { destination, format, .. } in &self.0 {
            let Some(format) = select(*format) else { continue };
            let attempt = || -> Result<Option<PendingFile>, Fault> {
                let mut sink = destination.open()?;
                write(format, &destination.name, &mut sink)?;
                Ok(Sink::close(sink)?)
            };
            match attempt() {
                Ok(draft) => drafts.extend(draft.map(|draft| (&destination.name, draft))),
                Err(Fault::Io(error)) => failure = failure.or(destination.excuse(error).err()),
                Err(Fault::Content(error)) => failure = failure.or(Some(error)),
            }
        }
        let has_failed = failure.is_some();
        for (name, draft) in drafts {
            if has_failed && draft.replaces() {
                terminal::warn(format!("{name} is left as it was, since another output failed"));
            } else if let Err(error) = unfinished::persist(draft, name) {
                failure = failure.or(Some(cannot_write(name, error)));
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

/// Parses the path of a checkpoint, which is read as well as written.
pub fn checkpoint() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| {
        if is_standard(&path) { Err("a checkpoint needs a file of its own") } else { Ok(path) }
    })
}
