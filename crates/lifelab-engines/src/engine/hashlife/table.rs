//! A table that gives each distinct key one small number, and that all threads use at once without locks.
//!
//! Entries lie in the order of their creation, which keeps those that are used together close. An index of
//! four-byte slots leads from a hash to an entry; the bits of a slot that the number does not need hold more
//! of the hash, so a wrong entry is seldom read. A thread writes a new entry where no other can see it, then
//! publishes it by one compare-and-swap on an empty slot. Keys never change while the table is shared.

use std::{
    ops::Range,
    sync::atomic::{
        AtomicU32, AtomicU64,
        Ordering::{Acquire, Relaxed, Release},
    },
};

use lifelab_kernel::{Pages, prefetch};

use crate::runtime::Threads;

/// The number of an entry. The key of all zeros, an empty square of any size, is always [`EMPTY`].
pub type Id = u32;

pub const EMPTY: Id = 0;

pub const MOST_ENTRIES: u32 = 1 << 31;

/// How many numbers a thread claims at a time.
pub const CLAIM: u32 = 64;

pub const REBUILD_NANOSECONDS: u64 = 10_000_000;

/// Numbers that one thread has claimed and not yet used.
#[derive(Clone, Default)]
pub struct Cursor(Range<Id>);

/// Each entry is its key and then `EXTRA` more words, which start as zero.
pub struct Table<const EXTRA: usize> {
    entries: Pages<AtomicU64>,
    slots: Pages<AtomicU32>,
    /// One more word for each entry, or none. They are kept apart since few worlds need them.
    notes: Pages<AtomicU64>,
    key_words: usize,
    capacity: u32,
    /// The bits of a slot that hold the number.
    id_mask: u32,
    claimed: Claimed,
    /// What is left to do before the index serves again: the slots to clear, and then the entries to give slots to.
    uncleared: Range<usize>,
    unindexed: Range<Id>,
}

/// Alone in its cache line, since it is the one field that changes while the rest are being read.
#[repr(align(128))]
struct Claimed(AtomicU32);

#[inline(always)]
pub fn hash(key: &[u64]) -> u64 {
    let fold = |a: u64, b: u64| {
        let product = u128::from(a) * u128::from(b);
        (product >> 64) as u64 ^ product as u64
    };
    let (mut sum, mut salt) = (0u64, 0x243f_6a88_85a3_08d3u64);
    for [first, second] in key.as_chunks().0 {
        sum = sum.wrapping_add(fold(first ^ salt, second ^ 0xa409_3822_299f_31d1));
        salt = salt.wrapping_add(0x1319_8a2e_0370_7345);
    }
    fold(sum, 0x9e37_79b9_7f4a_7c15)
}

impl<const EXTRA: usize> Table<EXTRA> {
    pub fn new(key_words: usize) -> Self {
        let (entries, slots, notes) = Default::default();
        Self {
            entries,
            slots,
            notes,
            key_words,
            capacity: 0,
            id_mask: 0,
            claimed: Claimed(AtomicU32::new(1)),
            uncleared: 0..0,
            unindexed: 0..0,
        }
    }

    /// The bytes that an entry takes, with its slot and a half.
    pub fn entry_bytes(&self) -> u64 {
        8 * (self.key_words + EXTRA + usize::from(self.has_notes())) as u64 + 6
    }

    pub fn capacity(&self) -> u32 {
        self.capacity
    }

    /// One more than the highest number that may be in use.
    pub fn len(&self) -> u32 {
        self.claimed.0.load(Relaxed)
    }

    /// Whether a thread can add this many entries, beside the numbers that it claims ahead.
    pub fn has_room_for(&self, entries: u32) -> bool {
        self.len().saturating_add(entries + CLAIM) <= self.capacity
    }

    /// An entry whose key is this many words long. Callers who know that make the arithmetic constant.
    #[inline(always)]
    pub fn entry(&self, id: Id, key_words: usize) -> &[AtomicU64] {
        &self.entries[id as usize * (key_words + EXTRA)..][..key_words + EXTRA]
    }

    pub fn has_notes(&self) -> bool {
        !self.notes.is_empty()
    }

    /// Gives every entry a note, unless they take more than `spare` bytes or the system refuses.
    pub fn add_notes(&mut self, spare: u64) -> bool {
        self.has_notes() || 8 * u64::from(self.capacity) <= spare && self.notes.resize(self.capacity as usize)
    }

    /// An entry's note, which starts as zero.
    #[inline(always)]
    pub fn note(&self, id: Id) -> &AtomicU64 {
        &self.notes[id as usize]
    }

    /// Copies the first words of an entry whose key is this many words long.
    #[inline(always)]
    pub fn read(&self, id: Id, key_words: usize, words: &mut [u64]) {
        words
            .iter_mut()
            .zip(self.entry(id, key_words))
            .for_each(|(word, stored)| *word = stored.load(Relaxed));
    }

    #[inline(always)]
    pub fn prefetch_entry(&self, id: Id, key_words: usize) {
        let start = id as usize * (key_words + EXTRA);
        prefetch(&self.entries, start);
        prefetch(&self.entries, start + key_words + EXTRA - 1);
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    pub fn prefetch_slot(&self, hash: u64) {
        prefetch(&self.slots, self.home(hash));
    }

    /// Starts to load the entry that [`Self::find`] will most likely want.
    #[inline(always)]
    pub fn prefetch_match(&self, hash: u64, key_words: usize) {
        let found = self.slots[self.home(hash)].load(Relaxed) ^ (hash as u32 & !self.id_mask);
        self.prefetch_entry(if found <= self.id_mask { found } else { EMPTY }, key_words);
    }

    /// The number of `key`, which is added if it is new, unless the table is full.
    #[inline(always)]
    pub fn find(&self, key: &[u64], hash: u64, cursor: &mut Cursor) -> Option<Id> {
        debug_assert!(self.is_indexed());
        if key.iter().fold(0, |any, word| any | word) == 0 {
            return Some(EMPTY);
        }
        let (tag, mut index) = (hash as u32 & !self.id_mask, self.home(hash));
        loop {
            let slot = self.slots[index].load(Acquire);
            if slot == 0 {
                if cursor.0.is_empty() {
                    *cursor = self.claim()?;
                }
                let (id, entry) = (cursor.0.start, self.entry(cursor.0.start, key.len()));
                entry.iter().zip(key).for_each(|(word, &value)| word.store(value, Relaxed));
                if self.slots[index].compare_exchange(0, tag | id, Release, Relaxed).is_ok() {
                    cursor.0.start += 1;
                    return Some(id);
                }
                // Another thread took the slot, perhaps for this very key: look at it again.
                entry.iter().for_each(|word| word.store(0, Relaxed));
                continue;
            }
            let id = slot ^ tag;
            let differ = |any, (word, value): (&AtomicU64, &u64)| any | (word.load(Relaxed) ^ value);
            if id <= self.id_mask && self.entry(id, key.len()).iter().zip(key).fold(0, differ) == 0 {
                return Some(id);
            }
            index = self.after(index);
        }
    }

    #[cold]
    fn claim(&self) -> Option<Cursor> {
        let more = |claimed: u32| Some(claimed + CLAIM).filter(|&end| end <= self.capacity);
        let start = self.claimed.0.fetch_update(Relaxed, Relaxed, more).ok()?;
        Some(Cursor(start..start + CLAIM))
    }

    /// Makes room for this many entries, at least as many as there are, or says that the system refused. Nothing can be found
    /// until the index is [rebuilt](Self::rebuild_some).
    pub fn resize(&mut self, capacity: u32) -> bool {
        let (stride, entries) = (self.key_words + EXTRA, capacity as usize);
        if !self.entries.resize(entries.saturating_mul(stride))
            || !self.slots.resize(entries + entries / 2)
            || self.has_notes() && !self.notes.resize(entries)
        {
            return false;
        }
        (self.capacity, self.id_mask) = (capacity, capacity.next_power_of_two() - 1);
        (self.uncleared, self.unindexed) = (0..self.slots.len(), 1..self.len());
        true
    }

    #[inline]
    pub fn is_indexed(&self) -> bool {
        self.uncleared.is_empty() && self.unindexed.is_empty()
    }

    /// Does up to [`REBUILD_NANOSECONDS`] of the work on the index. A large table takes too long to keep a stop waiting.
    pub fn rebuild_some(&mut self, threads: &Threads) {
        let nanoseconds = self.unindexed.len() as u64 * 10;
        let end = self.uncleared.end.min(self.uncleared.start + (1 << 23));
        let mut stretches: Vec<_> =
            self.slots[std::mem::replace(&mut self.uncleared.start, end)..end].chunks_mut(1 << 19).collect();
        threads.share(nanoseconds, &mut stretches, |slots| {
            slots.iter_mut().for_each(|slot| *slot.get_mut() = 0)
        });
        if self.uncleared.is_empty() {
            let end = self.unindexed.end.min(self.unindexed.start + (1 << 20));
            let firsts = (std::mem::replace(&mut self.unindexed.start, end)..end).step_by(1 << 14);
            let mut shares: Vec<Range<Id>> = firsts.map(|first| first..end.min(first + (1 << 14))).collect();
            threads.share(nanoseconds, &mut shares, |ids| self.index(ids.clone()));
        }
    }

    /// Gives slots to entries that have none.
    fn index(&self, ids: Range<Id>) {
        const TOGETHER: usize = 128;
        let (mut key, mut batch) = (vec![0; self.key_words], Vec::with_capacity(TOGETHER));
        for first in ids.clone().step_by(TOGETHER) {
            for id in first..ids.end.min(first + TOGETHER as Id) {
                self.read(id, self.key_words, &mut key);
                // A number that was claimed and not used has no key.
                if key.iter().any(|&word| word != 0) {
                    batch.push((id, hash(&key)));
                    self.prefetch_slot(batch[batch.len() - 1].1);
                }
            }
            for (id, hash) in batch.drain(..) {
                let (slot, mut index) = (hash as u32 & !self.id_mask | id, self.home(hash));
                while self.slots[index].load(Relaxed) != 0
                    || self.slots[index].compare_exchange(0, slot, Relaxed, Relaxed).is_err()
                {
                    index = self.after(index);
                }
            }
        }
    }

    #[inline(always)]
    fn after(&self, slot: usize) -> usize {
        if slot + 1 == self.slots.len() { 0 } else { slot + 1 }
    }

    /// Slides the entries `kept`, in ascending order, down to the numbers from 1, passing each and its note through
    /// the two functions. Every cursor must be dropped, and [`Self::resize`] must follow.
    pub fn compact(
        &mut self,
        kept: impl Iterator<Item = Id>,
        mut rewrite: impl FnMut(&mut [u64]),
        rewrite_note: fn(u64) -> u64,
    ) {
        let stride = self.key_words + EXTRA;
        let (mut words, mut end) = (vec![0; stride], stride);
        for id in kept {
            self.read(id, self.key_words, &mut words);
            rewrite(&mut words);
            self.entries[end..].iter_mut().zip(&words).for_each(|(word, &value)| *word.get_mut() = value);
            if self.has_notes() {
                *self.notes[end / stride].get_mut() = rewrite_note(*self.notes[id as usize].get_mut());
            }
            end += stride;
        }
        let old_len = self.len() as usize;
        self.notes.iter_mut().take(old_len).skip(end / stride).for_each(|note| *note.get_mut() = 0);
        self.entries[end..old_len * stride].iter_mut().for_each(|word| *word.get_mut() = 0);
        *self.claimed.0.get_mut() = (end / stride) as u32;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_index_is_rebuilt_in_several_steps() {
        let (mut table, mut cursor, threads) = (Table::<1>::new(2), Cursor::default(), Threads::new(Some(1)));
        for (capacity, steps) in [(1_200_000, 1), (6_000_000, 3)] {
            assert!(table.resize(capacity));
            for _ in 0..steps {
                assert!(!table.is_indexed());
                table.rebuild_some(&threads);
            }
            assert!((1..1_100_000).all(|n| table.find(&[n, 7], hash(&[n, 7]), &mut cursor) == Some(n as Id)));
        }
    }

    #[test]
    fn threads_that_race_for_the_same_keys_agree_on_their_numbers() {
        for round in 0..20 {
            let mut table = Table::<1>::new(2);
            assert!(table.resize(20_000 + 8 * CLAIM));
            table.rebuild_some(&Threads::new(Some(1)));
            let barrier = std::sync::Barrier::new(4);
            let fill = || {
                let mut cursor = Cursor::default();
                barrier.wait();
                let find = |n: u64| table.find(&[n, round], hash(&[n, round]), &mut cursor).unwrap();
                (1..=20_000).map(find).collect::<Vec<Id>>()
            };
            let ids = std::thread::scope(|scope| {
                [(); 4].map(|()| scope.spawn(fill)).map(|thread| thread.join().unwrap())
            });
            assert!(ids.iter().all(|found| *found == ids[0]));
            assert!((1..).zip(&ids[0]).all(|(n, &id)| table.entry(id, 2)[0].load(Relaxed) == n));
        }
    }
}
