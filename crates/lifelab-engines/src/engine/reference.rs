//! The engine that all others are tested against. It steps a cell at a time, under every rule and topology.

use std::sync::Arc;

use hashbrown::HashSet;
use lifelab_kernel::Draws;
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
        let draws = setup.draws_from(&setup.origin(&pattern));
        let step = move |setup: &Setup, cells: &CellMap, from, budget: &mut Budget| {
            step(setup, draws, cells, from, budget)
        };
        cell_map::start(setup, &pattern, memory, CELL_BYTES, step)
    }

    fn steps_every_cell(&self) -> bool {
        true
    }
}

fn step(
    setup: &Setup,
    draws: Option<Draws>,
    cells: &CellMap,
    from: u64,
    budget: &mut Budget,
) -> Result<CellMap, OutOfMemory> {
    let Setup { rule, space, memory, .. } = setup;
    // A cell that is not updated comes to differ from a background that alternates.
    let is_all_open = rule.fills_empty_space() || draws.is_some_and(|draws| draws.alternates);
    let (width, height) = space.size().filter(|_| is_all_open).unwrap_or_default();
    let bytes = width.saturating_mul(height).max(cells.len() as u64).saturating_mul(CELL_BYTES);
    memory.check(bytes, bytes)?;

    // Under most rules, only the cells within reach of one that is not in state 0 can change.
    let (across, down) = rule.reach();
    let span = |reach: u32| -i64::from(reach)..=i64::from(reach);
    let around =
        |&(x, y): &Position| span(down).flat_map(move |dy| span(across).map(move |dx| (x + dx, y + dy)));
    let mut candidates: HashSet<Position> =
        cells.keys().flat_map(around).filter_map(|(x, y)| space.source(x, y)).collect();
    candidates.extend((0..height as i64).flat_map(|y| (0..width as i64).map(move |x| (x, y))));
    budget.spend(100 + candidates.len() as u64 * 20 * u64::from((2 * across + 1) * (2 * down + 1)));

    let state = |x, y| space.source(x, y).and_then(|cell| cells.get(&cell)).copied().unwrap_or(0);
    let next_state = |(x, y): Position| {
        let parity = Parity { odd_cell: (x + y) & 1 == 1, odd_generation: from % 2 == 1 };
        let next = rule.next_state(&|dx, dy| state(x + dx, y + dy), parity);
        let by_chance = |draws: Draws| {
            let [is_updated, is_flipped] = draws.of_cell(from, x, y);
            (if is_updated { next } else { state(x, y) ^ u8::from(draws.alternates) }) ^ u8::from(is_flipped)
        };
        ((x, y), draws.map_or(next, by_chance))
    };
    Ok(candidates.into_iter().map(next_state).filter(|&(_, state)| state != 0).collect())
}
