//! The dense engine, distributed over the ranks of a cluster.
//!
//! Each rank holds a band of rows on a dense engine of its own, and exchanges halos with the ranks above and below.
//! The leader's [`World`](crate::World) sees all the bands together as one engine.

mod part;
mod squares;

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use lifelab_kernel::Program;
use lifelab_model::{
    Budget, Pattern, Point, Rule, Space,
    pattern::{Fill, Placed},
};
use serde::de::DeserializeOwned;

pub use part::Neighbours;

use self::part::{Layout, Part, Request};
use super::{
    Counted, Dense, EngineKind, Failure, Setup, Started, Status, Tally, WorldError,
    flat::{self, FlatEngine, Visitor},
    setup::plain_size,
};
use crate::{
    canvas::View,
    runtime::{
        cluster::{Cluster, Order, encode},
        memory::{OutOfMemory, Quota},
    },
};

/// With fewer cells, a round between exchanges is over in less than a millisecond on one core.
const FEWEST_CELLS: u128 = 1 << 22;

impl Cluster {
    /// Says why a run is better left to rank 0, or gives `None` if it should be cut into bands. `engine` is the
    /// one that the user named, and the run starts with about `population` cells.
    pub fn reason_to_run_alone(
        &self,
        rule: &Rule,
        space: &Space,
        engine: Option<EngineKind>,
        population: u128,
    ) -> Option<&'static str> {
        let cells = space.size().map_or(0, |(width, height)| u128::from(width) * u128::from(height));
        match (self.bands(&rule.program(), space), engine) {
            (Err(reason), _) => Some(reason),
            (_, Some(EngineKind::Dense)) => None,
            (_, Some(_)) => Some("only the dense engine is cut into bands"),
            _ if cells < FEWEST_CELLS => {
                Some("the grid is too small to gain from bands, unless the dense engine is named")
            }
            _ if population < cells / 1024 => {
                Some("the grid is too empty to gain from bands, unless the dense engine is named")
            }
            _ => None,
        }
    }

    /// How many ranks get a band of a grid, or why it cannot be cut.
    fn bands(&self, program: &Program, space: &Space) -> Result<usize, &'static str> {
        let (_, height) = plain_size(space)
            .ok_or("only a plain torus or a finite grid with dead edges is cut into bands")?;
        match Dense::most_bands(program, height).min(self.ranks() as u64) {
            ..2 => Err("the grid has too few rows for two bands"),
            bands => Ok(bands as usize),
        }
    }
}

/// The cluster and how many of its ranks share the grid, if they do.
pub fn ranks(setup: &Setup) -> Option<(&'static Cluster, usize)> {
    let cluster = setup.runtime.cluster.filter(|_| setup.options.engine == Some(EngineKind::Dense))?;
    Some((cluster, cluster.bands(&setup.program, &setup.space).ok()?))
}

pub fn start(
    setup: &Arc<Setup>,
    ranks: (&'static Cluster, usize),
    pattern: &Pattern,
    memory: Quota,
) -> Started {
    let bytes = pattern.block_count().saturating_mul(size_of::<Placed>() as u64);
    memory.check(bytes, bytes)?;
    Distributed::start(setup, ranks, (&pattern.blocks(&setup.space.corner())?, None), memory)
}

/// Each rank fills its own band at random, so no rank ever holds the whole grid.
pub fn start_filled(setup: &Arc<Setup>, fill: Fill) -> Started {
    setup.space.size().map_or(Ok(()), |size| fill.check(size))?;
    let reason = "cannot divide this grid among the ranks of a cluster";
    let ranks = ranks(setup).ok_or(WorldError::UnsuitableEngine { engine: EngineKind::Dense, reason })?;
    Distributed::start(setup, ranks, (&[], Some(fill)), setup.runtime.memory)
}

/// The leader's band, and the way to the others.
struct Distributed {
    cluster: &'static Cluster,
    /// Tells it from other grids that the followers hold.
    number: u64,
    bands: usize,
    own: Part,
}

impl Distributed {
    /// Gives a band to each of the first `bands` ranks, unless one of them has no room for it.
    fn start(
        setup: &Arc<Setup>,
        (cluster, bands): (&'static Cluster, usize),
        (blocks, fill): (&[Placed], Option<Fill>),
        memory: Quota,
    ) -> Started {
        static NUMBERS: AtomicU64 = AtomicU64::new(0);
        let (layout, number) =
            (Layout { setup: setup.clone(), bands, fill }, NUMBERS.fetch_add(1, Ordering::Relaxed));
        let (rule, space) = (setup.rule.clone(), setup.space);
        let begin = Request::Begin { rule, space, bands, fill, is_limited: memory != Quota::UNLIMITED };
        let order = Order::Band(number, encode(&begin));
        (1..bands).for_each(|rank| cluster.send(rank, &order));

        let answers: Vec<Result<(), OutOfMemory>> = (1..bands).map(|rank| cluster.receive(rank)).collect();
        let room = answers.into_iter().fold(layout.check_memory(0, memory.whole()), Result::and);
        (1..bands).for_each(|rank| cluster.send(rank, &room.is_ok()));
        room?;

        let blocks_of = |rank: usize| {
            let rows = layout.block_rows(rank);
            let [start, end] =
                [rows.start, rows.end].map(|row| blocks.partition_point(|placed| placed.row < row as i64));
            &blocks[start..end]
        };
        for rank in (1..bands).filter(|_| fill.is_none()) {
            squares::send(cluster, rank, |visit| {
                blocks_of(rank)
                    .iter()
                    .for_each(|placed| visit(placed.column * 64, placed.row * 64, placed.block.planes()))
            });
        }
        let total = |own: u64| {
            let total: u64 = (1..bands).map(|rank| cluster.receive::<u64>(rank)).sum::<u64>() + own;
            (1..bands).for_each(|rank| cluster.send(rank, &total));
            total
        };
        let own = Part::new(cluster, &layout, || blocks_of(0).to_vec(), total);
        Self { cluster, number, bands, own }.at(setup.space.corner())
    }

    fn tell(&self, request: Request) {
        let order = Order::Band(self.number, encode(&request));
        (1..self.bands).for_each(|rank| self.cluster.send(rank, &order));
    }

    /// Every band's answer to what they were last told, from the top down.
    fn answers<T: DeserializeOwned>(&self, own: T) -> Vec<T> {
        [own].into_iter().chain((1..self.bands).map(|rank| self.cluster.receive(rank))).collect()
    }
}

impl FlatEngine for Distributed {
    fn advance(&mut self, generations: u64, odd: bool, budget: &mut Budget) -> Result<u64, Failure> {
        let generations = self.own.engine.afford(generations, budget);
        self.tell(Request::Advance { generations, odd });
        self.own.engine.step(generations, odd);
        Ok(generations)
    }

    /// One band at a time, so that the leader never holds them all.
    fn scan(&self, visit: Visitor<'_>) {
        self.own.engine.scan(visit);
        for rank in 1..self.bands {
            self.cluster.send(rank, &Order::Band(self.number, encode(&Request::Scan)));
            squares::receive(self.cluster, rank, visit);
        }
    }

    fn pattern(&self, origin: &Point) -> Pattern {
        Pattern::from_blocks(origin, flat::blocks(|visit| self.scan(visit)))
    }

    fn count(&self, _: &Point, counted: &Counted) -> Tally {
        self.tell(Request::Count(counted.clone()));
        let tallies = self.answers(self.own.count(counted));
        Tally {
            population: tallies.iter().map(|tally| &tally.population).sum(),
            bounds: tallies
                .into_iter()
                .filter_map(|tally| tally.bounds)
                .reduce(|upper, lower| upper.union(&lower)),
        }
    }

    fn status(&self) -> Status {
        self.own.engine.status()
    }

    fn draw(&self, view: &mut View<'_>) {
        self.own.engine.draw_whole(view, self, |columns, rows| {
            self.tell(Request::Sample { columns: columns.to_vec(), rows: rows.to_vec() });
            self.answers(self.own.engine.sample(columns, rows)).concat()
        });
    }

    fn set(&mut self, x: i64, y: i64, state: u8) {
        self.tell(Request::Set { x, y, state });
        self.own.engine.set(x, y, state);
    }

    fn fingerprint(&mut self) -> u64 {
        self.tell(Request::Fingerprint);
        let own = self.own.engine.fingerprint();
        Dense::fingerprint_of_bands(self.answers(own))
    }
}

impl Drop for Distributed {
    fn drop(&mut self) {
        self.tell(Request::End);
    }
}
