//! The fragment of a share link, and what it has in common with a [recovery](crate::recovery).
//!
//! Each is a version and then pattern files, so that every later release can read them. A link is `v1=` and one
//! gzipped file in URL-safe Base64.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use lifelab_core::format::{self, Document, Format, Problem, ReadOptions, Syntax, WriteError};

use crate::error::{Error, Stored};

const MAX_LINK_BYTES: usize = 100_000;

/// What a link, which may come from anyone, may expand to.
const LINK_MEMORY: u64 = 64 << 20;

/// A file that holds all of a document. Large patterns are written as macrocell, unless they need a rule file.
pub(crate) fn lossless(document: &Document, gzip: bool) -> Result<Vec<u8>, WriteError> {
    let (pattern, rule) = (&document.snapshot.pattern, &document.snapshot.rule);
    let is_wide = pattern.bounding_box().is_some_and(|bounds| bounds.width.max(bounds.height).bits() > 59);
    let is_large = is_wide || pattern.block_count() > 1 << 14;
    let syntax = if is_large && rule.file_text().is_none() { Syntax::Macrocell } else { Syntax::Rle };
    let mut file = Vec::new();
    format::write(document, Format { syntax, gzip }, &mut file)?;
    Ok(file)
}

pub(crate) fn link(document: &Document) -> Result<String, Error> {
    let fragment = format!("v1={}", BASE64_URL_SAFE_NO_PAD.encode(lossless(document, true)?));
    if fragment.len() > MAX_LINK_BYTES { Err(Error::LongLink(MAX_LINK_BYTES)) } else { Ok(fragment) }
}

pub(crate) fn open_link(link: &str) -> Result<Document, Error> {
    let damaged = || Error::Damaged(Stored::Link);
    let fragment = link.rsplit('#').next().unwrap_or(link).trim();
    if fragment.len() > MAX_LINK_BYTES {
        return Err(Error::LongLink(MAX_LINK_BYTES));
    }
    let (version, data) =
        fragment.strip_prefix('v').and_then(|rest| rest.split_once('=')).ok_or_else(damaged)?;
    self::version(version, 1, Stored::Link)?;
    let file = BASE64_URL_SAFE_NO_PAD.decode(data).map_err(|_| damaged())?;
    read(&file, Some(LINK_MEMORY), Stored::Link)
}

/// The version that `text` gives, if this release can read it.
pub(crate) fn version(text: &str, latest: u32, stored: Stored) -> Result<u32, Error> {
    match text.parse() {
        Ok(0) | Err(_) => Err(Error::Damaged(stored)),
        Ok(version) if version > latest => Err(Error::Newer(stored)),
        Ok(version) => Ok(version),
    }
}

pub(crate) fn read(file: &[u8], memory: Option<u64>, stored: Stored) -> Result<Document, Error> {
    format::read(file, &ReadOptions { memory, ignore_scripts: true, ..ReadOptions::default() }).map_err(
        |error| match error.problem {
            Problem::Gzip(_) => Error::Damaged(stored),
            _ => Error::File(format!("the {stored}"), error),
        },
    )
}
