//! Pixels in memory, and as PNG.

use std::{
    borrow::Borrow,
    io::{self, Write},
};

use base64::{Engine, engine::general_purpose::STANDARD};
use lifelab_engines::memory;
use lifelab_formats::format::RENDERING_MARK;

/// Red, green, blue and opacity.
pub type Colour = [u8; 4];

/// The opaque colour that is written `0xRRGGBB`.
pub(crate) const fn rgb(hex: u32) -> Colour {
    (hex << 8 | 0xff).to_be_bytes()
}

/// The colour that lies `amount` 255ths of the way from one to another.
#[inline]
pub(super) fn mix(from: Colour, to: Colour, amount: u8) -> Colour {
    const ALTERNATE: u32 = 0x00ff_00ff;
    let weight = u32::from(amount) + u32::from(amount >> 7);
    let [from, to] = [from, to].map(u32::from_ne_bytes);
    let pair = |shift: u32| (from >> shift & ALTERNATE) * (256 - weight) + (to >> shift & ALTERNATE) * weight;
    (pair(0) >> 8 & ALTERNATE | pair(8) & !ALTERNATE).to_ne_bytes()
}

/// A colour as CSS writes it.
pub(crate) fn css([red, green, blue, _]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// An opaque picture.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Image {
    /// The number of pixels across.
    pub width: u32,
    /// The number of pixels down.
    pub height: u32,
    /// The pixels, row by row from the top.
    pub pixels: Vec<Colour>,
}

impl Image {
    /// A picture of one colour.
    pub fn new(width: u32, height: u32, colour: Colour) -> Self {
        Self { width, height, pixels: vec![colour; width as usize * height as usize] }
    }

    /// The pixels as four bytes each.
    pub fn bytes(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    /// Covers `coverage` 255ths of a pixel, if it is in the picture.
    #[inline]
    pub fn blend(&mut self, x: i64, y: i64, colour: Colour, coverage: u8) {
        if (0..self.width.into()).contains(&x) && (0..self.height.into()).contains(&y) {
            let pixel = &mut self.pixels[y as usize * self.width as usize + x as usize];
            *pixel = mix(*pixel, colour, coverage);
        }
    }

    pub(super) fn row(&mut self, y: usize) -> &mut [Colour] {
        &mut self.pixels[y * self.width as usize..][..self.width as usize]
    }

    /// The picture as a PNG file, which is empty if there are no pixels.
    pub fn png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        self.write_png(&mut file).map_or(Vec::new(), |()| file)
    }

    /// Writes it as a PNG file.
    pub fn write_png(&self, sink: &mut dyn Write) -> io::Result<()> {
        write_png([self.width, self.height], [self], sink)
    }

    /// SVG elements that show the picture: one, or tiles if it has too much detail for that.
    pub(crate) fn svg_elements(&self) -> impl Iterator<Item = String> {
        /// Far less than libxml2 takes in one attribute.
        const MOST_BYTES: usize = 4 << 20;
        /// The PNG of a square of noise this wide is about the longest element.
        const TILE: u32 = 96;
        let element = |picture: &Self, png: Vec<u8>, x: u32, y: u32| {
            format!(
                "<image x=\"{x}\" y=\"{y}\" width=\"{}\" height=\"{}\" style=\"image-rendering:pixelated\" \
                 href=\"data:image/png;base64,{}\"/>\n",
                picture.width,
                picture.height,
                STANDARD.encode(png)
            )
        };
        let whole =
            Some(self.png()).filter(|png| png.len() <= MOST_BYTES).map(|png| element(self, png, 0, 0));
        let starts = |length: u32| (0..length).step_by(TILE as usize);
        let tile = move |(x, y): (u32, u32)| {
            // Tiles overlap by a pixel, so that no seam shows when the picture is scaled.
            let [width, height] = [self.width - x, self.height - y].map(|rest| rest.min(TILE + 1));
            let rows = self.pixels.chunks(self.width as usize).skip(y as usize).take(height as usize);
            let pixels = rows.flat_map(|row| &row[x as usize..(x + width) as usize]).copied().collect();
            let tile = Self { width, height, pixels };
            element(&tile, tile.png(), x, y)
        };
        let tiled_height = if whole.is_some() { 0 } else { self.height };
        let tiles = starts(tiled_height).flat_map(move |y| starts(self.width).map(move |x| (x, y)));
        whole.into_iter().chain(tiles.map(tile))
    }
}

/// How many rows of this width may be painted at once, without taking much of the memory.
pub(crate) fn band_height(width: u32) -> u32 {
    (memory::left() / 16 / u64::from(width)).clamp(64, u32::MAX.into()) as u32
}

/// Writes a PNG of this size, whose rows come in bands from the top. It is marked as a rendering, so that it is never
/// read as a pattern with a pixel for each cell.
pub(crate) fn write_png(
    [width, height]: [u32; 2],
    bands: impl IntoIterator<Item = impl Borrow<Image>>,
    sink: &mut dyn Write,
) -> io::Result<()> {
    let mut encoder = png::Encoder::new(sink, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header()?;
    writer.write_chunk(png::chunk::tEXt, RENDERING_MARK)?;
    let mut rows = writer.stream_writer_with_size(1 << 18)?;
    for band in bands {
        for row in band.borrow().pixels.chunks(width as usize) {
            let colours: Vec<[u8; 3]> = row.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
            rows.write_all(colours.as_flattened())?;
        }
    }
    rows.finish()?;
    Ok(writer.finish()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_with_much_detail_is_embedded_in_tiles() {
        let next = |&seed: &u64| Some(seed.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1));
        let noise = std::iter::successors(Some(1), next).map(|seed| rgb((seed >> 40) as u32));
        let image = Image { width: 1300, height: 1200, pixels: noise.take(1300 * 1200).collect() };
        let svg: String = image.svg_elements().collect();
        assert_eq!(svg.lines().filter(|line| line.len() < 40_000).count(), 14 * 13);
        assert!(svg.contains("x=\"1248\" y=\"1152\" width=\"52\" height=\"48\""));
    }
}
