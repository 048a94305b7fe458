//! The part of a share link after its `#`: `v1=`, and one gzipped pattern file in URL-safe Base64.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use lifelab_core::{Error, format::Document, wording::grouped};

use crate::{storage::Stored, wording::error};

const LINK: Stored = Stored { name: "link", latest: 1 };

const MAX_LENGTH: usize = 100_000;

/// What a link, which may come from anyone, may expand to.
const MAX_MEMORY: u64 = 64 << 20;

pub(crate) fn make(document: &Document) -> Result<String, Error> {
    let mut file = Vec::new();
    Stored::write(document, true, &mut file)?;
    let fragment = format!("v1={}", BASE64_URL_SAFE_NO_PAD.encode(file));
    check_length(&fragment).map(|()| fragment)
}

pub(crate) fn open(link: &str) -> Result<Document, Error> {
    let fragment = link.rsplit('#').next().unwrap_or(link).trim();
    check_length(fragment)?;
    let (version, data) =
        fragment.strip_prefix('v').and_then(|it| it.split_once('=')).ok_or_else(|| LINK.damaged())?;
    LINK.version(version)?;
    LINK.read(&BASE64_URL_SAFE_NO_PAD.decode(data).map_err(|_| LINK.damaged())?, Some(MAX_MEMORY))
}

fn check_length(fragment: &str) -> Result<(), Error> {
    let most = grouped(MAX_LENGTH);
    let text =
        format!("the pattern is too large for a link, which holds {most} characters; save it as a file");
    if fragment.len() > MAX_LENGTH { Err(error(text)) } else { Ok(()) }
}
