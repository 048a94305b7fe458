//! A few starts that together put every part of a program to work.

use hashbrown::HashSet;
use lifelab_model::{
    Pattern, Rect, Space,
    pattern::{Amount, Fill},
};

use super::{
    Exam,
    hypothesis::Hypothesis,
    simulation::{Board, Counter, Edges, Seen},
};

/// Each start costs a run of the program, so there are only more than the usual number while a count has not been tried.
const USUAL_STARTS: usize = 6;
const MOST_STARTS: usize = 24;

/// The most neighbours that are visited to see which mistakes last until the final generation.
const MOST_VISITS: u64 = 60_000_000;

/// How many fills the starts are chosen from.
const USUAL_CANDIDATES: u64 = 200;

/// The candidates have at most about this many cells in all.
const MOST_CELLS: u64 = 100_000;

/// Something that a start makes a program show.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Case {
    /// What becomes of a cell in this state with this count.
    Count(u8, i32),
    /// Whether a cell that lies so near the four edges counts its neighbour at this offset.
    Neighbour([bool; 4], i64, i64),
}

impl Exam {
    /// Random fills of the board. They are chosen from many, so that each count occurs and each neighbour decides a cell's
    /// fate, in every corner and along every edge. The first is about as full as a start that changes most.
    pub(super) fn probes(&self, seed: u64) -> Vec<Pattern> {
        let (results, space) = (&self.results, self.results.start.space);
        let Some(mut area) = space.interior().area().or_else(|| results.board.clone()) else {
            return Vec::new();
        };
        // A matrix has no room for cells that leave it, so on the plane the fills keep away from its edges.
        if let Some((width, height)) = area.size().filter(|_| space == Space::PLANE) {
            let margin = results
                .task
                .generations
                .saturating_mul(results.start.rule.reach().0.into())
                .saturating_add(1);
            let inside = |side: u64| side.saturating_sub(margin.saturating_mul(2));
            area = Rect::new(area.corner.offset(margin, margin), inside(width), inside(height));
        }
        let Some(size) = area.size().filter(|&(width, height)| width * height > 0) else { return Vec::new() };
        let cells = size.0 * size.1;
        let fill = |number: u64| {
            let percent = [35, 50, 20, 80, 35, 65, 10, 90][number as usize % 8];
            // On a tiny board a count may need one exact population, so the later candidates have each in turn.
            let live = if number < USUAL_CANDIDATES { cells * percent / 100 } else { number % (cells + 1) };
            let fill = Fill { amount: Amount::Count(live), seed: seed.wrapping_add(number) };
            fill.pattern(&area.corner, size, None).expect("the cells fit")
        };
        let mut count = (MOST_CELLS / cells).clamp(8, USUAL_CANDIDATES * if cells < 50 { 4 } else { 1 });
        let lasting =
            self.right_program().filter(|_| results.task.generations > 1 && results.task.detail.is_none());
        let lasting = lasting.filter(|(board, right)| {
            let runs = 2 * right.neighbours.len() as u64 + 3;
            let affordable = MOST_VISITS / results.visits(&board.area).saturating_mul(runs);
            count = if affordable < 8 { count } else { count.min(affordable) };
            affordable >= 8
        });
        let candidate = |cells: Pattern| {
            let mut cases = self.cases(&cells);
            lasting.iter().for_each(|(board, right)| {
                keep_lasting(&mut cases, &cells, board, right, results.task.generations)
            });
            (cases, cells)
        };
        let mut candidates: Vec<_> = (0..count).map(fill).map(candidate).collect();
        if candidates.iter().all(|(cases, _)| cases.is_empty()) {
            return candidates.into_iter().take(4).map(|(_, cells)| cells).collect();
        }
        let (mut seen, mut chosen) = (HashSet::new(), Vec::new());
        while chosen.len() < MOST_STARTS {
            // A count that never occurs hides more than one neighbour of one corner does.
            let worth = |case: &Case| {
                if matches!(case, Case::Count(..)) { 8 } else { u32::from(chosen.len() < USUAL_STARTS) }
            };
            let gain = |index: &usize| candidates[*index].0.difference(&seen).map(worth).sum::<u32>();
            let indices = (0..candidates.len()).filter(|index| gain(index) > 0);
            let Some(best) = indices.max_by_key(|index| (chosen.is_empty() && index % 4 == 0, gain(index)))
            else {
                break;
            };
            let (cases, cells) = candidates.swap_remove(best);
            seen.extend(cases);
            chosen.push(cells);
        }
        chosen
    }

    /// The cases in the first step from a start. There are none if the rule does not count its neighbours.
    fn cases(&self, start: &Pattern) -> HashSet<Case> {
        let Some((board, rule)) = self.results.own_matrix().zip(self.results.counting.as_ref()) else {
            return HashSet::new();
        };
        let (states, mut cases) = (board.states(start), HashSet::new());
        let counter = Counter::new(&board, rule.neighbours(0, 0), Edges::of(None, &board.space));
        for cell in board.cells() {
            let Seen::Count(count) = counter.see(cell, |other| states[board.index(other)]) else { continue };
            let (state, near) = (states[board.index(cell)], counter.margins(cell).map(|margin| margin == 0));
            cases.insert(Case::Count(state, count));
            for other in counter.neighbours(cell).iter().take(12) {
                // A wrong program misses a live neighbour, or finds one where the edges are dead.
                let change = match counter.source(cell.0 + other.dx, cell.1 + other.dy) {
                    Ok(seen) if states[board.index(seen)] == 1 => -other.weight,
                    Ok(_) => continue,
                    Err(_) => {
                        let opposite = (
                            (cell.0 + other.dx).rem_euclid(board.width),
                            (cell.1 + other.dy).rem_euclid(board.height),
                        );
                        other.weight * i64::from(states[board.index(opposite)] == 1)
                    }
                };
                if rule.next(state, count + change as i32, false) != rule.next(state, count, false) {
                    cases.insert(Case::Neighbour(near, other.dx, other.dy));
                }
            }
        }
        cases
    }
}

/// Leaves out the counts at which a mistake would not show after so many steps, and everything if all cells die.
fn keep_lasting(cases: &mut HashSet<Case>, start: &Pattern, board: &Board, right: &Hypothesis, steps: u64) {
    let start = board.states(start);
    let expected = right.run(board, &start, steps);
    cases.retain(|&case| match case {
        Case::Count(state, count) => {
            let mut wrong = right.clone();
            wrong.table[usize::from(state)][count as usize] ^= 1;
            wrong.run(board, &start, steps) != expected
        }
        Case::Neighbour(..) => expected.contains(&1),
    });
}
