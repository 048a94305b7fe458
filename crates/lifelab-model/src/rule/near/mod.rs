//! Rules that look only at the cells that touch a cell: a two-state rule, with any further states on top.

mod birth_survival;
mod hensel;
mod map;
mod neighbourhood;
mod wolfram;

use std::fmt;

use lifelab_kernel::Layers;

pub(super) use self::{
    birth_survival::{COUNTS, Conditions},
    neighbourhood::Neighbourhood,
};
use super::{
    Offset, aged,
    background::{Background, NEEDS_TWO_STATES},
    range::Views,
};

pub(super) struct NearRule {
    pub neighbourhood: &'static Neighbourhood,
    pub form: Form,
    pub layers: Layers,
    pub background: Background,
}

/// How the two-state rule is given.
pub(super) enum Form {
    /// By counts of live neighbours, perhaps narrowed by Hensel's letters.
    BirthSurvival { birth: Conditions, survival: Conditions },
    /// By the result for every arrangement.
    Map(map::Map),
    /// By the number of an elementary automaton.
    Wolfram(u8),
}

/// The History state that kills the live cells beside it.
pub(super) const WALL: u8 = 6;

impl NearRule {
    /// Reads a rule, or says what is wrong with it. `None` is text that looks like no such rule.
    pub fn parse(text: &str) -> Option<Result<Self, String>> {
        map::parse(text).or_else(|| wolfram::parse(text)).or_else(|| birth_survival::parse(text))
    }

    fn new(neighbourhood: &'static Neighbourhood, form: Form, states: u16) -> Result<Self, String> {
        let layers = if states == 2 { Layers::Plain } else { Layers::Generations(states) };
        let mut rule = Self { neighbourhood, form, layers, background: Background::DEAD };
        rule.background = Background::new(rule.lives(|_| false), rule.lives(|_| true));
        if states > 2 && rule.background != Background::DEAD {
            return Err(NEEDS_TWO_STATES.to_owned());
        }
        Ok(rule)
    }

    /// The same rule with History's seven states.
    pub fn with_history(mut self) -> Result<Self, String> {
        if self.layers != Layers::Plain {
            return Err("only a two-state rule can have History states; remove the last word".to_owned());
        }
        if self.background == Background::STROBING {
            return Err("a B0 rule whose background flashes has no History; remove the last word".to_owned());
        }
        self.layers = Layers::History;
        if let Form::Map(map) = &mut self.form {
            map.use_layered_order();
        }
        Ok(self)
    }

    /// Whether a cell lives under the two-state rule, given which cells truly do.
    fn lives(&self, alive: impl Fn(Offset) -> bool) -> bool {
        match &self.form {
            Form::BirthSurvival { birth, survival } => {
                let conditions = if alive((0, 0)) { survival } else { birth };
                conditions.accept(self.neighbourhood, self.neighbourhood.arrangement(alive))
            }
            Form::Map(map) => map.lives(alive),
            Form::Wolfram(number) => wolfram::lives(*number, alive),
        }
    }

    /// See [`Rule::range`](super::Rule::range).
    pub fn range(&self, views: Views<'_>) -> Option<[String; 2]> {
        let Self { neighbourhood, layers, background, .. } = *self;
        let Form::BirthSurvival { birth, survival } = &self.form else { return None };
        let by_letter = [birth, survival]
            .iter()
            .flat_map(|half| half.terms(neighbourhood))
            .any(|term| !term.1.is_empty());
        let is_live = |state: u8| if layers == Layers::History { state % 2 == 1 } else { state == 1 };
        let mut seen = [Conditions::default(); 2];
        views(&mut |state_at| {
            if layers == Layers::History || state_at((0, 0)) <= 1 {
                let arrangement = neighbourhood.arrangement(|offset| is_live(state_at(offset)));
                seen[usize::from(is_live(state_at((0, 0))))].insert(neighbourhood, arrangement, by_letter);
            }
        });
        let (births, survivals) =
            (birth.range(neighbourhood, &seen[0]), survival.range(neighbourhood, &seen[1]));
        Some([0, 1].map(|end| {
            let form = Form::BirthSurvival { birth: births[end], survival: survivals[end] };
            Self { neighbourhood, form, layers, background }.to_string()
        }))
    }

    pub fn next_state(&self, state_at: impl Fn(Offset) -> u8, odd_generation: bool) -> u8 {
        let (before, after) = self.background.inversions(odd_generation);
        let history = self.layers == Layers::History;
        let is_live = |state: u8| if history { state % 2 == 1 } else { state == 1 };
        let lives = self.lives(|offset| is_live(state_at(offset)) != before) != after;
        let state = state_at((0, 0));
        if !history {
            return aged(state, lives, self.layers.states());
        }
        let killed = is_live(state) && self.neighbourhood.cells.iter().any(|&cell| state_at(cell) == WALL);
        match (state, lives && !killed) {
            (0 | 2, true) => 1,
            (4, true) => 3,
            (1, false) => 2,
            (3 | 5, false) => 4,
            _ => state,
        }
    }
}

impl fmt::Display for NearRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let suffix = self.neighbourhood.suffix;
        let text = match (&self.form, self.layers) {
            (Form::BirthSurvival { birth, survival }, layers) => {
                let [birth, survival] = [birth, survival].map(|half| half.spelling(self.neighbourhood));
                match layers {
                    Layers::Generations(states) => format!("{survival}/{birth}/{states}{suffix}"),
                    _ => format!("B{birth}/S{survival}{suffix}"),
                }
            }
            (Form::Map(map), Layers::Generations(states)) => format!("{map}/{states}"),
            (Form::Map(map), _) => map.to_string(),
            (Form::Wolfram(number), _) => format!("W{number}"),
        };
        match self.layers {
            Layers::History if text == "B3/S23" => formatter.write_str("LifeHistory"),
            Layers::History => write!(formatter, "{text}History"),
            _ => formatter.write_str(&text),
        }
    }
}

/// Reads the number of states of a Generations rule.
fn parse_states(digits: &str) -> Result<u16, String> {
    let states = digits.parse().ok().filter(|states| (2..=256).contains(states));
    states.ok_or_else(|| "the number of states must be from 2 to 256, as in 345/2/4".to_owned())
}
