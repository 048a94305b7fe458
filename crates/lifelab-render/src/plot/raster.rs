//! A figure as pixels. The font's rasteriser fills polygons too.

use ab_glyph_rasterizer::{Rasterizer, point};
use lifelab_model::Snapshot;

use super::figure::{Figure, Mark, PAPER, Spot, regular, with_opacity};
use crate::render::{Colour, Image, Look, band_height, thumbnail, write_png};

/// The pixels of a PNG along one of an SVG.
pub(super) const SCALE: f32 = 2.0;

/// The side of a gallery's picture.
pub(super) const PICTURE_SIDE: f32 = 120.0;

impl Figure {
    /// The bytes of a PNG file, with two pixels each way for one of the SVG's.
    pub fn png(&self) -> Vec<u8> {
        let size @ [width, height] = self.pixels();
        let rows = band_height(width);
        let bands = (0..height).step_by(rows as usize).map(|top| self.band(top, rows.min(height - top)));
        let mut file = Vec::new();
        write_png(size, bands, &mut file).map_or(Vec::new(), |()| file)
    }

    /// The pixels of that file.
    pub fn image(&self) -> Image {
        self.band(0, self.pixels()[1])
    }

    fn pixels(&self) -> [u32; 2] {
        [self.width, self.height].map(|side| (side * SCALE) as u32)
    }

    fn band(&self, top: u32, rows: u32) -> Image {
        let mut band = Image::new(self.pixels()[0], rows, PAPER);
        self.marks.iter().for_each(|mark| paint(mark, &mut band, top.into()));
        band
    }
}

/// Paints a mark on the band that starts at the row `top`.
fn paint(mark: &Mark, band: &mut Image, top: i64) {
    match mark {
        Mark::Polygon(corners, colour) => fill(band, top, std::slice::from_ref(corners), *colour),
        Mark::Line(path, width, colour) => fill(band, top, &outline(path, *width), *colour),
        Mark::Text(anchor, text, style) => style.label(*anchor, text, SCALE).draw(band, top),
        Mark::Picture([x, y], cells) => {
            let y = (y * SCALE) as i64 - top;
            if (-(PICTURE_SIDE * SCALE) as i64..band.height.into()).contains(&y) {
                let (picture, x) = (picture(cells), (x * SCALE) as i64);
                for (row, pixels) in (y..).zip(picture.pixels.chunks(picture.width as usize)) {
                    (x..).zip(pixels).for_each(|(column, &colour)| band.blend(column, row, colour, 255));
                }
            }
        }
    }
}

/// A finite grid is shown whole.
pub(super) fn picture(cells: &Snapshot) -> Image {
    let pixels = (PICTURE_SIDE * SCALE) as u32;
    thumbnail(cells, cells.space.area(), pixels, pixels, Look::Light)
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

fn fill(band: &mut Image, band_top: i64, polygons: &[Vec<Spot>], colour: Colour) {
    let range = |axis: usize| {
        let places = || polygons.iter().flatten().map(|spot| spot[axis] * SCALE);
        let first = places().reduce(f32::min)?.floor() - 1.0;
        Some((first, (places().reduce(f32::max)? - first) as usize + 2))
    };
    let Some(((left, columns), (top, rows))) = range(0).zip(range(1)) else { return };
    // Only the rows within the band are filled.
    let [first_row, end] =
        [0, rows as i64].map(|row| (top as i64 + row - band_top).clamp(0, band.height.into()));
    if first_row == end {
        return;
    }
    let (mut rasterizer, skipped) =
        (Rasterizer::new(columns, (end - first_row) as usize), (band_top + first_row) as f32 - top);
    // On a coarse enough grid the rasteriser's sums are exact, and no error leaks across the picture.
    let snapped = |place: f32| (place * 16.0).round() / 16.0;
    let inside = |[x, y]: &Spot| point(snapped(x * SCALE - left), snapped(y * SCALE - top) - skipped);
    for corners in polygons {
        for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            rasterizer.draw_line(inside(from), inside(to));
        }
    }
    let opaque = with_opacity(colour, u8::MAX);
    rasterizer.for_each_pixel_2d(|x, y, cover| {
        if cover > 0.02 {
            let coverage = (cover.min(1.0) * f32::from(colour[3])).round() as u8;
            band.blend(left as i64 + i64::from(x), first_row + i64::from(y), opaque, coverage);
        }
    });
}
