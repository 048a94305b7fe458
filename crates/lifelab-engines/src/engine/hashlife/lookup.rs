//! Finding or making many squares at once, so that their cache misses overlap.

use lifelab_kernel::leaf::{LeafKernel, Workspace};

use super::{
    motion::Motion,
    store::{Cursors, NODE_WORDS, Store, leaf_entry, leaf_id, node_key},
    table::{EMPTY, Id, hash},
};

/// Why a thread stopped short.
#[derive(Clone, Copy, PartialEq)]
pub enum Halt {
    Paused,
    /// A table has no room for another entry.
    Full,
}

/// One thread's way into the store.
pub struct Lookup<'a> {
    pub store: &'a Store,
    pub kernel: &'a LeafKernel,
    pub cursors: Cursors,
    /// For each square that is not empty, its place in the request and its hash.
    wanted: Vec<(usize, u64)>,
    leaves: Vec<u64>,
    middles: Vec<u64>,
    workspace: Workspace,
}

impl<'a> Lookup<'a> {
    pub fn new(store: &'a Store, kernel: &'a LeafKernel, cursors: Cursors) -> Self {
        let (wanted, middles, workspace) = Default::default();
        Self { store, kernel, cursors, wanted, leaves: vec![0; 4 * kernel.words()], middles, workspace }
    }

    /// Makes `nodes` the nodes with these quadrants.
    pub fn join(&mut self, squares: &[[Id; 4]], nodes: &mut Vec<Id>) -> Result<(), Halt> {
        let table = &self.store.nodes;
        let count = self.list_wanted(squares, nodes, |key| {
            let hash = hash(key);
            table.prefetch_slot(hash);
            hash
        });
        let wanted = &self.wanted[..count];
        wanted.iter().for_each(|&(_, hash)| table.prefetch_match(hash, NODE_WORDS));
        for &(index, hash) in wanted {
            nodes[index] =
                table.find(&node_key(squares[index]), hash, &mut self.cursors.nodes).ok_or(Halt::Full)?;
        }
        Ok(())
    }

    /// Makes `leaves` the middles of these squares of four leaves, some generations on. Returns the work done.
    pub fn step(
        &mut self,
        squares: &[[Id; 4]],
        generations: usize,
        odd: bool,
        leaves: &mut Vec<Id>,
    ) -> Result<u64, Halt> {
        let (store, words) = (self.store, self.kernel.words());
        squares.as_flattened().iter().for_each(|&leaf| store.leaves.prefetch_entry(leaf_entry(leaf), words));
        let count = self.list_wanted(squares, leaves, |_| 0);
        self.middles.resize(self.middles.len().max(count * words), 0);
        let wanted = &mut self.wanted[..count];
        for ((index, middle_hash), middle) in wanted.iter_mut().zip(self.middles.chunks_exact_mut(words)) {
            store.read_leaves(squares[*index], &mut self.leaves);
            self.kernel.step(&self.leaves, generations, odd, middle, &mut self.workspace);
            *middle_hash = hash(middle);
            store.leaves.prefetch_slot(*middle_hash);
        }
        wanted.iter().for_each(|&(_, hash)| store.leaves.prefetch_match(hash, words));
        for (&(index, hash), middle) in wanted.iter().zip(self.middles.chunks_exact(words)) {
            leaves[index] =
                leaf_id(store.leaves.find(middle, hash, &mut self.cursors.leaves).ok_or(Halt::Full)?);
        }
        Ok(count as u64 * self.kernel.nanoseconds(generations))
    }

    /// Reads the leaves of a pair of nodes, united, for [`Self::step_loaded`].
    pub fn load(&mut self, [first, second]: [Id; 2]) {
        self.middles.resize(self.middles.len().max(self.leaves.len()), 0);
        let others = &mut self.middles[..self.leaves.len()];
        self.store.read_leaves(self.store.quadrants(first), &mut self.leaves);
        self.store.read_leaves(self.store.quadrants(second), others);
        self.leaves.iter_mut().zip(others).for_each(|(word, other)| *word |= *other);
    }

    /// The middle of the loaded leaves, some generations on. It is not stored.
    pub fn step_loaded(&mut self, generations: usize, odd: bool) -> &[u64] {
        let middle = &mut self.middles[..self.kernel.words()];
        self.kernel.step(&self.leaves, generations, odd, middle, &mut self.workspace);
        middle
    }

    /// The leaf with these words.
    pub fn leaf(&mut self, words: &[u64]) -> Result<Id, Halt> {
        self.store.leaves.find(words, hash(words), &mut self.cursors.leaves).map(leaf_id).ok_or(Halt::Full)
    }

    /// The leaf that has the cells of two others, under a rule that [has streams](LeafKernel::finds_directions).
    pub fn unite(&mut self, pair: [Id; 2]) -> Result<Id, Halt> {
        let [first, second] = pair.map(|leaf| {
            let mut words = [0; 16];
            self.store.read_leaf(leaf, &mut words);
            words
        });
        self.leaf(&std::array::from_fn::<_, 16, _>(|word| first[word] | second[word]))
    }

    /// Notes the motions of some nodes whose quadrants are leaves.
    pub fn find_motions(&mut self, nodes: &[Id]) {
        let (store, words) = (self.store, self.kernel.words());
        let leaves = nodes.iter().flat_map(|&node| store.quadrants(node));
        leaves.for_each(|leaf| store.leaves.prefetch_entry(leaf_entry(leaf), words));
        for &node in nodes {
            store.read_leaves(store.quadrants(node), &mut self.leaves);
            store.set_motion(node, Motion::new(self.kernel.directions(&self.leaves)));
        }
    }

    /// Answers every square with the empty one for now, and lists the others without a branch on each.
    #[inline(always)]
    fn list_wanted(
        &mut self,
        squares: &[[Id; 4]],
        answers: &mut Vec<Id>,
        hash: impl Fn(&[u64]) -> u64,
    ) -> usize {
        answers.clear();
        answers.resize(squares.len(), EMPTY);
        self.wanted.resize(self.wanted.len().max(squares.len()), (0, 0));
        let mut count = 0;
        for (index, &square) in squares.iter().enumerate() {
            let key = node_key(square);
            self.wanted[count] = (index, hash(&key));
            count += usize::from(key[0] | key[1] != 0);
        }
        count
    }
}
