//! The engine that all others are tested against. It steps a cell at a time, under every rule and topology.

use std::sync::Arc;

use hashbrown::HashSet;
use lifelab_model::{Budget, Pattern, rule::Parity};

use super::{
    Cost, Factory, Setup, Started,
    cell_map::{self, CellMap, Position},
};
use crate::runtime::memory::{OutOfMemory, Quota};

/// Roughly what a cell and its candidates take.
const CELL_BYTES: u64 = 256;

pub struct ReferenceFactory;

impl Factory for ReferenceFactory {
    fn cost(&self, _: &Setup) -> Result<Cost, &'static str> {
        Ok(Cost::default())
    }

    fn start(&self, setup: &Arc<Setup>, pattern: Pattern, memory: Quota) -> Started {
        cell_map::start(setup, &pattern, memory, CELL_BYTES, step)
    }
}

fn step(setup: &Setup, cells: &CellMap, odd: bool, budget: &mut Budget) -> Result<CellMap, OutOfMemory> {
    let Setup { rule, space, memory, .. } = setup;
    memory.check(cells.len() as u64 * CELL_BYTES, cells.len() as u64 * CELL_BYTES)?;

    // Only the cells within reach of one that is not in state 0 can change.
    let (across, down) = rule.reach();
    let span = |reach: u32| -i64::from(reach)..=i64::from(reach);
    let around =
        |&(x, y): &Position| span(down).flat_map(move |dy| span(across).map(move |dx| (x + dx, y + dy)));
    let candidates: HashSet<Position> =
        cells.keys().flat_map(around).filter_map(|(x, y)| space.source(x, y)).collect();
    budget.spend(100 + candidates.len() as u64 * 20 * u64::from((2 * across + 1) * (2 * down + 1)));

    let state = |x, y| space.source(x, y).and_then(|cell| cells.get(&cell)).copied().unwrap_or(0);
    let next_state = |(x, y): Position| {
        let parity = Parity { odd_cell: (x + y) & 1 == 1, odd_generation: odd };
        ((x, y), rule.next_state(&|dx, dy| state(x + dx, y + dy), parity))
    };
    Ok(candidates.into_iter().map(next_state).filter(|&(_, state)| state != 0).collect())
}
