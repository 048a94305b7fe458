//! The tiles that exist: their cells, their places and their neighbours.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use hashbrown::HashMap;
use lifelab_kernel::{
    Line, Pages,
    tile::{CENTRE, Edge, Links, TileKernel, TileShape},
};
use lifelab_model::Space;

use super::wake_list::WakeList;

/// A tile's column and row, counted in tiles.
pub type Key = (i64, i64);

/// The tile that stands for all that do not exist. It is always empty.
const NONE: u32 = 0;

pub struct Store {
    shape: TileShape,
    space: Space,
    copies: [Pages<Line>; 2],
    keys: Vec<Key>,
    /// A tile that is free is its own neighbour `NONE`.
    links: Vec<Links>,
    /// For a tile whose window crosses the grid's edge: how to complete it, and from which tiles.
    edges: HashMap<u32, (Edge, Vec<Key>)>,
    index: HashMap<Key, u32>,
    free: Vec<u32>,
    /// How many tiles were left when the empty ones were last dropped.
    kept: usize,
}

/// The tiles at the edge of the grid, while a round has borrowed the rest.
pub struct Edges<'a> {
    edges: &'a HashMap<u32, (Edge, Vec<Key>)>,
    index: &'a HashMap<Key, u32>,
}

impl Edges<'_> {
    pub fn is_empty(&self) -> bool {
        self.edges.is_empty()
    }

    pub fn has(&self, tile: u32) -> bool {
        self.edges.contains_key(&tile)
    }

    pub fn get(&self, tile: u32) -> (&Edge, Vec<u32>) {
        let (edge, keys) = &self.edges[&tile];
        (edge, keys.iter().map(|key| self.index.get(key).copied().unwrap_or(NONE)).collect())
    }
}

impl Store {
    pub fn new(shape: TileShape, space: Space) -> Self {
        let mut store = Self {
            shape,
            space,
            copies: Default::default(),
            keys: vec![(0, 0)],
            links: vec![[NONE; 9]],
            edges: HashMap::new(),
            index: HashMap::new(),
            free: Vec::new(),
            kept: 0,
        };
        store.make_room();
        store
    }

    /// Spare room counts toward the limit on memory, so near that limit it grows by less than double.
    fn make_room(&mut self) {
        let lines = self.keys.len() * self.shape.words / 8;
        for copy in self.copies.iter_mut().filter(|copy| copy.len() < lines) {
            let affordable =
                (crate::runtime::memory::left() / 16 / size_of::<Line>() as u64).min(lines as u64) as usize;
            assert!(copy.resize(lines + affordable.max(lines / 32)), "the system has no more memory");
        }
    }

    /// The bytes in use, near enough, with room for the cells to be copied out as a pattern.
    pub fn bytes(&self) -> u64 {
        const BOOKKEEPING: usize = 160;
        (self.keys.len() * (3 * 8 * self.shape.words + BOOKKEEPING) + self.edges.len() * 8 * self.shape.words)
            as u64
    }

    /// One more than the highest number of a tile.
    pub fn slots(&self) -> usize {
        self.keys.len()
    }

    pub fn tiles(&self) -> impl Iterator<Item = u32> {
        self.links.iter().map(|links| links[CENTRE]).filter(|&tile| tile != NONE)
    }

    /// The position of a tile's top-left cell.
    pub fn corner(&self, tile: u32) -> (i64, i64) {
        let (column, row) = self.keys[tile as usize];
        (column * self.shape.width as i64, row * self.shape.height as i64)
    }

    pub fn words(&self, copy: usize, tile: u32) -> &[u64] {
        &cast_slice(&self.copies[copy])[tile as usize * self.shape.words..][..self.shape.words]
    }

    pub fn words_mut(&mut self, copy: usize, tile: u32) -> &mut [u64] {
        &mut cast_slice_mut(&mut self.copies[copy])[tile as usize * self.shape.words..][..self.shape.words]
    }

    pub fn is_empty(&self, copy: usize, tile: u32) -> bool {
        self.words(copy, tile).iter().fold(0, |any, word| any | word) == 0
    }

    pub fn clear_copy(&mut self, copy: usize) {
        cast_slice_mut(&mut self.copies[copy])[..self.keys.len() * self.shape.words].fill(0u64);
    }

    /// What a round from `copy` reads, and the other copy for it to write.
    pub fn split(&mut self, copy: usize) -> (&[Links], Edges<'_>, &[u64], &mut [u64]) {
        let [first, second] = &mut self.copies;
        let (source, target) = if copy == 0 { (first, second) } else { (second, first) };
        (
            &self.links,
            Edges { edges: &self.edges, index: &self.index },
            cast_slice(source),
            cast_slice_mut(target),
        )
    }

    pub fn has_edges(&self) -> bool {
        !self.edges.is_empty()
    }

    /// The tiles that are joined to this one by the grid's edges.
    pub fn keys_across_edge(&self, tile: u32) -> Vec<Key> {
        self.edges.get(&tile).map_or(Vec::new(), |(_, keys)| keys.clone())
    }

    /// The tiles that hold any of these cells, found by looking up each place or by going through all tiles.
    pub fn tiles_within(&self, columns: Range<i64>, rows: Range<i64>) -> Vec<u32> {
        let [columns, rows] = [(columns, self.shape.width as i64), (rows, self.shape.height as i64)]
            .map(|(cells, side)| cells.start.div_euclid(side)..(cells.end - 1).div_euclid(side) + 1);
        if (columns.end - columns.start).saturating_mul(rows.end - rows.start) < self.index.len() as i64 / 4 {
            let keys = rows.flat_map(|row| columns.clone().map(move |column| (column, row)));
            return keys.filter_map(|key| self.index.get(&key).copied()).collect();
        }
        self.tiles()
            .filter(|&tile| {
                columns.contains(&self.keys[tile as usize].0) && rows.contains(&self.keys[tile as usize].1)
            })
            .collect()
    }

    /// The tile in one of the nine directions, unless that is off the grid.
    #[inline]
    pub fn neighbour_or_add(&mut self, tile: u32, direction: usize, kernel: &dyn TileKernel) -> Option<u32> {
        match self.links[tile as usize][direction] {
            NONE => self.add_if_on_grid(beside(self.keys[tile as usize], direction), kernel),
            neighbour => Some(neighbour),
        }
    }

    pub fn find_or_add(&mut self, key: Key, kernel: &dyn TileKernel) -> u32 {
        self.index.get(&key).copied().unwrap_or_else(|| self.add(key, kernel))
    }

    #[cold]
    fn add_if_on_grid(&mut self, key: Key, kernel: &dyn TileKernel) -> Option<u32> {
        let within = |tile: i64, side: usize, length: Option<u64>| {
            length.is_none_or(|length| (0..length as i64).contains(&(tile * side as i64)))
        };
        (within(key.0, self.shape.width, self.space.width())
            && within(key.1, self.shape.height, self.space.height()))
        .then(|| self.add(key, kernel))
    }

    fn add(&mut self, key: Key, kernel: &dyn TileKernel) -> u32 {
        let tile = self.free.pop().unwrap_or_else(|| {
            self.keys.push(key);
            self.links.push([NONE; 9]);
            self.make_room();
            self.keys.len() as u32 - 1
        });
        self.keys[tile as usize] = key;
        self.index.insert(key, tile);
        for direction in 0..9 {
            if let Some(&neighbour) = self.index.get(&beside(key, direction)) {
                self.links[tile as usize][direction] = neighbour;
                self.links[neighbour as usize][8 - direction] = tile;
            }
        }
        self.note_edge(tile, kernel);
        tile
    }

    fn note_edge(&mut self, tile: u32, kernel: &dyn TileKernel) {
        let (left, top) = self.corner(tile);
        let [width, height, margin] =
            [self.shape.width, self.shape.height, self.shape.margin].map(|cells| cells as i64);
        let on_grid = |start: i64, side: i64, length: Option<u64>| match length {
            Some(length) => (-margin).max(-start)..(side + margin).min(length as i64 - start),
            None => -margin..side + margin,
        };
        let (columns, rows) =
            (on_grid(left, width, self.space.width()), on_grid(top, height, self.space.height()));
        if (&columns, &rows) == (&(-margin..width + margin), &(-margin..height + margin)) {
            return;
        }
        let mut keys: Vec<Key> = Vec::new();
        let edge = kernel.edge(columns, rows, &mut |x, y| {
            let (x, y) = self.space.source(left + x, top + y)?;
            let key = (x.div_euclid(width), y.div_euclid(height));
            let index = keys.iter().position(|&known| known == key).unwrap_or_else(|| {
                keys.push(key);
                keys.len() - 1
            });
            Some((index, x.rem_euclid(width), y.rem_euclid(height)))
        });
        self.edges.insert(tile, (edge, keys));
    }

    /// Whether enough tiles have been added to repay looking for empty ones.
    pub fn has_doubled(&self) -> bool {
        self.index.len() > 2 * self.kept + 64
    }

    /// Frees the tiles that spaceships have left behind.
    pub fn drop_empty_tiles(&mut self, awake: &WakeList) {
        let is_idle = |&tile: &u32| !awake.contains(tile) && self.is_empty(0, tile) && self.is_empty(1, tile);
        for tile in self.tiles().filter(is_idle).collect::<Vec<_>>().into_iter().rev() {
            for (direction, neighbour) in
                std::mem::take(&mut self.links[tile as usize]).into_iter().enumerate()
            {
                self.links[neighbour as usize][8 - direction] = NONE;
            }
            self.index.remove(&self.keys[tile as usize]);
            self.edges.remove(&tile);
            self.free.push(tile);
        }
        self.kept = self.index.len();
    }
}

fn beside((column, row): Key, direction: usize) -> Key {
    (column + direction as i64 % 3 - 1, row + direction as i64 / 3 - 1)
}
