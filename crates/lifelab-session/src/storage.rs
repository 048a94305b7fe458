//! The fragment of a share link, and what it has in common with a [recovery](crate::recovery).
//!
//! Each is a version and then pattern files, so that every later release can read them. A link is `v1=` and one
//! gzipped file in URL-safe Base64.

use std::fmt;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use lifelab_core::format::{self, Document, Format, Problem, ReadOptions, Syntax, WriteError};

use crate::refusal::Refusal;

pub(crate) const MOST_LINK_BYTES: usize = 100_000;

/// What a link, which may come from anyone, may expand to.
const LINK_MEMORY: u64 = 64 << 20;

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
    self::version(version, 1, Stored::Link)?;
    let file = BASE64_URL_SAFE_NO_PAD.decode(data).map_err(|_| damaged())?;
    read(&file, Some(LINK_MEMORY), Stored::Link)
}

/// The version that `text` gives, if this release can read it.
pub(crate) fn version(text: &str, latest: u32, stored: Stored) -> Result<u32, Refusal> {
    match text.parse() {
        Ok(0) | Err(_) => Err(Refusal::Damaged(stored)),
        Ok(version) if version > latest => Err(Refusal::Newer(stored)),
        Ok(version) => Ok(version),
    }
}

pub(crate) fn read(file: &[u8], memory: Option<u64>, stored: Stored) -> Result<Document, Refusal> {
    format::read(file, &ReadOptions { memory, ignore_scripts: true, ..ReadOptions::default() }).map_err(
        |error| match error.problem {
            Problem::Gzip(_) => Refusal::Damaged(stored),
            _ => Refusal::File(format!("the {stored}"), error),
        },
    )
}
