//! A rule of adjacent cells, in words.

use super::{Form, NearRule};
use crate::rule::{
    Explanation,
    explain::{either, fates},
};

pub(super) fn explain(rule: &NearRule) -> Explanation {
    let family = match rule.form {
        _ if rule.states > 2 => "Generations",
        _ if rule.has_letters() => "isotropic non-totalistic",
        Form::BirthSurvival { .. } => "birth/survival",
        Form::Map(_) => "MAP",
        Form::Wolfram(_) => "Wolfram",
    };
    let name = if let Form::Wolfram(_) = rule.form { "the row above" } else { rule.neighbourhood.name };
    Explanation { family, neighbourhood: name.to_owned(), sentences: sentences(rule) }
}

const LETTERS: &str =
    "Each letter names one arrangement of that many cells, however it is turned or mirrored.";

fn sentences(rule: &NearRule) -> Vec<String> {
    match &rule.form {
        Form::BirthSurvival { birth, survival } => {
            let halves = [birth, survival].map(|conditions| conditions.terms(rule.neighbourhood));
            let term = |(count, letters): &(usize, String)| match letters.strip_prefix('-') {
                _ if letters.is_empty() => count.to_string(),
                Some(letters) => format!("{count} (unless arranged as {})", either(letters.chars())),
                None => format!("{count} (arranged as {})", either(letters.chars())),
            };
            let cases = halves.map(|terms| terms.iter().map(term).collect());
            let mut sentences = fates(cases, |counts| {
                format!("it has {counts} live neighbour{}", if counts == "1" { "" } else { "s" })
            });
            sentences.extend(rule.has_letters().then(|| LETTERS.to_owned()));
            sentences
        }
        Form::Map(_) => vec![format!(
            "The digits say, for each of the {} arrangements of a cell and its neighbours, whether it lives.",
            2 << rule.neighbourhood.cells.len()
        )],
        Form::Wolfram(number) => {
            let rows = (0..8).rev().filter(|row| number >> row & 1 == 1).map(|row| format!("{row:03b}"));
            let condition = |rows: &str| format!("the three cells above it read {rows}, where 1 is alive");
            let births = fates([rows.collect(), Vec::new()], condition).remove(0);
            vec![births, "A live cell never dies, so the generations of a row pile up downward.".to_owned()]
        }
    }
}
