//! Working out what a program does from its answers.
//!
//! Of the [hypotheses](Hypothesis) that give every answer exactly, the one is chosen that takes the fewest bits to tell
//! from the right program. After one generation, each guess at the neighbours either contradicts the inner cells or
//! gives the table outright, and the edges are then tried one by one. After several, the simpler guesses are run.

use std::sync::LazyLock;

use lifelab_model::{
    Detail,
    rule::{ByCount, Neighbour},
};

use super::{
    Mistake, Task,
    hypothesis::{Hypothesis, Table, edge_mistakes, right_side},
    simulation::{Board, Counter, Edges, Seen, Side, with_itself},
};

/// The most neighbours that one search visits: a fraction of a second's work.
const MOST_VISITS: i64 = 60_000_000;

/// The highest count that a table has.
const MOST_COUNT: usize = 255;

/// The bits that it takes to name a usual mistake.
const NAMED: u32 = 5;

/// A start, and what the program made of it.
pub(super) struct Sample {
    pub start: Vec<u8>,
    pub answer: Vec<u8>,
}

/// What has been seen of a [`Table`].
type Partial = [Vec<Option<u8>>; 2];

/// The right program, if its counts fit a table.
pub(super) fn right_program(board: &Board, rule: &ByCount, task: &Task) -> Option<Hypothesis> {
    let neighbours = rule.neighbours(0, 0).to_vec();
    (neighbours.iter().all(|cell| cell.weight > 0) && most_count(&neighbours) < MOST_COUNT).then_some(())?;
    let row = |state: u8| {
        let next = |count: i32| {
            if count as usize <= most_count(&neighbours) { rule.next(state, count, false) } else { 0 }
        };
        (0..=MOST_COUNT as i32).map(|count| task.output(state, count, next(count))).collect()
    };
    Some(Hypothesis {
        table: [row(0), row(1)],
        neighbours,
        edges: Edges::of(None, &board.space),
        order: None,
    })
}

/// The simplest hypothesis that gives every sample, if it takes fewer than `most_bits`.
pub(super) fn infer(
    board: &Board,
    right: &Hypothesis,
    task: &Task,
    samples: &[Sample],
    most_bits: u32,
) -> Option<Hypothesis> {
    let mut search = Search { board, right, task, samples, visits: MOST_VISITS, bits: most_bits, best: None };
    match task.generations {
        1 => search.by_fitting(),
        _ if task.detail.is_none() => search.by_running(),
        _ => {}
    }
    search.by_running_odd_edges();
    search.best
}

struct Search<'a> {
    board: &'a Board,
    right: &'a Hypothesis,
    task: &'a Task,
    samples: &'a [Sample],
    /// What is left of the work.
    visits: i64,
    /// What a hypothesis must take less than.
    bits: u32,
    best: Option<Hypothesis>,
}

impl Search<'_> {
    fn orders(&self) -> impl Iterator<Item = (u32, Option<Mistake>)> + use<> {
        let in_place = [Mistake::InPlaceByRows, Mistake::InPlaceByColumns].map(|order| (NAMED, Some(order)));
        [(0, None)].into_iter().chain(in_place).take(if self.task.detail.is_none() { 3 } else { 1 })
    }

    /// The right edges, and those of each usual mistake.
    fn named_edges(&self) -> Vec<(u32, Edges)> {
        let mistakes = edge_mistakes().map(|mistake| (NAMED, Edges::of(Some(mistake), &self.board.space)));
        [(0, self.right.edges)].into_iter().chain(mistakes).collect()
    }

    fn by_fitting(&mut self) {
        for (neighbour_bits, neighbours) in neighbourhoods(&self.right.neighbours) {
            if neighbour_bits >= self.bits || self.visits < 0 {
                return;
            }
            let mut counter = Counter::new(self.board, &neighbours, self.right.edges);
            let counts = 0..=most_count(&neighbours);
            // Counts are only explained by the neighbours and the edges.
            let known = |count: usize| (self.task.detail == Some(Detail::Counts)).then_some(count as u8);
            let blank: Partial = [(); 2].map(|()| counts.clone().map(known).collect());
            for (order_bits, order) in self.orders() {
                let mut inner = blank.clone();
                if neighbour_bits + order_bits >= self.bits
                    || !self.fit(&counter, order, &mut inner, |near| near == [false; 4])
                {
                    continue;
                }
                for (edge_bits, edges) in
                    [self.named_edges(), self.separate_sides(&counter, order, &inner)].concat()
                {
                    let (bits, mut table) = (neighbour_bits + order_bits + edge_bits, inner.clone());
                    counter.edges = edges;
                    if bits < self.bits && self.fit(&counter, order, &mut table, |near| near != [false; 4]) {
                        let [(dead_bits, dead), (live_bits, live)] =
                            [0, 1].map(|state| completed(&table[state], &self.right.table[state]));
                        let hypothesis =
                            Hypothesis { neighbours: neighbours.clone(), table: [dead, live], edges, order };
                        self.offer(bits + dead_bits + live_bits, hypothesis);
                    }
                }
            }
        }
    }

    /// The ways to treat each edge that agree with the cells along it, in every combination.
    fn separate_sides(
        &mut self,
        counter: &Counter,
        order: Option<Mistake>,
        inner: &Partial,
    ) -> Vec<(u32, Edges)> {
        use Side::*;
        let (Some(right), mut counter) = (right_side(&self.board.space), counter.clone()) else {
            return Vec::new();
        };
        let mut all = vec![[right; 4]];
        for edge in 0..4 {
            let mut agrees = |side: &Side| {
                let mut sides = [Dead; 4];
                sides[edge] = *side;
                counter.edges = Edges::Sides(sides);
                self.fit(&counter, order, &mut inner.clone(), |near| {
                    (0..4).all(|other| near[other] == (other == edge))
                })
            };
            // On a sparse start many ways agree, and the first few are the likeliest.
            let ways = [Dead, Wrapped, Cleared, Frozen, Repeated, Mirrored, Alive]
                .into_iter()
                .filter(|&side| side != right);
            let ways: Vec<Side> = [right].into_iter().chain(ways).filter(&mut agrees).take(3).collect();
            let with = |mut sides: [Side; 4], side| {
                sides[edge] = side;
                sides
            };
            all = all.into_iter().flat_map(|sides| ways.iter().map(move |&side| with(sides, side))).collect();
        }
        let bits = |sides: [Side; 4]| {
            (0..4)
                .map(|edge| {
                    if sides[edge] == right {
                        0
                    } else if sides[..edge].contains(&sides[edge]) {
                        1
                    } else {
                        3
                    }
                })
                .sum::<u32>()
        };
        all.into_iter().map(|sides| (NAMED + bits(sides), Edges::Sides(sides))).collect()
    }

    /// Adds some cells to `table`, and says whether they agree with it. `is_chosen` is told which edges a cell is near.
    fn fit(
        &mut self,
        counter: &Counter,
        order: Option<Mistake>,
        table: &mut Partial,
        is_chosen: impl Fn([bool; 4]) -> bool,
    ) -> bool {
        let board = self.board;
        for Sample { start, answer } in self.samples {
            for cell in board.cells() {
                self.visits -= 1;
                if !is_chosen(counter.margins(cell).map(|margin| margin < counter.reach)) {
                    continue;
                }
                self.visits -= counter.neighbours(cell).len() as i64;
                // A program that updates in place sees its own answer in the cells that it has passed.
                let is_passed = |(x, y): (i64, i64)| match order {
                    None => false,
                    Some(Mistake::InPlaceByRows) => (y, x) < (cell.1, cell.0),
                    Some(_) => (x, y) < cell,
                };
                let (state, found) = (start[board.index(cell)], answer[board.index(cell)]);
                let expected = match counter
                    .see(cell, |other| if is_passed(other) { answer } else { start }[board.index(other)])
                {
                    Seen::Count(count) => {
                        *table[usize::from(state)][count as usize].get_or_insert(found.min(1))
                    }
                    Seen::Frozen => state,
                    Seen::Cleared => 0,
                };
                if expected != found || self.visits < 0 {
                    return false;
                }
            }
        }
        true
    }

    fn by_running(&mut self) {
        /// Guesses that take more bits than this are too many to run.
        const MOST_BITS: u32 = 15;
        let right = self.right;
        let table_for =
            |neighbours: &[Neighbour]| right.table.clone().map(|row| row[..=most_count(neighbours)].to_vec());
        let neighbourhoods = neighbourhoods(&right.neighbours).take_while(|(bits, _)| *bits <= 2 * NAMED);
        let mut programs: Vec<(u32, Vec<Neighbour>, Table)> =
            neighbourhoods.map(|(bits, cells)| (bits, cells.clone(), table_for(&cells))).collect();
        let [dead, live] = table_for(&right.neighbours).map(|row| near_rows(&row));
        for ((dead_bits, dead), (live_bits, live)) in
            dead.iter().flat_map(|dead| live.iter().map(move |live| (dead, live)))
        {
            if (1..=MOST_BITS).contains(&(dead_bits + live_bits)) {
                programs.push((
                    dead_bits + live_bits,
                    right.neighbours.clone(),
                    [dead.clone(), live.clone()],
                ));
            }
        }
        let mut guesses = Vec::new();
        for (index, (program_bits, ..)) in programs.iter().enumerate() {
            for (order_bits, order) in self.orders() {
                // A wrong program with the right edges is far likelier than one that has both faults.
                let with_edges =
                    |(edge_bits, edges)| (program_bits + 2 * (order_bits + edge_bits), index, edges, order);
                guesses.extend(self.named_edges().into_iter().take(3).map(with_edges));
            }
        }
        guesses.sort_by_key(|guess| guess.0);
        let mut found: Vec<(u32, Hypothesis)> = Vec::new();
        for (bits, index, edges, order) in guesses {
            let (_, neighbours, table) = programs[index].clone();
            self.visits -=
                self.board.width * self.board.height * self.task.generations as i64 * neighbours.len() as i64;
            if bits >= found.first().map_or(self.bits, |(least, _)| least + 2 * NAMED) || self.visits < 0 {
                break;
            }
            let hypothesis = Hypothesis { neighbours, table, edges, order };
            if self.samples.iter().all(|sample| {
                hypothesis.run(self.board, &sample.start, self.task.generations) == sample.answer
            }) {
                found.push((bits, hypothesis));
            }
        }
        // Many programs leave the same few cells in the end. One is only blamed for what all of them do.
        let faults =
            Vec::from_iter(found.iter().map(|(_, hypothesis)| hypothesis.faults(right, &self.board.space)));
        let is_shared =
            |own: &Vec<_>| faults.iter().all(|other| own.iter().all(|fault| other.contains(fault)));
        if let Some((bits, hypothesis)) =
            faults.iter().position(is_shared).map(|index| found.swap_remove(index))
        {
            self.offer(bits, hypothesis);
        }
    }

    /// Tries the right program with edges that reach further into the grid, or that join it up in another way.
    fn by_running_odd_edges(&mut self) {
        let steps = self.task.generations;
        for edges in [Edges::Helix, Edges::WrappedShort, Edges::Inset(false), Edges::Inset(true)] {
            let hypothesis = Hypothesis { edges, ..self.right.clone() };
            let gives = |sample: &Sample| hypothesis.run(self.board, &sample.start, steps) == sample.answer;
            if NAMED + 2 < self.bits
                && (steps == 1 || self.task.detail.is_none())
                && self.samples.iter().all(gives)
            {
                self.offer(NAMED + 2, hypothesis);
            }
        }
    }

    fn offer(&mut self, bits: u32, hypothesis: Hypothesis) {
        if bits < self.bits {
            (self.bits, self.best) = (bits, Some(hypothesis));
        }
    }
}

fn most_count(neighbours: &[Neighbour]) -> usize {
    neighbours.iter().map(|cell| cell.weight as usize).sum()
}

/// The bits that tell a row of a table from the right one: by the counts that differ, or by the thresholds that have moved.
fn row_bits(row: &[u8], right: &[u8]) -> u32 {
    let flips = row.iter().zip(right).filter(|(own, right)| own != right).count() as u32;
    let is_threshold =
        |row: &[u8], count: usize| row[count] != count.checked_sub(1).map_or(0, |before| row[before]);
    let moved = (0..row.len()).map(|count| match (is_threshold(row, count), is_threshold(right, count)) {
        (true, false) => 3,
        (false, true) => 1,
        _ => 0,
    });
    if flips == 0 { 0 } else { 4 + (5 * flips / 2).min(moved.sum()) }
}

/// The simplest row that agrees with what was seen: a count that was not seen is right, or else like the nearest below it.
fn completed(seen: &[Option<u8>], right: &[u8]) -> (u32, Vec<u8>) {
    let as_right: Vec<u8> = seen.iter().zip(right).map(|(seen, right)| seen.unwrap_or(*right)).collect();
    let first = seen.iter().flatten().next().copied().unwrap_or(0);
    let as_below =
        (0..seen.len()).map(|count| seen[..=count].iter().rev().flatten().next().copied().unwrap_or(first));
    let rows = [as_right, as_below.collect()].map(|row| (row_bits(&row, right), row));
    // One wrong count is no sign of more.
    let wrong =
        seen.iter().zip(right).filter(|(seen, right)| seen.is_some_and(|seen| seen != **right)).count();
    rows.into_iter().take(wrong.max(1)).min_by_key(|(bits, _)| *bits).expect("there is one")
}

/// The rows that differ from `right` in at most two counts, or that are 1 for a single run of counts, with their bits.
fn near_rows(right: &[u8]) -> Vec<(u32, Vec<u8>)> {
    let counts = 0..right.len().min(16);
    let mut rows = vec![right.to_vec(), vec![0; right.len()]];
    for (first, last) in counts.clone().flat_map(|first| (first..counts.end).map(move |last| (first, last))) {
        rows.push(
            (0..right.len()).map(|count| right[count] ^ u8::from(count == first || count == last)).collect(),
        );
        rows.push((0..right.len()).map(|count| u8::from((first..=last).contains(&count))).collect());
    }
    rows.sort_unstable();
    rows.dedup();
    rows.into_iter().map(|row| (row_bits(&row, right), row)).collect()
}

/// The neighbourhoods to try, with their bits, the simplest first.
fn neighbourhoods(right: &[Neighbour]) -> impl Iterator<Item = (u32, Vec<Neighbour>)> {
    /// For each cell around the centre, in reading order, what is added to its weight, modulo 3.
    static CHANGES: LazyLock<Vec<[u8; 8]>> = LazyLock::new(|| {
        let changes = |number: u32| std::array::from_fn(|cell| (number / 3u32.pow(cell as u32) % 3) as u8);
        let mut all: Vec<[u8; 8]> = (1..3u32.pow(8)).map(changes).collect();
        all.sort_by_key(|changes| changes.iter().filter(|&&change| change != 0).count());
        all
    });
    let rectangle = |[left, right, top, bottom]: [i64; 4]| {
        let cells =
            (top..=bottom).flat_map(move |dy| (left..=right).map(move |dx| Neighbour { dx, dy, weight: 1 }));
        cells.filter(|cell| (cell.dx, cell.dy) != (0, 0))
    };
    let square = move || rectangle([-1, 1, -1, 1]);
    let is_near = right.iter().all(|cell| square().any(|other| other == *cell));

    let mut shapes = vec![(0, right.to_vec())];
    if is_near {
        shapes.extend(
            [true, false].map(|is_side| {
                (NAMED, square().filter(|cell| is_side == (cell.dx * cell.dy == 0)).collect())
            }),
        );
        shapes.push((NAMED, square().collect()));
        // The bounds of the two loops over the neighbours may be off.
        let bounds = [[-1, 1], [-1, 0], [0, 1], [0, 2], [-2, 0], [-1, 2], [-2, 1], [-2, 2], [0, 0]];
        for ([left, end], [top, bottom]) in
            bounds.into_iter().flat_map(|across| bounds.map(|down| (across, down))).skip(1)
        {
            let is_alike = [left, end] == [top, bottom] || [[left, end], [top, bottom]].contains(&[-1, 1]);
            shapes.push((
                if is_alike { NAMED + 1 } else { 2 * NAMED },
                rectangle([left, end, top, bottom]).collect(),
            ));
        }
    }
    let with_centre = |(bits, cells): &(u32, Vec<Neighbour>)| (bits + NAMED - 1, with_itself(cells));
    shapes.extend(shapes.iter().map(with_centre).collect::<Vec<_>>());
    shapes.retain(|(_, cells)| !cells.is_empty());
    shapes.sort_by_key(|(bits, _)| std::cmp::Reverse(*bits));

    let changed = move |changes: &[u8; 8]| {
        let weighted = square().zip(changes).map(|(cell, &change)| Neighbour {
            weight: (i64::from(right.contains(&cell)) + i64::from(change)) % 3,
            ..cell
        });
        let bits = 2 + 4 * changes.iter().filter(|&&change| change != 0).count() as u32;
        (bits, Vec::from_iter(weighted.filter(|cell| cell.weight > 0)))
    };
    let mut changed = CHANGES.iter().take(if is_near { usize::MAX } else { 0 }).map(changed).peekable();
    std::iter::from_fn(move || {
        changed
            .next_if(|(bits, _)| shapes.last().is_none_or(|shape| *bits < shape.0))
            .or_else(|| shapes.pop())
    })
}
