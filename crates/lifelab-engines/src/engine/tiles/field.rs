//! Tiles, and the rounds that step those of their segments that are awake.
//!
//! A *round* takes each segment that is awake through a few generations, using its *window*: its own cells and a margin
//! of its neighbours'. Every tile has two copies, which rounds read and write in turn, so a result overwrites the segment
//! as it was two rounds earlier. If its whole window is as it was two rounds earlier, its next result would equal the
//! copy that is already there. So the segment can sleep, and both copies stay right. Still lifes, blinkers and anything
//! else whose period divides two rounds therefore cost nothing. A change wakes the segments whose windows hold it.
//!
//! That reasoning needs all rounds to be the same length, so changing the length wakes everything.

use bytemuck::{cast_slice, cast_slice_mut};
use lifelab_kernel::{
    Isa, Program,
    tile::{ALL, Changes, Round, Segments, Target, Visit},
};
use lifelab_model::{
    Space,
    orbit::{Bounds, Cell},
    pattern::{Plane, count_cells, set_bits},
};

use super::{
    fingerprint::Summaries,
    schedule::Schedule,
    store::{NONE, Store},
};
use crate::runtime::Threads;

pub struct Field {
    pub store: Store,
    pub isa: Isa,
    /// The copy that holds the present generation.
    pub current: usize,
    pub awake: Schedule,
    /// Segments whose older copy is no result of a round, so that the round after next must step them too.
    unstepped: Vec<Visit>,
    /// The length of a round, once the tiles have been woken for it.
    pub stride: Option<usize>,
    pub summaries: Summaries,
    /// Roughly how many picoseconds a segment takes a generation.
    picoseconds: u64,
    /// Roughly how long the last round took.
    pub nanoseconds: u64,
    /// The last round's visits, and what changed in them.
    visits: Vec<Visit>,
    changes: Vec<Changes>,
}

impl Field {
    /// Rounds with this many tiles take them in the order of their memory.
    const MANY_TILES: usize = 64;

    pub fn new(program: &Program, space: Space, isa: Isa) -> Self {
        let store = Store::new(program.tile_kernel(isa), program.planes(), space);
        let cells =
            (store.shape.width + 2 * store.shape.margin) * (store.shape.height + 2 * store.shape.margin);
        let picoseconds = 550 + cells as u64 * program.cost(isa) / u64::from(ALL.count_ones());
        let (awake, unstepped, summaries, visits, changes) = Default::default();
        Self {
            store,
            isa,
            current: 0,
            awake,
            unstepped,
            stride: None,
            summaries,
            picoseconds,
            nanoseconds: 0,
            visits,
            changes,
        }
    }

    /// Removes every cell, and keeps the memory.
    pub fn clear(&mut self) {
        self.awake.drain_into(&mut self.visits);
        self.unstepped.clear();
        self.store.clear();
        self.stride = None;
    }

    /// The cells of a rule with two states, in no order.
    pub fn cells(&self) -> Vec<Cell> {
        let mut cells = Vec::new();
        let mut add = |left: i64, top: i64, planes: &[Plane]| {
            for (y, &bits) in (top..).zip(&planes[0]).filter(|(_, bits)| **bits != 0) {
                cells.extend(set_bits(bits).map(|x| Cell { x: left + x as i64, y, state: 1 }));
            }
        };
        self.store.tiles().for_each(|tile| self.store.scan(self.current, tile, &mut add));
        cells
    }

    /// The tiles that have cells in state 1, with the bounds of those.
    pub fn occupied(&self) -> impl Iterator<Item = (u32, Bounds)> {
        let Self { store, current, .. } = self;
        store.tiles().filter_map(|tile| Some((tile, store.bounds(*current, tile, 0..store.shape.width)?)))
    }

    /// The number of cells of a rule with two states.
    pub fn population(&self) -> u64 {
        count_cells(self.isa, self.store.all_words(self.current)).into()
    }

    /// Roughly how long [`Self::restart`] takes, with the two rounds after it.
    pub fn restart_nanoseconds(&self) -> u64 {
        self.store.slots() as u64 * self.picoseconds / 2
    }

    pub fn is_asleep(&self) -> bool {
        self.awake.tiles().is_empty() && self.unstepped.is_empty()
    }

    /// Prepares for rounds of another length: wakes every segment that has a cell in its window, and forgets the past.
    pub fn restart(&mut self, stride: usize, threads: &Threads) {
        let older = 1 - self.current;
        self.awake.drain_into(&mut self.visits);
        self.visits.clear();
        let occupied = self.store.tiles().filter(|&tile| !self.store.is_empty(self.current, tile));
        self.visits.extend(occupied.map(|tile| Visit { tile, segments: ALL }));
        // Against an empty past, a round of no generations reports each cell as a change.
        self.store.clear_copy(older);
        self.visit(0, false, threads);
        self.store.clear_copy(older);
        self.summaries.forget_all();
        self.unstepped.clear();
        let own =
            |(visit, changes): (&Visit, &Changes)| Visit { segments: changes.by_neighbour()[1][1], ..*visit };
        self.unstepped.extend(self.visits.iter().zip(&self.changes).map(own));
        self.wake_changed();
        self.stride = Some(stride);
    }

    /// Takes a round of the length given to [`Self::restart`].
    pub fn round(&mut self, odd: bool, threads: &Threads) {
        if self.awake.tiles().len() >= Self::MANY_TILES {
            self.awake.sort();
        }
        self.isa.run(
            #[inline(always)]
            || {
                self.awake.drain_into(&mut self.visits);
                self.visit(self.stride.expect("the field has been restarted"), odd, threads);
                self.current = 1 - self.current;
                self.wake_changed();
            },
        );
        while let Some(visit) = self.unstepped.pop() {
            self.awake.wake(visit.tile, visit.segments);
        }
    }

    /// Makes `visits`, into the older copies.
    #[inline(always)]
    fn visit(&mut self, generations: usize, odd: bool, threads: &Threads) {
        if self.changes.len() < self.visits.len() {
            self.changes.resize(self.visits.len(), Changes::default());
        }
        // A visit that crosses the grid's edge steps the whole tile, and takes as long again to complete its window.
        let cost = |&visit: &Visit| {
            if self.store.edges.is_crossed(visit) {
                2 * ALL.count_ones()
            } else {
                4 + visit.segments.count_ones()
            }
        };
        let segments: u64 = self.visits.iter().map(|visit| u64::from(cost(visit))).sum();
        self.nanoseconds = 20 + segments * (generations as u64 + 1) * self.picoseconds / 1000;
        let Store { kernel, links, copies: [even, uneven], edges, index, shape, .. } = &mut self.store;
        let (source, target) = if self.current == 0 { (even, uneven) } else { (uneven, even) };
        let (round, tiles) =
            (Round { links, source: cast_slice(source), generations, odd }, (&**kernel, &*index));
        let mut target = cast_slice_mut(target);
        let count @ 2.. = threads.count_for(self.nanoseconds) else {
            return edges.visit(
                tiles,
                &round,
                &self.visits,
                Target { words: target, first: 0 },
                &mut self.changes,
            );
        };
        // In order, each share of the tiles has a stretch of the target to itself.
        self.visits.sort_unstable_by_key(|visit| visit.tile);
        let share = self.visits.len().div_ceil(4 * count);
        let (mut first, mut shares) = (0, Vec::new());
        for (visits, changes) in self.visits.chunks(share).zip(self.changes.chunks_mut(share)) {
            let end = visits[visits.len() - 1].tile as usize + 1;
            let own;
            (own, target) = target.split_at_mut((end - first) * shape.words);
            shares.push((visits, Target { words: own, first }, changes));
            first = end;
        }
        threads.share(self.nanoseconds, &mut shares, |(visits, target, changes)| {
            edges.visit(tiles, &round, visits, Target { words: target.words, ..*target }, changes);
        });
    }

    /// Wakes what the last visits changed, and leaves `changes` empty.
    #[inline(always)]
    fn wake_changed(&mut self) {
        for index in 0..self.visits.len() {
            let changes = std::mem::take(&mut self.changes[index]);
            if changes.segments() != 0 {
                self.wake(self.visits[index].tile, changes);
            }
        }
    }

    #[inline(always)]
    fn wake(&mut self, tile: u32, changes: Changes) {
        self.summaries.forget(tile);
        let woken = changes.by_neighbour();
        // Changes reach the tiles on either side too often for a branch to be predicted, and the others seldom.
        self.wake_row(tile, 1, woken[1]);
        for row in [0, 2] {
            if woken[row][0] | woken[row][1] | woken[row][2] != 0 {
                self.wake_row(tile, row, woken[row]);
            }
        }
        if self.store.edges.is_crossed(Visit { tile, segments: changes.segments() }) {
            self.wake_across_edge(tile);
        }
    }

    fn wake_across_edge(&mut self, tile: u32) {
        for index in 0..self.store.edges.keys_across(tile).len() {
            let key = self.store.edges.keys_across(tile)[index];
            self.awake.wake(self.store.find_or_add(key), ALL);
        }
    }

    /// Wakes segments in a row of a tile's neighbourhood.
    #[inline(always)]
    fn wake_row(&mut self, tile: u32, row: usize, woken: [Segments; 3]) {
        for (direction, mut segments) in (3 * row..).zip(woken) {
            let mut neighbour = self.store.links[tile as usize][direction];
            if (neighbour == NONE) & (segments != 0) {
                (neighbour, segments) =
                    self.store.add_beside(tile, direction).map_or((NONE, 0), |added| (added, segments));
            }
            self.awake.wake(neighbour, segments);
        }
    }

    /// Sets a cell of the present generation.
    pub fn set(&mut self, x: i64, y: i64, state: u8) {
        let (tile, changes) = self.store.set(self.current, x, y, state);
        self.summaries.forget(tile);
        if self.stride.is_some() {
            let segments = changes.by_neighbour()[1][1];
            match self.unstepped.last_mut().filter(|last| last.tile == tile) {
                Some(last) => last.segments |= segments,
                None => self.unstepped.push(Visit { tile, segments }),
            }
            self.wake(tile, changes);
        }
    }
}
