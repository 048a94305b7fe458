//! The band that one rank holds.

use std::{ops::Range, sync::Arc};

use hashbrown::HashMap;
use lifelab_model::{
    Pattern, Point, Rect, Rule, Space,
    pattern::{Fill, Placed},
    space::Topology,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::squares;
use crate::{
    engine::{
        Counted, Dense, Options, Setup, Tally,
        flat::{self, FlatEngine},
    },
    runtime::{
        cluster::{Cluster, LEADER, Order, decode, encode},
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

/// The first `count` ranks of a cluster, which hold a band each.
#[derive(Clone, Copy)]
pub struct Ranks {
    pub cluster: &'static Cluster,
    pub count: usize,
}

impl Ranks {
    pub fn rows(self, space: &Space, rank: usize) -> Range<u64> {
        Dense::band_rows(&(0..space.height().expect("a grid in bands is finite")), self.count, rank)
    }

    /// Sends the followers a request about the grid that has this number.
    pub fn tell(self, number: u64, request: Request) {
        let order = Order::Band(number, encode(&request));
        (1..self.count).for_each(|rank| self.cluster.send(rank, &order));
    }

    /// Every band's answer to what they were last told, from the top down.
    pub fn answers<T: DeserializeOwned>(self, own: T) -> Vec<T> {
        [own].into_iter().chain((1..self.count).map(|rank| self.cluster.receive(rank))).collect()
    }

    /// Every rank calls this with its own value, and gets them all combined.
    fn all_reduce<T: Serialize + DeserializeOwned>(self, own: T, combine: fn(T, T) -> T) -> T {
        if !self.cluster.is_leader() {
            self.cluster.send(LEADER, &own);
            return self.cluster.receive(LEADER);
        }
        let all = (1..self.count).map(|rank| self.cluster.receive(rank)).fold(own, combine);
        (1..self.count).for_each(|rank| self.cluster.send(rank, &all));
        all
    }
}

pub(super) struct Part {
    pub engine: Dense,
    /// The grid's corner, from which the engine counts.
    origin: Point,
    area: Rect,
}

impl Part {
    /// Every rank calls this at once, and all fail if one lacks the memory. The cells are `given` unless they are random.
    pub fn new(
        ranks: Ranks,
        setup: &Arc<Setup>,
        fill: Option<Fill>,
        memory: Quota,
        given: impl FnOnce() -> Vec<Placed>,
    ) -> Result<Self, OutOfMemory> {
        let (Ranks { cluster, count }, rank, space) = (ranks, ranks.cluster.rank, setup.space);
        let (origin, rows) = (space.corner(), ranks.rows(&space, rank));
        let (size, height) = (setup.size().expect("a grid in bands is finite"), rows.end - rows.start);
        let scratch = fill.map_or(0, |fill| fill.scratch_bytes(size));
        let bytes = Dense::bytes(setup, (size.0, height)).1.max(scratch);
        ranks.all_reduce(memory.check(bytes, bytes), Result::and)?;

        let area = Rect::new(origin.offset(0, rows.start), size.0, height);
        let total = |own: u64| ranks.all_reduce(own, |first, second| first + second);
        let block_rows = rows.start / 64..rows.end.div_ceil(64);
        let mut blocks = fill.map_or_else(given, |fill| fill.blocks(size, block_rows, total));
        if fill.is_some() && setup.rule.is_background_alive(&0u8.into()) {
            let stored = Pattern::from_blocks(&origin, blocks).inverted(&area);
            blocks = stored.blocks(&origin).expect("a grid is not too wide");
        }
        let wraps = space.topology() == Topology::Torus;
        let above = (rank > 0 || wraps).then(|| (rank + count - 1) % count);
        let below = (rank + 1 < count || wraps).then(|| (rank + 1) % count);
        let neighbours = Neighbours { cluster, ranks: [above, below] };
        Ok(Self { engine: Dense::part(setup, rows, Some(neighbours), &blocks), origin, area })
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
        // This rank's band of each grid, by the grid's number.
        let mut parts: HashMap<u64, Part> = HashMap::new();
        loop {
            let (number, request) = match self.receive(LEADER) {
                Order::Band(number, request) => (number, decode(&request)),
                Order::Dismiss => return,
                Order::Jobs { kind, spec } => {
                    do_jobs(&kind, &spec, &options);
                    continue;
                }
            };
            match (request, parts.get_mut(&number)) {
                (Request::Begin { rule, space, bands, fill, is_limited }, _) => {
                    let setup = Setup::new(rule, space, *options, 1);
                    let memory = if is_limited { setup.memory } else { Quota::UNLIMITED };
                    let given = || flat::blocks(|visit| squares::receive(self, LEADER, visit));
                    let part = Part::new(Ranks { cluster: self, count: bands }, &setup, fill, memory, given);
                    parts.extend(part.map(|part| (number, part)));
                }
                (_, None) => unreachable!("a band is begun before it is used"),
                (Request::Advance { generations, odd }, Some(part)) => {
                    part.engine.step(generations, odd.into())
                }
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
    }
}
