//! The [polynomial](crate::engine::polynomial) hash of all the tiles. Each one's share is kept until it changes.

use lifelab_model::pattern::{Plane, occupied};

use super::{Field, Tiles};
use crate::engine::polynomial;

/// The sum over some cells, and their least column and row.
#[derive(Clone, Copy)]
struct Summary {
    sum: u64,
    left: i64,
    top: i64,
}

impl Summary {
    const EMPTY: Self = Self { sum: 0, left: i64::MAX, top: i64::MAX };

    fn add(self, other: Self) -> Self {
        let sum = polynomial::plus(self.sum, other.sum);
        Self { sum, left: self.left.min(other.left), top: self.top.min(other.top) }
    }

    fn of_square(x: i64, y: i64, planes: &[Plane]) -> Self {
        let rows = occupied(planes);
        let Some(first) = rows.iter().position(|&row| row != 0) else { return Self::EMPTY };
        let columns = rows.iter().fold(0, |any, row| any | row);
        let sum = polynomial::times(polynomial::of_square(planes), polynomial::weight(x, y));
        Self { sum, left: x + i64::from(columns.trailing_zeros()), top: y + first as i64 }
    }
}

#[derive(Default)]
pub struct Summaries {
    /// For each tile, those of its two copies that are up to date.
    known: Vec<[Option<Summary>; 2]>,
    /// For each tile, whether it has changed since `known` was filled. This is all that a round touches.
    stale: Vec<bool>,
}

impl Summaries {
    #[inline]
    pub fn forget(&mut self, tile: u32) {
        if let Some(stale) = self.stale.get_mut(tile as usize) {
            *stale = true;
        }
    }

    pub fn forget_all(&mut self) {
        self.stale.fill(true);
    }
}

impl Tiles {
    pub(super) fn hash(&mut self) -> u64 {
        let Self { setup, universe, isolated, .. } = self;
        let of_cell = |(left, top): (i64, i64)| Summary { sum: polynomial::weight(left, top), left, top };
        let flying = universe.flights().iter().flat_map(|flight| flight.orbit.cells(universe.time()));
        let outside_tiles = isolated.cells.iter().copied().chain(flying.map(|cell| (cell.x, cell.y)));
        let mut total = outside_tiles.map(of_cell).fold(Summary::EMPTY, Summary::add);
        let Field { store, summaries: Summaries { known, stale }, current, .. } = &mut universe.field;
        known.resize(store.slots(), [None; 2]);
        stale.resize(store.slots(), false);
        for tile in store.tiles() {
            let known = &mut known[tile as usize];
            if std::mem::take(&mut stale[tile as usize]) {
                *known = [None; 2];
            }
            total = total.add(*known[*current].get_or_insert_with(|| {
                let mut sum = Summary::EMPTY;
                store.scan(*current, tile, &mut |x, y, planes| {
                    sum = sum.add(Summary::of_square(x, y, planes))
                });
                sum
            }));
        }
        if total.left == i64::MAX {
            return 0;
        }
        let left = if setup.space.width().is_none() { total.left } else { 0 };
        let top = if setup.space.height().is_none() { total.top } else { 0 };
        polynomial::fingerprint(total.sum, left, top, setup.rule.lattice())
    }
}
