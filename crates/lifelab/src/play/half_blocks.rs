//! A frame's pixels as characters, two to each.

use std::fmt::Write;

use crossterm::style::{Color, Colors, SetColors};
use lifelab_core::render::{Colour, Theme};
use lifelab_session::Frame;

/// The nearest colour among a terminal's own 256.
fn indexed([red, green, blue, _]: Colour) -> Color {
    // The levels of the 6×6×6 cube are 0, and then 95 to 255 in steps of 40.
    let level = |value: u8| if value < 48 { 0 } else { (value.max(75) - 35) / 40 };
    Color::AnsiValue(16 + 36 * level(red) + 6 * level(green) + level(blue))
}

/// The rows of characters, each cut to so many columns.
pub fn rows(frame: &Frame, theme: &Theme, columns: usize) -> Vec<String> {
    let (pixels, width) = (frame.pixels.as_chunks::<4>().0, frame.camera.width as usize);
    let is_exact = std::env::var("COLORTERM").is_ok_and(|kind| kind == "truecolor" || kind == "24bit");
    let colour = |it: Colour| if is_exact { Color::from((it[0], it[1], it[2])) } else { indexed(it) };
    let is_blank = |pixel: Colour| pixel == theme.ground || pixel == theme.outside;
    let row = |pixels: &[Colour]| {
        let (upper, lower) = pixels.split_at(width);
        let (mut row, mut colours) = (String::new(), None);
        for (&top, &bottom) in upper.iter().zip(lower).take(columns) {
            // Cells are ink and the ground is paper, so that the picture reads without colours too.
            let (symbol, ink, paper) = match (is_blank(top), is_blank(bottom)) {
                (true, true) if top == bottom => (' ', top, top),
                (false, false) if top == bottom => ('█', top, top),
                (true, _) => ('▄', bottom, top),
                (false, _) => ('▀', top, bottom),
            };
            if colours.replace((ink, paper)) != Some((ink, paper)) {
                let _ = write!(row, "{}", SetColors(Colors::new(colour(ink), colour(paper))));
            }
            row.push(symbol);
        }
        row
    };
    pixels.chunks_exact(2 * width).map(row).collect()
}
