//! Rules that sum the cells within a range: Larger than Life and HROT.

mod counts;
mod notation;
mod shape;

pub use self::counts::Counts;
pub(super) use self::shape::{BUILT_IN, WideShape};
use super::{
    Offset, aged,
    background::{Background, NEEDS_TWO_STATES},
    range::Views,
};

pub(super) struct WideRule {
    pub shape: WideShape,
    pub states: u16,
    pub birth: Counts,
    pub survival: Counts,
    pub extent: Extent,
    pub background: Background,
    pub notation: Notation,
    /// What a cell's own state counts for.
    own_weight: i64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Notation {
    LargerThanLife { counts_itself: bool },
    Hrot,
}

/// What the neighbours amount to, without the centre.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    pub reach: (u32, u32),
    /// The sum of the weights.
    pub total: i64,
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
    /// Reads a rule, or says what is wrong with it. `None` is text that looks like no such rule.
    pub fn parse(text: &str) -> Option<Result<Self, String>> {
        notation::parse(text)
    }

    fn new(
        shape: WideShape,
        states: u16,
        notation: Notation,
        birth: Counts,
        survival: Counts,
    ) -> Result<Self, String> {
        let middle = i64::from(notation == Notation::LargerThanLife { counts_itself: true });
        let own_weight = match shape.letter {
            'W' => shape.weight((0, 0)),
            'G' => shape.weight((0, 0)) + middle,
            _ => middle,
        };
        let extent = Extent::of(&shape);
        let heaviest_state = shape.state_weights.iter().flatten().max().map_or(1, |&weight| weight.into());
        // Golly allows one more under M1 even where the weights, not M, decide what the centre counts for.
        let most = (extent.positive + own_weight.max(0)) * heaviest_state
            + if shape.letter == 'W' { middle } else { 0 };
        if let Some(count) = birth.highest().max(survival.highest()).filter(|&count| count > most) {
            return Err(format!("a count in this neighbourhood is at most {most}, so {count} cannot occur"));
        }
        let mut rule = Self {
            shape,
            states,
            birth,
            survival,
            extent,
            background: Background::DEAD,
            notation,
            own_weight,
        };
        let lives_among =
            |state: u8| rule.lives(state == 1, (extent.total + own_weight) * rule.state_weight(state));
        rule.background = Background::new(lives_among(0), lives_among(1));
        if states > 2 && rule.background != Background::DEAD {
            return Err(NEEDS_TWO_STATES.to_owned());
        }
        Ok(rule)
    }

    /// What the cell at an offset counts for when it is alive.
    pub fn weight(&self, offset: Offset) -> i64 {
        if offset == (0, 0) { self.own_weight } else { self.shape.weight(offset) }
    }

    pub fn state_weight(&self, state: u8) -> i64 {
        self.shape
            .state_weights
            .as_ref()
            .map_or(u8::from(state == 1), |weights| weights[usize::from(state)])
            .into()
    }

    /// Whether a cell that is truly dead or alive lives on with this count.
    pub fn lives(&self, alive: bool, count: i64) -> bool {
        if alive { &self.survival } else { &self.birth }.contains(count)
    }

    /// The count that decides a cell's fate, given the true state at each offset.
    pub fn count(&self, state_at: impl Fn(Offset) -> u8) -> i64 {
        let weighted = self.shape.offsets().map(|offset| (offset, self.weight(offset)));
        weighted
            .filter(|&(_, weight)| weight != 0)
            .map(|(offset, weight)| weight * self.state_weight(state_at(offset)))
            .sum()
    }

    /// See [`Rule::range`](super::Rule::range). Only HROT's notation can list counts with gaps.
    pub fn range(&self, views: Views<'_>) -> Option<[String; 2]> {
        let mut ends = [(); 2].map(|()| {
            Self::new(self.shape.clone(), self.states, Notation::Hrot, Counts::default(), Counts::default())
                .ok()
        });
        let plain = ends[0].as_ref()?;
        let (mut living, mut dying) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
        views(&mut |state_at| {
            if let state @ (0 | 1) = state_at((0, 0)) {
                let side =
                    if self.lives(state == 1, self.count(state_at)) { &mut living } else { &mut dying };
                side[usize::from(state)].push(plain.count(state_at));
            }
        });
        let heaviest_state = (0..self.states).map(|state| self.state_weight(state as u8)).max()?;
        let most = (self.extent.positive + plain.own_weight.max(0)) * heaviest_state;
        let [living, dying] = [living, dying].map(|halves| {
            halves.map(|counts| counts.into_iter().map(|count| count..=count).collect::<Counts>())
        });
        let allowed = dying.map(|counts| {
            counts
                .complement()
                .runs()
                .iter()
                .map(|run| *run.start().max(&0)..=*run.end().min(&most))
                .collect()
        });
        for (rule, [birth, survival]) in ends.iter_mut().flatten().zip([living, allowed]) {
            (rule.birth, rule.survival) = (birth, survival);
        }
        Some([ends[0].as_ref()?.to_string(), ends[1].as_ref()?.to_string()])
    }

    pub fn next_state(&self, state_at: impl Fn(Offset) -> u8, odd_generation: bool) -> u8 {
        let (before, after) = self.background.inversions(odd_generation);
        let true_state = |offset| state_at(offset) ^ u8::from(before);
        let lives = self.lives(true_state((0, 0)) == 1, self.count(true_state)) != after;
        aged(state_at((0, 0)), lives, self.states)
    }
}
