//! StreamLife: HashLife for worlds in which streams of spaceships fly past each other.
//!
//! Plain HashLife needs a node for every offset between two such streams. So the world is kept as a *pair* of trees, one
//! for what flies backward and one for all the rest. Where both squares of a pair only [move](super::motion), in lanes
//! that lie apart, each goes on alone by plain HashLife. Any other pair goes through the same recursion as a node does,
//! with a memo of its own. At the bottom its squares are united and stepped, and the result joins one tree or the other.
//!
//! A list of pairs holds all their first squares and then all their second ones, so the recursion's steps take it for a
//! list of nodes. A pair's memo is that of a node made of its squares, so the store knows nothing of pairs.

use lifelab_kernel::leaf::motion::Directions;

use super::{
    lookup::Halt,
    motion::Motion,
    store::{BLOCK_LEVEL, Square, Store},
    table::{EMPTY, Id},
    walk::{Goal, Walker},
};

/// The quadrants of the node that stands for a pair. A node has one memo, so each goal has a node of its own. That only saves
/// work: a memo says which goal it is for.
pub fn pair_key([first, second]: [Id; 2], goal: Goal) -> [Id; 4] {
    if goal == Goal::Union { [first, second, second, first] } else { [first, second, first, second] }
}

impl Store {
    /// The squares of the pair that a node stands for.
    #[inline(always)]
    pub fn pair(&self, node: Id) -> [Id; 2] {
        let [first, second, ..] = self.quadrants(node);
        [first, second]
    }
}

fn pairs_in(list: &[Id]) -> impl Iterator<Item = [Id; 2]> {
    let (firsts, seconds) = list.split_at(list.len() / 2);
    firsts.iter().zip(seconds).map(|(&first, &second)| [first, second])
}

impl Walker<'_> {
    /// The middle of the pair that `root` stands for after the jump: its union, and the node for the pair.
    pub(super) fn jump_pair(&mut self, Square { id, level }: Square) -> Result<[Id; 2], Halt> {
        let (mut pair, mut union) = (Vec::new(), Vec::new());
        self.results(&[id], level, Goal::PairFuture, &mut pair)?;
        let squares = self.store.pair(pair[0]);
        self.unions(&squares, level - 1, &mut union).inspect_err(|_| self.unwind(&[], 1.0, 0.0))?;
        Ok([union[0], pair[0]])
    }

    /// As [`Self::advance`], from the nodes for some pairs to the nodes for their results.
    pub(super) fn advance_pairs(
        &mut self,
        batch: &[Id],
        level: u32,
        results: &mut Vec<Id>,
    ) -> Result<(), Halt> {
        let (store, mut pairs, mut middles) = (self.store, self.list(), self.list());
        pairs.extend((0..2).flat_map(|side| batch.iter().map(move |&node| store.pair(node)[side])));
        let outer = self.unfinished.len();
        self.advance(&pairs, level, Goal::PairFuture, &mut middles)?;
        self.join_pairs(&middles, results)?;
        self.unfinished.truncate(outer);
        self.spare.extend([pairs, middles]);
        Ok(())
    }

    /// Makes `nodes` those that stand for a list of pairs.
    fn join_pairs(&mut self, pairs: &[Id], nodes: &mut Vec<Id>) -> Result<(), Halt> {
        self.squares.clear();
        self.squares.extend(pairs_in(pairs).map(|pair| pair_key(pair, Goal::PairFuture)));
        self.lookup.join(&self.squares, nodes)
    }

    /// Makes `results` the list of the pairs that a list of pairs leads to.
    pub(super) fn pair_results(
        &mut self,
        pairs: &[Id],
        level: u32,
        results: &mut Vec<Id>,
    ) -> Result<(), Halt> {
        self.find_motions(pairs, level)?;
        let (store, count) = (self.store, pairs.len() / 2);
        // Each pair goes to one of these two lists, and leaves empty squares in the other.
        let (mut alone, mut together) = (self.list(), self.list());
        alone.extend_from_slice(pairs);
        together.resize(pairs.len(), EMPTY);
        for (index, pair) in pairs_in(pairs).enumerate() {
            if self.lookup.pass_each_other(pair, level) {
                self.passes += i64::from(!pair.contains(&EMPTY));
            } else {
                for place in [index, count + index] {
                    std::mem::swap(&mut alone[place], &mut together[place]);
                }
            }
        }
        let (mut nodes, mut found) = (self.list(), self.list());
        if level == BLOCK_LEVEL {
            self.unions(&together, level, &mut nodes)?;
        } else {
            self.join_pairs(&together, &mut nodes)?;
        }
        // No square leads to these nodes, so a collection would free their memos before the batch above is done.
        self.unfinished.extend(&nodes);
        if level == BLOCK_LEVEL {
            alone.iter_mut().zip(&nodes).for_each(|(square, union)| *square |= union);
            self.find_motions(&nodes, level)?;
        } else {
            self.results(&nodes, level, Goal::PairFuture, &mut found)?;
        }
        self.results(&alone, level, Goal::Future, results).inspect_err(|_| self.unwind(&[], 1.0, 0.0))?;
        for (index, [first, second]) in pairs_in(&alone).enumerate() {
            if first | second == EMPTY {
                let pair = found.get(index).map_or([EMPTY; 2], |&node| store.pair(node));
                [results[index], results[count + index]] = pair;
            } else if (first == EMPTY || second == EMPTY)
                && store.motion(first | second).looks_backward() != (first == EMPTY)
            {
                results.swap(index, count + index);
            }
        }
        self.spare.extend([alone, together, nodes, found]);
        Ok(())
    }

    /// Makes `unions` the squares that have the cells of each pair in a list.
    fn unions(&mut self, pairs: &[Id], level: u32, unions: &mut Vec<Id>) -> Result<(), Halt> {
        let overlaps = |pair: &[Id; 2]| !pair.contains(&EMPTY);
        if level < BLOCK_LEVEL {
            unions.clear();
            for pair in pairs_in(pairs) {
                unions.push(if overlaps(&pair) { self.lookup.unite(pair)? } else { pair[0] | pair[1] });
            }
            return Ok(());
        }
        let mut nodes = self.list();
        self.squares.clear();
        self.squares.extend(
            pairs_in(pairs)
                .map(|pair| if overlaps(&pair) { pair_key(pair, Goal::Union) } else { [EMPTY; 4] }),
        );
        self.lookup.join(&self.squares, &mut nodes)?;
        self.results(&nodes, level, Goal::Union, unions).inspect_err(|_| self.unwind(&nodes, 0.0, 0.0))?;
        for (union, pair) in unions.iter_mut().zip(pairs_in(pairs)).filter(|(_, pair)| !overlaps(pair)) {
            *union = pair[0] | pair[1];
        }
        self.spare.push(nodes);
        Ok(())
    }

    /// From the nodes for some pairs to their unions.
    pub(super) fn unite(&mut self, batch: &[Id], level: u32, unions: &mut Vec<Id>) -> Result<(), Halt> {
        let (store, mut pairs, mut quadrants) = (self.store, self.list(), self.list());
        for side in 0..2 {
            pairs.extend(batch.iter().flat_map(|&node| store.quadrants(store.pair(node)[side])));
        }
        self.work += batch.len() as u64 * Self::NODE_NANOSECONDS / 2;
        self.unions(&pairs, level - 1, &mut quadrants)?;
        self.lookup.join(quadrants.as_chunks().0, unions)?;
        self.spare.extend([pairs, quadrants]);
        Ok(())
    }

    /// Sees that the motions of some nodes of one level are known.
    pub(super) fn find_motions(&mut self, nodes: &[Id], level: u32) -> Result<(), Halt> {
        let (store, mut missing) = (self.store, self.list());
        missing.extend_from_slice(nodes);
        // No branch depends on a note, so that their cache misses overlap.
        let mut count = 0;
        for &node in nodes {
            missing[count] = node;
            count += usize::from(!store.motion(node).is_known());
        }
        missing.truncate(count);
        missing.sort_unstable();
        missing.dedup();
        for batch in missing.chunks(self.largest_batch) {
            self.check_pause()?;
            self.work += batch.len() as u64 * Self::NODE_NANOSECONDS;
            if level == BLOCK_LEVEL {
                self.lookup.find_motions(batch);
            } else {
                self.derive_motions(batch, level)?;
            }
            self.has_progressed = true;
        }
        self.spare.push(missing);
        Ok(())
    }

    /// A node moves as all its nine squares do. Its quadrants often show that it does not, and cost no look-up.
    fn derive_motions(&mut self, batch: &[Id], level: u32) -> Result<(), Halt> {
        let (store, mut parts, mut moving, mut inner) = (self.store, self.list(), self.list(), self.list());
        let shared = |parts: &[Id]| {
            parts.iter().fold(Directions::MAX, |all, &part| all & store.motion(part).directions())
        };
        parts.extend(batch.iter().flat_map(|&node| store.quadrants(node)));
        self.find_motions(&parts, level - 1)?;
        for (&node, quadrants) in batch.iter().zip(parts.chunks(4)) {
            if shared(quadrants) == 0 {
                store.set_motion(node, Motion::new([0; 2]))
            } else {
                moving.push(node)
            }
        }
        parts.clear();
        self.nine_squares(&moving, &mut parts, &mut inner)?;
        self.find_motions(&inner, level - 1).inspect_err(|_| self.unwind(&inner, 0.0, 0.0))?;
        for (&node, parts) in moving.iter().zip(parts.chunks(9)) {
            store.set_motion(node, Motion::new([shared(parts); 2]));
        }
        self.spare.extend([parts, moving, inner]);
        Ok(())
    }
}
