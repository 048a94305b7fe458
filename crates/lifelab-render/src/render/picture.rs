//! Still pictures that frame themselves.

use lifelab_engines::{Options, Viewport, memory};
use lifelab_model::{Lattice, Point, Rect, Snapshot, Space};
use num_bigint::{BigInt, BigUint};

use super::{
    Camera, Drawable, Image, Look, RenderError, Renderer, Replay, Style, Tiling, camera::log_extent,
    counts::LEAST_COUNTED, renderer::Still, scene::samples,
};

/// The longer side of a picture whose size is not chosen is near this many pixels.
const USUAL_SIDE: f64 = 800.0;

/// The pixels around a finite grid, in which its edge shows.
const BORDER: f64 = 8.0;

/// How large a picture is. A title and a legend add to its height, unless that is given.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Size {
    /// About 800 pixels along the longer side, with a whole number of pixels to a cell or of cells to a pixel.
    #[default]
    Auto,
    /// This many pixels to a cell.
    Cell(f64),
    /// This many pixels across.
    Width(u32),
    /// This many pixels across and down.
    Exact(u32, u32),
}

/// What a picture shows, and how.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    /// How cells are shown.
    pub style: Style,
    /// How large it is.
    pub size: Size,
    /// The cells to show. `None` shows all of a finite grid, and otherwise the pattern with a margin.
    pub region: Option<Rect>,
}

impl Picture {
    /// The longest side of a picture, in pixels.
    pub const MOST_PIXELS: u32 = 16_384;

    /// It as a PNG file.
    pub fn png(&self, world: &dyn Drawable) -> Result<Vec<u8>, RenderError> {
        Ok(self.still(world)?.png())
    }

    /// It, ready for any format. With no past to go by, every live cell is shown as a young survivor.
    pub fn still(&self, world: &dyn Drawable) -> Result<Still, RenderError> {
        Renderer::new(self.style.clone()).compose(world, &self.camera(world)?).complete()
    }

    /// Prepares the picture of `last`, for which a look may replay the earlier `states` that [`Replay::new`] takes.
    pub fn replay(
        &self,
        states: impl IntoIterator<Item = Snapshot>,
        options: Options,
        last: &dyn Drawable,
    ) -> Result<Replay, RenderError> {
        let camera = self.camera(last)?;
        Self::check_memory(&camera, false, options.memory)?;
        Ok(Replay::new(self.style.clone(), camera, states, last, options))
    }

    /// Refuses a picture or a GIF from `camera` that could need more than `cap` bytes, or than the process has left.
    pub fn check_memory(camera: &Camera, is_gif: bool, cap: Option<u64>) -> Result<(), RenderError> {
        /// A still picture of up to the usual size can always be painted in bands.
        const USUAL_PIXELS: u64 = 1200 * 1200;
        let (&Camera { width, height, .. }, view) = (camera, samples(camera).0);
        let pixels = u64::from(width) * u64::from(height);
        // Four bytes of colour, and the samples and their ages. A GIF also has the last frame, and its indices.
        let bytes = match (is_gif, 4 * (view.width * view.height) as u64) {
            (true, _) => 13 * pixels,
            (false, _) if pixels > USUAL_PIXELS => 8 * pixels,
            // So a run can show where it ran out of memory.
            (false, bytes) if bytes <= memory::margin().max(1 << 20) => return Ok(()),
            (false, bytes) => bytes,
        };
        memory::reserve_within(bytes, cap).map_err(|cause| RenderError::Memory { width, height, cause })
    }

    /// The camera that takes it.
    pub fn camera(&self, world: &dyn Drawable) -> Result<Camera, RenderError> {
        let extent = if self.needs_extent(world.space()) { footprint(world) } else { None };
        self.camera_around(Tiling::of(world.rule(), world.space()), world.space(), extent)
    }

    /// Whether the frame depends on where the cells are.
    pub(super) fn needs_extent(&self, space: &Space) -> bool {
        self.region.is_none() && space.size().is_none()
    }

    /// The camera for cells that lie within `extent`.
    pub(super) fn camera_around(
        &self,
        tiling: Tiling,
        space: &Space,
        extent: Option<Rect>,
    ) -> Result<Camera, RenderError> {
        let usual = || space.spanned_by(with_margin(extent, tiling));
        let area = self.region.clone().unwrap_or_else(usual);
        let has_edges = self.region.is_none() && *space != Space::PLANE;
        let borders = if has_edges { 2.0 * BORDER } else { 0.0 };
        let band = f64::from(self.style.title_height());
        let legend = |width: f64| f64::from(self.style.legend_height(width));
        let extent = log_extent(tiling, &area);
        let fitting = |pixels: f64, extent: f64| pixels.max(1.0).log2() - extent;
        let whole = |zoom: f64| if zoom > 2.0 { (zoom.exp2() + 1e-6).floor().log2() } else { zoom };
        let zoom = match self.size {
            Size::Auto => {
                let zoom = fitting(USUAL_SIDE - borders, extent[0].max(extent[1]));
                let zoom = if zoom > 0.0 { zoom.exp2().round().log2() } else { zoom.round() };
                // Counts may make a picture larger than usual, within reason.
                let legible = (1.5 * LEAST_COUNTED).log2();
                if self.style.counts && legible - zoom < 2.0 { zoom.max(legible) } else { zoom }
            }
            Size::Cell(pixels) => pixels.log2(),
            Size::Width(width) => whole(fitting(width.into(), extent[0])),
            Size::Exact(width, height) => whole(
                fitting(width.into(), extent[0])
                    .min(fitting(f64::from(height) - band - legend(width.into()), extent[1])),
            ),
        };
        let zoom = if zoom > Camera::NEAREST { Camera::NEAREST } else { zoom };
        let [across, down] = extent.map(|extent| ((extent + zoom).exp2() - 1e-6).ceil().max(1.0));
        // Where the width is given, the cells come first.
        let borders =
            if let Size::Width(width) = self.size { borders.min(f64::from(width) - across) } else { borders };
        let (across, down) = (across + borders, down + borders);
        let (width, height) = match self.size {
            // A long, thin pattern gets some room beside it.
            Size::Auto if self.region.is_none() => {
                (across.max(down / 4.0).ceil(), down.max(across / 4.0).ceil() + band)
            }
            Size::Auto | Size::Cell(_) => (across, down + band),
            Size::Width(width) => (width.into(), down + band),
            Size::Exact(width, height) => (width.into(), height.into()),
        };
        // From afar there are no ages to explain.
        let foot = if zoom >= 0.0 { legend(width) } else { 0.0 };
        let height = if matches!(self.size, Size::Exact(..)) { height } else { height + foot };
        if ![width, height].iter().all(|side| (1.0..=Self::MOST_PIXELS.into()).contains(side)) {
            return Err(RenderError::Size { width, height });
        }
        let mut camera = Camera { zoom, ..Camera::new(width as u32, height as u32, tiling) };
        camera.centre_on(&area);
        camera.pan([0.0, (band - foot) / 2.0]);
        // Cells start on whole pixels.
        let corner = camera.pixel(&area.corner, 0.0);
        camera.pan(corner.map(|at| (at + 0.25).floor() - at));
        Ok(camera)
    }
}

/// A rectangle of cells that takes the same room on the page as the pattern does. Rectangles of hexagons lean, so
/// the pattern's own may stick far out to one side.
pub(super) fn footprint(world: &dyn Drawable) -> Option<Rect> {
    let extent = world.extent()?;
    let Some((width @ ..=512, height @ ..=512)) =
        extent.size().filter(|_| world.rule().lattice() == Lattice::Hexagonal)
    else {
        return Some(extent);
    };
    let view = Viewport { corner: extent.corner, width: width as usize, height: height as usize, zoom: 0 };
    let (cells, width) = (world.draw(&view), width as i64);
    // In half cells from the left of the page.
    let places =
        || (0..).zip(&cells).filter(|(_, state)| **state != 0).map(|(at, _)| 2 * (at % width) - at / width);
    let (left, right) = ((places().min()? + height as i64 - 1) >> 1, (places().max()? + 1) >> 1);
    let first = left.min((left + right) >> 1);
    Some(Rect::new(view.corner.offset(first, 0), (right - left).max(0) as u64 + 1, height))
}

/// `extent` with some empty cells around it.
fn with_margin(extent: Option<Rect>, tiling: Tiling) -> Rect {
    let Rect { corner, width, height } = extent.unwrap_or_else(|| Rect::new(Point::new(-4, -4), 8u8, 8u8));
    let down = (width.clone().max(height.clone()) / 24u8).max(BigUint::from(2u8));
    let across = &down * if tiling.lattice == Lattice::Triangular { 2u8 } else { 1 };
    let corner = Point::new(corner.x - BigInt::from(across.clone()), corner.y - BigInt::from(down.clone()));
    Rect::new(corner, width + across * 2u8, height + down * 2u8)
}

/// A small picture of an area, or else of the pattern alone, with no text or grid lines.
pub fn thumbnail(world: &dyn Drawable, area: Option<Rect>, width: u32, height: u32, look: Look) -> Image {
    let mut camera = Camera::new(width, height, Tiling::of(world.rule(), world.space()));
    if let Some(area) = area.or_else(|| footprint(world)) {
        camera.fit(&area);
    }
    // A block is not blown up to fill the picture.
    camera.zoom = camera.zoom.min(f64::from(width.min(height) / 7).max(1.0).log2());
    let style = Style { look, grid_lines: Some(false), title: Some(String::new()), ..Style::default() };
    Renderer::new(style).render(world, &camera)
}
