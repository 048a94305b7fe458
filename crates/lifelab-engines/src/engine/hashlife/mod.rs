//! The engine that remembers the future of each square, and so never computes the same square twice.
//!
//! The plane is a quadtree in which equal squares are one node. Nothing outside a square of side 2^k can
//! reach its middle half within 2^(k−2) generations, so that future depends on the node alone and is kept
//! with it. A node's future is put together from those of smaller nodes, most of them known already, and a
//! regular pattern then jumps 2^k generations for about the cost of k.
//!
//! Most of the time is spent on cache misses. So the leaves are large, and are stepped by the vector
//! kernels; nodes are small; and look-ups that do not depend on each other are made together.
//!
//! A jump can stop anywhere, when the budget is spent or a table is full. The recursion then unwinds, and lists the
//! nodes that it was working on. Their results are kept, so starting again from the root soon reaches the same
//! place. Tables therefore grow, or have their garbage collected, only while no thread is using them.
//!
//! Where streams of spaceships fly past each other, a layer called [StreamLife](streams) takes over the recursion.

mod collect;
mod convert;
mod framing;
mod history;
mod inspect;
mod lookup;
mod motion;
mod repeats;
mod shared;
mod store;
mod streams;
mod survey;
mod table;
#[cfg(test)]
mod tests;
mod walk;
mod witnesses;

use std::sync::Arc;

use lifelab_kernel::leaf::LeafKernel;
use lifelab_model::{Budget, Lattice, Pattern, Point, pattern::BLOCK_SIDE};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use self::{
    framing::middle,
    history::{History, PastJump},
    inspect::Known,
    lookup::Halt,
    repeats::Search,
    store::{BLOCK_LEVEL, Square, Store},
    table::{EMPTY, Id},
    walk::{Jump, Task, Walker},
};
use super::{Failure, Setup};
use crate::runtime::memory::{OutOfMemory, Quota};
pub use shared::HashLifeFactory;

struct HashLife {
    store: Store,
    kernel: LeafKernel,
    root: Square,
    /// The root's top-left cell. If it is a triangle, it points down.
    corner: Point,
    /// `None` unless [StreamLife](streams) is at work.
    streams: Option<Streams>,
    wants_streams: bool,
    /// The exponent of the longest jump to try next.
    longest: u32,
    /// What a jump that has stopped short needs to go on, and roughly how many generations and what share of it are done.
    unfinished: Vec<Id>,
    unfinished_generations: f64,
    unfinished_share: f64,
    /// The cells of nodes, saturating, and their sums for a fingerprint.
    populations: Known,
    sums: Known,
    /// It is lost in a collection.
    history: History,
    /// A look back from the present state that has stopped short.
    search: Option<Search>,
}

#[derive(Clone, Copy)]
struct Streams {
    /// The node that stands for the root as a pair, with the level of the pair's squares, which have the same centre as
    /// the root. It is empty until a jump has split the cells.
    pair: Square,
    /// How much more work may be done before some streams must pass each other.
    credit: i64,
}

impl Streams {
    /// Streams that pass each other less often than once in this much work do not repay keeping pairs.
    const PASS_NANOSECONDS: i64 = 10_000;
    const MOST_CREDIT: i64 = 100_000_000;
}

impl HashLife {
    /// One thread starts each jump, and the rest join it after this much work.
    const SOLO_NANOSECONDS: u64 = 300_000;

    fn new(setup: &Arc<Setup>, pattern: &Pattern, memory: Quota) -> Result<Self, OutOfMemory> {
        let kernel = setup.program.leaf_kernel(setup.isa).expect("it has a cost");
        let is_triangular = setup.rule.lattice() == Lattice::Triangular;
        let (corner, height, _) = pattern.tree();
        // The root's top-left triangle must point down.
        let shift = u32::from(is_triangular && corner.is_odd());
        let (corner, height) = (corner.offset(-i64::from(shift), 0), height + shift);
        let root = pattern.square(&corner, height);
        let mut engine = Self {
            store: Store::new(kernel.words(), memory, setup.clone())?,
            kernel,
            root: Square { id: EMPTY, level: BLOCK_LEVEL },
            corner,
            streams: None,
            wants_streams: false,
            // A jump cannot be stopped at a generation in between, so they start short and double.
            longest: height + BLOCK_LEVEL,
            unfinished: Vec::new(),
            unfinished_generations: 0.0,
            unfinished_share: 0.0,
            populations: Known::new(),
            sums: Known::new(),
            history: History::default(),
            search: None,
        };
        engine.root = engine.import(&root, height)?;
        engine.store.quota = setup.memory;
        Ok(engine)
    }

    /// Takes one jump of at most `generations`, or as much of it as the budget allows, and returns how many
    /// generations it took: none if it is unfinished.
    fn advance(&mut self, generations: &BigUint, from: u64, budget: &mut Budget) -> Result<BigUint, Failure> {
        let odd = from % 2 == 1;
        budget.spend(1000);
        if self.root.id == EMPTY {
            self.history = History::default();
            return Ok(generations.clone());
        }
        let (odd, slowness) =
            (odd && self.store.setup.rule.time_period() > 1, 2 + self.kernel.reach().ilog2());
        let whole_way = generations.to_f64().unwrap_or(f64::MAX);
        loop {
            let exponent = u64::from(self.longest).min(generations.bits() - 1) as u32;
            match self.try_jump(Jump { exponent, odd, slowness }, whole_way, budget) {
                Ok(false) => return Ok(BigUint::ZERO),
                Ok(true) => {
                    self.longest += u32::from(exponent == self.longest);
                    return Ok(BigUint::from(1u8) << exponent);
                }
                // A shorter jump has less to keep on the way.
                Err(_) if exponent > 0 => self.longest = exponent / 2,
                Err(error) => return Err(error.into()),
            }
        }
    }

    /// Whether it finished. The jump is the first part of a way of so many generations.
    fn try_jump(&mut self, jump: Jump, whole_way: f64, budget: &mut Budget) -> Result<bool, OutOfMemory> {
        let mut is_shared = !self.unfinished.is_empty();
        loop {
            let room = 16 * (jump.exponent + 8).max(self.root.level + 2);
            if !self.store.has_room(room) && self.streams.is_none() {
                self.wants_streams = survey::streams_would_pay(&self.store, &self.kernel);
            }
            // Starting again does not pay when much of the way is done.
            if self.wants_streams && self.unfinished_generations < whole_way / 3.0 {
                self.start_streams();
            }
            self.make_room(room)?;
            if !self.store.rebuild_indices(budget) {
                return Ok(false);
            }
            // The cells must lie in the middle quarter, and so be unable to leave the middle half.
            self.crop()?;
            let (mut root, mut corner) = (self.root, self.corner.clone());
            while root.level < (self.root.level + 2).max(jump.exponent + jump.slowness + 1) {
                (root, corner) = self.surround(root, &corner)?;
            }
            let pair = self.streams.map(|streams| self.pair_for(root, streams.pair)).transpose()?;
            let past = PastJump { root, corner, pair: pair.unwrap_or(EMPTY), jump };
            match self.walk(Square { id: pair.unwrap_or(root.id), ..root }, jump, is_shared, budget) {
                Ok([id, pair]) => {
                    (self.root, self.corner) = middle(id, root.level, &past.corner);
                    self.history.push(past);
                    let pair = Square { id: pair, ..self.root };
                    self.streams = self
                        .streams
                        .filter(|streams| streams.credit > 0)
                        .map(|streams| Streams { pair, ..streams });
                    self.forget_unfinished();
                    return Ok(true);
                }
                Err(Halt::Paused) if budget.is_spent() => return Ok(false),
                Err(Halt::Paused) => is_shared = true,
                Err(Halt::Full) => {}
            }
        }
    }

    fn walk(
        &mut self,
        root: Square,
        jump: Jump,
        is_shared: bool,
        budget: &mut Budget,
    ) -> Result<[Id; 2], Halt> {
        let allowance = if is_shared { budget.left() } else { budget.left().min(Self::SOLO_NANOSECONDS) };
        let threads = if is_shared { self.store.setup.threads.count_for(u64::MAX) } else { 1 };
        self.store.cursors.resize(threads.max(self.store.cursors.len()), Default::default());
        // Framing the root may have made a table grow.
        self.store.finish_indices();
        let task = self.task(jump, threads, allowance);
        let mut walkers: Vec<_> =
            (0..threads).map(|thread| (Walker::new(&task, thread), Err(Halt::Paused))).collect();
        let nanoseconds = if is_shared { u64::MAX } else { 0 };
        self.store
            .setup
            .threads
            .share(nanoseconds, &mut walkers, |(walker, ending)| *ending = walker.run(root));
        let (walkers, endings): (Vec<_>, Vec<_>) = walkers.into_iter().unzip();

        budget.spend(walkers.iter().map(|walker| walker.work).max().unwrap_or(0));
        let earned = |walker: &Walker<'_>| walker.passes * Streams::PASS_NANOSECONDS - walker.work as i64;
        let earned: i64 = walkers.iter().map(earned).sum();
        let fraction = walkers.iter().map(|walker| walker.fraction).fold(0.0, f64::max);
        let unfinished =
            walkers.iter().flat_map(|walker| &walker.unfinished).chain([&root.id]).copied().collect();
        let cursors: Vec<_> = walkers.into_iter().map(|walker| walker.lookup.cursors).collect();
        self.store.cursors[..threads].clone_from_slice(&cursors);
        (self.unfinished, self.unfinished_share, self.unfinished_generations) =
            (unfinished, fraction, fraction * f64::from(jump.exponent).exp2());
        if let Some(Streams { credit, .. }) = &mut self.streams {
            *credit = (*credit + earned).min(Streams::MOST_CREDIT);
        }
        let halt = if endings.contains(&Err(Halt::Full)) { Halt::Full } else { Halt::Paused };
        endings.into_iter().find_map(Result::ok).ok_or(halt)
    }

    fn task(&self, jump: Jump, threads: usize, allowance: u64) -> Task<'_> {
        let (Self { store, kernel, .. }, (stop, helpers)) = (self, Default::default());
        Task {
            store,
            kernel,
            jump,
            has_streams: self.streams.is_some(),
            is_shared: threads > 1,
            allowance,
            stop,
            helpers,
        }
    }

    /// Starts StreamLife, if there is memory for it. The jump that is under way then starts again.
    fn start_streams(&mut self) {
        self.wants_streams = false;
        self.forget_unfinished();
        let add_notes = |store: &mut Store| store.nodes.add_notes(store.spare());
        if add_notes(&mut self.store) || self.shrink() && add_notes(&mut self.store) {
            self.streams =
                Some(Streams { pair: Square { id: EMPTY, ..self.root }, credit: Streams::MOST_CREDIT });
        }
    }

    fn forget_unfinished(&mut self) {
        self.unfinished.clear();
        (self.unfinished_generations, self.unfinished_share, self.search) = (0.0, 0.0, None);
    }

    /// Sees that both tables can take this many more entries, by growing if it may and else by collecting.
    fn make_room(&mut self, entries: u32) -> Result<(), OutOfMemory> {
        while !self.store.has_room(entries) {
            if self.store.grow(entries, 16).is_ok() {
                continue;
            }
            let needed = match self.collect(self.store.allowance, entries) {
                Ok(()) if self.store.has_room(entries) => break,
                Ok(()) => self.store.allowance.saturating_add(1),
                Err(needed) => needed,
            };
            self.store.reclaim(needed).inspect_err(|_| self.forget_unfinished())?;
        }
        Ok(())
    }

    /// See [`Store::collect`].
    fn collect(&mut self, bytes: u64, room: u32) -> Result<(), u64> {
        (self.populations, self.sums, self.history, self.search) = Default::default();
        let mut none = EMPTY;
        let pair = self.streams.as_mut().map_or(&mut none, |streams| &mut streams.pair.id);
        self.unfinished.extend([*pair, self.root.id]);
        let collected = self.store.collect(&mut self.unfinished, bytes, room);
        self.root.id = self.unfinished.pop().unwrap_or(self.root.id);
        *pair = self.unfinished.pop().unwrap_or(*pair);
        collected
    }

    /// Halves the tables, or comes as near to that as the cells allow. Returns whether they shrank.
    fn shrink(&mut self) -> bool {
        let held = self.store.bytes();
        if let Err(needed) = self.collect(held / 2, 0) {
            return needed < held / 16 * 15 && self.collect(needed, 0).is_ok();
        }
        true
    }

    /// The cells. If their copy might not fit beside the tables, those shrink first.
    fn export(&mut self) -> Pattern {
        let spare = |store: &Store| store.quota.whole().most(store.bytes()).saturating_sub(store.bytes());
        if spare(&self.store) < self.store.bytes() {
            let copy = 2 * self.store.bytes_of(self.root.id);
            while spare(&self.store) < copy && self.shrink() {}
        }
        self.pattern()
    }

    /// The offset of a cell from the root's corner, if it lies in the root.
    fn offset_of(&self, at: &Point) -> Option<[BigUint; 2]> {
        let inside = |offset: BigInt| {
            BigUint::try_from(offset).ok().filter(|offset| offset.bits() <= self.root.level.into())
        };
        Some([inside(&at.x - &self.corner.x)?, inside(&at.y - &self.corner.y)?])
    }

    pub fn set(&mut self, at: &Point, state: u8) -> Result<(), OutOfMemory> {
        self.forget_unfinished();
        self.history = History::default();
        self.streams.iter_mut().for_each(|streams| streams.pair.id = EMPTY);
        let offset = loop {
            self.make_room(self.root.level + 8)?;
            match self.offset_of(at) {
                Some(offset) => break offset,
                None => (self.root, self.corner) = self.surround(self.root, &self.corner.clone())?,
            }
        };
        self.root.id = self.with_cell(self.root, &offset, state)?;
        Ok(())
    }

    fn with_cell(&mut self, square: Square, offset: &[BigUint; 2], state: u8) -> Result<Id, OutOfMemory> {
        let (Square { id, level }, [x, y]) = (square, offset);
        if level == BLOCK_LEVEL {
            let [x, y] = [x, y].map(|at| at.iter_u32_digits().next().unwrap_or(0) as usize % BLOCK_SIDE);
            let mut planes = self.store.block_planes(&self.kernel, id);
            for (plane, rows) in planes.iter_mut().enumerate() {
                rows[y] = rows[y] & !(1 << x) | u64::from(state >> plane & 1) << x;
            }
            return self.import_block(&planes);
        }
        let mut quadrants = self.store.quadrants(id);
        let index = usize::from(x.bit((level - 1).into())) + 2 * usize::from(y.bit((level - 1).into()));
        quadrants[index] =
            self.with_cell(Square { id: quadrants[index], level: level - 1 }, offset, state)?;
        self.store.join(quadrants)
    }
}
