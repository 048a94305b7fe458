//! Every square that HashLife knows, each stored once, within a cap on memory.

use std::sync::Arc;
use std::sync::atomic::{
    AtomicU64,
    Ordering::{Acquire, Relaxed},
};

use lifelab_model::pattern::BLOCK_SIDE;

use lifelab_model::Budget;

use super::table::{CLAIM, Cursor, EMPTY, Id, MOST_ENTRIES, REBUILD_NANOSECONDS, Table, hash};
use crate::{
    engine::Setup,
    runtime::memory::{self, OutOfMemory, Quota},
};

/// A square of level k is 2^k cells across. A node of this level is as large as a pattern's block.
pub const BLOCK_LEVEL: u32 = BLOCK_SIDE.ilog2();

/// A node's key is its quadrants: NW, NE, SW, SE.
pub const NODE_WORDS: usize = 2;

/// Marks the number of a leaf, so that four leaves never make the same key as four nodes.
const LEAF: Id = 1 << 31;

#[inline(always)]
pub fn leaf_id(entry: Id) -> Id {
    if entry == EMPTY { EMPTY } else { entry | LEAF }
}

#[inline(always)]
pub fn leaf_entry(leaf: Id) -> Id {
    leaf & !LEAF
}

pub fn is_leaf(id: Id) -> bool {
    id & LEAF != 0
}

/// A square, by its number and level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square {
    pub id: Id,
    pub level: u32,
}

#[derive(Clone, Default)]
pub struct Cursors {
    pub nodes: Cursor,
    pub leaves: Cursor,
}

pub struct Store {
    /// The extra word is the node's memo: its result in the low half, and what kind of result in the high.
    pub nodes: Table<1>,
    pub leaves: Table<0>,
    pub quota: Quota,
    /// The most bytes that the tables could have when they last tried to grow.
    pub allowance: u64,
    pub setup: Arc<Setup>,
    /// One set for each thread that has worked here.
    pub cursors: Vec<Cursors>,
}

#[inline(always)]
pub fn node_key(quadrants: [Id; 4]) -> [u64; NODE_WORDS] {
    bytemuck::cast(quadrants)
}

impl Store {
    pub fn new(leaf_words: usize, quota: Quota, setup: Arc<Setup>) -> Result<Self, OutOfMemory> {
        let (nodes, leaves) = (Table::new(NODE_WORDS), Table::new(leaf_words));
        let cursors = vec![Cursors::default()];
        let mut store = Self { nodes, leaves, quota, allowance: quota.most(0), setup, cursors };
        store.resize(1024, 256).map_err(|needed| quota.error(needed, 0))?;
        Ok(store)
    }

    #[inline(always)]
    pub fn quadrants(&self, node: Id) -> [Id; 4] {
        let entry = self.nodes.entry(node, NODE_WORDS);
        bytemuck::cast([entry[0].load(Relaxed), entry[1].load(Relaxed)])
    }

    #[inline(always)]
    pub fn memo(&self, node: Id) -> &AtomicU64 {
        &self.nodes.entry(node, NODE_WORDS)[NODE_WORDS]
    }

    /// The last result that was worked out for a node, of whatever kind, or the empty square.
    pub fn result(&self, node: Id) -> Id {
        self.memo(node).load(Acquire) as Id
    }

    #[inline(always)]
    pub fn read_leaf(&self, leaf: Id, words: &mut [u64]) {
        self.leaves.read(leaf_entry(leaf), words.len(), words);
    }

    /// Reads four leaves, one after another.
    #[inline(always)]
    pub fn read_leaves(&self, leaves: [Id; 4], words: &mut [u64]) {
        words
            .chunks_exact_mut(words.len() / 4)
            .zip(leaves)
            .for_each(|(words, leaf)| self.read_leaf(leaf, words));
    }

    /// The node with these quadrants. This never renumbers, so it may grow the table but not collect.
    pub fn join(&mut self, quadrants: [Id; 4]) -> Result<Id, OutOfMemory> {
        let key = node_key(quadrants);
        loop {
            self.finish_indices();
            match self.nodes.find(&key, hash(&key), &mut self.cursors[0].nodes) {
                Some(id) => return Ok(id),
                None => self.grow(1, 0).or_else(|needed| self.reclaim(needed))?,
            }
        }
    }

    /// The leaf with these words. Like [`Self::join`], it never renumbers.
    pub fn leaf(&mut self, key: &[u64]) -> Result<Id, OutOfMemory> {
        loop {
            self.finish_indices();
            match self.leaves.find(key, hash(key), &mut self.cursors[0].leaves) {
                Some(entry) => return Ok(leaf_id(entry)),
                None => self.grow(0, 1).or_else(|needed| self.reclaim(needed))?,
            }
        }
    }

    /// Works on the indices of tables that have been resized, and says whether they are done. Nothing can be found before that.
    #[inline]
    pub fn rebuild_indices(&mut self, budget: &mut Budget) -> bool {
        let is_done = |store: &Self| store.nodes.is_indexed() && store.leaves.is_indexed();
        while !is_done(self) {
            self.nodes.rebuild_some(&self.setup.threads);
            self.leaves.rebuild_some(&self.setup.threads);
            if !is_done(self) {
                budget.spend(REBUILD_NANOSECONDS);
                if budget.is_spent() {
                    return false;
                }
            }
        }
        true
    }

    #[inline]
    pub fn finish_indices(&mut self) {
        self.rebuild_indices(&mut { Budget::UNLIMITED });
    }

    pub fn bytes_for(&self, nodes: u32, leaves: u32) -> u64 {
        u64::from(nodes) * self.nodes.entry_bytes() + u64::from(leaves) * self.leaves.entry_bytes()
    }

    /// The bytes that the tables take.
    pub fn bytes(&self) -> u64 {
        self.bytes_for(self.nodes.capacity(), self.leaves.capacity())
    }

    /// Whether there is room for this many more nodes, and a few leaves.
    pub fn has_room(&self, nodes: u32) -> bool {
        self.nodes.has_room_for(nodes) && self.leaves.has_room_for(16)
    }

    /// How many more bytes the tables could have now.
    pub fn spare(&self) -> u64 {
        self.quota.most(self.bytes()).saturating_sub(self.bytes())
    }

    /// Before giving up for want of `needed` bytes, shrinks another world's cache if the process is what is full.
    pub fn reclaim(&self, needed: u64) -> Result<(), OutOfMemory> {
        let has_more = self.allowance < self.quota.bytes() && memory::shrink_caches(0);
        if has_more { Ok(()) } else { Err(self.quota.error(needed, self.bytes())) }
    }

    /// Enlarges each table that lacks room for this many more entries, as far as memory allows. The error is a number
    /// of bytes that it could not have.
    pub fn grow(&mut self, more_nodes: u32, more_leaves: u32) -> Result<(), u64> {
        let (nodes, leaves, held) = (self.nodes.capacity(), self.leaves.capacity(), self.bytes());
        // Only a much larger cache gives way, so that two worlds that take turns do not empty each other's.
        while self.quota.most(held) < self.quota.bytes().min(2 * held) && memory::shrink_caches(2 * held) {}
        self.allowance = self.quota.most(held);
        let spare = self.allowance.saturating_sub(held);
        let enlarged = |lacks_room: bool, capacity: u32, entry_bytes: u64| {
            // Half of what is spare is left for the other table. A small step is not worth a new index.
            let wanted = u64::from(capacity) * if capacity < 1 << 16 { 3 } else { 1 };
            let step = wanted.min(spare / 2 / entry_bytes).min((MOST_ENTRIES - capacity).into()) as u32;
            match lacks_room {
                false => Ok(capacity),
                true if step >= (capacity / 16).max(2 * CLAIM) => Ok(capacity + step),
                true => Err(self.allowance.saturating_add(1)),
            }
        };
        self.resize(
            enlarged(
                more_nodes > 0 && !self.nodes.has_room_for(more_nodes),
                nodes,
                self.nodes.entry_bytes(),
            )?,
            enlarged(
                more_leaves > 0 && !self.leaves.has_room_for(more_leaves),
                leaves,
                self.leaves.entry_bytes(),
            )?,
        )
    }

    fn resize(&mut self, nodes: u32, leaves: u32) -> Result<(), u64> {
        let done = (nodes == self.nodes.capacity() || self.nodes.resize(nodes))
            && (leaves == self.leaves.capacity() || self.leaves.resize(leaves));
        if done { Ok(()) } else { Err(self.bytes_for(nodes, leaves)) }
    }
}
