//! A figure as SVG.

use super::{
    figure::{Colour, Figure, Mark, Spot},
    raster::{SCALE, picture},
};
use crate::render::{LONGEST_SVG_ELEMENT, css};

impl Figure {
    /// The text of an SVG file.
    pub fn svg(&self) -> String {
        let (Self { width, height, .. }, marks) = (self, self.marks.iter().map(element).collect::<String>());
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" stroke-linejoin=\"round\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#ffffff\"/>\n{marks}</svg>\n"
        )
    }
}

fn element(mark: &Mark) -> String {
    match mark {
        Mark::Polygon(corners, colour) => {
            format!("<polygon points=\"{}\" {}/>\n", points(corners), paint("fill", *colour))
        }
        Mark::Line(path, width, colour) => {
            let line = |path| {
                let (points, paint) = (points(path), paint("stroke", *colour));
                format!("<polyline points=\"{points}\" fill=\"none\" stroke-width=\"{width}\" {paint}/>\n")
            };
            pieces(path).map(line).collect()
        }
        Mark::Text(anchor, text, style) => style.label(*anchor, text, 1.0).svg(),
        Mark::Picture([x, y], cells) => {
            let image = picture(cells)
                .svg_elements()
                .collect::<String>()
                .replace(" style=\"image-rendering:pixelated\"", "");
            format!("<g transform=\"translate({x} {y}) scale({})\">{image}</g>\n", 1.0 / SCALE)
        }
    }
}

/// A path in pieces that share their ends, each short enough for one element.
pub(super) fn pieces<T>(path: &[T]) -> impl Iterator<Item = &[T]> {
    const MOST: usize = LONGEST_SVG_ELEMENT / 32;
    (0..path.len().saturating_sub(1))
        .step_by(MOST)
        .map(|first| &path[first..path.len().min(first + MOST + 1)])
}

fn points(spots: &[Spot]) -> String {
    spots.iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ")
}

fn paint(property: &str, colour @ [.., opacity]: Colour) -> String {
    let colour = format!("{property}=\"{}\"", css(colour));
    match opacity {
        u8::MAX => colour,
        _ => format!("{colour} {property}-opacity=\"{:.2}\"", f32::from(opacity) / 255.0),
    }
}
