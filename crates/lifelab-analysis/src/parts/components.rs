//! Sorting the cells of several generations into *components*: groups that are connected through space and time.

use lifelab_model::orbit::Generations;

use super::{Automaton, Cell, work::Work};

/// Cells of one row, each near the next.
struct Span {
    y: i64,
    first: i64,
    last: i64,
    /// A span of the first generation that it hangs together with.
    ancestor: u32,
}

/// A union-find structure: each member links to an earlier member of its set.
pub struct DisjointSets(Vec<u32>);

impl DisjointSets {
    pub fn new(len: usize) -> Self {
        Self((0..len as u32).collect())
    }

    #[inline]
    pub fn root(&mut self, mut id: u32) -> u32 {
        while self.0[id as usize] != id {
            self.0[id as usize] = self.0[self.0[id as usize] as usize];
            id = self.0[id as usize];
        }
        id
    }

    pub fn join(&mut self, first: u32, second: u32) {
        if first != second {
            let (first, second) = (self.root(first), self.root(second));
            self.0[first.max(second) as usize] = first.min(second);
        }
    }

    /// Whether so many of the first members are all in one set.
    pub fn is_one(&mut self, members: usize) -> bool {
        members > 0 && (0..members as u32).all(|member| self.root(member) == 0)
    }

    /// Numbers the sets in the order of their first members. Returns each member's number, and how many there are.
    pub fn numbered(mut self) -> (Vec<u32>, usize) {
        let mut sets = 0;
        for id in 0..self.0.len() {
            // A link leads to an earlier member, which has its number already.
            let link = self.0[id] as usize;
            self.0[id] = if link == id { sets } else { self.0[link] };
            sets += u32::from(link == id);
        }
        (self.0, sets as usize)
    }

    /// Sorts items into the sets of the first members, which they stand for.
    pub fn grouped<T>(self, items: Vec<T>) -> Vec<Vec<T>> {
        let (numbers, count) = self.numbered();
        let mut groups: Vec<_> = (0..count).map(|_| Vec::new()).collect();
        items.into_iter().zip(numbers).for_each(|(item, number)| groups[number as usize].push(item));
        groups
    }
}

fn is_in_span(cell: Cell, y: i64, last: i64, gap: i64) -> bool {
    cell.y == y && cell.x - last <= gap
}

fn spans(cells: impl Iterator<Item = Cell>, gap: i64) -> Vec<Span> {
    let mut spans = Vec::<Span>::new();
    for cell in cells {
        match spans.last_mut().filter(|span| is_in_span(cell, span.y, span.last, gap)) {
            Some(span) => span.last = cell.x,
            None => spans.push(Span { y: cell.y, first: cell.x, last: cell.x, ancestor: u32::MAX }),
        }
    }
    spans
}

/// Shows the index of each of `spans` with each of `others` that lies `dy` rows down and within `gap` columns.
fn pairs(spans: &[Span], mut others: &[Span], dy: i64, gap: i64, mut visit: impl FnMut(usize, &Span)) {
    for (index, span) in spans.iter().enumerate() {
        let y = span.y + dy;
        while others.first().is_some_and(|other| (other.y, other.last) < (y, span.first - gap)) {
            others = &others[1..];
        }
        for other in others.iter().take_while(|other| other.y == y && other.first <= span.last + gap) {
            visit(index, other);
        }
    }
}

/// Cells of one generation hang together if they are within `gap`, and each cell with those of the generation
/// before that are within its reach. With `is_cycle`, the last generation is the first again. `None` says that the
/// caller has asked to stop.
pub fn components(
    automaton: &Automaton,
    generations: &Generations,
    gap: [i64; 2],
    is_cycle: bool,
    work: &mut Work,
) -> Option<Vec<Generations>> {
    let (reach, mut before, mut links) = (automaton.reach(), Vec::new(), DisjointSets::new(0));
    // Of every span of every generation, in order.
    let mut ancestors = Vec::new();
    for time in 0..generations.len() {
        work.spend(0)?;
        let mut now = spans(generations.cells(time), gap[0]);
        let start = ancestors.len();
        if time == 0 {
            (links, ancestors) = (DisjointSets::new(now.len()), (0..now.len() as u32).collect());
        }
        ancestors.resize(start + now.len(), u32::MAX);
        let own = &mut ancestors[start..];
        // Every cell has one within reach in the generation before, so this gives every span an ancestor.
        for dy in (-reach[1]..=reach[1]).filter(|_| time > 0) {
            pairs(&now, &before, dy, reach[0], |index, parent| match own[index] {
                u32::MAX => own[index] = parent.ancestor,
                ancestor => links.join(ancestor, parent.ancestor),
            });
        }
        now.iter_mut().zip(&*own).for_each(|(span, &ancestor)| span.ancestor = ancestor);
        for dy in 1..=gap[1] {
            pairs(&now, &now, dy, gap[0], |index, other| links.join(own[index], other.ancestor));
        }
        before = now;
        if time.is_power_of_two() && links.is_one(links.0.len()) {
            return Some(vec![generations.clone()]);
        }
    }
    if is_cycle {
        (0..).zip(&before).for_each(|(first, last)| links.join(first, last.ancestor));
    }
    let (numbers, count) = links.numbered();
    let (mut components, mut ancestors) = (vec![Generations::default(); count], ancestors.into_iter());
    for time in 0..generations.len() {
        work.spend(0)?;
        let (mut last, mut number) = (None::<Cell>, 0);
        for cell in generations.cells(time) {
            if !last.replace(cell).is_some_and(|last| is_in_span(cell, last.y, last.x, gap[0])) {
                number = numbers[ancestors.next()? as usize];
            }
            components[number as usize].push(time, cell);
        }
    }
    Some(components)
}

/// `cells` less the `lost` ones, and all that hang together with those by steps of at most `gap`.
pub fn without_clusters(cells: Vec<Cell>, mut lost: Vec<Cell>, gap: [i64; 2]) -> Vec<Cell> {
    let mut is_kept = vec![true; cells.len()];
    while let Some(Cell { x, y, .. }) = lost.pop() {
        for y in y - gap[1]..=y + gap[1] {
            let first = cells.partition_point(|cell| (cell.y, cell.x) < (y, x - gap[0]));
            let near =
                (first..).zip(&cells[first..]).take_while(|(_, cell)| (cell.y, cell.x) <= (y, x + gap[0]));
            lost.extend(
                near.filter(|&(index, _)| std::mem::take(&mut is_kept[index])).map(|(_, &cell)| cell),
            );
        }
    }
    cells.into_iter().zip(is_kept).filter_map(|(cell, is_kept)| is_kept.then_some(cell)).collect()
}
