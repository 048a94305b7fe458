//! Between a [`Pattern`]'s tree and HashLife's, without expanding either.

use std::cell::RefCell;

use hashbrown::HashMap;
use lifelab_model::{
    Pattern,
    pattern::{BLOCK_SIDE, Block, Node, Plane},
};

use super::{
    HashLife,
    store::{BLOCK_LEVEL, Square},
    table::{EMPTY, Id},
};
use crate::runtime::memory::OutOfMemory;

impl HashLife {
    pub(super) fn import(&mut self, root: &Node, height: u32) -> Result<Square, OutOfMemory> {
        let engine = RefCell::new(self);
        let leaf = &mut |block: &Block| engine.borrow_mut().import_block(block.planes());
        let branch = &mut |_, quadrants: [Option<Result<Id, OutOfMemory>>; 4]| {
            let [nw, ne, sw, se] = quadrants.map(|quadrant| quadrant.unwrap_or(Ok(EMPTY)));
            engine.borrow_mut().store.join([nw?, ne?, sw?, se?])
        };
        Ok(Square { id: root.fold(height, leaf, branch).unwrap_or(Ok(EMPTY))?, level: height + BLOCK_LEVEL })
    }

    pub(super) fn import_block(&mut self, planes: &[Plane]) -> Result<Id, OutOfMemory> {
        self.import_part(planes, (0, 0), BLOCK_SIDE, &mut vec![0; self.kernel.words()])
    }

    fn import_part(
        &mut self,
        planes: &[Plane],
        (x, y): (usize, usize),
        side: usize,
        leaf: &mut [u64],
    ) -> Result<Id, OutOfMemory> {
        if side == self.kernel.side() {
            self.kernel.cut(planes, x, y, leaf);
            return self.store.leaf(leaf);
        }
        let half = side / 2;
        let [nw, ne, sw, se] = [(x, y), (x + half, y), (x, y + half), (x + half, y + half)]
            .map(|corner| self.import_part(planes, corner, half, leaf));
        self.store.join([nw?, ne?, sw?, se?])
    }

    pub fn pattern(&self) -> Pattern {
        let root =
            self.fold(&mut |planes| Block::new(planes).into(), &mut |_, quadrants| Node::join(quadrants));
        Pattern::from_tree(self.corner.clone(), self.root.level - BLOCK_LEVEL, root)
    }

    /// The cells of a node that is as large as a block.
    pub(super) fn block_planes(&self, node: Id, planes: &mut Vec<Plane>) {
        planes.clear();
        planes.resize(self.kernel.planes(), [0; BLOCK_SIDE]);
        self.export_part(node, (0, 0), BLOCK_SIDE, planes, &mut vec![0; self.kernel.words()]);
    }

    fn export_part(
        &self,
        id: Id,
        (x, y): (usize, usize),
        side: usize,
        planes: &mut [Plane],
        leaf: &mut [u64],
    ) {
        if id != EMPTY && side == self.kernel.side() {
            self.store.read_leaf(id, leaf);
            self.kernel.paste(leaf, planes, x, y);
        } else if id != EMPTY {
            for (index, part) in self.store.quadrants(id).into_iter().enumerate() {
                self.export_part(
                    part,
                    (x + index % 2 * side / 2, y + index / 2 * side / 2),
                    side / 2,
                    planes,
                    leaf,
                );
            }
        }
    }

    /// Computes a value from the blocks up, once for each distinct node. An empty square's is the default.
    ///
    /// `branch` is given the level of the quadrants, and their values.
    pub(super) fn fold<T: Clone + Default>(
        &self,
        block: &mut dyn FnMut(&[Plane]) -> T,
        branch: &mut dyn FnMut(u32, [T; 4]) -> T,
    ) -> T {
        Fold { engine: self, block, branch, known: HashMap::new(), planes: Vec::new() }.of(self.root)
    }
}

struct Fold<'a, T> {
    engine: &'a HashLife,
    block: &'a mut dyn FnMut(&[Plane]) -> T,
    branch: &'a mut dyn FnMut(u32, [T; 4]) -> T,
    known: HashMap<Id, T>,
    planes: Vec<Plane>,
}

impl<T: Clone + Default> Fold<'_, T> {
    fn of(&mut self, Square { id, level }: Square) -> T {
        if id == EMPTY {
            return T::default();
        }
        if let Some(value) = self.known.get(&id) {
            return value.clone();
        }
        let value = if level == BLOCK_LEVEL {
            self.engine.block_planes(id, &mut self.planes);
            (self.block)(&self.planes)
        } else {
            let values = self.engine.store.quadrants(id).map(|id| self.of(Square { id, level: level - 1 }));
            (self.branch)(level - 1, values)
        };
        self.known.insert(id, value.clone());
        value
    }
}
