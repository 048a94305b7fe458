//! HashLife as an [`Engine`]. Its tables are a cache, which other work can shrink while this world is not stepping.

use std::{
    ops::RangeInclusive,
    sync::{Arc, Mutex, MutexGuard},
};

use lifelab_model::{Budget, Pattern, Point, Space, pattern::TooWide};
use num_bigint::BigUint;

use super::{HashLife, table::EMPTY};
use crate::{
    canvas::Canvas,
    engine::{
        Cost, Counted, Engine, Factory, Failure, MOST_DOUBLINGS, Repeat, Setup, Started, Status, Tally,
        WorldError,
    },
    runtime::memory::{self, Cache, OutOfMemory, Quota},
};

pub struct HashLifeFactory;

impl Factory for HashLifeFactory {
    fn cost(&self, setup: &Setup) -> Result<Cost, &'static str> {
        if setup.space != Space::PLANE {
            return Err("runs on the infinite plane only");
        }
        let kernel = setup.program.leaf_kernel(setup.isa).ok_or("cannot run a rule that reaches this far")?;
        // Rule files have the smallest leaves, and so the most nodes to fill. Their patterns are mostly circuits, which repay that.
        Ok(Cost { warm_up_nanoseconds: if kernel.side() <= 4 { 3e7 } else { 0.0 }, ..Cost::default() })
    }

    fn start(&self, setup: &Arc<Setup>, pattern: Pattern, memory: Quota) -> Started {
        let engine = Arc::new(Mutex::new(HashLife::new(setup, &pattern, memory)?));
        memory::add_cache(Arc::<Mutex<HashLife>>::downgrade(&engine));
        Ok(Box::new(Shared(engine)))
    }
}

impl Cache for Mutex<HashLife> {
    fn shrink(&self, above: u64) -> bool {
        self.try_lock().is_ok_and(|mut engine| engine.store.bytes() > above && engine.shrink())
    }
}

struct Shared(Arc<Mutex<HashLife>>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, HashLife> {
        self.0.lock().expect("no thread has panicked")
    }
}

impl Engine for Shared {
    fn advance(&mut self, generations: &BigUint, from: u64, budget: &mut Budget) -> Result<BigUint, Failure> {
        self.lock().advance(generations, from, budget)
    }

    fn pattern(&self) -> Pattern {
        self.lock().export()
    }

    fn count(&self, counted: &Counted) -> Tally {
        let mut engine = self.lock();
        match counted {
            Counted::Occupied => Tally { population: engine.population(), bounds: engine.bounding_box() },
            _ => Tally::of_pattern(&engine.export(), counted),
        }
    }

    fn quick_population(&self) -> Option<BigUint> {
        Some(self.lock().population())
    }

    fn block_count(&self) -> u64 {
        self.lock().fold(&mut |_| 1, &mut |_, counts| counts.into_iter().fold(0, u64::saturating_add))
    }

    fn draw(&self, canvas: &mut Canvas) {
        let engine = self.lock();
        if engine.root.id != EMPTY {
            canvas.draw_tree(&*engine, engine.root.id, engine.root.level, &engine.corner);
        }
    }

    fn set(&mut self, cell: &Point, state: u8) -> Result<(), WorldError> {
        if cell.x.bits().max(cell.y.bits()) > 2 * MOST_DOUBLINGS {
            return Err(TooWide.into());
        }
        Ok(self.lock().set(cell, state)?)
    }

    fn fingerprint(&mut self) -> u64 {
        self.lock().fingerprint()
    }

    fn status(&self) -> Status {
        let HashLife { store, unfinished_generations, unfinished_share, .. } = &*self.lock();
        // Chaos makes about as many leaves as nodes.
        let is_warming_up = *unfinished_share < 0.03 && 2 * store.leaves.len() < store.nodes.len();
        Status { unfinished_generations: *unfinished_generations, is_warming_up, ..Status::default() }
    }

    fn remembered_generations(&self) -> Option<u64> {
        Some(self.lock().history.span() as u64)
    }

    fn go_back(&mut self, generations: u64) -> u64 {
        self.lock().go_back(generations)
    }

    fn look_back(&mut self, beyond: u64, budget: &mut Budget) -> Result<Option<Repeat>, OutOfMemory> {
        self.lock().look_back(beyond, budget)
    }

    fn changed_cells(&mut self, ages: RangeInclusive<u64>, budget: &mut Budget) -> Vec<([i64; 2], bool)> {
        self.lock().changed_cells(ages, budget).unwrap_or_default()
    }
}
