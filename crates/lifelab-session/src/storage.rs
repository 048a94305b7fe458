//! The two formats of our own: the fragment of a share link, and the work that is kept against a crash.
//!
//! Each is a name and a version, then gzipped pattern files, so that every later release can read them.
//!
//! - A link is `v1=` and one file in URL-safe Base64.
//! - Recovered work is the line `lifelab recovery 1`, then files that each follow their length in eight bytes,
//!   lowest first: the start, and the last state that was drawn if that came at a later generation.

use std::fmt;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use lifelab_core::format::{self, Document, Format, Problem, ReadOptions, Syntax, WriteError};

use crate::refusal::Refusal;

pub(crate) const MOST_LINK_BYTES: usize = 100_000;

/// What a link, which may come from anyone, may expand to.
const LINK_MEMORY: u64 = 64 << 20;

const RECOVERY_NAME: &str = "lifelab recovery ";

/// One of the formats, in a message.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stored {
    Link,
    Recovery,
}

impl fmt::Display for Stored {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if matches!(self, Self::Link) { "link" } else { "recovered work" })
    }
}

/// A file that holds all of a document. A tree is kept for large patterns, but has no room for a rule file.
pub(crate) fn lossless(document: &Document, gzip: bool) -> Result<Vec<u8>, WriteError> {
    let (pattern, rule) = (&document.snapshot.pattern, &document.snapshot.rule);
    let is_wide = pattern.bounding_box().is_some_and(|bounds| bounds.width.max(bounds.height).bits() > 59);
    let is_large = is_wide || pattern.block_count() > 1 << 14;
    let syntax = if is_large && rule.file_text().is_none() { Syntax::Macrocell } else { Syntax::Rle };
    let mut file = Vec::new();
    format::write(document, Format { syntax, gzip }, &mut file)?;
    Ok(file)
}

pub(crate) fn link(document: &Document) -> Result<String, Refusal> {
    let fragment = format!("v1={}", BASE64_URL_SAFE_NO_PAD.encode(lossless(document, true)?));
    if fragment.len() > MOST_LINK_BYTES { Err(Refusal::LongLink) } else { Ok(fragment) }
}

pub(crate) fn open_link(link: &str) -> Result<Document, Refusal> {
    let damaged = || Refusal::Damaged(Stored::Link);
    let fragment = link.rsplit('#').next().unwrap_or(link).trim();
    if fragment.len() > MOST_LINK_BYTES {
        return Err(Refusal::LongLink);
    }
    let (version, data) =
        fragment.strip_prefix('v').and_then(|rest| rest.split_once('=')).ok_or_else(damaged)?;
    check_version(version, Stored::Link)?;
    let file = BASE64_URL_SAFE_NO_PAD.decode(data).map_err(|_| damaged())?;
    read(&file, Some(LINK_MEMORY), Stored::Link)
}

pub(crate) fn recovery(documents: &[Document]) -> Result<Vec<u8>, Refusal> {
    let mut blob = format!("{RECOVERY_NAME}1\n").into_bytes();
    for document in documents {
        let file = lossless(document, true)?;
        blob.extend((file.len() as u64).to_le_bytes());
        blob.extend(file);
    }
    Ok(blob)
}

/// The start if it is kept apart, and the last state.
pub(crate) fn open_recovery(
    blob: &[u8],
    memory: Option<u64>,
) -> Result<(Option<Document>, Document), Refusal> {
    let damaged = || Refusal::Damaged(Stored::Recovery);
    let rest = blob.strip_prefix(RECOVERY_NAME.as_bytes()).ok_or_else(damaged)?;
    let end = rest.iter().position(|&byte| byte == b'\n').ok_or_else(damaged)?;
    check_version(&String::from_utf8_lossy(&rest[..end]), Stored::Recovery)?;
    let next = |bytes: &mut &[u8]| {
        let (length, rest) = bytes.split_first_chunk().ok_or_else(damaged)?;
        let length = usize::try_from(u64::from_le_bytes(*length)).map_err(|_| damaged())?;
        let file;
        (file, *bytes) = rest.split_at_checked(length).ok_or_else(damaged)?;
        read(file, memory, Stored::Recovery)
    };
    let mut files = &rest[end + 1..];
    let first = next(&mut files)?;
    Ok(if files.is_empty() { (None, first) } else { (Some(first), next(&mut files)?) })
}

fn check_version(version: &str, stored: Stored) -> Result<(), Refusal> {
    match version.parse::<u32>() {
        Ok(1) => Ok(()),
        Ok(2..) => Err(Refusal::Newer(stored)),
        _ => Err(Refusal::Damaged(stored)),
    }
}

fn read(file: &[u8], memory: Option<u64>, stored: Stored) -> Result<Document, Refusal> {
    format::read(file, &ReadOptions { memory, ..ReadOptions::default() }).map_err(|error| {
        match error.problem {
            Problem::Gzip(_) => Refusal::Damaged(stored),
            _ => Refusal::File(format!("the {stored}"), error),
        }
    })
}
