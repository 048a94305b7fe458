//! What a pattern may come wrapped in, and what may come in its place.

use memchr::memchr3;

use super::{Line, add, classify};
use crate::format::{
    Limit, Problem,
    text::{Fault, after, first_line, head, is_indent, lines, offset, trimmed},
};

/// The stretches of `text` between the marks that open and close code in forums, Markdown and HTML.
pub(super) fn regions(text: &str) -> Result<Vec<&str>, Limit> {
    let mut regions = Vec::new();
    let (mut start, mut at) = (0, 0);
    while let Some(skipped) = memchr3(b'[', b'`', b'<', &text.as_bytes()[at..]) {
        at += skipped;
        // A comment may speak of such marks, or end with one.
        let is_mark = |mark: &&str| {
            let ends_line =
                text[at + mark.len()..].starts_with(['\n', '\r']) || at + mark.len() == text.len();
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

/// Why these bytes, which are of a kind that people mistake for a pattern file, hold none.
pub(in crate::format) fn foreign(bytes: &[u8]) -> Option<&'static str> {
    Some(match bytes {
        [b'P', b'K', 3, 4, ..] => {
            "this is a zip archive or an office document; unpack it, or save the spreadsheet as CSV"
        }
        [0xd0, 0xcf, 0x11, 0xe0, ..] => "this is an office document; save it as CSV or plain text",
        [0xff, 0xd8, 0xff, ..]
        | [b'G', b'I', b'F', b'8', ..]
        | [b'P', b'2' | b'3' | b'5' | b'6', b'\n', ..] => {
            "pictures are read only as black-and-white PNG or PBM; save it as one of those"
        }
        [0x1f, 0x8b, ..]
        | [b'B', b'Z', b'h', ..]
        | [0xfd, b'7', b'z', ..]
        | [b'7', b'z', 0xbc, ..]
        | [0x28, 0xb5, 0x2f, 0xfd, ..] => {
            "this is compressed in a way other than plain gzip; unpack it first"
        }
        _ if bytes.starts_with(b"\x93NUMPY") => {
            "this is NumPy's binary format; save the array with numpy.savetxt"
        }
        _ if bytes.starts_with(b"MATLAB 5") || bytes.starts_with(b"MATLAB 7") => {
            "this is a MAT-file; save the matrix with writematrix or csvwrite"
        }
        _ if bytes.starts_with(b"Octave-1-") => {
            "this is Octave's binary format; save the matrix with csvwrite"
        }
        _ if is_octave_list(bytes) => {
            "this is Octave's own form of a sparse or integer matrix; save it with csvwrite(name, full(A))"
        }
        _ if memchr::memmem::find(&bytes[bytes.len().saturating_sub(200)..], b"max.print").is_some() => {
            "R has printed only part of this matrix; save it with write.csv"
        }
        _ if bytes.starts_with(b"structure(list(") => {
            "this is a data frame from R's dput; save it with write.csv"
        }
        _ if bytes.starts_with(b"RDX") || bytes.starts_with(b"X\n\0") => {
            "this is R's binary format; save the matrix with write.csv"
        }
        _ if bytes.starts_with(b"{\\rtf") || bytes.starts_with(b"%PDF-") => {
            "this is a formatted document; save it as plain text"
        }
        _ => return None,
    })
}

fn is_octave_list(bytes: &[u8]) -> bool {
    let opening = &bytes[..bytes.len().min(300)];
    let has = |mark: &str| memchr::memmem::find(opening, mark.as_bytes()).is_some();
    has("Compressed Column Sparse (") || has("# name: ") && (has("# type: sparse") || has("# ndims: "))
}

/// Why no pattern was found in `text`.
pub(super) fn nothing_in(text: &str) -> Fault {
    let Some(line) =
        lines(text).find(|line| !matches!(classify(line), Line::Blank | Line::Comment)).map(trimmed)
    else {
        return Problem::NoPattern(if text.trim().is_empty() {
            "the input is empty"
        } else {
            "there are comments but no cells"
        })
        .into();
    };
    let reason = if head(text, 1000).contains('\0') {
        "this is binary data, or UTF-16 text without a byte-order mark; save it as UTF-8"
    } else if line.starts_with('{') {
        "this object holds neither a list of rows nor a list of cells; a flat list of cells needs a width beside it"
    } else if line.starts_with('<') {
        "this is a web page, perhaps from a failed download; download the pattern file itself"
    } else {
        return Fault::at(line, Problem::Unrecognised);
    };
    Fault::at(line, Problem::NoPattern(reason))
}
