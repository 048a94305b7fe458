//! A figure as pixels. The font's rasteriser fills polygons too.

use ab_glyph::Font;
use ab_glyph_rasterizer::{Rasterizer, point};

use super::{
    figure::{Align, Colour, Figure, Mark, Spot, Style, regular},
    font::{self, FONT},
};

/// The pixels of a PNG along one of an SVG.
pub(super) const SCALE: f32 = 2.0;

pub(super) fn png(figure: &Figure) -> Vec<u8> {
    let [width, height] = [figure.width, figure.height].map(|side| (side * SCALE) as usize);
    let mut raster = Raster { width, height, pixels: vec![[u8::MAX; 3]; width * height] };
    for mark in &figure.marks {
        match mark {
            Mark::Polygon { corners, colour } => raster.fill(std::slice::from_ref(corners), *colour),
            Mark::Line { path, width, colour } => raster.fill(&outline(path, *width), *colour),
            Mark::Text { anchor, text, style } => raster.write(*anchor, text, *style),
        }
    }
    raster.png()
}

/// Polygons that together cover a line. All turn the same way, so that none cancels another.
fn outline(path: &[Spot], width: f32) -> Vec<Vec<Spot>> {
    let stretch = |&[[x0, y0], [x1, y1]]: &[Spot; 2]| {
        let scale = width / 2.0 / (x1 - x0).hypot(y1 - y0).max(1e-6);
        let [dx, dy] = [(y1 - y0) * scale, (x0 - x1) * scale];
        vec![[x0 + dx, y0 + dy], [x1 + dx, y1 + dy], [x1 - dx, y1 - dy], [x0 - dx, y0 - dy]]
    };
    let joints = path.array_windows().map(|&[_, joint, _]| regular(joint, width / 2.0, 8, 0.0));
    path.array_windows().map(stretch).chain(joints).collect()
}

/// Red, green and blue, row by row.
#[derive(Clone, Debug)]
pub(super) struct Raster {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<[u8; 3]>,
}

impl Raster {
    pub fn png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_deflate_compression(png::DeflateCompression::Level(3));
        encoder.set_filter(png::Filter::Up);
        let written =
            encoder.write_header().and_then(|mut png| png.write_image_data(self.pixels.as_flattened()));
        written.expect("a figure has pixels, and memory takes any");
        bytes
    }

    fn fill(&mut self, polygons: &[Vec<Spot>], colour: Colour) {
        let range = |axis: usize| {
            let places = || polygons.iter().flatten().map(|spot| spot[axis] * SCALE);
            let first = places().reduce(f32::min)?.floor() - 1.0;
            Some((first, (places().reduce(f32::max)? - first) as usize + 2))
        };
        let Some(((left, columns), (top, rows))) = range(0).zip(range(1)) else { return };
        let mut rasterizer = Rasterizer::new(columns, rows);
        // On a coarse enough grid the rasteriser's sums are exact, and no error leaks across the picture.
        let snapped = |place: f32| (place * 16.0).round() / 16.0;
        let inside = |[x, y]: &Spot| point(snapped(x * SCALE - left), snapped(y * SCALE - top));
        for corners in polygons {
            for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                rasterizer.draw_line(inside(from), inside(to));
            }
        }
        rasterizer.for_each_pixel_2d(|x, y, cover| {
            if cover > 0.02 {
                self.blend(left as i64 + i64::from(x), top as i64 + i64::from(y), colour, cover);
            }
        });
    }

    fn write(&mut self, anchor: Spot, text: &str, Style { size, colour, align, is_turned }: Style) {
        let (glyphs, width) = font::set(text, size * SCALE);
        let start = match align {
            Align::Start => 0,
            Align::Middle => -width as i64 / 2,
            Align::End => -width as i64,
        };
        let [x, y] = anchor.map(|place| (place * SCALE).round() as i64);
        for glyph in glyphs.into_iter().filter_map(|glyph| FONT.outline_glyph(glyph)) {
            let corner = glyph.px_bounds().min;
            glyph.draw(|column, row, cover| {
                let (along, down) =
                    (start + corner.x as i64 + i64::from(column), corner.y as i64 + i64::from(row));
                let (x, y) = if is_turned { (x + down, y - along) } else { (x + along, y + down) };
                // The font is a light one, and would look grey.
                self.blend(x, y, colour, 1.6 * cover);
            });
        }
    }

    fn blend(&mut self, x: i64, y: i64, colour: Colour, cover: f32) {
        if (0..self.width as i64).contains(&x) && (0..self.height as i64).contains(&y) {
            let share = (cover.min(1.0) * f32::from(colour[3])) as u16;
            for (old, new) in self.pixels[y as usize * self.width + x as usize].iter_mut().zip(colour) {
                *old = ((u16::from(*old) * (255 - share) + u16::from(new) * share) / 255) as u8;
            }
        }
    }
}
