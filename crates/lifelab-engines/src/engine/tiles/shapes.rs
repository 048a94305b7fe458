//! Lifting small groups of cells out of rows of bits, and knowing them again by table.

use std::ops::Range;

use hashbrown::HashMap;
use lifelab_model::{
    Rule,
    orbit::Cell,
    pattern::{Plane, set_bits},
};

/// Cells that lie near each other, in a window of 64×64.
pub struct Cluster {
    /// Only `rows` of it mean anything.
    pub bits: Plane,
    /// The first row that has a cell, to the last.
    pub rows: Range<usize>,
}

impl Default for Cluster {
    fn default() -> Self {
        Self { bits: [0; 64], rows: 0..0 }
    }
}

impl Cluster {
    /// Becomes the cells of the window that are reached from one of them by steps of at most `gap`.
    #[inline(always)]
    pub fn flood(&mut self, window: impl Fn(usize) -> u64, (column, row): (u32, usize), gap: [i64; 2]) {
        let (bits, down) = (&mut self.bits, gap[1] as usize);
        let (mut top, mut end) = (row, row + 1);
        bits[row] = 1 << column;
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            let mut row = top.saturating_sub(down);
            while row < (end + down).min(64) {
                let near = bits[row.saturating_sub(down).max(top)..(row + down + 1).min(end)]
                    .iter()
                    .fold(0, |any, bits| any | bits);
                let reached = (0..gap[0]).fold(near, |near, _| near | near << 1 | near >> 1) & window(row);
                if reached != if (top..end).contains(&row) { bits[row] } else { 0 } {
                    bits[row.min(top)..top].fill(0);
                    bits[end..row.max(end)].fill(0);
                    (bits[row], top, end, has_grown) = (reached, top.min(row), end.max(row + 1), true);
                }
                row += 1;
            }
        }
        self.rows = top..end;
    }

    /// The columns that it has cells in.
    #[inline]
    pub fn shadow(&self) -> u64 {
        self.bits[self.rows.clone()].iter().fold(0, |any, bits| any | bits)
    }
}

/// Something known about each shape that has been met.
pub struct Shapes<T> {
    /// By the rows of the shape, moved left as far as triangles allow.
    numbers: HashMap<Box<[u64]>, usize>,
    known: Vec<T>,
}

impl<T> Default for Shapes<T> {
    fn default() -> Self {
        Self { numbers: HashMap::new(), known: Vec::new() }
    }
}

impl<T> Shapes<T> {
    /// Rules with wild sparks have no end of shapes, so the table starts again at this many.
    const MOST: usize = 1 << 18;

    /// What is known of a cluster whose window lies at `corner`, and how far it is from where that was learnt.
    /// The cluster must leave one column of the window empty, and is used up.
    pub fn look_up(
        &mut self,
        rule: &Rule,
        cluster: &mut Cluster,
        corner: [i64; 2],
        learn: impl FnOnce(Vec<Cell>) -> T,
    ) -> (&T, [i64; 2]) {
        let left = cluster.shadow().trailing_zeros() % 64;
        let [x, y] = [corner[0] + i64::from(left), corner[1] + cluster.rows.start as i64];
        let is_odd = !rule.allows_shift(x, y);
        let rows = &mut cluster.bits[cluster.rows.clone()];
        rows.iter_mut().for_each(|bits| *bits = *bits >> left << u32::from(is_odd));
        let number = self.numbers.get(&*rows).copied().unwrap_or_else(|| {
            if self.known.len() == Self::MOST {
                *self = Self::default();
            }
            let cells = (0..)
                .zip(&*rows)
                .flat_map(|(y, &bits)| set_bits(bits).map(move |x| Cell { x: x as i64, y, state: 1 }));
            self.known.push(learn(cells.collect()));
            self.numbers.insert((&*rows).into(), self.known.len() - 1);
            self.known.len() - 1
        });
        (&self.known[number], [x - i64::from(is_odd), y])
    }
}
