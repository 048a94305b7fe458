//! Counting the objects in a field that repeats.
//!
//! Cells are clustered by their envelope over all phases. No two clusters are then ever within reach of a common
//! cell, so each is what it would be alone, and can be looked up by its shape.

use lifelab_engines::{Cluster, Shapes, Universe};
use lifelab_model::pattern::BLOCK_SIDE;

use crate::{
    objects::Catalogue,
    parts::{Automaton, Work},
};

pub struct Ash {
    /// The numbers of the objects in each shape.
    shapes: Shapes<Option<Vec<usize>>>,
    /// The present cells and the envelope: each column of tiles in turn, a word to a row.
    rows: Vec<[u64; 2]>,
    /// The column and the first row of each square that has cells, or `None` if it lies beyond `rows`.
    squares: Vec<Option<(usize, usize)>>,
    cluster: Cluster,
}

/// The columns of tiles and the rows that there is room for, with the origin in their middle.
const COLUMNS: usize = 50;
const ROWS: usize = 2400;

/// The row of its window that a cluster is followed from, which is seldom far below its top.
const SEED_ROW: usize = 16;

impl Ash {
    /// The longest period of an object.
    pub const LONGEST_PERIOD: i64 = 1024;

    pub fn new() -> Self {
        let (shapes, squares, cluster) = Default::default();
        Self { shapes, rows: vec![[0; 2]; COLUMNS * ROWS], squares, cluster }
    }

    /// Takes a copy of a field, if it [repeats](Universe::cycle) within `longest` generations.
    pub fn copy(&mut self, universe: &mut Universe, longest: i64) -> Option<()> {
        for (column, top) in self.squares.drain(..).flatten() {
            self.rows[column * ROWS + top..][..BLOCK_SIDE].fill([0; 2]);
        }
        let width = universe.tile_size()[0] as i64;
        let period = universe.cycle(longest, |x, y, [present, envelope]| {
            let (column, top) = ((x / width + COLUMNS as i64 / 2) as usize, (y + ROWS as i64 / 2) as usize);
            // A window may reach into the next column, and beyond the square's rows.
            let fits =
                (1..COLUMNS - 1).contains(&column) && (BLOCK_SIDE..ROWS - 2 * BLOCK_SIDE).contains(&top);
            self.squares.push(fits.then_some((column, top)));
            if fits {
                for (row, y) in self.rows[column * ROWS + top..][..BLOCK_SIDE].iter_mut().zip(0..) {
                    *row = [row[0] | present[y], row[1] | envelope[y]];
                }
            }
        });
        period.map(drop)
    }

    /// Adds the numbers of the copy's objects to `found`. `None` if it, or a cluster, is too large.
    pub fn count(
        &mut self,
        width: usize,
        automaton: &Automaton,
        catalogue: &mut Catalogue,
        found: &mut Vec<usize>,
    ) -> Option<()> {
        let gap = automaton.gap();
        let inside = u64::MAX >> (64 - width);
        let margins = !(inside >> gap[0] & inside << gap[0]);
        self.squares.iter().all(Option::is_some).then_some(())?;
        for &(column, top) in self.squares.iter().flatten() {
            for y in top..top + BLOCK_SIDE {
                while let bits @ 1.. = self.rows[column * ROWS + y][1] {
                    // A window as wide as a tile, with the cell in its middle, lies across two columns of tiles.
                    let middle = bits.trailing_zeros() as usize + width / 2;
                    let (first, shift) =
                        if middle < width { (column - 1, middle) } else { (column, middle - width) };
                    let (west, back) = (first * ROWS + y - SEED_ROW, width - 1 - shift);
                    let window = |rows: &[[u64; 2]], plane: usize, row: usize| {
                        (rows[west + row][plane] >> shift | rows[west + ROWS + row][plane] << back << 1)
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
                        self.rows[west + ROWS + row][1] &= !(bits >> back >> 1);
                        cluster.bits[row] &= window(&self.rows, 0, row);
                    }
                    let corner = [(first * width + shift) as i64, (y - SEED_ROW) as i64];
                    let (objects, _) = self.shapes.look_up(&automaton.rule, cluster, corner, |cells| {
                        let orbit = automaton.orbit(
                            &cells,
                            Self::LONGEST_PERIOD as usize,
                            &mut Work::new(u64::MAX),
                        )?;
                        Some(catalogue.contents(automaton, &orbit).to_vec())
                    });
                    found.extend(objects.as_ref()?);
                }
            }
        }
        Some(())
    }
}
