//! Reading HashLife's tree: its population, bounds and fingerprint.

use lifelab_kernel::Isa;
use lifelab_model::{
    Rect,
    pattern::{Outline, Plane, count_cells, occupied},
};
use num_bigint::BigUint;

use super::{
    HashLife,
    store::BLOCK_LEVEL,
    table::{EMPTY, Id},
};
use crate::engine::polynomial;

impl Outline for HashLife {
    type Node<'a> = Id;

    fn quadrants(&self, node: Id) -> [Option<Id>; 4] {
        self.store.quadrants(node).map(|id| (id != EMPTY).then_some(id))
    }

    fn identity(&self, node: Id) -> usize {
        node as usize
    }

    fn with_planes<T>(&self, node: Id, read: impl FnOnce(&[Plane]) -> T) -> T {
        read(&self.store.block_planes(&self.kernel, node))
    }
}

/// What is kept of a node from one look at the world to the next, so that each costs only the nodes that are new.
#[derive(Clone, Copy, Default)]
pub struct Summary {
    /// It saturates.
    population: u64,
    /// The [`polynomial`] sum from the node's corner.
    sum: u64,
}

impl HashLife {
    fn summary(&mut self) -> Summary {
        const BYTES: u64 = 2 * size_of::<(Id, Summary)>() as u64;
        // The weights of moving across and down by the side of a square of each level.
        let doubled = |side: &[u64; 2]| Some(side.map(|weight| polynomial::times(weight, weight)));
        let sides =
            std::iter::successors(Some([polynomial::weight(1, 0), polynomial::weight(0, 1)]), doubled);
        let (sides, isa) = (Vec::from_iter(sides.take(self.root.level as usize)), Isa::best());
        let block = &mut |planes: &[Plane]| Summary {
            population: count_cells(isa, &occupied(planes)).into(),
            sum: polynomial::of_square(planes),
        };
        let branch = &mut |level: u32, parts @ [nw, ne, sw, se]: [Summary; 4]| {
            let [across, down] = sides[level as usize];
            let [north, south] = [(nw, ne), (sw, se)]
                .map(|(west, east)| polynomial::plus(west.sum, polynomial::times(east.sum, across)));
            Summary {
                population: parts.iter().fold(0, |all, part| part.population.saturating_add(all)),
                sum: polynomial::plus(north, polynomial::times(south, down)),
            }
        };
        let mut known = std::mem::take(&mut self.summaries);
        let summary = self.fold_remembering(self.root, block, branch, &mut known);
        if known.len() as u64 * BYTES <= self.store.bytes().min(self.store.allowance / 4) / 2 {
            self.summaries = known;
        }
        summary
    }

    pub fn population(&mut self) -> BigUint {
        match self.summary().population {
            u64::MAX => {
                let count = &mut |planes: &[Plane]| count_cells(Isa::best(), &occupied(planes)).into();
                self.fold(count, &mut |_, counts: [BigUint; 4]| counts.into_iter().sum())
            }
            population => population.into(),
        }
    }

    pub fn bounding_box(&self) -> Option<Rect> {
        self.measure(self.root.id, self.root.level - BLOCK_LEVEL, &self.corner)
    }

    /// The same as the tile engine's for the same cells.
    pub fn fingerprint(&mut self) -> u64 {
        let Some(bounds) = self.bounding_box() else { return 0 };
        let [left, top] = [&bounds.corner.x - &self.corner.x, &bounds.corner.y - &self.corner.y]
            .map(|offset| polynomial::exponent(&offset));
        polynomial::fingerprint(self.summary().sum, left, top, self.store.setup.rule.lattice())
    }
}
