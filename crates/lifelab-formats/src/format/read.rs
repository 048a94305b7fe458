//! From bytes to a document.

use std::{
    borrow::Cow,
    io::{self, BufRead, BufReader, Read},
};

use flate2::bufread::GzDecoder;

use super::{
    Document, Limit, Parser, Problem, ReadError, ReadOptions, Reader, Result, Syntax,
    canvas::Canvas,
    find,
    limits::{MAX_BYTES, MAX_UNPACKED},
    literal, marks,
    syntax::FORMATS,
    table,
};

const GZIP: &[u8] = b"\x1f\x8b";

/// Reads a pattern in any format from a file, a stream or a slice of bytes.
pub fn read(source: impl Read, options: &ReadOptions) -> Result<Document, ReadError> {
    let mut bytes = load(&mut { source }, options.memory)?;
    // A server may compress a `.gz` file once more on its way.
    if bytes.starts_with(GZIP) {
        bytes = load(&mut &bytes[..], options.memory.map(|cap| cap.saturating_sub(bytes.len() as u64)))?;
    }
    if let Some(document) = read_file(&bytes, bytes.len(), options) {
        return document;
    }
    if let Some(reason) = find::unsupported(&bytes) {
        return Err(Problem::NoPattern(reason).into());
    }
    // Text that is not UTF-8 is copied, and may take three times the room.
    let is_large = options.memory.is_some_and(|cap| bytes.len() as u64 > cap / 4);
    let copies = if is_large && str::from_utf8(&bytes).is_err() { 4 } else { 1 };
    Canvas::new(bytes.len(), 0, options.memory).check(copies * bytes.len() as u64, "")?;
    let text = decode(&bytes);
    // A format that is a whole file of text may have come with a byte-order mark, or in another encoding.
    if let Some(document) = read_file(text.as_bytes(), bytes.len() + text.len(), options) {
        return document;
    }
    // Nobody prints a large matrix on the screen.
    let joined = if text.len() < 16 << 20 { table::join_blocks(&text) } else { None };
    let text = joined.map_or(text, Cow::Owned);
    let text = marks::normalise(&text).filter(|_| !find::has_marked(&text)).map_or(text, Cow::Owned);
    let held = bytes.len() + if let Cow::Owned(copy) = &text { copy.len() } else { 0 };
    read_text(&text, Parser::new(options, text.len(), held)).map_err(|error| error.locate(&text))
}

/// A file's text, which is UTF-8 unless a byte-order mark says otherwise.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Reads a format that takes up a whole file, if `bytes` are in one. `held` bytes of memory are in use.
fn read_file(bytes: &[u8], held: usize, options: &ReadOptions) -> Option<Result<Document, ReadError>> {
    let (syntax, text, read) = FORMATS.iter().find_map(|&(syntax, codec)| match codec.read {
        Reader::File(recognise, read) => Some((syntax, recognise(bytes)?, read)),
        _ => None,
    })?;
    let mut parser = Parser::new(options, bytes.len(), held);
    let pattern = match options.pick {
        _ if syntax == Syntax::Npy => read(bytes, &mut parser),
        None | Some(1) => read(bytes, &mut parser),
        Some(pick) => Err(Problem::Pick { pick, count: 1, first: Vec::new() }.into()),
    };
    Some(pattern.and_then(|pattern| parser.finish(syntax, pattern, text)).map_err(|error| error.locate(text)))
}

fn read_text<'a>(text: &'a str, mut parser: Parser<'a>) -> Result<Document> {
    let found = find::pattern(text, &mut parser)?;
    let pattern = match found.syntax.codec().read {
        Reader::Signature(_, read) | Reader::Layout(read) if !found.is_literal => read(&found, &mut parser)?,
        _ => literal::read(&found, &mut parser)?,
    };
    parser.finish(found.syntax, pattern, text)
}

/// All of `source`, unpacked if it is gzip data.
fn load(source: &mut dyn Read, memory: Option<u64>) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    source.take(GZIP.len() as u64).read_to_end(&mut bytes)?;
    let packed = bytes == GZIP;
    let fixed = if packed { (MAX_UNPACKED, Limit::Unpacked) } else { (MAX_BYTES, Limit::Bytes) };
    // The cells need room beside the bytes, and so may the buffer while it grows.
    let (most, limit) =
        memory.filter(|cap| cap / 2 < fixed.0).map_or(fixed, |cap| (cap / 2, Limit::Memory(cap)));
    if packed {
        let source = BufReader::with_capacity(1 << 16, GZIP.chain(source.take(MAX_BYTES)));
        bytes = unpack(source, most + 1).map_err(Problem::Gzip)?;
    } else {
        source.take(most).read_to_end(&mut bytes)?;
    }
    if bytes.len() as u64 > most { Err(limit.into()) } else { Ok(bytes) }
}

/// Up to `most` bytes of the gzip members in `source`. Zeros after a member are padding, as for `gunzip`.
fn unpack(mut source: impl BufRead, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while (bytes.len() as u64) < most {
        match source.fill_buf()?.first() {
            None => break,
            Some(0 | b'\n' | b'\r') => source.consume(1),
            _ => _ = GzDecoder::new(&mut source).take(most - bytes.len() as u64).read_to_end(&mut bytes)?,
        }
    }
    Ok(bytes)
}
