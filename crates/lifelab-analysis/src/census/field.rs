//! A fixed square of tiles, in which one soup after another runs with no allocation.
//!
//! As in the tile engine, two buffers take turns, and a tile sleeps while its window is as it was two rounds
//! before. Here the links never change, and only the tiles that a soup has used are cleared after it.

use std::ops::Range;

use lifelab_kernel::{
    Buffer, Isa,
    tile::{Changes, Links, Round, Target, TileKernel, TileShape},
};
use lifelab_model::{
    Rule,
    pattern::{Plane, count_cells, set_bits},
};

use super::soups::Soups;
use crate::parts::{Bounds, Cell};

/// Tiles along each side. A soup starts in the middle one, and the outermost are never stepped.
pub const SIDE: usize = 33;

/// For each set of [`Changes`], how far on from a tile's north-west neighbour those tiles lie, and their number.
static NEIGHBOURS: [([u32; 9], usize); 512] = {
    let (mut table, mut index) = ([([0; 9], 0); 512], 0);
    while index < 9 * 512 {
        let (changes, link) = (index / 9, index % 9);
        if changes >> link & 1 == 1 {
            table[changes].0[table[changes].1] = (link / 3 * SIDE + link % 3) as u32;
            table[changes].1 += 1;
        }
        index += 1;
    }
    table
};

pub struct Field {
    kernel: Box<dyn TileKernel>,
    isa: Isa,
    pub shape: TileShape,
    links: Vec<Links>,
    /// The present cells, those of the round before, and working space.
    buffers: [Buffer; 3],
    pub time: i64,
    /// The tiles that the next round visits, with one spare place so that adding one needs no branch.
    awake: Vec<u32>,
    awake_count: usize,
    /// The tiles that the last round visited, and what it did to them.
    visited: Vec<u32>,
    visited_count: usize,
    changes: Vec<Changes>,
    to_wake: Vec<u32>,
    /// The round for which each tile was last woken. Rounds are counted on from soup to soup.
    woken: Vec<u64>,
    round: u64,
    first_round: u64,
    /// The tiles near an edit, which have to be visited twice.
    disturbed: Vec<u32>,
    /// Every tile that this soup has woken, and the cells that they span.
    pub used: Vec<u32>,
    pub extent: Bounds,
    /// Whether the next round would need more room.
    pub is_full: bool,
}

impl Field {
    /// `None` if the rule reaches so far that a tile is no longer much more than its margin.
    pub fn new(rule: &Rule, isa: Isa) -> Option<Self> {
        const TILES: usize = SIDE * SIDE;
        let kernel = rule.program().tile_kernel(isa);
        let shape =
            Some(kernel.shape()).filter(|shape| shape.width.max(shape.height) <= 64 && shape.margin <= 8)?;
        let around = |tile: usize| {
            std::array::from_fn(|link| (tile + link / 3 * SIDE + link % 3).saturating_sub(SIDE + 1) as u32)
        };
        Some(Self {
            kernel,
            isa,
            shape,
            links: (0..TILES).map(around).collect(),
            buffers: [(); 3].map(|()| {
                let mut buffer = Buffer::default();
                buffer.grow(TILES * shape.words);
                buffer
            }),
            time: 0,
            awake: vec![0; TILES + 1],
            awake_count: 0,
            visited: vec![0; TILES + 1],
            visited_count: 0,
            changes: vec![0; TILES],
            to_wake: vec![0; 9 * TILES],
            woken: vec![0; TILES],
            round: 0,
            first_round: 0,
            disturbed: Vec::new(),
            used: Vec::new(),
            extent: Bounds::EMPTY,
            is_full: false,
        })
    }

    /// Starts again with a soup.
    pub fn load(&mut self, soups: &Soups, number: u64) {
        for index in 0..self.used.len() {
            let words = self.words(self.used[index]);
            self.buffers.iter_mut().for_each(|buffer| buffer[words.clone()].fill(0));
        }
        self.used.clear();
        self.disturbed.clear();
        self.round += 1;
        (self.first_round, self.time, self.awake_count, self.visited_count) = (self.round, 0, 0, 0);
        (self.extent, self.is_full) = (Bounds::EMPTY, false);
        // An even corner keeps triangles as they are.
        let corner = [0, 1].map(|axis| ((SIDE as i64 * self.sides()[axis] - soups.size[axis]) / 2) & !1);
        let bounds = Bounds([0, 1].map(|axis| [corner[axis], corner[axis] + soups.size[axis] - 1]));
        for tile in self.tiles_near(bounds, [0; 2]) {
            let (mut rows, [[left, _], [top, _]]) = ([0; 64], self.bounds(tile).0);
            let TileShape { width, height, .. } = self.shape;
            soups.cells(number).for_each(|[x, y]| {
                let (x, y) = ((corner[0] + x - left) as usize, (corner[1] + y - top) as usize);
                if x < width && y < height {
                    rows[y] |= 1 << x;
                }
            });
            let words = self.words(tile);
            self.kernel.write(&mut self.buffers[0][words], 0, 0, 0, &rows[..height]);
        }
        self.disturb(bounds);
    }

    /// Sets some cells, which lie within `bounds`.
    pub fn edit(&mut self, bounds: Bounds, cells: impl Iterator<Item = [i64; 2]>, state: u8) {
        let (width, height) = (self.shape.width as u32, self.shape.height as u32);
        cells.for_each(|[x, y]| {
            let (x, y) = (x as u32, y as u32);
            let words = self.words(y / height * SIDE as u32 + x / width);
            self.kernel.set(&mut self.buffers[0][words], (x % width) as usize, (y % height) as usize, state);
        });
        self.disturb(bounds);
    }

    fn disturb(&mut self, bounds: Bounds) {
        for tile in self.tiles_near(bounds, [self.shape.margin as i64; 2]) {
            self.wake(tile);
            self.disturbed.push(tile);
        }
    }

    #[inline(always)]
    fn wake(&mut self, tile: u32) {
        let last = std::mem::replace(&mut self.woken[tile as usize], self.round);
        self.awake[self.awake_count] = tile;
        self.awake_count += usize::from(last != self.round);
        if last < self.first_round {
            self.take_into_use(tile);
        }
    }

    #[cold]
    fn take_into_use(&mut self, tile: u32) {
        self.used.push(tile);
        self.extent = self.extent.joined(self.bounds(tile));
        self.is_full |= [tile as usize % SIDE, tile as usize / SIDE].iter().any(|at| at % (SIDE - 1) == 0);
    }

    /// Takes one round.
    pub fn step(&mut self) {
        std::mem::swap(&mut self.awake, &mut self.visited);
        self.visited_count = std::mem::take(&mut self.awake_count);
        let ([now, next, _], generations) = (&mut self.buffers, self.shape.generations);
        let round = Round { links: &self.links, source: now, generations, odd: self.time % 2 == 1 };
        let target = Target { words: next, first: 0 };
        if self.visited_count > 0 {
            self.kernel.visit(&round, &self.visited[..self.visited_count], target, &mut self.changes);
        }
        self.buffers.swap(0, 1);
        (self.time, self.round) = (self.time + generations as i64, self.round + 1);
        // A branch for each change would be mispredicted, so the tiles to wake are first listed without any.
        let mut listed = 0;
        for (&tile, &changes) in self.visited[..self.visited_count].iter().zip(&self.changes) {
            let (offsets, count) = &NEIGHBOURS[usize::from(changes) % NEIGHBOURS.len()];
            let list = self.to_wake[listed..].first_chunk_mut::<9>().expect("there is room for all");
            list.iter_mut().zip(offsets).for_each(|(to, offset)| *to = tile + offset - (SIDE as u32 + 1));
            listed += count;
        }
        for index in 0..listed {
            self.wake(self.to_wake[index]);
        }
        while let Some(tile) = self.disturbed.pop() {
            self.wake(tile);
        }
    }

    pub fn awake(&self) -> &[u32] {
        &self.awake[..self.awake_count]
    }

    pub fn is_awake(&self, tile: u32) -> bool {
        self.woken[tile as usize] == self.round
    }

    /// The tiles that the last round changed.
    pub fn changed(&self) -> impl Iterator<Item = u32> {
        self.visited[..self.visited_count]
            .iter()
            .zip(&self.changes)
            .filter(|(_, changes)| **changes != 0)
            .map(|(tile, _)| *tile)
    }

    /// Once every tile sleeps, shows the rows of each that is not empty: first as they are, with `true`, and
    /// then in any other generation in which they differ. The field cannot be stepped after that.
    pub fn show_phases(&mut self, mut show: impl FnMut(u32, &Plane, bool)) {
        self.used
            .iter()
            .filter(|&&tile| !self.is_empty(tile))
            .for_each(|&tile| show(tile, &self.rows(tile), true));
        for generation in 0..2 * self.shape.generations {
            let [now, even, odd] = &mut self.buffers;
            let (source, words) = match generation {
                0 => (&*now, odd),
                _ if generation % 2 == 1 => (&*odd, even),
                _ => (&*even, odd),
            };
            let round = Round {
                links: &self.links,
                source,
                generations: 1,
                odd: (self.time + generation as i64) % 2 == 1,
            };
            self.kernel.visit(&round, &self.used, Target { words, first: 0 }, &mut self.changes);
            let mut is_back = generation % 2 == 1;
            for &tile in &self.used {
                let words = &self.buffers[2 - generation % 2][self.words(tile)];
                if words != self.tile(tile) {
                    is_back = false;
                    show(tile, &self.kernel.read(words, 0, 0, 0), false);
                }
            }
            if is_back {
                break;
            }
        }
    }

    /// Whether some cells near (0, 0), alone in a tile, come back elsewhere within this many generations. It is
    /// far quicker than asking a world, but no proof.
    pub fn seems_to_fly(&self, cells: &[Cell], generations: usize) -> bool {
        const ALONE: Links = [1, 1, 1, 1, 0, 1, 1, 1, 1];
        const INSET: usize = 20;
        let [mut now, mut next] = [(); 2].map(|()| Buffer::zeroed(2 * self.shape.words));
        if cells
            .iter()
            .any(|cell| cell.x.max(cell.y) as usize + INSET >= self.shape.width.min(self.shape.height))
        {
            return false;
        }
        cells
            .iter()
            .for_each(|cell| self.kernel.set(&mut now, cell.x as usize + INSET, cell.y as usize + INSET, 1));
        let shape = |words: &[u64]| {
            let mut rows = self.kernel.read(&words[..self.shape.words], 0, 0, 0);
            let top = rows.iter().position(|&bits| bits != 0)?;
            let left = rows.iter().fold(0, |any, bits| any | bits).trailing_zeros();
            rows.rotate_left(top);
            Some((rows.map(|bits| bits >> left), (left, top)))
        };
        let Some((first, start)) = shape(&now) else { return false };
        for generation in 0..generations {
            let round = Round { links: &[ALONE], source: &now, generations: 1, odd: generation % 2 == 1 };
            self.kernel.visit(&round, &[0], Target { words: &mut next, first: 0 }, &mut [0]);
            std::mem::swap(&mut now, &mut next);
            match shape(&now) {
                Some((rows, place)) if rows == first => return place != start,
                Some(_) => {}
                None => break,
            }
        }
        false
    }

    fn words(&self, tile: u32) -> Range<usize> {
        tile as usize * self.shape.words..(tile as usize + 1) * self.shape.words
    }

    fn sides(&self) -> [i64; 2] {
        [self.shape.width as i64, self.shape.height as i64]
    }

    /// A tile's words, in the kernel's layout.
    pub fn tile(&self, tile: u32) -> &[u64] {
        &self.buffers[0][self.words(tile)]
    }

    pub fn rows(&self, tile: u32) -> Plane {
        self.kernel.read(self.tile(tile), 0, 0, 0)
    }

    pub fn population(&self, tile: u32) -> u32 {
        count_cells(self.isa, self.tile(tile))
    }

    #[inline]
    pub fn is_empty(&self, tile: u32) -> bool {
        self.woken[tile as usize] < self.first_round
            || self.isa.run(
                #[inline(always)]
                || self.tile(tile).iter().fold(0, |any, word| any | word) == 0,
            )
    }

    pub fn bounds(&self, tile: u32) -> Bounds {
        let (place, sides) = ([tile as usize % SIDE, tile as usize / SIDE], self.sides());
        Bounds([0, 1].map(|axis| [0, sides[axis] - 1].map(|add| place[axis] as i64 * sides[axis] + add)))
    }

    /// The tiles with a cell within `gap` of `bounds`.
    pub fn tiles_near(&self, bounds: Bounds, gap: [i64; 2]) -> impl Iterator<Item = u32> + use<> {
        let (columns, rows) = self.span(bounds, gap);
        rows.flat_map(move |row| columns.clone().map(move |column| row * SIDE as u32 + column))
    }

    /// Whether those tiles are all empty.
    pub fn is_empty_near(&self, bounds: Bounds, gap: [i64; 2]) -> bool {
        let (columns, rows) = self.span(bounds, gap);
        for row in rows {
            for tile in row * SIDE as u32 + columns.start..row * SIDE as u32 + columns.end {
                if !self.is_empty(tile) {
                    return false;
                }
            }
        }
        true
    }

    /// Their columns and rows.
    #[inline(always)]
    fn span(&self, Bounds(bounds): Bounds, gap: [i64; 2]) -> (Range<u32>, Range<u32>) {
        let along = |[first, last]: [i64; 2], gap: i64, side: usize| {
            let within = |at: i64| at.clamp(0, (SIDE * side) as i64) as u32;
            within(first - gap) / side as u32..within(last + gap + 1).div_ceil(side as u32)
        };
        (along(bounds[0], gap[0], self.shape.width), along(bounds[1], gap[1], self.shape.height))
    }

    /// All the cells, in no order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.used.iter().flat_map(|&tile| {
            let [[left, _], [top, _]] = self.bounds(tile).0;
            let row = move |(y, bits)| set_bits(bits).map(move |x| Cell { x: left + x as i64, y, state: 1 });
            (top..).zip(self.rows(tile)).flat_map(row)
        })
    }
}
