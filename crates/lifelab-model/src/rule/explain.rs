//! A rule in words.

use super::{Rule, StateKind, background::Background};
use crate::pattern::Density;

/// What a rule means, for someone who does not know its notation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    /// The kind of rule, such as `birth/survival` or `Generations`.
    pub family: &'static str,
    /// The name of its neighbourhood, such as `Moore` or `circular, range 5`.
    pub neighbourhood: String,
    /// What happens to a cell, a sentence at a time.
    pub sentences: Vec<String>,
}

impl Rule {
    /// Says in words what the rule does.
    pub fn explain(&self) -> Explanation {
        let mut explanation = self.family().explain();
        explanation.sentences.extend(match self.states() {
            _ if self.state_kind(2) != StateKind::Dying => None,
            2 => None,
            3 => Some(format!("A cell that does not survive spends a generation dying, in state 2. {DYING}")),
            states => Some(format!(
                "A cell that does not survive spends {} generations dying, in states 2 to {}. {DYING}",
                states - 2,
                states - 1
            )),
        });
        explanation.sentences.extend(match self.0.properties.background {
            Background::Dead => None,
            Background::Alive => Some(format!("Empty space comes alive and stays so. {STORED}")),
            Background::Flashing => Some(format!("Empty space is alive at every odd generation. {STORED}")),
        });
        if let Some(chance) = self.chance() {
            let (update, noise) = (chance.update, chance.noise);
            let updates = format!(
                "In each generation, a cell follows this rule with a chance of {update}, and otherwise stays as it is."
            );
            explanation.sentences.extend((update != Density::ALL).then_some(updates));
            let flips = format!("After each generation, a cell is flipped with a chance of {noise}.");
            explanation.sentences.extend(chance.has_noise().then_some(flips));
        }
        explanation
    }
}

const DYING: &str = "Meanwhile it is not alive, and nothing can be born there.";
const STORED: &str = "RLE files hold the cells that differ from it.";

/// A sentence on birth and one on survival, from the cases of each.
pub(super) fn fates([birth, survival]: [Vec<String>; 2], condition: impl Fn(&str) -> String) -> Vec<String> {
    let sentence = |cases: Vec<String>, start: &str, never: &str| match cases.is_empty() {
        true => never.to_owned(),
        false => format!("{start} if {}.", condition(&either(cases))),
    };
    vec![
        sentence(birth, "A dead cell is born", "No cell is ever born."),
        sentence(survival, "A live cell survives", "No live cell survives."),
    ]
}

/// `a, b or c`.
pub(super) fn either(items: impl IntoIterator<Item: ToString>) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} or {last}", items.join(", ")) }
}
