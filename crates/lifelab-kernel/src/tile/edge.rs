//! What a tile at the edge of a finite grid sees beyond it.

use std::ops::Range;

use super::{ALL, EdgeSource, Locate, Segments, TileShape};
use crate::moves::{Move, MoveList, Place, Turn};

/// The moves that complete the window of one tile.
pub struct Edge {
    /// The segments whose windows do not lie on the grid. The others can be stepped like those of any tile.
    pub crossing: Segments,
    /// Each with the index of the tile that it reads.
    moves: Vec<(usize, Move)>,
    /// They clear the cells beyond a dead edge, which must be done after every generation.
    pub(super) clears: Vec<Move>,
    tile_words: usize,
    /// The part of the window that lies on the grid.
    pub(super) columns: Range<i64>,
    pub(super) rows: Range<i64>,
}

impl Edge {
    /// A kernel may step a tile in several overlapping `windows`, each of which has a place for some cells.
    pub(super) fn new(
        shape: TileShape,
        cell_bits: u32,
        windows: &[Locate<'_, Option<Place>>],
        in_tile: Locate<'_>,
        columns: Range<i64>,
        rows: Range<i64>,
        source: EdgeSource<'_>,
    ) -> Self {
        let margin = shape.margin as i64;
        let near = |on_grid: &Range<i64>, side: usize| {
            (on_grid.start - margin).max(-margin)..(on_grid.end + margin).min(side as i64 + margin)
        };
        let mut moves = MoveList::new(cell_bits);
        // Rows that share a word come one after the other, so that their moves merge.
        let mut order = Vec::from_iter(
            windows.iter().flat_map(|window| near(&rows, shape.height).map(move |y| (window, y))),
        );
        order.sort_by_cached_key(|&(window, y)| {
            near(&columns, shape.width).find_map(|x| window(x, y)).map(|place| place.word)
        });
        for (window, y) in order {
            let Range { start, end } = near(&columns, shape.width);
            let on_grid = if rows.contains(&y) { columns.clone() } else { end..end };
            for x in (start..on_grid.start).chain(on_grid.end..end) {
                let Some(to) = window(x, y) else { continue };
                let from = source(x, y).map(|(index, x, y)| {
                    let Place { word, bit } = in_tile(x, y);
                    Place { word: index * shape.words + word, bit }
                });
                moves.add(to, from);
            }
        }
        let (clears, moves): (_, Vec<_>) =
            moves.moves.into_iter().partition(|step| step.turn == Turn::Cleared);
        let split = |step: Move| (step.from / shape.words, Move { from: step.from % shape.words, ..step });
        let moves = moves.into_iter().map(split).collect();
        Self { crossing: ALL, moves, clears, tile_words: shape.words, columns, rows }
    }

    /// The memory that it holds. A wide margin makes that several times a tile's.
    pub fn bytes(&self) -> u64 {
        (size_of_val(&self.moves[..]) + size_of_val(&self.clears[..])) as u64
    }

    /// Copies in the cells beyond the edge. `offset` picks a plane of the tiles.
    pub(super) fn complete(&self, window: &mut [u64], tiles: &[u64], sources: &[u32], offset: usize) {
        for (tile, step) in &self.moves {
            let from = sources[*tile] as usize * self.tile_words + step.from;
            window[step.to] = step.apply(window[step.to], tiles[from + offset]);
        }
    }
}
