//! The engine that steps only the regions where cells are changing.

mod cycle;
mod edges;
mod field;
mod fingerprint;
mod flight;
mod isolated;
mod recogniser;
mod schedule;
mod shapes;
mod ships;
mod store;
mod stride;
mod universe;

use std::sync::Arc;

use lifelab_model::{
    Budget, Pattern, Point, Space,
    orbit::Bounds,
    pattern::{Placed, count_cells},
    space::Topology,
};

use self::{field::Field, isolated::IsolatedCells, ships::Ships, stride::Strides};
pub use self::{
    flight::Flight,
    shapes::{Cluster, Shapes},
    universe::Universe,
};
use super::{
    Cost, Counted, Factory, Failure, Setup, Started, Status, Tally,
    flat::{FlatEngine, Visitor},
};
use crate::{
    canvas::View,
    runtime::{
        gpu::Statistics,
        memory::{OutOfMemory, Quota},
    },
};

/// A ship in flight, and the block and the branches that it takes in a copy of the cells.
const FLIGHT_BYTES: u64 = 2048;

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
    universe: Universe,
    /// Empty after the first step or edit.
    isolated: IsolatedCells,
    strides: Strides,
    /// How many more branches the first pattern had than one of as many adjacent blocks.
    lone_branches: u64,
}

impl Tiles {
    fn new(
        setup: &Arc<Setup>,
        blocks: Vec<Placed>,
        lone_branches: u64,
        memory: Quota,
    ) -> Result<Self, OutOfMemory> {
        let (program, space, isa) = (&setup.program, setup.space, setup.isa);
        // A world may be given another generation, and under a rule that alternates that would change a ship's course.
        let has_ships = space == Space::PLANE && setup.rule.time_period() == 1;
        let universe = Universe::new(program, space, isa, Ships::new(&setup.rule, isa).filter(|_| has_ships));
        // A mirrored edge is only defined one cell deep.
        let is_plain =
            matches!(space.topology(), Topology::Dead | Topology::Torus | Topology::ShiftedTorus { .. });
        let strides = Strides::new(if is_plain { universe.field.store.shape.generations } else { 1 });
        let isolated = IsolatedCells::new(setup);
        let mut tiles = Self { setup: setup.clone(), universe, isolated, strides, lone_branches };
        for placed in blocks {
            if !tiles.isolated.absorb(&placed) {
                let Field { store, current, .. } = &mut tiles.universe.field;
                for (plane, rows) in placed.block.planes().iter().enumerate() {
                    store.load(*current, plane, 64 * placed.column, 64 * placed.row, rows);
                }
            }
            memory.check(tiles.bytes(), 0)?;
        }
        Ok(tiles)
    }

    /// The bytes in use, with room for a copy of the cells. If they are scattered, that copy is mostly branches.
    fn bytes(&self) -> u64 {
        let Field { store, nanoseconds, .. } = &self.universe.field;
        let bytes = store.bytes() + FLIGHT_BYTES * self.universe.flights().len() as u64;
        let threads = self.setup.threads.count_for(*nanoseconds).min(store.slots());
        bytes + bytes.min(160 * self.lone_branches) + threads as u64 * store.shape.scratch_bytes
    }

    fn scan_outside_tiles(&self, visit: Visitor<'_>) {
        self.isolated.scan(visit);
        self.universe.flights().iter().for_each(|flight| flight.scan(self.universe.time(), visit));
    }

    fn run(&mut self, generations: u64, odd: bool, budget: &mut Budget) -> Result<u64, OutOfMemory> {
        // One round may wake several tiles at the grid's edge, and under a wide rule each needs a long list of moves.
        let is_plane = self.setup.space == Space::PLANE;
        let for_edges = if is_plane { 0 } else { 4 * self.universe.field.store.shape.scratch_bytes };
        self.setup.memory.check(self.bytes() + for_edges, for_edges)?;
        self.isolated.cells = Vec::new();
        let stride = self.strides.choose(self.universe.field.stride, generations);
        let threads = &self.setup.threads;
        if self.universe.field.stride != Some(stride) {
            self.universe.field.restart(stride, threads);
            self.setup.memory.check(self.bytes(), 0)?;
        }
        let (rounds, mut done) = (generations / stride as u64, 0);
        while done < rounds {
            if self.universe.is_asleep() {
                done += self.universe.skip(rounds - done);
                budget.spend(100);
                continue;
            }
            self.universe.round(odd != (done * stride as u64 % 2 == 1), threads);
            done += 1;
            let field = &self.universe.field;
            budget.spend(field.nanoseconds);
            let is_changing = self.strides.record(stride, field.nanoseconds, field.restart_nanoseconds());
            if is_changing || budget.is_spent() || self.setup.memory.check(self.bytes(), 0).is_err() {
                break;
            }
        }
        Ok(done * stride as u64)
    }
}

impl FlatEngine for Tiles {
    fn advance(&mut self, generations: u64, from: u64, budget: &mut Budget) -> Result<u64, Failure> {
        let odd = from % 2 == 1;
        let (setup, nanoseconds) = (self.setup.clone(), self.universe.field.nanoseconds);
        Ok(setup.threads.enter(nanoseconds, || self.run(generations, odd, budget))?)
    }

    fn scan(&self, visit: Visitor<'_>) {
        let Field { store, current, .. } = &self.universe.field;
        self.scan_outside_tiles(visit);
        store.tiles().for_each(|tile| store.scan(*current, tile, visit));
    }

    /// With two states, the tiles' words are counted as they lie.
    fn quick_population(&self) -> Option<u64> {
        let (universe, Field { store, current, .. }) = (&self.universe, &self.universe.field);
        (self.setup.program.planes() == 1 && self.isolated.cells.is_empty()).then(|| {
            let in_tiles =
                store.tiles().map(|tile| u64::from(count_cells(self.setup.isa, store.words(*current, tile))));
            in_tiles.chain(universe.ships.as_ref().map(|ships| ships.in_flight.at(universe.time()))).sum()
        })
    }

    fn count(&self, origin: &Point, counted: &Counted) -> Tally {
        let population = if let Counted::Empty(_) = counted { None } else { self.quick_population() };
        let Some(population) = population else { return Tally::by_scan(self, origin, counted) };
        let flights = self.universe.flights().iter().map(|flight| flight.orbit.bounds(self.universe.time()));
        let extent =
            flights.fold(self.universe.field_bounds(), Bounds::joined).0.map(|[first, last]| first..last + 1);
        Tally::new(Statistics { population, extent, ..Statistics::default() }, origin)
    }

    fn draw(&self, view: &mut View<'_>) {
        let Field { store, current, .. } = &self.universe.field;
        self.scan_outside_tiles(&mut |x, y, planes| view.plot(x, y, planes));
        let (width, height) = (store.shape.width as i64, store.shape.height as i64);
        for tile in store.tiles_within(view.across.visible(), view.down.visible()) {
            let (left, top) = store.corner(tile);
            // A tile that is a small part of a pixel goes to the pixel of its centre.
            if view.across.span() >= 4 * width.max(height) {
                let bits = count_cells(self.setup.isa, store.words(*current, tile));
                view.add(left + width / 2, top + height / 2, u32::min(bits, (width * height) as u32));
            } else {
                store.scan(*current, tile, &mut |x, y, planes| view.plot(x, y, planes));
            }
        }
    }

    fn set(&mut self, x: i64, y: i64, state: u8) {
        for (x, y) in std::mem::take(&mut self.isolated.cells) {
            self.set(x, y, 1);
        }
        self.universe.put_ships_back();
        self.universe.field.set(x, y, state);
    }

    fn fingerprint(&mut self) -> u64 {
        self.hash()
    }

    fn status(&self) -> Status {
        let (tiles, flights) =
            (self.universe.field.store.slots() as u64, self.universe.flights().len() as u64);
        Status { fingerprint_nanoseconds: 20 * tiles + 200 * flights, ..Status::default() }
    }
}
