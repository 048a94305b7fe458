//! A hash table whose entries can be fetched into the cache ahead of their use, as `HashMap`'s cannot.
//!
//! The table only saves space in the file: a node that it has forgotten is written again. So a large table that is
//! seldom hit, as in a random soup, is emptied rather than grown.

use std::{
    hash::{BuildHasher, Hash},
    hint::black_box,
};

use hashbrown::DefaultHashBuilder;

/// The size up to which a table always grows.
const SMALL_BYTES: usize = 1 << 20;

/// The number of each key that has been met. The default key, which is the empty square's, has number 0.
pub(super) struct NodeTable<K> {
    /// A key lies at the first free slot from the one that the top bits of its hash name.
    slots: Vec<(K, u32)>,
    filled: usize,
    /// How often a key has been found again.
    hits: usize,
    hasher: DefaultHashBuilder,
}

impl<K: Copy + Default + Eq + Hash> NodeTable<K> {
    pub fn new() -> Self {
        Self { slots: vec![Default::default(); 1 << 8], filled: 0, hits: 0, hasher: Default::default() }
    }

    /// Loads the slots of the keys in `entries`. Nothing waits for the loads, so they all run at once.
    pub fn prefetch<T>(&self, entries: &[(T, K)]) {
        let last = self.slots.len() - 1;
        // A slot may straddle two cache lines, and a search may go on to the next one.
        let around = |home: usize| {
            [last, 0, 1].into_iter().fold(0, |any, step| any | self.slots[(home + step) & last].1)
        };
        let homes: Vec<usize> = entries.iter().map(|(_, key)| self.home(key)).collect();
        black_box(homes.into_iter().fold(0, |any, home| any | around(home)));
    }

    #[inline(always)]
    pub fn get(&mut self, key: &K) -> Option<u32> {
        let number = self.slot(key).1;
        self.hits += usize::from(number != 0);
        (number != 0).then_some(number)
    }

    /// The number of `key`, or `None` if it had none and has now been given `next`.
    #[inline(always)]
    pub fn number(&mut self, key: K, next: u32) -> Option<u32> {
        if key == K::default() {
            return Some(0);
        }
        let slot = self.slot(&key);
        if let number @ 1.. = slot.1 {
            self.hits += 1;
            return Some(number);
        }
        *slot = (key, next);
        self.filled += 1;
        if self.filled * 3 > self.slots.len() * 2 {
            self.grow();
        }
        None
    }

    #[inline(always)]
    fn home(&self, key: &K) -> usize {
        (self.hasher.hash_one(key).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            >> (64 - self.slots.len().trailing_zeros())) as usize
    }

    #[inline(always)]
    fn slot(&mut self, key: &K) -> &mut (K, u32) {
        let mut at = self.home(key);
        while self.slots[at].0 != *key && self.slots[at].1 != 0 {
            at = (at + 1) & (self.slots.len() - 1);
        }
        &mut self.slots[at]
    }

    /// Keys keep their order, so this walks both tables from end to end.
    #[cold]
    fn grow(&mut self) {
        if size_of_val(&self.slots[..]) >= SMALL_BYTES && self.hits < self.filled {
            (self.filled, self.hits) = (0, 0);
            return self.slots.fill(Default::default());
        }
        let larger = vec![Default::default(); self.slots.len() * 2];
        for entry in std::mem::replace(&mut self.slots, larger).into_iter().filter(|entry| entry.1 != 0) {
            *self.slot(&entry.0) = entry;
        }
    }
}
