//! The files that a pattern or its picture is saved to.

use std::{io::Write, path::PathBuf};

use clap::Args;
use lifelab_core::{
    Error, Notice,
    draw::Medium,
    format::{Document, Format, Syntax},
    open::Start,
    request::Parse,
    save::{self, FileKind},
};

use super::{Destination, Outputs, Work, is_standard};
use crate::{Failure, terminal};

#[derive(Args)]
pub struct PatternOptions {
    /// Save the last state. The ending of the name chooses the format: a pattern such as .rle, a .png or .svg
    /// picture, or a .gif of the whole run. - is standard output. May be repeated
    #[arg(short, long, value_name = "FILE")]
    pub output: Vec<PathBuf>,

    /// The format for standard output, or for a single file whatever its ending: rle, cells, mc, csv, png and others
    /// [default: rle]
    #[arg(long, value_name = "NAME", value_parser = FileKind::parse)]
    pub format: Option<FileKind>,

    /// Allow an output to replace a file even if that loses comments, prose or other patterns in it
    #[arg(long)]
    pub overwrite: bool,
}

/// Each file with what it holds, and its path if it must lose nothing that a person wrote.
#[derive(Default)]
pub struct PatternFiles(Vec<(Destination, FileKind, Option<PathBuf>)>);

impl Outputs {
    /// The files that `--output` names.
    pub fn patterns(&mut self, options: &PatternOptions) -> Result<PatternFiles, Failure> {
        let PatternOptions { output: ref paths, format, overwrite } = *options;
        if format.is_some() && paths.len() != 1 && !paths.iter().any(|path| is_standard(path)) {
            let help = "add `--output -` to print the pattern; with several files, each name's ending chooses its format";
            return Err(Failure::usage("--format applies to standard output or to a single file").help(help));
        }
        let check = |path: &PathBuf| {
            let kind = match format {
                _ if is_standard(path) => format.unwrap_or_default(),
                Some(format) if paths.len() == 1 => format,
                _ => FileKind::from_path(path)?,
            };
            self.claim("--output", path, matches!(kind, FileKind::Pattern(_)))?;
            Ok((Destination::check(path)?, kind, (!overwrite && !is_standard(path)).then(|| path.clone())))
        };
        paths.iter().map(check).collect::<Result<_, _>>().map(PatternFiles)
    }
}

impl PatternFiles {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any is an ordinary file, and not a stream.
    pub fn has_file(&self) -> bool {
        self.0.iter().any(|(destination, ..)| destination.is_file())
    }

    /// Takes out the NumPy files, which are then to hold a stack.
    pub fn take_stacks(&mut self) -> Result<Self, Failure> {
        let is_npy = |kind: FileKind, gzip| kind == FileKind::Pattern(Format { syntax: Syntax::Npy, gzip });
        if self.0.iter().any(|&(_, kind, _)| is_npy(kind, true)) {
            return Err(Failure::usage("a stack cannot be compressed").help("end its name in .npy"));
        }
        Ok(Self(self.0.extract_if(.., |&mut (_, kind, _)| is_npy(kind, false)).collect()))
    }

    /// Whether no file needs the last state.
    pub fn are_all_gifs(&self) -> bool {
        self.0.iter().all(|&(_, kind, _)| kind.picture() == Some(Medium::Gif))
    }

    /// The kinds of the files that are pictures.
    pub fn media(&self) -> Vec<Medium> {
        self.0.iter().filter_map(|&(_, kind, _)| kind.picture()).collect()
    }

    /// Refuses a file that would lose what a person wrote in it.
    pub fn check_losses(&self, start: &Start) -> Result<(), Error> {
        let mut guarded = self.0.iter().filter_map(|(_, kind, path)| Some((path.as_ref()?, *kind)));
        guarded.try_for_each(|(path, kind)| save::check_replacing(path, kind, start))
    }

    /// Writes `document` to every file that is a pattern.
    pub fn save(&self, work: Work, document: &Document) -> Result<(), Failure> {
        let pattern = |kind| if let FileKind::Pattern(format) = kind { Some(format) } else { None };
        self.save_each(work, pattern, |format, _, sink| save::write(document, format, sink))
    }

    /// Has `write` fill each file for which `select` gives a format. It also gets the file's name. If one file fails,
    /// new files are still saved, so that the work is not lost, but no file is replaced.
    pub fn save_each<F>(
        &self,
        work: Work,
        select: impl Fn(FileKind) -> Option<F>,
        write: impl Fn(F, &str, &mut dyn Write) -> Result<Vec<Notice>, Error>,
    ) -> Result<(), Failure> {
        let (mut files, mut written) = (Vec::new(), Ok(()));
        for (destination, kind, _) in &self.0 {
            let (Some(format), name) = (select(*kind), &destination.name) else { continue };
            let attempt = || {
                let mut sink = destination.open()?;
                let notices = write(format, name, &mut sink.writer)?;
                terminal::notify(notices.into_iter().map(|note| note.about(name)));
                Ok::<_, Error>(sink.close()?)
            };
            match attempt() {
                Ok(file) => files.extend(file.map(|file| (name, file))),
                Err(error) => written = written.and(terminal::excuse(name, error)),
            }
        }
        let has_failed = written.is_err();
        for (name, file) in files {
            if has_failed && file.replaces() {
                terminal::warn(format!("{name} is left as it was, because another output failed"));
            } else {
                written = written.and(work.persist(file, name));
            }
        }
        written
    }
}
