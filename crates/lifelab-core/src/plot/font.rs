//! The built-in font.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, Glyph, PxScale, ScaleFont, point};

pub(super) static FONT: LazyLock<FontRef<'static>> =
    LazyLock::new(|| FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT).expect("the font is whole"));

/// The glyphs of a line that starts at (0, 0), and its width. `size` is that of an em, as in SVG.
pub(super) fn set(text: &str, size: f32) -> (Vec<Glyph>, f32) {
    let em = FONT.units_per_em().expect("the font is whole");
    let (font, mut width) = (FONT.as_scaled(PxScale::from(size * FONT.height_unscaled() / em)), 0.0);
    let place = |character| {
        let glyph = Glyph { position: point(width, 0.0), ..font.scaled_glyph(character) };
        width += font.h_advance(glyph.id);
        glyph
    };
    (text.chars().map(place).collect(), width)
}

pub(super) fn width(text: &str, size: f32) -> f32 {
    set(text, size).1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn has_every_symbol_that_plots_use() {
        assert!("×…µ−·⁰¹²³⁴⁵⁶⁷⁸⁹".chars().all(|symbol| FONT.glyph_id(symbol).0 != 0));
    }
}
