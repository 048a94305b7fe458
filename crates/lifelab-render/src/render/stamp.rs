//! The smooth-edged shape of a cell, worked out once and then stamped wherever it is needed.

use std::ops::Range;

use super::{Colour, Image, image::mix, scene::Scene};

/// The radius of a dot, as a share of the largest that a cell holds.
pub(super) const DOT: f64 = 0.86;

/// The level of coverage of a pixel that lies wholly inside a shape.
const SOLID: u8 = 5;

#[derive(Clone, Copy)]
pub(super) enum Shape {
    /// The whole cell, grown by this many pixels on every side.
    Cell(f64),
    Dot,
}

/// A shape, in versions for each way that a triangle points and each position within a pixel.
pub(super) struct Stamp<'a> {
    scene: &'a Scene,
    shape: Shape,
    /// The number of positions along a pixel, as a power of two.
    precision: u32,
    versions: Vec<Option<Mask>>,
}

#[derive(Clone, Default)]
struct Mask {
    /// The runs of pixels that are wholly covered, by row.
    solid: Vec<(i32, Range<i32>)>,
    /// The column, row and coverage of the others.
    fringe: Vec<(i32, i32, u8)>,
}

impl<'a> Stamp<'a> {
    pub fn new(scene: &'a Scene, shape: Shape) -> Self {
        let precision = if scene.scale > 64.0 { 1 } else { 2 };
        Self { scene, shape, precision, versions: vec![None; 2 << (2 * precision)] }
    }

    pub fn press(&mut self, image: &mut Image, column: usize, row: usize, colour: Colour) {
        let (points_up, steps) = (self.scene.points_up(column, row), 1 << self.precision);
        // Adding a large number first makes the cast round down.
        let [x, y] =
            self.scene.centre(column, row).map(|at| (at * f64::from(steps) + 65_536.5) as i32 - 65_536);
        let within = [x & (steps - 1), y & (steps - 1)];
        let version = ((i32::from(points_up) * steps + within[1]) * steps + within[0]) as usize;
        let mask = self.versions[version].get_or_insert_with(|| {
            Mask::new(self.scene, self.shape, points_up, within.map(|at| f64::from(at) / f64::from(steps)))
        });
        let [x, y] = [x, y].map(|at| at >> self.precision);
        let (width, height) = (image.width as i32, image.height as i32);
        for (dy, run) in &mask.solid {
            let (start, end) = ((x + run.start).max(0), (x + run.end).min(width));
            if (0..height).contains(&(y + dy)) && start < end {
                image.row((y + dy) as usize)[start as usize..end as usize].fill(colour);
            }
        }
        for &(dx, dy, coverage) in &mask.fringe {
            if (0..width).contains(&(x + dx)) && (0..height).contains(&(y + dy)) {
                let pixel = &mut image.pixels[(y + dy) as usize * width as usize + (x + dx) as usize];
                *pixel = mix(*pixel, colour, coverage);
            }
        }
    }
}

impl Mask {
    fn new(scene: &Scene, shape: Shape, points_up: bool, centre: [f64; 2]) -> Self {
        let (drop, radius) = scene.tiling.incircle(points_up);
        let (drop, radius) = (drop * scene.scale, radius * scene.scale);
        // Every side touches the circle, so a side is known by its outward direction.
        let corners = scene.tiling.corners(points_up);
        let sides: Vec<[f64; 2]> = (corners.iter().zip(corners.iter().cycle().skip(1)))
            .map(|([x, y], [next_x, next_y])| [next_y - y, x - next_x])
            .map(|[x, y]| [x / x.hypot(y), y / x.hypot(y)])
            .collect();
        let depth = |x: f64, y: f64| match shape {
            Shape::Cell(growth) => {
                radius + growth - sides.iter().map(|[dx, dy]| x * dx + y * dy).fold(0.0, f64::max)
            }
            Shape::Dot => radius * DOT - (x * x + y * y).sqrt(),
        };
        let reach = (scene.scale * 0.75) as i32 + 6;
        let (mut mask, distances) = (Self::default(), Vec::from_iter(0..=reach));
        for y in -reach..=reach {
            // Few levels leave a GIF room for many colours of cell.
            let level = |x: i32| {
                let depth = depth(f64::from(x) + 0.5 - centre[0], f64::from(y) + 0.5 - centre[1] - drop);
                ((depth + 0.5).clamp(0.0, 1.0) * f64::from(SOLID) + 0.5) as u8
            };
            // Coverage only falls on the way out from column 0.
            let [left, right] =
                [-1, 1].map(|way| distances.partition_point(|&x| level(way * x) == SOLID) as i32);
            if right > 0 {
                mask.solid.push((y, 1 - left..right));
            }
            for (way, first) in [(-1, left.max(1)), (1, right)] {
                let fringe = (first..=reach).map(|x| (way * x, y, level(way * x) * (u8::MAX / SOLID)));
                mask.fringe.extend(fringe.take_while(|&(.., coverage)| coverage > 0));
            }
        }
        mask
    }
}
