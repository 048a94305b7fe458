//! Counting the objects in a field that has gone to sleep.
//!
//! Cells are clustered by their envelope over all phases. No two clusters are then ever within reach of a common
//! cell, so each is what it would be alone, and can be looked up by its shape.

use super::{
    field::{Field, SIDE},
    shapes::{Cluster, Shapes},
};
use crate::{
    objects::Catalogue,
    parts::{Automaton, Orbit, Work},
};

pub struct Ash {
    /// The numbers of the objects in each shape.
    shapes: Shapes<Option<Vec<usize>>>,
    /// The present cells and the envelope: each column of tiles in turn, a word to a row.
    rows: Vec<[u64; 2]>,
    tiles: Vec<u32>,
    cluster: Cluster,
}

/// The row of its window that a cluster is followed from, which is seldom far below its top.
const SEED_ROW: usize = 16;

impl Ash {
    pub fn new() -> Self {
        Self {
            shapes: Shapes::new(),
            rows: vec![[0; 2]; (SIDE + 1) * SIDE * 64],
            tiles: Vec::new(),
            cluster: Cluster::new(),
        }
    }

    /// Adds the numbers of the objects to `found`. `None` if a cluster is too large for a window.
    pub fn count(
        &mut self,
        field: &mut Field,
        automaton: &Automaton,
        catalogue: &mut Catalogue,
        found: &mut Vec<usize>,
    ) -> Option<()> {
        let (width, height, gap) = (field.shape.width, field.shape.height, automaton.gap());
        let (stride, longest_period) = (SIDE * height, 2 * field.shape.generations);
        let start = |tile: u32| tile as usize % SIDE * stride + tile as usize / SIDE * height;
        self.tiles.drain(..).for_each(|tile| self.rows[start(tile)..][..height].fill([0; 2]));
        field.show_phases(|tile, rows, is_present| {
            if !self.tiles.contains(&tile) {
                self.tiles.push(tile);
            }
            for ([present, envelope], &bits) in self.rows[start(tile)..][..height].iter_mut().zip(rows) {
                (*present, *envelope) = (if is_present { bits } else { *present }, *envelope | bits);
            }
        });
        let inside = u64::MAX >> (64 - width);
        let margins = !(inside >> gap[0] & inside << gap[0]);
        for &tile in &self.tiles {
            for y in tile as usize / SIDE * height..(tile as usize / SIDE + 1) * height {
                let column = tile as usize % SIDE;
                while let bits @ 1.. = self.rows[column * stride + y][1] {
                    // A window as wide as a tile, with the cell in its middle, lies across two columns of tiles.
                    let middle = bits.trailing_zeros() as usize + width / 2;
                    let (first, shift) =
                        if middle < width { (column - 1, middle) } else { (column, middle - width) };
                    let (west, back) = (first * stride + y - SEED_ROW, width - 1 - shift);
                    let window = |rows: &[[u64; 2]], plane: usize, row: usize| {
                        (rows[west + row][plane] >> shift | rows[west + stride + row][plane] << back << 1)
                            & inside
                    };
                    let cluster = &mut self.cluster;
                    cluster.flood(|row| window(&self.rows, 1, row), (width as u32 / 2, SEED_ROW), gap);
                    let is_within =
                        cluster.rows.start as i64 >= gap[1] && cluster.rows.end as i64 + gap[1] <= 64;
                    (is_within && cluster.shadow() & margins == 0).then_some(())?;
                    for row in cluster.rows.clone() {
                        let bits = cluster.bits[row];
                        self.rows[west + row][1] &= !(bits << shift);
                        self.rows[west + stride + row][1] &= !(bits >> back >> 1);
                        cluster.bits[row] &= window(&self.rows, 0, row);
                    }
                    let corner = [(first * width + shift) as i64, (y - SEED_ROW) as i64];
                    let (objects, _) = self.shapes.look_up(automaton, cluster, corner, |cells| {
                        let orbit =
                            Orbit::within(automaton, &cells, longest_period, &mut Work::new(u64::MAX))?;
                        Some(catalogue.contents(automaton, &orbit).to_vec())
                    });
                    found.extend(objects.as_ref()?);
                }
            }
        }
        Some(())
    }
}
