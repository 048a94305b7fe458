//! The segments that the next round steps.

use lifelab_kernel::tile::{Segments, Visit};

#[derive(Default)]
pub struct Schedule {
    /// For each tile.
    segments: Vec<Segments>,
    /// The tiles that have any, with a spare place so that adding one needs no branch.
    tiles: Vec<u32>,
    count: usize,
}

impl Schedule {
    #[inline(always)]
    pub fn wake(&mut self, tile: u32, segments: Segments) {
        if tile as usize >= self.segments.len() {
            self.grow(2 * tile as usize + 16);
        }
        let awake = &mut self.segments[tile as usize];
        self.tiles[self.count] = tile;
        self.count += usize::from((*awake == 0) & (segments != 0));
        *awake |= segments;
    }

    #[cold]
    fn grow(&mut self, tiles: usize) {
        self.segments.resize(tiles, 0);
        self.tiles.resize(tiles + 1, 0);
    }

    pub fn segments(&self, tile: u32) -> Segments {
        self.segments.get(tile as usize).copied().unwrap_or(0)
    }

    pub fn tiles(&self) -> &[u32] {
        &self.tiles[..self.count]
    }

    /// Puts the tiles in ascending order.
    pub fn sort(&mut self) {
        if self.count < self.segments.len() / 16 {
            return self.tiles[..self.count].sort_unstable();
        }
        let mut count = 0;
        for (tile, &segments) in (0..).zip(&self.segments) {
            self.tiles[count] = tile;
            count += usize::from(segments != 0);
        }
    }

    /// Empties the schedule into `visits`, which it replaces.
    #[inline]
    pub fn drain_into(&mut self, visits: &mut Vec<Visit>) {
        let tiles = &self.tiles[..std::mem::take(&mut self.count)];
        visits.clear();
        visits.extend(
            tiles
                .iter()
                .map(|&tile| Visit { tile, segments: std::mem::take(&mut self.segments[tile as usize]) }),
        );
    }
}
