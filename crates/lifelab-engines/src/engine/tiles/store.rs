//! The tiles that exist: their cells, their places and their neighbours.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use hashbrown::HashMap;
use lifelab_kernel::{
    Line, Pages,
    tile::{CENTRE, Changes, Links, TileKernel, TileShape},
};
use lifelab_model::{Space, orbit::Bounds, pattern::BLOCK_SIDE};

use super::{edges::Edges, schedule::Schedule};
use crate::engine::flat::Visitor;

/// A tile's column and row, counted in tiles.
pub type Key = (i64, i64);

/// The tile that stands for all that do not exist. It is always empty.
pub const NONE: u32 = 0;

pub struct Store {
    pub kernel: Box<dyn TileKernel>,
    pub shape: TileShape,
    planes: usize,
    space: Space,
    pub copies: [Pages<Line>; 2],
    keys: Vec<Key>,
    /// A tile that is free is its own neighbour `NONE`.
    pub links: Vec<Links>,
    pub edges: Edges,
    pub index: HashMap<Key, u32>,
    free: Vec<u32>,
    /// How many tiles were left when the empty ones were last dropped.
    kept: usize,
}

impl Store {
    pub fn new(kernel: Box<dyn TileKernel>, planes: usize, space: Space) -> Self {
        let (shape, keys, links) = (kernel.shape(), vec![(0, 0)], vec![[NONE; 9]]);
        let (copies, edges, index, free) = Default::default();
        let mut store =
            Self { kernel, shape, planes, space, copies, keys, links, edges, index, free, kept: 0 };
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
        (self.keys.len() * (3 * 8 * self.shape.words + BOOKKEEPING)) as u64 + self.edges.bytes()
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

    /// The words of one tile after another.
    pub fn all_words(&self, copy: usize) -> &[u64] {
        &cast_slice(&self.copies[copy])[..self.keys.len() * self.shape.words]
    }

    pub fn words(&self, copy: usize, tile: u32) -> &[u64] {
        &cast_slice(&self.copies[copy])[tile as usize * self.shape.words..][..self.shape.words]
    }

    /// Adds to a plane of one copy the 64 cells of each of up to 64 rows from `(left, top)` down.
    pub fn load(&mut self, copy: usize, plane: usize, left: i64, top: i64, cells: &[u64]) {
        let mut cut = [0; BLOCK_SIDE];
        for (tile_y, y, rows) in pieces(top, cells.len(), self.shape.height) {
            for (tile_x, x, columns) in pieces(left, 64, self.shape.width) {
                let cut = &mut cut[..rows.len()];
                for (cut, word) in cut.iter_mut().zip(&cells[rows.clone()]) {
                    *cut = word >> columns.start & u64::MAX >> (64 - columns.len());
                }
                if cut.iter().fold(0, |any, word| any | word) != 0 {
                    let start = self.find_or_add((tile_x, tile_y)) as usize * self.shape.words;
                    let words = &mut cast_slice_mut(&mut self.copies[copy])[start..][..self.shape.words];
                    self.kernel.write(words, plane, x, y, cut);
                }
            }
        }
    }

    /// Sets a cell of one copy, and returns its tile and the change.
    pub fn set(&mut self, copy: usize, x: i64, y: i64, state: u8) -> (u32, Changes) {
        let TileShape { width, height, words, .. } = self.shape;
        let tile = self.find_or_add((x.div_euclid(width as i64), y.div_euclid(height as i64)));
        let (left, top) = self.corner(tile);
        let words = &mut cast_slice_mut(&mut self.copies[copy])[tile as usize * words..][..words];
        (tile, self.kernel.set(words, (x - left) as usize, (y - top) as usize, state))
    }

    /// Shows the cells of one copy of a tile.
    pub fn scan(&self, copy: usize, tile: u32, visit: Visitor<'_>) {
        if self.is_empty(copy, tile) {
            return;
        }
        let ((left, top), words, mut squares) =
            (self.corner(tile), self.words(copy, tile), vec![[0; BLOCK_SIDE]; self.planes]);
        for y in (0..self.shape.height).step_by(BLOCK_SIDE) {
            for x in (0..self.shape.width).step_by(BLOCK_SIDE) {
                for (plane, square) in squares.iter_mut().enumerate() {
                    square[BLOCK_SIDE.min(self.shape.height - y)..].fill(0);
                    self.kernel.read(words, plane, x, y, square);
                }
                if squares.as_flattened().iter().fold(0, |any, row| any | row) != 0 {
                    visit(left + x as i64, top + y as i64, &squares);
                }
            }
        }
    }

    /// The bounds of a tile's cells in state 1, among some of its columns.
    pub fn bounds(&self, copy: usize, tile: u32, columns: Range<usize>) -> Option<Bounds> {
        Some(self.placed(tile, self.kernel.bounds(self.words(copy, tile), columns)?))
    }

    /// Bounds within a tile, as bounds on the grid.
    pub fn placed(&self, tile: u32, bounds: [[usize; 2]; 2]) -> Bounds {
        Bounds(bounds.map(|ends| ends.map(|end| end as i64))).moved(self.corner(tile).into())
    }

    /// Adds to `rows` the 64 cells of the first plane in each row from `(left, top)` down.
    pub fn read(&self, copy: usize, left: i64, top: i64, rows: &mut [u64]) {
        let mut piece = [0; BLOCK_SIDE];
        for (tile_y, y, down) in pieces(top, rows.len(), self.shape.height) {
            for (tile_x, x, across) in pieces(left, 64, self.shape.width) {
                let Some(&tile) = self.index.get(&(tile_x, tile_y)) else { continue };
                self.kernel.read(self.words(copy, tile), 0, x, y, &mut piece[..down.len()]);
                rows[down.clone()].iter_mut().zip(piece).for_each(|(row, bits)| *row |= bits << across.start);
            }
        }
    }

    /// Frees every tile.
    pub fn clear(&mut self) {
        (0..2).for_each(|copy| self.clear_copy(copy));
        self.keys.truncate(1);
        self.links.truncate(1);
        self.index.clear();
        self.edges.clear();
        self.free.clear();
        self.kept = 0;
    }

    pub fn is_empty(&self, copy: usize, tile: u32) -> bool {
        self.words(copy, tile).iter().fold(0, |any, word| any | word) == 0
    }

    pub fn clear_copy(&mut self, copy: usize) {
        cast_slice_mut(&mut self.copies[copy])[..self.keys.len() * self.shape.words].fill(0u64);
    }

    /// The tiles that hold any of these cells, found by looking up each place or by going through all tiles.
    pub fn tiles_within(&self, columns: Range<i64>, rows: Range<i64>) -> Vec<u32> {
        let [columns, rows] = [(columns, self.shape.width as i64), (rows, self.shape.height as i64)]
            .map(|(cells, side)| cells.start.div_euclid(side)..(cells.end - 1).div_euclid(side) + 1);
        if (columns.end - columns.start).saturating_mul(rows.end - rows.start) < self.index.len() as i64 / 4 {
            let keys = rows.flat_map(|row| columns.clone().map(move |column| (column, row)));
            return keys.filter_map(|key| self.index.get(&key).copied()).collect();
        }
        let is_within = |(column, row): &Key| columns.contains(column) && rows.contains(row);
        self.tiles().filter(|&tile| is_within(&self.keys[tile as usize])).collect()
    }

    pub fn find_or_add(&mut self, key: Key) -> u32 {
        self.index.get(&key).copied().unwrap_or_else(|| self.add(key))
    }

    /// Adds the tile in one of the nine directions, unless that is off the grid.
    #[cold]
    pub fn add_beside(&mut self, tile: u32, direction: usize) -> Option<u32> {
        let key = beside(self.keys[tile as usize], direction);
        let within = |tile: i64, side: usize, length: Option<u64>| {
            length.is_none_or(|length| (0..length as i64).contains(&(tile * side as i64)))
        };
        (within(key.0, self.shape.width, self.space.width())
            && within(key.1, self.shape.height, self.space.height()))
        .then(|| self.add(key))
    }

    fn add(&mut self, key: Key) -> u32 {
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
        self.edges.add(tile, self.corner(tile), &*self.kernel, self.space);
        tile
    }

    /// Whether enough tiles have been added to repay looking for empty ones.
    pub fn has_doubled(&self) -> bool {
        self.index.len() > 2 * self.kept + 64
    }

    /// Frees the tiles that spaceships have left behind.
    pub fn drop_empty_tiles(&mut self, awake: &Schedule) {
        let is_idle =
            |&tile: &u32| awake.segments(tile) == 0 && self.is_empty(0, tile) && self.is_empty(1, tile);
        for tile in self.tiles().filter(is_idle).collect::<Vec<_>>().into_iter().rev() {
            let links = std::mem::take(&mut self.links[tile as usize]);
            for (direction, neighbour) in links.into_iter().enumerate() {
                self.links[neighbour as usize][8 - direction] = NONE;
            }
            self.index.remove(&self.keys[tile as usize]);
            self.edges.remove(tile);
            self.free.push(tile);
        }
        self.kept = self.index.len();
    }
}

/// Where tiles of this side cut some cells from `start`: each tile, where in it the piece starts, and its cells.
fn pieces(start: i64, cells: usize, side: usize) -> impl Iterator<Item = (i64, usize, Range<usize>)> {
    let (side, end) = (side as i64, start + cells as i64);
    (start.div_euclid(side)..=(end - 1).div_euclid(side)).map(move |tile| {
        let (from, to) = (start.max(tile * side), end.min((tile + 1) * side));
        (tile, (from - tile * side) as usize, (from - start) as usize..(to - start) as usize)
    })
}

fn beside((column, row): Key, direction: usize) -> Key {
    (column + direction as i64 % 3 - 1, row + direction as i64 / 3 - 1)
}
