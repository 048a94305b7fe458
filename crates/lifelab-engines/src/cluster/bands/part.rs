//! The band that one rank holds.

use std::{ops::Range, sync::Arc};

use hashbrown::HashMap;
use lifelab_kernel::Isa;
use lifelab_model::{
    Pattern, Point, Rect, Rule, Space,
    pattern::{Fill, Placed},
    space::Topology,
};
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::{blocks, squares};
use crate::{
    Options,
    cluster::{Cluster, LEADER, RuleText},
    engine::{Dense, FlatEngine, Setting, Workers},
    world::Tally,
};

/// What the leader asks of a band.
#[derive(Serialize, Deserialize)]
pub enum Request {
    Begin { rule: RuleText, grid: String, bands: usize, fill: Option<Fill> },
    Advance { generations: u64, odd: bool },
    Tally(Counted),
    Scan,
    Sample { columns: Vec<usize>, rows: Vec<usize> },
    Set { x: i64, y: i64, state: u8 },
    Fingerprint,
    End,
}

/// The cells that a population is of.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Counted {
    Occupied,
    OddStates,
    /// The live ones, while a B0 rule's background is alive.
    Empty,
}

/// A grid, and how it is shared out.
pub(super) struct Layout {
    pub rule: Rule,
    pub space: Space,
    pub bands: usize,
    pub fill: Option<Fill>,
}

impl Layout {
    fn size(&self) -> (u64, u64) {
        self.space.size().expect("a grid in bands is finite")
    }

    fn rows(&self, rank: usize) -> Range<u64> {
        Dense::band_rows(&(0..self.size().1), self.bands, rank)
    }

    pub fn block_rows(&self, rank: usize) -> Range<u64> {
        let rows = self.rows(rank);
        rows.start / 64..rows.end.div_ceil(64)
    }

    /// The bytes that a rank needs and those that it may take, if they are too few.
    pub fn shortage(&self, rank: usize, options: &Options) -> Option<(u64, u64)> {
        let (rows, limit) = (self.rows(rank), options.memory.unwrap_or(u64::MAX).min(isize::MAX as u64));
        let needed = Dense::bytes_needed(&self.rule.program(), (self.size().0, rows.end - rows.start))
            .max(self.fill.map_or(0, |fill| fill.scratch_bytes(self.size())));
        (needed > limit).then_some((needed, limit))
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
        options: &Options,
    ) -> Self {
        let (&Layout { ref rule, space, bands, fill }, rank) = (layout, cluster.rank);
        let (origin, rows) = (space.corner(), layout.rows(rank));
        let area = Rect::new(origin.offset(0, rows.start), layout.size().0, rows.end - rows.start);
        let mut blocks =
            fill.map_or_else(given, |fill| fill.blocks(layout.size(), layout.block_rows(rank), total));
        if fill.is_some() && rule.is_background_alive(&0u8.into()) {
            let stored = Pattern::from_blocks(&origin, blocks).inverted(&area);
            blocks = stored.blocks(&origin).expect("a grid is not too wide");
        }
        let wraps = space.topology() == Topology::Torus;
        let ranks = [
            (rank > 0 || wraps).then(|| (rank + bands - 1) % bands),
            (rank + 1 < bands || wraps).then(|| (rank + 1) % bands),
        ];
        let setting = Setting {
            program: &rule.program(),
            lattice: rule.lattice(),
            alternates: rule.time_period() > 1,
            space,
            isa: options.isa.unwrap_or_else(Isa::best),
            memory: u64::MAX,
            workers: Arc::new(Workers::new(options.threads)),
        };
        Self {
            engine: Dense::part(setting, rows, Some(Neighbours { cluster, ranks }), &blocks),
            origin,
            area,
        }
    }

    pub fn tally(&self, counted: Counted) -> (BigUint, Option<Rect>) {
        let Tally { population, bounds } = match counted {
            Counted::Occupied => Tally::of(&self.engine, &self.origin, false),
            Counted::OddStates => Tally::of(&self.engine, &self.origin, true),
            Counted::Empty => self.engine.pattern(&self.origin).inverted(&self.area).into(),
        };
        (population, bounds)
    }
}

/// The ranks above and below a band. There is none beyond a dead edge.
pub(crate) struct Neighbours {
    cluster: &'static Cluster,
    ranks: [Option<usize>; 2],
}

impl Neighbours {
    /// Trades the band's top and bottom rows for the nearest rows of the bands above and below.
    pub fn exchange(&self, mail: [&mut Vec<u64>; 2]) {
        let sides: Vec<_> =
            self.ranks.into_iter().zip(mail).filter_map(|(rank, rows)| Some((rank?, rows))).collect();
        sides.iter().for_each(|(rank, rows)| self.cluster.send_bytes(*rank, bytemuck::cast_slice(rows)));
        // Where one rank is on both sides, its top rows come first, and they are the ones below.
        for (rank, rows) in sides.into_iter().rev() {
            bytemuck::cast_slice_mut(rows).copy_from_slice(&self.cluster.receive_bytes(rank));
        }
    }
}

/// The bands that a follower holds, by the numbers of their grids.
#[derive(Default)]
pub(crate) struct Parts(HashMap<u64, Part>);

impl Parts {
    pub fn obey(&mut self, cluster: &'static Cluster, number: u64, request: Request, options: &Options) {
        let part = self.0.get_mut(&number);
        match (request, part) {
            (Request::Begin { rule, grid, bands, fill }, _) => {
                let layout = Layout {
                    rule: rule.rule(),
                    space: grid.parse().expect("a grid reads back"),
                    bands,
                    fill,
                };
                self.0.extend(begin(cluster, &layout, options).map(|part| (number, part)));
            }
            (_, None) => unreachable!("a band is begun before it is used"),
            (Request::Advance { generations, odd }, Some(part)) => part.engine.step(generations, odd),
            (Request::Tally(counted), Some(part)) => cluster.send(LEADER, &part.tally(counted)),
            (Request::Scan, Some(part)) => squares::send(cluster, LEADER, |visit| part.engine.scan(visit)),
            (Request::Sample { columns, rows }, Some(part)) => {
                cluster.send(LEADER, &part.engine.sample(&columns, &rows))
            }
            (Request::Set { x, y, state }, Some(part)) => part.engine.set(x, y, state),
            (Request::Fingerprint, Some(part)) => cluster.send(LEADER, &part.engine.fingerprint()),
            (Request::End, _) => drop(self.0.remove(&number)),
        }
    }
}

/// A follower's side of [`Spread::new`](super::Spread::new).
fn begin(cluster: &'static Cluster, layout: &Layout, options: &Options) -> Option<Part> {
    cluster.send(LEADER, &layout.shortage(cluster.rank, options));
    let given = || blocks(|visit| squares::receive(cluster, LEADER, visit));
    let total = |own: u64| {
        cluster.send(LEADER, &own);
        cluster.receive(LEADER)
    };
    cluster.receive::<bool>(LEADER).then(|| Part::new(cluster, layout, given, total, options))
}
