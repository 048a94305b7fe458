//! A plot that has been laid out.

use lifelab_formats::format::harmless;
use lifelab_model::Snapshot;

pub(super) use crate::render::{Align, Colour};
use crate::render::{Label, text_width};

/// A position, in the pixels of an SVG from its top left.
pub(super) type Spot = [f32; 2];

pub(super) const INK: Colour = [0x1a, 0x1a, 0x1a, 0xff];
pub(super) const FAINT_INK: Colour = [0x50, 0x50, 0x50, 0xff];
pub(super) const PAPER: Colour = [0xff; 4];

/// Left blank at the edges of a figure.
pub(super) const MARGIN: f32 = 20.0;

/// A finished plot.
#[derive(Clone, Debug)]
pub struct Figure {
    pub(super) width: f32,
    pub(super) height: f32,
    /// From back to front.
    pub(super) marks: Vec<Mark>,
}

#[derive(Clone, Debug)]
pub(super) enum Mark {
    Polygon(Vec<Spot>, Colour),
    /// A path, and its width.
    Line(Vec<Spot>, f32, Colour),
    Text(Spot, String, Style),
    /// The top-left corner of a gallery's picture, and its cells. They are painted only when they are written.
    Picture(Spot, Box<Snapshot>),
}

/// How words are set. Their anchor is on the baseline.
#[derive(Clone, Copy, Debug)]
pub(super) struct Style {
    pub size: f32,
    pub colour: Colour,
    pub align: Align,
    /// Whether they read from bottom to top.
    pub is_turned: bool,
}

impl Style {
    pub const LABEL: Self = Self { size: 14.0, colour: INK, align: Align::Start, is_turned: false };
    pub const SMALL: Self = Self { size: 12.5, colour: FAINT_INK, ..Self::LABEL };
    const TITLE: Self = Self { size: 19.0, ..Self::LABEL };

    pub fn aligned(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// The room that `text` needs. An SVG may be shown in a wider font than ours.
    pub fn room(self, text: &str) -> f32 {
        1.16 * text_width(text, self.size.into()) as f32
    }

    pub fn label(self, [x, y]: Spot, text: &str, scale: f32) -> Label<'_> {
        // A label's anchor is half-way up its digits.
        let rise = 0.35 * self.size;
        let at =
            if self.is_turned { [x - rise, y] } else { [x, y - rise] }.map(|place| (place * scale).into());
        let Self { size, colour, align, is_turned: upright } = self;
        Label { text, at, size: (size * scale).into(), align, colour, upright }
    }

    /// As much of `text` as fits, with an ellipsis in place of the rest.
    pub fn shortened(self, text: &str, room: f32) -> String {
        let mut kept: String = harmless(text).chars().take(200).collect();
        if self.room(&kept) <= room {
            return kept;
        }
        while self.room(&kept) + self.room("…") > room && kept.pop().is_some() {}
        kept + "…"
    }
}

impl Figure {
    /// A figure that is only as high as its headings so far. Either may be empty.
    pub(super) fn headed(width: f32, title: &str, subtitle: &str) -> Self {
        let mut figure = Self { width, height: 12.0, marks: Vec::new() };
        figure.add_paragraph(title, Style::TITLE);
        figure.add_paragraph(subtitle, Style { colour: FAINT_INK, ..Style::LABEL });
        figure
    }

    /// Adds up to four lines of text at the bottom.
    pub(super) fn add_paragraph(&mut self, text: &str, style: Style) {
        let (room, mut lines) = (self.width - 2.0 * MARGIN, Vec::<String>::new());
        for word in text.split_whitespace().take(200) {
            let is_full = lines.len() == 4;
            match lines.last_mut() {
                Some(line) if is_full || style.room(&format!("{line} {word}")) <= room => {
                    *line = format!("{line} {word}")
                }
                _ => lines.push(word.to_owned()),
            }
        }
        for line in lines {
            self.height += 1.45 * style.size;
            self.text([MARGIN, self.height - 0.3 * style.size], &style.shortened(&line, room), style);
        }
    }

    /// Ends a figure with a note, which may be empty.
    pub(super) fn closed(mut self, note: &str) -> Self {
        self.add_paragraph(note, Style::SMALL);
        self.height = (self.height + 12.0).ceil();
        self
    }

    pub(super) fn text(&mut self, anchor: Spot, text: &str, style: Style) {
        self.marks.push(Mark::Text(anchor, harmless(text), style));
    }

    pub(super) fn line(&mut self, path: impl Into<Vec<Spot>>, width: f32, colour: Colour) {
        self.marks.push(Mark::Line(path.into(), width, colour));
    }

    pub(super) fn polygon(&mut self, corners: impl Into<Vec<Spot>>, colour: Colour) {
        self.marks.push(Mark::Polygon(corners.into(), colour));
    }
}

/// The corners of a regular polygon, the first of them this share of a turn clockwise from the top.
pub(super) fn regular([x, y]: Spot, radius: f32, sides: u8, turn: f32) -> Vec<Spot> {
    let corner = |index: u8| {
        let (sine, cosine) = (std::f32::consts::TAU * (turn + f32::from(index) / f32::from(sides))).sin_cos();
        [x + radius * sine, y - radius * cosine]
    };
    (0..sides).map(corner).collect()
}

pub(super) fn with_opacity([red, green, blue, _]: Colour, opacity: u8) -> Colour {
    [red, green, blue, opacity]
}
