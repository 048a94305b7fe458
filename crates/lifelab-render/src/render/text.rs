//! Text in pictures, in a font that is part of the program.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, Glyph, PxScale, ScaleFont, point};

use super::{Colour, Image, image::css};

static FONT: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT).expect("the built-in font is sound")
});

/// Half the height of a digit, as a share of the font's size.
const HALF_DIGIT: f64 = 0.35;

/// Which part of a text lies at its anchor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Start,
    Middle,
    End,
}

/// One line of text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Label<'a> {
    /// The text. Control characters are shown as spaces.
    pub text: &'a str,
    /// The pixel of its anchor, which is half-way up the digits.
    pub at: [f64; 2],
    /// The size of the font, in pixels.
    pub size: f64,
    /// Which part of it lies at the anchor.
    pub align: Align,
    /// Its colour.
    pub colour: Colour,
    /// Whether it is turned to read upward.
    pub upright: bool,
}

/// The length of a text in pixels, in a font of this size.
pub fn text_width(text: &str, size: f64) -> f64 {
    lay_out(text, size).1
}

fn printable(text: &str) -> impl Iterator<Item = char> {
    // XML has no way to write the last two.
    text.chars().map(|c| if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') { ' ' } else { c })
}

/// The glyphs along a baseline from the origin, and their length.
fn lay_out(text: &str, size: f64) -> (Vec<Glyph>, f64) {
    let scale = PxScale::from(size as f32 * FONT.height_unscaled() / FONT.units_per_em().unwrap_or(1000.0));
    let (font, mut x) = (FONT.as_scaled(scale), 0.0);
    let place = |character| {
        let glyph = font.glyph_id(character).with_scale_and_position(scale, point(x, 0.0));
        x += font.h_advance(glyph.id);
        glyph
    };
    (printable(text).map(place).collect(), x.into())
}

impl Label<'_> {
    /// Paints it on an image whose first row is the row `top` of the picture.
    pub fn draw(&self, image: &mut Image, top: i64) {
        let [x, y] = self.at.map(|at| at.round() as i64);
        self.rasterise(|dx, dy, coverage| image.blend(x + dx, y + dy - top, self.colour, coverage));
    }

    /// Shows `visit` the coverage of pixels, which are counted from the anchor.
    pub(super) fn rasterise(&self, mut visit: impl FnMut(i64, i64, u8)) {
        let (glyphs, width) = lay_out(self.text, self.size);
        let start = -width * [0.0, 0.5, 1.0][self.align as usize];
        let baseline = (self.size * HALF_DIGIT).round() as i64;
        for mut glyph in glyphs {
            glyph.position.x += start as f32;
            let Some(outline) = FONT.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, coverage| {
                let (along, down) =
                    (corner.x as i64 + i64::from(x), corner.y as i64 + i64::from(y) + baseline);
                // The font is light, so thin strokes are strengthened. Few levels leave a GIF room for the cells.
                let coverage = (coverage.clamp(0.0, 1.0).powf(0.6) * 15.0).round() as u8 * 17;
                if self.upright { visit(down, -1 - along, coverage) } else { visit(along, down, coverage) }
            });
        }
    }

    /// It as an SVG element, in which the text stays text.
    pub fn svg(&self) -> String {
        let anchor = ["start", "middle", "end"][self.align as usize];
        let [x, y] = self.at;
        let turn =
            if self.upright { format!(" transform=\"rotate(-90 {x:.1} {y:.1})\"") } else { String::new() };
        let text = printable(self.text).collect::<String>();
        format!(
            "<text x=\"{x:.1}\" y=\"{:.1}\" font-family=\"Ubuntu,Helvetica,Arial,sans-serif\" font-size=\"{:.1}\" \
             text-anchor=\"{anchor}\" fill=\"{}\"{turn}>{}</text>\n",
            y + self.size * HALF_DIGIT,
            self.size,
            css(self.colour),
            text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
        )
    }
}
