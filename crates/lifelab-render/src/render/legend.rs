//! The key to the colours of ages and changes, in a band at the foot of a picture.

use std::fmt::Write;

use super::{Align, Colour, Image, Label, Look, Theme, css, look::OLDEST, text_width};

pub(super) const HEIGHT: u32 = 28;

/// A narrower picture has no room for the words.
pub(super) const LEAST_WIDTH: u32 = 160;

pub(super) struct Legend {
    top: u32,
    ground: Colour,
    ink: Colour,
    /// The size of the font, which is also the side of a swatch.
    size: f64,
    /// Each entry's left edge, its swatch if it has one, and its words.
    entries: Vec<(f64, Option<Colour>, String)>,
}

impl Legend {
    /// The legend of a picture of this size.
    pub fn new(look: Look, theme: &Theme, ground: Colour, [width, height]: [u32; 2]) -> Self {
        let entry = |age: u8, words: String| (Some(look.colour_of_age(age, theme)), words);
        let entries: Vec<_> = match look {
            Look::Changes => {
                [(1, "born"), (2, "survived"), (0, "died")].map(|(age, word)| entry(age, word.into())).into()
            }
            _ => {
                let ages = [1, 2, 4, 8, 16].map(|age| entry(age, age.to_string()));
                [(None, "age".to_owned())]
                    .into_iter()
                    .chain(ages)
                    .chain([entry(OLDEST, format!("{OLDEST}+"))])
                    .collect()
            }
        };
        // In units of the font's size.
        let room = |(swatch, words): &(Option<Colour>, String)| {
            text_width(words, 1.1) + if swatch.is_some() { 2.1 } else { 0.8 }
        };
        let total: f64 = entries.iter().map(room).sum();
        let size = (f64::from(width) / (total + 0.8)).min(14.0);
        let mut left = (f64::from(width) - (total - 0.8) * size) / 2.0;
        let place = |entry: (Option<Colour>, String)| {
            let start = left.round();
            left += room(&entry) * size;
            (start, entry.0, entry.1)
        };
        let entries = entries.into_iter().map(place).collect();
        Self { top: height.saturating_sub(HEIGHT), ground, ink: theme.text, size, entries }
    }

    /// Each rectangle's left, top, width and height, with its colour.
    fn rectangles(&self, width: u32) -> impl Iterator<Item = ([u32; 4], Colour)> {
        let side = self.size.round() as u32;
        let swatch = move |&(left, colour, _): &(f64, _, _)| {
            Some(([left as u32, self.top + (HEIGHT - side) / 2, side, side], colour?))
        };
        [([0, self.top, width, HEIGHT], self.ground)]
            .into_iter()
            .chain(self.entries.iter().filter_map(swatch))
    }

    fn labels(&self) -> impl Iterator<Item = Label<'_>> {
        self.entries.iter().map(|(left, swatch, text)| {
            let at = [
                left + if swatch.is_some() { 1.3 * self.size } else { 0.0 },
                f64::from(self.top + HEIGHT / 2),
            ];
            Label { text, at, size: self.size, align: Align::Start, colour: self.ink, upright: false }
        })
    }

    /// Paints a band, whose first row is the row `top` of the picture.
    pub fn paint(&self, band: &mut Image, top: u32) {
        for ([x, y, width, height], colour) in self.rectangles(band.width) {
            for row in y.max(top)..(y + height).min(top + band.height) {
                band.row((row - top) as usize)
                    .iter_mut()
                    .skip(x as usize)
                    .take(width as usize)
                    .for_each(|pixel| *pixel = colour);
            }
        }
        self.labels().for_each(|label| label.draw(band, top.into()));
    }

    pub fn svg(&self, width: u32) -> String {
        let mut text = String::new();
        for ([x, y, width, height], colour) in self.rectangles(width) {
            _ = writeln!(
                text,
                r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{}"/>"#,
                css(colour)
            );
        }
        self.labels().fold(text, |text, label| text + &label.svg())
    }
}
