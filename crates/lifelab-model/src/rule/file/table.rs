//! The `@TABLE` section: a list of transitions, of which the first that matches decides.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use lifelab_kernel::bytes::LookupRule;

use super::{
    Fault, Line, last_setting, number, setting_value, state_count,
    symmetry::{LAYOUTS, Layout, Symmetry},
};
use crate::rule::{
    diagram::{Diagram, Node, TooLarge, UNDECIDED, answer},
    error::quoted,
};

/// The most transitions, once repeated variables and symmetries are written out.
const MOST_TRANSITIONS: usize = 1 << 21;

const SETTINGS: [&str; 3] = ["n_states", "neighborhood", "symmetries"];

pub(super) struct Table {
    states: u16,
    pub layout: &'static Layout,
    symmetry: Symmetry,
    /// The sets of states that transitions refer to, each sorted. Set n, for each state n, holds just that.
    sets: Vec<Vec<u8>>,
    transitions: Vec<Transition>,
}

/// The set that each cell's state must be in, and the centre's next state.
struct Transition {
    sets: Vec<usize>,
    result: u8,
}

/// Each variable's states as they were listed, and the number of their set.
type Variables<'a> = HashMap<&'a str, (Vec<u8>, usize)>;

impl Table {
    pub fn parse(lines: &[Line<'_>]) -> Result<Self, Fault> {
        let mut table = Self::empty(lines)?;
        let mut variables = Variables::new();
        for &(line, text) in lines {
            if SETTINGS.iter().any(|key| setting_value(text, key, ':').is_some()) {
                continue;
            }
            match &split(text, "={,}")[..] {
                [keyword, name, values @ ..] if keyword.eq_ignore_ascii_case("var") && !values.is_empty() => {
                    let values = values.iter().map(|word| table.values((line, word), &variables));
                    let values = table.variable(values.collect::<Result<Vec<_>, _>>()?.concat());
                    variables.insert(name, values);
                }
                _ => table.add(line, &table.entries(text), &variables)?,
            }
        }
        Ok(table)
    }

    /// As in Golly, the last value of a setting holds for the whole table.
    fn empty(lines: &[Line<'_>]) -> Result<Self, Fault> {
        let [states, layout, symmetry] = SETTINGS.map(|key| {
            last_setting(lines, key, ':')
                .ok_or_else(|| Fault(None, format!("its @TABLE has no line that starts with {key}:")))
        });
        let (states, named) = (state_count(states?)?, layout?);
        let layout = choose(named, LAYOUTS.iter().map(|layout| (layout.name, layout)))?;
        let symmetry = choose(symmetry?, layout.symmetries())?;
        // A transition that was written for another neighbourhood would have its result in another place.
        let differs = |(_, text): &&Line<'_>| {
            setting_value(text, SETTINGS[1], ':').is_some_and(|name| !name.eq_ignore_ascii_case(layout.name))
        };
        let earlier = lines.iter().take_while(|&&(line, _)| line < named.0);
        if earlier.skip_while(|line| !differs(line)).any(|(_, text)| !text.contains([':', '='])) {
            return Err(Fault(Some(named.0), "the neighborhood cannot change after a transition".to_owned()));
        }
        let sets = (0..states).map(|state| vec![state as u8]).collect();
        Ok(Self { states, layout, symmetry, sets, transitions: Vec::new() })
    }

    /// The entries of a transition. Where every state is one digit, they need nothing between them.
    fn entries<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let (words, cells) = (split(text, ",="), self.layout.cells.len());
        let starts_with_digits = text.bytes().take_while(u8::is_ascii_digit).count() > cells;
        match words[..] {
            [first, ..] if self.states <= 10 && (words.len() == 1 || starts_with_digits) => {
                first.split_inclusive(|_| true).collect()
            }
            _ => words,
        }
    }

    /// The states that a word stands for.
    fn values(&self, word: Line<'_>, variables: &Variables<'_>) -> Result<Vec<u8>, Fault> {
        match variables.get(word.1) {
            Some((values, _)) => Ok(values.clone()),
            None => self.state(word).map(|state| vec![state]),
        }
    }

    fn state(&self, word: Line<'_>) -> Result<u8, Fault> {
        number(word, |&state| u16::from(state) < self.states, "a variable, or a state below n_states")
    }

    fn variable(&mut self, mut values: Vec<u8>) -> (Vec<u8>, usize) {
        let mut seen = [false; 256];
        values.retain(|&state| !std::mem::replace(&mut seen[usize::from(state)], true));
        let set: Vec<u8> = (0..=u8::MAX).filter(|&state| seen[usize::from(state)]).collect();
        let number = self.sets.iter().position(|known| *known == set).unwrap_or_else(|| {
            self.sets.push(set);
            self.sets.len() - 1
        });
        (values, number)
    }

    /// Adds a line's transitions: one for each value of its repeated variables, in each of its images.
    fn add(&mut self, line: usize, words: &[&str], variables: &Variables<'_>) -> Result<(), Fault> {
        let cells = self.layout.cells.len();
        // Golly ignores whatever follows the result.
        let Some(words) = words.get(..=cells) else {
            let reason = format!("a transition needs {} entries, but this has {}", cells + 1, words.len());
            return Err(Fault(Some(line), reason));
        };
        let mut sets = Vec::new();
        let mut repeated = BTreeMap::new();
        for &word in words {
            let Some((values, set)) = variables.get(word) else {
                sets.push(self.state((line, word))?.into());
                continue;
            };
            sets.push(*set);
            if words.iter().filter(|&&other| other == word).count() > 1 {
                repeated.insert(word, values);
            }
        }
        if self.sets[sets[cells]].len() > 1 && !repeated.contains_key(words[cells]) {
            let reason = format!("the result {} must also appear earlier in the line", quoted(words[cells]));
            return Err(Fault(Some(line), reason));
        }
        // The order matters where two choices match the same cells. As in Golly, the first name varies fastest.
        let choices = repeated.values().fold(1usize, |choices, values| choices.saturating_mul(values.len()));
        for mut choice in 0..choices {
            if self.transitions.len().saturating_add(choices - choice) > MOST_TRANSITIONS {
                let reason = format!(
                    "written out, the table has over {MOST_TRANSITIONS} transitions; repeat fewer variables"
                );
                return Err(Fault(Some(line), reason));
            }
            for (name, values) in &repeated {
                let places = sets.iter_mut().zip(words).filter(|&(_, word)| word == name);
                places.for_each(|(set, _)| *set = values[choice % values.len()].into());
                choice /= values.len();
            }
            let result = self.sets[sets[cells]][0];
            let images = self.symmetry.images(&sets[..cells]);
            self.transitions.extend(images.into_iter().map(|sets| Transition { sets, result }));
        }
        Ok(())
    }

    /// The next state of a centre, which comes first in `states`.
    pub fn next_state(&self, states: &[u8]) -> u8 {
        let matches = |Transition { sets, .. }: &&Transition| match self.symmetry {
            Symmetry::Permute => self.holds(sets[0], states[0]) && self.pair_off(&sets[1..], &states[1..], 0),
            Symmetry::Rigid { .. } => sets.iter().zip(states).all(|(&set, &state)| self.holds(set, state)),
        };
        self.transitions.iter().find(matches).map_or(states[0], |transition| transition.result)
    }

    fn holds(&self, set: usize, state: u8) -> bool {
        self.sets[set].contains(&state)
    }

    /// Whether each state can be given a set of its own that holds it, among those not in the mask `taken`.
    fn pair_off(&self, sets: &[usize], states: &[u8], taken: usize) -> bool {
        let Some((&state, rest)) = states.split_first() else { return true };
        free_places(sets, taken)
            .any(|place| self.holds(sets[place], state) && self.pair_off(sets, rest, taken | 1 << place))
    }

    pub fn lookup(&self) -> Result<LookupRule, TooLarge> {
        let cells = self.layout.cells;
        let mut diagram = Diagram::new(self.states, cells.len());
        let mut unchanged = Vec::new();
        for state in 0..self.states {
            let constant = |below, level| diagram.node(level, &vec![below; self.states.into()]);
            unchanged.push((1..cells.len()).rev().try_fold(answer(state as u8), constant)?);
        }
        let (listed, unchanged) =
            (self.first_match(&mut diagram, &self.transitions)?, diagram.node(0, &unchanged)?);
        let root = diagram.merge(0, listed, unchanged)?;
        Ok(LookupRule { states: self.states, cells, levels: diagram.levels(root) })
    }

    /// Merges halves, so that the diagram of the whole table is not rebuilt for each line.
    fn first_match(&self, diagram: &mut Diagram, transitions: &[Transition]) -> Result<Node, TooLarge> {
        match transitions {
            [] => Ok(UNDECIDED),
            [transition] => self.matching(diagram, transition, 0, &mut HashMap::new()),
            _ => {
                let (first, second) = transitions.split_at(transitions.len() / 2);
                let (first, second) = (self.first_match(diagram, first)?, self.first_match(diagram, second)?);
                diagram.merge(0, first, second)
            }
        }
    }

    /// The node for the cells that remain once the sets in the mask `taken` have each matched a cell.
    fn matching(
        &self,
        diagram: &mut Diagram,
        transition: &Transition,
        taken: usize,
        known: &mut HashMap<usize, Node>,
    ) -> Result<Node, TooLarge> {
        let level = taken.count_ones() as usize;
        if level == transition.sets.len() {
            return Ok(answer(transition.result));
        }
        if let Some(&node) = known.get(&taken) {
            return Ok(node);
        }
        let any_order = self.symmetry == Symmetry::Permute && level > 0;
        let mut branches = vec![UNDECIDED; self.states.into()];
        for place in free_places(&transition.sets, taken).take(if any_order { usize::MAX } else { 1 }) {
            let below = self.matching(diagram, transition, taken | 1 << place, known)?;
            for &state in &self.sets[transition.sets[place]] {
                let branch = &mut branches[usize::from(state)];
                *branch = diagram.merge(level + 1, *branch, below)?;
            }
        }
        let node = diagram.node(level, &branches)?;
        if any_order {
            known.insert(taken, node);
        }
        Ok(node)
    }
}

/// The words of a line, which blanks and any of `separators` divide.
fn split<'a>(text: &'a str, separators: &str) -> Vec<&'a str> {
    let words = text.split(|symbol: char| symbol.is_whitespace() || separators.contains(symbol));
    words.filter(|word| !word.is_empty()).collect()
}

/// The first place of each distinct set that is not in the mask `taken`.
fn free_places(sets: &[usize], taken: usize) -> impl Iterator<Item = usize> {
    let free = move |place: &usize| taken >> place & 1 == 0;
    (0..sets.len())
        .filter(free)
        .filter(move |&place| (0..place).filter(free).all(|earlier| sets[earlier] != sets[place]))
}

/// The option that a setting names.
fn choose<T>((line, name): Line<'_>, options: impl Iterator<Item = (&'static str, T)>) -> Result<T, Fault> {
    let (names, values): (Vec<_>, Vec<_>) = options.unzip();
    let chosen = names.iter().zip(values).find(|(known, _)| known.eq_ignore_ascii_case(name));
    let unknown = || Fault(Some(line), format!("{} is not one of {}", quoted(name), names.join(", ")));
    Ok(chosen.ok_or_else(unknown)?.1)
}
