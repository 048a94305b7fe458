//! The engine that steps only the regions where cells are changing.
//!
//! The plane is cut into tiles. A *round* takes each tile that is awake through a few generations, using the tile's
//! *window*: its own cells and a margin of its neighbours'. Every tile has two copies, which rounds read and write in
//! turn, so a result overwrites the tile as it was two rounds earlier. If a tile's whole window is as it was two rounds
//! earlier, its next result would equal the copy that is already there. So the tile can sleep, and both copies stay
//! right. Still lifes, blinkers and anything else whose period divides two rounds therefore cost nothing. A change
//! wakes the tiles whose windows hold it.
//!
//! That reasoning needs all rounds to be the same length, so changing the length wakes everything.

mod fingerprint;
mod isolated;
mod store;
mod wake_list;

use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};
use lifelab_kernel::tile::{CENTRE, Changes, Round, Target};
use lifelab_model::{
    Budget, Pattern,
    pattern::{Placed, count_cells, set_bits},
    space::Topology,
};

use self::{fingerprint::Summaries, isolated::IsolatedCells, store::Store, wake_list::WakeList};
use super::{
    Cost, Factory, Failure, Setup, Started,
    flat::{FlatEngine, Visitor},
};
use crate::{
    canvas::View,
    runtime::memory::{OutOfMemory, Quota},
};

pub struct TilesFactory;

impl Factory for TilesFactory {
    /// The time is for a block that is awake, and the memory leaves room to grow.
    fn cost(&self, Setup { program, isa, .. }: &Setup) -> Result<Cost, &'static str> {
        let block_nanoseconds = (64 * 64 * program.cost(*isa) / 1000).max(20) as f64;
        Ok(Cost { block_nanoseconds, block_bytes: 6000 * program.planes() as u64, ..Cost::default() })
    }

    fn start(&self, setup: &Arc<Setup>, pattern: Pattern, memory: Quota) -> Started {
        let (origin, count) = (setup.origin(&pattern), pattern.block_count());
        memory.check(count.saturating_mul(1024), count.saturating_mul(size_of::<Placed>() as u64))?;
        let (blocks, (_, height, root)) = (pattern.blocks(&origin)?, pattern.tree());
        let count_branches = &mut |_, below: [Option<u64>; 4]| 1 + below.into_iter().flatten().sum::<u64>();
        let branches = root.fold(height, &mut |_| 0, count_branches).unwrap_or(0);
        drop(pattern);
        Tiles::new(setup, blocks, branches.saturating_sub(count / 2), memory)?.at(origin)
    }
}

struct Tiles {
    setup: Arc<Setup>,
    store: Store,
    /// Empty after the first step or edit.
    isolated: IsolatedCells,
    /// The copy that holds the present generation.
    current: usize,
    /// The tiles to visit in the next round.
    awake: WakeList,
    /// Tiles whose older copy is no result of a round, so that the round after next must visit them too.
    unstepped: Vec<u32>,
    /// The length of a round, once the tiles have been woken for it.
    stride: Option<usize>,
    longest_stride: usize,
    summaries: Summaries,
    /// How many more branches the first pattern had than one of as many adjacent blocks.
    lone_branches: u64,
    /// Roughly how long a tile takes a generation.
    nanoseconds: u64,
    /// The last round's tiles, and what changed in them.
    visited: Vec<u32>,
    changes: Vec<Changes>,
}

impl Tiles {
    fn new(
        setup: &Arc<Setup>,
        blocks: Vec<Placed>,
        lone_branches: u64,
        memory: Quota,
    ) -> Result<Self, OutOfMemory> {
        let (program, space, isa) = (&setup.program, setup.space, setup.isa);
        let store = Store::new(program.tile_kernel(isa), program.planes(), space);
        let shape = store.shape;
        // A mirrored edge is only defined one cell deep.
        let is_plain =
            matches!(space.topology(), Topology::Dead | Topology::Torus | Topology::ShiftedTorus { .. });
        let mut tiles = Self {
            setup: setup.clone(),
            store,
            isolated: IsolatedCells::new(program, space),
            current: 0,
            awake: WakeList::default(),
            unstepped: Vec::new(),
            stride: None,
            longest_stride: if is_plain { shape.generations } else { 1 },
            summaries: Summaries::default(),
            lone_branches,
            nanoseconds: 4 + (shape.width + 2 * shape.margin).pow(2) as u64 * program.cost(isa) / 1000,
            visited: Vec::new(),
            changes: Vec::new(),
        };
        for placed in blocks {
            if !tiles.isolated.absorb(&placed) {
                tiles.store.load(tiles.current, &placed);
            }
            memory.check(tiles.bytes(), 0)?;
        }
        Ok(tiles)
    }

    /// The bytes in use, with room for a copy of the cells. If they are scattered, that copy is mostly branches.
    fn bytes(&self) -> u64 {
        self.store.bytes() + self.store.bytes().min(160 * self.lone_branches)
    }

    /// Keeps the stride if it leads to the target. A long way is worth the longest, and a change at the end.
    fn choose_stride(&self, generations: u64) -> usize {
        let fits = |stride: &usize| generations.is_multiple_of(*stride as u64);
        match self.stride {
            Some(stride) if stride == self.longest_stride && generations >= stride as u64 => stride,
            _ if generations >= 64 => self.longest_stride,
            stride => stride.filter(fits).or_else(|| (1..=self.longest_stride).rfind(fits)).unwrap_or(1),
        }
    }

    /// Wakes every tile that has a cell in its window, and forgets the past.
    fn restart(&mut self, stride: usize) {
        let older = 1 - self.current;
        self.awake.drain_into(&mut self.visited);
        self.visited.clear();
        self.visited.extend(self.store.tiles().filter(|&tile| !self.store.is_empty(self.current, tile)));
        // Against an empty past, a round of no generations reports each cell as a change.
        self.store.clear_copy(older);
        self.visit(0, false);
        self.store.clear_copy(older);
        self.wake_changed();
        self.summaries.forget_all();
        self.unstepped.clone_from(&self.visited);
        self.stride = Some(stride);
    }

    fn round(&mut self, stride: usize, odd: bool) {
        self.awake.drain_into(&mut self.visited);
        self.visit(stride, odd);
        self.current = 1 - self.current;
        self.wake_changed();
        self.unstepped.drain(..).for_each(|tile| self.awake.insert(tile));
    }

    fn round_nanoseconds(&self, stride: usize) -> u64 {
        20 + self.visited.len() as u64 * (stride as u64 + 1) * self.nanoseconds
    }

    /// Steps the tiles of `visited` into their older copies.
    fn visit(&mut self, generations: usize, odd: bool) {
        self.changes.resize(self.visited.len(), 0);
        let nanoseconds = self.round_nanoseconds(generations);
        // The older copy leaves the store for the round, so that threads can write it while they read the rest.
        let mut older = std::mem::take(&mut self.store.copies[1 - self.current]);
        let (store @ Store { kernel, links, .. }, words) = (&self.store, self.store.shape.words);
        let round = Round { links, source: cast_slice(&store.copies[self.current]), generations, odd };
        let visit = |(tiles, target, changes): &mut (&[u32], Target<'_>, &mut [Changes])| {
            let mut done = 0;
            for index in 0..if store.has_edges() { tiles.len() } else { 0 } {
                let Some((edge, sources)) = store.edge(tiles[index]) else { continue };
                let (before, tile) = (&tiles[done..index], tiles[index]);
                kernel.visit(&round, before, Target { words: target.words, ..*target }, &mut changes[done..]);
                changes[index] = kernel.visit_edge(&round, tile, (edge, &sources), target.tile(tile, words));
                done = index + 1;
            }
            let rest = Target { words: target.words, ..*target };
            kernel.visit(&round, &tiles[done..], rest, &mut changes[done..]);
        };
        let (threads, mut target) = (self.setup.threads.count_for(nanoseconds), cast_slice_mut(&mut older));
        if threads == 1 {
            visit(&mut (&self.visited, Target { words: target, first: 0 }, &mut self.changes));
        } else {
            // The tiles are in order, so each share of them has a stretch of the target to itself.
            let share = self.visited.len().div_ceil(4 * threads);
            let (mut first, mut shares) = (0, Vec::new());
            for (tiles, changes) in self.visited.chunks(share).zip(self.changes.chunks_mut(share)) {
                let end = tiles[tiles.len() - 1] as usize + 1;
                let own;
                (own, target) = target.split_at_mut((end - first) * words);
                shares.push((tiles, Target { words: own, first }, changes));
                first = end;
            }
            self.setup.threads.share(nanoseconds, &mut shares, visit);
        }
        self.store.copies[1 - self.current] = older;
    }

    fn wake_changed(&mut self) {
        for index in 0..self.visited.len() {
            if self.changes[index] != 0 {
                self.wake(self.visited[index], self.changes[index]);
            }
        }
    }

    #[inline(always)]
    fn wake(&mut self, tile: u32, changes: Changes) {
        self.summaries.forget(tile);
        self.awake.insert(tile);
        for direction in set_bits((changes & !(1 << CENTRE)).into()) {
            if let Some(neighbour) = self.store.neighbour_or_add(tile, direction) {
                self.awake.insert(neighbour);
            }
        }
        if self.store.has_edges() {
            for key in self.store.keys_across_edge(tile) {
                self.awake.insert(self.store.find_or_add(key));
            }
        }
    }

    fn run(&mut self, generations: u64, odd: bool, budget: &mut Budget) -> Result<u64, OutOfMemory> {
        self.setup.memory.check(self.bytes(), 0)?;
        self.isolated.cells = Vec::new();
        let stride = self.choose_stride(generations);
        if self.stride != Some(stride) {
            self.restart(stride);
        }
        let (rounds, mut done) = (generations / stride as u64, 0);
        while done < rounds {
            if self.awake.is_empty() && self.unstepped.is_empty() {
                self.current ^= ((rounds - done) % 2) as usize;
                budget.spend(100);
                return Ok(rounds * stride as u64);
            }
            self.round(stride, odd != (done * stride as u64 % 2 == 1));
            done += 1;
            budget.spend(self.round_nanoseconds(stride));
            if self.store.has_doubled() {
                self.store.drop_empty_tiles(&self.awake);
            }
            if budget.is_spent() || self.setup.memory.check(self.bytes(), 0).is_err() {
                break;
            }
        }
        Ok(done * stride as u64)
    }
}

impl FlatEngine for Tiles {
    fn advance(&mut self, generations: u64, odd: bool, budget: &mut Budget) -> Result<u64, Failure> {
        let (setup, nanoseconds) = (self.setup.clone(), self.round_nanoseconds(self.longest_stride));
        Ok(setup.threads.enter(nanoseconds, || self.run(generations, odd, budget))?)
    }

    fn scan(&self, visit: Visitor<'_>) {
        self.isolated.scan(visit);
        self.store.tiles().for_each(|tile| self.store.scan(self.current, tile, visit));
    }

    fn draw(&self, view: &mut View<'_>) {
        self.isolated.scan(&mut |x, y, planes| view.plot(x, y, planes));
        let (width, height) = (self.store.shape.width as i64, self.store.shape.height as i64);
        for tile in self.store.tiles_within(view.across.visible(), view.down.visible()) {
            let (left, top) = self.store.corner(tile);
            // A tile that is a small part of a pixel goes to the pixel of its centre.
            if view.across.span() >= 8 * width.max(height) {
                let bits = count_cells(self.setup.isa, self.store.words(self.current, tile));
                view.add(left + width / 2, top + height / 2, u32::min(bits, (width * height) as u32));
            } else {
                self.store.scan(self.current, tile, &mut |x, y, planes| view.plot(x, y, planes));
            }
        }
    }

    fn set(&mut self, x: i64, y: i64, state: u8) {
        for (x, y) in std::mem::take(&mut self.isolated.cells) {
            self.set(x, y, 1);
        }
        let tile = self.store.set(self.current, x, y, state);
        if self.stride.is_some() && self.unstepped.last() != Some(&tile) {
            self.unstepped.push(tile);
            self.wake(tile, 0o777);
        }
        self.summaries.forget(tile);
    }

    fn fingerprint(&mut self) -> u64 {
        self.hash()
    }
}
