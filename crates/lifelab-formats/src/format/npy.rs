//! NumPy's `.npy` files: a matrix of states, or a stack of them with one for each generation.

use std::io::{self, Write};

use lifelab_model::Pattern;
use npyz::{DType, NpyFile, Order, TypeChar, WriteOptions, WriterBuilder};

use super::{
    Codec, Document, Limit, Output, Parser, Part, Problem, Reader, Result, Syntax, WriteError, harmless,
    limits::{MAX_PIXELS, MAX_SIDE},
    raster::{self, Raster},
};

pub(super) const CODEC: Codec = Codec {
    name: "NumPy",
    endings: &["npy"],
    read: Reader::File(|bytes| bytes.starts_with(b"\x93NUMPY").then_some(""), read),
    write: Some(write),
    holds: &[Part::States, Part::Marks],
    moves: |document| raster::moves(document, Syntax::Npy),
};

fn malformed(reason: impl std::fmt::Display) -> Problem {
    Problem::Malformed(format!("the NumPy array {}", harmless(&reason.to_string())))
}

fn read(bytes: &[u8], parser: &mut Parser) -> Result<Pattern> {
    const NOT_NUMBERS: &str =
        "does not hold plain booleans, integers or floats; convert the array with astype(int)";
    // The library's parser recurses for each bracket. The header of a plain array is one short line with two pairs.
    let start = if bytes.get(6) == Some(&1) { 10 } else { 12 };
    let length = bytes
        .get(8..start)
        .unwrap_or_default()
        .iter()
        .rev()
        .fold(0, |length, &byte| length << 8 | usize::from(byte));
    if length > 1000 || bytes.iter().skip(start).take(length).filter(|byte| b"([{".contains(byte)).count() > 4
    {
        return Err(malformed(NOT_NUMBERS).into());
    }
    let file =
        NpyFile::new(bytes).map_err(|error| malformed(format!("is damaged ({error}); save it again")))?;
    let (count, height, width) = match *file.shape() {
        [width] => (1, 1, width),
        [height, width] => (1, height, width),
        [count, height, width] => (count, height, width),
        ref shape => {
            return Err(malformed(format!(
                "has {} axes, where a grid has two and a stack of grids three",
                shape.len()
            ))
            .into());
        }
    };
    if count == 0 || width == 0 || height == 0 {
        return Err(Problem::NoPattern("the array has no cells").into());
    } else if width.max(height) > MAX_SIDE || width * height > MAX_PIXELS {
        return Err(Limit::Pixels.into());
    }
    let grid = match parser.options.pick {
        None if count > 1 => return Err(Problem::Stack(count).into()),
        Some(pick) if pick as u64 > count => {
            return Err(Problem::Pick { pick, count: count as usize, first: Vec::new() }.into());
        }
        pick => pick.map_or(0, |pick| pick.saturating_sub(1) as u64),
    };
    parser.document.unread_line = (count > 1).then_some(1);
    let DType::Plain(kind) = file.dtype() else { return Err(malformed(NOT_NUMBERS).into()) };
    let (size, data) = (kind.size_field(), bytes.get(start + length..).unwrap_or_default());
    if u128::from(count) * u128::from(width * height) * u128::from(size) > data.len() as u128 {
        return Err(
            Problem::CutShort("it has fewer cells than its shape; get the whole file".to_owned()).into()
        );
    }
    parser.canvas.check(width * height, "")?;
    let strides =
        if file.order() == Order::C { [height * width, width, 1] } else { [1, count, count * height] };
    let grid = Grid { first: grid * strides[0], strides: [strides[1], strides[2]], width, height };
    let states = match (kind.type_char(), size) {
        (TypeChar::Bool, 1) => grid.states::<bool>(bytes, |value| f64::from(u8::from(value))),
        (TypeChar::Uint, 1) => grid.states::<u8>(bytes, f64::from),
        (TypeChar::Uint, 2) => grid.states::<u16>(bytes, f64::from),
        (TypeChar::Uint, 4) => grid.states::<u32>(bytes, f64::from),
        (TypeChar::Uint, 8) => grid.states::<u64>(bytes, |value| value as f64),
        (TypeChar::Int, 1) => grid.states::<i8>(bytes, f64::from),
        (TypeChar::Int, 2) => grid.states::<i16>(bytes, f64::from),
        (TypeChar::Int, 4) => grid.states::<i32>(bytes, f64::from),
        (TypeChar::Int, 8) => grid.states::<i64>(bytes, |value| value as f64),
        (TypeChar::Float, 4) => grid.states::<f32>(bytes, f64::from),
        (TypeChar::Float, 8) => grid.states::<f64>(bytes, |value| value),
        _ => Err(malformed(NOT_NUMBERS)),
    }?;
    parser.frame = Some((width, height));
    parser.saw_state(states.iter().copied().max().unwrap_or(0), "");
    for (y, row) in (0..).zip(states.chunks(width as usize)) {
        parser.canvas.row.extend_from_slice(row);
        parser.canvas.flush_row(parser.indent(y), y as i64, "")?;
    }
    Ok(parser.canvas.finish())
}

/// Where one grid lies among the values of a file.
struct Grid {
    first: u64,
    /// From one row to the next, and from one column to the next.
    strides: [u64; 2],
    width: u64,
    height: u64,
}

impl Grid {
    fn states<T: npyz::Deserialize>(
        &self,
        file: &[u8],
        number: impl Fn(T) -> f64,
    ) -> Result<Vec<u8>, Problem> {
        let mut values = NpyFile::new(io::Cursor::new(file))?.data::<T>().map_err(malformed)?;
        let mut states = Vec::with_capacity((self.width * self.height) as usize);
        for y in 0..self.height {
            for x in 0..self.width {
                if x == 0 || self.strides[1] > 1 {
                    values.seek_to(self.first + y * self.strides[0] + x * self.strides[1])?;
                }
                let value = number(
                    values.next().unwrap_or(Err(io::ErrorKind::UnexpectedEof.into())).map_err(malformed)?,
                );
                if f64::from(value as u8) != value {
                    return Err(malformed(format!(
                        "has the value {value} at [{y}, {x}], which is no state of a cell"
                    )));
                }
                states.push(value as u8);
            }
        }
        Ok(states)
    }
}

fn write(document: &Document, output: &mut Output) -> Result<(), WriteError> {
    let raster = Raster::new(document, MAX_PIXELS, Syntax::Npy)?;
    write_npy_header(&[raster.height as u64, raster.width as u64], output)?;
    Ok(raster.for_each_row(|states| output.write_all(states))?)
}

/// Begins a `.npy` file of this shape. A byte for each cell must follow, row by row.
pub fn write_npy_header(shape: &[u64], sink: &mut dyn Write) -> io::Result<()> {
    // The library would take the cells one by one, which is many times slower than copying rows.
    let mut header = Vec::new();
    drop(WriteOptions::<u8>::new().default_dtype().shape(shape).writer(&mut header).begin_nd()?);
    sink.write_all(&header)
}
