//! Which part of the plane a picture shows, at any scale and any distance from the origin.

use lifelab_model::{Point, Rect};
use num_bigint::{BigInt, BigUint};
use num_traits::{FromPrimitive, ToPrimitive};

use super::{Style, Tiling};

/// A view of the plane. Pixels count from the top-left corner of the picture, and may have fractions.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Camera {
    /// The cell in the middle of the picture.
    pub centre: Point,
    /// How far across and down that cell the middle is, each from 0 to 1.
    pub fraction: [f64; 2],
    /// A cell is 2^`zoom` pixels across. It is at most [`Self::NEAREST`].
    pub zoom: f64,
    /// The number of pixels across.
    pub width: u32,
    /// The number of pixels down.
    pub height: u32,
    /// The shape of the cells.
    pub tiling: Tiling,
}

/// No pixels, on square cells.
impl Default for Camera {
    fn default() -> Self {
        Self::new(0, 0, Tiling::default())
    }
}

impl Camera {
    /// The greatest zoom.
    pub const NEAREST: f64 = 9.0;

    /// The least zoom.
    pub const FARTHEST: f64 = -65_536.0;

    /// A view of the origin with 16 pixels to a cell.
    pub fn new(width: u32, height: u32, tiling: Tiling) -> Self {
        Self { centre: Point::default(), fraction: [0.0; 2], zoom: 4.0, width, height, tiling }
    }

    /// The number of pixels across a cell.
    pub fn scale(&self) -> f64 {
        let scale = self.zoom.exp2();
        // A whole number of pixels comes back as it was set.
        if scale > 0.5 && (scale - scale.round()).abs() < 1e-9 { scale.round() } else { scale }
    }

    /// Sets the number of pixels across a cell.
    pub fn set_scale(&mut self, pixels: f64) {
        self.set_zoom(pixels.log2());
    }

    fn set_zoom(&mut self, zoom: f64) {
        if !zoom.is_nan() {
            self.zoom = zoom.clamp(Self::FARTHEST, Self::NEAREST);
        }
    }

    /// Puts the middle of `area` in the middle of the picture.
    pub fn centre_on(&mut self, area: &Rect) {
        self.centre = area.corner.offset(&area.width >> 1u8, &area.height >> 1u8);
        self.fraction = [&area.width, &area.height].map(|side| if side.bit(0) { 0.5 } else { 0.0 });
    }

    /// Shows all of `area` with a small margin, and with cells of at most 48 pixels.
    pub fn fit(&mut self, area: &Rect) {
        let extent = log_extent(self.tiling, area);
        let [across, down] = [self.width, self.height].map(|pixels| (f64::from(pixels.max(1)) * 0.92).log2());
        self.centre_on(area);
        self.set_zoom((across - extent[0]).min(down - extent[1]).min(48f64.log2()));
        if self.scale() > 4.0 {
            self.set_scale(self.scale().floor());
        }
    }

    /// As [`Self::fit`], in the part of the picture that the style's title leaves free.
    pub fn fit_under_title(&mut self, area: &Rect, style: &Style) {
        let (height, title) = (self.height, style.title_height().min(self.height));
        self.height -= title;
        self.fit(area);
        self.height = height;
        self.pan([0.0, f64::from(title) / 2.0]);
    }

    /// Moves the picture by this many pixels, as dragging it does.
    pub fn pan(&mut self, pixels: [f64; 2]) {
        let (unit, scale) = self.unit();
        let moves = self.tiling.in_cells(pixels.map(|pixels| -pixels / scale));
        let axes = [&mut self.centre.x, &mut self.centre.y].into_iter().zip(&mut self.fraction);
        for ((centre, fraction), distance) in axes.zip(moves).filter(|(_, distance)| distance.is_finite()) {
            let place = distance + *fraction;
            *centre += BigInt::from_f64(place.floor()).unwrap_or_default() << unit;
            *fraction = place - place.floor();
        }
    }

    /// Magnifies by `factor`, keeping in place what is under `pixel`.
    pub fn zoom_about(&mut self, pixel: [f64; 2], factor: f64) {
        let offset = self.off_centre(pixel);
        self.pan(offset.map(|pixels| -pixels));
        self.set_zoom(self.zoom + factor.log2());
        self.pan(offset);
    }

    /// The cell under a pixel.
    pub fn cell_at(&self, pixel: [f64; 2]) -> Point {
        let mut moved = self.clone();
        moved.pan(self.off_centre(pixel).map(|pixels| -pixels));
        self.tiling.cell_at(&moved.centre, moved.fraction)
    }

    /// The pixel in the middle of a cell. It may be far outside the picture.
    pub fn position(&self, cell: &Point) -> [f64; 2] {
        let [x, y] = self.pixel(cell, 0.5);
        [x, y + self.tiling.incircle(self.tiling.points_up(cell)).0 * self.scale()]
    }

    /// The corners of a cell, clockwise.
    pub fn outline(&self, cell: &Point) -> Vec<[f64; 2]> {
        let ([x, y], scale) = (self.pixel(cell, 0.5), self.scale());
        let corners = self.tiling.corners(self.tiling.points_up(cell));
        corners.into_iter().map(|[dx, dy]| [x + dx * scale, y + dy * scale]).collect()
    }

    /// The corners of a rectangle of cells, clockwise. Among hexagons it leans.
    pub fn outline_of(&self, area: &Rect) -> [[f64; 2]; 4] {
        let (start, end) = (&area.corner, area.end());
        [(&start.x, &start.y), (&end.x, &start.y), (&end.x, &end.y), (&start.x, &end.y)]
            .map(|(x, y)| self.pixel(&Point::new(x.clone(), y.clone()), 0.0))
    }

    /// A rectangle that holds every cell in the picture.
    pub fn visible(&self) -> Rect {
        let start = self.cell_at([0.0; 2]).offset(-1, -1);
        let end = self.cell_at([self.width, self.height].map(f64::from)).offset(2, 2);
        let [width, height] = [end.x - &start.x, end.y - &start.y].map(|side| side.into_parts().1);
        Rect::new(start, width, height)
    }

    /// The pixel of the place `within` across and down from a cell's own.
    pub(super) fn pixel(&self, cell: &Point, within: f64) -> [f64; 2] {
        let (unit, scale) = self.unit();
        let distance = |cells: BigInt, fraction: f64| {
            ((cells >> unit).to_f64().unwrap_or(0.0).clamp(-1e200, 1e200) + within - fraction) * scale
        };
        let [x, y] = self.tiling.on_page([
            distance(&cell.x - &self.centre.x, self.fraction[0]),
            distance(&cell.y - &self.centre.y, self.fraction[1]),
        ]);
        [x + f64::from(self.width) / 2.0, y + f64::from(self.height) / 2.0]
    }

    fn off_centre(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [x - f64::from(self.width) / 2.0, y - f64::from(self.height) / 2.0]
    }

    /// A length of 2^k cells in which floating point can measure the picture: k, and its length in pixels.
    fn unit(&self) -> (u32, f64) {
        match (-self.zoom - 64.0).max(0.0) as u32 {
            0 => (0, self.scale()),
            unit => (unit, (self.zoom + f64::from(unit)).exp2()),
        }
    }
}

/// The binary logarithms of the width and height of `area` on the page, at one pixel a cell.
pub(super) fn log_extent(tiling: Tiling, area: &Rect) -> [f64; 2] {
    let unit = area.width.bits().max(area.height.bits()).saturating_sub(60);
    let length = |side: &BigUint| (side >> unit).to_f64().unwrap_or(0.0).max(1.0);
    let cell = if unit == 0 { 1.0 } else { 0.0 };
    tiling.extent([length(&area.width), length(&area.height)], cell).map(|side| side.log2() + unit as f64)
}
