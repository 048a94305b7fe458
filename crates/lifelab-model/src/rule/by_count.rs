//! A rule as the textbooks give it: count the live neighbours, then look up what becomes of the cell.

use super::{Counts, Neighbour, Rule, family::CountTest, states::aged};
use crate::Lattice;

/// A table holds the fates for this many counts. Weights can add up to millions, whose fates are worked out when asked for.
const MOST_TABLED: usize = 1 << 14;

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
    /// The lowest and the highest count.
    extremes: [i64; 2],
    /// The counts for birth and for survival.
    accepted: [Counts; 2],
    /// By the parity of the generation.
    inversions: [[bool; 2]; 2],
    /// By the parity of the generation, the state 0 or 1, and the count above the lowest.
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
        let of_triangles = neighbours.iter().take_while(|_| rule.lattice() == Lattice::Triangular);
        let upside_down = of_triangles.map(|&cell| Neighbour { dy: -cell.dy, ..cell }).collect();
        let mut this = Self {
            lattice: rule.lattice(),
            reach: (rule.reach().0.into(), rule.reach().1.into()),
            neighbours: [neighbours, upside_down],
            states: rule.states(),
            extremes: [lowest, highest],
            accepted: [birth, survival],
            inversions: [false, true].map(|odd| rule.inversions(odd)),
            next: Default::default(),
        };
        let counts = || (lowest..=highest).take(MOST_TABLED);
        let table = |odd, state| counts().map(|count| this.work_out(state, count, odd)).collect();
        this.next = [false, true].map(|odd| [0, 1].map(|state| table(odd, state)));
        Ok(this)
    }

    /// At most the bytes that `rule` takes in this form, or as its [neighbours](Rule::neighbours).
    pub fn bytes(rule: &Rule) -> u64 {
        let (across, down) = rule.reach();
        let lists = if rule.lattice() == Lattice::Triangular { 2 } else { 1 };
        u64::from((2 * across + 1) * (2 * down + 1)) * (lists * size_of::<Neighbour>() as u64)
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
            Some(by_count) => (by_count.get((i64::from(count) - self.extremes[0]) as usize).copied())
                .unwrap_or_else(|| self.work_out(state, count.into(), odd_generation)),
            None => aged(state, false, self.states),
        }
    }

    fn work_out(&self, state: u8, count: i64, odd_generation: bool) -> u8 {
        let ([before, after], [lowest, highest]) =
            (self.inversions[usize::from(odd_generation)], self.extremes);
        let accepted = &self.accepted[usize::from((state == 1) != before)];
        aged(
            state,
            accepted.contains(if before { lowest + highest - count } else { count }) != after,
            self.states,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn heavy_weights_need_no_large_table() {
        let rule = ByCount::of(&"R50,C0,S2-3,B5000000,NG".parse().unwrap()).unwrap();
        assert_eq!(rule.next[0][0].len(), MOST_TABLED);
        assert_eq!(
            [(1, 3), (1, 4), (0, 5_000_000), (0, 5_000_001)]
                .map(|(state, count)| rule.next(state, count, false)),
            [1, 0, 1, 0]
        );
    }
}
