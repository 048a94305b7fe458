//! Pictures of patterns in rows, each with a few words under it.

use lifelab_model::Snapshot;

use super::{
    figure::{Align, Colour, Figure, MARGIN, Mark, Style},
    raster::PICTURE_SIDE as SIDE,
};

/// Between two pictures.
const GAP: f32 = 12.0;

const PICTURES_ACROSS: usize = 8;
const LINE: f32 = 17.0;
const NAME: Style = Style { size: 13.0, ..Style::LABEL };
const DETAIL: Style = Style { size: 11.5, ..Style::SMALL };
const BORDER: Colour = [0xd0, 0xd0, 0xd0, 0xff];

/// Patterns side by side.
#[derive(Clone, Debug)]
pub struct Gallery {
    /// What it shows.
    pub title: String,
    /// A line under the title, for the conditions.
    pub subtitle: String,
    /// In reading order.
    pub items: Vec<GalleryItem>,
    /// Small print at the bottom.
    pub note: String,
}

/// One place in a [`Gallery`].
#[derive(Clone, Debug)]
pub struct GalleryItem {
    /// The patterns to draw beside each other. A finite grid is shown whole. With none, an empty frame is drawn.
    pub pictures: Vec<Snapshot>,
    /// Its name, and then lines of smaller print.
    pub lines: Vec<String>,
}

impl Gallery {
    /// Lays it out.
    pub fn figure(&self) -> Figure {
        let most = |count: fn(&GalleryItem) -> usize| self.items.iter().map(count).fold(1, usize::max);
        let (pictures, lines) = (most(|item| item.pictures.len()), most(|item| item.lines.len()));
        let (across, pitch) = ((PICTURES_ACROSS / pictures).max(1), pictures as f32 * (SIDE + GAP));
        let filled = self.items.len().min(across) as f32 * pitch;
        let mut figure =
            Figure::headed(filled.max(4.0 * (SIDE + GAP)) - GAP + 2.0 * MARGIN, &self.title, &self.subtitle);
        for row in self.items.chunks(across) {
            let top = figure.height.round() + GAP;
            for (column, item) in row.iter().enumerate() {
                item.add_to(&mut figure, [MARGIN + column as f32 * pitch, top], pitch - GAP);
            }
            figure.height = top + SIDE + lines as f32 * LINE + 8.0;
        }
        figure.closed(&self.note)
    }
}

impl GalleryItem {
    fn add_to(&self, figure: &mut Figure, [left, top]: [f32; 2], width: f32) {
        let first = left + (width - self.pictures.len().max(1) as f32 * SIDE) / 2.0;
        for place in 0..self.pictures.len().max(1) {
            let (x, bottom) = (first + place as f32 * SIDE, top + SIDE);
            figure
                .marks
                .extend(self.pictures.get(place).map(|cells| Mark::Picture([x, top], cells.clone().into())));
            figure.line([[x, top], [x + SIDE, top], [x + SIDE, bottom], [x, bottom], [x, top]], 1.0, BORDER);
        }
        for (index, line) in self.lines.iter().enumerate() {
            let style = if index == 0 { NAME } else { DETAIL };
            let anchor = [left + width / 2.0, top + SIDE + (index + 1) as f32 * LINE];
            figure.text(anchor, &style.shortened(line, width + GAP), style.aligned(Align::Middle));
        }
    }
}
