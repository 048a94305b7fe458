//! HashLife's recursion, as one thread walks it.
//!
//! One node's look-ups come in five rounds, each of which waits for main memory. So the recursion is over
//! *batches* of nodes of one level, and a whole batch waits together.
//!
//! All threads walk the same recursion from the root. One that takes a node into a batch marks it busy, and
//! the others put that node off while any other is left; when none is, they go in and help. That shares the
//! work with no queue and no waiting, and at worst a node is worked out twice.

use std::sync::atomic::{
    AtomicBool, AtomicUsize,
    Ordering::{Acquire, Relaxed, Release},
};

use lifelab_kernel::leaf::LeafKernel;

use super::{
    lookup::{Halt, Lookup},
    store::{NODE_WORDS, Square, Store},
    table::{EMPTY, Id},
};

/// A step of 2^`exponent` generations.
#[derive(Clone, Copy, PartialEq)]
pub struct Jump {
    pub exponent: u32,
    /// Whether it starts from an odd generation of a rule that cares.
    pub odd: bool,
    /// A node of level k can see 2^(k − this) generations ahead.
    pub slowness: u32,
}

/// What is wanted of a node. The last two are for a node that stands for a [pair](super::streams).
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Future,
    PairFuture,
    Union,
}

/// What all threads share.
pub struct Task<'a> {
    pub store: &'a Store,
    pub kernel: &'a LeafKernel,
    pub jump: Jump,
    /// Whether the root stands for a pair.
    pub has_streams: bool,
    pub is_shared: bool,
    /// The work after which a thread stops them all.
    pub allowance: u64,
    pub stop: AtomicBool,
    /// How many threads are only helping with the nodes of others. While any is, all leave some to spare.
    pub helpers: AtomicUsize,
}

/// The memo of a node that some thread has started on.
const BUSY: u64 = u64::MAX << 32;

pub struct Walker<'a> {
    task: &'a Task<'a>,
    pub(super) store: &'a Store,
    pub lookup: Lookup<'a>,
    pub(super) jump: Jump,
    /// The level of the nodes whose quadrants are leaves, and whose results come from the kernel.
    pub(super) base_level: u32,
    pub(super) largest_batch: usize,
    is_helping: bool,
    pub(super) has_progressed: bool,
    pub work: u64,
    /// How many pairs of streams have passed each other.
    pub passes: i64,
    /// After it has stopped short: the nodes whose results it would need to go on, and roughly what part of
    /// the whole was done.
    pub unfinished: Vec<Id>,
    pub fraction: f64,
    pub(super) squares: Vec<[Id; 4]>,
    /// Lists that are not in use, so that the recursion seldom allocates.
    pub(super) spare: Vec<Vec<Id>>,
}

/// The 2×2 window at each of the four corners of a 3×3 array.
#[inline(always)]
pub fn windows(&[nw, n, ne, w, c, e, sw, s, se]: &[Id; 9]) -> [[Id; 4]; 4] {
    [[nw, n, w, c], [n, ne, c, e], [w, c, sw, s], [c, e, s, se]]
}

impl<'a> Walker<'a> {
    pub(super) const NODE_NANOSECONDS: u64 = 200;

    pub fn new(task: &'a Task<'a>, thread: usize) -> Self {
        let store = task.store;
        Self {
            task,
            store,
            jump: task.jump,
            lookup: Lookup::new(store, task.kernel, store.cursors[thread].clone()),
            // What a batch is in the middle of cannot be collected.
            largest_batch: (store.allowance >> 20).clamp(1, 96) as usize,
            base_level: task.kernel.side().ilog2() + 1,
            is_helping: false,
            has_progressed: false,
            work: 0,
            passes: 0,
            unfinished: Vec::new(),
            fraction: 0.0,
            squares: Vec::new(),
            spare: Vec::new(),
        }
    }

    /// The middle of `root` after the jump, and the node for its pair if there are streams. However this thread ends, the
    /// others stop.
    pub fn run(&mut self, root: Square) -> Result<[Id; 2], Halt> {
        let mut results = Vec::new();
        let ending = match self.task.has_streams {
            true => self.jump_pair(root),
            false => {
                self.results(&[root.id], root.level, Goal::Future, &mut results).map(|()| [results[0], EMPTY])
            }
        };
        self.task.stop.store(true, Relaxed);
        ending
    }

    /// Works out the middle of each node, as far ahead as the jump or the node's size allows.
    ///
    /// Nine overlapping squares of half its size yield their own middles, which tile the middle three
    /// quarters of it. Four overlapping squares of those yield the quadrants of the result: by a second step
    /// of the same length if the node is to go at full speed, and otherwise just by cutting.
    pub(super) fn advance(
        &mut self,
        batch: &[Id],
        level: u32,
        goal: Goal,
        results: &mut Vec<Id>,
    ) -> Result<(), Halt> {
        let (store, Jump { exponent, odd, slowness }) = (self.store, self.jump);
        if level == self.base_level {
            self.squares.clear();
            self.squares.extend(batch.iter().map(|&node| store.quadrants(node)));
            let generations = 1 << exponent.min(level - slowness);
            self.work += self.lookup.step(&self.squares, generations, odd, results)?;
            return Ok(());
        }
        self.work += batch.len() as u64 * Self::NODE_NANOSECONDS;
        let is_full_speed = level - slowness <= exponent;
        let first_share = if is_full_speed { 0.5 } else { 1.0 };
        let mut parts = self.list();
        self.nine_squares(batch, &mut parts, results)?;
        self.futures(&parts, level - 1, goal, results)
            .inspect_err(|_| self.unwind(&parts, 0.0, first_share))?;
        let second_half = self.finish(level - 1, goal, is_full_speed, results);
        second_half.inspect_err(|_| self.unwind(&parts, first_share, 1.0 - first_share))?;
        self.spare.push(parts);
        Ok(())
    }

    /// Makes `parts` the nine squares of each node, row by row. The four at the corners are its quadrants.
    pub(super) fn nine_squares(
        &mut self,
        batch: &[Id],
        parts: &mut Vec<Id>,
        inner: &mut Vec<Id>,
    ) -> Result<(), Halt> {
        let store = self.store;
        let quadrants = batch.iter().flat_map(|&node| store.quadrants(node));
        quadrants.for_each(|quadrant| store.nodes.prefetch_entry(quadrant, NODE_WORDS));
        self.squares.clear();
        for &node in batch {
            let [nw, ne, sw, se] = store.quadrants(node);
            let (a, b, c, d) =
                (store.quadrants(nw), store.quadrants(ne), store.quadrants(sw), store.quadrants(se));
            self.squares.extend_from_slice(&[
                [a[1], b[0], a[3], b[2]],
                [a[2], a[3], c[0], c[1]],
                [a[3], b[2], c[1], d[0]],
                [b[2], b[3], d[0], d[1]],
                [c[1], d[0], c[3], d[2]],
            ]);
        }
        self.lookup.join(&self.squares, inner)?;
        for (&node, &[north, west, centre, east, south]) in batch.iter().zip(inner.as_chunks().0) {
            let [nw, ne, sw, se] = store.quadrants(node);
            parts.extend_from_slice(&[nw, north, ne, west, centre, east, sw, south, se]);
        }
        Ok(())
    }

    /// Turns each nine middles of `results` into one result. Four of them make a square of this level.
    fn finish(
        &mut self,
        level: u32,
        goal: Goal,
        is_full_speed: bool,
        results: &mut Vec<Id>,
    ) -> Result<(), Halt> {
        let (store, mut quadrants) = (self.store, self.list());
        self.squares.clear();
        results.as_chunks().0.iter().for_each(|middles| self.squares.extend_from_slice(&windows(middles)));
        if is_full_speed {
            self.lookup.join(&self.squares, results)?;
            self.futures(results, level, goal, &mut quadrants)
                .inspect_err(|_| self.unwind(results, 0.0, 1.0))?;
        } else if level == self.base_level {
            self.work += self.lookup.step(&self.squares, 0, false, &mut quadrants)?;
        } else {
            results.iter().for_each(|&middle| store.nodes.prefetch_entry(middle, NODE_WORDS));
            for square in &mut self.squares {
                for (place, part) in square.iter_mut().enumerate() {
                    *part = store.quadrants(*part)[3 - place];
                }
            }
            self.lookup.join(&self.squares, &mut quadrants)?;
        }
        self.lookup.join(quadrants.as_chunks().0, results)?;
        self.spare.push(quadrants);
        Ok(())
    }

    /// Makes `results` the futures of a list of squares, or of pairs.
    pub(super) fn futures(
        &mut self,
        list: &[Id],
        level: u32,
        goal: Goal,
        results: &mut Vec<Id>,
    ) -> Result<(), Halt> {
        match goal {
            Goal::PairFuture => self.pair_results(list, level, results),
            _ => self.results(list, level, goal, results),
        }
    }

    /// Makes `results` those of some nodes of one level, from their memos where they have them.
    pub(super) fn results(
        &mut self,
        nodes: &[Id],
        level: u32,
        goal: Goal,
        results: &mut Vec<Id>,
    ) -> Result<(), Halt> {
        let (store, Jump { exponent, odd, slowness }) = (self.store, self.jump);
        let step = if goal == Goal::Union { 0 } else { 2 * exponent.min(level - slowness) + u32::from(odd) };
        let kind = u64::from(4 * step + goal as u32 + 1);
        // The places in `nodes` of those that have no result yet.
        let mut missing = self.list();
        missing.extend(0..nodes.len() as u32);
        results.clear();
        results.resize(nodes.len(), EMPTY);
        loop {
            let mut count = 0;
            for index in 0..missing.len() {
                let place = missing[index];
                let (node, memo) = (nodes[place as usize], store.memo(nodes[place as usize]).load(Acquire));
                (results[place as usize], missing[count]) = (memo as Id, place);
                count += usize::from((memo >> 32 != kind) & (node != EMPTY));
            }
            missing.truncate(count);
            if missing.is_empty() {
                self.spare.push(missing);
                return Ok(());
            }
            let (mut batch, mut found) = (self.list(), self.list());
            self.choose(missing.iter().map(|&place| nodes[place as usize]), kind, &mut batch);
            let ending = self.check_pause().and_then(|()| match goal {
                Goal::Future => self.advance(&batch, level, goal, &mut found),
                Goal::PairFuture => self.advance_pairs(&batch, level, &mut found),
                Goal::Union => self.unite(&batch, level, &mut found),
            });
            if let Err(halt) = ending {
                for &node in &batch {
                    _ = store.memo(node).compare_exchange(BUSY, 0, Relaxed, Relaxed);
                }
                let all = nodes.iter().filter(|&&node| node != EMPTY).count() as f64;
                self.unwind(&[], 1.0 - count as f64 / all, batch.len() as f64 / all);
                return Err(halt);
            }
            for (&node, &result) in batch.iter().zip(&found) {
                store.memo(node).store(kind << 32 | u64::from(result), Release);
            }
            self.has_progressed = true;
            self.spare.push(batch);
            self.spare.push(found);
        }
    }

    /// Takes a batch of distinct nodes: free ones if there are any, and otherwise those of other threads.
    fn choose(&mut self, missing: impl ExactSizeIterator<Item = Id> + Clone, kind: u64, batch: &mut Vec<Id>) {
        let is_shared = self.task.is_shared;
        let wants_help = is_shared && self.task.helpers.load(Relaxed) > 0;
        let most = self.largest_batch.min(if wants_help { missing.len().div_ceil(2) } else { missing.len() });
        for node in missing.clone() {
            let memo = self.store.memo(node);
            let known = memo.load(Relaxed);
            if known == BUSY || known >> 32 == kind {
                continue;
            }
            if !is_shared {
                memo.store(BUSY, Relaxed);
            } else if memo.compare_exchange(known, BUSY, Relaxed, Relaxed).is_err() {
                continue;
            }
            batch.push(node);
            if batch.len() == most {
                break;
            }
        }
        if batch.is_empty() != self.is_helping {
            self.is_helping = !self.is_helping;
            self.task.helpers.fetch_add(if self.is_helping { 1 } else { usize::MAX }, Relaxed);
        }
        if self.is_helping {
            batch.extend(missing.take(self.largest_batch));
            batch.sort_unstable();
            batch.dedup();
        }
    }

    pub(super) fn check_pause(&self) -> Result<(), Halt> {
        let is_due = (self.work > self.task.allowance && self.has_progressed) || self.task.stop.load(Relaxed);
        if is_due { Err(Halt::Paused) } else { Ok(()) }
    }

    pub(super) fn list(&mut self) -> Vec<Id> {
        let mut list = self.spare.pop().unwrap_or_default();
        list.clear();
        list
    }

    #[cold]
    pub(super) fn unwind(&mut self, nodes: &[Id], done: f64, share: f64) {
        self.unfinished.extend(nodes);
        self.fraction = done + share * self.fraction;
    }
}
