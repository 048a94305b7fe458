//! The `save` operation: writing a pattern or its picture, and saying what the file does not hold.

mod replacing;

use std::{
    io::Write,
    path::{Path, PathBuf},
};

pub use replacing::{check_replacing, lost_by_replacing};
use serde::Deserialize;

use crate::{
    Error, Monitor, Notice, Options, WithNotices,
    draw::{self, Medium},
    format::{self, Document, Format, Loss, Syntax, UnknownFormat},
    open::Start,
    request::{Parse, parsed, parsed_by},
    wording::name_of,
};

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// A pattern that can be read back.
    Pattern(Format),
    /// A picture of one.
    Picture(Medium),
}

impl FileKind {
    /// What a file's ending asks for.
    pub fn from_path(path: &Path) -> Result<Self, Error> {
        let ending = path.extension().unwrap_or_default().to_string_lossy();
        Self::choose(&ending, Format::from_path(path)).map_err(|cause| Error::usage(cause, None))
    }

    /// The kind of picture, if it is one.
    pub fn picture(self) -> Option<Medium> {
        if let Self::Picture(medium) = self { Some(medium) } else { None }
    }

    fn choose(name: &str, pattern: Result<Format, UnknownFormat>) -> Result<Self, String> {
        let picture = Medium::parse(&name.trim_start_matches('.').to_ascii_lowercase()).map(Self::Picture);
        let kind = picture.or(pattern.map(Self::Pattern));
        kind.map_err(|error| format!("{error}, or png, svg or gif for a picture"))
    }
}

impl Default for FileKind {
    fn default() -> Self {
        Self::Pattern(Format::default())
    }
}

parsed_by!(FileKind, |name: &str| Self::choose(name, name.parse()));

/// Where and how to save.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Request {
    /// The file. Without one, its contents are returned.
    pub path: Option<PathBuf>,
    /// The format. The default is what the file's ending names, or RLE.
    #[serde(deserialize_with = "parsed")]
    pub format: Option<FileKind>,
    /// Whether a file may be replaced even if that loses what a person wrote in it.
    pub overwrite: bool,
}

/// Saves a pattern, and returns the contents if no file is named, with the notices. A failure leaves an older file whole.
pub fn save(
    start: &Start,
    request: &Request,
    options: Options,
    monitor: &dyn Monitor,
) -> WithNotices<Vec<u8>> {
    let from_path = || request.path.as_deref().map_or(Ok(FileKind::default()), FileKind::from_path);
    let (kind, mut contents) = (request.format.map_or_else(from_path, Ok)?, Vec::new());
    let fill = |sink: &mut dyn Write| match kind {
        FileKind::Pattern(format) => write(&start.document, format, sink),
        FileKind::Picture(format) => {
            let picture = draw::Request { format, ..draw::Request::default() };
            let report = draw::draw(&start.document.snapshot, &picture, options, monitor, sink)?;
            // An animation that was cut short replaces no file.
            Ok(monitor.check().map(|()| report.notices)?)
        }
    };
    let Some(path) = &request.path else { return fill(&mut contents).map(|notices| (contents, notices)) };
    if !request.overwrite {
        check_replacing(path, kind, start)?;
    }
    let saved = crate::files::replace_by(path, fill);
    Ok((Vec::new(), saved.map_err(|error| error.context(format!("cannot write {}", name_of(path))))?))
}

/// Writes a pattern, and returns notices of what the format could not hold.
pub fn write(document: &Document, format: Format, sink: impl Write) -> Result<Vec<Notice>, Error> {
    Ok(notices(document, format.syntax, &format::write(document, format, sink)?))
}

/// What to tell someone whose `document` has been written with these `losses`.
pub fn notices(document: &Document, syntax: Syntax, losses: &[Loss]) -> Vec<Notice> {
    Loss::sentences(losses, syntax)
        .into_iter()
        .chain(format::caveat(document, syntax))
        .map(Notice::from)
        .collect()
}
