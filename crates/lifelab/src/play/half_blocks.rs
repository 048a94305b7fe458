//! A frame's pixels as characters, two to each.

use lifelab_core::render::{Colour, Theme};
use lifelab_session::Frame;
use ratatui::{buffer::Buffer, layout::Rect, style::Color, widgets::Widget};

pub struct HalfBlocks<'a> {
    pub frame: &'a Frame,
    pub theme: &'a Theme,
    /// Whether the terminal takes any colour, and not only its own 256.
    pub has_all_colours: bool,
}

impl HalfBlocks<'_> {
    fn colour(&self, [red, green, blue, _]: Colour) -> Color {
        if self.has_all_colours {
            return Color::Rgb(red, green, blue);
        }
        // The levels of the 6×6×6 cube are 0, and then 95 to 255 in steps of 40.
        let level = |value: u8| if value < 48 { 0 } else { (value.max(75) - 35) / 40 };
        Color::Indexed(16 + 36 * level(red) + 6 * level(green) + level(blue))
    }
}

impl Widget for HalfBlocks<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let (pixels, width) = (self.frame.pixels.as_chunks::<4>().0, self.frame.camera.width as usize);
        let is_blank = |pixel: Colour| pixel == self.theme.ground || pixel == self.theme.outside;
        for (rows, y) in pixels.chunks_exact(2 * width).zip(area.top()..area.bottom()) {
            for ((&top, &bottom), x) in
                rows[..width].iter().zip(&rows[width..]).zip(area.left()..area.right())
            {
                // Cells are ink and the ground is paper, so that the picture reads without colours too.
                let (symbol, ink, paper) = match (is_blank(top), is_blank(bottom)) {
                    (true, true) if top == bottom => (' ', top, top),
                    (false, false) if top == bottom => ('█', top, top),
                    (true, _) => ('▄', bottom, top),
                    (false, _) => ('▀', top, bottom),
                };
                buffer[(x, y)].set_char(symbol).set_fg(self.colour(ink)).set_bg(self.colour(paper));
            }
        }
    }
}
