//! What a picture shows, before it is painted or written as SVG: a grid of *samples*, each a cell or, from afar, a
//! square of cells at least a pixel across, with an *ink* for each and a colour for each ink.

use std::ops::Range;

use lifelab_engines::Viewport;
use lifelab_model::{Lattice, Point};
use num_bigint::BigInt;

use super::{
    Camera, Colour, Drawable, Look, Style, Theme, Tiling,
    history::{History, JUST_DIED},
    image::mix,
};

/// Cells of fewer pixels than this have no room for a shape of their own.
const LEAST_SHAPED: f64 = 4.0;

/// Nor for a line between them.
const LEAST_LINED: f64 = 6.0;

/// The inks from here up stand for ages.
const FIRST_AGE: u8 = 128;

pub(super) struct Scene {
    pub width: u32,
    pub height: u32,
    pub tiling: Tiling,
    pub view: Viewport,
    /// Row by row. Ink 0 is empty.
    pub inks: Vec<u8>,
    pub palette: [Colour; 256],
    pub theme: Theme,
    /// The pixel of the top-left corner of the first sample.
    pub origin: [f64; 2],
    /// The number of pixels across a sample.
    pub scale: f64,
    /// The columns and rows of samples that are on the grid.
    pub columns: Range<usize>,
    pub rows: Range<usize>,
    pub has_lines: bool,
    pub has_dots: bool,
    first_points_up: bool,
}

/// The samples that cover a camera's picture, and the number of pixels across one.
pub(super) fn samples(camera: &Camera) -> (Viewport, f64) {
    let [across, down, _] = camera.tiling.steps();
    let zoom = (-camera.zoom - across.min(down).log2() - 1e-9).ceil().max(0.0) as u32;
    let scale = if zoom == 0 { camera.scale() } else { (camera.zoom + f64::from(zoom)).exp2() };
    let half =
        camera.tiling.in_cells([camera.width, camera.height].map(|side| f64::from(side) / 2.0 / scale));
    let [columns, rows] = half.map(|half| half.ceil() as usize + 2);
    // Samples keep their places in the plane, so that a picture does not shimmer as it is moved.
    let start = |centre: &BigInt, half: usize| ((centre >> zoom) - half) << zoom;
    let corner = Point::new(start(&camera.centre.x, columns), start(&camera.centre.y, rows));
    (Viewport { corner, width: 2 * columns + 1, height: 2 * rows + 1, zoom }, scale)
}

impl Scene {
    pub fn new(world: &dyn Drawable, camera: &Camera, style: &Style, history: Option<&History>) -> Self {
        let (view, scale) = samples(camera);
        let (rule, space) = (world.rule(), world.space());
        let theme = style.look.theme(rule);
        let mut inks = world.draw(&view);
        let mut palette = [theme.ground; 256];
        if view.zoom > 0 {
            let live = theme.states.get(1).copied().unwrap_or(theme.text);
            (1..256).for_each(|density| {
                palette[density] = mix(theme.ground, live, shade(density as u8, view.zoom))
            });
        } else {
            palette[..theme.states.len()].copy_from_slice(&theme.states);
        }
        if let Some(history) = history.filter(|_| view.zoom == 0 && rule.states() <= FIRST_AGE.into()) {
            for age in 1..=JUST_DIED {
                palette[usize::from(FIRST_AGE + age)] = style.look.colour_of_age(age % JUST_DIED, &theme);
            }
            let shows_deaths = style.look == Look::Changes;
            history.overlay(&view, &mut inks, |state, age| {
                let keeps_state = age == 0 || age == JUST_DIED && (state != 0 || !shows_deaths);
                if keeps_state { state } else { FIRST_AGE + age }
            });
        }
        let on_grid = |first: BigInt, side: Option<u64>, samples: usize| {
            let sample = |offset: BigInt| offset.clamp(0.into(), samples.into()).try_into().unwrap_or(0);
            side.map_or(0..samples, |side| {
                sample(&first >> view.zoom)..sample(((first + side - 1) >> view.zoom) + 1)
            })
        };
        let (corner, is_near) = (space.corner(), view.zoom == 0);
        Self {
            width: camera.width,
            height: camera.height,
            tiling: camera.tiling,
            inks,
            palette,
            theme,
            origin: camera.pixel(&view.corner, 0.0),
            scale,
            columns: on_grid(corner.x - &view.corner.x, space.width(), view.width),
            rows: on_grid(corner.y - &view.corner.y, space.height(), view.height),
            has_lines: is_near
                && match style.grid_lines {
                    Some(wanted) => wanted && scale >= LEAST_SHAPED,
                    None => style.look != Look::Dots && scale >= LEAST_LINED,
                },
            has_dots: is_near && style.look == Look::Dots && scale >= LEAST_SHAPED,
            first_points_up: camera.tiling.points_up(&view.corner),
            view,
        }
    }

    /// Whether each cell is large enough to be drawn in its own shape.
    pub fn is_shaped(&self) -> bool {
        self.view.zoom == 0 && (self.scale >= LEAST_SHAPED || self.tiling.lattice == Lattice::Square)
    }

    /// The width of the lines between cells, which without grid lines have the colour of the ground.
    pub fn gap(&self) -> f64 {
        if self.has_lines || self.scale >= LEAST_LINED { (self.scale / 40.0).round().max(1.0) } else { 0.0 }
    }

    /// Whether any of the picture may lie beyond the grid.
    pub fn shows_outside(&self) -> bool {
        self.columns.len() < self.view.width || self.rows.len() < self.view.height
    }

    pub fn inks_of(&self, row: usize) -> &[u8] {
        &self.inks[row * self.view.width..][..self.view.width]
    }

    pub fn points_up(&self, column: usize, row: usize) -> bool {
        self.tiling.lattice == Lattice::Triangular && self.first_points_up != ((column + row) % 2 == 1)
    }

    /// The pixel of a place among the samples.
    #[inline]
    pub fn pixel(&self, place: [f64; 2]) -> [f64; 2] {
        let [x, y] = self.tiling.on_page(place);
        [self.origin[0] + x * self.scale, self.origin[1] + y * self.scale]
    }

    /// The pixel of a sample's own place.
    #[inline]
    pub fn centre(&self, column: usize, row: usize) -> [f64; 2] {
        self.pixel([column as f64 + 0.5, row as f64 + 0.5])
    }

    /// The columns of a row that are on the grid and may be in the picture.
    pub fn shown_columns(&self, row: usize) -> Range<usize> {
        let (left, across) = (self.centre(0, row)[0], self.tiling.steps()[0] * self.scale);
        let column = |x: f64| ((x - left) / across).max(0.0) as usize;
        column(-across).max(self.columns.start)
            ..(column(f64::from(self.width) + across) + 2).min(self.columns.end)
    }

    /// The cells that are on the grid and may be in the picture: column, row and ink.
    pub fn cells(&self) -> impl Iterator<Item = (usize, usize, u8)> {
        self.rows.clone().flat_map(move |row| {
            let inks = self.inks_of(row);
            self.shown_columns(row).map(move |column| (column, row, inks[column]))
        })
    }

    /// Those of them that lie along the edge of the grid.
    pub fn rim(&self) -> impl Iterator<Item = (usize, usize)> {
        let is_end = |range: &Range<usize>, at: usize, depth: usize| {
            at < range.start + depth || at + depth >= range.end
        };
        let depth = if self.tiling.lattice == Lattice::Triangular { 2 } else { 1 };
        let on_rim = move |&(column, row): &(usize, usize)| {
            is_end(&self.rows, row, 1) || is_end(&self.columns, column, depth)
        };
        self.cells().map(|(column, row, _)| (column, row)).filter(on_rim)
    }
}

/// How strongly a sample of this density is shaded. A lone cell shows, and so does the difference between ash and
/// a soup. Large samples are never very dense, so they reach full strength sooner.
fn shade(density: u8, zoom: u32) -> u8 {
    const FAINTEST: f64 = 0.45;
    let densest = if zoom <= 2 { 160.0 } else { 64.0 };
    let strength = ((f64::from(density) / densest).sqrt().min(1.0) * 24.0).round() / 24.0;
    ((FAINTEST + (1.0 - FAINTEST) * strength) * 255.0) as u8
}
