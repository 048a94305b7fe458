//! Each cell's count of neighbours, written on it.

use std::borrow::Cow;

use hashbrown::HashMap;
use lifelab_engines::Viewport;
use lifelab_model::{Point, rule::Parity};

use super::{
    Align, Colour, Drawable, Image, Label, RenderError,
    drawable::live_background,
    history::offset_within,
    image::{mix, rgb},
    look::is_light,
    scene::Scene,
    text_width,
};

/// Cells of fewer pixels than this have no room for a number.
pub(super) const LEAST_COUNTED: f64 = 12.0;

/// The most neighbours that are looked at for one picture.
const MOST_NEIGHBOURS: usize = 1 << 26;

pub(super) struct Count {
    pub number: i64,
    at: [f64; 2],
    colour: Colour,
}

/// What the cells of a view see at one generation.
#[derive(Clone, Debug)]
pub(super) struct Surroundings {
    pub view: Viewport,
    /// Row by row, of the view and as far around it as the rule reaches.
    states: Vec<u8>,
    is_odd: bool,
}

impl Surroundings {
    /// With room for the view to move a little.
    pub fn with_margin(world: &dyn Drawable, view: &Viewport) -> Self {
        let margin = 8 + world.rule().reach().0.max(world.rule().reach().1) as usize;
        let corner = view.corner.offset(-(margin as i64), -(margin as i64));
        let (width, height) = (view.width + 2 * margin, view.height + 2 * margin);
        Self::of(world, Viewport { corner, width, height, zoom: 0 })
    }

    fn of(world: &dyn Drawable, view: Viewport) -> Self {
        let (rule, space) = (world.rule(), world.space());
        let (across, down) = (i64::from(rule.reach().0), i64::from(rule.reach().1));
        let (width, height) = (view.width + 2 * across as usize, view.height + 2 * down as usize);
        let around = Viewport { corner: view.corner.offset(-across, -down), width, height, zoom: 0 };
        let mut stored = world.draw(&around);
        // Beyond an edge, a cell sees what the topology says.
        let (corner, inverted) = (space.corner(), u8::from(live_background(world).is_some()));
        let offset = |side: Option<u64>, offset| side.and_then(|_| i64::try_from(offset).ok());
        let left = offset(space.width(), &around.corner.x - &corner.x);
        let top = offset(space.height(), &around.corner.y - &corner.y);
        if left.is_some() || top.is_some() {
            // A view that is this far from the grid shows none of it.
            let [left, top] = [left, top].map(|offset| offset.unwrap_or(0).clamp(i64::MIN / 2, i64::MAX / 2));
            let seen = stored.clone();
            let is_near = |at: i64, side: Option<u64>, reach: i64| {
                side.is_none_or(|side| (-reach..side as i64 + reach).contains(&at))
            };
            let state = |x: i64, y: i64| match (x as usize, y as usize) {
                (x, y) if x < width && y < height => seen[y * width + x],
                _ => state_of(world, around.corner.offset(x, y)),
            };
            for (index, cell) in stored.iter_mut().enumerate() {
                let (u, v) = (left + (index % width) as i64, top + (index / width) as i64);
                if is_near(u, space.width(), across) && is_near(v, space.height(), down) {
                    *cell = space.source(u, v).map_or(0, |(u, v)| state(u - left, v - top) ^ inverted);
                }
            }
        }
        Self { view, states: stored, is_odd: world.generation().bit(0) }
    }
}

/// The counts of the cells in a scene: those of the `causes`, which cover it, or else the present ones. On the open
/// plane, those of dead cells with no neighbours are left out.
pub(super) fn count(
    world: &dyn Drawable,
    scene: &Scene,
    causes: Option<&Surroundings>,
) -> Result<Vec<Count>, RenderError> {
    let (rule, space, view) = (world.rule(), world.space(), &scene.view);
    if view.zoom > 0 || scene.scale < LEAST_COUNTED {
        return Err(RenderError::CountsDoNotFit);
    }
    let neighbours = rule.neighbours();
    if scene.cells().count().saturating_mul(neighbours.cells().len()) > MOST_NEIGHBOURS {
        return Err(RenderError::TooManyCounts);
    }
    let seen = causes.map_or_else(|| Cow::Owned(Surroundings::of(world, view.clone())), Cow::Borrowed);
    let (left, top) = offset_within(view, &seen.view).unwrap_or_default();
    let (across, down) = (i64::from(rule.reach().0), i64::from(rule.reach().1));
    let width = seen.view.width + 2 * across as usize;
    let counts = scene.cells().filter_map(|(column, row, ink)| {
        let points_up = scene.points_up(column, row);
        let state = |dx, dy| {
            seen.states[((top + row) as i64 + down + dy) as usize * width
                + ((left + column) as i64 + across + dx) as usize]
        };
        let parity = Parity { odd_cell: points_up, odd_generation: seen.is_odd };
        let number = rule.count(&neighbours, &state, parity);
        let ([x, y], under) = (scene.centre(column, row), scene.palette[usize::from(ink)]);
        let contrast = rgb(if is_light(under) { 0x11151f } else { 0xffffff });
        let strength_on_dead_cell = if number == 0 { 70 } else { 170 };
        let colour = mix(under, contrast, if ink != 0 { 255 } else { strength_on_dead_cell });
        let at = [x, y + scene.tiling.incircle(points_up).0 * scene.scale];
        (number != 0 || ink != 0 || space.size().is_some()).then_some(Count { number, at, colour })
    });
    Ok(counts.collect())
}

fn state_of(world: &dyn Drawable, corner: Point) -> u8 {
    world.draw(&Viewport { corner, width: 1, height: 1, zoom: 0 })[0]
}

impl Count {
    pub fn label<'a>(&self, text: &'a str, scene: &Scene) -> Label<'a> {
        let room = 2.0 * scene.tiling.incircle(false).1 * scene.scale;
        let size = (room * 0.56).max(9.0).min(room * 0.8 / text_width(text, 1.0));
        Label { text, at: self.at, size, align: Align::Middle, colour: self.colour, upright: false }
    }
}

pub(super) fn paint(counts: &[Count], scene: &Scene, image: &mut Image, top: i64) {
    let mut numerals: HashMap<i64, Vec<(i64, i64, u8)>> = HashMap::new();
    for count in counts {
        let numeral = numerals.entry(count.number).or_insert_with(|| {
            let mut pixels = Vec::new();
            let note = |x, y, coverage| pixels.extend((coverage > 0).then_some((x, y, coverage)));
            count.label(&count.number.to_string(), scene).rasterise(note);
            pixels
        });
        let [x, y] = count.at.map(|at| at.round() as i64);
        numeral
            .iter()
            .for_each(|&(dx, dy, coverage)| image.blend(x + dx, y + dy - top, count.colour, coverage));
    }
}
