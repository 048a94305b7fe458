//! The tiles whose windows cross the edge of a finite grid.

use hashbrown::HashMap;
use lifelab_kernel::tile::{Changes, Edge, Round, Segments, Target, TileKernel, Visit};
use lifelab_model::Space;

use super::store::{Key, NONE};

#[derive(Default)]
pub struct Edges {
    /// For each such tile: how to complete its window, and from which tiles.
    known: HashMap<u32, (Edge, Vec<Key>)>,
    /// For every tile up to the last of those, the segments whose windows cross the edge.
    crossing: Vec<Segments>,
    bytes: u64,
}

impl Edges {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn clear(&mut self) {
        self.known.clear();
        self.crossing.clear();
        self.bytes = 0;
    }

    /// Notes a new tile with this top-left cell, if it is near an edge.
    pub fn add(&mut self, tile: u32, (left, top): (i64, i64), kernel: &dyn TileKernel, space: Space) {
        let shape = kernel.shape();
        let [width, height, margin] = [shape.width, shape.height, shape.margin].map(|cells| cells as i64);
        let on_grid = |start: i64, side: i64, length: Option<u64>| match length {
            Some(length) => (-margin).max(-start)..(side + margin).min(length as i64 - start),
            None => -margin..side + margin,
        };
        let (columns, rows) = (on_grid(left, width, space.width()), on_grid(top, height, space.height()));
        if (&columns, &rows) == (&(-margin..width + margin), &(-margin..height + margin)) {
            return;
        }
        let mut keys: Vec<Key> = Vec::new();
        let edge = kernel.edge(columns, rows, &mut |x, y| {
            let (x, y) = space.source(left + x, top + y)?;
            let key = (x.div_euclid(width), y.div_euclid(height));
            let index = keys.iter().position(|&known| known == key).unwrap_or_else(|| {
                keys.push(key);
                keys.len() - 1
            });
            Some((index, x.rem_euclid(width), y.rem_euclid(height)))
        });
        self.crossing.resize(self.crossing.len().max(tile as usize + 1), 0);
        self.crossing[tile as usize] = edge.crossing;
        self.bytes += edge.bytes();
        self.known.insert(tile, (edge, keys));
    }

    pub fn remove(&mut self, tile: u32) {
        if let Some((edge, _)) = self.known.remove(&tile) {
            self.bytes -= edge.bytes();
            self.crossing[tile as usize] = 0;
        }
    }

    /// Whether the window of any of some segments crosses the edge.
    #[inline(always)]
    pub fn is_crossed(&self, Visit { tile, segments }: Visit) -> bool {
        self.crossing.get(tile as usize).is_some_and(|crossing| crossing & segments != 0)
    }

    /// The tiles that the grid's edges join to one that is crossed.
    pub fn keys_across(&self, tile: u32) -> &[Key] {
        &self.known[&tile].1
    }

    /// As [`TileKernel::visit`], but a visit that crosses the edge sees what lies beyond it. `index` numbers the tiles.
    #[inline(always)]
    pub fn visit(
        &self,
        (kernel, index): (&dyn TileKernel, &HashMap<Key, u32>),
        round: &Round<'_>,
        mut visits: &[Visit],
        mut target: Target<'_>,
        mut changes: &mut [Changes],
    ) {
        while !self.crossing.is_empty()
            && let Some(count) = visits.iter().position(|&visit| self.is_crossed(visit))
        {
            kernel.visit(round, &visits[..count], Target { words: target.words, ..target }, changes);
            let tile = visits[count].tile;
            let (edge, keys) = &self.known[&tile];
            let sources = Vec::from_iter(keys.iter().map(|key| index.get(key).copied().unwrap_or(NONE)));
            let words = target.tile(tile, kernel.shape().words);
            changes[count] = kernel.visit_edge(round, tile, (edge, &sources), words);
            (visits, changes) = (&visits[count + 1..], &mut changes[count + 1..]);
        }
        kernel.visit(round, visits, target, changes);
    }
}
