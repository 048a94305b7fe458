//! Between a [`Pattern`]'s tree and HashLife's, without expanding either.

use std::cell::RefCell;

use hashbrown::HashMap;
use lifelab_kernel::leaf::LeafKernel;
use lifelab_model::{
    Pattern,
    pattern::{BLOCK_SIDE, Block, Node, Plane},
};

use super::{
    HashLife,
    store::{BLOCK_LEVEL, Square, Store},
    table::{EMPTY, Id},
};
use crate::runtime::memory::OutOfMemory;

/// A square within a block.
#[derive(Clone, Copy)]
struct Part {
    x: usize,
    y: usize,
    side: usize,
}

impl Part {
    const BLOCK: Self = Self { x: 0, y: 0, side: BLOCK_SIDE };

    fn quadrants(self) -> [Self; 4] {
        let side = self.side / 2;
        [0, 1, 2, 3].map(|index| Self { x: self.x + index % 2 * side, y: self.y + index / 2 * side, side })
    }
}

impl Store {
    /// The cells of a node that is as large as a block.
    pub(super) fn block_planes(&self, kernel: &LeafKernel, node: Id) -> Vec<Plane> {
        let mut planes = vec![[0; BLOCK_SIDE]; kernel.planes()];
        self.export_part(kernel, node, Part::BLOCK, &mut planes, &mut vec![0; kernel.words()]);
        planes
    }

    fn export_part(&self, kernel: &LeafKernel, id: Id, part: Part, planes: &mut [Plane], leaf: &mut [u64]) {
        if id != EMPTY && part.side == kernel.side() {
            self.read_leaf(id, leaf);
            kernel.paste(leaf, planes, part.x, part.y);
        } else if id != EMPTY {
            for (id, part) in self.quadrants(id).into_iter().zip(part.quadrants()) {
                self.export_part(kernel, id, part, planes, leaf);
            }
        }
    }
}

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
        self.import_part(planes, Part::BLOCK, &mut vec![0; self.kernel.words()])
    }

    fn import_part(&mut self, planes: &[Plane], part: Part, leaf: &mut [u64]) -> Result<Id, OutOfMemory> {
        if part.side == self.kernel.side() {
            self.kernel.cut(planes, part.x, part.y, leaf);
            return self.store.leaf(leaf);
        }
        let [nw, ne, sw, se] = part.quadrants().map(|part| self.import_part(planes, part, leaf));
        self.store.join([nw?, ne?, sw?, se?])
    }

    pub fn pattern(&self) -> Pattern {
        let root =
            self.fold(&mut |planes| Block::new(planes).into(), &mut |_, quadrants| Node::join(quadrants));
        Pattern::from_tree(self.corner.clone(), self.root.level - BLOCK_LEVEL, root)
    }

    /// Computes a value from the blocks up, once for each distinct node. An empty square's is the default.
    ///
    /// `branch` is given the level of the quadrants, and their values.
    pub(super) fn fold<T: Clone + Default>(
        &self,
        block: &mut dyn FnMut(&[Plane]) -> T,
        branch: &mut dyn FnMut(u32, [T; 4]) -> T,
    ) -> T {
        self.fold_remembering(self.root, block, branch, &mut HashMap::new())
    }

    pub(super) fn fold_remembering<T: Clone + Default>(
        &self,
        Square { id, level }: Square,
        block: &mut dyn FnMut(&[Plane]) -> T,
        branch: &mut dyn FnMut(u32, [T; 4]) -> T,
        known: &mut HashMap<Id, T>,
    ) -> T {
        if let Some(value) = if id == EMPTY { Some(T::default()) } else { known.get(&id).cloned() } {
            return value;
        }
        let value = if level == BLOCK_LEVEL {
            block(&self.store.block_planes(&self.kernel, id))
        } else {
            let quadrants = self.store.quadrants(id).map(|id| Square { id, level: level - 1 });
            let values = quadrants.map(|square| self.fold_remembering(square, block, branch, known));
            branch(level - 1, values)
        };
        known.insert(id, value.clone());
        value
    }
}
