//! A frame's pixels as characters, two to each.

use lifelab_core::render::{Colour, Theme};
use lifelab_session::Frame;
use ratatui::{buffer::Buffer, layout::Rect, style::Color};

/// The nearest colour among a terminal's own 256.
fn indexed([red, green, blue, _]: Colour) -> Color {
    // The levels of the 6×6×6 cube are 0, and then 95 to 255 in steps of 40.
    let level = |value: u8| if value < 48 { 0 } else { (value.max(75) - 35) / 40 };
    Color::Indexed(16 + 36 * level(red) + 6 * level(green) + level(blue))
}

pub fn draw(frame: &Frame, theme: &Theme, area: Rect, buffer: &mut Buffer) {
    let (pixels, width) = (frame.pixels.as_chunks::<4>().0, frame.camera.width as usize);
    let is_exact = std::env::var("COLORTERM").is_ok_and(|kind| kind == "truecolor" || kind == "24bit");
    let colour = |it: Colour| if is_exact { Color::Rgb(it[0], it[1], it[2]) } else { indexed(it) };
    let is_blank = |pixel: Colour| pixel == theme.ground || pixel == theme.outside;
    for (rows, y) in pixels.chunks_exact(2 * width).zip(area.top()..area.bottom()) {
        let (upper, lower) = rows.split_at(width);
        for ((&top, &bottom), x) in upper.iter().zip(lower).zip(area.left()..area.right()) {
            // Cells are ink and the ground is paper, so that the picture reads without colours too.
            let (symbol, ink, paper) = match (is_blank(top), is_blank(bottom)) {
                (true, true) if top == bottom => (' ', top, top),
                (false, false) if top == bottom => ('█', top, top),
                (true, _) => ('▄', bottom, top),
                (false, _) => ('▀', top, bottom),
            };
            buffer[(x, y)].set_char(symbol).set_fg(colour(ink)).set_bg(colour(paper));
        }
    }
}
