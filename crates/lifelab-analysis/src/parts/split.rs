//! Splitting a part into its objects, as apgsearch does.
//!
//! The *islands* of a part are its groups of cells that touch. An object is a group of islands that runs alone
//! exactly as it does in the part, where the other islands form such groups too. So a bi-block is two blocks,
//! but a block on a table is one object, since the table cannot stand alone.

use hashbrown::HashMap;

use lifelab_model::orbit::{Generations, Orbit, Shape};

use super::{
    Automaton,
    components::components,
    work::{Limits, Work},
};

/// Up to this many islands, every way of grouping them is tried.
const MOST_ISLANDS_TO_SEARCH: usize = 10;

/// Up to this many, each is tried against all the others.
const MOST_ISLANDS_TO_PEEL: usize = 200;

/// A part with more islands than this is left whole.
const MOST_ISLANDS: usize = 4096;

/// Which groups of islands of one rule run alone as they are given, by their shape and whether their first cell
/// is a triangle that points up. The same few come up again and again.
pub type Trials = HashMap<(Shape, bool), bool>;

/// Two or more pieces, which may lie anywhere and may split further, unless the part is one object.
pub fn split(
    automaton: &Automaton,
    part: &Orbit,
    trials: &mut Trials,
    limits: &Limits,
) -> Option<Vec<Orbit>> {
    let generations = part.generations();
    let mut work = limits.work(16 * generations.total() as u64 + (1 << 22));
    let islands = components(automaton, &generations, automaton.reach(), true, &mut work)?;
    let islands = Some(islands).filter(|islands| (2..=MOST_ISLANDS).contains(&islands.len()))?;
    let mut splitter = Splitter { automaton, islands: islands.iter().collect(), trials, work };
    let groups = splitter.by_nearness().or_else(|| splitter.by_search()).or_else(|| splitter.by_peeling())?;
    groups.into_iter().map(|group| Orbit::among(&automaton.rule, group).ok()).collect()
}

struct Splitter<'a> {
    automaton: &'a Automaton,
    islands: Vec<&'a Generations>,
    trials: &'a mut Trials,
    work: Work<'a>,
}

impl Splitter<'_> {
    /// The most cells, over all its generations, of a group that is remembered.
    const MOST_CELLS: usize = 256;

    /// Also `false` once the work has run out.
    fn stands_alone(&mut self, group: &[&Generations]) -> bool {
        let automaton = self.automaton;
        let run = |work: &mut Work| {
            let mut future = automaton.future(&Generations::merged(group, 0), 0);
            (1..group[0].len()).all(|time| {
                let cells = Generations::merged(group, time);
                work.spend(cells.len() + Work::STEP).is_some() && future.next() == Some(cells)
            })
        };
        if group.iter().map(|island| island.total()).sum::<usize>() > Self::MOST_CELLS {
            return run(&mut self.work);
        }
        let whole = Generations::union(group);
        let is_turned = whole.cells(0).take(1).any(|first| !automaton.allows([first.x, first.y]));
        // These cost no work, or a result would depend on what happens to be remembered.
        let known = self.trials.entry((whole.shape, is_turned));
        *known.or_insert_with(|| run(&mut Work::new(u64::MAX)))
    }

    /// The usual case: each island stands alone, or does with those near it that do not.
    fn by_nearness(&mut self) -> Option<Vec<Generations>> {
        let (standing, leaning): (Vec<_>, Vec<_>) =
            self.islands.clone().into_iter().partition(|&island| self.stands_alone(&[island]));
        let (automaton, leaning) = (self.automaton, Generations::union(&leaning));
        let mut groups = components(automaton, &leaning, automaton.gap(), true, &mut self.work)?;
        (groups.len() + standing.len() > 1 && groups.iter().all(|group| self.stands_alone(&[group])))
            .then_some(())?;
        groups.splice(..0, standing.into_iter().cloned());
        Some(groups)
    }

    fn by_search(&mut self) -> Option<Vec<Generations>> {
        /// Sets of islands are bits. Groups all of `left`, with none as large as `all`.
        fn group(left: usize, all: usize, stands: &mut impl FnMut(usize) -> bool) -> Option<Vec<usize>> {
            if left == 0 {
                return Some(Vec::new());
            }
            let first = 1 << left.trailing_zeros();
            (first..=left).filter(|&set| set & first != 0 && set & !left == 0 && set != all).find_map(|set| {
                let others = stands(set).then(|| group(left & !set, all, stands))??;
                Some([others, vec![set]].concat())
            })
        }
        let islands = Some(self.islands.clone()).filter(|islands| islands.len() <= MOST_ISLANDS_TO_SEARCH)?;
        let chosen = |set: usize| -> Vec<_> {
            (0..islands.len()).filter(|index| set >> index & 1 == 1).map(|index| islands[index]).collect()
        };
        let (all, mut known) = ((1 << islands.len()) - 1, HashMap::new());
        let mut stands = |set| *known.entry(set).or_insert_with(|| self.stands_alone(&chosen(set)));
        Some(group(all, all, &mut stands)?.into_iter().map(|set| Generations::union(&chosen(set))).collect())
    }

    fn by_peeling(&mut self) -> Option<Vec<Generations>> {
        if !(MOST_ISLANDS_TO_SEARCH + 1..=MOST_ISLANDS_TO_PEEL).contains(&self.islands.len()) {
            return None;
        }
        let (mut groups, mut rest) = (Vec::new(), self.islands.clone());
        for island in self.islands.clone() {
            let others: Vec<_> = rest.iter().copied().filter(|&other| !std::ptr::eq(other, island)).collect();
            if !others.is_empty() && self.stands_alone(&[island]) && self.stands_alone(&others) {
                groups.push(island.clone());
                rest = others;
            }
        }
        (!groups.is_empty()).then(|| groups.into_iter().chain([Generations::union(&rest)]).collect())
    }
}
