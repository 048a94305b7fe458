//! Black-and-white pictures with a pixel for each cell: PNG and PBM. Black is live.

use std::io::{self, Cursor, Write};

use lifelab_model::Pattern;
use png::{BitDepth, ColorType, Transformations};

use super::{
    Choice, Codec, Document, Limit, Output, Parser, Problem, ReadError, Reader, Result, Syntax, WriteError,
    canvas::{gather, scatter},
    harmless,
    limits::{MAX_PIXELS, MAX_SIDE},
    raster::{self, Raster},
    text::lines,
};

/// The text chunk that marks a PNG as a drawing by lifelab, whose pixels are not cells.
pub const RENDERING_MARK: &[u8] = b"Software\0lifelab renderer";

pub(super) const PNG: Codec = Codec {
    name: "PNG",
    endings: &["bitmap", "png"],
    read: Reader::File(|bytes| bytes.starts_with(b"\x89PNG").then_some(""), read_png),
    write: Some(write_png),
    holds: &[],
    moves: |document| raster::moves(document, Syntax::Png),
};

pub(super) const PBM: Codec = Codec {
    name: "PBM",
    endings: &["pbm"],
    read: Reader::File(pbm_text, read_pbm),
    write: Some(write_pbm),
    ..PNG
};

/// Checks the size of a picture, and makes it the frame.
fn begin(width: u64, height: u64, parser: &mut Parser) -> Result<()> {
    if width.max(height) > MAX_SIDE || width * height > MAX_PIXELS {
        return Err(Limit::Pixels.into());
    } else if width == 0 || height == 0 {
        return Err(Problem::NoPattern("the picture has no pixels").into());
    }
    (parser.frame, parser.is_picture) = (Some((width, height)), true);
    parser.canvas.check(width * 16, "")
}

fn finish(parser: &mut Parser) -> Pattern {
    let pattern = parser.canvas.finish();
    let area = parser.frame.map_or(0, |(width, height)| width * height);
    if !parser.options.invert && area > 16 && pattern.population() > (area / 4 * 3).into() {
        let message = "most of the picture is black, and black pixels are read as live cells";
        parser.offer(None, message, Choice::Invert);
    }
    pattern
}

fn read_png(bytes: &[u8], parser: &mut Parser) -> Result<Pattern> {
    let damaged = |error: png::DecodingError| {
        let cause = harmless(&error.to_string());
        Problem::Malformed(format!("the PNG is damaged or cut short ({cause}); save or download it again"))
    };
    if memchr::memmem::find(&bytes[..bytes.len().min(128)], RENDERING_MARK).is_some() {
        return Err(Problem::Rendering.into());
    }
    let mut decoder = png::Decoder::new_with_limits(Cursor::new(bytes), png::Limits { bytes: 1 << 28 });
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    begin(width.into(), height.into(), parser)?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    if reader.info().animation_control.is_some_and(|animation| animation.num_frames > 1) {
        bail!(bytes, "the PNG is an animation; save one frame of it");
    }
    let samples = reader.output_color_type().0.samples();
    let (mut y, mut has_clear, mut has_opaque) = (0, false, false);
    let mut add_row = |row: &[u8], parser: &mut Parser| {
        if samples.is_multiple_of(2) {
            let opacities = || row.chunks_exact(samples).map(|pixel| pixel[samples - 1]);
            has_clear = has_clear || opacities().any(|opacity| opacity < 32);
            has_opaque = has_opaque || opacities().any(|opacity| opacity >= 32);
        }
        add_png_row(row, samples, y, parser).map(|()| y += 1)
    };
    if reader.info().interlaced {
        let size = reader.output_buffer_size().ok_or(Limit::Pixels)?;
        parser.canvas.check(size as u64 / 4 * 5, "")?;
        let mut all = vec![0; size];
        let line = reader.next_frame(&mut all).map_err(damaged)?.line_size;
        all.chunks(line).try_for_each(|row| add_row(row, parser))?;
    } else {
        while let Some(row) = reader.next_row().map_err(damaged)? {
            add_row(row.data(), parser)?;
        }
    }
    reader.finish().map_err(damaged)?;
    let pattern = finish(parser);
    if has_clear && has_opaque && pattern.is_empty() {
        return Err(Problem::CutOut { is_inverted: parser.options.invert }.into());
    }
    Ok(pattern)
}

/// Adds row `y`, whose pixels have this many samples: grey or red, green and blue, then perhaps opacity.
fn add_png_row(row: &[u8], samples: usize, y: u64, parser: &mut Parser) -> Result<()> {
    const NEITHER: u8 = 2;
    let (invert, cells) = (u8::from(parser.options.invert), &mut parser.canvas.row);
    let cell = |[red, green, blue, opacity]: [u8; 4]| match opacity {
        ..32 => 0,
        224.. if red.max(green).max(blue) < 32 => 1 ^ invert,
        224.. if red.min(green).min(blue) >= 224 => invert,
        _ => NEITHER,
    };
    match samples {
        1 => cells.extend(row.iter().map(|&grey| cell([grey, grey, grey, 255]))),
        2 => cells.extend(row.as_chunks().0.iter().map(|&[grey, opacity]| cell([grey, grey, grey, opacity]))),
        3 => cells.extend(row.as_chunks().0.iter().map(|&[red, green, blue]| cell([red, green, blue, 255]))),
        _ => cells.extend(row.as_chunks().0.iter().copied().map(cell)),
    }
    // An array of 0 and 1 that is saved without scaling looks black all over.
    let unscaled = memchr::memchr(1, row).filter(|_| samples == 1);
    if let Some(x) = memchr::memchr(NEITHER, cells).or(unscaled) {
        let advice = "save the picture in black and white, with a pixel for each cell";
        bail!(row, "the pixel at ({x}, {y}) is neither black (0) nor white (255); {advice}");
    }
    parser.canvas.flush_row(parser.indent(y), y as i64, "").map(drop)
}

/// `bytes` after any white space and comments.
fn skip_filler(mut bytes: &[u8]) -> &[u8] {
    loop {
        bytes = bytes.trim_ascii_start();
        if !bytes.starts_with(b"#") {
            return bytes;
        }
        bytes = &bytes[memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len())..];
    }
}

/// The width and height, saturating, and what follows the one white space after them.
fn pbm_header(bytes: &[u8]) -> Option<(u64, u64, &[u8])> {
    fn side(bytes: &[u8]) -> Option<(u64, &[u8])> {
        let start = Some(skip_filler(bytes)).filter(|start| start.len() < bytes.len())?;
        let (digits, rest) = start.split_at(start.iter().take_while(|byte| byte.is_ascii_digit()).count());
        let side = str::from_utf8(digits).ok().filter(|digits| !digits.is_empty())?;
        Some((side.parse().unwrap_or(u64::MAX), rest))
    }
    let (width, rest) = side(bytes.get(2..)?)?;
    let (height, rest) = side(rest)?;
    rest.first().is_none_or(u8::is_ascii_whitespace).then(|| (width, height, &rest[rest.len().min(1)..]))
}

/// The text of a PBM picture: all of a plain one, or the header of a binary one.
fn pbm_text(bytes: &[u8]) -> Option<&str> {
    let (.., pixels) = pbm_header(bytes.trim_ascii_start())?;
    match bytes {
        [b'P', b'4', b' ' | b'\t' | b'\n' | b'\r', ..] => {
            Some(bytes[..bytes.len() - pixels.len() - 1].utf8_chunks().next()?.valid())
        }
        _ if bytes.trim_ascii_start().starts_with(b"P1") => str::from_utf8(bytes).ok(),
        _ => None,
    }
}

fn read_pbm<'a>(bytes: &'a [u8], parser: &mut Parser<'a>) -> Result<Pattern> {
    let comments = lines(pbm_text(bytes).unwrap_or_default()).filter_map(|line| line.split_once('#'));
    comments.for_each(|(_, comment)| parser.hash_line(comment, &[]));
    let (width, height, mut rest) = pbm_header(bytes.trim_ascii_start()).unwrap_or_default();
    begin(width, height, parser)?;
    let (columns, invert) = (width as usize, u8::from(parser.options.invert));
    for y in 0..height {
        let cut_short = || {
            let reason = format!("it has {y} of its {height} rows; get the whole file");
            ReadError::at(&bytes[bytes.len()..], Problem::CutShort(reason))
        };
        let cells = &mut parser.canvas.row;
        if bytes.starts_with(b"P4") {
            let row;
            (row, rest) = rest.split_at_checked(columns.div_ceil(8)).ok_or_else(cut_short)?;
            cells.extend(row.iter().flat_map(|&byte| scatter(byte ^ (invert * 255)).to_be_bytes()));
            cells.truncate(columns);
        }
        while cells.len() < columns {
            rest = match skip_filler(rest) {
                [digit @ (b'0' | b'1'), rest @ ..] => {
                    cells.push((digit - b'0') ^ invert);
                    rest
                }
                [] => return Err(cut_short()),
                other => bail!(other, "a pixel of a PBM picture must be 0 or 1"),
            };
        }
        parser.canvas.flush_row(parser.indent(y), y as i64, "")?;
    }
    if let extra @ [_, ..] = skip_filler(rest) {
        let advice = "correct the size, or keep one picture in each file";
        bail!(extra, "the file goes on after its {width}×{height} pixels; {advice}");
    }
    Ok(finish(parser))
}

/// Writes each row with eight pixels to a byte, the leftmost in the top bit, and `flip` applied to each byte.
fn write_bits(raster: &Raster, flip: u8, sink: &mut impl Write) -> io::Result<()> {
    let mut line = Vec::new();
    raster.for_each_row(|states| {
        let (eights, rest) = states.as_chunks();
        let last = (!rest.is_empty()).then(|| std::array::from_fn(|x| rest.get(x).copied().unwrap_or(0)));
        line.clear();
        line.extend(eights.iter().chain(&last).map(|&eight| gather(u64::from_be_bytes(eight)) ^ flip));
        sink.write_all(&line)
    })
}

fn write_pbm(document: &Document, output: &mut Output) -> Result<(), WriteError> {
    let raster = Raster::new(document, MAX_PIXELS, Syntax::Pbm)?;
    write!(output, "P4\n{} {}\n", raster.width, raster.height)?;
    Ok(write_bits(&raster, 0, output)?)
}

fn write_png(document: &Document, output: &mut Output) -> Result<(), WriteError> {
    let raster = Raster::new(document, MAX_PIXELS, Syntax::Png)?;
    let mut encoder = png::Encoder::new(output, raster.width as u32, raster.height as u32);
    encoder.set_color(ColorType::Grayscale);
    encoder.set_depth(BitDepth::One);
    let mut writer = encoder.write_header().map_err(io::Error::from)?;
    let mut stream = writer.stream_writer_with_size(1 << 16).map_err(io::Error::from)?;
    write_bits(&raster, 255, &mut stream)?;
    Ok(stream.finish().and_then(|()| writer.finish()).map_err(io::Error::from)?)
}
