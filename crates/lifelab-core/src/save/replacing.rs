//! What a person would lose if a file were replaced.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::Path,
};

use super::FileKind;
use crate::{
    Error, Remedy,
    format::{self, Document, Format, Loss, Problem, ReadError, ReadOptions, Syntax},
    memory,
    open::{Start, place_of, with_own_folder},
    wording::name_of,
};

/// A file's words stand before and after its pattern, so this many bytes at each end show whether it has any.
const MARGIN: u64 = 32 << 10;

/// Refuses to save `new` to `path` if that would lose what a person wrote there.
pub fn check_replacing(path: &Path, kind: FileKind, new: &Start) -> Result<(), Error> {
    let own_file = new.file.as_ref().filter(|(place, _)| place_of(path).as_ref() == Some(place));
    let in_other_file = || lost_in_other_file(path, &new.document).unwrap_or_default();
    let lost = match (own_file, kind) {
        (None, _) => in_other_file(),
        (Some(_), FileKind::Picture(_)) => vec![Loss::Cells],
        (Some((_, reading)), FileKind::Pattern(Format { syntax, .. })) => {
            match lost_by_replacing(path, Some(reading), syntax, &new.document) {
                Ok(lost) => lost,
                // There is no room to read it again, but the document remembers what stood around it.
                Err(ReadError { problem: Problem::Limit(_), .. }) => {
                    format::lost_by_replacing(&new.document, syntax)
                }
                // Something else has replaced the file since it was read.
                Err(_) => in_other_file(),
            }
        }
    };
    let cause = || format!("replacing {} would lose {}", name_of(path), Loss::list(&lost));
    if lost.is_empty() { Ok(()) } else { Err(Error::usage(cause(), Some(Remedy::Overwrite))) }
}

/// All that the file at `path` says now, and would no longer say if `new` were saved over it in this format. It is an
/// error if the file cannot be read.
pub fn lost_by_replacing(
    path: &Path,
    reading: Option<&ReadOptions>,
    syntax: Syntax,
    new: &Document,
) -> Result<Vec<Loss>, ReadError> {
    if !path.metadata().is_ok_and(|old| old.is_file() && old.len() > 0) {
        return Ok(Vec::new());
    }
    let mut old = read(path, reading)?;
    // Where a list's cells lie depends on the grid that it is given.
    if !old.names_grid {
        old.snapshot.space = new.snapshot.space;
    }
    let mut lost = format::lost_by_replacing(&old, syntax);
    lost.extend(Vec::from_iter(lost_notes(&old, new).filter(|loss| !lost.contains(loss))));
    Ok(lost)
}

/// The words and the other patterns in a file that `new` did not come from. A script may write to one file again and
/// again, so nothing counts as lost in a file that is just as lifelab writes it.
fn lost_in_other_file(path: &Path, new: &Document) -> io::Result<Vec<Loss>> {
    if !path.is_file() || FileKind::from_path(path).is_ok_and(|kind| kind.picture().is_some()) {
        return Ok(Vec::new());
    }
    let (mut file, mut head, mut tail) = (File::open(path)?, Vec::new(), Vec::new());
    (&file).take(MARGIN).read_to_end(&mut head)?;
    let is_small = file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(MARGIN)))? <= MARGIN;
    file.read_to_end(&mut tail)?;
    // Reading a large pattern would slow every save. The nodes of our macrocell may differ when it is written again.
    let is_own_macrocell = head.starts_with(b"[M2] (lifelab ");
    let notes = Vec::from_iter(new.name.iter().chain(&new.author).chain(&new.comments));
    let is_kept = |(_, line): (usize, &[u8])| {
        notes.iter().any(|note| line.strip_suffix(note.as_bytes()).is_some_and(|marker| marker.len() <= 3))
    };
    if is_own_macrocell || !is_small && sentences(&head).chain(sentences(&tail)).all(is_kept) {
        return Ok(Vec::new());
    }
    let Ok(old) = read(path, None) else {
        let is_text = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("txt"));
        let prose = sentences(&head).find(|(_, line)| is_text && !matches!(line[0], b'#' | b'!'));
        return Ok(Vec::from_iter(prose.map(|(number, _)| Loss::OtherText(number))));
    };
    let mut lost = format::lost_by_replacing(&old, Syntax::Rle);
    lost.retain(|loss| matches!(loss, Loss::OtherText(_) | Loss::OtherPatterns));
    lost.extend(lost_notes(&old, new));
    let mut rewritten = vec![0; head.len()];
    if let Some(syntax) = old.syntax.filter(|_| !lost.is_empty()) {
        // This fails once the buffer is full.
        let _ =
            format::write(&old, Format { syntax, gzip: head.starts_with(b"\x1f\x8b") }, &mut rewritten[..]);
    }
    Ok(if rewritten == head { Vec::new() } else { lost })
}

/// Reads the first pattern of a file, unless `reading` says how to read it.
fn read(path: &Path, reading: Option<&ReadOptions>) -> Result<Document, ReadError> {
    let rule_sources = with_own_folder(Default::default(), Some(path));
    let first = ReadOptions { pick: Some(1), ignore_scripts: true, rule_sources, ..Default::default() };
    let reading = ReadOptions { memory: memory::available(None), ..reading.cloned().unwrap_or(first) };
    format::read(File::open(path)?, &reading)
}

fn lost_notes(old: &Document, new: &Document) -> impl Iterator<Item = Loss> {
    let author = (old.author.is_some() && old.author != new.author).then_some(Loss::Author);
    author
        .into_iter()
        .chain(old.comments.iter().any(|line| !new.comments.contains(line)).then_some(Loss::Comments))
}

/// The lines that have four words or more, with their numbers.
fn sentences(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let is_word = |word: &&[u8]| {
        word.len() > 1 && word.iter().all(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
    };
    let has_words =
        move |line: &[u8]| line.split(|byte| b" ,.".contains(byte)).filter(is_word).nth(3).is_some();
    (1..)
        .zip(text.split(|&byte| byte == b'\n'))
        .filter(move |(_, line)| line.contains(&b' ') && has_words(line))
}
