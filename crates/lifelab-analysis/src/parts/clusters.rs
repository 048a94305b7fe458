//! Finding the clusters of a repeating world that stay far apart, a block of cells at a time.
//!
//! This lists no single cells, so it also works on a world that is too large to split into parts.

use hashbrown::HashMap;
use lifelab_model::{Pattern, Point, Snapshot, pattern::BLOCK_SIDE};

use super::{Automaton, Recurrence, components::DisjointSets, future, work::Work};

/// The work of stepping and listing one block.
const BLOCK_WORK: usize = 8;

/// A block, with the tiles that step it, takes as much memory as this many cells of a generation.
const BLOCK_CELLS: usize = 512;

/// The clusters of a world on the plane that recurs as a whole. `None` says that the work ran out.
///
/// A grid of blocks moves along with the world, and the blocks that ever hold a cell are noted. Blocks that touch form
/// a cluster. Two clusters always have an empty block between them, so each recurs alone.
pub fn clusters(start: &Snapshot, whole: Recurrence, work: &mut Work) -> Option<Vec<Pattern>> {
    let Recurrence { period, displacement } = whole;
    let (automaton, origin) = (Automaton::of(start), Automaton::origin(start)?);
    let cost = start.pattern.block_count().saturating_add(2).saturating_mul(period);
    let is_affordable = work.affords(usize::try_from(cost).ok()?.checked_mul(BLOCK_WORK)?);
    (is_affordable && automaton.gap().iter().all(|&gap| gap < BLOCK_SIDE as i64)).then_some(())?;
    work.hold(start.pattern.block_count() as usize * BLOCK_CELLS)?;

    let first = start.pattern.blocks(&origin).ok()?;
    let mut numbers: HashMap<_, _> = first.iter().map(|block| (block.column, block.row)).zip(0..).collect();
    let mut future = future(start.clone());
    for time in 1..period {
        let [dx, dy] = displacement.map(|whole| i128::from(whole) * i128::from(time) / i128::from(period));
        let blocks = automaton.rule.without_marks(&future.next()?).blocks(&origin.offset(dx, dy)).ok()?;
        work.spend(BLOCK_WORK * blocks.len())?;
        for block in blocks {
            let next = numbers.len() as u32;
            numbers.entry((block.column, block.row)).or_insert(next);
        }
    }
    let mut sets = DisjointSets::new(numbers.len());
    for (&(column, row), &number) in &numbers {
        let touching =
            [(1, 0), (-1, 1), (0, 1), (1, 1)].map(|(dx, dy)| numbers.get(&(column + dx, row + dy)));
        touching.into_iter().flatten().for_each(|&other| sets.join(number, other));
    }
    Some(
        sets.grouped(first)
            .into_iter()
            .map(|blocks| Pattern::from_blocks(&Point::default(), blocks))
            .collect(),
    )
}
