//! Reading HashLife's tree: its population, bounds and fingerprint.

use hashbrown::HashMap;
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

/// A number for each node that has been looked at. It is kept, so that the next look costs only the nodes that are new.
pub type Known = HashMap<Id, u64>;

impl HashLife {
    /// As [`Self::fold`], from what is `known`. That is emptied if it has outgrown its share of the memory.
    fn fold_known(
        &self,
        known: &mut Known,
        block: &mut dyn FnMut(&[Plane]) -> u64,
        branch: &mut dyn FnMut(u32, [u64; 4]) -> u64,
    ) -> u64 {
        let value = self.fold_remembering(self.root, block, branch, known);
        if known.allocation_size() as u64 > self.store.bytes().min(self.store.allowance / 16) {
            *known = Known::new();
        }
        value
    }

    pub fn population(&mut self) -> BigUint {
        let (isa, mut known) = (Isa::best(), std::mem::take(&mut self.populations));
        let count = |planes: &[Plane]| u64::from(count_cells(isa, &occupied(planes)));
        let add = &mut |_, counts: [u64; 4]| counts.into_iter().fold(0, u64::saturating_add);
        let population = self.fold_known(&mut known, &mut { count }, add);
        self.populations = known;
        match population {
            u64::MAX => {
                self.fold(&mut |planes| count(planes).into(), &mut |_, counts| counts.into_iter().sum())
            }
            _ => population.into(),
        }
    }

    pub fn bounding_box(&self) -> Option<Rect> {
        self.measure(self.root.id, self.root.level - BLOCK_LEVEL, &self.corner)
    }

    /// The same as the tile engine's for the same cells.
    pub fn fingerprint(&mut self) -> u64 {
        let Some(bounds) = self.bounding_box() else { return 0 };
        // The weights of moving across and down by the side of a square of each level.
        let doubled = |side: &[u64; 2]| Some(side.map(|weight| polynomial::times(weight, weight)));
        let sides =
            std::iter::successors(Some([polynomial::weight(1, 0), polynomial::weight(0, 1)]), doubled);
        let sides: Vec<[u64; 2]> = sides.take(self.root.level as usize).collect();
        let mut known = std::mem::take(&mut self.sums);
        let sum = self.fold_known(&mut known, &mut polynomial::of_square, &mut |level, [nw, ne, sw, se]| {
            let [across, down] = sides[level as usize];
            let [north, south] = [(nw, ne), (sw, se)]
                .map(|(west, east)| polynomial::plus(west, polynomial::times(east, across)));
            polynomial::plus(north, polynomial::times(south, down))
        });
        self.sums = known;
        let [left, top] = [&bounds.corner.x - &self.corner.x, &bounds.corner.y - &self.corner.y]
            .map(|offset| polynomial::exponent(&offset));
        polynomial::fingerprint(sum, left, top, self.store.setup.rule.lattice())
    }
}
