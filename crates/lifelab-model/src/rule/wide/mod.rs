//! Rules that sum the cells within a range: Larger than Life and HROT.

mod compile;
mod explain;
mod notation;
mod shape;

use lifelab_kernel::Program;

pub(super) use self::notation::parse;
pub(super) use self::shape::{BUILT_IN, WideShape};
use super::{
    Counts, Explanation, Neighbours, Offset, Parity,
    background::Background,
    family::{CountTest, Family, Parsed, Properties, Views},
    states::aged,
};
use crate::Lattice;

#[derive(Clone)]
pub(super) struct WideRule {
    shape: WideShape,
    states: u16,
    birth: Counts,
    survival: Counts,
    extent: Extent,
    background: Background,
    notation: Notation,
    /// What a cell's own state counts for.
    own_weight: i64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Notation {
    LargerThanLife { counts_itself: bool },
    Hrot,
}

/// What the neighbours amount to, without the centre.
#[derive(Clone, Copy, Default)]
struct Extent {
    reach: (u32, u32),
    /// The sum of the weights.
    total: i64,
    /// The sum of those above 0.
    positive: i64,
}

impl Extent {
    fn of(shape: &WideShape) -> Self {
        let mut extent = Self::default();
        shape.offsets().for_each(|(dx, dy)| {
            let weight = shape.weight((dx, dy));
            if weight != 0 && (dx, dy) != (0, 0) {
                let (across, down) = extent.reach;
                extent.reach = (across.max(dx.unsigned_abs() as u32), down.max(dy.unsigned_abs() as u32));
                extent.total += weight;
                extent.positive += weight.max(0);
            }
        });
        extent
    }
}

impl WideRule {
    /// `counts` are those of birth and of survival.
    fn new(shape: WideShape, states: u16, notation: Notation, counts: [Counts; 2]) -> Result<Self, String> {
        let middle = i64::from(notation == Notation::LargerThanLife { counts_itself: true });
        let own_weight = match shape.letter {
            'W' => shape.weight((0, 0)),
            'G' => shape.weight((0, 0)) + middle,
            _ => middle,
        };
        let (extent, background, [birth, survival]) = (Extent::of(&shape), Background::Dead, counts);
        let mut rule = Self { shape, states, birth, survival, extent, background, notation, own_weight };
        // Golly allows one more under M1 even where the weights, not M, decide what the centre counts for.
        let most = rule.highest_sum() + if rule.shape.letter == 'W' { middle } else { 0 };
        if let Some(count) = rule.birth.highest().max(rule.survival.highest()).filter(|&count| count > most) {
            return Err(format!("a count in this neighbourhood is at most {most}, so {count} cannot occur"));
        }
        let lives_among =
            |state: u8| rule.lives(state == 1, (extent.total + own_weight) * rule.state_weight(state));
        rule.background = Background::new(lives_among(0), lives_among(1), states)?;
        Ok(rule)
    }

    /// What the cell at an offset counts for when it is alive.
    fn weight(&self, offset: Offset) -> i64 {
        if offset == (0, 0) { self.own_weight } else { self.shape.weight(offset) }
    }

    fn state_weight(&self, state: u8) -> i64 {
        let by_state = self.shape.state_weights.as_ref();
        by_state.map_or(u8::from(state == 1), |weights| weights[usize::from(state)]).into()
    }

    fn highest_sum(&self) -> i64 {
        let heaviest = self.shape.state_weights.iter().flatten().max().map_or(1, |&weight| weight.into());
        (self.extent.positive + self.own_weight.max(0)) * heaviest
    }

    /// Whether a cell that is truly dead or alive lives on with this count.
    fn lives(&self, alive: bool, count: i64) -> bool {
        if alive { &self.survival } else { &self.birth }.contains(count)
    }

    /// The count that decides a cell's fate, given the true state at each offset.
    fn sum(&self, state_at: impl Fn(Offset) -> u8) -> i64 {
        let weights = self.shape.offsets().map(|offset| (offset, self.weight(offset)));
        let counted = weights.filter(|&(_, weight)| weight != 0);
        counted.map(|(offset, weight)| weight * self.state_weight(state_at(offset))).sum()
    }
}

impl Family for WideRule {
    fn properties(&self) -> Properties {
        let (lattice, (across, down)) = (self.shape.lattice, self.extent.reach);
        let reach = (across.max(if lattice == Lattice::Triangular { 2 } else { 1 }), down.max(1));
        Properties { states: self.states, lattice, reach, background: self.background }
    }

    fn neighbours(&self) -> Neighbours {
        Neighbours::weighted(self.shape.offsets(), |offset| self.weight(offset))
    }

    fn next_state(&self, state_at: &dyn Fn(i64, i64) -> u8, parity: Parity) -> u8 {
        let [before, after] = self.background.inversions(parity.odd_generation);
        let true_state = |(dx, dy)| state_at(dx, dy) ^ u8::from(before);
        let lives = self.lives(true_state((0, 0)) == 1, self.sum(true_state)) != after;
        aged(state_at(0, 0), lives, self.states)
    }

    fn compile(&self) -> Program {
        compile::program(self)
    }

    fn is_symmetric_under(&self, turn: &dyn Fn(Offset) -> Offset) -> bool {
        self.shape.offsets().all(|offset| self.weight(turn(offset)) == self.weight(offset))
    }

    fn count(&self, _: &Neighbours, state_at: &dyn Fn(Offset) -> u8) -> i64 {
        self.sum(state_at)
    }

    fn count_test(&self) -> Option<CountTest> {
        let Self { birth, survival, own_weight, shape, .. } = self.clone();
        shape.state_weights.is_none().then_some(CountTest { birth, survival, own_weight })
    }

    /// Only HROT's notation can list counts with gaps.
    fn range(&self, views: Views<'_>) -> Option<[String; 2]> {
        let plain = Self::new(self.shape.clone(), self.states, Notation::Hrot, Default::default()).ok()?;
        let (mut living, mut dying) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
        views(&mut |state_at| {
            if let state @ (0 | 1) = state_at((0, 0)) {
                let side = if self.lives(state == 1, self.sum(state_at)) { &mut living } else { &mut dying };
                side[usize::from(state)].push(plain.sum(state_at));
            }
        });
        let [fewest, dying] = [living, dying].map(|halves| halves.map(Counts::from_iter));
        let most = dying.map(|counts| counts.complement().within(0, plain.highest_sum()));
        Some([fewest, most].map(|[birth, survival]| Self { birth, survival, ..plain.clone() }.to_string()))
    }

    fn explain(&self) -> Explanation {
        explain::explain(self)
    }
}
