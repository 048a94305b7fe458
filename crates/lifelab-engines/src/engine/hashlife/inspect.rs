//! Reading HashLife's tree: its population, bounds and fingerprint.

use std::iter::Sum;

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

impl HashLife {
    pub fn population(&self) -> BigUint {
        // A `BigUint` allocates for each node.
        if self.root.level < 64 { self.count::<u128>().into() } else { self.count() }
    }

    fn count<T: From<u32> + Sum + Clone + Default>(&self) -> T {
        let isa = Isa::best();
        let count = &mut |planes: &[Plane]| count_cells(isa, &occupied(planes)).into();
        self.fold(count, &mut |_, counts: [T; 4]| counts.into_iter().sum())
    }

    pub fn bounding_box(&self) -> Option<Rect> {
        self.measure(self.root.id, self.root.level - BLOCK_LEVEL, &self.corner)
    }

    /// The same as the tile engine's for the same cells.
    pub fn fingerprint(&self) -> u64 {
        let Some(bounds) = self.bounding_box() else { return 0 };
        // The weights of moving across and down by the side of a square of each level.
        let doubled = |side: &[u64; 2]| Some(side.map(|weight| polynomial::times(weight, weight)));
        let sides =
            std::iter::successors(Some([polynomial::weight(1, 0), polynomial::weight(0, 1)]), doubled);
        let sides: Vec<[u64; 2]> = sides.take(self.root.level as usize).collect();
        let sum = self.fold(&mut polynomial::of_square, &mut |level, [nw, ne, sw, se]| {
            let [across, down] = sides[level as usize];
            let [north, south] = [(nw, ne), (sw, se)]
                .map(|(west, east)| polynomial::plus(west, polynomial::times(east, across)));
            polynomial::plus(north, polynomial::times(south, down))
        });
        let [left, top] = [&bounds.corner.x - &self.corner.x, &bounds.corner.y - &self.corner.y]
            .map(|offset| polynomial::exponent(&offset));
        polynomial::fingerprint(sum, left, top, self.store.setup.rule.lattice())
    }
}
