//! What a pattern may come wrapped in, and what may come in its place.

use memchr::{memchr3, memmem};

use super::{Line, add, classify};
use crate::format::{
    Limit, Problem, ReadError, Result,
    text::{after, first_line, following, head, is_indent, lines, offset, trimmed},
};

/// The stretches of `text` between the marks that open and close code in forums, Markdown and HTML.
pub(super) fn regions(text: &str) -> Result<Vec<&str>, Limit> {
    let mut regions = Vec::new();
    let (mut start, mut at) = (0, 0);
    while let Some(skipped) = memchr3(b'[', b'`', b'<', &text.as_bytes()[at..]) {
        at += skipped;
        // A comment may speak of such marks, or end with one.
        let is_mark = |mark: &&str| {
            let ends_line = matches!(following(text, mark).bytes().next(), None | Some(b'\n' | b'\r'));
            !in_comment(&text[start..at]) || (ends_line && mark[1..].starts_with('/'))
        };
        match mark(&text[at..]).filter(is_mark) {
            Some(mark) => {
                if !text[start..at].trim_start().is_empty() {
                    add(&mut regions, &text[start..at])?;
                }
                at += mark.len();
                start = at;
            }
            None => at += 1,
        }
    }
    regions.push(&text[start..]);
    Ok(regions)
}

fn mark(text: &str) -> Option<&str> {
    if let Some(rest) = text.strip_prefix("```") {
        // A word that ends the line names a language.
        let rest = rest.trim_start_matches('`');
        let beyond = rest.trim_start_matches(|character: char| character.is_ascii_alphabetic());
        return Some(&text[..offset(text, if beyond.starts_with(['\n', '\r']) { beyond } else { rest })]);
    }
    let name = text[1..].strip_prefix('/').unwrap_or(&text[1..]);
    let rest = ["code", "pre", "textarea", "quote"].iter().find_map(|tag| after(name, tag))?;
    let close = if text.starts_with('[') { ']' } else { '>' };
    let end = first_line(head(rest, 200)).find(close).filter(|_| rest.starts_with([close, ' ', '=']))?;
    Some(&text[..=offset(text, rest) + end])
}

/// Whether `before` ends within a comment line.
pub(in crate::format) fn in_comment(before: &str) -> bool {
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(300))..];
    let start = near.rfind(['\n', '\r']).map(|end| end + 1).or((near.len() == before.len()).then_some(0));
    start.is_some_and(|start| near[start..].trim_start_matches(is_indent).starts_with(['#', '!', '%']))
}

/// The first bytes of files that people mistake for pattern files, and what to do with each kind.
const UNSUPPORTED: [(&[&[u8]], &str); 9] = [
    (&[b"PK\x03\x04"], "this is a zip archive or an office document; unpack it, or save the table as CSV"),
    (&[b"\xd0\xcf\x11\xe0"], "this is an office document; save it as CSV or plain text"),
    (
        &[b"\xff\xd8\xff", b"GIF8", b"P2\n", b"P3\n", b"P5\n", b"P6\n"],
        "pictures are read only as black-and-white PNG or PBM; save it as one of those",
    ),
    (
        &[b"\x1f\x8b", b"BZh", b"\xfd7z", b"7z\xbc", b"\x28\xb5\x2f\xfd"],
        "this is compressed in a way other than plain gzip; unpack it first",
    ),
    (&[b"MATLAB 5", b"MATLAB 7"], "this is a MAT-file; save the matrix with writematrix or csvwrite"),
    (&[b"Octave-1-"], "this is Octave's binary format; save the matrix with csvwrite"),
    (&[b"structure(list("], "this is a data frame from R's dput; save it with write.csv"),
    (&[b"RDX", b"X\n\0"], "this is R's binary format; save the matrix with write.csv"),
    (&[b"{\\rtf", b"%PDF-"], "this is an RTF or PDF document; save it as plain text"),
];

/// Why these bytes cannot be read, if they are of a kind that people mistake for a pattern file.
pub(in crate::format) fn unsupported(bytes: &[u8]) -> Option<&'static str> {
    let opening = String::from_utf8_lossy(&bytes[..bytes.len().min(300)]);
    let has = |mark| opening.contains(mark);
    if has("Compressed Column Sparse (") || (has("# name: ") && (has("# type: sparse") || has("# ndims: "))) {
        return Some("this is a sparse or integer matrix from Octave; save it with csvwrite(name, full(A))");
    } else if memmem::find(&bytes[bytes.len().saturating_sub(200)..], b"max.print").is_some() {
        return Some("R has printed only part of this matrix; save it with write.csv");
    }
    let kind = UNSUPPORTED.iter().find(|(starts, _)| starts.iter().any(|start| bytes.starts_with(start)));
    kind.map(|&(_, reason)| reason)
}

/// Why no pattern was found in `text`.
pub(super) fn nothing_in(text: &str) -> ReadError {
    let mut content = lines(text).filter(|line| !matches!(classify(line), Line::Blank | Line::Comment));
    let Some(line) = content.next().map(trimmed) else {
        let reason =
            if text.trim().is_empty() { "the input is empty" } else { "it has comments but no cells" };
        return Problem::NoPattern(reason).into();
    };
    let reason = if head(text, 1000).contains('\0') {
        "this is binary data, or UTF-16 text without a byte-order mark; save it as UTF-8"
    } else if line.starts_with('{') {
        "this object holds neither a list of rows nor a list of cells; a flat list of cells needs a width beside it"
    } else if line.starts_with('<') {
        "this is a web page, perhaps from a failed download; download the pattern file itself"
    } else {
        return ReadError::at(line, Problem::Unrecognised);
    };
    ReadError::at(line, Problem::NoPattern(reason))
}
