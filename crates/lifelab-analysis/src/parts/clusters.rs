//! Finding the clusters of a repeating world that stay far apart, a block of cells at a time.
//!
//! This lists no single cells, so it also works on a world that is too large to split into parts.

use hashbrown::HashMap;
use lifelab_model::{
    Pattern, Point, Snapshot,
    pattern::{BLOCK_SIDE, occupied},
};

use super::{Automaton, Recurrence, components::DisjointSets, strip::Strip, work::Work, world_of};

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
    let mut numbers: Visited =
        first.iter().zip(0..).map(|(block, number)| ([block.column, block.row], (number, 0))).collect();
    let (mut world, mut sets) = (
        world_of(Snapshot { pattern: start.pattern.translated(-origin.x, -origin.y), ..start.clone() })?,
        touching(&numbers),
    );
    for time in 1..period {
        // Clusters only ever join.
        if time.is_power_of_two() && sets.is_one(first.len()) {
            break;
        }
        let [dx, dy] =
            displacement.map(|whole| (i128::from(whole) * i128::from(time) / i128::from(period)) as i64);
        let mut blocks = 0;
        world.step(1).ok()?;
        automaton.scan(&world, &mut |x, y, planes| {
            Strip::cut(x - dx, y - dy, &occupied(planes), |strip| {
                let next = numbers.len() as u32;
                let (_, seen) = numbers.entry(strip.block()).or_insert((next, 0));
                blocks += usize::from(std::mem::replace(seen, time) != time);
            });
        });
        work.spend(BLOCK_WORK * blocks)?;
        if (time + 1).is_power_of_two() || time + 1 == period {
            sets = touching(&numbers);
        }
    }
    Some(
        sets.grouped(first)
            .into_iter()
            .map(|blocks| Pattern::from_blocks(&Point::default(), blocks))
            .collect(),
    )
}

/// For each block that has held a cell, its number and the last time that it did.
type Visited = HashMap<[i64; 2], (u32, u64)>;

/// The sets of blocks that touch.
fn touching(blocks: &Visited) -> DisjointSets {
    let mut sets = DisjointSets::new(blocks.len());
    for (&[column, row], &(number, _)) in blocks {
        let others = [(1, 0), (-1, 1), (0, 1), (1, 1)].map(|(dx, dy)| blocks.get(&[column + dx, row + dy]));
        others.into_iter().flatten().for_each(|&(other, _)| sets.join(number, other));
    }
    sets
}
