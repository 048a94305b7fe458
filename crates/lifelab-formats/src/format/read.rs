//! From bytes to a document.

use std::{
    borrow::Cow,
    io::{self, BufRead, BufReader, Read},
};

use flate2::bufread::GzDecoder;

use super::{
    Document, Limit, Problem, ReadError, ReadOptions, Syntax, apgcode,
    canvas::Allowance,
    draft::Draft,
    find, life,
    limits::{MAX_BYTES, MAX_UNPACKED},
    literal, macrocell, marks, mcell, picture, plaintext, rle, table,
    text::Fault,
};

const GZIP: &[u8] = b"\x1f\x8b";

/// Reads a pattern in any format from a file, a stream or a slice of bytes.
pub fn read(source: impl Read, options: &ReadOptions) -> Result<Document, ReadError> {
    let mut bytes = load(&mut { source }, options.memory)?;
    // A server may compress a `.gz` file once more on its way.
    if bytes.starts_with(GZIP) {
        bytes = load(&mut &bytes[..], options.memory.map(|cap| cap.saturating_sub(bytes.len() as u64)))?;
    }
    if let Some(syntax) = picture::binary_syntax(&bytes) {
        let mut draft = Draft::new(options, Allowance::new(bytes.len(), bytes.len(), options.memory));
        let read = if syntax == Syntax::Png { picture::read_png } else { picture::read_pbm };
        let header = if syntax == Syntax::Pbm { picture::pbm_text(&bytes) } else { "" };
        picture::read_comments(header, &mut draft);
        let document = find::only(options.pick)
            .and_then(|()| read(&bytes, &mut draft))
            .and_then(|pattern| draft.finish(syntax, pattern, header));
        return document.map_err(|fault| fault.locate(header));
    }
    if let Some(reason) = find::foreign(&bytes) {
        return Err(Problem::NoPattern(reason).into());
    }
    // Text that is not UTF-8 is copied, and may take three times the room.
    let held = if options.memory.is_some_and(|cap| bytes.len() as u64 > cap / 4)
        && str::from_utf8(&bytes).is_err()
    {
        4
    } else {
        1
    };
    Allowance::new(bytes.len(), 0, options.memory).check(held * bytes.len() as u64)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    // Nobody prints a large matrix on the screen.
    let text = Some(&text)
        .filter(|text| text.len() < 16 << 20)
        .and_then(|text| table::unwrapped(text))
        .map_or(text, Cow::Owned);
    let text = marks::respelt(&text).filter(|_| !find::has_marked(&text)).map_or(text, Cow::Owned);
    let held = bytes.len() + if let Cow::Owned(copy) = &text { copy.len() } else { 0 };
    let draft = Draft::new(options, Allowance::new(text.len(), held, options.memory));
    read_text(&text, draft).map_err(|fault| fault.locate(&text))
}

fn read_text<'a>(text: &'a str, mut draft: Draft<'a>) -> Result<Document, Fault> {
    let found = find::pattern(text, &mut draft)?;
    let pattern = match found.syntax {
        _ if found.is_literal => literal::read(&found, &mut draft),
        Syntax::Rle => rle::read(&found, &mut draft),
        Syntax::Plaintext => plaintext::read(found.body, &mut draft),
        Syntax::Life105 | Syntax::Life106 => life::read(found.body, &mut draft),
        Syntax::Macrocell => macrocell::read(found.body, &mut draft),
        Syntax::MCell => mcell::read(found.body, &mut draft),
        Syntax::Apgcode => apgcode::read(found.body, &draft.rule_so_far(), &mut draft),
        Syntax::Matrix => table::read_matrix(found.body, &mut draft),
        Syntax::Coordinates => table::read_coordinates(found.body, &mut draft),
        Syntax::Png | Syntax::Pbm => {
            picture::read_comments(found.body, &mut draft);
            picture::read_pbm(found.body.as_bytes(), &mut draft)
        }
    }?;
    draft.finish(found.syntax, pattern, text)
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
        bytes = unpack(BufReader::with_capacity(1 << 16, GZIP.chain(source.take(MAX_BYTES))), most + 1)
            .map_err(Problem::Gzip)?;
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
            Some(_) => {
                GzDecoder::new(&mut source).take(most - bytes.len() as u64).read_to_end(&mut bytes)?;
            }
        }
    }
    Ok(bytes)
}
