//! The `save` operation: writing a pattern or its picture, and saying what the file does not hold.

use std::{
    fs::File,
    io::Write,
    path::{Path, PathBuf},
};

use serde::Deserialize;

use crate::{
    Error, Monitor, Notice, Options, Remedy, WithNotices,
    draw::{self, Medium},
    format::{self, Document, Format, Loss, ReadError, ReadOptions, Syntax, UnknownFormat},
    open::{Start, place_of},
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
    let name = name_of(path);
    let own_file = start.file.as_ref().filter(|(place, _)| place_of(path).as_ref() == Some(place));
    match (own_file.filter(|_| !request.overwrite), kind) {
        (None, _) if request.overwrite => {}
        (None, _) => check_other_file(path)?,
        (Some(_), FileKind::Picture(_)) => return Err(would_lose(&name, "the pattern")),
        (Some((_, reading)), FileKind::Pattern(format)) => {
            // If the file can no longer be read as it was, it has been replaced already.
            let lost = lost_by_replacing(path, reading, format.syntax, || start.document.clone());
            check_losses(&name, &lost.unwrap_or_default())?;
        }
    }
    let saved = crate::files::replace_by(path, fill);
    saved.map(|notices| (Vec::new(), notices)).map_err(|error| error.context(format!("cannot write {name}")))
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

/// What the file at `path` says now, and would no longer say if the `new` pattern were saved over it in this format.
/// It is an error if the file cannot be read with `options`.
pub fn lost_by_replacing(
    path: &Path,
    options: &ReadOptions,
    syntax: Syntax,
    new: impl FnOnce() -> Document,
) -> Result<Vec<Loss>, ReadError> {
    if !path.metadata().is_ok_and(|old| old.is_file() && old.len() > 0) {
        return Ok(Vec::new());
    }
    let old = format::read(File::open(path)?, options)?;
    let mut losses = format::lost_by_replacing(&old, syntax);
    if old.author.is_some() || !old.comments.is_empty() {
        let new = new();
        let dropped = [
            (old.author.is_some() && old.author != new.author).then_some(Loss::Author),
            old.comments.iter().any(|line| !new.comments.contains(line)).then_some(Loss::Comments),
        ];
        losses.extend(dropped.map(|loss| loss.filter(|loss| !losses.contains(loss))).into_iter().flatten());
    }
    Ok(losses)
}

/// Refuses to replace a file that has prose or other patterns beside its pattern, since lifelab writes neither.
pub fn check_other_file(path: &Path) -> Result<(), Error> {
    // People do not write more than this by hand, and reading a large file would slow every save.
    let is_small = path.metadata().is_ok_and(|old| old.is_file() && old.len() <= 64 << 10);
    let read =
        || format::read(File::open(path).ok()?, &ReadOptions { pick: Some(1), ..Default::default() }).ok();
    let Some(old) = is_small.then(read).flatten() else { return Ok(()) };
    let mut lost = format::lost_by_replacing(&old, Syntax::Rle);
    lost.retain(|loss| matches!(loss, Loss::OtherText(_) | Loss::OtherPatterns));
    check_losses(&name_of(path), &lost)
}

/// Refuses to replace the file of this name if anything would be `lost`.
pub fn check_losses(name: &str, lost: &[Loss]) -> Result<(), Error> {
    if lost.is_empty() { Ok(()) } else { Err(would_lose(name, &Loss::list(lost))) }
}

fn would_lose(name: &str, what: &str) -> Error {
    Error::usage(format!("replacing {name} would lose {what}"), Some(Remedy::Overwrite))
}
