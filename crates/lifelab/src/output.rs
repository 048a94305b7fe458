//! Saving patterns and pictures, in such a way that a failure never harms a file.

mod destination;
mod places;
pub mod table;

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use clap::{
    Args,
    builder::{PathBufValueParser, TypedValueParser},
};
pub use destination::{Destination, cannot_write};
use destination::{Sink, is_standard};
use lifelab_core::{
    Error, ErrorKind, Notice,
    draw::Medium,
    format::{self, Document},
    save::{self, FileKind},
};
pub use places::Places;
use places::place_of_input;

use crate::{
    Failure,
    start_options::StartOptions,
    terminal,
    unfinished::{self, Work},
};

/// Places to save a pattern or its picture to, each of which could be written when it was checked.
pub struct Outputs(Vec<Output>);

/// Whether the start's own file may be replaced by one that holds less.
#[derive(Args)]
pub struct Overwrite {
    /// Allow an output to replace the START file even if that loses text, comments or other patterns in it
    #[arg(long, requires = "start")]
    overwrite: bool,
}

impl Overwrite {
    /// Refuses an output that would replace the file that `document` has been read from, and hold less.
    pub fn check(&self, outputs: &Outputs, start: &StartOptions, document: &Document) -> Result<(), Failure> {
        let source = start.start.as_deref().and_then(place_of_input).filter(|_| !self.overwrite);
        for Output { path, destination, format } in &outputs.0 {
            let FileKind::Pattern(format) = format else { continue };
            if source.is_none() || is_standard(path) || place_of_input(path) != source {
                continue;
            }
            save::check_losses(&destination.name, &format::lost_by_replacing(document, format.syntax))?;
        }
        Ok(())
    }
}

struct Output {
    path: PathBuf,
    destination: Destination,
    format: FileKind,
}

impl Outputs {
    /// Checks each path, of which `-` is standard output. `format` is that of `-`, or else of the only file.
    pub fn check(paths: &[PathBuf], format: Option<FileKind>) -> Result<Self, Failure> {
        if format.is_some() && paths.len() != 1 && !paths.iter().any(|path| is_standard(path)) {
            return Err(Failure::usage("--format applies to standard output or to a single file")
                .help("add `--output -` to print the pattern; with several files, each name's ending chooses its format"));
        }
        let check = |path: &PathBuf| {
            let format = match format {
                _ if is_standard(path) => format.unwrap_or_default(),
                Some(format) if paths.len() == 1 => format,
                _ => FileKind::from_path(path)?,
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
        self.0.iter().map(|output| (&*output.path, matches!(output.format, FileKind::Pattern(_))))
    }

    /// Whether the pattern goes to standard output, which then has room for nothing else.
    pub fn include_standard(&self) -> bool {
        self.0.iter().any(|output| output.destination.is_standard())
    }

    /// Whether any output is a picture.
    pub fn include_picture(&self) -> bool {
        self.0.iter().any(|output| matches!(output.format, FileKind::Picture(_)))
    }

    pub fn include_gif(&self) -> bool {
        self.0.iter().any(|output| output.format == FileKind::Picture(Medium::Gif))
    }

    /// Writes `document` to every output that is a pattern.
    pub fn save(&self, work: Work, document: &Document) -> Result<(), Failure> {
        let pattern = |kind| if let FileKind::Pattern(format) = kind { Some(format) } else { None };
        self.save_each(work, pattern, |format, _, sink| save::write(document, format, sink))
    }

    /// Has `draw` write every output that is a picture. It is given the output's name.
    pub fn save_pictures(
        &self,
        work: Work,
        draw: impl Fn(Medium, &str, &mut dyn Write) -> Result<Vec<Notice>, Error>,
    ) -> Result<(), Failure> {
        self.save_each(
            work,
            |kind| if let FileKind::Picture(medium) = kind { Some(medium) } else { None },
            draw,
        )
    }

    /// If one output fails, new files are still saved, so that the work is not lost, but no file is replaced.
    fn save_each<F: Copy>(
        &self,
        work: Work,
        select: impl Fn(FileKind) -> Option<F>,
        write: impl Fn(F, &str, &mut dyn Write) -> Result<Vec<Notice>, Error>,
    ) -> Result<(), Failure> {
        let (mut files, mut failure) = (Vec::new(), None);
        for Output { destination, format, .. } in &self.0 {
            let (Some(format), name) = (select(*format), &destination.name) else { continue };
            let attempt = || {
                let mut sink = destination.open()?;
                terminal::notify(
                    write(format, name, &mut sink)?.into_iter().map(|notice| notice.about(name)),
                );
                Ok::<_, Error>(Sink::close(sink)?)
            };
            match attempt() {
                Ok(file) => files.extend(file.map(|file| (name, file))),
                Err(error) if error.kind() == ErrorKind::System(std::io::ErrorKind::BrokenPipe) => {}
                Err(error) => {
                    failure = failure.or(Some(error.context(format!("cannot write {name}")).into()))
                }
            }
        }
        let has_failed = failure.is_some();
        for (name, file) in files {
            if has_failed && file.replaces() {
                terminal::warn(format!("{name} is left as it was, because another output failed"));
            } else if let Err(error) = unfinished::persist(work, file, name) {
                failure = failure.or(Some(cannot_write(name, error)));
            }
        }
        failure.map_or(Ok(()), Err)
    }
}

/// Parses the path of a checkpoint, which is read as well as written.
pub fn checkpoint() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| {
        if is_standard(&path) { Err("a checkpoint needs a file of its own") } else { Ok(path) }
    })
}
