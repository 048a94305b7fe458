//! The band that one rank holds.

use std::{ops::Range, sync::Arc};

use hashbrown::HashMap;
use lifelab_model::{
    Pattern, Point, Rect, Rule, Space,
    pattern::{Fill, Placed},
    space::Topology,
};
use serde::{Deserialize, Serialize};

use super::squares;
use crate::{
    engine::{
        Counted, Dense, Options, Setup, Tally,
        flat::{self, FlatEngine},
    },
    runtime::{
        cluster::{Cluster, LEADER, Order, decode},
        memory::{OutOfMemory, Quota},
    },
};

/// What the leader asks of a band.
#[derive(Serialize, Deserialize)]
pub enum Request {
    Begin { rule: Rule, space: Space, bands: usize, fill: Option<Fill>, is_limited: bool },
    Advance { generations: u64, odd: bool },
    Count(Counted),
    Scan,
    Sample { columns: Vec<usize>, rows: Vec<usize> },
    Set { x: i64, y: i64, state: u8 },
    Fingerprint,
    End,
}

/// A grid, and how it is shared out.
pub(super) struct Layout {
    pub setup: Arc<Setup>,
    pub bands: usize,
    pub fill: Option<Fill>,
}

impl Layout {
    fn size(&self) -> (u64, u64) {
        self.setup.size().expect("a grid in bands is finite")
    }

    fn rows(&self, rank: usize) -> Range<u64> {
        Dense::band_rows(&(0..self.size().1), self.bands, rank)
    }

    pub fn block_rows(&self, rank: usize) -> Range<u64> {
        let rows = self.rows(rank);
        rows.start / 64..rows.end.div_ceil(64)
    }

    pub fn check_memory(&self, rank: usize, memory: Quota) -> Result<(), OutOfMemory> {
        let (rows, scratch) = (self.rows(rank), self.fill.map_or(0, |fill| fill.scratch_bytes(self.size())));
        let bytes = Dense::bytes(&self.setup.program, (self.size().0, rows.end - rows.start)).1.max(scratch);
        memory.check(bytes, bytes)
    }
}

pub(super) struct Part {
    pub engine: Dense,
    /// The grid's corner, from which the engine counts.
    origin: Point,
    area: Rect,
}

impl Part {
    /// The band of this rank. Its cells are `given` unless they are random; `total` adds up a number of every band's.
    pub fn new(
        cluster: &'static Cluster,
        layout: &Layout,
        given: impl FnOnce() -> Vec<Placed>,
        total: impl FnOnce(u64) -> u64,
    ) -> Self {
        let (&Layout { ref setup, bands, fill }, rank, space) = (layout, cluster.rank, layout.setup.space);
        let (origin, rows) = (space.corner(), layout.rows(rank));
        let area = Rect::new(origin.offset(0, rows.start), layout.size().0, rows.end - rows.start);
        let mut blocks =
            fill.map_or_else(given, |fill| fill.blocks(layout.size(), layout.block_rows(rank), total));
        if fill.is_some() && setup.rule.is_background_alive(&0u8.into()) {
            let stored = Pattern::from_blocks(&origin, blocks).inverted(&area);
            blocks = stored.blocks(&origin).expect("a grid is not too wide");
        }
        let wraps = space.topology() == Topology::Torus;
        let ranks = [
            (rank > 0 || wraps).then(|| (rank + bands - 1) % bands),
            (rank + 1 < bands || wraps).then(|| (rank + 1) % bands),
        ];
        Self { engine: Dense::part(setup, rows, Some(Neighbours { cluster, ranks }), &blocks), origin, area }
    }

    pub fn count(&self, counted: &Counted) -> Tally {
        let own = Counted::Empty(self.area.clone());
        self.engine.count(&self.origin, if matches!(counted, Counted::Empty(_)) { &own } else { counted })
    }
}

/// The ranks above and below a band. There is none beyond a dead edge.
pub struct Neighbours {
    cluster: &'static Cluster,
    ranks: [Option<usize>; 2],
}

impl Neighbours {
    /// Trades the band's top and bottom rows for the nearest rows of the bands above and below.
    pub fn exchange(&self, buffers: [&mut Vec<u64>; 2]) {
        let sides: Vec<_> =
            self.ranks.into_iter().zip(buffers).filter_map(|(rank, rows)| Some((rank?, rows))).collect();
        sides.iter().for_each(|(rank, rows)| self.cluster.send_bytes(*rank, bytemuck::cast_slice(rows)));
        // Where one rank is on both sides, its top rows come first, and they are the ones below.
        for (rank, rows) in sides.into_iter().rev() {
            bytemuck::cast_slice_mut(rows).copy_from_slice(&self.cluster.receive_bytes(rank));
        }
    }
}

impl Cluster {
    /// Follows the leader until it dismisses this rank. `claim` says how this rank may use its machine, and is
    /// called only once there is work.
    pub fn serve(&'static self, claim: impl FnOnce() -> Options, do_jobs: impl Fn(&str, &[u8], &Options)) {
        let options = std::cell::LazyCell::new(|| Options { cluster: None, ..claim() });
        let mut parts = HashMap::new();
        loop {
            match self.receive(LEADER) {
                Order::Jobs { kind, spec } => do_jobs(&kind, &spec, &options),
                Order::Band(number, request) => self.handle(&mut parts, number, decode(&request), &options),
                Order::Dismiss => return,
            }
        }
    }

    /// `parts` has this rank's band of each grid, by the grid's number.
    fn handle(
        &'static self,
        parts: &mut HashMap<u64, Part>,
        number: u64,
        request: Request,
        options: &Options,
    ) {
        match (request, parts.get_mut(&number)) {
            (Request::Begin { rule, space, bands, fill, is_limited }, _) => {
                let setup = Setup::new(rule, space, *options, 1);
                let memory = if is_limited { setup.runtime.memory } else { Quota::UNLIMITED };
                parts.extend(self.begin(&Layout { setup, bands, fill }, memory).map(|part| (number, part)));
            }
            (_, None) => unreachable!("a band is begun before it is used"),
            (Request::Advance { generations, odd }, Some(part)) => part.engine.step(generations, odd),
            (Request::Count(counted), Some(part)) => self.send(LEADER, &part.count(&counted)),
            (Request::Scan, Some(part)) => squares::send(self, LEADER, |visit| part.engine.scan(visit)),
            (Request::Sample { columns, rows }, Some(part)) => {
                self.send(LEADER, &part.engine.sample(&columns, &rows))
            }
            (Request::Set { x, y, state }, Some(part)) => part.engine.set(x, y, state),
            (Request::Fingerprint, Some(part)) => self.send(LEADER, &part.engine.fingerprint()),
            (Request::End, _) => drop(parts.remove(&number)),
        }
    }

    /// A follower's side of [`Distributed::start`](super::Distributed::start).
    fn begin(&'static self, layout: &Layout, memory: Quota) -> Option<Part> {
        self.send(LEADER, &layout.check_memory(self.rank, memory));
        let given = || flat::blocks(|visit| squares::receive(self, LEADER, visit));
        let total = |own: u64| {
            self.send(LEADER, &own);
            self.receive(LEADER)
        };
        self.receive::<bool>(LEADER).then(|| Part::new(self, layout, given, total))
    }
}
