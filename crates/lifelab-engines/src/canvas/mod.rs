//! A picture of part of a world, which each engine fills in its own way.

mod tree;

use std::ops::Range;

use lifelab_model::{
    Point, Rect,
    pattern::{Plane, occupied, set_bits},
};
use num_bigint::{BigInt, BigUint};

/// The part of a world that a picture shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Viewport {
    /// The top-left cell.
    pub corner: Point,
    /// The number of pixels across.
    pub width: usize,
    /// The number of pixels down.
    pub height: usize,
    /// A pixel is 2^`zoom` cells across.
    pub zoom: u32,
}

/// The share of a pixel whose cells are all occupied.
const FULL: u16 = u16::MAX;

/// The share of a pixel that `cells` take, where it is 2^`zoom` cells across. Any cell at all shows.
#[inline]
fn share(cells: u32, zoom: u32) -> u16 {
    ((u64::from(cells) * u64::from(FULL)) >> (2 * zoom).min(63)).clamp((cells > 0).into(), FULL.into()) as u16
}

/// The pixels of a viewport while they are being drawn.
pub struct Canvas {
    viewport: Viewport,
    area: Rect,
    /// States at zoom 0, and otherwise shares.
    pixels: Vec<u16>,
}

impl Canvas {
    /// An empty picture.
    pub fn new(viewport: &Viewport) -> Self {
        let [width, height] =
            [viewport.width, viewport.height].map(|pixels| BigUint::from(pixels) << viewport.zoom);
        let area = Rect::new(viewport.corner.clone(), width, height);
        Self { pixels: vec![0; viewport.width * viewport.height], viewport: viewport.clone(), area }
    }

    /// Swaps the live and dead cells of a grid.
    pub fn invert(&mut self, grid: &Rect) {
        let Some((width, height)) = grid.size() else { return };
        let mut view = self.view(&grid.corner);
        let (columns, rows) = (view.across.edges(width).0, view.down.edges(height).0);
        let full = if view.zoom == 0 { 1 } else { FULL };
        rows.for_each(|row| view.row(row)[columns.clone()].iter_mut().for_each(|pixel| *pixel ^= full));
    }

    /// States at zoom 0, and otherwise densities from 0 to 255.
    pub fn finish(self) -> Vec<u8> {
        match self.viewport.zoom {
            0 => self.pixels.iter().map(|&state| state as u8).collect(),
            _ => self.pixels.iter().map(|&share| (share >> 8).max(share.min(1)) as u8).collect(),
        }
    }

    fn overlaps(&self, area: &Rect) -> bool {
        let before = |corner: &Point, end: Point| corner.x < end.x && corner.y < end.y;
        before(&area.corner, self.area.end()) && before(&self.area.corner, area.end())
    }

    /// The canvas in machine words that count from `origin`.
    pub(crate) fn view(&mut self, origin: &Point) -> View<'_> {
        let Viewport { ref corner, width, height, zoom } = self.viewport;
        // Beyond this, all that a machine word can span is a small part of one pixel.
        let shift = zoom.min(80);
        let axis = |offset: BigInt, pixels: usize| {
            let far = BigInt::from(1u8) << 126u8;
            let base =
                i128::try_from((offset >> (zoom - shift)).clamp(-far.clone(), far)).unwrap_or_default();
            Axis { base, shift, pixels }
        };
        let (across, down) = (axis(&origin.x - &corner.x, width), axis(&origin.y - &corner.y, height));
        View { across, down, zoom, pixels: &mut self.pixels }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Axis {
    base: i128,
    shift: u32,
    pixels: usize,
}

impl Axis {
    /// The pixel of a position, if it is in view.
    pub fn pixel(&self, at: i64) -> Option<usize> {
        usize::try_from((self.base + i128::from(at)) >> self.shift).ok().filter(|&pixel| pixel < self.pixels)
    }

    /// The first position of a pixel, saturating.
    fn start(&self, pixel: usize) -> i64 {
        (((pixel as i128) << self.shift) - self.base).clamp((i64::MIN / 2).into(), (i64::MAX / 2).into())
            as i64
    }

    /// How many positions from this one on share its pixel, up to 64.
    fn rest_of_pixel(&self, at: i64) -> usize {
        let span = 1i128 << self.shift;
        (span - ((self.base + i128::from(at)) & (span - 1))).min(64) as usize
    }

    /// The width of a pixel, saturating.
    pub fn span(&self) -> i64 {
        1 << self.shift.min(62)
    }

    pub fn visible(&self) -> Range<i64> {
        self.start(0)..self.start(self.pixels)
    }

    /// The pixels that show any of the positions from 0 to `length`, and the positions at which they begin
    /// and the last of them ends.
    pub fn edges(&self, length: u64) -> (Range<usize>, Vec<usize>) {
        let Range { start, end } = self.visible();
        let ends = self.pixel(start.max(0)).zip(self.pixel(end.min(length as i64) - 1));
        let pixels =
            ends.filter(|_| end > 0 && start < length as i64).map_or(0..0, |(first, last)| first..last + 1);
        let edges =
            (pixels.start..=pixels.end).map(|pixel| self.start(pixel).clamp(0, length as i64) as usize);
        (pixels, edges.collect())
    }
}

pub(crate) struct View<'a> {
    pub across: Axis,
    pub down: Axis,
    pub zoom: u32,
    pixels: &'a mut [u16],
}

impl View<'_> {
    pub fn overlaps(&self, x: i64, y: i64, width: i64, height: i64) -> bool {
        let (columns, rows) = (self.across.visible(), self.down.visible());
        x < columns.end && columns.start < x + width && y < rows.end && rows.start < y + height
    }

    fn row(&mut self, row: usize) -> &mut [u16] {
        &mut self.pixels[row * self.across.pixels..][..self.across.pixels]
    }

    /// Adds to the pixels of a row from `column` on: a state to each at zoom 0, and otherwise occupied cells.
    pub fn add_to_row(&mut self, column: usize, row: usize, values: &[u32]) {
        let zoom = self.zoom;
        for (pixel, &value) in self.row(row)[column..].iter_mut().zip(values) {
            *pixel = pixel.saturating_add(if zoom == 0 { value as u16 } else { share(value, zoom) });
        }
    }

    /// Adds occupied cells to the pixel of a position, which is more than a cell across.
    pub fn add(&mut self, x: i64, y: i64, cells: u32) {
        if let Some((column, row)) = self.across.pixel(x).zip(self.down.pixel(y)) {
            let share = share(cells, self.zoom);
            let pixel = &mut self.row(row)[column];
            *pixel = pixel.saturating_add(share);
        }
    }

    /// Draws a 64×64 square of cells.
    pub fn plot(&mut self, x: i64, y: i64, planes: &[Plane]) {
        match self.zoom {
            _ if !self.overlaps(x, y, 64, 64) => {}
            0 => self.plot_states(x, y, planes),
            1 => self.plot_shares::<32>(x, y, &occupied(planes)),
            _ => self.plot_shares::<16>(x, y, &occupied(planes)),
        }
    }

    fn plot_states(&mut self, x: i64, y: i64, planes: &[Plane]) {
        let Range { start, end } = self.across.visible();
        let (hidden, shown) = ((start - x).max(0), (end - x).min(64));
        let (mask, first) = (u64::MAX >> (64 - shown), (x + hidden - start) as usize);
        for index in 0..64 {
            let Some(row) = self.down.pixel(y + index as i64) else { continue };
            let pixels = &mut self.row(row)[first..];
            for (digit, plane) in planes.iter().enumerate() {
                set_bits((plane[index] & mask) >> hidden).for_each(|bit| pixels[bit] |= 1 << digit);
            }
        }
    }

    /// Counts cells in `STRIPS` strips side by side, each of which goes to the pixel of its first column.
    fn plot_shares<const STRIPS: usize>(&mut self, x: i64, y: i64, cells: &Plane) {
        let columns: [usize; STRIPS] = std::array::from_fn(|strip| {
            self.across.pixel(x + (strip * 64 / STRIPS) as i64).unwrap_or(usize::MAX)
        });
        let (zoom, mut top) = (self.zoom, 0);
        while top < 64 {
            let height = self.down.rest_of_pixel(y + top as i64).min(MOST_COUNTED_ROWS).min(64 - top);
            let rows = &cells[top..top + height];
            if let Some(row) = self.down.pixel(y + top as i64).filter(|_| rows.iter().any(|&row| row != 0)) {
                let pixels = self.row(row);
                for (column, count) in columns.into_iter().zip(count_strips::<STRIPS>(rows)) {
                    if let Some(pixel) = pixels.get_mut(column) {
                        *pixel = pixel.saturating_add(share(count.into(), zoom));
                    }
                }
            }
            top += height;
        }
    }
}

/// More rows could overflow the count of a strip.
const MOST_COUNTED_ROWS: usize = 32;

/// The number of cells in each of 16 or 32 strips of columns, counted in all the bytes of a word at once.
#[inline]
fn count_strips<const STRIPS: usize>(rows: &[u64]) -> [u8; STRIPS] {
    const PAIRS: u64 = 0x0303_0303_0303_0303;
    let mut sums = [0u64; 4];
    for row in rows {
        let pairs = row - (row >> 1 & 0x5555_5555_5555_5555);
        (0..4).for_each(|pair| sums[pair] += pairs >> (2 * pair) & PAIRS);
    }
    let in_byte = STRIPS / 8;
    if in_byte == 2 {
        sums = [sums[0] + sums[1], sums[2] + sums[3], 0, 0];
    }
    std::array::from_fn(|strip| (sums[strip % in_byte] >> (8 * (strip / in_byte))) as u8)
}
