//! A rule in words.

use super::{
    Counts, Family, Rule,
    background::Background,
    near::{Conditions, Form, NearRule},
    wide::{Notation, WideRule},
};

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
        let (family, neighbourhood, mut sentences) = match self.family() {
            Family::Near(rule) => {
                let name =
                    if let Form::Wolfram(_) = rule.form { "the row above" } else { rule.neighbourhood.name };
                (self.near_family(rule), name.to_owned(), near(rule))
            }
            Family::Wide(rule) => {
                let family = if rule.notation == Notation::Hrot { "HROT" } else { "Larger than Life" };
                (family, format!("{}, range {}", rule.shape.name, rule.shape.range), wide(rule))
            }
            Family::File(rule) => {
                let name = match rule.cells.len() {
                    3 => "one-dimensional",
                    5 => "von Neumann",
                    7 => "hexagonal",
                    _ => "Moore",
                };
                let sentence = if rule.text.is_some() { FILE } else { WIREWORLD };
                return Explanation {
                    family: "rule file",
                    neighbourhood: name.to_owned(),
                    sentences: vec![sentence.to_owned()],
                };
            }
        };
        sentences.extend(match self.states() {
            _ if self.is_history() => Some(HISTORY.to_owned()),
            2 => None,
            3 => Some(format!("A cell that does not survive spends a generation dying, in state 2. {DYING}")),
            states => Some(format!(
                "A cell that does not survive spends {} generations dying, in states 2 to {}. {DYING}",
                states - 2,
                states - 1
            )),
        });
        sentences.extend(match Background(self.background()) {
            Background::ALIVE => Some(format!("Empty space comes alive and stays so. {STORED}")),
            Background::STROBING => Some(format!("Empty space is alive at every odd generation. {STORED}")),
            _ => None,
        });
        Explanation { family, neighbourhood, sentences }
    }

    fn near_family(&self, rule: &NearRule) -> &'static str {
        let has_letters = |conditions: &Conditions| {
            conditions.terms(rule.neighbourhood).iter().any(|(_, letters)| !letters.is_empty())
        };
        match &rule.form {
            _ if self.is_history() => "History",
            _ if self.states() > 2 => "Generations",
            Form::BirthSurvival { birth, survival } if has_letters(birth) || has_letters(survival) => {
                "isotropic non-totalistic"
            }
            Form::BirthSurvival { .. } => "birth/survival",
            Form::Map(_) => "MAP",
            Form::Wolfram(_) => "Wolfram",
        }
    }
}

const FILE: &str =
    "The rule's file gives a cell's next state from its own state and those of its neighbours.";
const WIREWORLD: &str = "An electron's head (state 1) becomes a tail (state 2), and a tail becomes wire (state 3). \
    Wire becomes a head if 1 or 2 of its neighbours are heads. Empty cells stay empty.";
const HISTORY: &str = "The odd states are alive: 1 is plain, and 3 and 5 are marked. State 2 was once alive, 4 is \
    marked but dead, and 6 is a wall, which kills the live cells beside it.";
const DYING: &str = "Meanwhile it is not alive, and nothing can be born there.";
const STORED: &str = "RLE files hold the cells that differ from it.";

fn near(rule: &NearRule) -> Vec<String> {
    match &rule.form {
        Form::BirthSurvival { birth, survival } => {
            let halves = [birth, survival].map(|conditions| conditions.terms(rule.neighbourhood));
            let term = |(count, letters): &(usize, String)| match letters.strip_prefix('-') {
                _ if letters.is_empty() => count.to_string(),
                Some(letters) => format!("{count} (unless arranged as {})", either(letters.chars())),
                None => format!("{count} (arranged as {})", either(letters.chars())),
            };
            let mut sentences =
                fates(halves.each_ref().map(|terms| terms.iter().map(term).collect()), |counts| {
                    format!("it has {counts} live neighbour{}", if counts == "1" { "" } else { "s" })
                });
            if halves.iter().flatten().any(|(_, letters)| !letters.is_empty()) {
                sentences.push(
                    "Each letter names one arrangement of that many cells, however it is turned or mirrored."
                        .to_owned(),
                );
            }
            sentences
        }
        Form::Map(_) => vec![format!(
            "The digits say, for each of the {} arrangements of a cell and its neighbours, whether it lives.",
            2 << rule.neighbourhood.cells.len()
        )],
        Form::Wolfram(number) => {
            let rows: Vec<_> =
                (0..8).rev().filter(|row| number >> row & 1 == 1).map(|row| format!("{row:03b}")).collect();
            let births = fates([rows, Vec::new()], |rows| {
                format!("the three cells above it read {rows}, where 1 is alive")
            })
            .remove(0);
            vec![births, "A live cell never dies, so the generations of a row pile up downward.".to_owned()]
        }
    }
}

fn wide(rule: &WideRule) -> Vec<String> {
    let runs = |counts: &Counts| {
        let runs = counts.runs().iter().map(|run| (run.start(), run.end()));
        runs.map(|(low, high)| if low == high { low.to_string() } else { format!("{low} to {high}") })
            .collect()
    };
    let counted = match (rule.shape.letter, rule.weight((0, 0))) {
        ('W' | 'G', own) => format!(
            "A cell's count adds up the weights of its live neighbours, and {own} if it is alive itself."
        ),
        (_, 0) => "A cell's count is the number of its live neighbours.".to_owned(),
        _ => "A cell's count is the number of its live neighbours, and 1 more if it is alive itself."
            .to_owned(),
    };
    let by_state = rule.shape.state_weights.as_ref().map(|weights| {
        let weights: Vec<_> = weights.iter().map(u8::to_string).collect();
        format!(
            "Cells in every state take part, each multiplied by its state's weight: {}, from state 0 on.",
            weights.join(", ")
        )
    });
    let fates = fates([runs(&rule.birth), runs(&rule.survival)], |counts| format!("its count is {counts}"));
    [counted].into_iter().chain(by_state).chain(fates).collect()
}

/// A sentence on birth and one on survival, from the cases of each.
fn fates([birth, survival]: [Vec<String>; 2], condition: impl Fn(&str) -> String) -> Vec<String> {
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
fn either(items: impl IntoIterator<Item: ToString>) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} or {last}", items.join(", ")) }
}
