//! Drawing a quadtree. From afar it is drawn in *patches* of 8×8 pixels, each worked out once however often its
//! node appears, and the density within a pixel is estimated from a few paths down the tree.

use hashbrown::HashMap;
use lifelab_kernel::Isa;
use lifelab_model::{
    Pattern, Point, Rect,
    pattern::{BLOCK_SIDE, Outline, count_cells, occupied},
};
use num_bigint::{BigInt, BigUint};

use super::{Canvas, FULL, View, count_strips, share};

/// A square of level k is 2^k cells across.
const BLOCK_LEVEL: u32 = BLOCK_SIDE.ilog2();
const PATCH_LEVELS: u32 = 3;
const PATCH_SIDE: usize = 1 << PATCH_LEVELS;

type Patch = [[u16; PATCH_SIDE]; PATCH_SIDE];

impl Canvas {
    /// Draws the cells of a pattern.
    pub fn draw_pattern(&mut self, pattern: &Pattern) {
        let (corner, height, root) = pattern.tree();
        if !root.is_empty() {
            self.draw_tree(pattern, root, height + BLOCK_LEVEL, corner);
        }
    }

    /// Draws a node that is not empty.
    pub(crate) fn draw_tree<'a, T: Outline>(
        &mut self,
        tree: &'a T,
        node: T::Node<'a>,
        level: u32,
        at: &Point,
    ) {
        let (side, zoom) = (BigUint::from(1u8) << level, self.viewport.zoom);
        if !self.overlaps(&Rect::new(at.clone(), side.clone(), side)) {
            return;
        }
        // Squares far larger than the picture are placed by big integers. At most four of a size are in view.
        if level > zoom.saturating_add(32) {
            let half = BigInt::from(1u8) << (level - 1);
            for (x, y, part) in parts(tree, node) {
                self.draw_tree(tree, part, level - 1, &at.offset(&half * x, &half * y));
            }
        } else if zoom < PATCH_LEVELS {
            draw_cells(tree, node, level, (0, 0), &mut self.view(at));
        } else {
            let pixel = |offset: BigInt| {
                let middle = offset + (BigInt::from(1u8) << (zoom.min(level) - 1));
                i64::try_from(middle >> zoom).unwrap_or_default()
            };
            let origin = &self.viewport.corner;
            let pixel = (pixel(&at.x - &origin.x), pixel(&at.y - &origin.y));
            let (patches, densities) = Default::default();
            Painter { tree, isa: Isa::best(), zoom, patches, densities }.draw(node, level, pixel, self);
        }
    }
}

/// The quadrants that are not empty, each with its column and row.
fn parts<'a, T: Outline>(tree: &'a T, node: T::Node<'a>) -> impl Iterator<Item = (i64, i64, T::Node<'a>)> {
    (0..).zip(tree.quadrants(node)).filter_map(|(index, part)| Some((index % 2, index / 2, part?)))
}

fn draw_cells<'a, T: Outline>(tree: &'a T, node: T::Node<'a>, level: u32, at: (i64, i64), view: &mut View) {
    let (x, y) = at;
    let half = 1 << (level - 1);
    if !view.overlaps(x, y, 2 * half, 2 * half) {
        return;
    }
    if level == BLOCK_LEVEL {
        return tree.with_planes(node, |planes| view.plot(x, y, planes));
    }
    for (column, row, part) in parts(tree, node) {
        draw_cells(tree, part, level - 1, (x + column * half, y + row * half), view);
    }
}

struct Painter<'a, T> {
    tree: &'a T,
    isa: Isa,
    zoom: u32,
    patches: HashMap<usize, Patch>,
    densities: HashMap<usize, f32>,
}

impl<'a, T: Outline> Painter<'a, T> {
    /// Draws a node from the pixel `(x, y)`.
    fn draw(&mut self, node: T::Node<'a>, level: u32, (x, y): (i64, i64), canvas: &mut Canvas) {
        let side = 1i64 << level.saturating_sub(self.zoom);
        let (width, height) = (canvas.viewport.width as i64, canvas.viewport.height as i64);
        if x >= width || y >= height || x + side <= 0 || y + side <= 0 {
            return;
        }
        if side > PATCH_SIDE as i64 {
            for (column, row, part) in parts(self.tree, node) {
                self.draw(part, level - 1, (x + column * side / 2, y + row * side / 2), canvas);
            }
            return;
        }
        let identity = self.tree.identity(node);
        let patch = self.patches.get(&identity).copied().unwrap_or_else(|| {
            let mut patch = Patch::default();
            self.fill(node, level, (0, 0), &mut patch);
            self.patches.insert(identity, patch);
            patch
        });
        let columns = x.max(0)..(x + side).min(width);
        for row in y.max(0)..(y + side).min(height) {
            let shares = &patch[(row - y) as usize][(columns.start - x) as usize..(columns.end - x) as usize];
            canvas.pixels[(row * width + columns.start) as usize..][..shares.len()].copy_from_slice(shares);
        }
    }

    fn fill(&mut self, node: T::Node<'a>, level: u32, (x, y): (usize, usize), patch: &mut Patch) {
        if level <= self.zoom {
            let part_of_pixel = 0.25f32.powi((self.zoom - level).min(64) as i32);
            patch[y][x] = ((self.density(node, level, 1) * part_of_pixel * f32::from(FULL)) as u16).max(1);
        } else if level == BLOCK_LEVEL {
            let span = 1 << self.zoom;
            for (rows, shares) in self.tree.with_planes(node, occupied).chunks(span).zip(&mut patch[y..]) {
                for (counts, pixel) in count_strips::<16>(rows).chunks(span / 4).zip(&mut shares[x..]) {
                    *pixel = share(counts.iter().map(|&count| u32::from(count)).sum(), self.zoom);
                }
            }
        } else {
            let half = 1 << (level - 1 - self.zoom);
            for (column, row, part) in parts(self.tree, node) {
                self.fill(part, level - 1, (x + column as usize * half, y + row as usize * half), patch);
            }
        }
    }

    /// Looks into every quadrant for `breadth` levels. Below those, one quadrant stands for all that are not empty.
    fn density(&mut self, node: T::Node<'a>, level: u32, breadth: u32) -> f32 {
        let identity = self.tree.identity(node);
        if let Some(&known) = self.densities.get(&identity) {
            return known;
        }
        let density = if level == BLOCK_LEVEL {
            count_cells(self.isa, &self.tree.with_planes(node, occupied)) as f32 / 4096.0
        } else if breadth > 0 {
            parts(self.tree, node).map(|(.., part)| self.density(part, level - 1, breadth - 1) / 4.0).sum()
        } else {
            let count = parts(self.tree, node).count();
            let chosen = parts(self.tree, node).nth(level as usize % count.max(1));
            chosen.map_or(0.0, |(.., part)| self.density(part, level - 1, 0) * count as f32 / 4.0)
        };
        self.densities.insert(identity, density);
        density
    }
}
