//! Rules that look only at the cells that touch a cell: birth/survival, Hensel, MAP, Wolfram and Generations.

mod birth_survival;
mod explain;
mod hensel;
mod map;
mod neighbourhood;
mod wolfram;

use std::fmt;

use lifelab_kernel::{Layers, Program};

use self::birth_survival::Conditions;
pub(super) use self::{birth_survival::COUNTS, neighbourhood::Neighbourhood};
use super::{
    Explanation, Neighbours, Offset, Parity, StateKind,
    background::Background,
    compile::{SQUARE_SHAPES, dying_layers, square, triangular},
    family::{CountTest, Family, Parsed, Properties, Views},
    states::aged,
};
use crate::Lattice;

/// Whether a cell lives on, given which cells around it are alive.
type Transition<'a> = dyn Fn(&dyn Fn(Offset) -> bool) -> bool + 'a;

pub(super) struct NearRule {
    pub neighbourhood: &'static Neighbourhood,
    form: Form,
    states: u16,
    background: Background,
}

/// How the two-state rule is given.
enum Form {
    /// By counts of live neighbours, perhaps narrowed by Hensel's letters.
    BirthSurvival { birth: Conditions, survival: Conditions },
    /// By the result for every arrangement.
    Map(map::Map),
    /// By the number of an elementary automaton.
    Wolfram { number: u8, is_one_row: bool },
}

impl NearRule {
    pub fn parse(text: &str) -> Parsed<Self> {
        map::parse(text).or_else(|| wolfram::parse(text)).or_else(|| birth_survival::parse(text))
    }

    fn new(neighbourhood: &'static Neighbourhood, form: Form, states: u16) -> Result<Self, String> {
        let rule = Self { neighbourhood, form, states, background: Background::Dead };
        Ok(Self { background: Background::new(rule.lives(|_| false), rule.lives(|_| true), states)?, ..rule })
    }

    /// The rule that the same text means when more states are added to it. Only a hexagonal MAP changes.
    pub fn with_layered_order(mut self) -> Self {
        if let Form::Map(map) = &mut self.form {
            map.use_layered_order();
        }
        self
    }

    /// See [`Family::with_one_row`].
    pub fn on_one_row(&self, wanted: bool) -> Option<Self> {
        let Form::Wolfram { number, is_one_row } = self.form else { return None };
        (is_one_row != wanted).then(|| wolfram::rule(number, wanted))
    }

    /// The simplest rule that looks at `neighbourhood` and gives the same results as `lives`.
    pub fn tabulated(neighbourhood: &'static Neighbourhood, lives: &Transition) -> Self {
        let alive_in = |square: u32| move |(dx, dy): Offset| square >> (4 + 3 * dy + dx) & 1 == 1;
        let by_counts = |(neighbourhood, by_letter): (&'static Neighbourhood, bool)| {
            let mut halves = [Conditions::default(); 2];
            for alive in (0..512).map(alive_in).filter(|alive| lives(alive)) {
                halves[usize::from(alive((0, 0)))].insert(
                    neighbourhood,
                    neighbourhood.arrangement(alive),
                    by_letter,
                );
            }
            let rule =
                Self::new(neighbourhood, Form::BirthSurvival { birth: halves[0], survival: halves[1] }, 2);
            rule.ok().filter(|rule| (0..512).map(alive_in).all(|alive| rule.lives(alive) == lives(&alive)))
        };
        let fewer = (neighbourhood == Neighbourhood::MOORE).then_some((Neighbourhood::VON_NEUMANN, false));
        let simple = [(neighbourhood, false)]
            .into_iter()
            .chain(fewer)
            .chain([(neighbourhood, true)])
            .find_map(by_counts);
        let mapped = || Self::new(neighbourhood, Form::Map(map::Map::of(neighbourhood, lives)), 2);
        simple.unwrap_or_else(|| mapped().expect("two states allow any background"))
    }

    fn has_letters(&self) -> bool {
        let Form::BirthSurvival { birth, survival } = &self.form else { return false };
        let terms = [birth, survival].map(|half| half.terms(self.neighbourhood));
        terms.iter().flatten().any(|(_, letters)| !letters.is_empty())
    }

    /// Whether a cell lives under the two-state rule, given which cells truly do.
    fn lives(&self, alive: impl Fn(Offset) -> bool) -> bool {
        match &self.form {
            Form::BirthSurvival { birth, survival } => {
                let conditions = if alive((0, 0)) { survival } else { birth };
                conditions.accept(self.neighbourhood, self.neighbourhood.arrangement(alive))
            }
            Form::Map(map) => map.lives(alive),
            &Form::Wolfram { number, is_one_row } => wolfram::lives(number, is_one_row, alive),
        }
    }

    /// The same for stored cells, which differ from the true ones where the background is alive.
    pub fn stored_cell_lives(&self, alive: impl Fn(Offset) -> bool, parity: Parity) -> bool {
        let [before, after] = self.background.inversions(parity.odd_generation);
        self.lives(|offset| alive(offset) != before) != after
    }

    pub fn compile_with(&self, layers: Layers) -> Program {
        Program::Bits(match self.neighbourhood.lattice {
            Lattice::Triangular => triangular(self, layers, self.neighbourhood.cells)
                .expect("every suffix names a shape that is counted"),
            _ => square(self, layers, &SQUARE_SHAPES),
        })
    }

    /// See [`Rule::range`](super::Rule::range). `kind` says what each state in the views means.
    pub fn range_with(&self, kind: impl Fn(u8) -> StateKind, views: Views<'_>) -> Option<[Self; 2]> {
        let Form::BirthSurvival { birth, survival } = &self.form else { return None };
        let (neighbourhood, by_letter) = (self.neighbourhood, self.has_letters());
        let mut seen = [Conditions::default(); 2];
        views(&mut |state_at| {
            let centre = kind(state_at((0, 0)));
            if centre != StateKind::Dying {
                let arrangement = neighbourhood.arrangement(|offset| kind(state_at(offset)).is_live());
                seen[usize::from(centre.is_live())].insert(neighbourhood, arrangement, by_letter);
            }
        });
        let (births, survivals) =
            (birth.range(neighbourhood, &seen[0]), survival.range(neighbourhood, &seen[1]));
        let form = |end: usize| Form::BirthSurvival { birth: births[end], survival: survivals[end] };
        Some([0, 1].map(|end| Self { form: form(end), ..*self }))
    }
}

impl Family for NearRule {
    fn properties(&self) -> Properties {
        let lattice = self.neighbourhood.lattice;
        let reach = (if lattice == Lattice::Triangular { 2 } else { 1 }, 1);
        Properties { states: self.states, lattice, reach, background: self.background }
    }

    fn neighbours(&self) -> Neighbours {
        match self.form {
            Form::Wolfram { is_one_row: true, .. } => Neighbours::unweighted([(-1, 0), (1, 0)]),
            Form::Wolfram { .. } => Neighbours::unweighted((-1..=1).map(|dx| (dx, -1))),
            _ => Neighbours::unweighted(self.neighbourhood.cells.iter().copied()),
        }
    }

    fn next_state(&self, state_at: &dyn Fn(i64, i64) -> u8, parity: Parity) -> u8 {
        aged(state_at(0, 0), self.stored_cell_lives(|(dx, dy)| state_at(dx, dy) == 1, parity), self.states)
    }

    fn compile(&self) -> Program {
        self.compile_with(dying_layers(self.states))
    }

    fn is_symmetric_under(&self, turn: &dyn Fn(Offset) -> Offset) -> bool {
        self.neighbourhood.lattice == Lattice::Triangular
            || (0..512).all(|cells: u32| {
                let alive =
                    |(dx, dy): Offset| dx.abs().max(dy.abs()) <= 1 && cells >> (dy * 3 + dx + 4) & 1 == 1;
                self.lives(alive) == self.lives(|offset| alive(turn(offset)))
            })
    }

    fn count_test(&self) -> Option<CountTest> {
        let Form::BirthSurvival { birth, survival } = &self.form else { return None };
        let counts =
            |half: &Conditions| half.terms(self.neighbourhood).iter().map(|term| term.0 as i64).collect();
        let (birth, survival) = (counts(birth), counts(survival));
        (!self.has_letters()).then_some(CountTest { birth, survival, own_weight: 0 })
    }

    fn range(&self, views: Views<'_>) -> Option<[String; 2]> {
        Some(self.range_with(|state| self.state_kind(state), views)?.map(|end| end.to_string()))
    }

    fn with_one_row(&self, is_one_row: bool) -> Option<Box<dyn Family>> {
        Some(Box::new(self.on_one_row(is_one_row)?))
    }

    fn fills_empty_space(&self) -> bool {
        matches!(self.form, Form::Wolfram { number, .. } if number % 2 == 1)
    }

    fn explain(&self) -> Explanation {
        explain::explain(self)
    }
}

impl fmt::Display for NearRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { neighbourhood: neighbourhood @ Neighbourhood { suffix, .. }, states, .. } = self;
        match &self.form {
            Form::BirthSurvival { birth, survival } => {
                let [birth, survival] = [birth, survival].map(|half| half.spelling(neighbourhood));
                match states {
                    2 => write!(formatter, "B{birth}/S{survival}{suffix}"),
                    _ => write!(formatter, "{survival}/{birth}/{states}{suffix}"),
                }
            }
            Form::Map(map) if *states == 2 => write!(formatter, "{map}"),
            Form::Map(map) => write!(formatter, "{map}/{states}"),
            Form::Wolfram { number, .. } => write!(formatter, "W{number}"),
        }
    }
}

/// Reads the number of states of a Generations rule.
fn parse_states(digits: &str) -> Result<u16, String> {
    let states = digits.parse().ok().filter(|states| (2..=256).contains(states));
    states.ok_or_else(|| "the number of states must be from 2 to 256, as in 345/2/4".to_owned())
}
