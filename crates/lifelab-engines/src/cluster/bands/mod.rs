//! A dense grid that is spread over ranks.
//!
//! Each rank holds a band of rows on a dense engine of its own, whose outermost halos come from the ranks above
//! and below. To the leader's [`World`](crate::World) all of them together are one engine.

mod part;
mod squares;

use std::sync::atomic::{AtomicU64, Ordering};

use lifelab_model::{
    Budget, Pattern, Point, Rect, Rule, Space,
    pattern::{Block, Fill, Placed},
    space::Topology,
};
use serde::de::DeserializeOwned;

pub(crate) use part::{Counted, Neighbours};
pub(super) use part::{Parts, Request};

use self::part::{Layout, Part};
use super::{Cluster, Order, RuleText};
use crate::{
    EngineKind, Options, WorldError,
    engine::{Dense, FlatEngine, OutOfMemory, View, Visitor},
    world::Tally,
};

/// With fewer cells, a round between exchanges is over in less than a millisecond on one core.
const FEWEST_CELLS: u128 = 1 << 22;

/// The cells to start with.
pub(crate) enum Cells {
    /// Row by row, counted from the grid's corner.
    Blocks(Vec<Placed>),
    /// True cells at generation 0, of which each rank draws its own.
    Random(Fill),
}

impl Cluster {
    /// Says why a run is better left to rank 0, unless it is worth spreading with the dense engine. `engine` is the
    /// one that the user named, and the run starts with about `population` cells.
    pub fn objection(
        &self,
        rule: &Rule,
        space: &Space,
        engine: Option<EngineKind>,
        population: u128,
    ) -> Option<&'static str> {
        let cells = space.size().map_or(0, |(width, height)| u128::from(width) * u128::from(height));
        match (self.bands(rule, space), engine) {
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
    pub(crate) fn bands(&self, rule: &Rule, space: &Space) -> Result<usize, &'static str> {
        let size = space.size().filter(|_| matches!(space.topology(), Topology::Torus | Topology::Dead));
        let (_, height) =
            size.ok_or("only a plain torus or a finite grid with dead edges is cut into bands")?;
        match Dense::most_bands(&rule.program(), height).min(self.ranks as u64) {
            ..2 => Err("the grid has too few rows for two bands"),
            bands => Ok(bands as usize),
        }
    }
}

/// The leader's band, and its hold on the others.
pub(crate) struct Spread {
    cluster: &'static Cluster,
    /// Tells it from other grids that the followers hold.
    number: u64,
    bands: usize,
    own: Part,
}

impl Spread {
    /// Gives a band to each of the first `bands` ranks, unless one of them has no room for it.
    pub fn new(
        cluster: &'static Cluster,
        bands: usize,
        (rule, space): (&Rule, Space),
        cells: Cells,
        options: Options,
    ) -> Result<Self, WorldError> {
        static NUMBERS: AtomicU64 = AtomicU64::new(0);
        let (fill, blocks) = match cells {
            Cells::Blocks(blocks) => (None, blocks),
            Cells::Random(fill) => (Some(fill), Vec::new()),
        };
        let layout = Layout { rule: rule.clone(), space, bands, fill };
        let number = NUMBERS.fetch_add(1, Ordering::Relaxed);
        let begin = Request::Begin { rule: RuleText::of(rule), grid: space.to_string(), bands, fill };
        let order = Order::Band(number, begin);
        (1..bands).for_each(|rank| cluster.send(rank, &order));

        let answers: Vec<Option<(u64, u64)>> = (1..bands).map(|rank| cluster.receive(rank)).collect();
        let shortage = layout.shortage(0, &options).or(answers.into_iter().flatten().next());
        (1..bands).for_each(|rank| cluster.send(rank, &shortage.is_none()));
        if let Some((needed, limit)) = shortage {
            return Err(WorldError::Memory { needed, limit });
        }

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
        let own = Part::new(cluster, &layout, || blocks_of(0).to_vec(), total, &options);
        Ok(Self { cluster, number, bands, own })
    }

    fn tell(&self, request: Request) {
        let order = Order::Band(self.number, request);
        (1..self.bands).for_each(|rank| self.cluster.send(rank, &order));
    }

    /// Every band's answer to what they were last told, from the top down.
    fn answers<T: DeserializeOwned>(&self, own: T) -> Vec<T> {
        [own].into_iter().chain((1..self.bands).map(|rank| self.cluster.receive(rank))).collect()
    }

    /// Counts cells where they lie.
    pub fn tally(&self, counted: Counted) -> Tally {
        self.tell(Request::Tally(counted));
        let (populations, bounds): (Vec<_>, Vec<_>) =
            self.answers(self.own.tally(counted)).into_iter().unzip();
        let around = |upper: Rect, lower: Rect| {
            let (left, right) =
                ((&upper.corner.x).min(&lower.corner.x).clone(), upper.end().x.max(lower.end().x));
            let (width, height) = (right - &left, lower.end().y - &upper.corner.y);
            Rect::new(Point::new(left, upper.corner.y), width.into_parts().1, height.into_parts().1)
        };
        Tally {
            population: populations.into_iter().sum(),
            bounds: bounds.into_iter().flatten().reduce(around),
        }
    }
}

impl FlatEngine for Spread {
    fn advance(&mut self, generations: u64, odd: bool, budget: &mut Budget) -> Result<u64, OutOfMemory> {
        let generations = self.own.engine.afford(generations, budget);
        self.tell(Request::Advance { generations, odd });
        self.own.engine.step(generations, odd);
        Ok(generations)
    }

    /// One band at a time, so that the leader never holds them all.
    fn scan(&self, visit: Visitor<'_>) {
        self.own.engine.scan(visit);
        for rank in 1..self.bands {
            self.cluster.send(rank, &Order::Band(self.number, Request::Scan));
            squares::receive(self.cluster, rank, visit);
        }
    }

    fn pattern(&self, origin: &Point) -> Pattern {
        Pattern::from_blocks(origin, blocks(|visit| self.scan(visit)))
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

impl Drop for Spread {
    fn drop(&mut self) {
        self.tell(Request::End);
    }
}

/// The squares of a dense grid, which are blocks already.
fn blocks(scan: impl FnOnce(Visitor<'_>)) -> Vec<Placed> {
    let mut blocks = Vec::new();
    scan(&mut |x, y, planes| {
        blocks.extend(Block::new(planes).map(|block| Placed { column: x / 64, row: y / 64, block }))
    });
    blocks
}
