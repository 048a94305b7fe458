//! The method `sparse`: keep the live cells only, and let each add 1 to its neighbours' counts.
//!
//! A dead cell that gets no count stays dead, and is never looked at. So the time follows the number of live
//! cells, and the grid may be huge or have no edges at all.

use hashbrown::HashMap;
use lifelab_model::{Space, rule::ByCount};

use super::dependents::for_each_dependent;
use crate::{
    engine::cell_map::{CellMap, Position},
    runtime::memory::{OutOfMemory, Quota},
};

/// What a count takes at worst: in a table that has just doubled, beside the old table and the new cells.
pub(super) const COUNT_BYTES: u64 = 128;

/// The cells of the next generation, unless their counts would take more than `memory` allows.
pub(super) fn step(
    cells: &CellMap,
    space: &Space,
    rule: &ByCount,
    odd_generation: bool,
    memory: Quota,
) -> Result<CellMap, OutOfMemory> {
    // A cell that is alive needs a new state even if it has no neighbours.
    let mut counts: HashMap<Position, i32> = cells.keys().map(|&cell| (cell, 0)).collect();
    for (&cell, _) in cells.iter().filter(|&(_, &state)| state == 1) {
        let bytes = (counts.len() + rule.neighbours(0, 0).len()) as u64 * COUNT_BYTES;
        // About half of that is still to be allocated.
        memory.check(bytes, bytes / 2)?;
        for_each_dependent(cell, space, rule, |dependent, weight| {
            *counts.entry(dependent).or_insert(0) += weight
        });
    }

    let mut next = CellMap::with_capacity(cells.len());
    for (cell, count) in counts {
        let state = rule.next(cells.get(&cell).copied().unwrap_or(0), count, odd_generation);
        if state != 0 {
            next.insert(cell, state);
        }
    }
    Ok(next)
}
