//! A figure as pixels. The font's rasteriser fills polygons too.

use ab_glyph_rasterizer::{Rasterizer, point};

use super::figure::{Figure, Mark, PAPER, Spot, regular, with_opacity};
use crate::render::{Colour, Image};

/// The pixels of a PNG along one of an SVG.
pub(super) const SCALE: f32 = 2.0;

pub(super) fn image(figure: &Figure) -> Image {
    let mut image = Image::new((figure.width * SCALE) as u32, (figure.height * SCALE) as u32, PAPER);
    for mark in &figure.marks {
        match mark {
            Mark::Polygon { corners, colour } => fill(&mut image, std::slice::from_ref(corners), *colour),
            Mark::Line { path, width, colour } => fill(&mut image, &outline(path, *width), *colour),
            Mark::Text { anchor, text, style } => style.label(*anchor, text, SCALE).draw(&mut image),
            Mark::Picture { corner: [x, y], picture } => {
                image.paste(picture, (x * SCALE) as i64, (y * SCALE) as i64)
            }
        }
    }
    image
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

fn fill(image: &mut Image, polygons: &[Vec<Spot>], colour: Colour) {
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
            let coverage = (cover.min(1.0) * f32::from(colour[3])).round() as u8;
            image.blend(
                left as i64 + i64::from(x),
                top as i64 + i64::from(y),
                with_opacity(colour, u8::MAX),
                coverage,
            );
        }
    });
}
