//! What a person would lose if a file were replaced.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::Path,
};

use super::FileKind;
use crate::{
    Error, Remedy, Space,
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
    // Reading a large pattern would slow every save.
    if !is_small && !may_lose_words(&head, new) && !may_lose_words(&tail, new) {
        return Ok(Vec::new());
    }
    let Ok(old) = read(path, None) else {
        let prose = (1..).zip(lines(&head)).find(|(_, line)| word_count(line) >= 2);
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
    // These formats may cut the same cells into other blocks, so only what precedes the cells can be compared.
    let is_cut = old.syntax == Some(Syntax::Macrocell)
        || old.syntax == Some(Syntax::Life105) && old.snapshot.space != Space::PLANE;
    let is_header = |line: &&[u8]| matches!(line, [b'#' | b'[', ..]) && !line.starts_with(b"#P");
    let has_own_header = || lines(&head).take_while(is_header).eq(lines(&rewritten).take_while(is_header));
    let is_own = rewritten == head || is_cut && has_own_header();
    Ok(lost.into_iter().filter(|loss| !is_own || !matches!(loss, Loss::Author | Loss::Comments)).collect())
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

/// Whether one end of a file has anything after the `!` that ends RLE, or a note or a sentence that `new` lacks.
fn may_lose_words(text: &[u8], new: &Document) -> bool {
    let notes = Vec::from_iter(new.name.iter().chain(&new.author).chain(&new.comments));
    let is_kept = |line: &[u8]| notes.iter().any(|note| !note.is_empty() && line.ends_with(note.as_bytes()));
    let is_note =
        |line: &[u8]| matches!(line, [b'#', b'C' | b'c' | b'D' | b'O', b' ', _, ..] | [b'!', _, ..]);
    let mut cells = lines(text.trim_ascii()).filter(|line| !matches!(line, [b'#' | b'!', ..]));
    cells.any(|line| line.contains(&b'!')) && cells.next().is_some()
        || lines(text).any(|line| (is_note(line) || word_count(line) >= 4) && !is_kept(line))
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end)
}

/// The words in a line that has a space.
fn word_count(line: &[u8]) -> usize {
    let is_word = |word: &&[u8]| {
        word.len() > 1 && word.iter().all(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
    };
    if line.contains(&b' ') { line.split(|byte| b" ,.".contains(byte)).filter(is_word).count() } else { 0 }
}
