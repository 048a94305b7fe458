//! A rule as the textbooks give it: count the live neighbours, then look up what becomes of the cell.

use super::{Neighbour, Rule, family::CountTest, states::aged};
use crate::Lattice;

/// The most that the weights of a neighbourhood may add up to, since each sum has a place in a table.
const MOST_WEIGHT: i64 = 1 << 24;

/// A rule under which a cell's fate follows from its state and one count. Like the engines, it works on stored
/// states, so a caller needs no special case for B0.
pub struct ByCount {
    /// The shape of the cells.
    pub lattice: Lattice,
    /// As [`Rule::reach`].
    pub reach: (i64, i64),
    /// The usual ones, and those of a triangle that points up.
    neighbours: [Vec<Neighbour>; 2],
    states: u16,
    lowest_count: i32,
    /// By the parity of the generation, the state 0 or 1, and the count.
    next: [[Vec<u8>; 2]; 2],
}

impl ByCount {
    /// `rule` in this form, or why an engine that counts cannot run it.
    pub fn of(rule: &Rule) -> Result<Self, &'static str> {
        const NEEDS_COUNTS: &str = "runs only rules that go by the number of live neighbours, such as B3/S23";
        let CountTest { birth, survival, own_weight } = rule.family().count_test().ok_or(NEEDS_COUNTS)?;
        let mut neighbours = rule.neighbours().0;
        neighbours.extend((own_weight != 0).then_some(Neighbour { dx: 0, dy: 0, weight: own_weight }));
        let sum = |part: fn(i64, i64) -> i64| neighbours.iter().map(|cell| part(cell.weight, 0)).sum::<i64>();
        let (lowest, highest) = (sum(i64::min), sum(i64::max));
        if highest - lowest > MOST_WEIGHT {
            return Err("cannot count neighbours whose weights add up to more than 2^24");
        }
        let table = |odd_generation: bool, state: u8| {
            let [before, after] = rule.inversions(odd_generation);
            let accepted = if (state == 1) != before { &survival } else { &birth };
            let lives = |count: i64| accepted.contains(if before { lowest + highest - count } else { count });
            // The last place is for a program that wrongly counts the cell itself.
            (lowest..=highest + 1).map(|count| aged(state, lives(count) != after, rule.states())).collect()
        };
        let of_triangles = neighbours.iter().take_while(|_| rule.lattice() == Lattice::Triangular);
        let upside_down = of_triangles.map(|&cell| Neighbour { dy: -cell.dy, ..cell }).collect();
        Ok(Self {
            lattice: rule.lattice(),
            reach: (rule.reach().0.into(), rule.reach().1.into()),
            next: [false, true].map(|odd| [0, 1].map(|state| table(odd, state))),
            neighbours: [neighbours, upside_down],
            states: rule.states(),
            lowest_count: lowest as i32,
        })
    }

    /// At most the bytes that `rule` takes in this form, or as its [neighbours](Rule::neighbours), if each counts for 1.
    pub fn bytes(rule: &Rule) -> u64 {
        let (across, down) = rule.reach();
        let lists = if rule.lattice() == Lattice::Triangular { 2 } else { 1 };
        u64::from((2 * across + 1) * (2 * down + 1)) * (lists * size_of::<Neighbour>() as u64 + 4)
    }

    /// The cells that the cell `(x, y)` counts, by their offsets from it. Only triangles differ among themselves.
    #[inline]
    pub fn neighbours(&self, x: i64, y: i64) -> &[Neighbour] {
        &self.neighbours[usize::from(self.lattice == Lattice::Triangular && (x + y) & 1 == 1)]
    }

    /// The next state of a cell, given the sum of the weights of its neighbours in state 1.
    #[inline]
    pub fn next(&self, state: u8, count: i32, odd_generation: bool) -> u8 {
        match self.next[usize::from(odd_generation)].get(usize::from(state)) {
            Some(by_count) => by_count[(count - self.lowest_count) as usize],
            None => aged(state, false, self.states),
        }
    }
}
