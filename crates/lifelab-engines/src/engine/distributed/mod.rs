//! The dense engine, distributed over the ranks of a cluster.
//!
//! Each rank holds a band of rows on a dense engine of its own, and exchanges halos with the ranks above and below.
//! The leader's [`World`](crate::World) sees all the bands together as one engine.

mod part;
mod squares;

use std::ops::Range;
use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use lifelab_kernel::Program;
use lifelab_model::{
    Budget, Pattern, Point, Rule, Space,
    pattern::{Fill, Placed},
};

pub use part::Neighbours;

use self::part::{Part, Ranks, Request};
use super::{
    Counted, Dense, EngineKind, Failure, Setup, Started, Status, Tally, WorldError,
    flat::{self, FlatEngine, Visitor},
    setup::plain_size,
};
use crate::{
    canvas::View,
    runtime::{
        cluster::{Cluster, Order, encode},
        memory::Quota,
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
            _ if rule.chance().is_some() => Some("a run with chance is not cut into bands"),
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

/// The ranks that share the grid, if any do.
pub fn ranks(setup: &Setup) -> Option<Ranks> {
    let cluster = setup
        .options
        .cluster
        .filter(|_| setup.options.engine == Some(EngineKind::Dense) && setup.draws.is_none())?;
    Some(Ranks { cluster, count: cluster.bands(&setup.program, &setup.space).ok()? })
}

pub fn start(setup: &Arc<Setup>, ranks: Ranks, pattern: &Pattern, memory: Quota) -> Started {
    let bytes = pattern.block_count().saturating_mul(size_of::<Placed>() as u64);
    memory.check(bytes, bytes)?;
    Distributed::start(setup, ranks, &pattern.blocks(&setup.space.corner())?, None, memory)
}

/// Each rank fills its own band at random, so no rank ever holds the whole grid.
pub fn start_filled(setup: &Arc<Setup>, fill: Fill) -> Started {
    setup.space.size().map_or(Ok(()), |size| fill.check(size))?;
    let reason = "cannot divide this grid among the ranks of a cluster";
    let ranks = ranks(setup).ok_or(WorldError::UnsuitableEngine { engine: EngineKind::Dense, reason })?;
    Distributed::start(setup, ranks, &[], Some(fill), setup.memory)
}

/// The leader's band, and the way to the others.
struct Distributed {
    ranks: Ranks,
    /// Tells it from other grids that the followers hold.
    number: u64,
    own: Part,
}

impl Distributed {
    /// Gives a band to each rank, unless one of them has no room for it.
    fn start(
        setup: &Arc<Setup>,
        ranks: Ranks,
        blocks: &[Placed],
        fill: Option<Fill>,
        memory: Quota,
    ) -> Started {
        static NUMBERS: AtomicU64 = AtomicU64::new(0);
        let (number, is_limited) = (NUMBERS.fetch_add(1, Ordering::Relaxed), memory != Quota::UNLIMITED);
        let (rule, space) = (setup.rule.clone(), setup.space);
        ranks.tell(number, Request::Begin { rule, space, bands: ranks.count, fill, is_limited });
        let blocks_of = |rank: usize| {
            let Range { start, end } = ranks.rows(&space, rank);
            let first_at = |y: u64| blocks.partition_point(|placed| 64 * placed.row < y as i64);
            &blocks[first_at(start)..first_at(end)]
        };
        let share_out = || {
            for rank in 1..ranks.count {
                squares::send(ranks.cluster, rank, |visit| flat::scan_blocks(blocks_of(rank), visit));
            }
            blocks_of(0).to_vec()
        };
        Self { ranks, number, own: Part::new(ranks, setup, fill, memory.whole(), share_out)? }
            .at(space.corner())
    }

    fn tell(&self, request: Request) {
        self.ranks.tell(self.number, request);
    }
}

impl FlatEngine for Distributed {
    const SCANS_BLOCKS: bool = true;

    fn advance(&mut self, generations: u64, from: u64, budget: &mut Budget) -> Result<u64, Failure> {
        let odd = from % 2 == 1;
        let generations = self.own.engine.afford(generations, budget);
        self.tell(Request::Advance { generations, odd });
        self.own.engine.step(generations, from);
        Ok(generations)
    }

    /// One band at a time, so that the leader never holds them all.
    fn scan(&self, visit: Visitor<'_>) {
        self.own.engine.scan(visit);
        for rank in 1..self.ranks.count {
            self.ranks.cluster.send(rank, &Order::Band(self.number, encode(&Request::Scan)));
            squares::receive(self.ranks.cluster, rank, visit);
        }
    }

    fn count(&self, _: &Point, counted: &Counted) -> Tally {
        self.tell(Request::Count(counted.clone()));
        let tallies = self.ranks.answers(self.own.count(counted));
        let population = tallies.iter().map(|tally| &tally.population).sum();
        let boxes = tallies.into_iter().filter_map(|tally| tally.bounds);
        Tally { population, bounds: boxes.reduce(|upper, lower| upper.union(&lower)) }
    }

    fn status(&self) -> Status {
        self.own.engine.status()
    }

    fn draw(&self, view: &mut View<'_>) {
        self.own.engine.draw_whole(view, self, |columns, rows| {
            self.tell(Request::Sample { columns: columns.to_vec(), rows: rows.to_vec() });
            self.ranks.answers(self.own.engine.sample(columns, rows)).concat()
        });
    }

    fn set(&mut self, x: i64, y: i64, state: u8) {
        self.tell(Request::Set { x, y, state });
        self.own.engine.set(x, y, state);
    }

    fn fingerprint(&mut self) -> u64 {
        self.tell(Request::Fingerprint);
        Dense::fingerprint_of_bands(self.ranks.answers(self.own.engine.fingerprint()))
    }
}

impl Drop for Distributed {
    fn drop(&mut self) {
        self.tell(Request::End);
    }
}
